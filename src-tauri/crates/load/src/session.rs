//! Runs a plan: one model after another, level by level.

use crate::{
    Level, Live, LoadPlan, Sweep, TOPIC,
    collector::{Collector, Report},
    driver::{Destination, Traffic},
    guard::PricedBudget,
    next_level,
    plan::Step,
    prompts::Prompts,
    record::{LaneRecord, SweepRecord},
    server_watch::ServerWatch,
    starts::Starts,
    stop::Stop,
    tally::Tally,
};
use std::{
    sync::{Arc, Mutex},
    time::Instant,
};
use tokenpace_agent::Script;
use tokenpace_base::Result;
use tokenpace_core::{Batch, Event, Lane, ModelResult, Runner, lock};
use tokenpace_cost::{Budget, Tariff};
use tokenpace_measure::{Problem, Protocol, Request, Status};

pub(crate) struct Session<'a> {
    pub runner: &'a Runner,
    pub plan: &'a LoadPlan,
    pub ladder: Vec<f64>,
    pub prompts: Prompts,
    pub script: Option<Arc<Script>>,
    pub state: Arc<Mutex<State>>,
    pub budget: Option<Arc<Budget>>,
    pub began: Instant,
}

/// What the session shares with the thread that collects a level's results.
pub(crate) struct State {
    /// The finished levels.
    record: SweepRecord,
    /// For their names.
    lanes: Vec<ModelResult>,
    live: Live,
}

impl State {
    pub fn new(runner: &Runner, plan: &LoadPlan) -> Self {
        let named = |lane: &Lane| ModelResult {
            target: lane.target.clone(),
            name: runner.name(lane),
            ..ModelResult::default()
        };
        let plan = LoadPlan { prompts: Vec::new(), ..plan.clone() };
        let models = vec![LaneRecord::default(); runner.lanes.len()];
        let record = SweepRecord { plan, models };
        Self { record, lanes: runner.lanes.iter().map(named).collect(), live: Live::default() }
    }
}

/// One model's part of a session.
struct ModelSession {
    destination: Arc<Destination>,
    prompts: Arc<Mutex<Prompts>>,
    latency_ms: Option<f64>,
    server: Option<ServerWatch>,
}

impl Session<'_> {
    /// Gives the reason if the sweep ends early by itself.
    pub async fn sweep(&self, lane: &Lane, tariff: Option<Tariff>) -> Result<Option<Stop>> {
        let (runner, plan) = (self.runner, self.plan);
        let sweeps = lock(&self.state).live.sweeps.clone();
        let planned_levels = (!plan.search).then_some(self.ladder.len());
        lock(&self.state).live = Live { sweeps, lane: lane.index, planned_levels, ..Live::default() };
        let access = match &lane.access {
            Ok(access) => access,
            Err(error) => return Ok(Some(Stop::Refused(Problem::NoAccess { error: error.message.clone() }))),
        };
        let budget = self.budget.clone().zip(tariff).map(|(budget, tariff)| PricedBudget { budget, tariff });
        if let Some(problem) = self.warm_up(lane, budget.as_ref()).await {
            return Ok(Some(problem));
        }
        let (stop, lag, timeout) = (runner.stop.clone(), runner.lag.clone(), runner.settings.timeout());
        let server = ServerWatch::find(access, &lane.target.model, &stop).await;
        let (endpoint, script) = (access.endpoint.clone(), self.script.clone());
        let destination = Destination {
            endpoint,
            model: lane.target.clone(),
            quirks: lane.quirks(),
            timeout,
            stop,
            lag,
            budget,
            script,
        };
        let prompts = Arc::new(Mutex::new(self.prompts.clone()));
        let mut model = ModelSession { destination: Arc::new(destination), prompts, latency_ms: None, server };
        if plan.fixes_replies() && !self.takes_fixed_replies(&model).await? {
            lock(&model.prompts).forces_replies = false;
        }

        for round in 1.. {
            let done = lock(&self.state).record.models[lane.index].levels.clone();
            let Some(next) = next_level(plan, &self.ladder, &done).filter(|_| !runner.stop.is_cancelled()) else {
                let failed =
                    done.last().filter(|last| last.mostly_failed() && !plan.search && done.len() < self.ladder.len());
                return Ok(failed.and_then(most_failed));
            };
            let mut step = plan.step(next);
            let batch = plan.batch(&lock(&model.prompts).batch, &step, round);
            lock(&model.prompts).prepare(batch);
            let (wanted, funded) = (step.concurrency, self.funded_streams(&model));
            let shortage = (funded < wanted).then_some(Stop::StreamsFunded(funded, wanted));
            if funded == 0 {
                return Ok(Some(Stop::SpendingCap));
            } else if shortage.is_some() {
                // The most that can be reached is measured in its place, unless that would be nothing new.
                if done.iter().any(|lighter| (f64::from(funded)..next).contains(&lighter.level)) {
                    return Ok(shortage);
                }
                step = plan.step(funded.into());
            }
            if plan.primes() {
                self.level(&model, Step { concurrency: 1, requests: 1, rate: None, lasts: None, ..step }, 0).await?;
            }
            let (level, stop) = self.level(&model, step, round).await?;
            model.latency_ms = level.latency_ms.p50;
            let searches_on =
                plan.search && level.meets_target == Some(false) && done.iter().any(|it| it.ttft_ms.count > 0);
            self.save(|lane| level.insert_into(&mut lane.levels)).await;
            if let Some(stop) = stop.filter(|stop| stop.is_final() || !searches_on).or(shortage) {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// How many streams of a concurrency sweep the spending cap covers at once.
    fn funded_streams(&self, model: &ModelSession) -> u32 {
        let budget =
            model.destination.budget.as_ref().filter(|_| matches!(self.plan.sweep, Sweep::Concurrency | Sweep::Agents));
        budget.map_or(u32::MAX, |budget| budget.room_for(&lock(&model.prompts).request(0)))
    }

    /// A ping loads the model and finds the request fields that it needs. Gives the reason if there is no use going on.
    async fn warm_up(&self, lane: &Lane, budget: Option<&PricedBudget>) -> Option<Stop> {
        let ping = self.plan.warm_up.then(|| Batch::ping(&self.runner.settings))?;
        let mut reservation = None;
        if let Some(budget) = budget {
            match budget.reserve(ping.request(0), || ()).await {
                Ok(reserved) => reservation = Some(reserved),
                Err(stop) => return Some(stop),
            }
        }
        // An agent's requests have further optional fields.
        let continues = self.script.is_some();
        let request = Request { continues, cache_key: continues.then(|| "ping".into()), ..ping.request(0).clone() };
        let sample = self.runner.ask(lane, ping.probe, ping.round, &request).await?.sample.sample;
        if let Some(reservation) = reservation {
            reservation.settle(&sample);
        }
        sample.problem.filter(|_| lane.has_ended()).map(|problem| Stop::Refused(*problem))
    }

    /// Most hosted APIs refuse a field that they do not know, which must not fail a whole level.
    async fn takes_fixed_replies(&self, model: &ModelSession) -> Result<bool> {
        let is_chat = model.destination.endpoint.protocol() == Protocol::Chat;
        let Some(trial) = self.plan.trial().filter(|_| is_chat) else { return Ok(is_chat) };
        let prompts = Arc::new(Mutex::new(Prompts::new(&trial)?));
        let trying = ModelSession { destination: model.destination.clone(), prompts, latency_ms: None, server: None };
        let (level, _) = self.level(&trying, trial.step(1.0), 0).await?;
        let refusals = [Status::Http(400), Status::Http(422), Status::ApiError];
        Ok(!refusals.iter().any(|status| level.errors_by_kind.contains_key(&status.to_string())))
    }

    /// Round 0 fills the prefix cache, so its samples are stored and its figures are not.
    async fn level(&self, model: &ModelSession, step: Step, round: u32) -> Result<(Level, Option<Stop>)> {
        lock(&model.prompts).is_priming = round == 0;
        let prompt_tokens = lock(&model.prompts).longest();
        let traffic = Traffic::new(step, model.prompts.clone());
        let collector = Collector {
            tally: Tally::new(self.plan, &step, round, prompt_tokens),
            round,
            report: Box::new(self.reporter()),
        };
        let starts = Starts::of(self.plan, &step, &model.destination.endpoint, model.latency_ms);
        let measuring = collector.measure(&model.destination, &traffic, starts);
        let (level, server) = match model.server.as_ref().filter(|_| round > 0) {
            Some(server) => server.during(measuring).await,
            None => (measuring.await, None),
        };
        let level = Level { server, ..level? };
        let stop = level.task_too_long().or(lock(&traffic.guard).stop.take());
        Ok((level, stop))
    }

    fn reporter(&self) -> impl FnMut(Report) -> Result<()> + Send + use<> {
        let (core, run, recorder) = (self.runner.core.clone(), self.runner.id.clone(), self.runner.recorder());
        let (state, began) = (self.state.clone(), self.began);
        move |report| {
            let State { record, live, .. } = &mut *lock(&state);
            let mut so_far = record.clone();
            if report.level.round > 0 {
                live.advance(&report, began);
                let data = serde_json::to_value(&*live).unwrap_or_default();
                core.emit(Event::Feature { run: Some(run.clone()), topic: TOPIC.into(), data });
                // The level so far is stored too, so that a killed sweep has the figures of the samples that it kept.
                report.level.insert_into(&mut so_far.models[live.lane].levels);
            }
            recorder.record(live.lane, &report.samples)?;
            recorder.set_detail(&so_far)
        }
    }

    /// Changes the present model's result and stores the whole, so that it outlives a crash.
    pub async fn save(&self, change: impl FnOnce(&mut LaneRecord)) {
        let record = {
            let State { record, lanes, live } = &mut *lock(&self.state);
            change(&mut record.models[live.lane]);
            live.sweeps = record.worded(lanes);
            record.clone()
        };
        self.runner.set_detail(&record).await;
    }
}

fn most_failed(level: &Level) -> Option<Stop> {
    level.errors_by_kind.values().max_by_key(|kind| kind.count)?.first.clone().map(|problem| Stop::MostFailed(*problem))
}
