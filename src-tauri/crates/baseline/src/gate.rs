//! A run held to its baseline, figure by figure.

use crate::figure::Figure;
use crate::timings::{ModelTimings, Stage};
use crate::{Timings, Work};
use serde::Serialize;
use std::str::FromStr;
use tokenpace_base::{Error, Text, text};
use tokenpace_measure::{Metric, ServerFacts};
use tokenpace_stats::{AgainstMargin, Delta, Interval, Shift, Typical};

const WIDEST_MARGIN: f64 = 1000.0;

/// How much worse a figure may be, in percent. One run cannot show drift, so this stands for it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Margin(pub(crate) f64);

#[derive(Debug, Serialize)]
pub struct Gate {
    pub(crate) id: String,
    pub(crate) margin_percent: Margin,
    pub(crate) figures: Vec<Row>,
    /// Those that the baseline has timings of, and the later run lacks.
    pub(crate) missing_models: Vec<String>,
    /// What qualifies the comparison.
    pub(crate) notes: Vec<Text>,
    #[serde(skip)]
    pub(crate) allows_missing: bool,
    #[serde(skip)]
    pub(crate) work: Work,
    #[serde(skip)]
    pub(crate) simulated: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Row {
    pub model: String,
    pub level: Option<f64>,
    pub figure: Figure,
    pub outcome: Outcome,
    pub before: f64,
    pub after: Option<f64>,
    pub ratio: Option<f64>,
    pub interval: Option<Interval>,
    pub difference: Option<Delta>,
    pub rounds_needed: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Within,
    Worse,
    TooFew,
    NoAnswer,
    /// It answered without this figure, or the sweep ended before this level.
    NotMeasured,
}

/// One of the baseline's figures, and where the later run would have it.
struct Pair<'a> {
    model: &'a ModelTimings,
    level: Option<f64>,
    figure: Figure,
    before: Typical,
    later: Option<&'a Stage>,
}

impl Default for Margin {
    fn default() -> Self {
        Self(20.0)
    }
}

impl FromStr for Margin {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let number = written.trim().trim_end_matches('%').trim().parse::<f64>().ok();
        // A bare 0.2 is far likelier to mean a fifth than a five-hundredth.
        let is_clear = |percent: f64| percent == 0.0 || percent >= 1.0 || written.contains('%');
        number.filter(|percent| (0.0..=WIDEST_MARGIN).contains(percent) && is_clear(*percent)).map(Self).ok_or_else(
            || {
                Error::invalid(text!(
                    "The margin is a percentage from 0 to {WIDEST_MARGIN}, such as 20.",
                    "容差是 0 到 {WIDEST_MARGIN} 之间的百分数，例如 20。"
                ))
            },
        )
    }
}

impl Gate {
    pub fn new(baseline: &Timings, later: &Timings, margin: Margin, allows_missing: bool) -> Self {
        let (mut pairs, mut notes, mut missing_models) = (Vec::new(), Vec::new(), Vec::new());
        for model in &later.models {
            let name = &model.name;
            let earlier = baseline.counterpart(model, later);
            let Some(earlier) = earlier.filter(|it| it.has_figures()) else {
                notes.push(text!("The baseline has no timings of {name}.", "基线中没有 {name} 的计时。"));
                continue;
            };
            if earlier.target != model.target {
                let other = earlier.target.full_name();
                notes.push(text!("{name} is compared with {other}.", "{name} 的比较对象是 {other}。"));
            }
            notes.extend(ServerFacts::change(name, earlier.server.as_ref(), model.server.as_ref()));
            pairs.extend(earlier.stages.iter().flat_map(|stage| Pair::all(stage, model, &later.work)));
        }
        let tested: Vec<_> = later.models.iter().filter_map(|model| baseline.counterpart(model, later)).collect();
        for earlier in baseline.models.iter().filter(|earlier| tested.iter().all(|it| it.target != earlier.target)) {
            let name = &earlier.name;
            notes.push(text!("{name} is in the baseline, but not in this run.", "{name} 在基线中，但不在本次运行中。"));
            missing_models.extend(earlier.has_figures().then(|| name.clone()));
        }
        let comparisons = pairs.iter().filter(|pair| pair.after().is_some()).count();
        Self {
            id: baseline.id.clone(),
            margin_percent: margin,
            figures: pairs.iter().map(|pair| pair.judge(margin, comparisons, &later.work)).collect(),
            missing_models,
            notes,
            allows_missing,
            work: later.work.clone(),
            simulated: later.simulated,
        }
    }

    /// A gate that could check nothing has not been passed.
    pub fn has_failed(&self) -> bool {
        self.figures.iter().any(Row::has_failed)
            || self.compared_nothing()
            || (self.is_partial() && !self.allows_missing)
    }

    pub(crate) fn compared_nothing(&self) -> bool {
        self.figures.iter().all(|row| row.after.is_none())
    }

    /// What was not measured may be just what got worse.
    pub(crate) fn is_partial(&self) -> bool {
        !self.missing_models.is_empty() || self.figures.iter().any(|row| row.outcome == Outcome::NotMeasured)
    }
}

impl Row {
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Worse | Outcome::NoAnswer)
    }
}

impl<'a> Pair<'a> {
    fn all(earlier: &Stage, model: &'a ModelTimings, work: &Work) -> Vec<Self> {
        let (level, later) = (earlier.level, model.stages.iter().find(|stage| stage.level == earlier.level));
        let is_wanted = later.is_some() || level.is_some_and(|level| work.plans(level) && !work.is_search());
        let pair = |&(figure, before): &(Figure, Typical)| Self { model, level, figure, before, later };
        let mut pairs: Vec<Self> = earlier.figures.iter().filter(|_| is_wanted).map(pair).collect();
        let is_of = |pair: &Self, metric| pair.figure == Figure::Metric(metric);
        if pairs.iter().any(|pair| is_of(pair, Metric::TtfaMs)) {
            pairs.retain(|pair| !is_of(pair, Metric::TtftMs));
        }
        pairs
    }

    fn after(&self) -> Option<Typical> {
        self.later?.figures.iter().find(|(figure, _)| *figure == self.figure).map(|(_, typical)| *typical)
    }

    fn judge(&self, margin: Margin, comparisons: usize, work: &Work) -> Row {
        let shift = self.after().map(|after| Shift::between(self.before, after, comparisons));
        // Replies that now reason up to the cap never begin their answer.
        let has_failed =
            self.later.is_some_and(|stage| stage.has_failed) || self.figure == Figure::Metric(Metric::TtfaMs);
        let (outcome, rounds_needed) = match shift.map(|shift| shift.against(margin.0 / 100.0, self.figure.better())) {
            Some(AgainstMargin::Within) => (Outcome::Within, None),
            Some(AgainstMargin::Worse) => (Outcome::Worse, None),
            Some(AgainstMargin::TooFew(needed)) => {
                (Outcome::TooFew, needed.and_then(|it| work.repeats_for(it, self.level)))
            }
            None if has_failed || self.model.stages.iter().all(|stage| stage.has_failed) => (Outcome::NoAnswer, None),
            None => (Outcome::NotMeasured, None),
        };
        Row {
            model: self.model.name.clone(),
            level: self.level,
            figure: self.figure,
            outcome,
            before: self.before.median,
            after: self.after().map(|after| after.median),
            ratio: shift.map(|shift| shift.ratio),
            interval: shift.and_then(|shift| shift.interval),
            difference: shift.map(|shift| shift.difference()),
            rounds_needed,
        }
    }
}
