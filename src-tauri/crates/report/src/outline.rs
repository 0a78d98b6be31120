//! What a run was, and its conclusion.

use crate::Block;
use std::collections::BTreeSet;
use tokenpace_base::{Text, Unit, text};
use tokenpace_core::{Probes, Run, RunKind, RunState};
use tokenpace_measure::Outcome;

const LONGEST_PROMPT: usize = 200;

pub(crate) fn title(run: &Run) -> Text {
    match run.kind {
        RunKind::Agent => text!("Agent Race Report", "智能体竞速报告"),
        RunKind::Checkup => text!("Check-up Report", "体检报告"),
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
    let providers: BTreeSet<&str> = run.models.iter().map(|model| model.provider_name()).collect();
    let providers = providers.into_iter().collect::<Vec<_>>().join(", ");
    let indirect = run.models.iter().filter(|model| model.summary.outcome == Outcome::EndToEnd);
    let indirect = indirect.map(|model| model.name.as_str()).collect::<Vec<_>>().join(", ");
    let mode = match (run.simulated, run.settings.end_to_end) {
        (true, _) => text!("demo (simulated)", "演示（模拟）"),
        (_, true) => {
            text!("end-to-end through OpenClaw's command ({providers})", "经 OpenClaw 命令的端到端计时（{providers}）")
        }
        _ if !indirect.is_empty() => text!(
            "direct API ({providers}), but end-to-end through OpenClaw's command for {indirect}",
            "直连 API（{providers}）；{indirect} 为经 OpenClaw 命令的端到端计时"
        ),
        _ => text!("direct API ({providers})", "直连 API（{providers}）"),
    };
    let rounds = match run.kind {
        RunKind::Agent | RunKind::Load | RunKind::Quality | RunKind::Checkup => None,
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
    let weights =
        run.weights.as_ref().map(|Text { en, zh }| text!("Grades are by the {en} weights.", "评级按“{zh}”权重计算。"));
    [simulated, state, run.error.clone(), weights].into_iter().flatten().map(Block::Sentence).collect()
}

pub(crate) fn verdict(run: &Run, headline: Text, caveat: &Option<Text>) -> Vec<Block> {
    let asides = [&run.advice.certainty, caveat].into_iter().flatten().filter(|_| headline == run.advice.sentence);
    [Block::Verdict(headline.clone())].into_iter().chain(asides.cloned().map(Block::Sentence)).collect()
}
