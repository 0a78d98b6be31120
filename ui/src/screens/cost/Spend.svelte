<!-- @component What a run cost. -->
<script lang="ts">
  import type { Run } from "$lib/bindings";
  import { call } from "$lib/call";
  import { say } from "$lib/language.svelte";
  import { query } from "$lib/query.svelte";
  import PricesButton from "./PricesButton.svelte";

  let { run }: { run: Run } = $props();
  const spend = query(() => call("run_spend", { id: run.id }));
  const models = $derived(run.models.map(({ provider, model }) => ({ provider, model, effort: null })));
</script>

{#if spend.value}
  <div class="row">
    <p class="muted">{say(spend.value.sentence)}</p>
    <PricesButton {models} onchange={spend.reload} />
  </div>
{/if}
