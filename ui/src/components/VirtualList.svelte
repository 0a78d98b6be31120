<!-- @component A long list of rows of one height, of which only those in view exist. It fills its flex parent. -->
<script lang="ts" generics="Item">
  import { scrollable } from "$lib/focus";
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    items: readonly Item[];
    rowHeight: number;
    key: (item: Item) => string | number;
    row: Snippet<[Item]>;
  }

  /** Rows kept beyond each edge, so that Tab always has a next one to go to. */
  const SPARE = 4;

  let { label, items, rowHeight, key, row }: Props = $props();
  /** Until it is measured, the most that it can be. */
  let height = $state(innerHeight);
  let scrolled = $state(0);
  const count = $derived(Math.ceil(height / rowHeight) + 2 * SPARE);
  const first = $derived(Math.max(0, Math.min(Math.floor(scrolled / rowHeight) - SPARE, items.length - count)));
</script>

<div
  class="viewport"
  {@attach scrollable}
  bind:clientHeight={height}
  onscroll={(event) => (scrolled = event.currentTarget.scrollTop)}
>
  <div
    role="list"
    aria-label={label}
    style:height="{items.length * rowHeight}px"
    style:padding-top="{first * rowHeight}px"
  >
    {#each items.slice(first, first + count) as item, index (key(item))}
      <div role="listitem" aria-setsize={items.length} aria-posinset={first + index + 1} style:height="{rowHeight}px">
        {@render row(item)}
      </div>
    {/each}
  </div>
</div>

<style>
  .viewport {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    overflow-anchor: none;
    outline-offset: -2px;
  }
</style>
