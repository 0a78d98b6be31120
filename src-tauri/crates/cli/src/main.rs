//! The command line: it parses, calls and prints.

mod app;
mod baseline_flags;
mod commands;
mod confirm;
mod endpoint_flags;
mod follow;
mod help;
mod interrupt;
mod language;
mod layout;
mod live;
mod model_flags;
mod print;
mod prompt_flags;
mod refusal;
mod run_flags;
mod system_words;
mod upgrade;
mod wrap;

use app::{App, Exit};
use clap::{CommandFactory, FromArgMatches, Parser, parser::ValueSource};
use std::process::ExitCode;
use tokenpace_api::base::{Code, Error, Language, Result, text};

/// Learn which LLM endpoint to use, and whether it is still good
/// zh: 了解该用哪个大模型端点，以及它现在是否还好用
#[derive(Parser)]
#[command(
    name = "tokenpace",
    version,
    max_term_width = help::WIDEST,
    override_usage = "tokenpace [run] [OPTIONS]\n       tokenpace <COMMAND> [OPTIONS]",
    arg_required_else_help = true
)]
#[command(after_help = commands::run::examples())]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
    #[command(flatten)]
    run: commands::run::Args,
    /// Print the result as one JSON document, alone on standard output
    /// zh: 把结果输出为一个 JSON 文档，标准输出中不含其他内容
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    /// Where a run's audit files go [default: ~/.openclaw if it exists, else Tokenpace's folder]
    /// zh: 审计文件的保存位置 [默认：~/.openclaw，不存在时用 Tokenpace 的文件夹]
    #[arg(long, global = true, value_name = "D", help_heading = "Output")]
    audit_dir: Option<std::path::PathBuf>,
    /// The language of messages and reports; JSON and CSV stay English [default: $TOKENPACE_LANGUAGE, or the window's]
    /// zh: 提示信息和报告的语言；JSON 和 CSV 始终是英文 [默认：$TOKENPACE_LANGUAGE，或窗口的语言]
    #[arg(long, global = true, value_name = "L", help_heading = "Output", value_parser = language::parser())]
    language: Option<Language>,
}

fn definition() -> clap::Command {
    help::in_one_language(Cli::command(), &|_| true)
}

/// Refuses a test's flags before another command, which would ignore them.
fn check_order(definition: &clap::Command, matches: &clap::ArgMatches) -> Result<()> {
    let is_given = |flag: &&clap::Arg| matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
    let early = definition.get_arguments().filter(|flag| !flag.is_global_set()).find(is_given);
    match early.and_then(|flag| flag.get_long()).zip(matches.subcommand_name()) {
        Some((flag, command)) => Err(Error::invalid(text!(
            "Put --{flag} after the command: tokenpace {command} --{flag} …",
            "请把 --{flag} 放在命令之后：tokenpace {command} --{flag} …"
        ))),
        None => Ok(()),
    }
}

fn run() -> Result<Exit> {
    language::settle()?;
    let words: Vec<_> = std::env::args_os().collect();
    let mut parser = help::in_one_language(Cli::command(), &|name| words.iter().any(|word| word == name));
    let matches = parser.try_get_matches_from_mut(words);
    matches.iter().try_for_each(|matches| check_order(&parser, matches))?;
    drop(parser);
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(refusal) => return Ok(refusal::tell(refusal)),
    };
    interrupt::install();
    let command = cli.command.unwrap_or(commands::Command::Run(cli.run));
    let app = App::new(cli.json, cli.language, cli.audit_dir);
    command.run(&app, definition).inspect_err(|error| tokenpace_api::log_failure("command", error))
}

fn main() -> ExitCode {
    let exit = run().unwrap_or_else(|error| {
        print::error(&error.message);
        match error.code {
            Code::Invalid | Code::NotFound | Code::NeedsConsent => Exit::WrongCall,
            Code::Keyring | Code::Storage | Code::Unreadable | Code::Failed => Exit::Missed,
        }
    });
    ExitCode::from(exit.missed_if(print::is_lost()) as u8)
}
