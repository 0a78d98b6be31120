//! The server's own queue and cache during a level.

use crate::prometheus::{Engine, Reading};
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, Unit, text};
use tokenpace_stats::{median, percentile};
use ts_rs::TS;

/// The knee goes by the slowest tenth of the requests, so this goes by the busiest tenth of the readings.
const BUSY: f64 = 0.9;
const FEWEST_READINGS: usize = 2;
const FULL: f64 = 0.95;

/// Other clients' requests count too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerLoad {
    pub engine: Engine,
    pub readings: u32,
    /// These three are the p90 of the readings.
    pub running: u32,
    pub waiting: u32,
    pub kv_cache_share: Option<f64>,
    /// How many ran while others waited, if it never ran more.
    pub slots: Option<u32>,
    /// Requests that were put back in the queue for want of KV cache.
    pub preemptions: Option<u32>,
    /// Of the level's prompt tokens.
    pub prefix_hit_share: Option<f64>,
}

impl ServerLoad {
    /// `around` are from before and after the level. A server that never showed a request is not the one that we loaded.
    pub fn of(readings: &[Reading], around: Option<(Reading, Reading)>) -> Option<Self> {
        let all = |of: fn(&Reading) -> Option<f64>| readings.iter().filter_map(of).collect::<Vec<_>>();
        let busy_count = |values: &[f64]| percentile(values, BUSY).map(|count| count.round() as u32);
        let running = all(|reading| Some(reading.running));
        let most_running = running.iter().copied().reduce(f64::max).filter(|most| *most > 0.0)?;
        let beside_a_queue = median(&all(|reading| (reading.waiting > 0.0).then_some(reading.running)));
        // A counter that fell has been reset by a restart.
        let growth = |of: fn(&Reading) -> Option<f64>| {
            around.and_then(|(before, after)| Some(of(&after)? - of(&before).unwrap_or(0.0))).filter(|it| *it >= 0.0)
        };
        let hits = growth(|reading| reading.cached_tokens).zip(growth(|reading| reading.prompt_tokens));
        (readings.len() >= FEWEST_READINGS).then_some(Self {
            engine: readings[0].engine,
            readings: readings.len() as u32,
            running: busy_count(&running)?,
            waiting: busy_count(&all(|reading| Some(reading.waiting)))?,
            kv_cache_share: percentile(&all(|reading| reading.kv_cache_share), BUSY),
            slots: (beside_a_queue == Some(most_running)).then_some(most_running as u32),
            preemptions: growth(|reading| reading.preemptions).map(|count| count as u32),
            prefix_hit_share: hits.map(|(cached, all)| cached / all).filter(|share| *share <= 1.0),
        })
    }

    /// Long prompts leave a good part of the cache free, and still no room for one more.
    fn is_out_of_cache(&self) -> bool {
        let one_more = if self.waiting > 0 { 1.0 / f64::from(self.running.max(1)) } else { 0.0 };
        let is_full = self.kv_cache_share.is_some_and(|share| share * (1.0 + one_more) >= FULL);
        // llama.cpp defers a request only for want of a slot, and counts idle slots' tokens as used.
        self.engine != Engine::LlamaCpp && (is_full || self.preemptions > Some(0))
    }

    pub(crate) fn shows_a_limit(&self) -> bool {
        self.waiting > 0 || self.is_out_of_cache()
    }

    /// What held requests up at that level.
    pub(crate) fn reason(&self, at: &Text) -> Text {
        let Self { running, waiting, .. } = self;
        let cache = self.kv_cache_share.map_or_else(Text::default, |share| {
            text!(", with {} of its KV cache in use", "，KV 缓存已用 {}", Unit::Share.format(share))
        });
        if self.is_out_of_cache() {
            let put_back = match self.preemptions {
                Some(count @ 1..) => text!(", and had to set {count} aside", "，另有 {count} 次请求被抢占"),
                _ => Text::default(),
            };
            text!(
                "The server's KV cache is full: at {at} it ran {running} while {waiting} waited{cache}{put_back}.",
                "服务器的 KV 缓存已满：{at}时，{running} 个请求在运行、{waiting} 个在等待{cache}{put_back}。"
            )
        } else if let Some(slots) = self.slots.filter(|_| *waiting > 0) {
            text!(
                "Requests wait for a free slot: at {at} the server ran {slots} while {waiting} waited{cache}.",
                "请求在等待空闲槽位：{at}时，服务器有 {slots} 个请求在运行、{waiting} 个在等待{cache}。"
            )
        } else if *waiting > 0 {
            text!(
                "Requests wait in the server's queue: at {at} it ran up to {running}, and up to {waiting} waited{cache}.",
                "请求在服务器的队列中等待：{at}时，最多 {running} 个在运行、{waiting} 个在等待{cache}。"
            )
        } else {
            text!(
                "The server has no queue: at {at} it ran {running}{cache}. So the limit is its computing speed, or lies in front of it.",
                "服务器没有排队：{at}时，{running} 个请求在运行{cache}。因此瓶颈是它的算力，或在请求到达它之前。"
            )
        }
    }
}
