//! What a run cost.

use crate::past::charged;
use crate::price::likely_cost_of;
use crate::{Prices, Tariff, cost_of, dollars};
use serde::Serialize;
use std::collections::BTreeMap;
use tokenpace_base::{Result, Text, text};
use tokenpace_core::{Core, Run, RunState};
use tokenpace_measure::Sample;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct Spend {
    /// What the requests with a known cost add up to.
    pub known: f64,
    /// The requests whose cost is not known.
    pub unpriced: u32,
    /// How many of those have a price and our own count of their tokens, and what they come to by it.
    pub estimated_requests: u32,
    pub estimated: f64,
}

impl Spend {
    /// Retried and failed requests count too, since providers bill what they generated.
    pub fn of<'a>(samples: impl IntoIterator<Item = &'a Sample>, tariff: Option<&Tariff>) -> Self {
        let spend = |sample: &Sample| match cost_of(sample, tariff) {
            Some(known) => Self { known, ..Self::default() },
            None => {
                let likely = tariff.and_then(|tariff| likely_cost_of(sample, tariff));
                let (estimated_requests, estimated) = (likely.is_some().into(), likely.unwrap_or(0.0));
                Self { known: 0.0, unpriced: 1, estimated_requests, estimated }
            }
        };
        samples.into_iter().map(spend).sum()
    }

    /// The whole cost, if all of it is known.
    pub fn total(self) -> Option<f64> {
        (self.unpriced == 0).then_some(self.known)
    }

    /// With the estimates, if they cover every request whose cost is not known.
    pub fn likely(self) -> Option<f64> {
        (self.estimated_requests == self.unpriced).then_some(self.known + self.estimated)
    }

    /// "$0.0123", "~$0.0123", "≥ $0.0123" or "unknown".
    pub fn figure(self) -> Text {
        match self.likely() {
            Some(total) if self.unpriced == 0 => dollars(total),
            Some(likely) => Text::verbatim(format!("~{}", dollars(likely))),
            None if self.known > 0.0 => Text::verbatim(format!("≥ {}", dollars(self.known))),
            None => text!("unknown", "未知"),
        }
    }
}

impl std::iter::Sum for Spend {
    fn sum<Spends: Iterator<Item = Self>>(spends: Spends) -> Self {
        spends.fold(Self::default(), |sum, next| Self {
            known: sum.known + next.known,
            unpriced: sum.unpriced + next.unpriced,
            estimated_requests: sum.estimated_requests + next.estimated_requests,
            estimated: sum.estimated + next.estimated,
        })
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunSpend {
    pub total: Spend,
    /// In the order of the run's models.
    pub models: Vec<Spend>,
    /// Each model's, by the round of its requests.
    #[serde(skip)]
    pub rounds: Vec<BTreeMap<u32, Spend>>,
    pub sentence: Text,
}

/// What each of its models is charged at.
pub fn tariffs_of_run(core: &Core, run: &Run) -> Result<Vec<Option<Tariff>>> {
    let mut prices = Prices::new(core);
    run.models.iter().map(|result| charged(core, &mut prices, run, result)).collect()
}

/// The sum over every request that a run of any kind has sent, at the prices of the run's day.
pub fn spend_of_run(core: &Core, run: &Run) -> Result<RunSpend> {
    let tariffs = tariffs_of_run(core, run)?;
    let mut models = vec![Spend::default(); tariffs.len()];
    let mut rounds = vec![BTreeMap::<u32, Spend>::new(); tariffs.len()];
    core.each_sample(run, |lane, stored| {
        let Some(tariff) = tariffs.get(lane) else { return };
        let spend = Spend::of([&stored.sample], tariff.as_ref());
        for sum in [&mut models[lane], rounds[lane].entry(stored.round).or_default()] {
            *sum = [*sum, spend].into_iter().sum();
        }
    })?;
    let total: Spend = models.iter().copied().sum();
    Ok(RunSpend { total, models, rounds, sentence: sentence(total, run) })
}

fn sentence(total: Spend, run: &Run) -> Text {
    let (known, unpriced) = (dollars(total.known), total.unpriced);
    let is_running = run.state == RunState::Running;
    let (so_far, so_far_zh) = if is_running { (" so far", "目前") } else { ("", "") };
    match total.likely() {
        Some(likely) if run.simulated && likely > 0.0 => {
            text!("{} at made-up prices; the demo is free.", "按虚构价格为 {}；演示不收费。", dollars(likely))
        }
        Some(0.0) if is_running => text!("Nothing spent so far.", "目前还没有花费。"),
        Some(0.0) => text!("No charge.", "没有花费。"),
        Some(_) if unpriced == 0 => text!("Spent {known}{so_far}.", "{so_far_zh}花费 {known}。"),
        Some(likely) => text!(
            "Spent about {}{so_far}; requests without the server's token counts, priced by our own: {unpriced}.",
            "{so_far_zh}花费约 {}；其中 {unpriced} 个请求没有服务器的 token 数，按本机计数估算。",
            dollars(likely)
        ),
        None if total.known > 0.0 => text!(
            "Spent at least {known}{so_far}; requests with no price or token count: {unpriced}.",
            "{so_far_zh}至少花费 {known}；另有 {unpriced} 个请求缺少价格或 token 数。"
        ),
        None => text!("Spend unknown: there is no price or token count.", "花费未知：缺少价格或 token 数。"),
    }
}
