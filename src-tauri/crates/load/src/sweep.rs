//! Checks a plan, gets the user's consent, and starts the run.

use crate::session::{Session, State};
use crate::{LoadPlan, Sweep, SweepEstimate, limits::allow_sockets, prompts::Prompts};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Instant,
};
use tokenpace_agent::Script;
use tokenpace_base::{Code, Error, Result};
use tokenpace_core::{Core, ModelRef, Plan, RunHandle, RunKind};
use tokenpace_cost::{Budget, Prices, Tariff};

/// Fails with [`Code::NeedsConsent`], and the estimate, if a host is remote and the user has not `agreed`.
pub fn start(core: &Core, models: Vec<ModelRef>, plan: LoadPlan, agreed: bool) -> Result<RunHandle> {
    let ladder = plan.ladder()?;
    let budget = plan.max_cost.map(Budget::new).transpose()?.map(Arc::new);
    let most = SweepEstimate::of(core, &models, &plan)?;
    if !agreed && !most.remote_hosts.is_empty() {
        return Err(Error::new(Code::NeedsConsent, most.question()));
    }
    let tariffs = if budget.is_some() { tariffs(core, &models)? } else { HashMap::new() };
    let prompts = Prompts::new(&plan)?;
    let script = (plan.sweep == Sweep::Agents).then(|| Script::new(&plan.task.options())).transpose()?.map(Arc::new);
    let is_simulated = |model: &ModelRef| core.provider(&model.provider).is_ok_and(|it| it.is_simulated());
    let sockets_a_stream = if models.iter().any(is_simulated) { 2 } else { 1 };
    allow_sockets(sockets_a_stream * most.streams)?;
    let requests_per_model = u32::try_from(most.requests / models.len() as u64).unwrap_or(u32::MAX);
    let outline = Plan { kind: RunKind::Load, models, settings: plan.settings(), requests_per_model, monitor: None };
    core.start(outline, async move |runner| {
        let state = Arc::new(Mutex::new(State::new(runner, &plan)));
        let session = Session { runner, plan: &plan, ladder, prompts, script, state, budget, began: Instant::now() };
        session.save(|_| {}).await;
        for lane in &runner.lanes {
            let stopped =
                session.sweep(lane, tariffs.get(&priced_as(&lane.target.provider, &lane.target)).cloned()).await?;
            session.save(|model| model.stopped = stopped).await;
        }
        Ok(())
    })
}

fn priced_as(provider: &str, model: &ModelRef) -> ModelRef {
    ModelRef::new(provider, model.model.trim())
}

/// A spending cap needs every price.
fn tariffs(core: &Core, models: &[ModelRef]) -> Result<HashMap<ModelRef, Tariff>> {
    let (mut prices, mut tariffs) = (Prices::new(core), HashMap::new());
    for model in models {
        let name = priced_as(&core.provider(&model.provider)?.id, model);
        tariffs.insert(name, prices.required(model)?);
    }
    Ok(tariffs)
}
