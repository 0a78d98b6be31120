<!-- @component The level under way. -->
<script lang="ts">
  import { Card, Stat } from "$components";
  import type { LoadLive } from "$lib/bindings";
  import { duration, number, rate } from "$lib/format";
  import { t as race } from "$screens/run/text";
  import { t } from "./text";

  let { live }: { live: LoadLive } = $props();
  const { level, sweeps } = $derived(live);
  const seconds = $derived(level.planned_s);
  const requests = $derived(seconds ? t.ended(level.requests) : race.progress(level.requests, level.planned_requests));
  const progress = $derived(`${t.step(level.round, live.planned_levels)} · ${requests}`);
  const done = $derived(seconds ? seconds - (live.seconds_left ?? 0) : level.requests);
  const left = $derived(live.seconds_left ? ` · ${t.inThisLevel(race.timeLeft(live.seconds_left))}` : "");
</script>

<Card title={sweeps.models[live.lane]?.name} hint={progress + left}>
  <div class="stack">
    <progress aria-label={progress} value={done} max={seconds ?? level.planned_requests}></progress>
    <div class="stats">
      <Stat label={t[sweeps.plan.sweep]} hint={t[`${sweeps.plan.sweep}Hint`]} text={`${level.level}`} />
      <Stat label={t.open} text={number(live.moments.at(-1)?.in_flight)} />
      <Stat label={t.ttft} hint={t.ttftHint} text={duration(level.ttft_ms.p50)} />
      <Stat label={t.throughput} hint={t.throughputHint} text={rate(level.output_tokens_per_s)} />
      <Stat label={t.errors} text={number(level.errors)} />
    </div>
  </div>
</Card>

<style>
  .stats {
    display: grid;
    grid-template-columns: repeat(5, 1fr);
    gap: 12px;
  }
</style>
