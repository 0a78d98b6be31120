import type { Distribution, LoadLevel, LoadPlan, Percentile } from "$lib/bindings";
import { duration, number, percent, rate } from "$lib/format";
import { isOfLoad } from "./form.svelte";
import { t } from "./text";

export type Statistic = Percentile | "mean";

export const TOO_FEW = "~";

interface LevelColumn {
  label: string;
  hint?: string;
  text: (level: LoadLevel) => string;
  bad?: (level: LoadLevel) => boolean;
}

/** The figures that this kind of sweep has, with times at the chosen statistic. */
export function levelColumns({ sweep, target }: LoadPlan, statistic: Statistic): LevelColumn[] {
  const time = (times: Distribution | null) =>
    (times?.too_few.some((marked) => marked === statistic) ? TOO_FEW : "") + duration(times?.[statistic]);
  const columns: (LevelColumn | false)[] = [
    { label: t.requests, text: (level) => number(level.requests) },
    { label: t.errors, text: (level) => number(level.errors), bad: (level) => level.errors > 0 },
    isOfLoad(sweep)
      ? { label: t.throughput, hint: t.throughputHint, text: (level) => rate(level.output_tokens_per_s) }
      : { label: t.prefill, hint: t.prefillHint, text: (level) => rate(level.prefill_tokens_per_s) },
    sweep === "conversation" && { label: t.context, text: (level) => number(level.input_tokens) },
    !isOfLoad(sweep) && { label: t.cached, hint: t.cachedHint, text: (level) => number(level.cached_tokens) },
    { label: t.ttft, hint: t.ttftHint, text: (level) => time(level.ttft_ms) },
    { label: t.perToken, hint: t.perTokenHint, text: (level) => time(level.time_per_token_ms) },
    { label: t.latency, hint: t.latencyHint, text: (level) => time(level.latency_ms) },
    sweep === "rate" && { label: t.queue, hint: t.queueHint, text: (level) => time(level.queue_ms) },
    target !== null && {
      label: t.onTarget,
      hint: t.onTargetHint,
      text: (level) => percent(level.good_share),
      bad: (level) => level.meets_target === false,
    },
    target !== null && { label: t.goodput, hint: t.goodputHint, text: (level) => rate(level.goodput_per_s, "/s") },
  ];
  return columns.filter((column) => column !== false);
}
