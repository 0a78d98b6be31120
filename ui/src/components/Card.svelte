<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title?: string;
    hint?: string;
    /** The content, such as a table, reaches the edges. */
    flush?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, hint, flush = false, actions, children }: Props = $props();
</script>

<section aria-label={title}>
  {#if title}
    <header class="row wrap">
      <div class="grow">
        <h2>{title}</h2>
        {#if hint}<p class="small muted">{hint}</p>{/if}
      </div>
      {@render actions?.()}
    </header>
  {/if}
  <div class={flush ? "flush" : "stack padded"}>{@render children()}</div>
</section>

<style>
  section {
    min-width: 0;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--surface);
  }

  header {
    padding: 12px 16px 10px;
  }

  header .grow {
    min-width: min(320px, 45%);
  }

  .padded {
    padding: 14px 16px;
  }

  header + .padded {
    padding-top: 0;
  }

  .flush {
    overflow: hidden;
    border-radius: inherit;
  }
</style>
