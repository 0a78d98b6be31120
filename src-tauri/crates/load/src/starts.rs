//! When a level's requests start.

use crate::{Arrivals, LoadPlan, plan::Step};
use std::time::Duration;
use tokenpace_measure::Endpoint;

/// How a level's requests start.
#[derive(Clone, Copy)]
pub(crate) struct Starts {
    /// The streams' first requests are spread over this time.
    pub spread: Duration,
    pub arrivals: Arrivals,
    /// Near its limit a server's queue follows the gaps, so every model and run must get the same ones.
    pub seed: u32,
    pub connect_ahead: bool,
}

impl Starts {
    /// Spreads starts over a twentieth of the level's likely length, which costs its throughput no more than that.
    pub fn of(plan: &LoadPlan, step: &Step, endpoint: &Endpoint, likely_latency_ms: Option<f64>) -> Self {
        let (streams, requests) = (f64::from(step.concurrency), f64::from(step.requests));
        let by_length = likely_latency_ms.map(|ms| (ms * requests / streams / 20.0).min(ms / 2.0).min(1000.0));
        let spread_ms = by_length.unwrap_or(streams.min(250.0)).max(streams / 4.0);
        let spread_ms = step.lasts.map_or(spread_ms, |time| spread_ms.min(time.as_secs_f64() * 1e3 / 20.0));
        Self {
            spread: if plan.burst { Duration::ZERO } else { Duration::from_secs_f64(spread_ms / 1e3) },
            arrivals: plan.arrivals,
            seed: plan.seed,
            connect_ahead: plan.burst || endpoint.base().scheme() == "https",
        }
    }

    pub fn at_rate(self, rate: f64, requests: u32) -> impl Iterator<Item = Duration> {
        arrival_times(self.arrivals, rate, requests, fastrand::Rng::with_seed(self.seed.into()))
    }
}

/// Poisson gaps are scaled to their mean, so that a short level still has the rate that it is named after.
pub fn arrival_times(
    arrivals: Arrivals,
    rate: f64,
    requests: u32,
    random: fastrand::Rng,
) -> impl Iterator<Item = Duration> {
    let gaps = move || {
        let mut random = random.clone();
        (1..requests).map(move |_| if arrivals == Arrivals::Poisson { -(1.0 - random.f64()).ln() } else { 1.0 })
    };
    let scale = f64::from(requests.saturating_sub(1)) / rate / gaps().sum::<f64>();
    let later = gaps().scan(0.0, move |at, gap| {
        *at += gap * scale;
        Some(Duration::from_secs_f64(*at))
    });
    std::iter::once(Duration::ZERO).chain(later)
}
