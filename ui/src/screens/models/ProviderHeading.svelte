<!-- @component The line above a provider's models, which ticks them all and lists them again. -->
<script lang="ts">
  import { Button, Simulated } from "$components";
  import type { ProviderView } from "$lib/bindings";
  import { number } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { catalog } from "./catalog.svelte";
  import { t } from "./text";

  interface Props {
    provider: ProviderView;
    total: number;
    /** How many of its models are ticked. */
    count: number;
    ontick: (ticked: boolean) => void;
  }

  let { provider, total, count, ontick }: Props = $props();
  const name = $derived(say(provider.name));
</script>

<div class="row">
  <input
    type="checkbox"
    aria-label={t.allOf(name)}
    disabled={!total}
    checked={count > 0 && count === total}
    indeterminate={count > 0 && count < total}
    onchange={({ currentTarget }) => ontick(currentTarget.checked)}
  />
  <strong class="truncate">{name}</strong>
  <span class="grow small muted">{number(total)}</span>
  {#if provider.simulated}
    <Simulated />
  {:else}
    <Button
      kind="quiet"
      icon="refresh"
      label={t.listAgain(name)}
      busy={catalog.listing.has(provider.id)}
      onclick={() => catalog.list(provider.id)}
    />
  {/if}
</div>

<style>
  div {
    gap: 10px;
    height: 100%;
    padding: 0 10px 0 14px;
    background: var(--page);
  }
</style>
