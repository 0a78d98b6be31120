//! The time for which a timed level keeps its streams busy.
//!
//! Requests that are open at its end are left to finish, or the slow ones would be missing from the times. But the
//! load dwindles meanwhile, so throughput counts only what arrived within the time. Where that is short beside a
//! reply, it is mostly the first wait, and the whole level tells more. Both err low, so the higher one stands.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokenpace_measure::Exchange;

/// What arrived after a level's time. A request counts by the share of its text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overrun {
    pub requests: f64,
    pub tokens: f64,
    pub good: f64,
}

pub(crate) struct LevelClock {
    pub length: Duration,
    began: OnceLock<Instant>,
    /// The streams were still going when the time was up.
    has_closed: AtomicBool,
    started: AtomicU32,
}

impl LevelClock {
    pub fn new(length: Duration) -> Self {
        Self { length, began: OnceLock::new(), has_closed: false.into(), started: 0.into() }
    }

    pub fn open(&self, began: Instant) {
        self.began.get_or_init(|| began);
    }

    pub fn left(&self) -> Duration {
        self.length.saturating_sub(self.began.get().map_or(Duration::ZERO, Instant::elapsed))
    }

    /// Asked by a stream that would go on.
    pub fn has_time(&self) -> bool {
        let is_up = self.left().is_zero();
        self.has_closed.fetch_or(is_up, Relaxed);
        !is_up
    }

    pub fn note_start(&self) {
        self.started.fetch_add(1, Relaxed);
    }

    pub fn has_closed(&self) -> bool {
        self.has_closed.load(Relaxed)
    }

    /// Until the time is up there is always one more to come, so a level that breaks off is not whole.
    pub fn planned_requests(&self) -> u32 {
        let to_come = u32::from(!self.has_closed());
        self.started.load(Relaxed) + to_come
    }

    /// The share of a reply's text that arrived in time, where the last of it came at `ended`.
    pub fn share_of(&self, exchange: &Exchange, ended: Duration) -> f64 {
        let (late_ms, chunks) = (ended.saturating_sub(self.length).as_secs_f64() * 1e3, &exchange.reply.chunks);
        let Some(last) = chunks.last().filter(|_| late_ms > 0.0) else { return 1.0 };
        let chars_until = |ms: f64| -> f64 {
            chunks.iter().take_while(|chunk| chunk.at_ms <= ms).map(|chunk| f64::from(chunk.chars)).sum()
        };
        chars_until(last.at_ms - late_ms) / chars_until(last.at_ms).max(1.0)
    }
}
