//! Every feature behind one entry point, for the window and the command line, which depend on no other crate of ours.

mod log;
mod reports;

pub use log::log_failure;
pub use reports::{report, stored_for};
pub use tokenpace_agent as agent;
pub use tokenpace_base as base;
pub use tokenpace_baseline as baseline;
pub use tokenpace_charts as charts;
pub use tokenpace_checkup as checkup;
pub use tokenpace_core as core;
pub use tokenpace_cost as cost;
pub use tokenpace_history as history;
pub use tokenpace_imports as imports;
pub use tokenpace_load as load;
pub use tokenpace_measure as measure;
pub use tokenpace_monitor as monitor;
pub use tokenpace_openclaw as openclaw;
pub use tokenpace_overview as overview;
pub use tokenpace_quality as quality;
pub use tokenpace_report as report;
pub use tokenpace_routing as routing;
pub use tokenpace_setup as setup;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokenpace_base::{Error, Result, text};
use tokenpace_core::dispatch::{Answer, Bindings};
use tokenpace_core::{Change, Core, Event};

/// Storing takes about this share of an upgrade's time, and indexing the rest.
const STORING_SHARE: f64 = 0.8;

/// Opens the user's data. `on_upgrade` hears how far an upgrade of it has come, from 0 to 1, if there is one.
pub fn open(audit_dir: Option<PathBuf>, on_upgrade: impl Fn(f64) + Send + Sync + 'static) -> Result<Core> {
    audit_dir.as_deref().map(routing::audit::check_folder).transpose()?;
    let home = Core::usual_home()?;
    log::start(&home);
    let on_upgrade = Arc::new(on_upgrade);
    let while_storing = on_upgrade.clone();
    let core = Core::open(&home, Arc::new(move |share| while_storing(share * STORING_SHARE)))?;
    let folder = audit_dir.unwrap_or_else(|| routing::audit::default_folder(&core));
    let core = with_features(core, folder);
    core.copy_language();
    // Where this cannot be written, reading must still work.
    history::catch_up_showing(&core, |share| on_upgrade(STORING_SHARE + share * (1.0 - STORING_SHARE))).ok();
    Ok(core)
}

/// As [`open`], for another folder, which gets the audit files too.
pub fn open_at(home: &Path) -> Result<Core> {
    Ok(with_features(Core::open_at(home)?, home.into()))
}

/// Joins the features to the core: their headlines, and what they do after each change.
fn with_features(core: Core, audit_dir: PathBuf) -> Core {
    core.word_headlines_by(reports::headline);
    core.after_each_change(|core, change| match change {
        Change::RunEnded(run) => cost::remember_prices(core, run).and(history::catch_up(core)),
        Change::Edit => Ok(()),
    });
    core.after_each_change(move |core, change| routing::audit::write_files(core, &audit_dir, change));
    core.close_abandoned_runs();
    core
}

macro_rules! features {
    ($($($path:ident)::+,)*) => {
        /// Answers one of the window's calls. It blocks.
        pub fn call(core: &Core, name: &str, mut arguments: Value) -> Result<Answer> {
            None$(.or_else(|| $($path)::+::call(core, name, &mut arguments)))*
                .unwrap_or_else(|| Err(Error::not_found(text!("There is no call “{name}”.", "没有调用“{name}”。"))))
                .inspect_err(|error| log_failure(name, error))
        }

        /// The TypeScript types of every call and event.
        pub fn typescript() -> String {
            let mut bindings = Bindings::default();
            bindings.name::<Event>();
            bindings.name::<Error>();
            $($($path)::+::describe(&mut bindings);)*
            bindings.typescript()
        }
    };
}

features! {
    tokenpace_core::calls,
    tokenpace_report::calls,
    log,
    reports,
    tokenpace_cost::calls,
    tokenpace_history::calls,
    tokenpace_load::calls,
    tokenpace_quality::calls,
    tokenpace_agent::calls,
    tokenpace_checkup::calls,
    tokenpace_openclaw::calls,
    tokenpace_imports::calls,
    tokenpace_monitor::calls,
    tokenpace_routing::calls,
    tokenpace_overview::calls,
}
