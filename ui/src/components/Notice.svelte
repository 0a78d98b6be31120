<script lang="ts">
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";

  interface Props {
    tone?: "accent" | "good" | "warn" | "bad";
    actions?: Snippet;
    children: Snippet;
  }

  const ICONS = { accent: "info", good: "check", warn: "warning", bad: "warning" } as const;

  let { tone = "accent", actions, children }: Props = $props();
</script>

<div class="row notice" role={tone === "bad" ? "alert" : "status"} style:background="var(--{tone}-soft)">
  <span class="row" style:color="var(--{tone})"><Icon name={ICONS[tone]} /></span>
  <div class="grow">{@render children()}</div>
  {@render actions?.()}
</div>

<style>
  .notice {
    flex: none;
    gap: 10px;
    padding: 8px 12px;
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }

  span {
    flex: none;
  }
</style>
