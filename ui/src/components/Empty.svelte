<!-- @component What a screen shows before it has anything: why, and the way forward as `children`. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";
  import type { IconName } from "./icons";

  let { icon, title, hint, children }: { icon: IconName; title: string; hint?: string; children?: Snippet } = $props();
</script>

<div class="empty">
  <span><Icon name={icon} size={22} /></span>
  <h2>{title}</h2>
  {#if hint}<p class="muted">{hint}</p>{/if}
  {#if children}<div class="row">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 6px;
    max-width: 480px;
    margin: auto;
    padding: 36px 16px;
    text-align: center;
  }

  span {
    display: flex;
    margin-bottom: 6px;
    padding: 11px;
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent);
  }

  .row {
    margin-top: 10px;
  }
</style>
