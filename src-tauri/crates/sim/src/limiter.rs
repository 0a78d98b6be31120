//! A sliding-window request limit.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

#[derive(Default)]
pub(crate) struct Limiter {
    admitted: VecDeque<Instant>,
}

impl Limiter {
    /// Whether the request may pass, and the headers that describe the limit.
    pub fn admit(&mut self, limit: usize, window: Duration, now: Instant) -> (bool, Vec<(String, String)>) {
        self.admitted.retain(|&at| now - at < window);
        let passes = self.admitted.len() < limit;
        if passes {
            self.admitted.push_back(now);
        }
        let reset_ms = self.admitted.front().map_or(window, |&oldest| oldest + window - now).as_millis() + 1;
        let mut headers = vec![
            ("x-ratelimit-limit-requests".into(), limit.to_string()),
            ("x-ratelimit-remaining-requests".into(), (limit - self.admitted.len()).to_string()),
            ("x-ratelimit-reset-requests".into(), format!("{reset_ms}ms")),
        ];
        if !passes {
            headers.push(("retry-after".into(), (reset_ms as f64 / 1000.0).to_string()));
        }
        (passes, headers)
    }
}
