//! What a run was, who came first, and what went wrong.

use crate::cells::{grade_cell, median_cell, name_of, ping_ms};
use crate::{Block, Table, figure};
use std::collections::{BTreeMap, BTreeSet};
use tokenpace_charts::Unit;
use tokenpace_core::{ModelResult, Probes, Run, RunKind, RunState};
use tokenpace_measure::{Flag, Metric, Probe, Sample, Status, Text, text};

const LONGEST_PROMPT: usize = 200;

pub(crate) fn title(run: &Run) -> Text {
    match run.kind {
        RunKind::Load => text!("Load Report", "负载测试报告"),
        RunKind::Quality => text!("Quality Report", "质量测试报告"),
        RunKind::Test | RunKind::Compare | RunKind::Monitor => text!("Model Throughput Report", "模型吞吐量报告"),
    }
}

/// The heading of a picture, which travels without its report.
pub(crate) fn caption(run: &Run) -> Text {
    let parts = [title(run), Unit::Time.format(run.started_at.as_millisecond() as f64)];
    let parts: Vec<Text> = parts.into_iter().chain(run.simulated.then(|| text!("simulated", "模拟数据"))).collect();
    Text::join(&parts, &Text::verbatim(" · "))
}

pub fn facts(run: &Run) -> Vec<Block> {
    let providers: BTreeSet<&str> = run.models.iter().map(|model| model.target.provider.as_str()).collect();
    let providers = providers.into_iter().collect::<Vec<_>>().join(", ");
    let mode = match (run.simulated, run.settings.end_to_end) {
        (true, _) => text!("demo (simulated)", "演示（模拟）"),
        (_, true) => {
            text!("end-to-end through OpenClaw's command ({providers})", "经 OpenClaw 命令的端到端计时（{providers}）")
        }
        _ => text!("direct API ({providers})", "直连 API（{providers}）"),
    };
    let rounds = match run.kind {
        RunKind::Load | RunKind::Quality => None,
        RunKind::Compare => run.models.iter().flat_map(|model| &model.samples).map(|sample| sample.round).max(),
        _ => Some(if run.settings.probes == Probes::Ping { 0 } else { run.settings.rounds }),
    };
    let prompt = match run.settings.prompts.as_slice() {
        [] => None,
        [only] => Some(Text::verbatim(match only.prompt.char_indices().nth(LONGEST_PROMPT) {
            Some((end, _)) => format!("{}…", &only.prompt[..end]),
            None => only.prompt.clone(),
        })),
        several => Some(text!("a set of {}", "共 {} 条", several.len())),
    };
    let number = |number: u32| Text::verbatim(number.to_string());
    [
        (text!("Mode", "模式"), Some(mode)),
        (text!("Iterations", "轮数"), rounds.map(number)),
        (text!("Max tokens", "token 上限"), run.settings.max_tokens.map(number)),
        (text!("Prompt", "提示词"), prompt),
        (
            text!("Started", "开始时间"),
            Some(Text::verbatim(run.started_at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string())),
        ),
        (text!("Measured at", "测量地点"), run.location.clone().map(Text::verbatim)),
        (text!("Run", "运行"), Some(Text::verbatim(&run.id))),
        (text!("Note", "备注"), run.note.clone().map(Text::verbatim)),
    ]
    .into_iter()
    .filter_map(|(name, value)| Some(Block::Fact(name, value?)))
    .collect()
}

/// What a reader must know before trusting any figure.
pub fn label(run: &Run) -> Vec<Block> {
    let state = match run.state {
        RunState::Finished => None,
        RunState::Running => Some(text!("This run is still going.", "此次运行仍在进行。")),
        RunState::Stopped => Some(text!("This run was stopped early.", "此次运行被提前停止。")),
        RunState::Interrupted => Some(text!("This run broke off before its end.", "此次运行在结束前中断。")),
    };
    let simulated = run
        .simulated
        .then(|| text!("Simulated results: no real model was measured.", "模拟结果：未测量任何真实模型。"));
    [simulated, state, run.error.clone()].into_iter().flatten().map(Block::Sentence).collect()
}

pub(crate) fn verdict(run: &Run, caveat: &Option<Text>) -> Vec<Block> {
    let headline = run.headline();
    let asides =
        [&run.advice.certainty, caveat].into_iter().flatten().filter(|_| headline == run.advice.sentence);
    [Block::Verdict(headline.clone())].into_iter().chain(asides.cloned().map(Block::Sentence)).collect()
}

/// Best first.
pub(crate) fn ranked(run: &Run) -> Vec<&ModelResult> {
    let ranked: Vec<&ModelResult> = run.advice.ranking.iter().filter_map(|&at| run.models.get(at)).collect();
    if ranked.len() == run.models.len() { ranked } else { run.models.iter().collect() }
}

/// The figures that tell this run's models apart.
pub(crate) fn leading_metrics(run: &Run) -> &'static [Metric] {
    match run.settings.probes {
        Probes::Ping => &[],
        _ if run.settings.end_to_end => &[Metric::LatencyMs, Metric::TokensPerS],
        _ => &[Metric::TtfaMs, Metric::DecodeTokensPerS, Metric::MaxGapMs],
    }
}

pub(crate) fn leaderboard(run: &Run) -> Vec<Block> {
    let (models, metrics) = (ranked(run), leading_metrics(run));
    if metrics.is_empty() {
        let row = |model: &&ModelResult| {
            vec![name_of(model), figure(Unit::Millis, ping_ms(model)), model.summary.recommendation.clone()]
        };
        let titles = [text!("Model", "模型"), text!("Ping", "响应时间"), text!("State", "状态")];
        return vec![Block::Table(Table::new(titles, models.iter().map(row)))];
    }
    let titles =
        [text!("Model", "模型"), text!("Grade", "等级")].into_iter().chain(metrics.iter().map(|metric| metric.label()));
    let titles = titles.chain([text!("Failed", "失败"), text!("Recommendation", "建议")]);
    let row = |model: &&ModelResult| {
        let summary = &model.summary;
        let failed = crate::cells::or_dash(
            (summary.scored > 0).then(|| Text::verbatim(format!("{}/{}", summary.failed, summary.scored))),
        );
        let figures = metrics.iter().map(|metric| median_cell(summary, *metric));
        [name_of(model), grade_cell(summary)]
            .into_iter()
            .chain(figures)
            .chain([failed, summary.recommendation.clone()])
            .collect()
    };
    let mut key = text!("Figures are medians of the stream probe.", "各项数值为流式探测的中位数。");
    if models.iter().any(|model| model.summary.partial) {
        key = key.then(text!(
            "A starred grade is partial: not all of it was measured.",
            "带星号的等级不完整：有些项目未测量。"
        ));
    }
    vec![Block::Table(Table::new(titles, models.iter().map(row))), Block::Sentence(key)]
}

/// Each failure's status and cause, and what qualifies the figures. Models with the same remark share it.
pub(crate) fn remarks(run: &Run) -> Vec<Block> {
    let (mut remarks, mut places) = (Vec::<(Text, Vec<Text>)>::new(), BTreeMap::new());
    for model in ranked(run) {
        for remark in failures(model).into_iter().chain(model.summary.notices.clone()).chain(servers_account(model)) {
            let place = *places.entry(remark.en.clone()).or_insert(remarks.len());
            if place == remarks.len() {
                remarks.push((remark, Vec::new()));
            }
            remarks[place].1.push(name_of(model));
        }
    }
    let item = |(remark, models)| Text::join(&[list(models), remark], &text!(": ", "："));
    let items: Vec<Text> = remarks.into_iter().map(item).collect();
    if items.is_empty() { Vec::new() } else { vec![Block::List(items)] }
}

fn list(items: impl IntoIterator<Item = Text>) -> Text {
    Text::join(&items.into_iter().collect::<Vec<_>>(), &text!(", ", "、"))
}

pub fn probe_name(probe: Probe) -> Text {
    match probe {
        Probe::Ping => text!("ping", "连通探测"),
        Probe::Stream => text!("stream", "流式探测"),
        Probe::Quality => text!("quality", "列表探测"),
        Probe::Load => text!("load", "负载请求"),
        Probe::Case => text!("case", "测试用例"),
    }
}

/// One remark a status, with the first cause that came with it.
fn failures(model: &ModelResult) -> Vec<Text> {
    let mut groups = BTreeMap::<(bool, Status), Vec<&Sample>>::new();
    for sample in
        model.samples.iter().filter(|it| !matches!(it.status, Status::Ok | Status::Cancelled | Status::CacheHit))
    {
        groups.entry((sample.has(Flag::Retried), sample.status)).or_default().push(sample);
    }
    let remark = |((retried, status), samples): ((bool, Status), Vec<&Sample>)| {
        let counts =
            [Probe::Ping, Probe::Stream, Probe::Quality, Probe::Load, Probe::Case].into_iter().filter_map(|probe| {
                match samples.iter().filter(|sample| sample.probe == probe).count() {
                    0 => None,
                    1 => Some(probe_name(probe)),
                    count => {
                        Some(Text::by_language(|language| format!("{} ×{count}", probe_name(probe).get(language))))
                    }
                }
            });
        let requests = list(counts.chain(retried.then(|| text!("tried again", "已重试"))));
        let what = Text { en: format!("{status} ({}).", requests.en), zh: format!("{status}（{}）。", requests.zh) };
        samples[0].error.iter().cloned().fold(what, Text::then)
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
