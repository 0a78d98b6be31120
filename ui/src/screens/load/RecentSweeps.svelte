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

  const sweeps = query(() => call("load_runs"));
  $effect(() => onRunsChanged(sweeps.reload));
</script>

<Card title={t.recent} flush>
  <Loaded query={sweeps}>
    {#snippet children(rows)}
      {#if rows.length}
        <Table
          label={t.recent}
          columns={[{ label: t.when }, { label: t.result }]}
          {rows}
          key={(run) => run.id}
          onopen={(run) => openRun(run.id)}
        >
          {#snippet cells(run)}
            <td class="when">{dateTime(run.started_at)}</td>
            <td class="name">
              {#if run.simulated}<Badge>{common.simulated}</Badge>{/if}
              {run.headline ? say(run.headline) : t.running}
            </td>
          {/snippet}
        </Table>
      {:else}
        <Empty icon="load" title={t.noSweeps} hint={t.noSweepsHint} />
      {/if}
    {/snippet}
  </Loaded>
</Card>

<style>
  .when {
    white-space: nowrap;
  }
</style>
