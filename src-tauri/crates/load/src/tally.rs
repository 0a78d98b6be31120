//! Gathers a level's figures, a request at a time.

use crate::fidelity::{FixedReply, Prefills};
use crate::level::ErrorKind;
use crate::timed::{LevelClock, Overrun};
use crate::{Distribution, Level, LoadPlan, Sweep, Target, agent_level::AgentTally, agents::AgentStep, plan::Step};
use std::time::Duration;
use tokenpace_measure::{Flag, Problem, Sample, Status};

/// Lateness of the measuring thread that is no more than the noise of any computer.
const TOLERATED_LAG_MS: f64 = 5.0;
const TOLERATED_LAG_SHARE: f64 = 0.05;
/// One stall this long, and of that share of a level's time, is no noise either.
const STALL_MS: f64 = 500.0;
/// With fewer new tokens than this, the first-token time is all fixed delays.
const FEWEST_PREFILL_TOKENS: f64 = 64.0;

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
