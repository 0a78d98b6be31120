<script lang="ts">
  import { Card, Figure, Table, type Column } from "$components";
  import type { Evaluation } from "$lib/bindings";
  import { DASH } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { common } from "$lib/text";
  import ModelName from "$screens/models/ModelName.svelte";
  import { ranked, type Ranked } from "./ranked";
  import { outcomes, t } from "./text";

  let { evaluation, order, onopen }: { evaluation: Evaluation; order: number[]; onopen: (model: number) => void } =
    $props();
  const columns: Column<Ranked>[] = $derived([
    { label: common.model, sort: (row) => row.name },
    ...evaluation.skills.map(([, name], skill) => ({
      label: say(name),
      numeric: true,
      sort: (row: Ranked) => row.skills[skill]?.pass_rate,
    })),
  ]);
</script>

<Card title={t.skills} flush>
  <Table
    label={t.skills}
    {columns}
    rows={ranked(evaluation, order)}
    key={(row) => row.index}
    onopen={(row) => onopen(row.index)}
  >
    {#snippet cells({ target, name, skills })}
      <td class="name"><ModelName model={target} {name} /></td>
      {#each skills as tally, skill (skill)}
        <td class="num">
          {#if tally.pass_rate !== null}
            {tally.right}<span class="muted">/{tally.right + tally.wrong}</span>
            <span class="bar"><span style:width="{tally.pass_rate * 100}%"></span></span>
          {:else if tally.not_supported}
            <span class="small warn lacking">{outcomes.not_supported}</span>
          {:else}
            <Figure text={DASH} why={tally.request_failed ? outcomes.request_failed : outcomes.not_run} />
          {/if}
        </td>
      {/each}
    {/snippet}
  </Table>
</Card>

<style>
  .lacking {
    display: block;
    line-height: 1.1;
    white-space: normal;
  }

  .bar {
    display: flex;
    width: 44px;
    height: 3px;
    margin-left: auto;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }

  .bar span {
    background: var(--accent);
  }
</style>
