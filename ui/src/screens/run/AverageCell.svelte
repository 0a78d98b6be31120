<!-- @component A model's median of one metric, over how sure its mean is. -->
<script lang="ts">
  import { Figure } from "$components";
  import type { Metric, ModelResult } from "$lib/bindings";
  import { DASH, range } from "$lib/format";
  import { metrics } from "$lib/metrics";
  import { tip } from "$lib/tooltip.svelte";
  import { flagHints, t } from "./text";

  let { model, metric }: { model: ModelResult; metric: Metric } = $props();
  const average = $derived(model.averages[metric]);
  const { format } = $derived(metrics[metric]);
  const buffered = $derived(model.samples.some(({ flags }) => flags.includes("buffered")));
</script>

<td class="num">
  {#if average}
    <div {@attach tip(t.average(average.samples, format(average.mean)))}>
      <Figure text={format(average.median)} />
      <!-- A median hides one freeze in three requests. -->
      {#if metric === "max_gap_ms" && model.freezes}
        <div class="bad interval">{t.freezes(model.freezes)}</div>
      {:else if average.interval}
        <div class="muted interval">
          {range(format(Math.max(0, average.interval.low)), format(average.interval.high))}
        </div>
      {/if}
    </div>
  {:else}
    <Figure text={DASH} why={buffered && metric === "decode_tokens_per_s" ? flagHints.buffered : t.noSample} />
  {/if}
</td>

<style>
  td {
    min-width: clamp(90px, 9.5vw, 150px);
  }

  .interval {
    font-size: 11px;
    line-height: 16px;
  }
</style>
