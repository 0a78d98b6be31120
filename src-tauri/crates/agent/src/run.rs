//! Runs a race: each task on every model, before the next task.

use crate::task::ping;
use crate::{Ending, Options, Record, Script, Trace, run_task};
use futures_util::{StreamExt, stream};
use std::cell::RefCell;
use tokenpace_base::Result;
use tokenpace_core::{Core, Lane, ModelRef, Plan, RunHandle, RunKind, Runner};
use tokenpace_cost::{Budget, Gate, Prices, SpendingCap};

pub fn start_race(core: &Core, models: Vec<ModelRef>, options: Options) -> Result<RunHandle> {
    options.check()?;
    let cap = options.max_cost.map(|dollars| spending_cap(core, &models, dollars)).transpose()?;
    let plan = Plan::new(RunKind::Agent, models, options.settings());
    core.start(Plan { requests_per_model: options.requests_per_model(), ..plan }, async move |runner| {
        race(runner, &options, &Gate::open().within(cap.as_ref())).await;
        Ok(())
    })
}

/// The whole of a run of [`RunKind::Agent`], for a caller with a cap of its own.
pub async fn run_on(runner: &Runner, options: &Options, gate: &Gate<'_>) -> Result<()> {
    options.check()?;
    race(runner, options, gate).await;
    Ok(())
}

fn spending_cap(core: &Core, models: &[ModelRef], dollars: f64) -> Result<SpendingCap> {
    let mut prices = Prices::new(core);
    let priced = |model| Ok((core.checked_models(std::slice::from_ref(model))?.remove(0), prices.required(model)?));
    Ok(SpendingCap { budget: Budget::new(dollars)?, tariffs: models.iter().map(priced).collect::<Result<_>>()? })
}

async fn race(runner: &Runner, options: &Options, gate: &Gate<'_>) {
    let record = Record { options: options.clone(), traces: vec![Trace::default(); runner.lanes.len()] };
    runner.set_detail(&record).await;
    let (record, planned) = (RefCell::new(record), options.clone());
    let Some(script) = runner.off_thread(move || Script::new(&planned)).await else { return };
    // Details are stored beside this thread, where an older one could otherwise land last.
    let storing = tokio::sync::Mutex::new(());
    let run_one = async |lane: &Lane, task: u32| {
        if task == 0 && lane.loads_on_demand() {
            // Loading the model is no part of a cold step.
            ping(runner, lane, gate, &[]).await;
        }
        if task > 0 && lane.has_ended() {
            return;
        }
        let trace = run_task(runner, lane, &script, task * options.steps + 1, gate).await;
        add(&mut record.borrow_mut().traces[lane.index], trace, runner, lane);
    };
    runner
        .by_host(async |lanes| {
            // A server with one slot keeps one conversation, so its models must not take turns within a task.
            let at_once = lanes[0].access.as_ref().map_or(1, |access| access.provider.parallel() as usize);
            for task in 0..options.tasks {
                let mut lanes = lanes.to_vec();
                fastrand::shuffle(&mut lanes);
                stream::iter(lanes).for_each_concurrent(at_once, |lane| Box::pin(run_one(lane, task))).await;
                let _in_turn = storing.lock().await;
                let so_far = record.borrow().clone();
                runner.set_detail(&so_far).await;
            }
        })
        .await;
}

/// A model is asked no further once it has refused, or has failed two tasks in a row.
fn add(whole: &mut Trace, task: Trace, runner: &Runner, lane: &Lane) {
    let mut ending = task.ending;
    if task.steps.is_empty() && ending.is_none() {
        // The ping before it may have shown why nothing was sent.
        let last = runner.samples(lane).pop().filter(|sample| sample.ends_model());
        let Some(problem) = last.and_then(|sample| sample.problem) else { return };
        ending = Some(Ending::Failed { problem: *problem });
    }
    if ending.as_ref().is_some_and(|ending| !matches!(ending, Ending::Failed { .. }) || whole.ending.is_some()) {
        lane.end();
    }
    whole.steps.extend(task.steps);
    whole.ending = ending;
}
