//! What went wrong, and what qualifies the figures.

use crate::{Block, cells::name_of, league::ranked};
use std::collections::{BTreeMap, BTreeSet};
use tokenpace_base::{Result, Text, Unit, text};
use tokenpace_core::{Core, ModelResult, Run};
use tokenpace_measure::{Flag, Metric, Probe, Problem, Sample, Status};

/// Each failure's status and cause, and what qualifies the figures.
pub fn remarks(run: &Run) -> Vec<Block> {
    let items = by_model(run, |model| {
        [failures(model), model.summary.notices.clone(), servers_account(model), server(model)].concat()
    });
    if items.is_empty() { Vec::new() } else { vec![Block::List(items)] }
}

/// Gives a sweep that is held without samples those that its [`remarks`] tell of.
pub(crate) fn keep_telling_samples(core: &Core, run: &mut Run) -> Result<()> {
    let (mut telling, mut upstreams) = (Vec::new(), BTreeSet::new());
    core.each_sample(run, |lane, sample| {
        if upstreams.insert((lane, sample.upstream.clone())) || is_told_as_failure(sample) {
            telling.push((lane, sample.clone()));
        }
    })?;
    for (lane, sample) in telling {
        if let Some(model) = run.models.get_mut(lane) {
            model.samples.push(sample);
        }
    }
    Ok(())
}

/// What qualifies the figures, for a view that has no row for each model to put it in.
pub(crate) fn notices(run: &Run) -> Vec<Text> {
    by_model(run, |model| model.summary.notices.clone())
}

/// What the models ran on, where their servers said.
pub(crate) fn servers(run: &Run) -> Vec<Text> {
    by_model(run, server)
}

fn server(model: &ModelResult) -> Vec<Text> {
    let described = model.server.iter().map(|server| server.describe());
    described.map(|Text { en, zh }| text!("Ran on {en}.", "运行于 {zh}。")).collect()
}

/// Models with the same remark share it.
fn by_model(run: &Run, remarks_on: impl Fn(&ModelResult) -> Vec<Text>) -> Vec<Text> {
    let (mut remarks, mut places) = (Vec::<(Text, Vec<Text>)>::new(), BTreeMap::new());
    for model in ranked(run) {
        for remark in remarks_on(model) {
            let place = *places.entry(remark.en.clone()).or_insert(remarks.len());
            if place == remarks.len() {
                remarks.push((remark, Vec::new()));
            }
            remarks[place].1.push(name_of(model));
        }
    }
    remarks.into_iter().map(|(remark, models)| Text::join(&[list(models), remark], &text!(": ", "："))).collect()
}

fn list(items: impl IntoIterator<Item = Text>) -> Text {
    Text::join(&items.into_iter().collect::<Vec<_>>(), &text!(", ", "、"))
}

pub fn probe_name(probe: Probe) -> Text {
    match probe {
        Probe::Ping => text!("ping", "连通探测"),
        Probe::Stream => text!("stream", "流式探测"),
        Probe::Quality => text!("list", "列表探测"),
        Probe::Load => text!("load", "负载请求"),
        Probe::Step => text!("step", "任务步骤"),
        Probe::Case => text!("case", "测试用例"),
        Probe::Check => text!("probe", "探测"),
    }
}

/// A check-up's findings tell of its refusals.
fn is_told_as_failure(sample: &Sample) -> bool {
    !matches!(sample.status, Status::Ok | Status::Cancelled | Status::CacheHit) && sample.probe != Probe::Check
}

/// One remark a status, with the first cause that came with it.
fn failures(model: &ModelResult) -> Vec<Text> {
    let mut groups = BTreeMap::<(bool, Status), Vec<&Sample>>::new();
    for sample in model.samples.iter().filter(|sample| is_told_as_failure(sample)) {
        groups.entry((sample.has(Flag::Retried), sample.status)).or_default().push(sample);
    }
    let remark = |((retried, status), samples): ((bool, Status), Vec<&Sample>)| {
        let counts = [Probe::Ping, Probe::Stream, Probe::Quality, Probe::Load, Probe::Case, Probe::Step]
            .into_iter()
            .filter_map(|probe| match samples.iter().filter(|sample| sample.probe == probe).count() {
                0 => None,
                1 => Some(probe_name(probe)),
                count => Some(Text::by_language(|language| format!("{} ×{count}", probe_name(probe).get(language)))),
            });
        let requests = list(counts.chain(retried.then(|| text!("tried again", "已重试"))));
        // Scripts read the English, which keeps the status as programs know it.
        let what = Text {
            en: format!("{status} ({}).", requests.en),
            zh: format!("{}（{}）。", status.label().zh, requests.zh),
        };
        // An agent race says itself what a refusal means.
        let error = match (samples[0].probe, samples[0].problem.as_deref()) {
            (Probe::Step, Some(Problem::Refused { said })) => Some(Text::verbatim(format!("{said}."))),
            _ => samples[0].error.clone(),
        };
        error.into_iter().fold(what, Text::then)
    };
    groups.into_iter().map(remark).collect()
}

fn servers_account(model: &ModelResult) -> Vec<Text> {
    let measured = || model.samples.iter().filter(|sample| Metric::DecodeTokensPerS.of(sample).is_some());
    let speeds: Vec<f64> = measured().filter_map(|sample| sample.server_timing?.decode_tokens_per_s).collect();
    let speed = tokenpace_stats::median(&speeds).map(|speed| {
        let speed = Unit::TokensPerSecond.format(speed);
        text!("By the server's own clock, it decodes {speed}.", "按服务器自己的计时，解码速度为 {speed}。")
    });
    let upstreams: BTreeSet<&str> = model.samples.iter().filter_map(|sample| sample.upstream.as_deref()).collect();
    let upstreams = upstreams.into_iter().collect::<Vec<_>>().join(", ");
    speed
        .into_iter()
        .chain((!upstreams.is_empty()).then(|| text!("Served by {upstreams}.", "由 {upstreams} 提供服务。")))
        .collect()
}
