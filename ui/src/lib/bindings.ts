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

export type AgentCache = "works" | "counted_only" | "quicker_only" | "unused";

export type AgentFacts = { context: number, steps: number, whole_tasks: number, 
/**
 * Null where it showed no fault and finished no task.
 */
works: boolean | null, problems: Array<AgentFault>, task_s: number | null, task_time: TaskTime | null, cost_per_task: number | null, 
/**
 * The server left out counts that the cost needs, so ours stand in.
 */
is_cost_estimated: boolean, cold_ttft_ms: number | null, warm_ttft_ms: number | null, 
/**
 * Of all input. Null where the server reports no such count.
 */
cached_share: number | null, cache: AgentCache | null, valid_call_share: number | null, valid_call_interval: Interval | null, calls: CallCounts, failed_requests: number, 
/**
 * In a step, by the length of the text.
 */
written_tokens: number | null, 
/**
 * It writes under half of what is asked.
 */
is_terse: boolean, };

export type AgentFault = "tool_result_refused" | "tools_refused" | "invalid_calls" | "context_too_small" | "cache_unused";

export type AgentFigures = { 
/**
 * Of the tasks that were finished.
 */
task_ms: Distribution, cold_ttft_ms: Distribution, warm_ttft_ms: Distribution, 
/**
 * The median of each warm step's mean first-token time, which the crowd at a level's start does not move.
 */
usual_wait_ms: number | null, 
/**
 * Of the warm steps' input; null where the server reported none as cached.
 */
cached_share: number | null, };

export type AgentStanding = { run_id: string, raced_at: string, sentence: Text, context: number, steps: number, whole_tasks: number, 
/**
 * Null where it showed no fault and finished no task.
 */
works: boolean | null, problems: Array<AgentFault>, task_s: number | null, task_time: TaskTime | null, cost_per_task: number | null, 
/**
 * The server left out counts that the cost needs, so ours stand in.
 */
is_cost_estimated: boolean, cold_ttft_ms: number | null, warm_ttft_ms: number | null, 
/**
 * Of all input. Null where the server reports no such count.
 */
cached_share: number | null, cache: AgentCache | null, valid_call_share: number | null, valid_call_interval: Interval | null, calls: CallCounts, failed_requests: number, 
/**
 * In a step, by the length of the text.
 */
written_tokens: number | null, 
/**
 * It writes under half of what is asked.
 */
is_terse: boolean, };

export type AgentTask = { 
/**
 * The tokens of a task's first request.
 */
context: number, steps: number, 
/**
 * For each agent. Null is one, and two for an agent alone.
 */
tasks: number | null, 
/**
 * These stand in for the plan's own. Null is as in the agent race.
 */
max_tokens: number | null, timeout_s: number | null, };

export type Alert = { kind: AlertKind, at: string, run: string | null, simulated: boolean, sentence: Text, provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, };

export type AlertKind = "down" | "grade_dropped" | "slower" | "past_limit" | "fault" | "recovered" | "quota_spent" | "cannot_check";

export type Arrivals = "poisson" | "constant";

export type AuditSwitch = { on: boolean, port: number, 
/**
 * The addresses of the audit, the metrics and the status page, while it serves.
 */
urls: Array<string>, 
/**
 * Why it is on and yet not serving.
 */
problem: Text | null, 
/**
 * Where the audit files go.
 */
folder: string, };

export type Average = { mean: number, median: number, samples: number, 
/**
 * Of the mean, at 95 %; it takes two samples.
 */
interval: Interval | null, 
/**
 * The same of the median, which is the figure on show. Release 0.1.0 stored none.
 */
median_interval?: Interval, };

export type BaselineOutline = { id: string, started_at: string, };

export type Basis = "untested" | "ungraded" | "partial" | "custom" | "standard";

export type CallCounts = { valid: number, unknown_tool: number, not_json: number, off_schema: number, missing: number, };

export type CallError = { code: ErrorCode, message: Text, };

export type CaseOutcome = "right" | "wrong" | "unclear" | "not_supported" | "request_failed" | "unchecked" | "not_run";

export type CatalogueInfo = { fetched_at: string, priced_models: number, };

export type Cause = "key" | "quota" | "rate_limit" | "offline" | "loading" | "missing_model" | "wrong_url" | "settings";

export type ChangeInWords = { line: Text, provider: string, model: string, figure: TrendFigure, since: number, until: number | null, is_worse: boolean, sentence: Text, };

export type Chart = { svg: string, width: number, height: number, 
/**
 * What the chart shows, for a screen reader.
 */
description: Text, 
/**
 * Where two overlap, the later one is on top.
 */
hotspots: Array<Hotspot>, };

export type CheckInfo = { check: CheckupCheck, name: Text, method: Text, };

export type CheckOutcome = "ok" | "fault" | "unknown";

export type CheckedModel = { target: ModelRef, name: string, is_reference: boolean, findings: Array<WordedFinding>, 
/**
 * Each probe's last attempt, and a cell for it in each column.
 */
requests: Array<StoredSample>, columns: Array<ReportColumn>, };

export type Checkup = { sentence: Text, checks: Array<CheckInfo>, 
/**
 * In the run's order.
 */
models: Array<CheckedModel>, };

export type CheckupCheck = "hidden_prompt" | "input_count" | "output_count" | "context" | "cache" | "cap" | "system" | "streaming" | "tools" | "json" | "identity";

export type CheckupFault = { check: CheckupCheck, sentence: Text, accepted: boolean, 
/**
 * It keeps the endpoint out of the route until it is accepted.
 */
bars_route: boolean, run_id: string, lane: number, };

export type CheckupOptions = { checks: Array<CheckupCheck>, 
/**
 * The longest prompt to try, in tokens.
 */
context: number, 
/**
 * The endpoint that `identity` compares with.
 */
reference: ModelRef | null, 
/**
 * US dollars.
 */
max_cost: number | null, timeout_s: number | null, take_turns: Turns, };

export type CheckupPreview = { 
/**
 * For one model that has no fault to confirm, and for one that has them all.
 */
requests: number, most_requests: number, estimate: CostEstimate, sentence: Text, };

export type CheckupStanding = { run_id: string, checked_at: string, faults: Array<CheckupFault>, };

export type Chunk = { at_ms: number, 
/**
 * Unicode scalars.
 */
chars: number, kind: ChunkKind, };

export type ChunkKind = "answer" | "reasoning" | "tool";

export type Comparison = { metric: VerdictMetric, max_rounds: number, };

export type Concern = { 
/**
 * An endpoint's name, or a monitor's.
 */
subject: Text, model: ModelRef | null, 
/**
 * Our own words, which anyone may see.
 */
sentence: Text, 
/**
 * May quote a server, and a server may quote a prompt, so the status page leaves it out.
 */
detail: Text | null, tone: Tone, is_over: boolean, remedy: Remedy | null, };

export type CostEstimate = { likely: number | null, 
/**
 * If every reply runs to its cap.
 */
at_cap: number | null, 
/**
 * The models without a price, as `provider/model`.
 */
unpriced: Array<string>, sentence: Text, };

export type Criterion = "latency_ms" | "ttfa_ms" | "chars_per_s" | "max_gap_ms" | "gap_count" | "format" | "completeness" | "outcome";

export type CriterionScore = { criterion: Criterion, group: ScoreGroup, weight: number, score: number | null, };

export type DailyUse = { 
/**
 * On a day when it runs, second tries aside.
 */
requests: number, request_cap: number, 
/**
 * Null unless every model has a price.
 */
dollars: number | null, sentence: Text, };

export type Deletion = { runs: number, at: number, };

export type Delta = { value: number, 
/**
 * As an [`Advantage`]'s.
 */
interval: Interval | null, };

export type Distribution = { count: number, mean: number | null, p50: number | null, p90: number | null, p99: number | null, 
/**
 * Percentiles with no whole sample expected beyond them: p90 needs 10, and p99 needs 100.
 */
too_few: Array<Percentile>, };

export type DraftHeader = { name: string, 
/**
 * Null keeps a saved secret value.
 */
value: string | null, 
/**
 * A header whose name suggests a credential is secret whatever this says.
 */
secret: boolean, };

export type EndpointPage = { row: OverviewRow, url: string, 
/**
 * Each with one cell.
 */
figures: Array<ReportColumn>, concerns: Array<Concern>, topics: Array<Topic>, legend: Text, 
/**
 * Chooses its runs and trends from the history.
 */
filter: HistoryFilter, };

export type EndpointState = { label: Text, tone: Tone, };

export type Entrant = { target: ModelRef, name: string, facts: AgentFacts, 
/**
 * What it is ranked by: a task's cost and the worth of its time.
 */
dollars: number | null, 
/**
 * Why it is not the primary.
 */
reason: Text | null, remarks: Array<Text>, };

export type ErrorCode = "invalid" | "not_found" | "keyring" | "needs_consent" | "storage" | "unreadable" | "failed";

export type ErrorKind = { count: number, 
/**
 * The first one's cause and remedy.
 */
error: Text | null, };

export type Evaluation = { id: string, suite: Text, 
/**
 * Of the built-in suite.
 */
seed: number | null, sentence: Text, spend: Text, is_pinned: boolean, baseline: BaselineOutline | null, skills: Array<[Skill, Text]>, questions: Array<Question>, 
/**
 * In the order of the run's models.
 */
models: Array<ModelEvaluation>, 
/**
 * The table of results, with a cell for each of `models`.
 */
columns: Array<ReportColumn>, 
/**
 * The same by skill; empty where there is only one.
 */
skill_columns: Array<ReportColumn>, 
/**
 * Indexes of `models`, best first.
 */
ranking: Array<number>, 
/**
 * In the order of the run's models; empty where fewer than two can be weighed against each other.
 */
trade_offs: Array<TradeOff>, };

export type Event = { "type": "run_started", run: string, outline: Run, progress: Progress, } | { "type": "sample_started", run: string, lane: number, probe: Probe, round: number, } | { "type": "text", run: string, lane: number, at_ms: number, kind: ChunkKind, text: string, } | { "type": "sample_ended", run: string, lane: number, sample: StoredSample, summary: Summary, lane_done: boolean, progress: Progress, } | { "type": "waiting", run: string, lane: number, seconds: number, reason: Text, } | { "type": "run_ended", run: string, error: Text | null, warnings: Array<Text>, } | { "type": "feature", run: string | null, topic: string, data: JsonValue, } | { "type": "store_changed" };

export type FigureChoice = { figure: TrendFigure, label: Text, meaning: Text, };

export type FigurePair = { figure: TrendFigure, label: Text, meaning: Text, values: [Text | null, Text | null], 
/**
 * The later value over the earlier.
 */
ratio: number | null, 
/**
 * Of a time: the later less the earlier, with its 95 % interval.
 */
difference: Text | null, 
/**
 * Null where the two 95 % intervals overlap, so that the difference may be chance.
 */
is_better: boolean | null, };

export type Flag = "buffered" | "truncated" | "retried" | "client_lag" | "overcounted";

export type Flip = { 
/**
 * The case's index in this run.
 */
case: number, before: Mark, };

export type Glossary = { metrics: Array<MetricInfo>, criteria: Array<[Criterion, Text]>, 
/**
 * But for those of HTTP.
 */
statuses: Array<[string, Text]>, };

export type Grade = "F" | "D" | "C" | "B" | "A";

export type GroupScores = { speed: number | null, stream: number | null, quality: number | null, reliability: number | null, };

export type HeldOffers = { 
/**
 * Each with its ticket.
 */
offers: Array<[number, Offer]>, notes: Array<Text>, };

export type HistoryChoices = { 
/**
 * Null where there is no run at all.
 */
newest_is_simulated: boolean | null, real: HistoryStock | null, simulated: HistoryStock | null, figures: Array<FigureChoice>, };

export type HistoryExported = { runs: number, 
/**
 * Runs that are damaged, and were left out.
 */
unreadable: number, location: string | null, };

export type HistoryFilter = { 
/**
 * A view shows simulated results or real ones, never both.
 */
simulated: boolean, 
/**
 * An endpoint's key.
 */
endpoint?: number, 
/**
 * Today's name.
 */
provider: string | null, 
/**
 * With its effort, as in `gpt-5 (low)`.
 */
model: string | null, 
/**
 * The id of one of the prompts in `Choices`.
 */
prompt: string | null, 
/**
 * Empty is this computer.
 */
location: string | null, 
/**
 * Unix milliseconds; `to` itself is left out.
 */
from: number | null, to: number | null, };

export type HistoryImported = { added: number, 
/**
 * Runs that were here already.
 */
skipped: number, sentence: Text, };

export type HistoryOrigin = "ask" | "presume" | "here" | "elsewhere";

export type HistoryStock = { 
/**
 * Each provider's models.
 */
models: { [key in string]: Array<string> }, prompts: { [key in string]: Text }, locations: Array<string>, };

export type Hotspot = { x: number, y: number, width: number, height: number, label: Text, 
/**
 * What a click opens: the `target` that came with the data.
 */
target: string | null, };

export type InstalledSkill = { path: string, 
/**
 * Where a different, earlier copy was moved, as the user may have edited it.
 */
backup: string | null, 
/**
 * Why OpenClaw will not use the skill yet.
 */
warning: Text | null, };

export type Interval = { low: number, high: number, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyPlace = { "kind": "none" } | { "kind": "keyring" } | { "kind": "memory" } | { "kind": "forgotten" } | { "kind": "environment", variable: string, is_set: boolean, };

export type KeyStore = "keyring" | "memory";

export type Language = "en" | "zh";

export type Leaderboard = { 
/**
 * Its rows, best first.
 */
lanes: Array<number>, end_to_end: boolean, 
/**
 * The grade, or after pings alone the state.
 */
standing: ReportColumn, figures: Array<ReportColumn>, };

export type LineChoice = { key: number, name: Text, };

export type ListCheck = { 
/**
 * Items numbered in order from 1.
 */
items: number, items_with_text: number, closing_line: boolean, };

export type ListedModel = { id: string, chat: boolean, price: ListedPrice | null, 
/**
 * Prices for requests with more than so many input tokens, in rising order.
 */
long_input?: Array<[number, ListedPrice]>, context_tokens: number | null, };

export type ListedPrice = { input: number, output: number, cached_input: number | null, };

export type LoadEngine = "llama_cpp" | "vllm" | "sglang";

export type LoadLevel = { 
/**
 * Streams, requests a second, prompt tokens or the turn, as the sweep has it.
 */
level: number, 
/**
 * The `round` of this level's samples.
 */
round: number, 
/**
 * Streams at once; in a rate sweep, the most that were open.
 */
concurrency: number, 
/**
 * Requests that ended, well or badly. Cancelled ones are left out.
 */
requests: number, planned_requests: number, 
/**
 * How long its streams were to go on starting requests.
 */
planned_s: number | null, errors: number, errors_by_kind: { [key in string]: ErrorKind }, cache_hits: number, 
/**
 * Requests that were not measured, because Tokenpace was paused or the computer slept.
 */
suspended: number, 
/**
 * Requests whose prompt came mostly from the prefix cache.
 */
mostly_cached: number, 
/**
 * Requests whose count of output tokens their text does not bear out.
 */
overcounted: number, 
/**
 * Requests with reasoning that was counted and not sent.
 */
reasoned_unseen: number, 
/**
 * Requests whose reply froze.
 */
frozen: number, 
/**
 * Requests that the server refused as longer than the context.
 */
too_long: number, 
/**
 * The first prompt that the server read only a part of.
 */
prompt_cut: PromptCut | null, 
/**
 * The fewest requests that were open while others waited for money under the spending cap.
 */
fewest_funded: number | null, 
/**
 * From the first start to the last end.
 */
duration_s: number, requests_per_s: number | null, output_tokens_per_s: number | null, ttft_ms: Distribution, fastest_ttft_ms: number | null, 
/**
 * Where prompts differ in length: the most that a long one needs for its first token if it does not wait.
 */
unqueued_ttft_ms: number | null, time_per_token_ms: Distribution, latency_ms: Distribution, 
/**
 * From a request's planned start to its real one, in a rate sweep. It is part of no other time.
 */
queue_ms: Distribution | null, 
/**
 * The longest wait for a connection. It is part of no other time either.
 */
slowest_connect_ms: number | null, 
/**
 * About how long the prompts were, where they were padded.
 */
planned_input_tokens: number | null, 
/**
 * Means, by the server's count.
 */
input_tokens: number | null, cached_tokens: number | null, 
/**
 * The mean length of a reply.
 */
output_tokens: number | null, 
/**
 * What that was to be, where replies have a fixed length.
 */
planned_output_tokens: number | null, 
/**
 * The server takes no field that fixes a reply's length, so none was sent.
 */
unforced: boolean, 
/**
 * The prompt tokens that no cache held, over the time to the first token, where prompts are padded.
 */
prefill_tokens_per_s: number | null, 
/**
 * The share of requests, from 0 to 1, that met the target; how many did so a second; whether that is enough.
 */
good_share: number | null, goodput_per_s: number | null, meets_target: boolean | null, 
/**
 * How late the measuring thread was, at the 90th percentile of its checks.
 */
client_lag_ms: number | null, 
/**
 * This computer, and not the server, set these figures.
 */
client_limited: boolean, 
/**
 * US dollars, in a report; null unless the cost of every request is known.
 */
cost: number | null, agents: AgentFigures | null, 
/**
 * By the server's own metrics, where it offers them.
 */
server: ServerLoad | null, };

export type LoadLive = { 
/**
 * The finished levels.
 */
sweeps: Sweeps, 
/**
 * The model under way, its level so far, and its course over time.
 */
lane: number, level: LoadLevel, 
/**
 * Null in a search, which cannot know.
 */
planned_levels: number | null, 
/**
 * Of this level, at its pace so far. The pace of a later level is what the sweep is there to find.
 */
seconds_left: number | null, moments: Array<LoadMoment>, };

export type LoadMoment = { at_s: number, in_flight: number, 
/**
 * The median of the requests that ended since the moment before.
 */
ttft_ms: number | null, };

export type LoadPlan = { sweep: Sweep, 
/**
 * As typed: `1,8,64` or `1k 32k`, or a conversation's number of turns. Empty for the usual ones.
 */
levels: string, 
/**
 * Requests a level; in a conversation sweep, the number of conversations.
 */
requests: number | null, 
/**
 * How long a level goes on starting requests, unless `requests` ends it first.
 */
duration_s: number | null, trace: LoadTrace | null, 
/**
 * Streams at once in a sweep over something else; in a rate sweep, the most that are allowed.
 */
concurrency: number | null, arrivals: Arrivals, 
/**
 * Pads each prompt, or each turn, to about this length.
 */
input_tokens: number | null, 
/**
 * Used in turn. Empty for the `stream` probe's prompt.
 */
prompts: Array<Prompt>, max_tokens: number, 
/**
 * With these, each request's length is drawn from here up to `input_tokens`, and up to `max_tokens`.
 */
least_input_tokens: number | null, least_output_tokens: number | null, seed: number, 
/**
 * Asks the server to write each reply to its cap.
 */
fixed_replies: boolean, timeout_s: number, 
/**
 * By default cold, except in a conversation.
 */
cache: PrefixCache | null, burst: boolean, warm_up: boolean, target: LoadTarget | null, 
/**
 * Climbs until the target is missed, then narrows down the most load that meets it.
 */
search: boolean, 
/**
 * US dollars.
 */
max_cost: number | null, 
/**
 * What each agent does, in a sweep of agents.
 */
task: AgentTask, };

export type LoadRun = { schema: number, id: string, kind: RunKind, state: RunState, started_at: string, simulated: boolean, error: Text | null, sentence: Text, 
/**
 * Of several models, the name of the one that carries the most beyond chance.
 */
winner: string | null, 
/**
 * Whether `sentence` compares the models, and does not just repeat theirs.
 */
compared: boolean, 
/**
 * Without its prompts, which the run's settings hold.
 */
plan: LoadPlan, models: Array<ModelSweep>, };

export type LoadTarget = { 
/**
 * The share of requests, in percent, that must meet every condition.
 */
percent: number, ttft_ms: number | null, tokens_per_s: number | null, latency_ms: number | null, };

export type LoadTrace = { name: string, form: TraceForm, part: TracePart, 
/**
 * Of the requests as they are replayed.
 */
fingerprint: string, requests: number, 
/**
 * From the first request to the last, at the trace's own speed.
 */
seconds: number, input_tokens: number, output_tokens: number, 
/**
 * The input tokens in whole blocks that an earlier prompt began with too.
 */
shared_tokens: number, longest_prompt: number, longest_reply: number, 
/**
 * The requests that `part` shortened.
 */
shortened: number, 
/**
 * Rows in that time that had no reply, and are left out.
 */
failed_rows: number, };

export type LogEnd = { file: string, lines: string, };

export type Look = { width: number, dark: boolean, language: Language, };

export type Mark = { outcome: CaseOutcome, 
/**
 * The text, then each tool call as `name(arguments)`.
 */
answer: string, reason: Text | null, 
/**
 * The user made an unclear answer right or wrong.
 */
settled: boolean, };

export type Metric = "ttft_ms" | "ttfa_ms" | "latency_ms" | "quality_latency_ms" | "decode_tokens_per_s" | "standard_tokens_per_s" | "tokens_per_s" | "chars_per_s" | "max_gap_ms" | "gap_count" | "output_tokens";

export type MetricInfo = { metric: Metric, label: Text, meaning: Text, unit: Unit, higher_is_better: boolean, };

export type ModelEvaluation = { target: ModelRef, name: string, tally: QualityTally, 
/**
 * In the order of the evaluation's `skills`.
 */
skills: Array<QualityTally>, 
/**
 * Why the pass rate does not speak for the suite.
 */
shortfall: Text | null, 
/**
 * The median time to a whole answer.
 */
latency_ms: number | null, spend: Spend, cost_per_right_answer: number | null, 
/**
 * No other model is at least as good, quick and cheap, and better in one of these.
 */
unbeaten: boolean, change: QualityChange | null, 
/**
 * In the order of the evaluation's `questions`.
 */
marks: Array<Mark>, };

export type ModelFacts = { provider: string, model: string, tested: ModelTested | null, price: ReportCell | null, context_tokens: number | null, 
/**
 * What its names at several providers have in common. Null where no other provider has it.
 */
family: string | null, };

export type ModelList = { listed: Array<ListedModel>, 
/**
 * Null where the provider has not been asked yet.
 */
listed_at: string | null, typed: Array<string>, };

export type ModelOutcome = "graded" | "ungraded" | "end_to_end" | "not_tested" | "unmeasured";

export type ModelPair = { name: string, 
/**
 * Each with whether it is partial.
 */
grades: [[Grade | null, boolean], [Grade | null, boolean]], figures: Array<FigurePair>, 
/**
 * What qualifies the figures of each run.
 */
notices: [Array<Text>, Array<Text>], };

export type ModelPrice = { provider: string, model: string, tariff: Tariff | null, 
/**
 * Where the price is from, or that there is none.
 */
source: Text, };

export type ModelRef = { provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, };

export type ModelResult = { 
/**
 * The model, with its provider where the run has several.
 */
name: string, 
/**
 * What the provider is called today.
 */
provider_name: string, url: string, 
/**
 * Null in the first release's exports.
 */
service: Service | null, 
/**
 * Its provider was removed since, or leads elsewhere now.
 */
retired: boolean, 
/**
 * What its server said of itself and of the model, after the run.
 */
server: ServerFacts | null, 
/**
 * The share of its suite that the model solved.
 */
solved: number | null, samples: Array<StoredSample>, provider: string, model: string, 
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
 * The fact behind `headline`. Release 0.1.0 stored none.
 */
problem?: RequestProblem, 
/**
 * What qualifies its figures.
 */
notices: Array<Text>, 
/**
 * The facts behind `notices`.
 */
caveats?: Array<SummaryCaveat>, scores: GroupScores, criteria: Array<CriterionScore>, scored: number, failed: number, error_rate: number | null, freezes: number, 
/**
 * Every freeze was the wait for a reply that came all at once.
 */
held_back: boolean, 
/**
 * Every attempt, pings and retries included.
 */
sent: number, 
/**
 * Those of `sent` that met a rate limit or a spent quota.
 */
refused: number, averages: { [key in Metric]?: Average }, served_model: string | null, };

export type ModelSweep = { name: string, 
/**
 * In rising order.
 */
levels: Array<LoadLevel>, 
/**
 * The last level before requests clearly begin to wait; null if they never did.
 */
knee: number | null, 
/**
 * They waited even at the lowest level, which `knee` then is.
 */
knee_at_or_below: boolean, 
/**
 * The most load that met the target.
 */
capacity: number | null, 
/**
 * The most load that it was shown to carry: `capacity` with a target, and else up to the knee.
 */
carries: number | null, 
/**
 * Why the sweep ended before its last level.
 */
stopped: Text | null, sentence: Text, 
/**
 * What qualifies the figures.
 */
notes: Array<Text>, provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, };

export type ModelTested = { effort: string | null, state: EndpointState, grade: Grade | null, score: number | null, partial: boolean, first_answer: ReportCell, age: ReportCell, };

export type MonitorDraft = { 
/**
 * The monitor that this changes; null for a new one.
 */
id: string | null, spec: MonitorSpec, webhook: WebhookChoice | null, };

export type MonitorFinding = { at: string, 
/**
 * Null where nothing was sent, or the run has been deleted.
 */
run: string | null, health: MonitorHealth, reason: Text | null, ttft_ms: number | null, tokens_per_s: number | null, score: number | null, grade: Grade | null, partial: boolean, 
/**
 * One of the monitor's own, which `reason` names.
 */
is_past_limit: boolean, 
/**
 * An agent task or a check-up found a fault, which `reason` names.
 */
has_fault: boolean, };

export type MonitorHealth = "up" | "shaky" | "down" | "offline" | "out_of_quota" | "blocked" | "not_tested";

export type MonitorLimits = { max_first_answer_s: number | null, max_latency_s: number | null, min_tokens_per_s: number | null, };

export type MonitorOverview = { monitors: Array<MonitorView>, 
/**
 * Whether any process is running them.
 */
running: boolean, has_tray: boolean, };

export type MonitorSpec = { 
/**
 * Empty takes the first model's.
 */
name: string, models: Array<ModelRef>, schedule: string, 
/**
 * Null is the test that `settings` describe. A task takes only their timeout and turns.
 */
task: MonitorTask | null, settings: RunSettings, 
/**
 * Null is twice the planned use, and ten more.
 */
daily_requests: number | null, 
/**
 * Null is no cap in money.
 */
daily_dollars: number | null, desktop_alerts: boolean, limits: MonitorLimits, };

export type MonitorState = "scheduled" | "waiting" | "capped" | "paused" | "out_of_quota";

export type MonitorStrip = { name: string, out_of_quota: boolean, 
/**
 * Oldest first.
 */
checks: Array<MonitorFinding>, 
/**
 * For each check, how many slots after it got none, up to a few.
 */
missed: Array<number>, provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, };

export type MonitorTask = "agent" | "checkup";

export type MonitorUsed = { requests: number, 
/**
 * Of the requests whose cost is known.
 */
dollars: number, unpriced: number, };

export type MonitorView = { id: string, name: string, state: MonitorState, simulated: boolean, schedule: Text, probes: Probes, task: MonitorTask | null, limits: Array<Text>, next_at: string | null, today: MonitorUsed, spend_today: Text, daily_requests: number, daily_dollars: number | null, spend_cap: Text | null, 
/**
 * Its site or its variable, never its URL.
 */
webhook: string | null, 
/**
 * Why the last check was left out, or an alert did not arrive.
 */
problems: Array<Text>, models: Array<MonitorStrip>, 
/**
 * Newest first.
 */
alerts: Array<Alert>, };

export type Offer = { name: Text, found_in: Text, url: string, protocol: Protocol, 
/**
 * Where its key is from, as a sentence.
 */
key: Text, models: Array<string>, warnings: Array<Text>, 
/**
 * The id of the saved provider that it already is.
 */
saved_as: string | null, };

export type OpenClawApplied = { 
/**
 * The file as it was; none if it already said what was wanted.
 */
backup: string | null, 
/**
 * Whether OpenClaw checked the result. Where it is not installed, only our own reading did.
 */
validated: boolean, };

export type OpenClawModel = { name: string, provider: string, role: OpenClawRole, 
/**
 * Where it is called directly.
 */
host: string | null, key_from: Text | null, 
/**
 * Why it is reached only through OpenClaw's command.
 */
needs_command: Text | null, 
/**
 * Whether one of Tokenpace's own providers has its address.
 */
is_saved: boolean, };

export type OpenClawOverview = { config_path: string, has_command: boolean, has_skill: boolean, agent: string | null, 
/**
 * The primary, the fallbacks, then the rest.
 */
models: Array<OpenClawModel>, };

export type OpenClawRole = "primary" | "fallback" | "listed";

export type Overview = { sentence: Text, remarks: Array<Text>, simulated: boolean, has_other_kind: boolean, concerns: Array<Concern>, 
/**
 * In the route's order.
 */
rows: Array<OverviewRow>, 
/**
 * Each with a cell for every row.
 */
figures: Array<ReportColumn>, 
/**
 * How to read a row's checks.
 */
legend: Text, };

export type OverviewRow = { model: ModelRef, name: string, state: EndpointState, 
/**
 * Its place in the route, if it has one.
 */
place: Text | null, grade: Grade | null, score: number | null, partial: boolean, reason: Text, is_stale: boolean, 
/**
 * Not where it was reached by a URL that is not saved.
 */
can_test: boolean, checks: Chart, };

export type PassRate = { 
/**
 * From 0 to 1. A case that needs a feature which the model lacks counts against it.
 */
share: number, 
/**
 * The answers that the share leaves out until the user settles them.
 */
unclear: number, suite: Text, run: string, at: string, };

export type Pasted = { draft: ProviderDraft, 
/**
 * What could not be taken over.
 */
notes: Array<Text>, };

export type Percentile = "p50" | "p90" | "p99";

export type PeriodReview = { sentence: Text, 
/**
 * Those with the most to answer for come first.
 */
troubles: Array<Trouble>, 
/**
 * There was too little to go by.
 */
needs_monitor: boolean, };

export type PrefixCache = "cold" | "warm";

export type Preset = { id: string, 
/**
 * One name, or `{ en = "…", zh = "…" }`.
 */
name: Text, 
/**
 * Used as it stands. A part in braces is the user's to fill in.
 */
url: string, 
/**
 * Where the service used to be, or is moving to.
 */
other_url: string | null, protocol: Protocol, 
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
local: boolean, loads_on_demand: boolean, completion_cap: boolean, no_stream_options: boolean, 
/**
 * Requests name the user's own deployments, which the listing leaves out for the vendor's catalogue.
 */
deployments: boolean, 
/**
 * Parts of the names of models that a new account can usually ask, which Test tries first.
 */
try_first: Array<string>, 
/**
 * Parts of the names of listed models that take no chat request.
 */
not_chat: Array<string>, 
/**
 * The listing gives 0 where it has no price by the token.
 */
zero_is_no_price: boolean, 
/**
 * A 404 that names nothing is about the model, not the URL.
 */
bare_404_is_model: boolean, };

export type Price = { input: number, output: number, 
/**
 * For input that the provider had cached; without it, that costs as other input does.
 */
cached_input: number | null, 
/**
 * Without it, reasoning costs as other output does.
 */
reasoning: number | null, };

export type PriceSource = "user" | "listing" | "catalogue" | "no_charge" | "simulated";

export type Probe = "ping" | "stream" | "quality" | "load" | "case" | "step" | "check";

export type Probes = "ping" | "stream" | "full";

export type Progress = { done: number, total: number, seconds_left: number | null, };

export type Prompt = { system: string | null, prompt: string, context?: PromptContext, };

export type PromptCall = { id: string, name: string, 
/**
 * JSON.
 */
arguments: string, };

export type PromptContext = { earlier: Array<PromptMessage>, 
/**
 * Those of the last turn, as `data:` URLs.
 */
images: Array<string>, tools: Array<Tool>, };

export type PromptCut = { sent: number, counted: number, };

export type PromptMessage = { "role": "user", text: string, images: Array<string>, } | { "role": "assistant", text: string, calls: Array<PromptCall>, } | { "role": "tool", text: string, call_id: string, name: string, };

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
key_variable: string | null, 
/**
 * The header that takes the key, where that is not the protocol's or the preset's.
 */
key_header: string | null, keep_in: KeyStore, headers: Array<DraftHeader>, extra_fields: Record<string, unknown>, proxy: string | null, ca_pem: string | null, requests_per_minute: number | null, parallel: number | null, typed_models: Array<string>, };

export type ProviderView = { id: string, name: Text, 
/**
 * Its name as one word, which results show and commands take as they do its id.
 */
slug: string, preset: string | null, url: string, protocol: Protocol, key: KeyPlace, key_url: string | null, needs_key: boolean, may_charge: boolean, simulated: boolean, };

export type QualityChange = { 
/**
 * The baseline's model, as `provider/model`.
 */
against: string, 
/**
 * The cases that were answered both times.
 */
compared: number, broke: Array<Flip>, mended: Array<Flip>, 
/**
 * McNemar's exact test, multiplied by the number of models in the run.
 */
p_value: number, shift: QualityShift, sentence: Text, };

export type QualityRun = { id: string, started_at: string, simulated: boolean, is_pinned: boolean, suite: Text, headline: Text | null, };

export type QualityShift = "drop" | "gain" | "within_chance" | "unknown";

export type QualityTally = { right: number, wrong: number, unclear: number, not_supported: number, request_failed: number, unchecked: number, not_run: number, 
/**
 * Right answers among those that could be judged, from 0 to 1.
 */
pass_rate: number | null, 
/**
 * The pass rate's 95 % interval.
 */
interval: Interval | null, };

export type Question = { skill: Skill, system: string | null, prompt: string, context?: PromptContext, tools: Array<string>, 
/**
 * What a right answer is; `None` where the answer is only shown.
 */
expected: Text | null, };

export type RaceForecast = { requests: number, input_tokens: number, 
/**
 * What the user should agree to first.
 */
question: Text | null, likely: number | null, 
/**
 * If every reply runs to its cap.
 */
at_cap: number | null, 
/**
 * The models without a price, as `provider/model`.
 */
unpriced: Array<string>, sentence: Text, };

export type RaceOptions = { 
/**
 * The tokens of a task's first request.
 */
context: number, steps: number, tasks: number, 
/**
 * What an hour of waiting is worth, in US dollars.
 */
hour_worth: number, max_cost: number | null, 
/**
 * Null is 2,048, which a model that reasons past it gets raised.
 */
max_tokens: number | null, 
/**
 * Null grows with the context.
 */
timeout_s: number | null, take_turns?: Turns, };

export type RaceView = { size: Text, columns: Array<ReportColumn>, options: RaceOptions, 
/**
 * In the order of the run's models.
 */
models: Array<Entrant>, 
/**
 * Places in `models`: those that work, best first, and then the rest.
 */
order: Array<number>, primary: number | null, 
/**
 * The primary's lead over every other model is beyond chance.
 */
decided: boolean, sentence: Text, };

export type Remedy = "providers" | "monitors" | { "run": string };

export type Reply = { answer: string, reasoning: string, tool_calls: Array<ToolCall>, 
/**
 * In order of arrival. Each takes the next `chars` characters of the text of its kind.
 */
chunks: Array<Chunk>, };

export type ReportCell = { text: Text, 
/**
 * What the window sorts by.
 */
value: number | null, 
/**
 * On hover: what the figure rests on, or why there is none.
 */
hint: Text | null, 
/**
 * Small print, which only the window has room for.
 */
under: Text | null, 
/**
 * What the figure would hide. Every view shows it.
 */
warning: Text | null, bad: boolean, };

export type ReportColumn = { title: Text, meaning: Text | null, 
/**
 * One for each row.
 */
cells: Array<ReportCell>, };

export type ReportFormat = "markdown" | "csv" | "json" | "html" | "svg" | "png";

export type RequestProblem = { "code": "stopped" } | { "code": "suspended" } | { "code": "cache_hit" } | { "code": "no_access", error: Text, } | { "code": "unanswered", host: string, } | { "code": "untrusted", host: string, reason: string, } | { "code": "no_tls", host: string, } | { "code": "no_http", host: string, reason: string, } | { "code": "proxy_unreachable", reason: string, } | { "code": "proxy_login", said: string, } | { "code": "host_not_found", host: string, reason: string, } | { "code": "nothing_answers", host: string, reason: string, } | { "code": "offline" } | { "code": "key_missing", said: string, } | { "code": "key_refused", said: string, } | { "code": "key_or_region_refused", said: string, } | { "code": "region_refused", said: string, } | { "code": "quota_spent", said: string, } | { "code": "rate_limited", said: string, } | { "code": "loading", said: string, } | { "code": "missing_model", model: string, said: string, } | { "code": "prompt_too_long", said: string, } | { "code": "field_refused", field: string, said: string, } | { "code": "effort_refused", effort: string, said: string, } | { "code": "over_minute_limit", tokens: number | null, said: string, } | { "code": "no_reply", said: string, } | { "code": "refused", said: string, } | { "code": "server_error", said: string, } | { "code": "redirected", target: string, } | { "code": "no_api", said: string, hint: UrlHint, } | { "code": "web_page", hint: UrlHint, } | { "code": "other_protocol", protocol: string, said: string, } | { "code": "cut", reason: string, } | { "code": "broken_off", said: string, } | { "code": "unreadable" } | { "code": "too_large", mib: number, } | { "code": "empty" } | { "code": "cap_spent" } | { "code": "timeout", seconds: number, } | { "code": "endless_listing", pages: number, } | { "code": "openclaw_missing" } | { "code": "openclaw_unrunnable", reason: string, } | { "code": "openclaw_crashed", exit: string, said: string, } | { "code": "openclaw_empty" } | { "code": "openclaw_timeout", seconds: number, } | { "code": "openclaw_reported", provider: string, said: string, cause: Cause | null, } | { "code": "simulated_outage" };

export type Route = { sentence: Text, caveat: Text | null, 
/**
 * The `name` of one of `models`.
 */
primary: string | null, fallbacks: Array<string>, weights: string, 
/**
 * What an hour of waiting is worth, where the route goes by agent races.
 */
hour_worth: number | null, 
/**
 * It is for an agent, and its best model has not been raced.
 */
needs_race: boolean, days: number, simulated: boolean, 
/**
 * Whether these days hold simulated runs where the route is real, or real ones where it is simulated.
 */
has_other_kind: boolean, 
/**
 * The primary, the fallbacks in order, then the rest, best first.
 */
models: Array<RouteCandidate>, };

export type RouteCandidate = { role: RouteRole, reason: Text, 
/**
 * Since `tested_at`.
 */
age_s: number, quality: PassRate | null, price: Tariff | null, agent: AgentStanding | null, checkup: CheckupStanding | null, 
/**
 * As `provider/model`, under today's name of the provider.
 */
name: string, provider_name: string, url: string, service: Service, basis: Basis, 
/**
 * The run that gave the newest figures, and when.
 */
run_id: string, tested_at: string, 
/**
 * When it was last seen up or down.
 */
checked_at: string | null, fully_tested_at: string | null, 
/**
 * When any run last tried it.
 */
asked_at: string, stale: boolean, 
/**
 * Why the server turned the last request away.
 */
refusal: Cause | null, 
/**
 * It is up, but failed most requests of its newest graded run.
 */
failing: boolean, runs: number, runs_down: number, 
/**
 * The grade rests on a prompt or cap of the user's own.
 */
custom: boolean, provider: string, model: string, 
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
 * The fact behind `headline`. Release 0.1.0 stored none.
 */
problem?: RequestProblem, 
/**
 * What qualifies its figures.
 */
notices: Array<Text>, 
/**
 * The facts behind `notices`.
 */
caveats?: Array<SummaryCaveat>, scores: GroupScores, criteria: Array<CriterionScore>, scored: number, failed: number, error_rate: number | null, freezes: number, 
/**
 * Every freeze was the wait for a reply that came all at once.
 */
held_back: boolean, 
/**
 * Every attempt, pings and retries included.
 */
sent: number, 
/**
 * Those of `sent` that met a rate limit or a spent quota.
 */
refused: number, averages: { [key in Metric]?: Average }, served_model: string | null, };

export type RouteCheck = { provider: string, model: string, 
/**
 * Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
 */
effort: string | null, fit: boolean, 
/**
 * As the provider or the catalogue states it.
 */
context_tokens: number | null, sentence: Text, 
/**
 * The stored run that holds the requests.
 */
run: string, };

export type RouteExport = { content: string, 
/**
 * What is left for the user to do.
 */
notes: Array<Text>, };

export type RouteFormat = "openclaw" | "litellm";

export type RouteOutcome = { sentence: Text, checks: Array<RouteCheck>, 
/**
 * Null where a check failed or the user cancelled, and so nothing was written.
 */
applied: OpenClawApplied | null, };

export type RoutePreview = { 
/**
 * False where the config says this already.
 */
is_needed: boolean, notes: Array<Text>, 
/**
 * The config, or the included file that holds the setting.
 */
file: string, 
/**
 * Such as `agents.defaults.model`.
 */
setting: string, before: string, after: string, };

export type RouteQuery = { 
/**
 * A profile's name.
 */
weights: string, 
/**
 * Dollars, under the agent's weights. Null is the user's setting.
 */
hour_worth: number | null, days: number, fallbacks: number, 
/**
 * The share of its newest suite that a model must have passed, from 0 to 1.
 */
quality_floor: number | null, 
/**
 * The user's own choice, which holds while it is alive and above the floor.
 */
primary: ModelRef | null, excluded: Array<ModelRef>, simulated: boolean, };

export type RouteRole = "primary" | "fallback" | "spare" | "excluded" | "down" | "failing" | "refusing" | "untested" | "ungraded" | "below_floor" | "broken" | "not_for_agents" | "failed_checkup" | "weak" | "stale";

export type Run = { schema: number, id: string, kind: RunKind, state: RunState, started_at: string, ended_at: string | null, simulated: boolean, 
/**
 * Where an imported run was measured.
 */
location: string | null, 
/**
 * The id of the computer that measured it, where that is another and its export said so.
 */
computer: string | null, 
/**
 * The id of the monitor whose check it is.
 */
monitor: string | null, note: string | null, 
/**
 * The name of the weights that it was regraded by; not stored.
 */
weights: Text | null, 
/**
 * Why the run itself broke off.
 */
error: Text | null, 
/**
 * What went wrong after it, such as a file that could not be written; not stored.
 */
warnings: Array<Text>, settings: RunSettings, advice: Advice, models: Array<ModelResult>, };

export type RunKind = "test" | "compare" | "monitor" | "agent" | "load" | "quality" | "checkup";

export type RunOutline = { id: string, started_at: string, kind: RunKind, state: RunState, simulated: boolean, location: string | null, note: string | null, 
/**
 * The id of the monitor whose check it is.
 */
monitor: string | null, models: number, 
/**
 * As `provider/model`; null until the run ends.
 */
first_model: string | null, headline: Text | null, };

export type RunPage = { 
/**
 * Newest first.
 */
runs: Array<RunOutline>, 
/**
 * Where the page of older runs begins, if there is one.
 */
older: [number, number] | null, };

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
end_to_end: boolean, take_turns?: Turns, };

export type RunSide = { id: string, started_at: number, location: string | null, note: string | null, };

export type RunSpend = { total: Spend, 
/**
 * In the order of the run's models.
 */
models: Array<Spend>, sentence: Text, };

export type RunState = "running" | "finished" | "stopped" | "interrupted";

export type RunningRun = { run: Run, progress: Progress, };

export type Sample = { probe: Probe, 
/**
 * From 1; a ping's is 0.
 */
round: number, started_at: string, status: string, 
/**
 * `problem` in words. A sample from release 0.1.0 has these alone.
 */
error: Text | null, problem?: RequestProblem, cause: Cause | null, flags: Array<Flag>, connect_ms: number | null, ttft_ms: number | null, ttfa_ms: number | null, latency_ms: number | null, input_tokens: number | null, cached_tokens: number | null, 
/**
 * Those of the input that were written to a cache, which may cost more.
 */
cache_write_tokens?: number, 
/**
 * Our estimate of a prompt that was sent and that the server gave no count of.
 */
sent_tokens?: number, prompt_cut?: PromptCut, output_tokens: number | null, reasoning_tokens: number | null, 
/**
 * Those of the reported reasoning that were never sent.
 */
hidden_tokens?: number, 
/**
 * Those of the output that neither the text nor reported reasoning explains. They enter no speed.
 */
surplus_tokens?: number, token_source: TokenSource | null, tokens_per_s: number | null, decode_tokens_per_s: number | null, standard_tokens_per_s: number | null, answer_chars: number | null, chars_per_s: number | null, max_gap_ms: number | null, gap_count: number | null, served_model: string | null, 
/**
 * The host that a gateway passed the request to.
 */
upstream: string | null, proxied?: boolean, 
/**
 * The provider's extra fields that were left out of the request.
 */
dropped_fields?: Array<string>, server_timing: ServerTiming | null, 
/**
 * US dollars, as the reply gave them.
 */
reported_cost: number | null, 
/**
 * How the `quality` probe's answer followed its format.
 */
list: ListCheck | null, };

export type SampleDetail = { reply: Reply, wire: Wire | null, };

export type SavedSuite = { name: string, 
/**
 * The suite that it took the place of, which saving again brings back.
 */
replaced: Suite | null, };

export type ScoreGroup = "speed" | "stream" | "quality" | "reliability";

export type Selftest = { sentence: Text, levels: Array<SelftestLevel>, };

export type SelftestLevel = { concurrency: number, requests: number, errors: number, ttft_error_ms: number | null, latency_error_ms: number | null, client_lag_ms: number | null, };

export type ServerFacts = { software: string, version: string | null, 
/**
 * The model's file, repository or digest.
 */
weights: string | null, quantisation: string | null, 
/**
 * What one request may use, as the model is loaded.
 */
context_tokens: number | null, };

export type ServerLoad = { engine: LoadEngine, readings: number, 
/**
 * These three are the p90 of the readings.
 */
running: number, waiting: number, kv_cache_share: number | null, 
/**
 * How many ran while others waited, if it never ran more.
 */
slots: number | null, 
/**
 * Requests that were put back in the queue for want of KV cache.
 */
preemptions: number | null, 
/**
 * Of the level's prompt tokens.
 */
prefix_hit_share: number | null, };

export type ServerTiming = { queue_ms: number | null, load_ms: number | null, prompt_ms: number | null, decode_ms: number | null, decode_tokens_per_s: number | null, };

export type Service = { address: string, protocol: Protocol, 
/**
 * A fingerprint of the extra request fields that change what is served; empty without any.
 */
fields: string, 
/**
 * Empty for the first account at a service. Any other has the id of its provider, which outlasts a new key.
 */
account: string, };

export type SideBySide = { 
/**
 * The earlier run, then the later; so are all the pairs here.
 */
runs: [RunSide, RunSide], 
/**
 * What makes the two hard to compare.
 */
warnings: Array<Text>, models: Array<ModelPair>, };

export type Skill = "instructions" | "json" | "reasoning" | "extraction" | "chinese" | "tools" | "long_context" | "own";

export type Spend = { 
/**
 * What the requests with a known cost add up to.
 */
known: number, 
/**
 * The requests whose cost is not known.
 */
unpriced: number, 
/**
 * How many of those have a price and our own count of their tokens, and what they come to by it.
 */
estimated_requests: number, estimated: number, };

export type StoredSample = { 
/**
 * Finds its `SampleDetail` in this database.
 */
id: number, probe: Probe, 
/**
 * From 1; a ping's is 0.
 */
round: number, started_at: string, status: string, 
/**
 * `problem` in words. A sample from release 0.1.0 has these alone.
 */
error: Text | null, problem?: RequestProblem, cause: Cause | null, flags: Array<Flag>, connect_ms: number | null, ttft_ms: number | null, ttfa_ms: number | null, latency_ms: number | null, input_tokens: number | null, cached_tokens: number | null, 
/**
 * Those of the input that were written to a cache, which may cost more.
 */
cache_write_tokens?: number, 
/**
 * Our estimate of a prompt that was sent and that the server gave no count of.
 */
sent_tokens?: number, prompt_cut?: PromptCut, output_tokens: number | null, reasoning_tokens: number | null, 
/**
 * Those of the reported reasoning that were never sent.
 */
hidden_tokens?: number, 
/**
 * Those of the output that neither the text nor reported reasoning explains. They enter no speed.
 */
surplus_tokens?: number, token_source: TokenSource | null, tokens_per_s: number | null, decode_tokens_per_s: number | null, standard_tokens_per_s: number | null, answer_chars: number | null, chars_per_s: number | null, max_gap_ms: number | null, gap_count: number | null, served_model: string | null, 
/**
 * The host that a gateway passed the request to.
 */
upstream: string | null, proxied?: boolean, 
/**
 * The provider's extra fields that were left out of the request.
 */
dropped_fields?: Array<string>, server_timing: ServerTiming | null, 
/**
 * US dollars, as the reply gave them.
 */
reported_cost: number | null, 
/**
 * How the `quality` probe's answer followed its format.
 */
list: ListCheck | null, };

export type Suite = { name: string, rows: Array<SuiteRow>, 
/**
 * Whether its prompts ask for a last line “Answer: …”.
 */
final_line: boolean, };

export type SuiteChoice = { models: Array<ModelRef>, 
/**
 * A saved suite's name; null is the built-in suite.
 */
suite: string | null, 
/**
 * Whether to compare with the suite's pinned run, if it has one.
 */
compare: boolean, max_tokens: number | null, timeout_s: number | null, take_turns?: Turns, };

export type SuiteLine = { 
/**
 * Where the row starts in its file, from 1.
 */
line: number, row: SuiteRow, problem: Text | null, 
/**
 * The problem lies in the file, so no check of the cells can tell when it is mended.
 */
is_damaged: boolean, };

export type SuiteOutline = { name: string, cases: number, };

export type SuitePreview = { questions: Array<Question>, pinned: BaselineOutline | null, estimate: CostEstimate, };

export type SuiteRow = { prompt: string, expected: string, check: string, system: string, context?: PromptContext, };

export type SuiteTable = { name: string, lines: Array<SuiteLine>, 
/**
 * Whether its prompts ask for a last line “Answer: …”.
 */
final_line: boolean, 
/**
 * What was understood of its file.
 */
summary: Text | null, 
/**
 * What was left out, such as an unknown column.
 */
notes: Array<Text>, };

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
 * The fact behind `headline`. Release 0.1.0 stored none.
 */
problem?: RequestProblem, 
/**
 * What qualifies its figures.
 */
notices: Array<Text>, 
/**
 * The facts behind `notices`.
 */
caveats?: Array<SummaryCaveat>, scores: GroupScores, criteria: Array<CriterionScore>, scored: number, failed: number, error_rate: number | null, freezes: number, 
/**
 * Every freeze was the wait for a reply that came all at once.
 */
held_back: boolean, 
/**
 * Every attempt, pings and retries included.
 */
sent: number, 
/**
 * Those of `sent` that met a rate limit or a spent quota.
 */
refused: number, averages: { [key in Metric]?: Average }, served_model: string | null, };

export type SummaryCaveat = { "code": "other_model", asked: string, served: string, } | { "code": "buffered", replies: number, } | { "code": "truncated", replies: number, } | { "code": "client_lag", requests: number, } | { "code": "cache_hit" } | { "code": "overcounted", counted: number, arrived: number, } | { "code": "unexplained", counted: number, arrived: number, } | { "code": "hidden_reasoning", hidden: number, visible: number, } | { "code": "cached_prompt", cached: number, input: number, } | { "code": "prompt_cut" } & PromptCut | { "code": "list_freezes", freezes: number, } | { "code": "dropped_field", field: string, } | { "code": "proxied" } | { "code": "reasoned_anyway", tokens: number, } | { "code": "did_not_reason", effort: string, } | { "code": "same_reasoning", effort: string, tokens: number, other: string, other_tokens: number, };

export type Sweep = "concurrency" | "rate" | "trace" | "context" | "conversation" | "agents";

export type SweepEstimate = { requests: number, streams: number, input_tokens: number, output_tokens: number, 
/**
 * US dollars; null unless every model's price is known.
 */
cost: number | null, remote_hosts: Array<string>, 
/**
 * For how long requests are started, where the plan sets that.
 */
seconds: number | null, 
/**
 * Only the server's speed limits the requests, so their bounds say little, and only a spending cap bounds the cost.
 */
is_open_ended: boolean, };

export type Sweeps = { sentence: Text, 
/**
 * Of several models, the name of the one that carries the most beyond chance.
 */
winner: string | null, 
/**
 * Whether `sentence` compares the models, and does not just repeat theirs.
 */
compared: boolean, 
/**
 * Without its prompts, which the run's settings hold.
 */
plan: LoadPlan, models: Array<ModelSweep>, };

export type Tariff = { price: Price, 
/**
 * Prices for requests with more than so many input tokens, in rising order.
 */
long_input: Array<[number, Price]>, source: PriceSource, };

export type TaskFigure = "task_ms" | "cost_per_task" | "warm_ttft_ms" | "cached_share" | "valid_call_share";

export type TaskTime = { waiting_s: number, reasoning_s: number, writing_s: number, 
/**
 * To failed requests.
 */
lost_s: number, };

export type Text = { en: string, zh: string, };

export type TokenSource = "provider" | "tokenizer" | "estimate";

export type Tone = "bad" | "warn" | "neutral" | "good";

export type Tool = { name: string, description: string, 
/**
 * A JSON schema.
 */
parameters: JsonValue, };

export type ToolCall = { name: string, 
/**
 * JSON, as the model wrote it.
 */
arguments: string, };

export type Topic = { subject: TopicSubject, 
/**
 * Empty where nothing is known.
 */
sentences: Array<Text>, tone: Tone, 
/**
 * The run that showed it, and when.
 */
run: string | null, at: string | null, };

export type TopicSubject = "agent" | "checkup" | "quality" | "capacity" | "cost";

export type TraceForm = "mooncake" | "azure" | "burstgpt";

export type TracePart = { first_requests: number | null, 
/**
 * On the trace's own clock, so that every speed replays the same requests.
 */
first_seconds: number | null, 
/**
 * Longer prompts keep their start, and so their shared prefix.
 */
longest_prompt: number | null, longest_reply: number | null, };

export type TradeOff = { target: ModelRef, name: string, solved: number | null, latency_ms: number | null, cost_per_right_answer: number | null, unbeaten: boolean, };

export type TrendChart = { chart: Chart, has_more: boolean, };

export type TrendFigure = "score" | "partial_score" | "error_rate" | Metric | TaskFigure;

export type Trial = { ok: boolean, sentence: Text, model: string, key_from: Text | null, sample: Sample, wire: Wire, };

export type Trouble = { line: Text, provider: string, model: string, 
/**
 * The first of the figures that were worse than usual. Null where no trend shows the trouble.
 */
figure: TrendFigure | null, sentence: Text, };

export type Turns = "computer" | "all" | "server";

export type Unit = "number" | "count" | "milliseconds" | "tokens_per_second" | "chars_per_second" | "share" | "score" | "dollars" | "time";

export type UrlHint = { url: string, 
/**
 * The URL that failed had the protocol's usual path already, so this one is only a guess.
 */
is_guess: boolean, };

export type Verdict = { outcome: VerdictOutcome, winner: string | null, rounds: number, max_rounds: number, metric: VerdictMetric, sentence: Text, 
/**
 * How many times better the first of the standings does than the second.
 */
ratio: number | null, interval: Interval | null, 
/**
 * The second's figure less the first's, in the metric's unit.
 */
difference: Delta | null, 
/**
 * Best first.
 */
standings: Array<VerdictStanding>, };

export type VerdictMetric = "ttfa" | "ttft" | "latency" | "speed" | "score";

export type VerdictOutcome = "winner" | "tie" | "undecided";

export type VerdictStanding = { name: string, 
/**
 * Its place in the run's `models`.
 */
lane: number, is_out: boolean, 
/**
 * Such as "Winner" or "Beaten in round 7".
 */
status: Text, rounds: number, failed_rounds: number, median: number | null, 
/**
 * How many times better the first of the standings does, over the rounds in which both answered.
 */
ratio: number | null, interval: Interval | null, 
/**
 * Its figure less that of the first, over the same rounds.
 */
difference: Delta | null, };

export type WebhookChoice = { "kind": "url", url: string, keep_in: KeyStore, } | { "kind": "variable", name: string, } | { "kind": "same_as", monitor: string, };

export type WeekChart = { chart: Chart, line: number | null, lines: Array<LineChoice>, };

export type Weighed = "cost" | Criterion;

export type WeightProfile = { name: string, label: Text, 
/**
 * Null for the user's own.
 */
purpose: Text | null, weights: { [key in Weighed]?: number }, };

export type Wire = { url: string, request_headers: Array<[string, string]>, request_body: string, 
/**
 * The request as a command that takes the key from `TOKENPACE_API_KEY`; `None` where the body was not kept whole.
 */
curl: string | null, status: number | null, response_headers: Array<[string, string]>, 
/**
 * A line `[… N bytes …]` stands for what was left out.
 */
response_body: string, };

export type WordedFinding = { check: CheckupCheck, outcome: CheckOutcome, sentence: Text, meaning: Text | null, 
/**
 * Places in its model's `requests`.
 */
requests: Array<number>, };

export type Calls = {
  accept_finding: { args: { id: string; lane: number; check: CheckupCheck; accepted: boolean }; result: null };
  accept_offer: { args: { ticket: number; keep_in: KeyStore; agreed: boolean }; result: ProviderView };
  accepted_findings: { args: { id: string }; result: Array<[number, CheckupCheck]> };
  add_to_upload: { args: { base64: string }; result: null };
  adopt_openclaw_provider: { args: { provider: string; keep_in: KeyStore; agreed: boolean }; result: ProviderView };
  agent_demo_models: { args: Record<string, never>; result: Array<ModelRef> };
  agent_race: { args: { id: string }; result: RaceView };
  apply_route: { args: { query: RouteQuery; before: string; after: string }; result: RouteOutcome };
  audit_switch: { args: Record<string, never>; result: AuditSwitch };
  begin_suite_file: { args: { name: string; bytes: number }; result: null };
  begin_trace_file: { args: Record<string, never>; result: number };
  borrow_offer: { args: { ticket: number; agreed: boolean }; result: string };
  cancel_apply: { args: Record<string, never>; result: null };
  catalogue_info: { args: Record<string, never>; result: CatalogueInfo | null };
  check_monitor_now: { args: { id: string }; result: null };
  check_suite: { args: { suite: Suite }; result: SuiteTable };
  checkup: { args: { id: string }; result: Checkup };
  checkup_checks: { args: Record<string, never>; result: Array<CheckInfo> };
  checkup_defaults: { args: Record<string, never>; result: CheckupOptions };
  checkup_models: { args: { models: Array<ModelRef> }; result: Array<ModelRef> };
  comparison_settings: { args: { settings: RunSettings; comparison: Comparison }; result: RunSettings };
  default_comparison: { args: Record<string, never>; result: Comparison };
  default_load_plan: { args: Record<string, never>; result: LoadPlan };
  default_race_options: { args: Record<string, never>; result: RaceOptions };
  default_route_query: { args: Record<string, never>; result: RouteQuery };
  default_settings: { args: Record<string, never>; result: RunSettings };
  delete_runs: { args: { ids: Array<string> }; result: Deletion };
  delete_simulated_runs: { args: Record<string, never>; result: Deletion };
  describe_trace: { args: { trace: LoadTrace }; result: Text };
  endpoint_checks: { args: { endpoint: number; simulated: boolean; look: Look }; result: Chart | null };
  endpoint_page: { args: { query: RouteQuery; model: ModelRef }; result: EndpointPage | null };
  estimate_load: { args: { models: Array<ModelRef>; plan: LoadPlan }; result: SweepEstimate };
  estimate_race: { args: { models: Array<ModelRef>; options: RaceOptions }; result: RaceForecast };
  estimate_test: { args: { models: Array<ModelRef>; settings: RunSettings }; result: CostEstimate };
  evaluation: { args: { id: string }; result: Evaluation };
  evaluation_charts: { args: { models: Array<TradeOff>; look: Look }; result: Array<Chart> };
  export_history: { args: { location: string; save_to: string }; result: HistoryExported };
  export_route: { args: { query: RouteQuery; format: RouteFormat }; result: RouteExport };
  export_run: { args: { id: string; weights: string | null; format: ReportFormat; look: Look; save_to: string }; result: null };
  fetch_catalogue: { args: Record<string, never>; result: CatalogueInfo };
  fill_demo_month: { args: Record<string, never>; result: number };
  forget_offers: { args: { tickets: Array<number> }; result: null };
  glossary: { args: Record<string, never>; result: Glossary };
  has_openclaw: { args: Record<string, never>; result: boolean };
  has_results: { args: Record<string, never>; result: boolean };
  headline: { args: { id: string }; result: Text };
  history_changes: { args: { filter: HistoryFilter }; result: Array<ChangeInWords> };
  history_choices: { args: Record<string, never>; result: HistoryChoices };
  history_heat_map: { args: { filter: HistoryFilter; figure: TrendFigure; line: number | null; look: Look }; result: WeekChart };
  history_review: { args: { filter: HistoryFilter }; result: PeriodReview | null };
  history_runs: { args: { filter: HistoryFilter; kind: RunKind | null; start: [number, number] | null }; result: RunPage };
  history_trend: { args: { filter: HistoryFilter; figure: TrendFigure; look: Look }; result: TrendChart };
  import_history: { args: { name: string; base64: string; origin: HistoryOrigin }; result: HistoryImported };
  install_skill: { args: Record<string, never>; result: InstalledSkill };
  keyring_problem: { args: Record<string, never>; result: Text | null };
  known_models: { args: { provider: string }; result: ModelList };
  language: { args: Record<string, never>; result: Language };
  leaderboards: { args: { id: string; weights: string | null }; result: Array<Leaderboard> };
  level_columns: { args: { plan: LoadPlan; levels: Array<LoadLevel>; percentile: Percentile | null }; result: Array<ReportColumn> };
  list_models: { args: { provider: string }; result: ModelList };
  live_load_charts: { args: { live: LoadLive; look: Look }; result: Array<Chart> };
  load_charts: { args: { id: string; look: Look }; result: Array<Chart> };
  load_run: { args: { id: string }; result: LoadRun };
  load_runs: { args: Record<string, never>; result: Array<RunOutline> };
  log_end: { args: Record<string, never>; result: LogEnd };
  look_for_providers: { args: Record<string, never>; result: HeldOffers };
  model_colors: { args: { names: Array<string> }; result: Array<string> };
  model_facts: { args: { query: RouteQuery }; result: Array<ModelFacts> };
  model_prices: { args: { models: Array<ModelRef> }; result: Array<ModelPrice> };
  models_to_race: { args: { provider: string; named: Array<string> }; result: Array<ModelRef> };
  monitor_daily_use: { args: { spec: MonitorSpec }; result: DailyUse };
  monitor_draft: { args: { id: string | null }; result: MonitorDraft };
  monitor_names: { args: Record<string, never>; result: { [key in string]: string } };
  monitors: { args: Record<string, never>; result: MonitorOverview };
  openclaw_overview: { args: Record<string, never>; result: OpenClawOverview };
  overview: { args: { query: RouteQuery; simulated: boolean | null }; result: Overview };
  own_location: { args: Record<string, never>; result: string | null };
  pause_monitor: { args: { id: string }; result: null };
  pin_baseline: { args: { id: string }; result: string | null };
  presets: { args: Record<string, never>; result: Array<Preset> };
  preview_checkup: { args: { models: Array<ModelRef>; options: CheckupOptions }; result: CheckupPreview };
  preview_route: { args: { query: RouteQuery }; result: RoutePreview };
  preview_suite: { args: { choice: SuiteChoice }; result: SuitePreview };
  protocol_after: { args: { url: string; former: Protocol | null }; result: Protocol | null };
  provider_draft: { args: { id: string }; result: ProviderDraft };
  providers: { args: Record<string, never>; result: Array<ProviderView> };
  quality_runs: { args: Record<string, never>; result: Array<QualityRun> };
  race_charts: { args: { id: string; look: Look }; result: Array<Chart> };
  read_pasted: { args: { pasted: string }; result: Pasted };
  read_pasted_providers: { args: { pasted: string }; result: HeldOffers };
  read_providers_file: { args: { name: string; base64: string }; result: HeldOffers };
  read_suite_file: { args: { name: string }; result: SuiteTable };
  read_trace_file: { args: { name: string }; result: null };
  regraded_run: { args: { id: string; weights: string }; result: Run };
  remove_monitor: { args: { id: string }; result: null };
  remove_provider: { args: { id: string }; result: null };
  remove_suite: { args: { name: string }; result: Suite };
  remove_weights: { args: { name: string }; result: null };
  requests_per_model: { args: { settings: RunSettings }; result: number };
  rerank_race: { args: { id: string; hour_worth: number }; result: null };
  resume_monitor: { args: { id: string }; result: null };
  route: { args: { query: RouteQuery }; result: Route };
  run: { args: { id: string }; result: Run };
  run_as_text: { args: { id: string; weights: string | null; format: ReportFormat; language: Language }; result: string };
  run_caveat: { args: { id: string; weights: string | null }; result: Text | null };
  run_charts: { args: { id: string; weights: string | null; look: Look }; result: Array<Chart> };
  run_colors: { args: { names: Array<string> }; result: { [key in string]: string } };
  run_servers: { args: { id: string }; result: Array<Text> };
  run_spend: { args: { id: string }; result: RunSpend };
  running_runs: { args: Record<string, never>; result: Array<RunningRun> };
  sample_detail: { args: { id: number }; result: SampleDetail };
  save_monitor: { args: { draft: MonitorDraft; agreed: boolean }; result: string };
  save_provider: { args: { draft: ProviderDraft; agreed: boolean }; result: ProviderView };
  save_route: { args: { query: RouteQuery; format: RouteFormat; save_to: string }; result: null };
  save_suite: { args: { suite: Suite; saved_as: string | null; agreed: boolean }; result: SavedSuite };
  save_weights: { args: { name: string; weights: { [key in Weighed]?: number } }; result: WeightProfile };
  selftest: { args: Record<string, never>; result: Selftest };
  set_audit_switch: { args: { on: boolean; port: number | null }; result: AuditSwitch };
  set_prices: { args: { prices: Array<[ModelRef, Price | null]> }; result: null };
  set_run_note: { args: { run: string; note: string }; result: null };
  set_setting: { args: { name: string; value: JsonValue }; result: null };
  set_typed_models: { args: { provider: string; models: Array<string> }; result: ModelList };
  setting: { args: { name: string }; result: JsonValue };
  settle_mark: { args: { id: string; lane: number; case: number; is_right: boolean | null }; result: null };
  side_by_side: { args: { one: string; other: string }; result: SideBySide };
  start_checkup: { args: { models: Array<ModelRef>; options: CheckupOptions }; result: string };
  start_comparison: { args: { models: Array<ModelRef>; settings: RunSettings; comparison: Comparison }; result: string };
  start_load: { args: { models: Array<ModelRef>; plan: LoadPlan; agreed: boolean }; result: string };
  start_openclaw_test: { args: { names: Array<string>; via_cli: boolean; settings: RunSettings }; result: string };
  start_race: { args: { models: Array<ModelRef>; options: RaceOptions }; result: string };
  start_suite: { args: { choice: SuiteChoice }; result: string };
  start_test: { args: { models: Array<ModelRef>; settings: RunSettings }; result: string };
  stop_run: { args: { id: string }; result: boolean };
  suite: { args: { name: string }; result: SuiteTable };
  suite_prompts: { args: { name: string }; result: Array<Prompt> };
  suites: { args: Record<string, never>; result: Array<SuiteOutline> };
  take_trace: { args: { part: TracePart }; result: LoadTrace };
  timeline_chart: { args: { id: string; model: number; look: Look }; result: Chart };
  try_provider: { args: { draft: ProviderDraft; model: string | null; agreed: boolean }; result: Trial };
  try_webhook: { args: { webhook: WebhookChoice; agreed: boolean }; result: null };
  undo_deletion: { args: { deletion: Deletion }; result: null };
  undo_monitor: { args: { id: string }; result: null };
  undo_provider: { args: { id: string }; result: null };
  unpin_baseline: { args: { id: string }; result: null };
  usual_load_levels: { args: { sweep: Sweep; search: boolean }; result: string };
  verdict: { args: { run: string }; result: Verdict | null };
  verdict_chart: { args: { run: string; look: Look }; result: Chart | null };
  verdict_columns: { args: { verdict: Verdict }; result: Array<ReportColumn> };
  weight_profiles: { args: Record<string, never>; result: Array<WeightProfile> };
  with_prompt_set: { args: { settings: RunSettings; name: string }; result: RunSettings };
};
