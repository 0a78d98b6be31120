<script lang="ts">
  import { Card, Chart } from "$components";
  import type { Run, Text } from "$lib/bindings";
  import { call } from "$lib/call";
  import { say } from "$lib/language.svelte";
  import { query } from "$lib/query.svelte";
  import Spend from "../cost/Spend.svelte";
  import Standings from "../verdict/Standings.svelte";
  import Leaderboard from "./Leaderboard.svelte";
  import SampleDialog from "./SampleDialog.svelte";
  import { t } from "./text";

  let { run }: { run: Run } = $props();
  let openSample = $state<number>();
  const own = $derived((run.detail as { sentence?: Text } | null)?.sentence);
  const caveat = query(() => call("quality_caveat", { id: run.id }));
  const remarks = $derived(
    [own ? null : run.advice.certainty, caveat.value ?? run.advice.caveat].filter((remark) => remark !== null),
  );
  const owner = $derived(run.models.find(({ samples }) => samples.some(({ id }) => id === openSample)));
  const sample = $derived(owner?.samples.find(({ id }) => id === openSample));
</script>

<div class="verdict">
  <p class="sentence" role="status">{say(own ?? run.advice.sentence)}</p>
  {#each remarks as remark, index (index)}<p class="small muted">{say(remark)}</p>{/each}
</div>

{#if run.kind === "compare"}<Standings {run} />{/if}

<Card title={t.leaderboard} hint={run.settings.probes === "ping" ? undefined : t.leaderboardHint} flush>
  {#snippet actions()}<div class="small"><Spend {run} /></div>{/snippet}
  <Leaderboard {run} onsample={(id) => (openSample = id)} />
</Card>

{#if run.models.some(({ averages }) => Object.keys(averages).length)}
  <Card title={t.charts} hint={t.chartsHint}>
    <Chart
      columnWidth={440}
      load={(look) => call("run_charts", { id: run.id, look })}
      onopen={(target) => (openSample = Number(target))}
    />
  </Card>
{/if}

{#if owner && sample}<SampleDialog model={owner.name} {sample} onclose={() => (openSample = undefined)} />{/if}

<style>
  .verdict {
    padding: 14px 18px;
    border-radius: var(--radius-large);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
  }

  .sentence {
    font-size: 16px;
    font-weight: 600;
    letter-spacing: -0.01em;
  }

  .sentence + p {
    margin-top: 3px;
  }
</style>
