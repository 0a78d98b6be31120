<script lang="ts">
  import { Field } from "$components";
  import { percent } from "$lib/format";
  import { choices } from "./choices.svelte";
  import { t } from "./text";
  import WeightsField from "./WeightsField.svelte";

  const DAYS = [1, 3, 7, 30, 90];
  const FALLBACKS = [0, 1, 2, 3, 4, 5];
  const FLOORS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1];

  let { onweights }: { onweights: () => void } = $props();
  const query = $derived(choices.query);
</script>

<div class="fields">
  <Field label={t.weights}>
    <WeightsField bind:name={() => query.weights, (weights) => choices.set({ weights })} onedit={onweights} />
  </Field>
  <Field label={t.floor}>
    <select bind:value={() => query.quality_floor, (quality_floor) => choices.set({ quality_floor })}>
      <option value={null}>{t.noFloor}</option>
      {#each FLOORS as floor (floor)}<option value={floor}>{t.passed(percent(floor))}</option>{/each}
    </select>
  </Field>
  <Field label={t.fallbacks}>
    <select bind:value={() => query.fallbacks, (fallbacks) => choices.set({ fallbacks })}>
      {#each FALLBACKS as count (count)}<option value={count}>{count}</option>{/each}
    </select>
  </Field>
  <Field label={t.lookBack}>
    <select bind:value={() => query.days, (days) => choices.set({ days })}>
      {#each DAYS as days (days)}<option value={days}>{t.days(days)}</option>{/each}
    </select>
  </Field>
</div>

<style>
  div {
    max-width: 860px;
  }
</style>
