<!-- @component A sweep, live or stored. -->
<script lang="ts">
  import { Card, Chart, Hold, Loaded, Spinner } from "$components";
  import type { LoadLive, Run } from "$lib/bindings";
  import { call } from "$lib/call";
  import { onEvent, onRunsChanged } from "$lib/events";
  import { readOut } from "$lib/focus";
  import { say } from "$lib/language.svelte";
  import { query } from "$lib/query.svelte";
  import Spend from "$screens/cost/Spend.svelte";
  import LiveLevel from "./LiveLevel.svelte";
  import ModelLevels from "./ModelLevels.svelte";
  import { t } from "./text";

  const CHART_WIDTH = 310;
  /** Drawing takes a processor that measuring may need. */
  const REDRAW_MS = 1000;

  let { run }: { run: Run } = $props();
  let news = $state.raw<LoadLive>();
  let drawn = $state.raw<LoadLive>();

  const stored = query(() => call("load_run", { id: run.id }));
  const trace = $derived(stored.value?.plan.trace);
  const replayed = query(async () => (trace ? call("describe_trace", { trace }) : null));
  const isRunning = $derived(stored.value?.state === "running");
  const live = $derived(isRunning ? news : undefined);

  $effect(() => onRunsChanged(stored.reload));
  $effect(() =>
    onEvent((event) => {
      if (event.type !== "feature" || event.topic !== "load" || event.run !== run.id) return;
      news = event.data as unknown as LoadLive;
      drawn ??= news;
    }),
  );
  $effect(() => {
    if (!isRunning) return;
    const timer = setInterval(() => (drawn = news), REDRAW_MS);
    return () => clearInterval(timer);
  });
</script>

<Loaded query={stored}>
  {#snippet children(sweeps)}
    {const { plan, models } = $derived(live?.sweeps ?? sweeps)}
    {const measured = $derived(models.some((model) => model.levels.length))}
    {const isCompared = $derived(sweeps.compared && !isRunning)}
    <div class="stack">
      <Hold when={replayed.isAwaited || (!!trace && replayed.value === null)} />
      {#if replayed.value}<p class="muted">{say(replayed.value)}</p>{/if}
      {#if live}
        <LiveLevel {live} />
        <Card>
          <Chart
            load={async (look) => (drawn ? call("live_load_charts", { live: drawn, look }) : null)}
            columnWidth={CHART_WIDTH}
          />
        </Card>
      {:else if isRunning && !measured}
        <Card><div class="row"><Spinner />{t.warmingUp}</div></Card>
      {/if}
      {#if isCompared}
        <Card><p class="verdict" role="note" {@attach readOut}>{say(sweeps.sentence)}</p></Card>
      {/if}
      {#each models as model (model.name)}
        {#if model.levels.length || !isRunning}<ModelLevels {model} {plan} {isRunning} {isCompared} />{/if}
      {/each}
      {#if !isRunning}<Spend {run} />{/if}
      {#if measured && !live}
        <Card><Chart load={(look) => call("load_charts", { id: sweeps.id, look })} columnWidth={CHART_WIDTH} /></Card>
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  .verdict {
    font-size: 15px;
    font-weight: 500;
    overflow-wrap: anywhere;
  }
</style>
