<!-- @component The newest runs of one kind, kept up to date. `children` shows while there are none. -->
<script lang="ts" generics="Run extends Pick<RunOutline, 'id' | 'started_at' | 'simulated' | 'headline'>">
  import { Card, Loaded, Simulated, Table } from "$components";
  import type { RunOutline } from "$lib/bindings";
  import { onRunsChanged } from "$lib/events";
  import { dateTime } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { openRun } from "$lib/navigation.svelte";
  import { query } from "$lib/query.svelte";
  import { running } from "$lib/running.svelte";
  import type { Snippet } from "svelte";
  import { states, t } from "./text";

  interface Props {
    title: string;
    load: () => Promise<Run[]>;
    /** Goes after a run's time. */
    about?: Snippet<[Run]>;
    children: Snippet;
  }

  let { title, load, about, children: empty }: Props = $props();
  const runs = query(() => load());
  const columns = $derived([{ label: t.run }, { label: t.result }]);
  $effect(() => onRunsChanged(runs.reload));
</script>

<Card {title} flush>
  <Loaded query={runs}>
    {#snippet children(rows)}
      {#if rows.length}
        <Table label={title} {columns} {rows} key={({ id }) => id} onopen={({ id }) => openRun(id)}>
          {#snippet cells(run)}
            {const result = $derived(
              run.headline ? say(run.headline) : running.has(run.id) ? states.running : t.unfinished,
            )}
            <td>
              <div class="row">
                <span class="num muted">{dateTime(run.started_at)}</span>
                {@render about?.(run)}
                {#if run.simulated}<Simulated />{/if}
              </div>
            </td>
            <td class="name" title={result}>{result}</td>
          {/snippet}
        </Table>
      {:else}
        {@render empty()}
      {/if}
    {/snippet}
  </Loaded>
</Card>

<style>
  div {
    width: max-content;
  }
</style>
