//! What the index keeps of a run.

use super::PromptId;
use crate::{Figure, TaskFigure};
use tokenpace_agent::Record;
use tokenpace_core::{Detail, ModelResult, Observation, Run, RunKind};
use tokenpace_cost::Tariff;
use tokenpace_measure::Outcome;

pub(crate) struct Filing {
    pub location: Option<String>,
    pub(super) kind: RunKind,
    pub(super) at: i64,
    pub(super) prompt: PromptId,
    pub(super) cap: u32,
    pub(super) lanes: Vec<LaneFiling>,
}

pub(super) struct LaneFiling {
    pub end_to_end: bool,
    pub served_model: Option<String>,
    /// `None` is a failed request.
    pub values: Box<[(Figure, Option<f64>)]>,
}

impl Filing {
    /// For a run that is about to be stored, so that it need not be read back. Other kinds depend on the store.
    pub fn ahead(run: &Run) -> Option<Self> {
        run.kind.policy().in_trends.then(|| Self::of(run, |_| None))
    }

    pub(super) fn of(run: &Run, mut tariff: impl FnMut(&ModelResult) -> Option<Tariff>) -> Self {
        let race = (run.kind == Record::KIND).then(|| run.detail::<Record>().ok()?).flatten();
        let lane = |(lane, result): (usize, &ModelResult)| {
            let mut values = Vec::new();
            if run.kind.policy().in_trends {
                for figure in Figure::all() {
                    values.extend(figure.values(result, run.settings.probes).into_iter().map(|value| (figure, value)));
                }
            } else if run.monitor.is_some() {
                // A monitor's task or check-up is no test, yet it shows whether the endpoint answered.
                let is_alive = Observation::of(run, result).alive();
                values.extend(is_alive.map(|is_alive| (Figure::ErrorRate, Some(f64::from(!is_alive)))));
            }
            if let Some(race) = &race {
                let facts = race.facts(lane, tariff(result).as_ref());
                values.extend(TaskFigure::ALL.into_iter().filter_map(|it| Some((Figure::Task(it), it.of(&facts)?))));
            }
            LaneFiling {
                end_to_end: run.settings.end_to_end || result.summary.outcome == Outcome::EndToEnd,
                served_model: result.summary.served_model.clone(),
                values: values.into(),
            }
        };
        Self {
            location: run.location.clone(),
            kind: run.kind,
            at: run.started_at.as_millisecond(),
            prompt: PromptId::of_run(run, race.as_ref()),
            cap: run.settings.cap(),
            lanes: run.models.iter().enumerate().map(lane).collect(),
        }
    }
}
