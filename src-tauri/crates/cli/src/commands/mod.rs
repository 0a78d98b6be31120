//! One file a command, each with its `Args` and its `run`.

use crate::app::{App, Exit};
use tokenpace_measure::Result;

mod audit;
mod completions;
mod serve;
mod skill;
mod history;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List stored runs, newest first
    History(history::Args),
    /// Show every model's newest grade, with a primary and fallbacks
    Audit,
    /// Serve the routing audit and Prometheus metrics over HTTP
    Serve(serve::Args),
    /// Let OpenClaw's agents run speed tests
    Skill(skill::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Exit> {
        match self {
            Self::History(args) => history::run(args, app),
            Self::Audit => audit::run(app),
            Self::Serve(args) => serve::run(args, app),
            Self::Skill(args) => skill::run(args, app),
            Self::Completions(args) => completions::run(args),
        }
    }
}
