mod filters;
mod list;
mod reports;
mod time;

use crate::app::{App, Exit};
use crate::{confirm::confirm, print};
use filters::{Filters, RunFilters};
use serde_json::json;
use std::collections::BTreeSet;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::baseline::{pin, pinned, unpin};
use tokenpace_api::history::{delete_runs, set_note};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  tokenpace history --model qwen3 --kind monitor --since 7d
  tokenpace history trend --since 30d -o trends.html
  tokenpace history why --since 'yesterday 18:00' --until yesterday
  tokenpace history compare pinned latest")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    list: list::ListArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List stored runs, newest first; the default
    /// zh: 列出运行记录，最新的在前（默认）
    List(list::ListArgs),
    /// Show trends and lasting changes, or write them as a report with charts
    /// zh: 显示趋势和持续的变化，或写成含图表的报告
    Trend(reports::TrendArgs),
    /// Why was it slow? Sets up to two days against the two weeks before; by default the last 24 hours
    /// zh: 为什么变慢了？把最长两天的时段与之前两周比较；默认为最近 24 小时
    Why(Filters),
    /// Hold one run to another, and exit with 1 if it is shown to be slower
    /// zh: 比较两次运行，若证实变慢则以退出码 1 结束
    Compare(reports::CompareArgs),
    /// Make a run the one that `--baseline pinned` means; without a run, list the pinned ones
    /// zh: 把一次运行设为 `--baseline pinned` 所指的基线；不指定运行则列出已有的基线
    Pin {
        /// A run's id, the start of one, or `latest`
        /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
        run: Option<String>,
    },
    /// Stop using a pinned run
    /// zh: 取消基线
    Unpin {
        /// A run's id, the start of one, or `latest`
        /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
        run: String,
    },
    /// Give a run a note; an empty one removes it
    /// zh: 为运行添加备注；留空则删除备注
    Note {
        /// A run's id, the start of one, or `latest`
        /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
        run: String,
        /// The note's text
        /// zh: 备注内容
        #[arg(allow_hyphen_values = true)]
        note: String,
    },
    /// Delete runs, by their ids or by filters
    /// zh: 按编号或筛选条件删除运行
    Delete(DeleteArgs),
}

#[derive(clap::Args)]
struct DeleteArgs {
    /// Ids, their starts, or `latest`
    /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
    runs: Vec<String>,
    /// Do not ask
    /// zh: 不询问
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    filters: RunFilters,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let done = |field: &str, id: String, words: Text| {
        app.show(&json!({ field: id }), || print::line(text!("{words} {id}.", "{words}：{id}。")))
    };
    match args.action.unwrap_or(Action::List(args.list)) {
        Action::List(args) => list::list(args, app)?,
        Action::Trend(args) => reports::trend(args, app)?,
        Action::Why(filters) => reports::why(filters, app)?,
        Action::Compare(args) => return reports::compare(args, app),
        Action::Pin { run: Some(run) } => done("pinned", pin(core, &run)?, text!("Pinned", "已设为基线"))?,
        Action::Pin { run: None } => {
            let ids = pinned(core)?;
            app.show(&json!({ "pinned": ids }), || match ids.is_empty() {
                true => print::line(text!(
                    "No run is pinned. Pin one with: tokenpace history pin RUN",
                    "还没有设为基线的运行。设为基线：tokenpace history pin 运行编号"
                )),
                false => ids.iter().rev().for_each(print::line),
            })?;
        }
        Action::Unpin { run } => done("unpinned", unpin(core, &run)?, text!("Unpinned", "已取消基线"))?,
        Action::Note { run, note } => {
            set_note(core, &run, &note)?;
            done(
                "noted",
                core.run_id(&run)?,
                if note.trim().is_empty() {
                    text!("Removed the note of", "已删除备注")
                } else {
                    text!("Noted on", "已保存备注")
                },
            )?;
        }
        Action::Delete(args) => delete(args, app)?,
    }
    Ok(Exit::Done)
}

fn delete(DeleteArgs { runs, yes, filters }: DeleteArgs, app: &App) -> Result<()> {
    let core = app.core()?;
    let ids: BTreeSet<String> = match (runs.is_empty(), filters.is_given()) {
        (true, true) => filters.runs(core, usize::MAX)?.into_iter().map(|run| run.id).collect(),
        (false, false) => runs.iter().map(|run| core.run_id(run)).collect::<Result<_>>()?,
        _ => {
            return Err(Error::invalid(text!(
                "Name the runs to delete, or give filters such as --kind monitor --until 90d, but not both.",
                "请指定要删除的运行，或给出 --kind monitor --until 90d 这样的筛选条件，但不要同时使用。"
            )));
        }
    };
    let ids: Vec<String> = ids.into_iter().collect();
    let pins = pinned(core)?
        .into_iter()
        .filter(|id| ids.contains(id))
        .map(|id| text!(" {id} is a pinned baseline.", "{id} 已被设为基线。"));
    let warning = Text::join(&pins.collect::<Vec<_>>(), &Text::default());
    match &ids[..] {
        [] => {}
        [only] => confirm(text!("Delete the run {only} for good?{warning}", "永久删除运行 {only}？{warning}"), yes)?,
        [first, .., last] => confirm(
            text!(
                "Delete {} runs for good, from {first} to {last}, with all their models?{warning}",
                "永久删除从 {first} 到 {last} 的 {} 次运行（含其中所有模型）？{warning}",
                ids.len()
            ),
            yes,
        )?,
    }
    let deleted = delete_runs(core, &ids)?.runs;
    let spared = if deleted < ids.len() {
        text!(" A run that is still going is spared.", "仍在进行的运行未删除。")
    } else {
        Text::default()
    };
    app.show(&json!({ "deleted": deleted }), || {
        print::line(text!("Runs deleted: {deleted}.{spared}", "已删除 {deleted} 次运行。{spared}"))
    })
}
