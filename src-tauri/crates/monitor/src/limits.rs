//! A monitor's own limits, and when passing one is told.

use crate::alert::Change;
use crate::streak::Streak;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::Probes;
use tokenpace_measure::{Metric, Sample};
use tokenpace_stats::median;
use ts_rs::TS;

/// One slow request is no news.
const TELLING_CHECKS: u32 = 2;
/// A day in seconds, and more tokens a second than any model writes.
const LARGEST: f64 = 86_400.0;

/// Null is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "MonitorLimits")]
pub struct Limits {
    pub max_first_answer_s: Option<f64>,
    pub max_latency_s: Option<f64>,
    pub min_tokens_per_s: Option<f64>,
}

/// A check's figure beside its limit, both in the metric's unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub metric: Metric,
    pub value: f64,
    pub limit: f64,
}

/// Where a model stands with each limit.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LimitWatch(BTreeMap<Metric, Streak>);

impl Limits {
    fn each(&self) -> impl Iterator<Item = (Metric, f64)> {
        [
            (Metric::TtfaMs, self.max_first_answer_s.map(|seconds| seconds * 1e3)),
            (Metric::LatencyMs, self.max_latency_s.map(|seconds| seconds * 1e3)),
            (Metric::DecodeTokensPerS, self.min_tokens_per_s),
        ]
        .into_iter()
        .filter_map(|(metric, limit)| Some((metric, limit?)))
    }

    pub(crate) fn check(&self, probes: Probes) -> Result<()> {
        let mut given = [self.max_first_answer_s, self.max_latency_s, self.min_tokens_per_s].into_iter().flatten();
        if !given.all(|limit| limit > 0.0 && limit <= LARGEST) {
            return Err(Error::invalid(text!(
                "A limit must be above 0 and at most {LARGEST}; times are in seconds.",
                "限值必须大于 0 且不超过 {LARGEST}；时间以秒计。"
            )));
        }
        if probes == Probes::Ping && self.each().any(|(metric, _)| metric != Metric::TtfaMs) {
            return Err(Error::invalid(text!(
                "A ping is too short to have a latency or a speed; check with a stream, or limit only the first answer.",
                "连通检查太短，没有总耗时和速度可言；请改用流式检查，或只限制首个回答。"
            )));
        }
        Ok(())
    }

    /// Such as "first answer at most 2.00 s".
    pub(crate) fn describe(&self) -> Vec<Text> {
        let describe = |(metric, limit): (Metric, f64)| {
            let (label, limit) = (metric.label().in_sentence(), metric.unit().format(limit));
            match metric.higher_is_better() {
                true => text!("{label} at least {limit}", "{label}不低于 {limit}"),
                false => text!("{label} at most {limit}", "{label}不超过 {limit}"),
            }
        };
        self.each().map(describe).collect()
    }

    /// The medians of a check's timed samples, for the limits that they say something of.
    pub(crate) fn read(&self, timed: &[&Sample]) -> Vec<Reading> {
        let read = |(metric, limit): (Metric, f64)| {
            let value = |sample: &&Sample| match metric {
                // A reply that reasoned to its end had not begun to answer by then.
                Metric::TtfaMs => sample.ttfa_ms.or(sample.latency_ms.filter(|ms| *ms > limit)),
                _ => metric.of(sample),
            };
            Some(Reading { metric, limit, value: median(&timed.iter().filter_map(value).collect::<Vec<_>>())? })
        };
        self.each().filter_map(read).collect()
    }
}

impl Reading {
    pub(crate) fn is_past(&self) -> bool {
        if self.metric.higher_is_better() { self.value < self.limit } else { self.value > self.limit }
    }

    /// Such as "first answer 3.10 s, where the limit is 2.00 s".
    pub(crate) fn describe(&self) -> Text {
        let label = self.metric.label().in_sentence();
        let [value, limit] = [self.value, self.limit].map(|figure| self.metric.unit().format(figure));
        text!("{label} {value}, where the limit is {limit}", "{label} {value}，限值为 {limit}")
    }
}

impl LimitWatch {
    /// The limits that it has been told to be past.
    pub fn passed(&self, limits: &Limits) -> Limits {
        let is_past = |metric| self.0.get(&metric).is_some_and(|told| told.is_bad);
        Limits {
            max_first_answer_s: limits.max_first_answer_s.filter(|_| is_past(Metric::TtfaMs)),
            max_latency_s: limits.max_latency_s.filter(|_| is_past(Metric::LatencyMs)),
            min_tokens_per_s: limits.min_tokens_per_s.filter(|_| is_past(Metric::DecodeTokensPerS)),
        }
    }

    pub fn take(&mut self, limits: &Limits, readings: &[Reading]) -> Vec<Change> {
        self.0.retain(|watched, _| limits.each().any(|(metric, _)| metric == *watched));
        let take = |reading: &Reading| {
            let turns = self.0.entry(reading.metric).or_default().turns(reading.is_past(), TELLING_CHECKS);
            turns.then(|| if reading.is_past() { Change::PastLimit(*reading) } else { Change::WithinLimit(*reading) })
        };
        readings.iter().filter_map(take).collect()
    }
}
