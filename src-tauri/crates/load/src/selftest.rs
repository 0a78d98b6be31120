//! This computer's timing error: the load driver against a simulator that records what it really did.

use crate::{
    LoadPlan,
    collector::Collector,
    driver::{Destination, Traffic},
    limits::allow_sockets,
    plan::Step,
    prompts::Prompts,
    starts::Starts,
    tally::Tally,
};
use serde::Serialize;
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};
use tokenpace_base::{Error, Result, Text, Unit, text};
use tokenpace_core::{ModelRef, block_on};
use tokenpace_measure::{Address, CancellationToken, Endpoint, EndpointConfig, LagWatch, Protocol};
use tokenpace_sim::{Model, Record, Simulator};
use tokenpace_stats::mean;
use ts_rs::TS;

const MODEL: &str = "known";
const USUAL_LEVELS: &str = "1,64,1024";
const REQUESTS_A_STREAM: u32 = 2;
const GOOD_ERROR_MS: f64 = 1.0;

/// Errors are Tokenpace's mean less the simulator's.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SelftestLevel {
    pub concurrency: u32,
    pub requests: u32,
    pub errors: u32,
    pub ttft_error_ms: Option<f64>,
    pub latency_error_ms: Option<f64>,
    pub client_lag_ms: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Selftest {
    pub sentence: Text,
    pub levels: Vec<SelftestLevel>,
}

/// `levels` are numbers of streams, as typed; empty for the usual ones. Nothing is stored.
pub fn selftest(levels: &str) -> Result<Selftest> {
    let levels = if levels.trim().is_empty() { USUAL_LEVELS } else { levels };
    let plan = LoadPlan { levels: levels.into(), ..LoadPlan::default() };
    let measure = |streams: f64| {
        let step = Step { requests: REQUESTS_A_STREAM * streams as u32, ..plan.step(streams) };
        allow_sockets(2 * step.concurrency)?;
        block_on(measure(&plan, step))
    };
    let levels = plan.ladder()?.into_iter().map(measure).collect::<Result<Vec<_>>>()?;
    Ok(Selftest { sentence: sentence(&levels), levels })
}

async fn measure(plan: &LoadPlan, step: Step) -> Result<SelftestLevel> {
    let model = Model::new(MODEL).first_token_ms(200).interval_ms(20).tokens(50);
    let simulator = Simulator::options().record().start(vec![model]).map_err(|error| {
        Error::failed(text!(
            "The simulator cannot listen on this computer: {error}.",
            "模拟器无法在本机监听：{error}。"
        ))
    })?;
    let base = Address::parse(&format!("{}/v1", simulator.url()), None)?.base;
    let destination = Arc::new(Destination {
        script: None,
        endpoint: Endpoint::new(EndpointConfig::new(base, Protocol::Chat))?,
        model: ModelRef::new("", MODEL),
        quirks: Default::default(),
        timeout: Duration::from_secs_f64(plan.timeout_s),
        stop: CancellationToken::new(),
        lag: LagWatch::start(),
        budget: None,
    });
    let traffic = Traffic::new(step, Arc::new(Mutex::new(Prompts::new(plan)?)));
    let (tally, report) = (Tally::new(plan, &step, 1, 0), Box::new(|_| Ok(())));
    let collector = Collector { tally, round: 1, report };
    let level = collector.measure(&destination, &traffic, Starts::of(plan, &step, &destination.endpoint, None)).await?;

    let records = simulator.generations();
    let error = |measured: Option<f64>, truth: fn(&Record) -> Option<Duration>| {
        let truths: Vec<f64> = records.iter().filter_map(truth).map(|time| time.as_secs_f64() * 1e3).collect();
        Some(measured? - mean(&truths)?).filter(|_| level.errors == 0 && level.is_whole())
    };
    Ok(SelftestLevel {
        concurrency: step.concurrency,
        requests: level.requests,
        errors: level.errors,
        ttft_error_ms: error(level.ttft_ms.mean, Record::ttft),
        latency_error_ms: error(level.latency_ms.mean, Record::latency),
        client_lag_ms: level.client_lag_ms,
    })
}

fn sentence(levels: &[SelftestLevel]) -> Text {
    let worst = |level: &SelftestLevel| Some(level.ttft_error_ms?.abs().max(level.latency_error_ms?.abs()));
    let (good, rest) =
        levels.split_at(levels.iter().take_while(|level| worst(level).is_some_and(|ms| ms < GOOD_ERROR_MS)).count());
    let streams = |level: &SelftestLevel| crate::Sweep::Concurrency.describe(level.concurrency.into());
    let trusted = good.last().map(streams).map(|Text { en, zh }| {
        text!(
            "This computer times up to {en} to within {GOOD_ERROR_MS} ms.",
            "本机在 {zh}以内的计时误差小于 {GOOD_ERROR_MS} 毫秒。"
        )
    });
    let doubted = rest.first().map(|level| {
        let Text { en, zh } = streams(level);
        match worst(level).map(|ms| Unit::Milliseconds.format(ms)) {
            Some(Text { en: error, zh: error_zh }) => text!(
                "At {en} times are off by {error}; close other programs to do better.",
                "{zh}时的误差为 {error_zh}；关闭其他程序可以改善。"
            ),
            None => text!(
                "At {en} requests failed; this computer cannot hold that many.",
                "{zh}时有请求失败；本机无法承受这么多并发。"
            ),
        }
    });
    trusted.into_iter().chain(doubted).reduce(Text::then).unwrap_or_default()
}
