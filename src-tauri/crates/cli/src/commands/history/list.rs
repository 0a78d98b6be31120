//! Stored runs, newest first.

use super::filters::RunFilters;
use crate::app::App;
use crate::print;
use serde_json::json;
use std::collections::BTreeMap;
use tokenpace_api::base::{Result, Text, text};
use tokenpace_api::core::{RunKind, RunOutline, RunState};
use tokenpace_api::monitor::monitor_names;

#[derive(clap::Args)]
pub struct ListArgs {
    /// The most runs to list [default: 30; with --json, all]
    /// zh: 最多列出多少次运行 [默认：30；使用 --json 时为全部]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    #[command(flatten)]
    filters: RunFilters,
}

pub fn list(args: ListArgs, app: &App) -> Result<()> {
    let (core, most) = (app.core()?, args.limit.unwrap_or(if app.json { u32::MAX } else { 30 }));
    let runs = if args.filters.is_given() { args.filters.runs(core, most as usize)? } else { core.runs(most)? };
    let monitors = monitor_names(core)?;
    app.show(&json!({ "runs": runs }), || match runs.is_empty() {
        true if args.filters.is_given() => print::line(text!("No run fits these filters.", "没有符合条件的运行。")),
        true => print::line(text!(
            "No runs yet. Try one: tokenpace --provider demo",
            "还没有运行记录。试试：tokenpace --provider demo"
        )),
        false => {
            print::rows(
                [
                    text!("Run", "运行"),
                    text!("Started", "开始时间"),
                    text!("Kind", "类型"),
                    text!("Models", "模型"),
                    text!("Result", "结果"),
                ],
                runs.iter().map(|run| row(run, &monitors)),
            );
            print::note(text!("Open one with: tokenpace show RUN", "查看某次运行：tokenpace show 运行编号"));
        }
    })
}

fn row(run: &RunOutline, monitors: &BTreeMap<String, String>) -> Vec<Text> {
    let simulated = run.simulated.then(|| text!("simulated", "模拟"));
    let kind = [Some(kind_name(run.kind)), state_name(run.state), simulated, run.location.as_ref().map(Text::verbatim)];
    let checked = run.first_model.as_ref().filter(|_| run.monitor.is_some()).map(|model| {
        let more = if run.models > 1 { format!(" +{}", run.models - 1) } else { String::new() };
        match run.monitor.as_ref().and_then(|id| monitors.get(id)) {
            Some(monitor) => text!("{monitor} ({model}{more}):", "{monitor}（{model}{more}）："),
            None => text!("{model}{more}:", "{model}{more}："),
        }
    });
    let result = [checked, run.headline.clone(), run.note.as_ref().map(|note| text!("Note: {note}", "备注：{note}"))];
    vec![
        Text::verbatim(&run.id),
        print::time(run.started_at),
        Text::join(&kind.into_iter().flatten().collect::<Vec<_>>(), &text!(", ", "，")),
        Text::verbatim(run.models.to_string()),
        result.into_iter().flatten().reduce(Text::then).unwrap_or_default(),
    ]
}

/// In English, as `--kind` takes it.
fn kind_name(kind: RunKind) -> Text {
    match kind {
        RunKind::Test => text!("test", "测试"),
        RunKind::Compare => text!("compare", "对比"),
        RunKind::Monitor => text!("monitor", "监控检查"),
        RunKind::Agent => text!("agent", "智能体竞速"),
        RunKind::Load => text!("load", "负载测试"),
        RunKind::Quality => text!("quality", "质量测试"),
        RunKind::Checkup => text!("checkup", "体检"),
    }
}

fn state_name(state: RunState) -> Option<Text> {
    match state {
        RunState::Finished => None,
        RunState::Running => Some(text!("running", "进行中")),
        RunState::Stopped => Some(text!("stopped", "已停止")),
        RunState::Interrupted => Some(text!("interrupted", "已中断")),
    }
}
