<!-- @component What a run cost. -->
<script lang="ts">
  import { Hold } from "$components";
  import type { Run } from "$lib/bindings";
  import { call } from "$lib/call";
  import { say } from "$lib/language.svelte";
  import { query } from "$lib/query.svelte";
  import { referenceTo } from "../models/names";
  import PricesButton from "./PricesButton.svelte";

  let { run }: { run: Run } = $props();
  const spend = query(() => call("run_spend", { id: run.id }));
</script>

<Hold when={spend.isAwaited} />
{#if spend.value}
  <div class="row">
    <p class="muted">{say(spend.value.sentence)}</p>
    <PricesButton models={run.models.map(referenceTo)} onchange={spend.reload} />
  </div>
{/if}
