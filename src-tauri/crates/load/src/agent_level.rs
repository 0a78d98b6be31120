//! What a level of agents adds to a level's figures, and whether the server still carries it.

use crate::{Distribution, Level, agents::AgentStep, ladder::LEAST_RISE_MS};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tokenpace_measure::Sample;
use tokenpace_stats::{mean, median, proportion_interval};
use ts_rs::TS;

/// A wait that grew by less than this share of a step makes no agent noticeably slower.
const NOTICEABLE_WAIT: f64 = 0.1;
/// One that grew by this share of a step, and so many times its usual scatter, need not have multiplied.
const LONG_WAIT: f64 = 0.15;
const STANDS_OUT: f64 = 5.0;
const FEWEST_WAITS: u32 = 6;
const CLEARLY_SLOWER: f64 = 1.5;
const MORE_FAILURES: f64 = 0.03;
/// A cache that never held this share of the input had nothing to lose.
const WORKING_CACHE: f64 = 0.5;
/// Keeping less than this of its best share is a limit in itself, since the rest is paid for in full.
const CACHE_LOST: f64 = 0.5;
const CACHE_LEAKS: f64 = 0.85;

/// A task's first step is cold, and the later ones are warm.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AgentFigures {
    /// Of the tasks that were finished.
    pub task_ms: Distribution,
    pub cold_ttft_ms: Distribution,
    pub warm_ttft_ms: Distribution,
    /// The median of each warm step's mean first-token time, which the crowd at a level's start does not move.
    pub usual_wait_ms: Option<f64>,
    /// Of the warm steps' input; null where the server reported none as cached.
    pub cached_share: Option<f64>,
}

#[derive(Default)]
pub(crate) struct AgentTally {
    task_ms: Vec<f64>,
    cold_ms: Vec<f64>,
    /// By the step's number.
    warm_ms: BTreeMap<u32, Vec<f64>>,
    input: f64,
    cached: Option<f64>,
}

impl AgentTally {
    /// Takes a step that succeeded.
    pub fn add(&mut self, step: &AgentStep, sample: &Sample) {
        self.task_ms.extend(step.task_ms);
        if step.number == 1 {
            return self.cold_ms.extend(sample.ttft_ms);
        }
        self.warm_ms.entry(step.number).or_default().extend(sample.ttft_ms);
        self.input += f64::from(sample.input_tokens.unwrap_or(0));
        self.cached = self.cached.into_iter().chain(sample.cached_tokens.map(f64::from)).reduce(|a, b| a + b);
    }

    pub fn figures(&mut self) -> AgentFigures {
        AgentFigures {
            task_ms: Distribution::of(&mut self.task_ms),
            cold_ttft_ms: Distribution::of(&mut self.cold_ms),
            warm_ttft_ms: Distribution::with_typical(&mut self.warm_ms.values().flatten().copied().collect::<Vec<_>>()),
            usual_wait_ms: median(&self.warm_ms.values().filter_map(|waits| mean(waits)).collect::<Vec<_>>()),
            cached_share: self.cached.map(|cached| cached / self.input).filter(|share| *share <= 1.0),
        }
    }
}

/// A level of agents beside the lighter ones.
pub(crate) struct Strain<'a> {
    pub level: &'a Level,
    pub lighter: &'a [Level],
}

impl Strain<'_> {
    /// `factor` is how many times its best the wait must be.
    pub fn is_too_much(&self, factor: f64) -> bool {
        let has_lost_cache = self.cache_shares().is_some_and(|(now, best)| now < CACHE_LOST * best);
        self.waits(factor) || self.lacks_slots() || self.is_slower() || self.fails() || has_lost_cache
    }

    pub fn waits(&self, factor: f64) -> bool {
        let wait_ms = |level: &Level| level.agents.as_ref()?.usual_wait_ms;
        let step_ms = self.least(|level| level.latency_ms.p50).unwrap_or(0.0);
        wait_ms(self.level).zip(self.least(wait_ms)).is_some_and(|(ms, best)| {
            let is_many_times = ms >= factor * best && ms - best >= NOTICEABLE_WAIT * step_ms;
            let stands_out = self.scatter_ms().is_some_and(|scatter| ms - best >= STANDS_OUT * scatter);
            ms - best >= LEAST_RISE_MS && (is_many_times || (stands_out && ms - best >= LONG_WAIT * step_ms))
        })
    }

    /// How far warm waits scatter without a queue. Unknown where replies come whole, with their writing in the wait.
    fn scatter_ms(&self) -> Option<f64> {
        let streamed = self.lighter.iter().filter(|level| 2 * level.time_per_token_ms.count > level.ttft_ms.count);
        let waits = streamed.filter_map(|level| Some(&level.agents.as_ref()?.warm_ttft_ms));
        let scatter = |waits: &Distribution| Some(waits.p90? - waits.p50?).filter(|_| waits.count >= FEWEST_WAITS);
        waits.filter_map(scatter).reduce(f64::max)
    }

    /// By the server's own word.
    fn lacks_slots(&self) -> bool {
        let queueing = self.level.server.as_ref().filter(|server| server.waiting > 0);
        queueing.and_then(|server| server.slots).is_some_and(|slots| f64::from(slots) < self.level.level)
    }

    /// A level that was cut short has more than its share of first steps.
    pub fn is_slower(&self) -> bool {
        let is_clear = |other: &Level| self.level.time_over(other).is_some_and(|ratio| ratio >= CLEARLY_SLOWER);
        let rose = |other: &Level| self.level.latency_ms.mean > other.latency_ms.mean.map(|ms| ms + LEAST_RISE_MS);
        self.level.is_whole() && self.lighter.iter().any(|other| other.is_whole() && is_clear(other) && rose(other))
    }

    /// A server that turns the surplus away keeps the rest quick.
    fn fails(&self) -> bool {
        let sum = |of: fn(&Level) -> u32| f64::from(self.lighter.iter().map(of).sum::<u32>());
        self.level.fails_more_than(sum(|level| level.errors) / sum(|level| level.requests))
    }

    /// The cached share and its best so far, where it has clearly fallen.
    pub fn eviction(&self) -> Option<(f64, f64)> {
        self.cache_shares().filter(|(now, best)| *now < CACHE_LEAKS * best)
    }

    /// By the replies' counts, or else by the server's metrics. `None` unless the cache once worked.
    pub fn cache_shares(&self) -> Option<(f64, f64)> {
        let best = |of: fn(&Level) -> Option<f64>| {
            self.lighter.iter().filter_map(of).reduce(f64::max).filter(|best| *best >= WORKING_CACHE)
        };
        let agents = self.level.agents.as_ref().filter(|agents| agents.warm_ttft_ms.count > 0)?;
        if let Some(best) = best(|level| level.agents.as_ref()?.cached_share) {
            // Some servers leave a count of zero out.
            return self.level.input_tokens.map(|_| (agents.cached_share.unwrap_or(0.0), best));
        }
        // These count the first steps too.
        let by_metrics = |level: &Level| level.server.as_ref().filter(|_| level.is_whole())?.prefix_hit_share;
        by_metrics(self.level).zip(best(by_metrics))
    }

    fn least(&self, of: impl Fn(&Level) -> Option<f64>) -> Option<f64> {
        self.lighter.iter().filter_map(of).reduce(f64::min)
    }
}

impl Level {
    pub(crate) fn fails_more_than(&self, usual_share: f64) -> bool {
        let share = proportion_interval(self.errors as usize, self.requests as usize);
        share.is_some_and(|share| share.low > usual_share + MORE_FAILURES)
    }

    /// How many times as long a request takes as at `other`, were their replies of one length.
    pub(crate) fn time_over(&self, other: &Self) -> Option<f64> {
        let at_equal_length = || {
            let tokens = f64::midpoint(self.output_tokens?, other.output_tokens?);
            let ms = |level: &Self| Some(level.ttft_ms.mean? + tokens * level.time_per_token_ms.mean?);
            Some(ms(self)? / ms(other)?)
        };
        at_equal_length().or_else(|| Some(self.latency_ms.mean? / other.latency_ms.mean?))
    }

    pub(crate) fn task_ms(&self) -> Option<f64> {
        self.agents.as_ref()?.task_ms.p50
    }
}
