<!-- @component Charts that Rust draws for the room they have, again when the width, theme or language changes. -->
<script lang="ts">
  import type { Chart, Look } from "$lib/bindings";
  import { query } from "$lib/query.svelte";
  import { look } from "$lib/theme.svelte";
  import ChartImage from "./ChartImage.svelte";
  import Loaded from "./Loaded.svelte";

  interface Props {
    load: (look: Look) => Promise<Chart | Chart[] | null>;
    /** A click on a hotspot that has a target. */
    onopen?: (target: string) => void;
    /** Charts stand two abreast where each can be this wide. */
    columnWidth?: number;
  }

  const GAP = 24;
  const RESIZE_MS = 120;

  let { load, onopen, columnWidth = Infinity }: Props = $props();
  let room = $state(0);
  let settled = $state(0);
  const columns = $derived(settled >= 2 * columnWidth + GAP ? 2 : 1);
  const charts = query(async () => (settled ? await load(look((settled + GAP) / columns - GAP)) : undefined));

  $effect(() => {
    if (!room || room === settled) return;
    const timer = setTimeout(() => (settled = room), settled ? RESIZE_MS : 0);
    return () => clearTimeout(timer);
  });
</script>

<div bind:clientWidth={room} aria-busy={charts.loading || room !== settled} style:--columns={columns}>
  <Loaded query={charts}>
    {#snippet children(drawn)}
      {#each [drawn ?? []].flat() as chart, index (index)}<ChartImage {chart} {onopen} />{/each}
    {/snippet}
  </Loaded>
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    align-items: start;
    gap: 14px 24px;
  }
</style>
