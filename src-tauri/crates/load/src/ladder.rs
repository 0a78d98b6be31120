//! Which level comes next, and what the finished ones say. Levels are given in rising order.

use crate::{Level, LoadPlan, agent_level::Strain, plan::MOST_HALVINGS};

/// A search ends when it has the answer to within this share.
const PRECISION: f64 = 0.05;
/// A smaller rise than this is noise, even where it doubles a tiny first-token time.
pub(crate) const LEAST_RISE_MS: f64 = 10.0;
/// Requests wait where the first-token time is this many times its best. One level alone must show more.
pub(crate) const WAITING: f64 = 1.5;
const WAITING_BEYOND_DOUBT: f64 = 2.0;
/// A server that more load brings less than this gain from was full already.
const SLIGHT_GAIN: f64 = 0.25;
/// With no other level to go by, the usual wait must be this share of the level, and long by any measure.
const BACKLOG_SHARE: f64 = 0.1;
const LEAST_BACKLOG_MS: f64 = 500.0;
/// Throughput has levelled off where it is this near its peak, although clearly more load was tried.
const NEAR_PEAK: f64 = 0.9;
const CLEARLY_MORE: f64 = 1.3;

pub fn next_level(plan: &LoadPlan, ladder: &[f64], done: &[Level]) -> Option<f64> {
    let Some(missed) = done.iter().find(|level| plan.search && level.meets_target != Some(true)) else {
        return ladder.get(done.len()).copied().filter(|_| !done.iter().any(Level::mostly_failed));
    };
    // A level that could not be judged gives no bound to search within.
    missed.meets_target?;
    let halvings = done.iter().filter(|level| !ladder.contains(&level.level)).count();
    let met = if plan.sweep.is_paced() { capacity(done)? } else { capacity(done).unwrap_or(0.0) };
    let middle = f64::midpoint(met, missed.level);
    let middle = if plan.sweep.is_paced() { (middle * 1e3).round() / 1e3 } else { middle.floor() };
    let is_open = met < middle && middle < missed.level && missed.level - met > PRECISION * met;
    (is_open && halvings < MOST_HALVINGS).then_some(middle)
}

/// The last level before requests clearly begin to wait, or most fail.
///
/// One stream too many makes only some requests wait, so it goes by p90. A queue does not go away under more load,
/// which tells it from a slow moment.
pub fn knee(levels: &[Level]) -> Option<f64> {
    (1..levels.len()).find_map(|next| {
        let (lighter, heavier) = levels.split_at(next);
        let last = lighter.last().filter(|last| !last.mostly_failed())?;
        let best_ms = lighter.iter().filter_map(|level| level.ttft_ms.p90).reduce(f64::min)?;
        let waits = |level: &Level, factor| match level.agents {
            _ if level.mostly_failed() => true,
            // Their tail is their cold first steps, whatever the load.
            Some(_) => Strain { level, lighter }.is_too_much(factor),
            None => tail_exceeds(level, best_ms, factor),
        };
        let lasts = heavier.iter().all(|level| waits(level, WAITING) || !level.is_whole());
        let is_repeated = heavier.iter().filter(|level| waits(level, WAITING)).count() > 1;
        (lasts && waits(&heavier[0], if is_repeated { WAITING } else { WAITING_BEYOND_DOUBT })).then_some(last.level)
    })
}

/// Whether the lowest level was past the knee already: some of its requests waited, and more load served little more.
pub fn is_saturated_at_lowest(levels: &[Level]) -> bool {
    let whole: Vec<&Level> = levels.iter().filter(|level| level.is_whole()).collect();
    let [lowest, .., highest] = whole[..] else { return whole.first().is_some_and(|only| has_backlog(only)) };
    let peak = whole.iter().filter_map(|level| level.requests_per_s).fold(0.0, f64::max);
    let more_load = highest.level / lowest.level - 1.0;
    let unqueued_ms = lowest.unqueued_ttft_ms.or(lowest.fastest_ttft_ms);
    lowest.concurrency > 1
        && unqueued_ms.is_some_and(|ms| tail_exceeds(lowest, ms, WAITING))
        && lowest.requests_per_s.is_some_and(|served| peak / served - 1.0 < SLIGHT_GAIN.min(more_load / 2.0))
}

/// Hidden reasoning, and replies that come whole, make waits differ without a queue.
fn has_backlog(level: &Level) -> bool {
    let is_streamed = level.reasoned_unseen == 0 && 2 * level.time_per_token_ms.count > level.ttft_ms.count;
    let is_long = |(queue_ms, wait_ms): (f64, f64)| {
        let least_ms = LEAST_BACKLOG_MS.max(BACKLOG_SHARE * level.duration_s * 1e3);
        queue_ms >= least_ms.max(WAITING_BEYOND_DOUBT * (wait_ms - queue_ms))
    };
    level.concurrency > 1 && is_streamed && level.usual_queue_ms().zip(level.ttft_ms.p50).is_some_and(is_long)
}

fn tail_exceeds(level: &Level, best_ms: f64, factor: f64) -> bool {
    level.ttft_ms.p90.is_some_and(|ms| ms >= (factor * best_ms).max(best_ms + LEAST_RISE_MS))
}

/// Of pairs of a level and its throughput, the first that more load hardly improves on.
pub fn plateau(speeds: &[(f64, f64)]) -> Option<(f64, f64)> {
    let (peak, (highest, _)) = (speeds.iter().map(|(_, speed)| *speed).reduce(f64::max)?, speeds.last()?);
    speeds.iter().copied().find(|(level, speed)| *speed >= NEAR_PEAK * peak && CLEARLY_MORE * level <= *highest)
}

/// The highest level that met the target with all below it. A level that was cut short proves nothing.
pub fn capacity(levels: &[Level]) -> Option<f64> {
    let met = |level: &&Level| level.meets_target == Some(true) && level.is_whole();
    levels.iter().take_while(met).last().map(|level| level.level)
}
