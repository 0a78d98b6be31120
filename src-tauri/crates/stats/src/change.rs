//! Finds lasting changes in a series of checks.
//!
//! Each check is compared with the same time of day on earlier days, so a daily rhythm cancels out. The surprises,
//! each limited so that no outlier counts for much, add up (a CUSUM) until they are too many to be chance. Only
//! earlier checks are ever consulted: a change that was reported stays reported as the series grows.

use crate::noise::Noise;
use crate::percentile_of_sorted;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
const REFERENCE_DAYS: usize = 7;
/// How many seconds from the same time of day a reference check may be.
const SAME_TIME: i64 = 4_000;
/// The checks that establish a level.
const BASELINE: usize = 5;
/// The checks from which the size of a change is taken.
const SETTLING: usize = 16;
/// Smaller changes are real at times, but nobody would act on them.
const LEAST_RATIO: f64 = 1.35;
/// Until the rhythm is known, only a jump of this size is told apart from it.
const SUDDEN_RATIO: f64 = 1.6;
/// The same where the checks lie hours apart within a day, which gives a rhythm the most room.
const SUDDEN_RATIO_OVER_HOURS: f64 = 1.85;
/// In units of noise: what a check must exceed to count, the most that it counts, and the sum that is a change.
const ALLOWANCE: f64 = 1.0;
const MOST_SURPRISE: f64 = 2.0;
const ALARM: f64 = 3.1;

/// A positive figure and when it was measured, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    pub at: i64,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The index of the first check at the new level.
    pub since: usize,
    /// The index of the check that made it certain.
    pub noticed: usize,
    /// What was usual at those hours, and what it became.
    pub before: f64,
    pub after: f64,
}

/// The changes in checks that are in order of time, oldest first.
pub fn find_changes(checks: &[Check]) -> Vec<Change> {
    let mut watch = Watch::default();
    for (index, check) in checks.iter().enumerate().filter(|(_, check)| check.value > 0.0 && check.value.is_finite()) {
        watch.take(index, *check);
    }
    watch.changes
}

/// A check in logarithms. `usual` is what earlier checks predict, leaving out `level`: the sum of the changes so far.
struct Seen {
    index: usize,
    at: i64,
    log: f64,
    usual: f64,
    knows_rhythm: bool,
    level: f64,
}

/// The surprises in one direction since they last added up to nothing.
#[derive(Clone, Copy, Default)]
struct Excursion {
    start: usize,
    sum: f64,
}

#[derive(Default)]
struct Watch {
    seen: Vec<Seen>,
    /// For each earlier day, the first check that is not before this time of day.
    day_cursors: [usize; REFERENCE_DAYS],
    noise: Noise,
    excursions: [Excursion; 2],
    level: f64,
    /// Where the present level began, and the level before it.
    last_step: Option<(usize, f64)>,
    changes: Vec<Change>,
}

impl Watch {
    fn take(&mut self, index: usize, check: Check) {
        let (now, log) = (self.seen.len(), check.value.ln());
        let rhythm = self.same_time_on_earlier_days(check.at);
        let usual = rhythm.or_else(|| self.lately()).unwrap_or(log);
        self.seen.push(Seen { index, at: check.at, log, usual, knows_rhythm: rhythm.is_some(), level: self.level });
        let surprise = log - usual - self.level;
        // The latest checks may be the start of a change, which must not pass for noise.
        if now > BASELINE {
            let earlier = &self.seen[now - BASELINE];
            self.noise.learn(earlier.log - earlier.usual - earlier.level);
        }
        let (noise, alarm) = (self.noise.unit(), self.alarm());
        if now >= BASELINE {
            for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                let excursion = &mut self.excursions[side];
                if excursion.sum == 0.0 {
                    excursion.start = now;
                }
                let counted = (sign * surprise / noise).clamp(-MOST_SURPRISE / 4.0, MOST_SURPRISE);
                excursion.sum = (excursion.sum + counted - ALLOWANCE).max(0.0);
                if excursion.sum >= alarm {
                    let start = excursion.start;
                    self.excursions = Default::default();
                    return self.judge(start, sign);
                }
            }
        }
        if self.excursions.iter().all(|excursion| excursion.sum == 0.0) {
            self.settle();
        }
    }

    /// More checks a day give chance more tries. False alarms fall by a factor of e² with each unit of the sum.
    fn alarm(&self) -> f64 {
        let checks_an_hour = (self.seen.len() - self.day_cursors[0]) as f64 / 24.0;
        ALARM + checks_an_hour.clamp(1.0, 12.0).ln() / 2.0
    }

    fn same_time_on_earlier_days(&mut self, at: i64) -> Option<f64> {
        let mut nearest = Vec::with_capacity(REFERENCE_DAYS);
        for (days, cursor) in (1..).zip(&mut self.day_cursors) {
            let then = at - days * DAY;
            while self.seen.get(*cursor).is_some_and(|seen| seen.at < then) {
                *cursor += 1;
            }
            let around = cursor.saturating_sub(1)..self.seen.len().min(*cursor + 1);
            let closest = around.min_by_key(|index| (self.seen[*index].at - then).abs());
            nearest.extend(closest.filter(|index| (self.seen[*index].at - then).abs() <= SAME_TIME).map(|i| (i, then)));
        }
        // A few days are too noisy a reference alone, so their neighbouring checks join them.
        let reach = (REFERENCE_DAYS - nearest.len()) / 2;
        let references = nearest.iter().flat_map(|(index, then)| {
            let neighbours = &self.seen[index.saturating_sub(reach)..self.seen.len().min(index + reach + 1)];
            neighbours.iter().filter(move |seen| (seen.at - then).abs() <= SAME_TIME)
        });
        middle(references.map(|seen| seen.log - seen.level), 3)
    }

    /// The latest checks that are not part of an excursion.
    fn lately(&self) -> Option<f64> {
        let open = self.excursions.iter().filter(|excursion| excursion.sum > 0.0);
        let end = open.map(|excursion| excursion.start).min().unwrap_or(self.seen.len());
        middle(self.seen[..end].iter().rev().take(7).map(|seen| seen.log - seen.level), 1)
    }

    fn judge(&mut self, start: usize, sign: f64) {
        let step_of = |seen: &Seen| sign * (seen.log - seen.usual - self.level);
        let Some(step) = middle(self.seen[start..].iter().map(step_of), 1) else { return };
        // Noise just before a change starts the excursion early.
        let start = start + self.seen[start..].iter().take_while(|seen| step_of(seen) < step / 2.0).count();
        let (earlier, moved) = self.seen.split_at(start);
        let (Some(after), Some(usual)) =
            (middle(moved.iter().map(|seen| seen.log), 1), middle(moved.iter().map(|seen| seen.usual), 1))
        else {
            return;
        };
        let differs_from_last = |count, ratio: f64| {
            middle(earlier.iter().rev().take(count).map(|seen| seen.log - seen.level + self.level), 1)
                .is_some_and(|before| sign * (after - before) >= ratio.ln())
        };
        let is_change = if moved[0].knows_rhythm {
            // Where today stayed as it was, it is the earlier days that were unusual.
            differs_from_last(BASELINE, LEAST_RATIO) || differs_from_last(200, LEAST_RATIO)
        } else {
            let span = moved[moved.len() - 1].at - self.seen[start.saturating_sub(BASELINE)].at;
            let ratio = if (3 * HOUR..DAY).contains(&span) { SUDDEN_RATIO_OVER_HOURS } else { SUDDEN_RATIO };
            differs_from_last(BASELINE, ratio) || self.last_step.is_some()
        };
        if step < LEAST_RATIO.ln() || !is_change {
            return;
        }
        let before = (usual + self.level).exp();
        let noticed = moved[moved.len() - 1].index;
        self.changes.push(Change { since: moved[0].index, noticed, before, after: before * (sign * step).exp() });
        self.step_to(start, self.level + sign * step);
    }

    fn step_to(&mut self, start: usize, level: f64) {
        let is_back = |(began, former): &(usize, f64)| {
            (level - former).abs() < (self.level - former).abs() / 2.0
                && self.seen[start].at - self.seen[*began].at < DAY
        };
        // A spell that passed within a day may be the rhythm, so it joins the references as it was measured.
        let (from, level, last_step) = match self.last_step.filter(is_back) {
            Some((began, former)) => (began, former, None),
            None => (start, level, Some((start, self.level))),
        };
        self.last_step = last_step;
        self.set_level(from, level);
    }

    /// Measures the newest change again as more checks follow it.
    fn settle(&mut self) {
        let Some((began, former)) = self.last_step.filter(|(began, _)| self.seen.len() - began <= SETTLING) else {
            return;
        };
        let level = middle(self.seen[began..].iter().map(|seen| seen.log - seen.usual), 1).unwrap_or(self.level);
        if let Some(change) = self.changes.last_mut() {
            change.after = change.before * (level - former).exp();
        }
        self.set_level(began, level);
    }

    fn set_level(&mut self, from: usize, level: f64) {
        self.level = level;
        self.seen[from..].iter_mut().for_each(|seen| seen.level = level);
    }
}

/// The median, if there are at least `least` values.
fn middle(values: impl Iterator<Item = f64>, least: usize) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    percentile_of_sorted(&values, 0.5).filter(|_| values.len() >= least)
}
