//! One file a command, each with its `Args` and its `run`.

use crate::app::{App, Exit};
use tokenpace_measure::Result;

mod completions;
mod history;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List stored runs, newest first
    History(history::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Exit> {
        match self {
            Self::History(args) => history::run(args, app),
            Self::Completions(args) => completions::run(args),
        }
    }
}
