//! The command line: it parses, calls and prints.

mod app;
mod commands;
mod confirm;
mod follow;
mod interrupt;
mod live;
mod model_flags;
mod print;
mod run_flags;

use app::{App, Exit};
use clap::Parser;
use std::process::ExitCode;
use tokenpace_measure::Code;

/// Learn which LLM endpoint to use, and whether it is still good
#[derive(Parser)]
#[command(
    name = "tokenpace",
    version,
    max_term_width = 110,
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true
)]
#[command(after_help = commands::run::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
    #[command(flatten)]
    run: commands::run::Args,
    /// Print the result as one JSON document, alone on standard output
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    /// Where a run's audit files go [default: ~/.openclaw if it exists, else Tokenpace's folder]
    #[arg(long, global = true, value_name = "D", help_heading = "Output")]
    audit_dir: Option<std::path::PathBuf>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    interrupt::install();
    let exit =
        cli.command.unwrap_or(commands::Command::Run(cli.run)).run(&App::new(cli.json, cli.audit_dir)).unwrap_or_else(
            |error| {
                print::error(&error.message);
                match error.code {
                    Code::Invalid | Code::NotFound | Code::NeedsConsent => Exit::WrongCall,
                    Code::Keyring | Code::Storage | Code::Failed => Exit::Missed,
                }
            },
        );
    ExitCode::from(exit as u8)
}
