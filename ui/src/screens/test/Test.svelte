<script lang="ts">
  import { Button, Loaded, Notice, Page } from "$components";
  import { openRun } from "$lib/navigation.svelte";
  import { query } from "$lib/query.svelte";
  import { running } from "$lib/running.svelte";
  import { catalog } from "../models/catalog.svelte";
  import ModelPicker from "../models/ModelPicker.svelte";
  import OpenClawButton from "../openclaw/OpenClawButton.svelte";
  import AddButtons from "../providers/AddButtons.svelte";
  import ProviderDialogs from "../providers/ProviderDialogs.svelte";
  import { triedDemo } from "./demo";
  import RunPanel from "./RunPanel.svelte";
  import { selection } from "./selection.svelte";
  import { t } from "./text";
  import Welcome from "./Welcome.svelte";

  const providers = catalog.follow();
  const choices = query(() => Promise.all([selection.loaded, triedDemo.loaded]));
  const isNew = $derived(!triedDemo.value && catalog.providers.every(({ simulated }) => simulated));
  const races = $derived([...running.values()].filter(({ outline }) => ["test", "compare"].includes(outline.kind)));

  $effect(() => {
    if (providers.loading || providers.error) return;
    const usable = selection.models.filter(({ provider }) => catalog.provider(provider));
    if (usable.length < selection.models.length) selection.models = usable;
  });
</script>

<Loaded query={providers}>
  <Loaded query={choices}>
    {#if isNew}
      <Welcome />
    {:else}
      <Page title={t.title} subtitle={t.subtitle} fill>
        {#snippet actions()}
          <OpenClawButton settings={selection.settings} />
          <AddButtons />
        {/snippet}
        {#each races as { outline, progress } (outline.id)}
          <Notice>
            {t.going(progress.done, progress.total)}
            {#snippet actions()}<Button onclick={() => openRun(outline.id)}>{t.watch}</Button>{/snippet}
          </Notice>
        {/each}
        <div class="panes">
          <ModelPicker bind:selected={selection.models} />
          <RunPanel />
        </div>
      </Page>
    {/if}
  </Loaded>
</Loaded>
<ProviderDialogs />

<style>
  .panes {
    flex: 1;
    display: flex;
    gap: 14px;
    min-height: 0;
  }
</style>
