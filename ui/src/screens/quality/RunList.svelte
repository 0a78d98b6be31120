<script lang="ts">
  import { Badge, Card, Empty, Loaded, Table } from "$components";
  import { call } from "$lib/call";
  import { onRunsChanged } from "$lib/events";
  import { dateTime } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { openRun } from "$lib/navigation.svelte";
  import { query } from "$lib/query.svelte";
  import { common } from "$lib/text";
  import { t } from "./text";

  const runs = query(() => call("quality_runs"));
  $effect(() => onRunsChanged(runs.reload));
  const columns = $derived([{ label: t.when }, { label: t.suite }, { label: t.result }]);
</script>

<Card title={t.runs} flush>
  <Loaded query={runs}>
    {#snippet children(rows)}
      {#if rows.length}
        <Table label={t.runs} {columns} {rows} key={(run) => run.id} onopen={(run) => openRun(run.id)}>
          {#snippet cells(run)}
            <td class="num muted">{dateTime(run.started_at)}</td>
            <td>
              <div class="row suite">
                <span class="truncate">{say(run.suite)}</span>
                {#if run.is_pinned}<Badge tone="accent">{t.baseline}</Badge>{/if}
                {#if run.simulated}<Badge tone="warn">{common.simulated}</Badge>{/if}
              </div>
            </td>
            <td class="name">{run.headline ? say(run.headline) : t.running}</td>
          {/snippet}
        </Table>
      {:else}
        <Empty icon="quality" title={t.noRuns} hint={t.noRunsHint} />
      {/if}
    {/snippet}
  </Loaded>
</Card>

<style>
  .suite {
    width: max-content;
    max-width: 300px;
  }
</style>
