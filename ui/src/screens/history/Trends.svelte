<script lang="ts">
  import { Card, Chart, Loaded } from "$components";
  import type { FigureChoice, LineChoice, Look } from "$lib/bindings";
  import { call } from "$lib/call";
  import { say } from "$lib/language.svelte";
  import { openRun } from "$lib/navigation.svelte";
  import { query } from "$lib/query.svelte";
  import Findings from "./Findings.svelte";
  import { t } from "./text";
  import { view } from "./view.svelte";

  let { figures }: { figures: FigureChoice[] } = $props();
  let hasMore = $state(false);
  let wantedLine = $state<number | null>(null);
  let mapped = $state.raw<{ line: number | null; lines: LineChoice[] }>({ line: null, lines: [] });
  const shown = $derived(figures.find(({ figure }) => figure === view.figure));
  const changes = query(() => call("history_changes", { filter: view.filter }));

  async function drawTrend(look: Look) {
    const { chart, has_more } = await call("history_trend", { filter: view.filter, figure: view.figure, look });
    hasMore = has_more;
    return chart;
  }

  async function drawHeatMap(look: Look) {
    const week = await call("history_heat_map", { filter: view.filter, figure: view.figure, line: wantedLine, look });
    mapped = week;
    return week.chart;
  }

  function open(target: string) {
    const [kind, first = "", second] = target.split(":");
    if (kind === "run") return openRun(first);
    [view.period, view.custom] = ["custom", { from: Number(first), to: Number(second) }];
  }
</script>

<Card title={t.trend} hint={shown && `${say(shown.meaning)} ${t.trendHint}`}>
  {#snippet actions()}
    <select aria-label={t.figure} bind:value={view.figure}>
      {#each figures as { figure, label } (figure)}<option value={figure}>{say(label)}</option>{/each}
    </select>
  {/snippet}
  <Chart load={drawTrend} onopen={open} />
  {#if hasMore}<p class="small muted">{t.hasMore}</p>{/if}
</Card>

<Card title={t.changes} hint={t.changesHint}>
  <Loaded query={changes}>
    {#snippet children(findings)}
      {#if findings.length}
        <Findings
          {findings}
          isWorse={({ is_worse }) => is_worse}
          span={({ since, until }) => ({ from: since, to: until })}
        />
      {:else}
        <p class="muted">{t.noChanges}</p>
      {/if}
    {/snippet}
  </Loaded>
</Card>

<Card title={t.heatMap} hint={t.heatMapHint}>
  {#snippet actions()}
    {#if mapped.lines.length}
      <select aria-label={t.line} bind:value={() => mapped.line, (line) => (wantedLine = line)}>
        {#each mapped.lines as { key, name } (key)}<option value={key}>{say(name)}</option>{/each}
      </select>
    {/if}
  {/snippet}
  <Chart load={drawHeatMap} />
</Card>

<style>
  select {
    max-width: 320px;
  }
</style>
