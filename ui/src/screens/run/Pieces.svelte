<!-- @component A reply's text, with its reasoning set back and its freezes marked where they happened. -->
<script lang="ts">
  import { duration } from "$lib/format";
  import type { Piece } from "$lib/lane.svelte";
  import { t } from "./text";

  let { pieces }: { pieces: Piece[] } = $props();
</script>

{#each pieces as piece, index (index)}
  {#if piece.kind === "freeze"}
    <mark>{t.froze(duration(piece.ms))}</mark>
  {:else}
    <span class={piece.kind}>{piece.text}</span>
  {/if}
{/each}

<style>
  mark {
    margin: 0 4px;
    padding: 1px 5px;
    border-radius: 4px;
    background: var(--bad-soft);
    color: var(--bad);
    font-size: 11px;
    font-weight: 500;
    white-space: nowrap;
  }

  .reasoning {
    margin-right: 6px;
    color: var(--muted);
    font-style: italic;
  }

  .tool {
    font-family: var(--mono);
  }
</style>
