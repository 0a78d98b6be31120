//! A sweep while it runs.

use crate::{Level, Sweeps, collector::Report};
use serde::{Deserialize, Serialize};
use std::time::Instant;
use tokenpace_stats::median;
use ts_rs::TS;

/// The topic of the events whose data is a [`Live`].
pub const TOPIC: &str = "load";
const MOST_MOMENTS: usize = 240;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "LoadMoment")]
pub struct Moment {
    pub at_s: f64,
    pub in_flight: u32,
    /// The median of the requests that ended since the moment before.
    pub ttft_ms: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "LoadLive")]
pub struct Live {
    /// The finished levels.
    pub sweeps: Sweeps,
    /// The model under way, its level so far, and its course over time.
    pub lane: usize,
    pub level: Level,
    /// Null in a search, which cannot know.
    pub planned_levels: Option<usize>,
    /// Of this level, at its pace so far. The pace of a later level is what the sweep is there to find.
    pub seconds_left: Option<f64>,
    pub moments: Vec<Moment>,
}

impl Live {
    pub(crate) fn advance(&mut self, report: &Report, began: Instant) {
        let waits: Vec<f64> = report
            .samples
            .iter()
            .filter(|(sample, _)| sample.is_ok())
            .filter_map(|(sample, _)| sample.ttft_ms)
            .collect();
        self.level = report.level.clone().worded();
        // The first requests to end say little about the pace while the others that began with them are open.
        let Level { requests, planned_requests, concurrency, duration_s, .. } = self.level;
        self.seconds_left = (requests >= concurrency.max(1))
            .then(|| f64::from(planned_requests.saturating_sub(requests)) * duration_s / f64::from(requests));
        self.seconds_left = report.time_left.map(|left| left.as_secs_f64()).or(self.seconds_left);
        self.moments.push(Moment {
            at_s: began.elapsed().as_secs_f64(),
            in_flight: report.in_flight,
            ttft_ms: median(&waits),
        });
        self.moments.drain(..self.moments.len().saturating_sub(MOST_MOMENTS));
    }

    /// The finished levels together with the one under way.
    pub(crate) fn so_far(mut self) -> Sweeps {
        if let Some(model) = self.sweeps.models.get_mut(self.lane) {
            self.level.insert_into(&mut model.levels);
        }
        self.sweeps
    }
}
