<!-- @component One model's verdict, with its levels and what qualifies them. -->
<script lang="ts">
  import { Badge, Card, Cell, described, Failure, Hold, Notice, Segmented, Table } from "$components";
  import type { LoadPlan, ModelSweep, Percentile } from "$lib/bindings";
  import { call } from "$lib/call";
  import { readOut } from "$lib/focus";
  import { say } from "$lib/language.svelte";
  import { statusName } from "$lib/metrics";
  import { query } from "$lib/query.svelte";
  import ModelName from "$screens/models/ModelName.svelte";
  import { untrack } from "svelte";
  import { t } from "./text";

  type Statistic = Percentile | "mean";

  let {
    model,
    plan,
    isRunning,
    isCompared,
  }: { model: ModelSweep; plan: LoadPlan; isRunning: boolean; isCompared: boolean } = $props();
  let statistic = $state<Statistic>("p50");

  const statistics: { value: Statistic; label: string }[] = $derived([
    { value: "mean", label: t.mean },
    { value: "p50", label: t.median },
    { value: "p90", label: "p90" },
    { value: "p99", label: "p99" },
  ]);
  // A running sweep's news comes four times a second, and seldom holds a new level.
  const count = $derived(model.levels.length);
  const table = query(async () => {
    if (!count) return null;
    const shown = untrack(() => ({ plan, levels: model.levels }));
    const columns = await call("level_columns", { ...shown, percentile: statistic === "mean" ? null : statistic });
    return { levels: shown.levels, columns };
  });
  const isMarked = $derived(
    table.value?.columns.some(({ cells }) => cells.some(({ text }) => text.en.startsWith("~"))),
  );
  const failures = $derived(
    model.levels.flatMap(({ level, errors_by_kind }) =>
      Object.entries(errors_by_kind).map(([status, kind]) => ({ level, status, ...kind })),
    ),
  );
</script>

<Card>
  <div class="stack">
    <div class="row">
      <h2 class="grow"><ModelName {model} name={model.name} /></h2>
      {#if model.levels.length}<Segmented label={t.figures} options={statistics} bind:value={statistic} />{/if}
    </div>
    {#if isCompared}
      <p>{say(model.sentence)}</p>
    {:else if !isRunning}
      <p class="verdict" role="note" {@attach readOut}>{say(model.sentence)}</p>
    {/if}
    {#each model.notes as note (note.en)}<Notice tone="warn">{say(note)}</Notice>{/each}
    <Failure query={table} />
    <Hold when={!isRunning && table.isAwaited} />
    {#if table.value}
      {const { levels, columns } = $derived(table.value)}
      <Table
        label={t.levels}
        columns={[
          { label: t[plan.sweep], hint: t[`${plan.sweep}Hint`] },
          ...columns.map((column) => ({ ...described(column), sort: undefined })),
        ]}
        rows={levels}
        key={(level) => level.round}
      >
        {#snippet cells(level)}
          <td>
            <span class="row wrap">
              {level.level}
              {#if level.level === model.knee}
                <Badge tone="accent" hint={t.kneeHint}>{model.knee_at_or_below ? t.kneeOrPast : t.knee}</Badge>
              {/if}
              {#if level.level === model.capacity}<Badge tone="good">{t.capacity}</Badge>{/if}
              {#if level.client_limited}<Badge tone="warn">{t.lagged}</Badge>{/if}
            </span>
          </td>
          {#each columns as { cells }, index (index)}<Cell cell={cells[levels.indexOf(level)]} />{/each}
        {/snippet}
      </Table>
    {/if}
    {#if isMarked}<p class="small muted">{t.tooFew}</p>{/if}
    {#each failures as { level, status, count, error } (`${level} ${status}`)}
      <p class="small">
        <span class="muted">{t[plan.sweep]} {level}</span>
        <span class="bad">{count} × {statusName(status)}</span>
        {error ? say(error) : ""}
      </p>
    {/each}
  </div>
</Card>

<style>
  .verdict {
    font-size: 15px;
    font-weight: 500;
  }

  p {
    overflow-wrap: anywhere;
  }
</style>
