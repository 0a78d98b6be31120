<!-- @component One figure under its name. -->
<script lang="ts">
  import type { MetricName } from "$lib/metrics";
  import Figure from "./Figure.svelte";
  import Metric from "./Metric.svelte";

  interface Props {
    name?: MetricName;
    label?: string;
    hint?: string;
    text: string;
    why?: string | null;
  }

  let { text, why, ...metric }: Props = $props();
</script>

<div>
  <div class="small muted"><Metric {...metric} /></div>
  <div class="value"><Figure {text} {why} /></div>
</div>

<style>
  .value {
    font-size: 17px;
    font-weight: 600;
  }
</style>
