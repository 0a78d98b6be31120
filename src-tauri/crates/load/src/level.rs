//! The figures of one level, gathered a request at a time.

use crate::fidelity::{FixedReply, Prefills};
use crate::timed::{LevelClock, Overrun};
use crate::{
    AgentFigures, LoadPlan, ServerLoad, Sweep, Target, agent_level::AgentTally, agents::AgentStep, plan::Step,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, time::Duration};
use tokenpace_base::Text;
use tokenpace_measure::{Flag, Problem, PromptCut, Sample, Status};
use tokenpace_stats::{Typical, mean, percentile_of_sorted};
use ts_rs::TS;

/// Lateness of the measuring thread that is no more than the noise of any computer.
const TOLERATED_LAG_MS: f64 = 5.0;
const TOLERATED_LAG_SHARE: f64 = 0.05;
/// One stall this long, and of that share of a level's time, is no noise either.
const STALL_MS: f64 = 500.0;
const NOTICEABLE_QUEUE_MS: f64 = 50.0;
/// With fewer new tokens than this, the first-token time is all fixed delays.
const FEWEST_PREFILL_TOKENS: f64 = 64.0;
/// With this share of its streams running, a level still had its load.
const NEARLY_ALL: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Percentile {
    P50,
    P90,
    P99,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Distribution {
    pub count: u32,
    pub mean: Option<f64>,
    pub p50: Option<f64>,
    pub p90: Option<f64>,
    pub p99: Option<f64>,
    /// Percentiles with no whole sample expected beyond them: p90 needs 10, and p99 needs 100.
    pub too_few: Vec<Percentile>,
    /// For comparing with a baseline. Release 0.1.0 stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub typical: Option<Typical>,
}

impl Distribution {
    /// Sorts in place, so that the next call has little left to sort.
    pub fn of(values: &mut [f64]) -> Self {
        values.sort_by(f64::total_cmp);
        let needs = [(Percentile::P50, 2), (Percentile::P90, 10), (Percentile::P99, 100)];
        Self {
            count: values.len() as u32,
            mean: mean(values),
            typical: None,
            p50: percentile_of_sorted(values, 0.5),
            p90: percentile_of_sorted(values, 0.9),
            p99: percentile_of_sorted(values, 0.99),
            too_few: needs
                .into_iter()
                .filter(|(_, least)| (1..*least).contains(&values.len()))
                .map(|(p, _)| p)
                .collect(),
        }
    }

    pub(crate) fn with_typical(values: &mut [f64]) -> Self {
        let distribution = Self::of(values);
        Self { typical: Typical::of(values), ..distribution }
    }

    pub fn get(&self, percentile: Percentile) -> Option<f64> {
        match percentile {
            Percentile::P50 => self.p50,
            Percentile::P90 => self.p90,
            Percentile::P99 => self.p99,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ErrorKind {
    pub count: u32,
    /// The first one's cause and remedy.
    pub error: Option<Text>,
    /// What `error` is worded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub(crate) first: Option<Box<Problem>>,
}

/// Speeds and times describe the requests that succeeded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "LoadLevel")]
pub struct Level {
    /// Streams, requests a second, prompt tokens or the turn, as the sweep has it.
    pub level: f64,
    /// The `round` of this level's samples.
    pub round: u32,
    /// Streams at once; in a rate sweep, the most that were open.
    pub concurrency: u32,
    /// Requests that ended, well or badly. Cancelled ones are left out.
    pub requests: u32,
    pub planned_requests: u32,
    /// How long its streams were to go on starting requests.
    pub planned_s: Option<f64>,
    pub errors: u32,
    pub errors_by_kind: BTreeMap<String, ErrorKind>,
    pub cache_hits: u32,
    /// Requests that were not measured, because Tokenpace was paused or the computer slept.
    pub suspended: u32,
    /// Requests whose prompt came mostly from the prefix cache.
    pub mostly_cached: u32,
    /// Requests whose count of output tokens their text does not bear out.
    pub overcounted: u32,
    /// Requests with reasoning that was counted and not sent.
    pub reasoned_unseen: u32,
    /// Requests whose reply froze.
    pub frozen: u32,
    /// Requests that the server refused as longer than the context.
    pub too_long: u32,
    /// The first prompt that the server read only a part of.
    pub prompt_cut: Option<PromptCut>,
    /// The fewest requests that were open while others waited for money under the spending cap.
    pub fewest_funded: Option<u32>,
    /// From the first start to the last end.
    pub duration_s: f64,
    pub requests_per_s: Option<f64>,
    pub output_tokens_per_s: Option<f64>,
    pub ttft_ms: Distribution,
    pub fastest_ttft_ms: Option<f64>,
    /// Where prompts differ in length: the most that a long one needs for its first token if it does not wait.
    pub unqueued_ttft_ms: Option<f64>,
    pub time_per_token_ms: Distribution,
    pub latency_ms: Distribution,
    /// From a request's planned start to its real one, in a rate sweep. It is part of no other time.
    pub queue_ms: Option<Distribution>,
    /// The longest wait for a connection. It is part of no other time either.
    pub slowest_connect_ms: Option<f64>,
    /// About how long the prompts were, where they were padded.
    pub planned_input_tokens: Option<u32>,
    /// Means, by the server's count.
    pub input_tokens: Option<f64>,
    pub cached_tokens: Option<f64>,
    /// The mean length of a reply.
    pub output_tokens: Option<f64>,
    /// What that was to be, where replies have a fixed length.
    pub planned_output_tokens: Option<f64>,
    /// The server takes no field that fixes a reply's length, so none was sent.
    pub unforced: bool,
    /// The prompt tokens that no cache held, over the time to the first token, where prompts are padded.
    pub prefill_tokens_per_s: Option<f64>,
    /// The share of requests, from 0 to 1, that met the target; how many did so a second; whether that is enough.
    pub good_share: Option<f64>,
    pub goodput_per_s: Option<f64>,
    pub meets_target: Option<bool>,
    /// How late the measuring thread was, at the 90th percentile of its checks.
    pub client_lag_ms: Option<f64>,
    /// This computer, and not the server, set these figures.
    pub client_limited: bool,
    /// US dollars, in a report; null unless the cost of every request is known.
    pub cost: Option<f64>,
    pub agents: Option<AgentFigures>,
    /// By the server's own metrics, where it offers them.
    pub server: Option<ServerLoad>,
}

impl Level {
    pub(crate) fn worded(mut self) -> Self {
        for kind in self.errors_by_kind.values_mut() {
            kind.error = kind.first.take().map(|first| first.sentence()).or(kind.error.take());
        }
        self
    }

    pub(crate) fn insert_into(self, rising: &mut Vec<Self>) {
        if self.requests + self.suspended > 0 {
            rising.insert(rising.partition_point(|other| other.level < self.level), self);
        }
    }

    /// Of the requests that a target is applied to, how many met it and how many there were.
    pub(crate) fn on_target(&self) -> Option<(u32, u32)> {
        self.good_share.map(|share| ((share * f64::from(self.judged())).round() as u32, self.judged()))
    }

    /// A task's first step reads its whole context, which no target for the steps after it allows for.
    fn judged(&self) -> u32 {
        self.requests - self.cache_hits - self.agents.as_ref().map_or(0, |agents| agents.cold_ttft_ms.count)
    }

    pub fn mostly_failed(&self) -> bool {
        2 * self.errors > self.requests
    }

    /// The requests that a stop leaves unfinished are the slow ones, so the rest look too good.
    pub fn is_whole(&self) -> bool {
        self.requests >= self.planned_requests && !self.lacked_money()
    }

    pub(crate) fn lacked_money(&self) -> bool {
        let had_few = |open| f64::from(open) < NEARLY_ALL * f64::from(self.concurrency);
        // At a set rate, waiting for money holds down the streams themselves.
        self.fewest_funded.is_some_and(|open| had_few(open) || self.queued())
    }

    pub(crate) fn queued(&self) -> bool {
        self.queue_ms.as_ref().and_then(|queue| queue.p90).is_some_and(|ms| ms > NOTICEABLE_QUEUE_MS)
    }
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: Option<u32>) {
        if let Some(value) = value {
            self.sum += f64::from(value);
            self.count += 1;
        }
    }

    fn get(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }
}

/// Keeps three numbers a request, so that percentiles are exact and memory hardly grows.
#[derive(Default)]
pub(crate) struct Tally {
    level: Level,
    target: Option<Target>,
    is_paced: bool,
    is_warm: bool,
    is_of_load: bool,
    ttft_ms: Vec<f64>,
    time_per_token_ms: Vec<f64>,
    latency_ms: Vec<f64>,
    queue_ms: Vec<f64>,
    pub lag_ms: Vec<f64>,
    input: Mean,
    cached: Mean,
    output: Mean,
    good: u32,
    planned_output: Mean,
    prefills: Option<Prefills>,
    overrun: Overrun,
    /// The time of a timed level that ran to its end.
    window_s: Option<f64>,
    agents: Option<AgentTally>,
}

impl Tally {
    /// `prompt_tokens` stands in for the server's count where it gives none.
    pub fn new(plan: &LoadPlan, step: &Step, round: u32, prompt_tokens: u32) -> Self {
        let concurrency = if step.rate.is_some() { 0 } else { step.concurrency };
        let level = Level {
            level: step.level,
            round,
            concurrency,
            planned_requests: step.requests,
            planned_s: step.lasts.map(|time| time.as_secs_f64()),
            planned_input_tokens: step.padded_to.map(|_| prompt_tokens),
            ..Level::default()
        };
        Self {
            level,
            target: plan.target,
            is_paced: step.rate.is_some(),
            is_warm: plan.is_warm(),
            is_of_load: plan.sweep.is_of_load(),
            prefills: plan.varies_prompts().then(Prefills::default),
            agents: (plan.sweep == Sweep::Agents).then(AgentTally::default),
            ..Self::default()
        }
    }

    pub fn add(&mut self, sample: &Sample, queue_ms: f64, ended: Duration, in_flight: u32, step: Option<AgentStep>) {
        let level = &mut self.level;
        level.concurrency = level.concurrency.max(in_flight);
        match sample.status {
            Status::Cancelled => {
                level.suspended += u32::from(sample.problem.as_deref() == Some(&Problem::Suspended));
                return;
            }
            Status::CacheHit => level.cache_hits += 1,
            Status::Ok => {
                if let Some((agents, step)) = self.agents.as_mut().zip(step) {
                    agents.add(&step, sample);
                }
                self.ttft_ms.extend(sample.ttft_ms);
                self.latency_ms.extend(sample.latency_ms);
                self.time_per_token_ms.extend(sample.decode_tokens_per_s.map(|speed| 1000.0 / speed));
                self.input.add(sample.input_tokens);
                self.cached.add(sample.cached_tokens);
                self.output.add(sample.arrived_tokens());
                level.mostly_cached += u32::from(sample.was_cached());
                level.overcounted += u32::from(sample.has(Flag::Overcounted));
                level.reasoned_unseen += u32::from(sample.hidden_tokens.is_some());
                level.frozen += u32::from(sample.gap_count > Some(0) && !sample.has(Flag::Buffered));
                level.prompt_cut = level.prompt_cut.or(sample.prompt_cut);
            }
            failure => {
                level.errors += 1;
                let first = || ErrorKind { count: 0, error: None, first: sample.problem.clone() };
                level.errors_by_kind.entry(failure.to_string()).or_insert_with(first).count += 1;
            }
        }
        level.requests += 1;
        level.slowest_connect_ms = level.slowest_connect_ms.into_iter().chain(sample.connect_ms).reduce(f64::max);
        level.duration_s = level.duration_s.max(ended.as_secs_f64());
        self.queue_ms.extend(self.is_paced.then_some(queue_ms));
        let target = self.target.filter(|_| step.is_none_or(|step| step.number > 1));
        self.good += u32::from(target.is_some_and(|target| target.is_met_by(sample, queue_ms)));
    }

    pub fn add_lengths(&mut self, sample: &Sample, sent: u32, fixed: Option<FixedReply>) {
        self.level.too_long += u32::from(matches!(sample.problem.as_deref(), Some(Problem::PromptTooLong { .. })));
        self.level.unforced = fixed.is_some_and(|fixed| !fixed.is_forced);
        if sample.is_ok() {
            self.planned_output.add(fixed.map(|fixed| fixed.tokens));
            self.prefills.iter_mut().for_each(|prefills| prefills.add(sample, sent));
        }
    }

    /// `share` of this request's text arrived after its level's time.
    pub fn add_overrun(&mut self, sample: &Sample, share: f64) {
        if sample.is_ok() {
            self.overrun.requests += share;
            self.overrun.tokens += share * f64::from(sample.arrived_tokens().unwrap_or(0));
            self.overrun.good += share * f64::from(self.target.is_some_and(|target| target.is_met_by(sample, 0.0)));
        }
    }

    pub fn note_time(&mut self, clock: &LevelClock, most_requests: u32) {
        self.level.planned_requests = clock.planned_requests().min(most_requests);
        let has_overrun = self.level.duration_s > clock.length.as_secs_f64();
        self.window_s = self.level.planned_s.filter(|_| clock.has_closed() || has_overrun);
    }

    pub fn note_funded(&mut self, fewest: Option<u32>) {
        self.level.fewest_funded = fewest;
    }

    /// Unknown where the cache is warm and the server does not say how much it held.
    fn prefilled_tokens(&self) -> Option<f64> {
        let planned = self.level.planned_input_tokens.filter(|_| self.agents.is_none())?;
        let cached = self.cached.get().or((!self.is_warm).then_some(0.0))?;
        let input = self.input.get().or_else(|| self.prefills.as_ref()?.mean_tokens());
        Some(input.unwrap_or(planned.into()) - cached).filter(|new| *new >= FEWEST_PREFILL_TOKENS)
    }

    pub fn level(&mut self) -> Level {
        let ttft_ms = Distribution::with_typical(&mut self.ttft_ms);
        let (duration_s, succeeded) = (self.level.duration_s, ttft_ms.count);
        // The time of a pause is in the duration, and no rate can be read from that.
        let is_timed = duration_s > 0.0 && self.level.suspended == 0;
        let in_time = self.output.sum - self.overrun.tokens;
        let window_s = self.window_s.filter(|window_s| in_time * duration_s > self.output.sum * window_s);
        let (counted_s, overrun) = window_s.map_or((duration_s, Overrun::default()), |time| (time, self.overrun));
        let per_second = |amount: f64| is_timed.then(|| amount / counted_s);
        self.level.agents = self.agents.as_mut().map(AgentTally::figures);
        let judged = f64::from(self.level.judged());
        let had_its_length = self.is_of_load || self.level.prompt_cut.is_none();
        let target = self.target.filter(|_| judged > 0.0 && had_its_length);
        let good = f64::from(self.good);
        let client_lag_ms = Distribution::of(&mut self.lag_ms).p90;
        let tolerated_lag_ms = TOLERATED_LAG_MS.max(TOLERATED_LAG_SHARE * ttft_ms.p50.unwrap_or(f64::INFINITY));
        let stalled = self.lag_ms.last().is_some_and(|ms| *ms > STALL_MS.max(TOLERATED_LAG_SHARE * duration_s * 1e3));
        Level {
            requests_per_s: per_second(f64::from(succeeded) - overrun.requests).filter(|_| succeeded > 0),
            output_tokens_per_s: self.output.get().and(per_second(self.output.sum - overrun.tokens)),
            time_per_token_ms: Distribution::with_typical(&mut self.time_per_token_ms),
            latency_ms: Distribution::of(&mut self.latency_ms),
            queue_ms: self.is_paced.then(|| Distribution::of(&mut self.queue_ms)),
            input_tokens: self.input.get(),
            cached_tokens: self.cached.get(),
            output_tokens: self.output.get(),
            planned_output_tokens: self.planned_output.get(),
            unqueued_ttft_ms: self.prefills.as_mut().and_then(Prefills::unqueued_ttft_ms),
            fastest_ttft_ms: self.ttft_ms.first().copied(),
            prefill_tokens_per_s: self.prefilled_tokens().zip(ttft_ms.p50).map(|(tokens, ms)| tokens / ms * 1e3),
            good_share: target.map(|_| good / judged),
            goodput_per_s: target.and(per_second(good - overrun.good)),
            meets_target: target.map(|target| 100.0 * good >= target.percent * judged),
            client_lag_ms,
            client_limited: stalled || client_lag_ms.is_some_and(|lag_ms| lag_ms > tolerated_lag_ms),
            ttft_ms,
            ..self.level.clone()
        }
    }
}
