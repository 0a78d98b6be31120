//! What the history says: trends, a review of a short period, and one run against another.

use super::filters::{Filters, one_of};
use crate::app::{App, Exit};
use crate::{language, print};
use jiff::{Timestamp, tz::TimeZone};
use std::path::PathBuf;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::baseline::{Gate, Margin, find};
use tokenpace_api::history::{Figure, review, trend_report};
use tokenpace_api::report::{Block, Format, Paper, write_file};

const DAY_MS: i64 = 86_400_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct PaperFlags {
    /// Write a report: Markdown, unless F ends in .html, .json, .csv, .svg or .png
    /// zh: 写入报告：默认为 Markdown，F 以 .html、.json、.csv、.svg 或 .png 结尾时用相应格式
    #[arg(long, short, value_name = "F")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct TrendArgs {
    /// What to draw
    /// zh: 要查看的指标
    #[arg(long, value_name = "F,F", value_delimiter = ',', value_parser = one_of(Figure::all()))]
    #[arg(default_value = "ttft_ms,decode_tokens_per_s,error_rate,task_ms,cost_per_task")]
    figure: Vec<Figure>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    paper: PaperFlags,
}

#[derive(clap::Args)]
pub struct CompareArgs {
    /// The earlier run: an id, `pinned`, or a run's JSON file
    /// zh: 较早的运行：运行编号、`pinned` 或运行的 JSON 文件
    baseline: String,
    /// The later run: an id, or a run's JSON file
    /// zh: 较晚的运行：运行编号或运行的 JSON 文件
    #[arg(default_value = "latest")]
    run: String,
    /// How much worse than the baseline a figure may be, in percent [default: 20]
    /// zh: 允许比基线差多少，以百分比计 [默认：20]
    #[arg(long, value_name = "PERCENT")]
    margin: Option<Margin>,
    /// Pass although a model or a figure of the baseline is missing
    /// zh: 即使缺少基线中的某个模型或指标，也算通过
    #[arg(long)]
    allow_missing: bool,
    #[command(flatten)]
    paper: PaperFlags,
}

impl PaperFlags {
    fn show(&self, app: &App, paper: Paper) -> Result<()> {
        if let Some(file) = &self.output {
            write_file(file, &paper.render(Format::of_file(file), &language::look())?)?;
            print::wrote(file);
        }
        let Paper { title, headline, blocks, json, .. } = paper;
        app.show(&json, || print::blocks(&[vec![Block::Heading(title), Block::Verdict(headline)], blocks].concat()))
    }
}

pub fn trend(args: TrendArgs, app: &App) -> Result<()> {
    let core = app.core()?;
    args.paper.show(app, trend_report(core, &args.filters.resolve(core)?, &args.figure, &TimeZone::system())?)
}

pub fn why(filters: Filters, app: &App) -> Result<()> {
    let mut filter = filters.resolve(app.core()?)?;
    let end = filter.to.unwrap_or(Timestamp::now().as_millisecond());
    let start = *filter.from.get_or_insert(end - DAY_MS);
    let review = review(app.core()?, &filter)?.ok_or_else(|| {
        Error::invalid(text!(
            "A review covers up to two days; narrow it with --since and --until, or see `tokenpace history trend`.",
            "回顾最长两天；请用 --since 和 --until 缩小范围，或查看 `tokenpace history trend`。"
        ))
    })?;
    app.show(&review, || {
        let [start, end] = [start, end].map(|ms| print::time(Timestamp::from_millisecond(ms).unwrap_or_default()));
        let label = if filter.simulated { text!(", simulated", "，模拟数据") } else { Text::default() };
        print::note(text!("From {start} to {end}{label}.", "从 {start} 到 {end}{label}。"));
        let troubles = review.troubles.iter().map(|it| text!("{}: {}", "{}：{}", it.line, it.sentence));
        let troubles = (!review.troubles.is_empty()).then(|| Block::List(troubles.collect()));
        print::blocks(&[Block::Verdict(review.sentence.clone())].into_iter().chain(troubles).collect::<Vec<_>>());
    })
}

pub fn compare(args: CompareArgs, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let later = find(core, &args.run, None)?;
    let baseline = find(core, &args.baseline, Some(&later))?;
    if baseline.id == later.id {
        return Err(Error::invalid(text!(
            "Both are the run {0}; name another.",
            "两者都是运行 {0}；请另选一个。",
            later.id
        )));
    }
    let gate = Gate::new(&baseline, &later, args.margin.unwrap_or_default(), args.allow_missing);
    args.paper.show(app, gate.paper(&later.id))?;
    Ok(Exit::Done.missed_if(gate.has_failed()))
}
