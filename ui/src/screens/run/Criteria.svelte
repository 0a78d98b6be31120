<!-- @component The scores that make up a grade, by group. -->
<script lang="ts">
  import { Figure, Metric } from "$components";
  import type { ModelResult } from "$lib/bindings";
  import { number } from "$lib/format";
  import { say } from "$lib/language.svelte";
  import { criteria } from "$lib/metrics";
  import { groups, t } from "./text";

  const GROUPS = ["speed", "stream", "quality", "reliability"] as const;

  let { model }: { model: ModelResult } = $props();
</script>

<div class="groups">
  {#each GROUPS as group (group)}
    <div class="group">
      <strong class="row">
        <span class="grow">{groups[group]}</span><Figure text={number(model.scores[group])} />
      </strong>
      {#each model.criteria.filter((entry) => entry.group === group) as { criterion, score, weight } (criterion)}
        <div>
          <div class="row small">
            <span class="grow muted"><Metric label={say(criteria[criterion])} hint={t.weight(weight)} /></span>
            <Figure text={number(score)} />
          </div>
          <progress aria-hidden="true" value={score ?? 0} max="100"></progress>
        </div>
      {/each}
    </div>
  {/each}
</div>

<style>
  .groups {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 10px;
  }

  .group {
    display: flex;
    flex-direction: column;
    gap: 7px;
    padding: 10px 12px 12px;
    border-radius: var(--radius);
    background: var(--page);
  }

  progress {
    margin-top: 3px;
  }
</style>
