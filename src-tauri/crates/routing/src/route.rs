//! Each endpoint's standing with its place in the route. The audit is the route of the default query.

use crate::candidate::{Candidate, Role};
use crate::profile::AGENT_PROFILE;
use crate::query::Query;
use crate::{checkups, profile, races, reasons};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::{Core, Standing};
use tokenpace_cost::Prices;
use tokenpace_measure::{Contender, Outcome, choose};
use tokenpace_quality::PassRates;
use ts_rs::TS;

/// In the error of a route that has no primary.
const MOST_REASONS: usize = 5;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Route {
    pub sentence: Text,
    pub caveat: Option<Text>,
    /// The `name` of one of `models`.
    pub primary: Option<String>,
    pub fallbacks: Vec<String>,
    pub weights: String,
    /// What an hour of waiting is worth, where the route goes by agent races.
    pub hour_worth: Option<f64>,
    /// It is for an agent, and its best model has not been raced.
    pub needs_race: bool,
    pub days: u32,
    pub simulated: bool,
    /// Whether these days hold simulated runs where the route is real, or real ones where it is simulated.
    pub has_other_kind: bool,
    /// The primary, the fallbacks in order, then the rest, best first.
    pub models: Vec<Candidate>,
    /// Every model that could back the primary up, in order, however few were asked for.
    #[serde(skip)]
    pub all_fallbacks: Vec<String>,
    /// Those that were not asked in these days.
    #[serde(skip)]
    pub stale: Vec<Candidate>,
}

impl Route {
    /// The primary, then the fallbacks. Fails where there is nothing that another program could use.
    pub(crate) fn chain(&self) -> Result<&[Candidate]> {
        if self.simulated {
            return Err(Error::invalid(text!(
                "The demo's models are simulated, so no other program can use them; test real ones first.",
                "演示模型是模拟的，其他程序无法使用；请先测试真实模型。"
            )));
        }
        if self.primary.is_some() {
            return Ok(&self.models[..=self.fallbacks.len()]);
        }
        let reasons = self.models.iter().take(MOST_REASONS).map(|it| text!("{}: {}", "{}：{}", it.name, it.reason));
        let rest = (self.models.len() > MOST_REASONS)
            .then(|| text!("`tokenpace route` lists the rest.", "其余模型见 `tokenpace route`。"));
        Err(Error::failed(reasons.chain(rest).fold(self.sentence.clone(), Text::then)))
    }
}

pub fn route(core: &Core, query: &Query) -> Result<Route> {
    query.check()?;
    let (profile, now) = (profile(core, &query.weights)?, Timestamp::now());
    let (mut prices, mut pass_rates) = (Prices::new(core), PassRates::new(core));
    let candidate = |standing: Standing| {
        Ok(Candidate {
            role: Role::Spare,
            reason: Text::default(),
            age_s: now.duration_since(standing.tested_at).as_secs().max(0),
            quality: standing.solved.clone().map(|solved| pass_rates.of(solved, &standing.model)),
            price: prices.at(&standing.model, &standing.url)?,
            agent: None,
            checkup: None,
            agent_place: None,
            dearness: None,
            standing,
        })
    };
    let standings = core.standings(query.simulated, query.days)?;
    let mut models = standings.into_iter().map(candidate).collect::<Result<Vec<_>>>()?;
    races::attach(core, &mut models)?;
    checkups::attach(core, &mut models)?;
    models.iter_mut().for_each(|model| model.role = bar(model, query).unwrap_or(Role::Spare));
    let is_for_agent = profile.name == AGENT_PROFILE;
    let hour_worth = (is_for_agent && models.iter().any(|model| model.agent.is_some() && !model.stale))
        .then(|| query.hour_worth.map_or_else(|| tokenpace_agent::hour_worth(core), Ok))
        .transpose()?;
    hour_worth.into_iter().for_each(|worth| races::place(&mut models, worth));
    let dearness = profile.regrade(models.iter_mut().map(|it| (&mut it.standing.summary, it.price.as_ref())).collect());
    models.iter_mut().zip(dearness.into_iter().flatten()).for_each(|(model, it)| model.dearness = Some(it));
    let (mut models, all_fallbacks) = arrange(models, query);
    reasons::explain(&mut models, query, hour_worth);
    let (stale, models): (Vec<_>, Vec<_>) = models.into_iter().partition(|model| model.role == Role::Stale);
    let named = |role| models.iter().filter(move |model| model.role == role).map(|model| model.name.clone());
    let since = now - SignedDuration::from_hours(24 * i64::from(query.days));
    let needs_race = is_for_agent && models.first().is_some_and(|first| first.agent.is_none());
    Ok(Route {
        sentence: reasons::sentence(&models, query),
        caveat: reasons::caveat(&models, query, needs_race, &core.names()?),
        primary: named(Role::Primary).next(),
        fallbacks: named(Role::Fallback).collect(),
        weights: profile.name,
        hour_worth,
        needs_race,
        days: query.days,
        simulated: query.simulated,
        has_other_kind: core.store().read(|db| db.has_runs(!query.simulated, since))?,
        models,
        all_fallbacks,
        stale,
    })
}

/// What keeps an endpoint out of the route, if anything does.
fn bar(standing: &Candidate, query: &Query) -> Option<Role> {
    let (summary, share) = (&standing.summary, standing.solved.as_ref().map(|solved| solved.share));
    if standing.stale {
        Some(Role::Stale)
    } else if query.excluded.contains(&standing.model) {
        Some(Role::Excluded)
    } else if standing.refusal.is_some() {
        Some(Role::Refusing)
    } else if summary.alive.is_none() {
        Some(Role::Untested)
    } else if summary.alive == Some(false) {
        Some(Role::Down)
    } else if standing.failing {
        Some(Role::Failing)
    } else if standing.checkup.iter().flat_map(|it| it.unaccepted()).any(|fault| fault.bars_route) {
        Some(Role::FailedCheckup)
    } else if query.quality_floor.is_some_and(|floor| share.is_none_or(|share| share + 1e-9 < floor)) {
        Some(Role::BelowFloor)
    } else if summary.outcome == Outcome::EndToEnd && standing.url.is_empty() {
        // No other program could be given its address.
        Some(Role::Ungraded)
    } else {
        None
    }
}

/// Gives the roles of those that nothing bars, and puts the primary and the fallbacks first. Also names all that
/// could be fallbacks.
fn arrange(models: Vec<Candidate>, query: &Query) -> (Vec<Candidate>, Vec<String>) {
    let contenders: Vec<Contender> = models.iter().map(Candidate::contender).collect();
    let wanted = models.iter().position(|model| query.primary.as_ref() == Some(&model.model));
    let choice = choose(&contenders, wanted);
    let fallbacks = choice.fallbacks.iter().take(query.fallbacks as usize).filter(|_| choice.primary.is_some());
    let chain: Vec<usize> = choice.primary.iter().chain(fallbacks).copied().collect();
    let role = |at: usize| match models[at].role {
        _ if choice.primary == Some(at) => Role::Primary,
        _ if chain.contains(&at) => Role::Fallback,
        Role::Spare if models[at].summary.grade.is_none() && models[at].agent_place.is_none() => Role::Ungraded,
        Role::Spare if contenders[at].is_broken() => Role::Broken,
        Role::Spare if !contenders[at].could_back_up() => Role::Weak,
        role => role,
    };
    let rest = choice.ranking.iter().filter(|at| !chain.contains(at));
    let order: Vec<(usize, Role)> = chain.iter().chain(rest).map(|&at| (at, role(at))).collect();
    let all_fallbacks = choice.fallbacks.iter().map(|&at| models[at].name.clone()).collect();
    let mut models: Vec<_> = models.into_iter().map(Some).collect();
    (order.into_iter().filter_map(|(at, role)| Some(Candidate { role, ..models[at].take()? })).collect(), all_fallbacks)
}
