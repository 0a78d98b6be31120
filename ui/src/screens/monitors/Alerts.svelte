<script lang="ts">
  import { Icon } from "$components";
  import type { Alert } from "$lib/bindings";
  import { dateTime } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { t } from "./text";

  const NEWEST = 3;

  let { alerts }: { alerts: Alert[] } = $props();
</script>

{#snippet list(some: Alert[])}
  <ul>
    {#each some as { kind, at, sentence }, index (index)}
      <li>
        <span class={kind === "recovered" ? "good" : kind === "down" ? "bad" : "warn"}>
          <Icon name={kind === "recovered" ? "check" : "warning"} size={13} />
        </span>
        <time class="muted" datetime={at}>{dateTime(at)}</time>
        <span>{say(sentence)}</span>
      </li>
    {/each}
  </ul>
{/snippet}

<div class="small" role="log" aria-label={t.alerts}>
  {@render list(alerts.slice(0, NEWEST))}
  {#if alerts.length > NEWEST}
    <details>
      <summary>{t.earlierAlerts(alerts.length - NEWEST)}</summary>
      {@render list(alerts.slice(NEWEST))}
    </details>
  {/if}
</div>

<style>
  div {
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  ul {
    margin: 0;
    padding: 0;
  }

  li {
    display: grid;
    grid-template-columns: auto auto 1fr;
    gap: 8px;
    padding: 2px 0;
    overflow-wrap: anywhere;
  }

  time {
    font-variant-numeric: tabular-nums;
  }

  li > :first-child {
    display: flex;
    padding-top: 2px;
  }
</style>
