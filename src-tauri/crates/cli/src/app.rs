//! What every command gets, and what it gives back.

use crate::print;
use serde::Serialize;
use std::cell::OnceCell;
use std::path::PathBuf;
use tokenpace_api::base::{Language, Result};
use tokenpace_api::charts::Look;
use tokenpace_api::core::{Core, Probes, Run, RunState};
use tokenpace_api::measure::Probe;
use tokenpace_api::report::{Format, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// No request succeeded, a threshold was missed, or something broke.
    Missed = 1,
    WrongCall = 2,
    Interrupted = crate::interrupt::EXIT_CODE as isize,
}

impl Exit {
    /// By how the run ended, and whether any of its requests succeeded. A ping that only warms up does not count.
    pub fn of(run: &Run) -> Self {
        let is_wanted = |probe| probe != Probe::Ping || run.settings.probes == Probes::Ping;
        let succeeded = run.models.iter().flat_map(|model| &model.samples).any(|it| it.is_ok() && is_wanted(it.probe));
        match run.state {
            RunState::Stopped if crate::interrupt::happened() => Self::Interrupted,
            RunState::Finished if succeeded => Self::Done,
            _ => Self::Missed,
        }
    }

    pub fn missed_if(self, missed: bool) -> Self {
        if missed && self == Self::Done { Self::Missed } else { self }
    }
}

pub struct App {
    pub json: bool,
    /// Only where this very call names one.
    pub language_flag: Option<Language>,
    audit_dir: Option<PathBuf>,
    core: OnceCell<Core>,
}

impl App {
    pub fn new(json: bool, language_flag: Option<Language>, audit_dir: Option<PathBuf>) -> Self {
        Self { json, language_flag, audit_dir, core: OnceCell::new() }
    }

    /// Opens the user's data on first use.
    pub fn core(&self) -> Result<&Core> {
        match self.core.get() {
            Some(core) => Ok(core),
            None => crate::upgrade::open(self.audit_dir.clone()).map(|core| self.core.get_or_init(|| core)),
        }
    }

    /// Prints a run's result, as `show` would.
    pub fn show_run(&self, run: &Run) -> Result<()> {
        self.show_report(&tokenpace_api::report(self.core()?, run)?)
    }

    pub fn show_report(&self, report: &Report) -> Result<()> {
        if self.json {
            return print::report(report, Format::Json, &Look::default());
        }
        print::line("");
        print::blocks(&report.brief());
        print::where_charts_are(&report.run.id);
        Ok(())
    }

    /// Prints `value` under `--json`, and otherwise calls `for_people`.
    pub fn show(&self, value: &impl Serialize, for_people: impl FnOnce()) -> Result<()> {
        if self.json {
            return print::json(value);
        }
        for_people();
        Ok(())
    }
}
