<!-- @component Why a provider's models are not listed. -->
<script lang="ts">
  import { say } from "$lib/language.svelte";
  import { common } from "$lib/text";
  import { tip } from "$lib/tooltip.svelte";
  import { catalog } from "./catalog.svelte";
  import { t } from "./text";

  let { provider }: { provider: string } = $props();
  const problem = $derived(catalog.problems.get(provider));
</script>

<div class="row small" {@attach tip(problem && say(problem))}>
  {#if problem}
    <span class="bad" role="alert">{say(problem)}</span>
  {:else}
    <span class="muted">{catalog.listing.has(provider) ? common.loading : t.notListed}</span>
  {/if}
</div>

<style>
  div {
    height: 100%;
    padding: 0 10px 0 39px;
    line-height: 16px;
  }

  span {
    max-height: 32px;
    overflow: hidden;
  }
</style>
