<!-- @component Chooses the weights that a run's result is seen and exported under; null is the default ones. -->
<script lang="ts">
  import { t } from "./text";
  import WeightsField from "./WeightsField.svelte";

  let { weights = $bindable() }: { weights: string | null } = $props();
</script>

<div class="row">
  <span class="muted">{t.weights}</span>
  <WeightsField bind:name={() => weights ?? "default", (name) => (weights = name === "default" ? null : name)} />
</div>

<style>
  div {
    flex: none;
  }

  /* As wide before the profiles are known as after. */
  div :global(select) {
    flex: none;
    width: 140px;
  }
</style>
