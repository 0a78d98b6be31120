//! Runs a check-up.

use crate::checks::{Claims, Examination};
use crate::{Asker, Check, Fact, Finding, Options, Record, identity};
use futures_util::future::join_all;
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};
use tokenpace_base::Result;
use tokenpace_core::{Core, Lane, ModelRef, Plan, RunHandle, RunKind, Runner};
use tokenpace_cost::{Budget, Gate, Prices, SpendingCap, Tariff};

const EARLY: [Check; 7] = [
    Check::HiddenPrompt,
    Check::InputCount,
    Check::OutputCount,
    Check::Streaming,
    Check::Cap,
    Check::System,
    Check::Cache,
];
/// A refusal of these can pass for a missing model or a spent quota, which ends a model's part.
const LATE: [Check; 3] = [Check::Json, Check::Tools, Check::Context];
/// The findings so far are stored this often at most.
const STORING_INTERVAL: Duration = Duration::from_millis(500);

/// A reference that is not among the models joins them, for `identity` alone.
pub fn start(core: &Core, mut models: Vec<ModelRef>, options: Options) -> Result<RunHandle> {
    options.check(core, &models)?;
    let added = options.added_reference(core, &models)?;
    let is_reference_checked = added.is_none();
    models.extend(added);
    let (settings, requests_per_model) = (options.settings(), options.usual_workload().count());
    let plan = Plan { kind: RunKind::Checkup, models, settings, requests_per_model, monitor: None };
    core.start(plan, async move |runner| examine(runner, &options, is_reference_checked, &Gate::open()).await)
}

/// The whole check-up of a run's models.
pub async fn run_on(runner: &Runner, options: &Options, gate: &Gate<'_>) -> Result<()> {
    examine(runner, options, true, gate).await
}

/// What the run needs to look up before it asks.
struct Briefing {
    reference: Option<ModelRef>,
    /// By lane.
    models: Vec<(Option<Tariff>, Option<u32>)>,
}

fn brief(core: &Core, models: &[(ModelRef, String)], reference: Option<ModelRef>) -> Result<Briefing> {
    let mut prices = Prices::new(core);
    let known =
        |(model, url): &(ModelRef, String)| Ok((prices.at(model, url)?, prices.context_tokens(model).ok().flatten()));
    Ok(Briefing {
        models: models.iter().map(known).collect::<Result<_>>()?,
        reference: reference
            .map(|reference| core.checked_models(&[reference]))
            .transpose()?
            .and_then(|mut one| one.pop()),
    })
}

async fn examine(runner: &Runner, options: &Options, is_reference_checked: bool, gate: &Gate<'_>) -> Result<()> {
    let url = |lane: &Lane| lane.access.as_ref().map(|access| access.provider.url.clone()).unwrap_or_default();
    let models: Vec<_> = runner.lanes.iter().map(|lane| (lane.target.clone(), url(lane))).collect();
    let (core, reference) = (runner.core.clone(), options.reference.clone());
    let Some(briefing) = runner.off_thread(move || brief(&core, &models, reference)).await else { return Ok(()) };
    let reference = runner.lanes.iter().position(|lane| Some(&lane.target) == briefing.reference.as_ref());

    let priced = runner.lanes.iter().zip(&briefing.models);
    let tariffs = priced.filter_map(|(lane, (tariff, _))| Some((lane.target.clone(), tariff.clone()?))).collect();
    let cap = options.max_cost.map(Budget::new).transpose()?.map(|budget| SpendingCap { budget, tariffs });
    let gate = gate.within(cap.as_ref());
    let askers: Vec<Asker> = runner.lanes.iter().map(|lane| Asker::new(runner, lane, gate)).collect();
    let examinations: Vec<Examination> = (askers.iter().zip(&briefing.models))
        .map(|(asker, (tariff, context))| {
            let is_cheaper =
                |tariff: &Tariff| tariff.price.cached_input.is_some_and(|price| price < tariff.price.input);
            Examination::new(
                asker,
                Claims { is_cache_priced: tariff.as_ref().is_some_and(is_cheaper), context: *context },
            )
        })
        .collect();
    let checks = Check::ALL.into_iter().filter(|check| options.has(*check)).collect();
    let record = RefCell::new(Record::new(checks, reference, askers.len()));
    let notes = Notes { runner, askers: &askers, record, stored_at: Cell::new(Instant::now()) };
    notes.store().await;

    let run_checks = async |checks: &[Check]| {
        let of_lane = async |lane: &Lane| {
            let is_checked = is_reference_checked || Some(lane.index) != reference;
            for &check in checks.iter().filter(|check| is_checked && options.has(**check)) {
                notes.add(lane.index, check, examinations[lane.index].check(check, options.context).await).await;
            }
        };
        runner.by_host(async |lanes| drop(join_all(lanes.iter().map(|lane| of_lane(lane))).await)).await;
    };
    run_checks(&EARLY).await;
    if options.has(Check::Identity) {
        for (lane, fact) in identity::examine(runner, &askers, reference).await.into_iter().enumerate() {
            let fact = examinations[lane].against(&examinations[reference.unwrap_or(lane)], fact);
            notes.add(lane, Check::Identity, fact).await;
        }
    }
    run_checks(&LATE).await;
    notes.store().await;
    Ok(())
}

/// The run's record as it grows.
struct Notes<'a> {
    runner: &'a Runner,
    askers: &'a [Asker<'a>],
    record: RefCell<Record>,
    stored_at: Cell<Instant>,
}

impl Notes<'_> {
    async fn add(&self, lane: usize, check: Check, fact: Fact) {
        // A check that was stopped half way has found nothing.
        if self.runner.stop.is_cancelled() {
            return;
        }
        self.record.borrow_mut().findings[lane].push(Finding { check, fact });
        if self.stored_at.get().elapsed() >= STORING_INTERVAL {
            self.store().await;
        }
    }

    async fn store(&self) {
        self.stored_at.set(Instant::now());
        let mut record = self.record.borrow().clone();
        record.findings.iter_mut().for_each(|findings| findings.sort_by_key(|finding| finding.check));
        record.sent = self.askers.iter().map(|asker| asker.sent.borrow().clone()).collect();
        self.runner.set_detail(&record).await;
    }
}
