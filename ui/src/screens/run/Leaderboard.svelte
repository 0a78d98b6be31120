<script lang="ts">
  import { Badge, Figure, Grade, metricColumn, Table, type Column } from "$components";
  import type { Metric, ModelResult, Run } from "$lib/bindings";
  import { duration, number, percent } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { common } from "$lib/text";
  import ModelName from "../models/ModelName.svelte";
  import { fullName } from "../models/names";
  import AverageCell from "./AverageCell.svelte";
  import ModelDetail from "./ModelDetail.svelte";
  import { t } from "./text";

  const NAMED_FALLBACKS = 2;

  let { run, onsample }: { run: Run; onsample: (id: number) => void } = $props();
  const pingOnly = $derived(run.settings.probes === "ping");
  const rows = $derived(run.advice.ranking.flatMap((place) => run.models[place] ?? []));
  const shown: Metric[] = $derived(
    run.settings.end_to_end ? ["latency_ms", "tokens_per_s"] : ["ttfa_ms", "decode_tokens_per_s", "max_gap_ms"],
  );
  // Beside direct pings, one that includes OpenClaw's start-up would read as a slow model.
  const standsApart = (model: ModelResult) => model.outcome === "end_to_end" && !run.settings.end_to_end;
  const ping = (model: ModelResult) =>
    standsApart(model) ? null : model.samples.findLast(({ status }) => status === "ok")?.latency_ms;

  const byName: Column<ModelResult> = $derived({ label: common.model, sort: ({ name }) => name });
  const columns: Column<ModelResult>[] = $derived(
    pingOnly
      ? [
          { label: t.state, sort: ({ alive }) => (alive === null ? null : Number(!alive)) },
          byName,
          metricColumn("latency_ms", ping),
        ]
      : [
          { label: t.grade, sort: ({ grade }) => grade },
          byName,
          metricColumn("score", ({ score }) => score),
          ...shown.map((metric) => metricColumn<ModelResult>(metric, ({ averages }) => averages[metric]?.median)),
          metricColumn("error_rate", (model) => model.error_rate),
        ],
  );
</script>

<Table label={t.leaderboard} {columns} {rows} key={fullName}>
  {#snippet cells(model)}
    {const place = $derived(run.models.indexOf(model))}
    <!-- A model with no figures gives their room to the reason. -->
    {const blank = $derived(!pingOnly && model.headline !== null && !Object.keys(model.averages).length)}
    <td>
      {#if !pingOnly}
        <Grade grade={model.grade} partial={model.partial} />
      {:else if model.alive === null}
        <Badge>{t.notTested}</Badge>
      {:else}
        <Badge tone={model.alive ? "good" : "bad"}>{model.alive ? t.alive : t.down}</Badge>
      {/if}
    </td>
    <td class="name" colspan={blank ? 2 + shown.length : 1}>
      <div class="row title">
        <ModelName {model} name={model.name} />
        {#if run.advice.primary === place}
          <Badge tone="good">{t.primary}</Badge>
        {:else if run.advice.primary !== null && run.advice.fallbacks.slice(0, NAMED_FALLBACKS).includes(place)}
          <Badge tone="accent">{t.fallback}</Badge>
        {/if}
      </div>
      {#if model.headline || !pingOnly || standsApart(model)}
        <div class={["remark", model.headline ? "bad" : "muted"]}>{say(model.headline ?? model.recommendation)}</div>
      {/if}
    </td>
    {#if pingOnly}
      <td class="num"><Figure text={duration(ping(model))} /></td>
    {:else}
      {#if !blank}<td class="num">
          <strong><Figure text={number(model.score)} why={say(model.recommendation)} /></strong>
        </td>
        {#each shown as metric (metric)}<AverageCell {model} {metric} />{/each}{/if}
      <td class={["num", { bad: model.error_rate }]}><Figure text={percent(model.error_rate)} /></td>
    {/if}
  {/snippet}
  {#snippet detail(model)}<ModelDetail {run} {model} {onsample} />{/snippet}
</Table>

<style>
  .title {
    font-weight: 500;
  }

  .remark {
    padding-left: 16px;
    font-size: 12px;
    line-height: 16px;
    white-space: normal;
  }
</style>
