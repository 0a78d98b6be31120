use crate::app::{App, Exit};
use crate::{language, print};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::{IsTerminal, stdout};
use std::path::PathBuf;
use tokenpace_api::base::{Error, Result, text};
use tokenpace_api::charts::Look;
use tokenpace_api::report::{Format, facts};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace show latest
  tokenpace show 20270102-0900 --format csv
  tokenpace show latest --output report.html --language zh")]
pub struct Args {
    /// A run's id, the start of one, or `latest`
    /// zh: 运行编号、编号的开头，或 `latest`（最近一次）
    #[arg(default_value = "latest")]
    id: String,
    /// The report's format [default: by the output file's extension]
    /// zh: 报告格式 [默认：根据输出文件的扩展名]
    #[arg(long, conflicts_with = "json", value_parser = format_parser())]
    format: Option<Format>,
    /// Write the report to this file
    /// zh: 把报告写入此文件
    #[arg(long, short, value_name = "F")]
    output: Option<PathBuf>,
    /// Grade it with other weights: agent, batch, or your own
    /// zh: 改用其他权重评级：agent、batch 或自定义权重
    #[arg(long, value_name = "NAME")]
    weights: Option<String>,
    /// Draw a picture light on dark
    /// zh: 图片使用深色背景
    #[arg(long)]
    dark: bool,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let markdown = clap::builder::PossibleValue::new("markdown").alias("md");
    let others = ["csv", "json", "html", "svg", "png"].map(Into::into);
    PossibleValuesParser::new([markdown].into_iter().chain(others)).try_map(|name| name.parse::<Format>())
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let format = args.format.or(app.json.then_some(Format::Json)).or(args.output.as_deref().map(Format::of_file));
    let run = tokenpace_api::stored_for(core, &args.id, args.weights, format)?;
    let report = tokenpace_api::report(core, &run)?;
    let look = Look { dark: args.dark, ..language::look() };
    match (args.output, format) {
        (Some(file), Some(format)) => {
            report.save(format, &look, &file)?;
            print::wrote(&file);
        }
        (None, Some(Format::Png)) if stdout().is_terminal() => {
            return Err(Error::invalid(text!(
                "A PNG needs a file; add --output chart.png.",
                "PNG 需要写入文件；请加上 --output chart.png。"
            )));
        }
        (None, Some(format)) => print::report(&report, format, &look)?,
        (_, None) => print::blocks(&[facts(&run), report.brief()].concat()),
    }
    Ok(Exit::Done)
}
