<script lang="ts">
  import { tip } from "$lib/tooltip.svelte";
  import type { Snippet } from "svelte";

  interface Props {
    tone?: "neutral" | "accent" | "good" | "warn" | "bad";
    hint?: string | null;
    children: Snippet;
  }

  let { tone = "neutral", hint, children }: Props = $props();
  const [colour, background] = $derived(tone === "neutral" ? ["muted", "sunken"] : [tone, `${tone}-soft`]);
</script>

<span style:color="var(--{colour})" style:background="var(--{background})" {@attach tip(hint)}>
  {@render children()}
</span>

<style>
  span {
    flex: none;
    display: inline-flex;
    align-items: center;
    gap: 4px;
    height: 19px;
    padding: 0 6px;
    border-radius: 4px;
    font-size: 11px;
    font-weight: 500;
    white-space: nowrap;
  }
</style>
