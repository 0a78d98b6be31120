import type { LoadPlan, ModelRef, Sweep, TracePart } from "$lib/bindings";
import { Remembered } from "$lib/remembered.svelte";

type Limit = number | null;

type Entries = Pick<
  SweepForm,
  "levels" | "percent" | "ttftSeconds" | "tokensPerSecond" | "latencySeconds" | "promptSet"
>;

/** What the user has entered. It stays while they look at another screen, and the last sweep's outlasts a restart. */
class SweepForm {
  readonly models = new Remembered<ModelRef[]>("load.models", []);
  readonly #last = new Remembered<{ entries: Entries; options: LoadPlan } | null>("load.last", null);
  /** Starts as the core's default. Its levels, target and prompts come from the fields below. */
  options = $state<LoadPlan>();
  levels = $state<Partial<Record<Sweep, string>>>({});
  percent = $state<Limit>(95);
  ttftSeconds = $state<Limit>(null);
  tokensPerSecond = $state<Limit>(null);
  latencySeconds = $state<Limit>(null);
  promptSet = $state("");
  /** The core holds its rows until the app ends. A new object stands for each file that is opened. */
  traceFile = $state.raw<{ name: string }>();
  tracePart = $state<TracePart>({
    first_requests: null,
    first_seconds: null,
    longest_prompt: null,
    longest_reply: null,
  });

  readonly hasTarget = $derived((this.ttftSeconds ?? this.tokensPerSecond ?? this.latencySeconds) !== null);

  async restore(defaults: LoadPlan) {
    await Promise.all([this.models.loaded, this.#last.loaded]);
    if (this.options) return;
    Object.assign(this, this.#last.value?.entries);
    this.options = { ...defaults, ...this.#last.value?.options };
  }

  remember() {
    const { options, levels, percent, ttftSeconds, tokensPerSecond, latencySeconds, promptSet } = this;
    const entries = { levels, percent, ttftSeconds, tokensPerSecond, latencySeconds, promptSet };
    if (options) this.#last.value = $state.snapshot({ entries, options });
  }

  plan(options: LoadPlan): LoadPlan {
    const millis = (seconds: Limit) => (seconds === null ? null : seconds * 1000);
    const { sweep } = options;
    const target = {
      percent: this.percent ?? 0,
      ttft_ms: millis(this.ttftSeconds),
      tokens_per_s: this.tokensPerSecond,
      latency_ms: millis(this.latencySeconds),
    };
    const isAgents = sweep === "agents";
    const isWritten = takesPrompts(sweep);
    const isPadded = sweep !== "context" && isWritten;
    return {
      ...options,
      levels: this.levels[sweep] ?? "",
      requests: isWritten ? options.requests : null,
      duration_s: canLast(sweep) ? options.duration_s : null,
      input_tokens: isPadded ? options.input_tokens : null,
      least_input_tokens: isPadded ? options.least_input_tokens : null,
      least_output_tokens: isWritten ? options.least_output_tokens : null,
      fixed_replies: options.fixed_replies && isWritten,
      concurrency: sweep === "concurrency" || isAgents ? null : options.concurrency,
      task: { ...options.task },
      cache: isAgents ? null : options.cache,
      target: this.hasTarget ? target : null,
      search: options.search && this.hasTarget && isOfLoad(sweep),
    };
  }
}

export const form = new SweepForm();

export function isOfLoad(sweep: Sweep): boolean {
  return sweep === "concurrency" || sweep === "agents" || isPaced(sweep);
}

/** Whether the user chooses its prompts and their number. */
export function takesPrompts(sweep: Sweep): boolean {
  return sweep !== "trace" && sweep !== "agents";
}

export function isPaced(sweep: Sweep): boolean {
  return sweep === "rate" || sweep === "trace";
}

/** Whether its levels can last a given time. */
export function canLast(sweep: Sweep): boolean {
  return sweep === "concurrency" || sweep === "rate" || sweep === "context";
}
