<script lang="ts">
  import { Loaded, Page } from "$components";
  import { call } from "$lib/call";
  import { onEvent } from "$lib/events";
  import { closeRun } from "$lib/navigation.svelte";
  import { query } from "$lib/query.svelte";
  import { views } from "./views";

  let { id }: { id: string } = $props();
  const stored = query(() => call("run", { id }));
  $effect(() => onEvent((event) => event.type === "run_ended" && event.run === id && stored.reload()));
</script>

<Page title={id} onback={closeRun}>
  <Loaded query={stored}>
    {#snippet children(run)}
      {#await views[run.kind]?.() then View}{#if View}<View.default {run} />{/if}{/await}
    {/snippet}
  </Loaded>
</Page>
