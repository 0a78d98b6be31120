//! The one ranking of agent results: by what a task costs, with its waiting.

use crate::Facts;
use crate::options::ASKED_TOKENS;
use tokenpace_cost::Tokens;
use tokenpace_stats::median;

/// A reply shorter than this shows no pace of writing.
const FEWEST_TOKENS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Among the facts that were ranked.
    pub index: usize,
    /// A task's cost and the worth of its time.
    pub dollars: f64,
    /// Its price is unknown, so it has the others' median cost.
    pub is_price_assumed: bool,
}

/// Those that work, best first, with any whose calls are in doubt last. All should be of one context and number of steps.
pub fn rank(facts: &[&Facts], hour_worth: f64) -> Vec<Place> {
    let working = || facts.iter().enumerate().filter(|(_, facts)| facts.works == Some(true));
    let usual_cost = median(&working().filter_map(|(_, facts)| facts.cost_per_task).collect::<Vec<_>>());
    let most_written = working().filter_map(|(_, facts)| facts.written_tokens).fold(0.0, f64::max);
    let place = |(index, facts): (usize, &&Facts)| {
        let (more_s, more_dollars) = unwritten(facts, most_written);
        let seconds = facts.task_s? + more_s;
        let cost = facts.cost_per_task.or(usual_cost).unwrap_or(0.0) + more_dollars;
        let is_price_assumed = facts.cost_per_task.is_none() && usual_cost.is_some();
        Some((Place { index, dollars: cost + worth_of(seconds, hour_worth), is_price_assumed }, seconds))
    };
    let mut places: Vec<(Place, f64)> = working().filter_map(place).collect();
    places.sort_by(|a, b| a.0.dollars.total_cmp(&b.0.dollars).then(a.1.total_cmp(&b.1)));
    places.sort_by_key(|(place, _)| facts[place.index].has_doubtful_calls());
    places.into_iter().map(|(place, _)| place).collect()
}

pub(crate) fn worth_of(seconds: f64, hour_worth: f64) -> f64 {
    seconds * hour_worth / 3600.0
}

/// The seconds and dollars that a terse model saves on a task, beside one that writes `others` tokens a step.
pub(crate) fn unwritten(facts: &Facts, others: f64) -> (f64, f64) {
    let Some((written, time)) = facts.written_tokens.zip(facts.task_time).filter(|_| facts.is_terse) else {
        return (0.0, 0.0);
    };
    let missing = (others.min(ASKED_TOKENS.into()) - written).max(0.0);
    let writing_s = time.writing_s + if facts.usage.writes_unseen { time.waiting_s } else { 0.0 };
    // What is written is read again in each later step.
    let (steps, output) = (f64::from(facts.steps), missing * f64::from(facts.steps));
    let input = output * (steps - 1.0) / 2.0;
    let cached = (input * facts.cached_share.unwrap_or(0.0)) as u32;
    let tokens = Tokens { input: input as u32, cached, output: output as u32, ..Tokens::default() };
    (writing_s * missing / written.max(FEWEST_TOKENS), facts.usage.price.map_or(0.0, |price| price.of(tokens)))
}
