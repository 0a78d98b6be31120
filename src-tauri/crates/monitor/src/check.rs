//! One check: the monitor's test, within what is left of the day's caps.

use crate::monitor::Monitor;
use crate::{Used, excuse_if_offline};
use futures_util::future::join_all;
use jiff::civil::Date;
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::time::Duration;
use tokenpace_core::{Core, Lane, ModelRef, Plan, Run, RunHandle, RunKind, Runner};
use tokenpace_cost::{Budget, Prices, Tariff, Tokens, Workload, cost_of, dollars, estimate};
use tokenpace_measure::{Cause, Error, Probe, Request, Result, Sample, Url, is_loopback, text};

/// One failure is no outage, so a model that failed once is asked again after this.
const SECOND_TRY_AFTER: Duration = Duration::from_secs(2);
const BUSY_POLL: Duration = Duration::from_millis(500);

/// What two addresses of one server share.
pub(crate) fn host(url: &str) -> String {
    match Url::parse(url) {
        Ok(url) if is_loopback(&url) => format!("localhost:{}", url.port_or_known_default().unwrap_or_default()),
        Ok(url) => url.origin().ascii_serialization(),
        Err(_) => url.into(),
    }
}

/// The hosts that any process is measuring, in runs of the kinds that `counts` takes.
pub(crate) fn busy_hosts(core: &Core, counts: impl Fn(RunKind) -> bool) -> Result<HashSet<String>> {
    Ok(core.urls_in_use()?.into_iter().filter(|(kind, _)| counts(*kind)).map(|(_, url)| host(&url)).collect())
}

pub(crate) fn uses_any(core: &Core, monitor: &Monitor, hosts: &HashSet<String>) -> bool {
    let is_busy = |model: &ModelRef| core.provider(&model.provider).is_ok_and(|it| hosts.contains(&host(&it.url)));
    !hosts.is_empty() && monitor.models_to_check().iter().any(is_busy)
}

/// What a check may use. It holds for every attempt, retries included.
pub(crate) struct Allowance {
    /// The check's cost if every reply runs to its cap; 0 without a cap in money.
    pub most_dollars: f64,
    requests: Cell<u32>,
    money: Option<(Budget, HashMap<ModelRef, Tariff>)>,
}

impl Allowance {
    /// Fails where a whole check no longer fits, since half of one would always leave out the same models.
    pub fn left(core: &Core, monitor: &Monitor, models: &[ModelRef], today: Date) -> Result<Self> {
        let (spec, used) = (&monitor.spec, monitor.used_on(today));
        let cap = spec.request_cap()?;
        let requests = cap.saturating_sub(used.requests);
        if requests < spec.settings.requests_per_model() * models.len() as u32 {
            return Err(Error::failed(text!(
                "Today's cap of {cap} requests has no room for another check; checks go on tomorrow.",
                "今天 {cap} 个请求的上限已不够再检查一次；明天继续检查。"
            )));
        }
        let mut most_dollars = 0.0;
        let money = spec.daily_dollars.map(|cap| {
            let mut prices = Prices::new(core);
            let tariffs = models.iter().map(|model| {
                let tariff = prices.of(model)?.ok_or_else(|| {
                    Error::failed(text!(
                        "The price of {0} is no longer known, so the cap in money cannot be kept; enter it under Prices.",
                        "{0} 的价格已未知，无法遵守金额上限；请在“价格”中填写。",
                        model.full_name()
                    ))
                })?;
                Ok((model.clone(), tariff))
            });
            let tariffs = tariffs.collect::<Result<_>>()?;
            let reserved = if monitor.day == today { monitor.reserved } else { 0.0 };
            let left = (cap - used.dollars - reserved).max(0.0);
            most_dollars = estimate(core, models, &Workload::of_test(&spec.settings))?.at_cap.unwrap_or_default();
            if most_dollars > left {
                return Err(Error::failed(text!(
                    "Today's cap of {} has no room for another check; checks go on tomorrow.",
                    "今天 {} 的上限已不够再检查一次；明天继续检查。",
                    dollars(cap)
                )));
            }
            Ok((Budget::new(left)?, tariffs))
        });
        Ok(Self { most_dollars, requests: Cell::new(requests), money: money.transpose()? })
    }

    async fn ask(&self, runner: &Runner, lane: &Lane, probe: Probe, round: u32) {
        wait_for_tests(runner, lane).await;
        let (earlier, held) = (runner.samples(lane).len(), RefCell::new(Vec::new()));
        let may_send = |request: &Request| {
            let Some(left) = self.requests.get().checked_sub(1) else { return false };
            if let Some((budget, tariffs)) = &self.money {
                let Some(money) = budget.reserve(&tariffs[&lane.target], Tokens::at_cap(request)) else { return false };
                held.borrow_mut().push(money);
            }
            self.requests.set(left);
            true
        };
        runner.ask_while(lane, probe, round, &runner.settings.request(probe, round), &may_send).await;
        held.take().into_iter().zip(&runner.samples(lane)[earlier..]).for_each(|(money, sample)| money.settle(sample));
    }
}

pub(crate) fn start(core: &Core, monitor: &Monitor, models: Vec<ModelRef>, allowance: Allowance) -> Result<RunHandle> {
    core.start(Plan::new(RunKind::Monitor, models, monitor.spec.settings.clone()), async move |runner| {
        let check = async |lane: &Lane| check_model(runner, lane, &allowance).await;
        runner
            .by_host(async |lanes| {
                // As many at once as the host takes, so that a test which starts meanwhile finds no queue of ours.
                let parallel = lanes[0].access.as_ref().map_or(1, |access| access.provider.parallel());
                for group in lanes.chunks(parallel as usize) {
                    join_all(group.iter().map(|lane| check(lane))).await;
                }
                let doubtful: Vec<_> =
                    lanes.iter().filter_map(|lane| Some((lane, lone_failure(runner, lane)?))).collect();
                if !doubtful.is_empty() {
                    runner.stop.run_until_cancelled(tokio::time::sleep(SECOND_TRY_AFTER)).await;
                }
                join_all(doubtful.iter().map(|(lane, failed)| {
                    allowance.ask(runner, lane, failed.probe, failed.round + u32::from(failed.probe != Probe::Ping))
                }))
                .await;
            })
            .await;
        excuse_if_offline(runner).await;
        Ok(())
    })
}

async fn check_model(runner: &Runner, lane: &Lane, allowance: &Allowance) {
    let settings = &runner.settings;
    let ping = settings.pings().then_some((Probe::Ping, 0));
    let rounds =
        (1..=settings.rounds).flat_map(|round| settings.round_probes().iter().map(move |&probe| (probe, round)));
    for (probe, round) in ping.into_iter().chain(rounds) {
        allowance.ask(runner, lane, probe, round).await;
    }
}

fn lone_failure(runner: &Runner, lane: &Lane) -> Option<Sample> {
    let counted: Vec<_> = runner.samples(lane).into_iter().filter(Sample::counts).collect();
    let [only] = counted.try_into().ok()?;
    Some(only).filter(|only| !only.is_ok() && !lane.has_ended())
}

/// A test that the user starts during a check goes first.
async fn wait_for_tests(runner: &Runner, lane: &Lane) {
    let Ok(provider) = runner.core.provider(&lane.target.provider) else { return };
    while !runner.stop.is_cancelled() {
        let core = runner.core.clone();
        let busy = runner.off_thread(move || busy_hosts(&core, |kind| kind != RunKind::Monitor)).await;
        if !busy.is_some_and(|busy| busy.contains(&host(&provider.url))) {
            return;
        }
        runner.stop.run_until_cancelled(tokio::time::sleep(BUSY_POLL)).await;
    }
}

/// Under a cap in money, a request whose cost is not known is booked as the most that it could be.
pub(crate) fn used_by(core: &Core, run: &Run, is_capped: bool) -> Result<Used> {
    let (mut prices, mut used) = (Prices::new(core), Used::default());
    for result in &run.models {
        let tariff = prices.of_result(result)?;
        let was_sent = |sample: &&Sample| sample.cause != Some(Cause::Offline);
        for sample in result.samples.iter().map(|stored| &stored.sample).filter(was_sent) {
            let at_cap = Tokens::at_cap(&run.settings.request(sample.probe, sample.round));
            let most = tariff.as_ref().filter(|_| is_capped).map(|tariff| tariff.of(at_cap));
            let cost = cost_of(sample, tariff.as_ref()).or(most);
            used.requests += 1;
            used.dollars += cost.unwrap_or_default();
            used.unpriced += u32::from(cost.is_none());
        }
    }
    Ok(used)
}
