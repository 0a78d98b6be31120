//! A monitor's daily caps on requests and money.

use crate::hosts::wait_for_tests;
use crate::monitor::Monitor;
use crate::reason::Reason;
use crate::{Spec, Task, Used};
use jiff::civil::Date;
use std::cell::Cell;
use tokenpace_base::{Code, Result};
use tokenpace_core::{Batch, Core, Lane, ModelRef, Run, Runner, Workload};
use tokenpace_cost::{Budget, Gate, Prices, SpendingCap, Tariff, Tokens, spend_of_run};
use tokenpace_measure::Cause;

/// The models that can be checked, and the others with the reason: no provider, or no price to keep the cap by.
pub(crate) fn sort_models(core: &Core, monitor: &Monitor) -> (Vec<ModelRef>, Vec<(ModelRef, Reason)>) {
    let (mut prices, mut ready, mut blocked) = (Prices::new(core), Vec::new(), Vec::new());
    for model in monitor.models_to_check() {
        let obstacle = match core.provider(&model.provider) {
            Err(error) if error.code == Code::NotFound => Some(Reason::NoProvider(model.provider.clone())),
            Err(error) => Some(error.into()),
            Ok(_) => monitor.spec.daily_dollars.and_then(|_| known_tariff(&mut prices, &model).err()),
        };
        match obstacle {
            Some(reason) => blocked.push((model, reason)),
            None => ready.push(model),
        }
    }
    (ready, blocked)
}

fn known_tariff(prices: &mut Prices, model: &ModelRef) -> Result<Tariff, Reason> {
    prices.of(model)?.ok_or_else(|| Reason::NoPrice(model.clone()))
}

/// What a check may use. It holds for every attempt, retries included.
pub(crate) struct Allowance {
    /// The check's cost if every reply runs to its cap; 0 without a cap in money.
    pub most_dollars: f64,
    requests: Cell<u32>,
    money: Option<SpendingCap>,
}

impl Allowance {
    /// Fails where a whole check no longer fits, since half of one would always leave out the same models.
    pub fn left(core: &Core, monitor: &Monitor, models: &[ModelRef], today: Date) -> Result<Self, Reason> {
        let (spec, used) = (&monitor.spec, monitor.used_on(today));
        let cap = spec.request_cap()?;
        let requests = cap.saturating_sub(used.requests);
        if requests < spec.requests_per_model() * models.len() as u32 {
            return Err(Reason::RequestCap(cap));
        }
        let mut most_dollars = 0.0;
        let money = spec.daily_dollars.map(|cap| {
            let mut prices = Prices::new(core);
            let tariffs = models.iter().map(|model| Ok((model.clone(), known_tariff(&mut prices, model)?)));
            let tariffs = tariffs.collect::<Result<_, Reason>>()?;
            let reserved = if monitor.day == today { monitor.reserved } else { 0.0 };
            let left = (cap - used.dollars - reserved).max(0.0);
            most_dollars = spec.estimate(core, models)?.at_cap.unwrap_or_default();
            if most_dollars > left {
                return Err(Reason::DollarCap(cap));
            }
            Ok(SpendingCap { budget: Budget::new(left)?, tariffs })
        });
        Ok(Self { most_dollars, requests: Cell::new(requests), money: money.transpose()? })
    }

    /// Whether the caps leave out the monitor's checks for the rest of `day`, and no longer.
    pub fn is_spent(core: &Core, monitor: &Monitor, day: Date) -> bool {
        // What a check under way has set aside mostly comes back, so it counts only once it has cost a slot.
        let monitor =
            Monitor { reserved: monitor.skipped.as_ref().map_or(0.0, |_| monitor.reserved), ..monitor.clone() };
        let (models, _) = sort_models(core, &monitor);
        let fits = |day| Self::left(core, &monitor, &models, day).is_ok();
        monitor.day == day && !fits(day) && day.tomorrow().is_ok_and(fits)
    }

    pub async fn ask(&self, runner: &Runner, lane: &Lane, batch: &Batch) {
        wait_for_tests(runner, lane).await;
        let may_send = || self.take_one();
        let gate = Gate::new(&may_send).within(self.money.as_ref());
        gate.send(runner, lane, (batch.probe, batch.round), batch.request(0), &Tokens::at_cap).await;
    }

    pub async fn run(&self, runner: &Runner, task: Task) -> Result<()> {
        for lane in &runner.lanes {
            wait_for_tests(runner, lane).await;
        }
        task.run(runner, &Gate::new(&|| self.take_one()).within(self.money.as_ref())).await
    }

    /// Whether one more request fits.
    fn take_one(&self) -> bool {
        self.requests.replace(self.requests.get().saturating_sub(1)) > 0
    }
}

/// Under a cap in money, a request whose cost is not known is booked as the most that it could be.
pub(crate) fn used_by(core: &Core, run: &Run, spec: &Spec) -> Result<Used> {
    let (spend, workload) = (spend_of_run(core, run)?, Workload::of_test(&run.settings));
    let samples = run.models.iter().flat_map(|result| &result.samples);
    let requests = samples.filter(|sample| sample.cause != Some(Cause::Offline)).count() as u32;
    let mut used = Used { requests, dollars: spend.total.known, unpriced: spend.total.unpriced };
    let mut prices = Prices::new(core);
    for (result, rounds) in run.models.iter().zip(&spend.rounds).filter(|_| spec.daily_dollars.is_some()) {
        let Some(tariff) = prices.of_result(result)? else { continue };
        let of_task = spec.task.map(|_| spec.estimate(core, std::slice::from_ref(&result.target))).transpose()?;
        let share_of_task = of_task.and_then(|it| it.at_cap).map(|most| most / f64::from(spec.requests_per_model()));
        for (&round, spend) in rounds {
            // A second try has the round after the last.
            let batches = workload.round(round.min(run.settings.rounds));
            let most = batches.iter().map(|batch| tariff.of(Tokens::at_cap(batch.request(0)))).fold(0.0, f64::max);
            used.dollars += (f64::from(spend.unpriced) * share_of_task.unwrap_or(most)).max(spend.estimated);
            used.unpriced -= spend.unpriced;
        }
    }
    Ok(used)
}
