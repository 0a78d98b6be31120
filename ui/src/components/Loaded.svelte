<!-- @component Shows a query's value, or that it is loading, or why it failed. -->
<script lang="ts" generics="Value">
  import { say } from "$lib/language.svelte";
  import type { Query } from "$lib/query.svelte";
  import { common } from "$lib/text";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import Hold from "./Hold.svelte";
  import Notice from "./Notice.svelte";
  import Spinner from "./Spinner.svelte";

  let { query, children }: { query: Query<Value>; children: Snippet<[Value]> } = $props();
</script>

{#if query.error}
  <Notice tone="bad">
    {say(query.error.message)}
    {#snippet actions()}<Button busy={query.loading} onclick={query.reload}>{common.retry}</Button>{/snippet}
  </Notice>
{:else if query.value !== undefined}
  {@render children(query.value)}
{:else}
  <div class="row muted" role="status" aria-busy="true"><Spinner />{common.loading}</div>
  <Hold />
{/if}

<style>
  div {
    justify-content: center;
    padding: 36px;
    /* A quick load shows nothing rather than a flicker. */
    animation: appear 0.2s step-end;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
