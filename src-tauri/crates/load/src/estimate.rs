//! The most that a sweep can send and cost, known before it starts.

use crate::trace::{Replay, span};
use crate::{LoadPlan, Sweep};
use serde::Serialize;
use std::collections::BTreeSet;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::{Core, ModelRef};
use tokenpace_cost::{BatchSize, Prices, Tokens, dollars, sizes};
use tokenpace_measure::{host_and_port, is_loopback};
use ts_rs::TS;

/// What a chat template adds to a prompt.
const TEMPLATE_TOKENS: u32 = 30;

/// Upper bounds, over all models.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct SweepEstimate {
    pub requests: u64,
    pub streams: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// US dollars; null unless every model's price is known.
    pub cost: Option<f64>,
    pub remote_hosts: Vec<String>,
    /// For how long requests are started, where the plan sets that.
    pub seconds: Option<f64>,
    /// Only the server's speed limits the requests, so their bounds say little, and only a spending cap bounds the cost.
    pub is_open_ended: bool,
}

impl SweepEstimate {
    pub fn of(core: &Core, models: &[ModelRef], plan: &LoadPlan) -> Result<Self> {
        if models.is_empty() {
            return Err(Error::invalid(text!("Choose a model.", "请选择模型。")));
        }
        let (mut most, mut hosts) = (Self { cost: Some(0.0), ..Self::default() }, BTreeSet::new());
        let (sizes, mut prices) = (sizes_of(plan)?, Prices::new(core));
        let steps = plan.ladder()?.into_iter().map(|level| plan.step(level));
        most.streams = steps.map(|step| step.concurrency.min(step.requests)).max().unwrap_or(1);
        for model in models {
            let provider = core.provider(&model.provider)?;
            if !provider.is_simulated() && !is_loopback(&provider.base()?) {
                hosts.insert(host_and_port(&provider.base()?));
            }
            let tariff = prices.of(model)?.filter(|_| !provider.is_simulated());
            for &BatchSize { count: requests, at_cap: tokens, .. } in &sizes {
                most.requests += u64::from(requests);
                most.input_tokens += u64::from(requests) * u64::from(tokens.input);
                most.output_tokens += u64::from(requests) * u64::from(tokens.output);
                most.cost =
                    most.cost.zip(tariff.as_ref()).map(|(sum, tariff)| sum + f64::from(requests) * tariff.of(tokens));
            }
        }
        let cost = most.cost.map(|cost| cost.min(plan.max_cost.unwrap_or(cost)));
        let is_open_ended = plan.streams_last().is_some() && plan.requests.is_none();
        let cost = cost.filter(|cost| !is_open_ended || *cost == 0.0 || plan.max_cost.is_some());
        let time_at = |level: f64| plan.trace.as_ref().map(|trace| trace.seconds / level).or(plan.duration_s);
        let seconds: Option<f64> = plan.most_levels()?.into_iter().map(time_at).sum();
        let seconds =
            seconds.map(|seconds| seconds * models.len() as f64).filter(|_| !plan.search || plan.sweep != Sweep::Trace);
        Ok(Self { cost, remote_hosts: hosts.into_iter().collect(), seconds, is_open_ended, ..most })
    }

    pub fn question(&self) -> Text {
        let Self { requests, streams, input_tokens, output_tokens, .. } = self;
        let hosts = self.remote_hosts.join(", ");
        let price = match self.cost.map(dollars) {
            Some(cost) => text!("It can cost about {cost}.", "费用最多约 {cost}。"),
            None if self.is_open_ended => {
                text!("Only a spending cap limits what it costs.", "只有花费上限能限制其费用。")
            }
            None => text!("Its price is not known.", "价格未知。"),
        };
        let load = match self.seconds.filter(|_| self.is_open_ended).map(span) {
            Some(time) => text!(
                "This sends {hosts} as many requests as it can answer in up to {time}, up to {streams} at once and heedless of rate limits.",
                "将在最长 {time}内向 {hosts} 持续发送请求，能答多少就发多少，最高 {streams} 路并发且不受速率限制约束。"
            ),
            None => text!(
                "This sends up to {requests} requests to {hosts}, up to {streams} at once and heedless of rate limits, with about {input_tokens} input and up to {output_tokens} output tokens.",
                "将向 {hosts} 发送最多 {requests} 个请求，最高 {streams} 路并发且不受速率限制约束，约 {input_tokens} 个输入 token、最多 {output_tokens} 个输出 token。"
            ),
        };
        load.then(price).then(text!("Load only a server that you may load.", "请只对你有权压测的服务器施加负载。"))
    }
}

fn sizes_of(plan: &LoadPlan) -> Result<Vec<BatchSize>> {
    let Some(trace) = &plan.trace else { return Ok(sizes(&plan.workload()?)) };
    let unmeasured = plan.workload()?.round(0).iter().cloned().collect();
    let (count, replay) = (plan.most_levels()?.len() as u32, Replay::of(trace, plan.is_warm())?);
    let size = |(input, output)| {
        let at_cap = Tokens { input: input + TEMPLATE_TOKENS, output, ..Tokens::default() };
        BatchSize { count, at_cap, likely_output: output }
    };
    Ok(sizes(&unmeasured).into_iter().chain(replay.lengths().map(size)).collect())
}
