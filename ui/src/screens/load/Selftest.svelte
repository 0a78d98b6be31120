<script lang="ts">
  import { Button, Card, Figure, Table } from "$components";
  import type { Selftest } from "$lib/bindings";
  import { call } from "$lib/call";
  import { number, withUnit } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { t } from "./text";

  let result = $state.raw<Selftest>();
  const columns = $derived(
    [t.concurrency, t.requests, t.ttftError, t.latencyError].map((label) => ({ label, numeric: true })),
  );
</script>

<Card title={t.selftest}>
  {#snippet actions()}
    <Button onclick={async () => (result = await call("selftest"))}>{t.runSelftest}</Button>
  {/snippet}
  {#if result}
    <div class="stack">
      <p>{say(result.sentence)}</p>
      <Table label={t.selftest} {columns} rows={result.levels} key={(level) => level.concurrency}>
        {#snippet cells(level)}
          <td class="num">{number(level.concurrency)}</td>
          <td class="num">{number(level.requests)}</td>
          <td class="num"><Figure text={withUnit(level.ttft_error_ms, "ms", 3)} /></td>
          <td class="num"><Figure text={withUnit(level.latency_error_ms, "ms", 3)} /></td>
        {/snippet}
      </Table>
    </div>
  {:else}
    <p class="muted">{t.selftestHint}</p>
  {/if}
</Card>
