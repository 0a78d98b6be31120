//! The figures of one level.

use crate::{AgentFigures, Distribution, ServerLoad};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tokenpace_base::Text;
use tokenpace_measure::{Problem, PromptCut};
use ts_rs::TS;

const NOTICEABLE_QUEUE_MS: f64 = 50.0;
/// With this share of its streams running, a level still had its load.
const NEARLY_ALL: f64 = 0.9;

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
    pub(crate) fn judged(&self) -> u32 {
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
