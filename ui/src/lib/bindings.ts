// Generated from the Rust types by `cargo test --test api`. Do not edit.

export type Advice = { sentence: Text, primary: number | null, fallbacks: Array<number>, 
/**
 * Every model, best first.
 */
ranking: Array<number>, 
/**
 * Whether the samples can tell the best two apart.
 */
certainty: Text | null, 
/**
 * What a grade does not say.
 */
caveat: Text | null, };

export type Average = { mean: number, median: number, samples: number, 
/**
 * Of the mean, at 95 %; it takes two samples.
 */
interval: Interval | null, };

export type CallError = { code: ErrorCode, message: Text, };

export type Cause = "key" | "quota" | "rate_limit" | "offline" | "loading" | "missing_model" | "wrong_url";

export type Chunk = { at_ms: number, 
/**
 * Unicode scalars.
 */
chars: number, kind: ChunkKind, };

export type ChunkKind = "answer" | "reasoning" | "tool";

export type Criterion = "latency_ms" | "ttfa_ms" | "chars_per_s" | "max_gap_ms" | "gap_count" | "format" | "completeness" | "outcome";

export type CriterionScore = { criterion: Criterion, group: ScoreGroup, weight: number, score: number | null, };

export type DraftHeader = { name: string, 
/**
 * Null keeps a saved secret value.
 */
value: string | null, 
/**
 * A header whose name suggests a credential is secret whatever this says.
 */
secret: boolean, };

export type ErrorCode = "invalid" | "not_found" | "keyring" | "needs_consent" | "storage" | "failed";

export type Event = { "type": "run_started", run: string, outline: Run, progress: Progress, } | { "type": "sample_started", run: string, lane: number, probe: Probe, round: number, } | { "type": "text", run: string, lane: number, at_ms: number, kind: ChunkKind, text: string, } | { "type": "sample_ended", run: string, lane: number, sample: StoredSample, summary: Summary, lane_done: boolean, progress: Progress, } | { "type": "waiting", run: string, lane: number, seconds: number, reason: Text, } | { "type": "run_ended", run: string, error: Text | null, warnings: Array<Text>, } | { "type": "feature", run: string | null, topic: string, data: JsonValue, } | { "type": "store_changed" };

export type Flag = "buffered" | "truncated" | "retried" | "client_lag";

export type Found = { description: Text, 
/**
 * Ready to save.
 */
draft: ProviderDraft, };

export type Glossary = { metrics: Array<MetricInfo>, criteria: Array<[Criterion, Text]>, };

export type Grade = "F" | "D" | "C" | "B" | "A";

export type GroupScores = { speed: number | null, stream: number | null, quality: number | null, reliability: number | null, };

export type Interval = { low: number, high: number, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyPlace = { "kind": "none" } | { "kind": "keyring" } | { "kind": "memory" } | { "kind": "forgotten" } | { "kind": "environment", variable: string, is_set: boolean, };

export type KeyStore = "keyring" | "memory";

export type Language = "en" | "zh";

export type ListCheck = { 
/**
 * Items numbered in order from 1.
 */
items: number, items_with_text: number, closing_line: boolean, };

export type ListedModel = { id: string, chat: boolean, price: ListedPrice | null, context_tokens: number | null, };

export type ListedPrice = { input: number, output: number, cached_input: number | null, };

export type Metric = "ttft_ms" | "ttfa_ms" | "latency_ms" | "quality_latency_ms" | "decode_tokens_per_s" | "standard_tokens_per_s" | "tokens_per_s" | "chars_per_s" | "max_gap_ms" | "gap_count" | "output_tokens";

export type MetricInfo = { metric: Metric, label: Text, meaning: Text, unit: MetricUnit, higher_is_better: boolean, };

export type MetricUnit = "milliseconds" | "tokens_per_second" | "chars_per_second" | "count";

export type ModelList = { listed: Array<ListedModel>, 
/**
 * Null where the provider has not been asked yet.
 */
listed_at: string | null, typed: Array<string>, };

export type ModelOutcome = "graded" | "ungraded" | "end_to_end" | "not_tested" | "unmeasured";

export type ModelRef = { provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, };

export type ModelResult = { 
/**
 * The model, with its provider where the run has it from several.
 */
name: string, url: string, samples: Array<StoredSample>, provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, outcome: ModelOutcome, alive: boolean | null, grade: Grade | null, score: number | null, 
/**
 * Some of the grade's criteria were not measured.
 */
partial: boolean, recommendation: Text, 
/**
 * Why the model was not tested, or its commonest failure.
 */
headline: Text | null, 
/**
 * What qualifies its figures.
 */
notices: Array<Text>, scores: GroupScores, criteria: Array<CriterionScore>, scored: number, failed: number, error_rate: number | null, freezes: number, averages: { [key in Metric]?: Average }, served_model: string | null, };

export type Pasted = { draft: ProviderDraft, 
/**
 * What could not be taken over.
 */
notes: Array<Text>, };

export type Preset = { id: string, name: string, 
/**
 * Used as it stands. A part in braces is the user's to fill in.
 */
url: string, 
/**
 * Where earlier versions of a local server listen.
 */
older_url: string | null, protocol: Protocol, 
/**
 * Where a key is issued.
 */
key_url: string | null, 
/**
 * The variable of the OpenClaw scripts, which outranks a saved key.
 */
script_variable: string | null, 
/**
 * The vendor's usual variables, which a saved key outranks.
 */
variables: Array<string>, key_header: string | null, requests_per_minute: number | null, 
/**
 * The rate holds only for models whose id ends so.
 */
rate_applies_to: string | null, 
/**
 * Never charges.
 */
free: boolean, 
/**
 * Runs on the user's own computer, and needs no key.
 */
local: boolean, loads_on_demand: boolean, completion_cap: boolean, no_stream_options: boolean, };

export type Probe = "ping" | "stream" | "quality" | "load" | "case";

export type Probes = "ping" | "stream" | "full";

export type Progress = { done: number, total: number, seconds_left: number | null, };

export type Prompt = { system: string | null, prompt: string, };

export type Protocol = "chat" | "responses" | "anthropic" | "gemini" | "ollama";

export type ProviderDraft = { 
/**
 * The saved provider that this changes; null for a new one.
 */
id: string | null, 
/**
 * Empty takes the preset's name, or the host's.
 */
name: string, preset: string | null, 
/**
 * In any usual form; empty takes the preset's.
 */
url: string, 
/**
 * Null goes by the URL, then the preset.
 */
protocol: Protocol | null, 
/**
 * A new key; null keeps the saved one.
 */
key: string | null, remove_key: boolean, 
/**
 * Takes the key from this environment variable instead.
 */
key_variable: string | null, keep_in: KeyStore, headers: Array<DraftHeader>, extra_fields: Record<string, unknown>, proxy: string | null, ca_pem: string | null, requests_per_minute: number | null, parallel: number | null, typed_models: Array<string>, };

export type ProviderView = { id: string, name: string, preset: string | null, url: string, protocol: Protocol, key: KeyPlace, key_url: string | null, needs_key: boolean, may_charge: boolean, simulated: boolean, };

export type Reply = { answer: string, reasoning: string, tool_calls: Array<ToolCall>, 
/**
 * In order of arrival. Each takes the next `chars` characters of the text of its kind.
 */
chunks: Array<Chunk>, };

export type Run = { schema: number, id: string, kind: RunKind, state: RunState, started_at: string, ended_at: string | null, simulated: boolean, 
/**
 * Where an imported run was measured.
 */
location: string | null, note: string | null, 
/**
 * Why the run itself broke off.
 */
error: Text | null, 
/**
 * What went wrong after it, such as a file that could not be written; not stored.
 */
warnings: Array<Text>, settings: RunSettings, advice: Advice, models: Array<ModelResult>, 
/**
 * What its kind adds. A `sentence` in it replaces the advice as the run's headline.
 */
detail: JsonValue | null, };

export type RunKind = "test" | "compare" | "monitor" | "load" | "quality";

export type RunSettings = { probes: Probes, rounds: number, warmup: boolean, 
/**
 * Null is 512, which a model that reasons gets raised.
 */
max_tokens: number | null, 
/**
 * Null is 60, which goes up with a raised cap.
 */
timeout_s: number | null, 
/**
 * These replace the `stream` probe's prompt, one a round in turn.
 */
prompts: Array<Prompt>, 
/**
 * Of the built-in prompts.
 */
language: Language, 
/**
 * Timed through another program, so there is no grade.
 */
end_to_end: boolean, };

export type RunState = "running" | "finished" | "stopped" | "interrupted";

export type RunningRun = { run: Run, progress: Progress, };

export type Sample = { probe: Probe, 
/**
 * From 1; a ping's is 0.
 */
round: number, started_at: string, status: string, error: Text | null, cause: Cause | null, flags: Array<Flag>, connect_ms: number | null, ttft_ms: number | null, ttfa_ms: number | null, latency_ms: number | null, input_tokens: number | null, cached_tokens: number | null, output_tokens: number | null, reasoning_tokens: number | null, token_source: TokenSource | null, tokens_per_s: number | null, decode_tokens_per_s: number | null, standard_tokens_per_s: number | null, answer_chars: number | null, chars_per_s: number | null, max_gap_ms: number | null, gap_count: number | null, served_model: string | null, 
/**
 * The host that a gateway passed the request to.
 */
upstream: string | null, server_timing: ServerTiming | null, 
/**
 * US dollars, as the reply gave them.
 */
reported_cost: number | null, 
/**
 * How the `quality` probe's answer followed its format.
 */
list: ListCheck | null, };

export type SampleDetail = { reply: Reply, wire: Wire | null, };

export type ScoreGroup = "speed" | "stream" | "quality" | "reliability";

export type ServerTiming = { queue_ms: number | null, load_ms: number | null, prompt_ms: number | null, decode_ms: number | null, decode_tokens_per_s: number | null, };

export type StoredSample = { 
/**
 * Finds its `SampleDetail` in this database.
 */
id: number, probe: Probe, 
/**
 * From 1; a ping's is 0.
 */
round: number, started_at: string, status: string, error: Text | null, cause: Cause | null, flags: Array<Flag>, connect_ms: number | null, ttft_ms: number | null, ttfa_ms: number | null, latency_ms: number | null, input_tokens: number | null, cached_tokens: number | null, output_tokens: number | null, reasoning_tokens: number | null, token_source: TokenSource | null, tokens_per_s: number | null, decode_tokens_per_s: number | null, standard_tokens_per_s: number | null, answer_chars: number | null, chars_per_s: number | null, max_gap_ms: number | null, gap_count: number | null, served_model: string | null, 
/**
 * The host that a gateway passed the request to.
 */
upstream: string | null, server_timing: ServerTiming | null, 
/**
 * US dollars, as the reply gave them.
 */
reported_cost: number | null, 
/**
 * How the `quality` probe's answer followed its format.
 */
list: ListCheck | null, };

export type Summary = { outcome: ModelOutcome, alive: boolean | null, grade: Grade | null, score: number | null, 
/**
 * Some of the grade's criteria were not measured.
 */
partial: boolean, recommendation: Text, 
/**
 * Why the model was not tested, or its commonest failure.
 */
headline: Text | null, 
/**
 * What qualifies its figures.
 */
notices: Array<Text>, scores: GroupScores, criteria: Array<CriterionScore>, scored: number, failed: number, error_rate: number | null, freezes: number, averages: { [key in Metric]?: Average }, served_model: string | null, };

export type Text = { en: string, zh: string, };

export type TokenSource = "provider" | "tokenizer" | "estimate";

export type ToolCall = { name: string, 
/**
 * JSON, as the model wrote it.
 */
arguments: string, };

export type Trial = { ok: boolean, sentence: Text, model: string, key_from: Text | null, sample: Sample, wire: Wire, };

export type Wire = { url: string, request_headers: Array<[string, string]>, request_body: string, 
/**
 * The request as a command that takes the key from `TOKENPACE_API_KEY`; `None` where the body was not kept whole.
 */
curl: string | null, status: number | null, response_headers: Array<[string, string]>, 
/**
 * A line `[… N bytes …]` stands for what was left out.
 */
response_body: string, };

export type Calls = {
  default_settings: { args: Record<string, never>; result: RunSettings };
  discover: { args: Record<string, never>; result: Array<Found> };
  glossary: { args: Record<string, never>; result: Glossary };
  keyring_problem: { args: Record<string, never>; result: Text | null };
  known_models: { args: { provider: string }; result: ModelList };
  language: { args: Record<string, never>; result: Language };
  list_models: { args: { provider: string }; result: ModelList };
  presets: { args: Record<string, never>; result: Array<Preset> };
  provider_draft: { args: { id: string }; result: ProviderDraft };
  providers: { args: Record<string, never>; result: Array<ProviderView> };
  read_pasted: { args: { pasted: string }; result: Pasted };
  remove_provider: { args: { id: string }; result: null };
  requests_per_model: { args: { settings: RunSettings }; result: number };
  run: { args: { id: string }; result: Run };
  running_runs: { args: Record<string, never>; result: Array<RunningRun> };
  sample_detail: { args: { id: number }; result: SampleDetail };
  save_provider: { args: { draft: ProviderDraft; agreed: boolean }; result: ProviderView };
  set_setting: { args: { name: string; value: JsonValue }; result: null };
  set_typed_models: { args: { provider: string; models: Array<string> }; result: ModelList };
  setting: { args: { name: string }; result: JsonValue };
  start_test: { args: { models: Array<ModelRef>; settings: RunSettings }; result: string };
  stop_run: { args: { id: string }; result: boolean };
  try_provider: { args: { draft: ProviderDraft; model: string | null; agreed: boolean }; result: Trial };
};
