//! The demo's cast.

use crate::{Failure, Model, Request, default_reply};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Seven models whose characters earn different grades in a default run of about 30 s.
pub fn demo_models() -> Vec<Model> {
    let model = |id: &str, first_token_ms: u32, interval_ms: u32| {
        let seed = u64::from(first_token_ms);
        Model::new(id).first_token_ms(first_token_ms).interval_ms(interval_ms).jitter(0.08, seed).prefill_ms(0.04)
    };
    vec![
        model("quick", 180, 7).prefix_cache(),
        model("slow-start", 3300, 11),
        model("freezes", 350, 8).freeze(30, 2300).freeze(100, 3100),
        model("thinks-first", 300, 14).reasoning(165),
        model("buffers", 600, 31).buffered(),
        model("flaky", 1200, 18).fail_when(every_other_probe()),
        model("ignores-format", 450, 9).reply(|request| {
            default_reply(&Request { prompt: request.prompt.replace("Summary:", ""), ..Request::default() })
        }),
    ]
}

/// Spares pings, so that exactly half of a run's scored requests fail.
fn every_other_probe() -> impl Fn(u64, &Request) -> Option<Failure> {
    const PATTERN: [Option<Failure>; 6] =
        [None, Some(Failure::Status(500)), None, Some(Failure::Cut), None, Some(Failure::ErrorEvent)];
    let probes = AtomicUsize::new(0);
    move |_, request| match request.is_ping() {
        true => None,
        false => PATTERN[probes.fetch_add(1, Ordering::Relaxed) % PATTERN.len()],
    }
}
