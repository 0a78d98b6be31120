<!-- @component Labels what is simulated. With `onchoose`, there are real results too, and it switches between them. -->
<script lang="ts">
  import { common } from "$lib/text";
  import Badge from "./Badge.svelte";
  import Segmented from "./Segmented.svelte";

  let { shown = true, onchoose }: { shown?: boolean; onchoose?: (simulated: boolean) => void } = $props();
</script>

{#if onchoose}
  <Segmented
    label={common.source}
    options={[
      { value: false, label: common.real },
      { value: true, label: common.simulated, hint: common.simulatedHint },
    ]}
    value={shown}
    onchange={onchoose}
  />
{:else}
  <Badge tone="warn" hint={common.simulatedHint}>{common.simulated}</Badge>
{/if}
