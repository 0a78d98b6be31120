<script lang="ts">
  import { Metric, VirtualList } from "$components";
  import { onEvent } from "$lib/events";
  import type { LiveRun } from "$lib/running.svelte";
  import { fullName } from "../models/names";
  import RaceLane from "./RaceLane.svelte";
  import { t } from "./text";

  const TICK_MS = 200;

  let { live }: { live: LiveRun } = $props();
  let now = $state(performance.now());
  const { done, total, seconds_left: left } = $derived(live.progress);

  // The clocks move with the text where there is any, so that both share one repaint.
  const tick = () => (now = performance.now());
  $effect(() => onEvent(tick));
  $effect(() => {
    const timer = setTimeout(tick, now + TICK_MS - performance.now());
    return () => clearTimeout(timer);
  });
</script>

<section>
  <header class="row">
    <strong class="num">{t.progress(done, total)}</strong>
    <progress class="grow" aria-label={t.progress(done, total)} value={done} max={total}></progress>
    <span class="num muted left">
      {#if left !== null}{t.timeLeft(left)}{/if}
    </span>
    <span class="num small muted figure"><Metric name="ttfa_ms" /></span>
    <span class="num small muted figure"><Metric name="chars_per_s" /></span>
  </header>
  <VirtualList
    label={t.race}
    items={live.lanes}
    rowHeight={live.lanes.length > 8 ? 62 : 88}
    key={({ model }) => fullName(model)}
  >
    {#snippet row(lane)}<RaceLane {lane} {now} />{/snippet}
  </VirtualList>
</section>

<style>
  section {
    --figure-width: 92px;
    flex: 1;
    display: flex;
    flex-direction: column;
    min-height: 0;
    /* Not a rounded clip: that would make each repaint of the scrolling lanes several times as costly. */
    padding-bottom: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--surface);
  }

  header {
    gap: 12px;
    padding: 12px 16px;
    border-bottom: 1px solid var(--line);
  }

  .left {
    width: 110px;
    text-align: left;
  }

  .figure {
    width: var(--figure-width);
  }
</style>
