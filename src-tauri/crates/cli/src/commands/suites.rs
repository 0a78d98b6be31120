use crate::app::{App, Exit};
use crate::prompt_flags::{sample_parser, say_what_was_read};
use crate::{confirm::with_consent, print};
use serde_json::json;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::core::Run;
use tokenpace_api::quality::{Baseline, Evaluation, Sampling, Table, remove_suite, save_suite, settle_mark, suites};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the saved suites; the default
    /// zh: 列出已保存的测试集（默认）
    List,
    /// Save a file of prompts or cases as a suite, for the window too
    /// zh: 把提示词或用例文件保存为测试集，窗口中也能使用
    Add {
        /// A file of prompts or cases
        /// zh: 提示词或用例文件
        file: PathBuf,
        /// What to call it [default: the file's name]
        /// zh: 名称 [默认：文件名]
        #[arg(long)]
        name: Option<String>,
        /// Ask for a last line “Answer: …” in its prompts, so that fewer answers are unclear
        /// zh: 在其提示词中要求最终答案行“Answer: …”，以减少待定的回答
        #[arg(long)]
        final_line: bool,
        /// Draw N of its rows at random [default: all, or 1000 of a very large file]
        /// zh: 从中随机抽取 N 行 [默认：全部；文件很大时取 1000 行]
        #[arg(long, value_name = "N", value_parser = sample_parser())]
        sample: Option<usize>,
        /// Fixes which are drawn [default: 1]
        /// zh: 随机种子，用于固定抽取结果 [默认：1]
        #[arg(long, value_name = "N")]
        seed: Option<u32>,
        /// Replace a saved suite of that name
        /// zh: 替换已保存的同名测试集
        #[arg(long, short)]
        yes: bool,
    },
    /// Remove a saved suite; its runs stay
    /// zh: 删除已保存的测试集；它的运行记录会保留
    Remove {
        /// The suite's name
        /// zh: 测试集的名称
        name: String,
    },
    /// Make a stored run its suite's baseline
    /// zh: 把一次运行设为其测试集的基线
    Pin {
        /// A run's id, the start of one, or `latest`
        /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
        run: String,
    },
    /// Stop comparing with a pinned run
    /// zh: 取消基线，不再与该次运行比较
    Unpin {
        /// A run's id, the start of one, or `latest`
        /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
        run: String,
    },
    /// Say whether an unclear answer is right or wrong
    /// zh: 判定待定的回答是对是错
    Settle {
        /// A run's id, the start of one, or `latest`
        /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
        run: String,
        /// The case's number, from 1
        /// zh: 用例编号，从 1 开始
        case: NonZeroUsize,
        /// What the answer is
        /// zh: 判定结果：正确、错误或待定
        mark: Verdict,
        /// The model, as the run names it; needed where it has several
        /// zh: 模型，按运行中的名称填写；运行含多个模型时必填
        #[arg(long)]
        model: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Verdict {
    Right,
    Wrong,
    Unclear,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    match args.action.unwrap_or(Action::List) {
        Action::List => {
            let suites = suites(core)?;
            app.show(&json!({ "suites": suites }), || match suites.is_empty() {
                true => print::line(text!(
                    "No saved suites. Add one with: tokenpace suites add FILE",
                    "还没有保存的测试集。添加测试集：tokenpace suites add 文件"
                )),
                false => print::rows(
                    [text!("Suite", "测试集"), text!("Cases", "用例数")],
                    suites
                        .iter()
                        .map(|suite| vec![Text::verbatim(&suite.name), Text::verbatim(suite.cases.to_string())]),
                ),
            })
        }
        Action::Add { file, name, final_line, sample, seed, yes } => {
            let table =
                Table::open(&file, Sampling { size: sample, seed, ..Sampling::SUITE }).inspect(say_what_was_read)?;
            let table = Table { name: name.unwrap_or(table.name), final_line, ..table };
            let (name, cases) =
                (with_consent(yes, |agreed| save_suite(core, table.clone(), None, agreed))?.name, table.lines.len());
            app.show(&json!({"name": name, "cases": cases}), || {
                print::line(text!("Saved “{name}”. Cases: {cases}.", "已保存“{name}”，共 {cases} 个用例。"))
            })
        }
        Action::Remove { name } => {
            remove_suite(core, &name)?;
            app.show(&json!({ "removed": name }), || print::line(text!("Removed “{name}”.", "已删除“{name}”。")))
        }
        Action::Pin { run } => {
            let baseline = Baseline::load(core, &run)?;
            baseline.pin(core)?;
            app.show(&json!({"pinned": baseline.id()}), || {
                print::line(text!("Pinned {}.", "已将 {} 设为基线。", baseline.id()))
            })
        }
        Action::Unpin { run } => {
            let baseline = Baseline::load(core, &run)?;
            baseline.unpin(core)?;
            app.show(&json!({"unpinned": baseline.id()}), || {
                print::line(text!("{} is not pinned now.", "{} 已不再是基线。", baseline.id()))
            })
        }
        Action::Settle { run, case, mark, model } => {
            let run = core.run(&run)?;
            let is_right = (mark != Verdict::Unclear).then_some(mark == Verdict::Right);
            settle_mark(core, &run.id, lane_of(&run, model.as_deref())?, case.get() - 1, is_right)?;
            let sentence = Evaluation::of(core, &core.run(&run.id)?)?.sentence;
            app.show(&json!({"settled": run.id, "sentence": sentence}), || print::line(&sentence))
        }
    }?;
    Ok(Exit::Done)
}

fn lane_of(run: &Run, model: Option<&str>) -> Result<usize> {
    let names: Vec<_> = run.models.iter().map(|result| result.name.as_str()).collect();
    let lane = names.iter().position(|name| model.map_or(names.len() == 1, |model| model == *name));
    lane.ok_or_else(|| {
        Error::invalid(text!("Give --model one of: {}.", "请用 --model 指定其中之一：{}。", names.join(", ")))
    })
}
