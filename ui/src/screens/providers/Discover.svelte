<!-- @component What there is on this computer: local servers, and keys in the environment. -->
<script lang="ts">
  import { Badge, Button, Dialog, Empty, Loaded } from "$components";
  import type { Found } from "$lib/bindings";
  import { call } from "$lib/call";
  import { say } from "$lib/language.svelte";
  import { query } from "$lib/query.svelte";
  import { SvelteSet } from "svelte/reactivity";
  import OpenClawFound from "../openclaw/OpenClawFound.svelte";
  import { saveProvider } from "./dialogs.svelte";
  import { t } from "./text";

  let { onclose }: { onclose: () => void } = $props();
  const search = query(() => Promise.all([call("discover"), call("has_openclaw")]));
  const added = new SvelteSet<Found>();

  async function add(found: Found) {
    if (await saveProvider(found.draft)) added.add(found);
  }
</script>

<Dialog title={t.look} {onclose}>
  <Loaded query={search}>
    {#snippet children([finds, hasOpenClaw])}
      {#if hasOpenClaw}<OpenClawFound />{/if}
      {#each finds as found (found)}
        <div class="row">
          <div class="grow">
            <strong>{say(found.name)}</strong>
            <p class="small muted">{say(found.description)}</p>
          </div>
          {#if added.has(found)}
            <Badge tone="good">{t.added}</Badge>
          {:else}
            <Button icon="plus" aria-label={t.addOf(say(found.name))} onclick={() => add(found)}>{t.addFound}</Button>
          {/if}
        </div>
      {:else}
        {#if !hasOpenClaw}<Empty icon="search" title={t.nothingFound} hint={t.nothingFoundHint} />{/if}
      {/each}
    {/snippet}
  </Loaded>
</Dialog>
