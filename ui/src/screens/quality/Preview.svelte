<script lang="ts">
  import { Card, Table } from "$components";
  import type { Question } from "$lib/bindings";
  import { say } from "$lib/language.svelte";
  import Asked from "./Asked.svelte";
  import Pager from "./Pager.svelte";
  import { outcomes, t } from "./text";

  const PAGE = 10;
  const EXCERPT = 300;

  let { questions, builtin }: { questions: Question[]; builtin: boolean } = $props();
  let start = $state(0);
  const rows = $derived(
    questions.slice(start, start + PAGE).map((question, at) => ({ question, number: start + at + 1 })),
  );
  const columns = $derived([{ label: "#", numeric: true }, { label: t.prompt }, { label: t.expected }]);
</script>

<Card title={t.preview} hint={builtin ? t.builtinHint : t.cases(questions.length)} flush>
  {#snippet actions()}<Pager bind:start size={PAGE} total={questions.length} />{/snippet}
  <Table label={t.preview} {columns} {rows} key={(row) => row.number}>
    {#snippet cells({ question, number })}
      <td class="num muted">{number}</td>
      <td class="name" translate="no">{question.prompt.slice(0, EXCERPT)}</td>
      <td>
        <div class="truncate muted expected">{question.expected ? say(question.expected) : outcomes.unchecked}</div>
      </td>
    {/snippet}
    {#snippet detail({ question })}<Asked {question} />{/snippet}
  </Table>
</Card>

<style>
  .expected {
    width: 26vw;
  }
</style>
