//! A stored race, priced and ranked.

use crate::lead::Contender;
use crate::options::HOUR_WORTH;
use crate::sentence::sentence;
use crate::{Facts, Options, Place, Record, Trace, rank, why_behind};
use serde::Serialize;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::{Core, ModelRef, Run, RunState};
use tokenpace_cost::{Tariff, tariffs_of_run};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "AgentRace")]
pub struct Race {
    pub options: Options,
    /// In the order of the run's models.
    pub models: Vec<Entrant>,
    /// Places in `models`: those that work, best first, and then the rest.
    pub order: Vec<usize>,
    pub primary: Option<usize>,
    /// The primary's lead over every other model is beyond chance.
    pub decided: bool,
    pub sentence: Text,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Entrant {
    pub target: ModelRef,
    pub name: String,
    pub facts: Facts,
    /// What it is ranked by: a task's cost and the worth of its time.
    pub dollars: Option<f64>,
    /// Why it is not the primary.
    pub reason: Option<Text>,
    pub remarks: Vec<Text>,
    #[serde(skip)]
    pub trace: Trace,
    #[serde(skip)]
    pub(crate) tariff: Option<Tariff>,
}

impl Race {
    pub fn of(core: &Core, run: &Run) -> Result<Self> {
        Ok(Self::priced(run, run.detail()?.unwrap_or_default(), tariffs_of_run(core, run)?))
    }

    /// `tariffs` are in the order of the run's models.
    pub fn priced(run: &Run, Record { options, traces }: Record, tariffs: Vec<Option<Tariff>>) -> Self {
        let (hour_worth, mut traces) = (options.hour_worth, traces.into_iter());
        let mut models = Vec::new();
        for (result, tariff) in run.models.iter().zip(tariffs) {
            let trace = traces.next().unwrap_or_default();
            let facts = Facts::of(&options, &trace, tariff.as_ref());
            let (target, name, reason, remarks) =
                (result.target.clone(), result.name.clone(), facts.trouble(), facts.remarks());
            models.push(Entrant { target, name, facts, dollars: None, reason, remarks, trace, tariff });
        }
        let places = rank(&models.iter().map(|model| &model.facts).collect::<Vec<_>>(), hour_worth);
        let primary = places.first().map(|place| place.index);
        for place in &places {
            let best = primary.filter(|best| *best != place.index);
            let reason = best.map(|best| why_behind(&models[place.index].facts, &models[best].facts, hour_worth));
            (models[place.index].dollars, models[place.index].reason) = (Some(place.dollars), reason);
        }

        // Those whose calls are in doubt are no rivals of one whose calls are not.
        let is_doubtful = |place: &Place| models[place.index].facts.has_doubtful_calls();
        let (rivals, passed_over) =
            places.split_at(places.partition_point(|it| is_doubtful(it) == is_doubtful(&places[0])));
        let cheaper = passed_over.first().filter(|it| it.dollars < places[0].dollars);
        let doubts = places.first().into_iter().chain(cheaper).filter_map(|place| {
            let (name, doubt) = (&models[place.index].name, models[place.index].facts.doubt()?);
            Some(text!("{name} {doubt}.", "{name} {doubt}。"))
        });
        let doubts: Vec<Text> = doubts.collect();

        let mut contenders = rivals.iter().map(|&place| {
            let Entrant { trace, facts, tariff, .. } = &models[place.index];
            Contender { trace, facts, tariff: tariff.as_ref(), place }
        });
        let close = contenders.next().and_then(|best| contenders.find(|other| !best.surely_leads(other, hour_worth)));
        let close = close.map(|contender| contender.place.index);
        let mut order: Vec<usize> = places.iter().map(|place| place.index).collect();
        order.extend((0..models.len()).filter(|index| models[*index].dollars.is_none()));
        Self {
            decided: primary.is_some()
                && close.is_none()
                && cheaper.is_none()
                && models.iter().all(|model| model.facts.works.is_some()),
            sentence: doubts.into_iter().fold(sentence(&models, rivals, close), Text::then),
            options,
            models,
            order,
            primary,
        }
    }

    pub fn ranked(&self) -> impl Iterator<Item = &Entrant> {
        self.order.iter().map(|index| &self.models[*index])
    }
}

/// Ranks a race that has ended by another worth of an hour, which later races and the route then use too.
pub fn rerank(core: &Core, id: &str, hour_worth: f64) -> Result<()> {
    let run = core.run_in_brief(id)?;
    if run.state == RunState::Running {
        return Err(Error::invalid(text!("The race is still going.", "测试仍在进行。")));
    }
    Options { hour_worth, ..Options::default() }.check()?;
    let mut record: Record = run.detail()?.unwrap_or_default();
    record.options.hour_worth = hour_worth;
    // Playing with the demo must not move a real route.
    if !run.simulated {
        core.set_setting(HOUR_WORTH, &hour_worth.into())?;
    }
    core.amend_detail(&run.id, &record)
}
