<script lang="ts">
  import { Card, Empty, Loaded, Page } from "$components";
  import { catalog } from "../models/catalog.svelte";
  import AddButtons from "./AddButtons.svelte";
  import ProviderDialogs from "./ProviderDialogs.svelte";
  import ProviderRow from "./ProviderRow.svelte";
  import { t } from "./text";

  const loading = catalog.follow();
  const saved = $derived(catalog.providers.filter(({ simulated }) => !simulated));
</script>

<Page title={t.title} subtitle={t.subtitle}>
  {#snippet actions()}
    {#if saved.length}<AddButtons primary />{/if}
  {/snippet}
  <Loaded query={loading}>
    {#if saved.length}
      <Card flush>
        <ul>
          {#each saved as provider (provider.id)}<li><ProviderRow {provider} /></li>{/each}
        </ul>
      </Card>
    {:else}
      <Empty icon="providers" title={t.none} hint={t.noneHint}><AddButtons primary /></Empty>
    {/if}
  </Loaded>
</Page>
<ProviderDialogs />

<style>
  ul {
    padding: 0;
    list-style: none;
  }

  li {
    padding: 12px 12px 12px 16px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }
</style>
