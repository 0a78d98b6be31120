//! The flags that shape requests, and those that name report files.

use crate::{language, print};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use strum::VariantNames;
use tokenpace_api::base::{Error, Language, Result, read_size, text};
use tokenpace_api::charts::Look;
use tokenpace_api::core::{Core, Prompt, Run, Settings, Turns};
use tokenpace_api::report::{Format, Report, check_file};

const DEFAULT_REPORT: &str = "throughput-report.md";

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Requests")]
pub struct RequestFlags {
    /// The cap on output tokens [default: 512]
    /// zh: 输出 token 上限 [默认：512]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u32>,
    /// Seconds for each request; fractions are allowed [default: 60]
    /// zh: 每个请求的时限（秒），可带小数 [默认：60]
    #[arg(long, value_name = "S")]
    pub timeout: Option<f64>,
    /// Replaces the stream probe's prompt
    /// zh: 替换流式探测的提示词
    #[arg(long, visible_alias = "test-prompt", value_name = "T", allow_hyphen_values = true)]
    pub prompt: Option<String>,
    /// The language of the built-in prompts [default: en]
    /// zh: 内置提示词的语言 [默认：en]
    #[arg(long, value_name = "L", value_parser = language::parser())]
    pub prompt_language: Option<Language>,
    /// Send no ping first, to measure a cold start
    /// zh: 不先用连通请求预热，以测量冷启动
    #[arg(long)]
    pub no_warmup: bool,
    #[command(flatten)]
    pub turns: TurnFlag,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct TurnFlag {
    /// Which endpoints wait for each other: those on one computer, all, or only one server's models [default: computer]
    /// zh: 哪些端点轮流请求：同一台计算机上的（computer）、全部（all），或仅同一服务器上的模型（server）[默认：computer]
    #[arg(long, value_name = "WHO", value_parser = PossibleValuesParser::new(Turns::VARIANTS).try_map(|name| name.parse::<Turns>()))]
    pub take_turns: Option<Turns>,
}

/// A size such as `20k` or `1m`.
pub fn tokens(typed: &str) -> Result<u32> {
    let tokens = read_size(&typed.trim().replace([',', '_'], "")).filter(|tokens| *tokens >= 0.0);
    tokens.map(|tokens| tokens.round() as u32).ok_or_else(|| {
        Error::invalid(text!(
            "write a number of tokens, such as 20000, 20k or 1m",
            "请输入 token 数，例如 20000、20k 或 1m。"
        ))
    })
}

impl RequestFlags {
    pub fn settings(&self) -> Settings {
        Settings {
            warmup: !self.no_warmup,
            max_tokens: self.max_tokens,
            timeout_s: self.timeout,
            prompts: self.prompt.iter().map(Prompt::new).collect(),
            language: self.prompt_language.unwrap_or_default(),
            take_turns: self.turns.take_turns.unwrap_or_default(),
            ..Settings::default()
        }
    }
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Write a report: Markdown, unless F ends in .html, .json, .csv, .svg or .png
    /// zh: 写入报告：默认为 Markdown，F 以 .html、.json、.csv、.svg 或 .png 结尾时用相应格式
    #[arg(long, short, value_name = "F")]
    pub output: Option<PathBuf>,
    /// Write a CSV of the samples beside the report
    /// zh: 在报告旁另存一份样本的 CSV
    #[arg(long)]
    pub csv: bool,
    /// Scripts read a test's Markdown, so it does not follow the user's language.
    #[arg(skip)]
    markdown_language: Option<Language>,
}

impl OutputFlags {
    /// Writes a report even where none was named.
    pub fn or_default_report(self) -> Self {
        Self { output: self.output.or(Some(DEFAULT_REPORT.into())), ..self }
    }

    pub fn with_markdown_in(self, language: Language) -> Self {
        Self { markdown_language: Some(language), ..self }
    }

    /// Call it before any request is spent.
    pub fn check(&self) -> Result<()> {
        self.files().iter().try_for_each(|file| check_file(file))
    }

    pub fn write(&self, core: &Core, run: &Run) -> Result<()> {
        self.write_report(&tokenpace_api::report(core, run)?)
    }

    pub fn write_report(&self, report: &Report) -> Result<()> {
        self.files().iter().try_for_each(|file| {
            let format = Format::of_file(file);
            let chosen = self.markdown_language.filter(|_| format == Format::Markdown).unwrap_or(language::current());
            report.save(format, &Look { language: chosen, ..Look::default() }, file)?;
            print::wrote(file);
            if chosen != language::current() {
                print::note(text!(
                    "Scripts read this report, so it is in English; for Chinese, add --language zh.",
                    "这份报告供脚本读取，因此是英文；需要中文请加 --language zh。"
                ));
            }
            Ok(())
        })
    }

    fn files(&self) -> Vec<PathBuf> {
        let report = self.output.clone().or(self.csv.then(|| DEFAULT_REPORT.into()));
        let csv = report.as_ref().filter(|_| self.csv).map(|report| report.with_extension("csv"));
        let mut files: Vec<PathBuf> = report.into_iter().chain(csv).collect();
        files.dedup();
        files
    }
}
