<!-- @component A metric's name, which explains itself on hover and focus. Give a known `name`, or a `label` and `hint`. -->
<script lang="ts">
  import { say } from "$lib/language.svelte";
  import { metrics, type MetricName } from "$lib/metrics";
  import { tip } from "$lib/tooltip.svelte";

  let { name, label, hint }: { name?: MetricName; label?: string; hint?: string } = $props();
  const meaning = $derived(hint ?? (name && say(metrics[name].meaning)));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<span
  role={meaning ? "note" : undefined}
  class={{ explained: meaning }}
  tabindex={meaning ? 0 : undefined}
  {@attach tip(meaning)}
>
  {label ?? (name && say(metrics[name].label))}
</span>

<style>
  .explained {
    text-decoration: underline dotted var(--line-strong);
    text-underline-offset: 3px;
    cursor: help;
  }
</style>
