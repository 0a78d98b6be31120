<!-- @component Lets a run's result be seen under other weights; `regraded` is undefined at the default ones. -->
<script lang="ts">
  import type { Run } from "$lib/bindings";
  import { call } from "$lib/call";
  import { toastError } from "$lib/feedback.svelte";
  import { t } from "./text";
  import WeightsField from "./WeightsField.svelte";

  let { id, onregrade }: { id: string; onregrade: (regraded?: Run) => void } = $props();
  let name = $state("default");

  async function choose(weights: string) {
    name = weights;
    const regraded = weights === "default" ? undefined : await call("regraded_run", { id, weights });
    if (name === weights) onregrade(regraded);
  }
</script>

<span class="small muted">{t.weights}</span>
<WeightsField bind:name={() => name, (weights) => choose(weights).catch(toastError)} />
