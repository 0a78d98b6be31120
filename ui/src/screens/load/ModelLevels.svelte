<!-- @component One model's verdict, with its levels and what qualifies them. -->
<script lang="ts">
  import { Badge, Card, Figure, Notice, Segmented, Table } from "$components";
  import type { LoadPlan, ModelSweep } from "$lib/bindings";
  import { readOut } from "$lib/focus";
  import { say } from "$lib/language.svelte";
  import ModelName from "$screens/models/ModelName.svelte";
  import { levelColumns, TOO_FEW, type Statistic } from "./columns";
  import { t } from "./text";

  let { model, plan, isRunning }: { model: ModelSweep; plan: LoadPlan; isRunning: boolean } = $props();
  let statistic = $state<Statistic>("p50");

  const statistics: { value: Statistic; label: string }[] = $derived([
    { value: "mean", label: t.mean },
    { value: "p50", label: t.median },
    { value: "p90", label: "p90" },
    { value: "p99", label: "p99" },
  ]);
  const figures = $derived(levelColumns(plan, statistic));
  const columns = $derived([
    { label: t[plan.sweep], hint: t[`${plan.sweep}Hint`] },
    ...figures.map(({ label, hint }) => ({ label, hint, numeric: true })),
  ]);
  const isMarked = $derived(model.levels.some((level) => figures.some(({ text }) => text(level).startsWith(TOO_FEW))));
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
    {#if !isRunning}<p class="verdict" role="note" {@attach readOut}>{say(model.sentence)}</p>{/if}
    {#each model.notes as note (note.en)}<Notice tone="warn">{say(note)}</Notice>{/each}
    {#if model.levels.length}
      <Table label={t.levels} {columns} rows={model.levels} key={(level) => level.round}>
        {#snippet cells(level)}
          <td>
            <span class="row wrap">
              {level.level}
              {#if level.level === model.knee}<Badge tone="accent" hint={t.kneeHint}>{t.knee}</Badge>{/if}
              {#if level.level === model.capacity}<Badge tone="good">{t.capacity}</Badge>{/if}
              {#if level.client_limited}<Badge tone="warn">{t.lagged}</Badge>{/if}
            </span>
          </td>
          {#each figures as { label, text, bad } (label)}
            <td class={["num", { bad: bad?.(level) }]}><Figure text={text(level)} /></td>
          {/each}
        {/snippet}
      </Table>
    {/if}
    {#if isMarked}<p class="small muted">{t.tooFew}</p>{/if}
    {#each failures as { level, status, count, error } (`${level} ${status}`)}
      <p class="small">
        <span class="muted">{t[plan.sweep]} {level}</span>
        <span class="bad">{count} × {status}</span>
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
