//! Providers and their keys, the runner, and the store. Every feature builds on a [`Core`].
//!
//! Its methods block. Each run has a thread of its own, so nothing that a caller does can slow the measuring.

pub mod calls;
pub mod dispatch;
mod events;
mod file_kind;
mod identity;
mod json;
mod language;
mod providers;
mod run;
mod secrets;
mod staging;
mod standing;
pub mod store;
mod undo;
pub mod upload;

pub use events::{Event, Progress};
pub use file_kind::FileKind;
pub use identity::{KnownEndpoint, Names, Service, fingerprint};
pub use json::plain_json;
pub use providers::*;
pub use run::*;
pub use secrets::{DiscardedSecret, KeyStore, SavedSecret};
pub use standing::{Basis, Examination, Observation, STALE_AFTER_DAYS, Sign, Solved, Standing};
pub use store::{OnUpgrade, RunOutline, Store};

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use tokenpace_base::{Error, Result, Text, text};

const SETTINGS: &str = "setting";

type Hook = Arc<dyn Fn(&Core, Change) -> Result<()> + Send + Sync>;
type Headliner = fn(&Core, &Run) -> Result<Text>;

/// Something that may have changed an endpoint's standing.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    RunEnded(&'a Run),
    /// A provider was saved or removed, or runs were deleted, restored, imported or amended.
    Edit,
}

#[derive(Clone)]
pub struct Core(Arc<Shared>);

struct Shared {
    home: PathBuf,
    store: Store,
    vaults: secrets::Vaults,
    undo_steps: undo::UndoSteps,
    subscribers: events::Subscribers,
    temporaries: providers::Temporaries,
    demo: Mutex<Option<Arc<tokenpace_sim::Simulator>>>,
    hosts: run::Hosts,
    active: run::ActiveRuns,
    hooks: Mutex<Vec<Hook>>,
    headliner: OnceLock<Headliner>,
}

impl Core {
    /// The folder that `TOKENPACE_HOME` names, or else the user's data folder.
    pub fn usual_home() -> Result<PathBuf> {
        let chosen = std::env::var_os("TOKENPACE_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let usual = || directories::ProjectDirs::from("", "", "tokenpace").map(|dirs| dirs.data_local_dir().into());
        chosen.or_else(usual).ok_or_else(|| {
            Error::failed(text!(
                "There is no home folder to keep history in; set TOKENPACE_HOME.",
                "找不到用于保存历史的主目录；请设置 TOKENPACE_HOME。"
            ))
        })
    }

    pub fn open_at(home: &Path) -> Result<Self> {
        Self::open(home, Arc::new(drop))
    }

    pub fn open(home: &Path, on_upgrade: OnUpgrade) -> Result<Self> {
        let home = std::path::absolute(home).map_err(|error| store::folder_error(home, &error))?;
        Ok(Self(Arc::new(Shared {
            store: Store::open(&home, on_upgrade)?,
            home,
            vaults: Default::default(),
            undo_steps: Default::default(),
            subscribers: Default::default(),
            temporaries: Default::default(),
            demo: Default::default(),
            hosts: Default::default(),
            active: Default::default(),
            hooks: Default::default(),
            headliner: OnceLock::new(),
        })))
    }

    pub fn home(&self) -> &Path {
        &self.0.home
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    /// An id that tells this history from any other computer's.
    pub fn computer(&self) -> Result<String> {
        Ok(self.store().get("computer", "id")?.unwrap_or_default())
    }

    pub fn names(&self) -> Result<Names> {
        self.store().read(|db| db.names())
    }

    /// Calls `hook` after each change is stored. After a run, its error becomes one of that run's warnings.
    pub fn after_each_change(&self, hook: impl Fn(&Core, Change) -> Result<()> + Send + Sync + 'static) {
        lock(&self.0.hooks).push(Arc::new(hook));
    }

    /// Runs the hooks, and gives what went wrong in them. The change itself stands.
    pub fn announce_change(&self, change: Change) -> Vec<Text> {
        let hooks = lock(&self.0.hooks).clone();
        let errors = hooks.iter().filter_map(|hook| hook(self, change).err());
        errors
            .inspect(|error| tracing::warn!(%error, "work after a change failed"))
            .map(|error| error.message)
            .collect()
    }

    /// Only its feature can word the headline that a run's detail holds.
    pub fn word_headlines_by(&self, headliner: Headliner) {
        self.0.headliner.get_or_init(|| headliner);
    }

    /// The run's result in one sentence.
    pub fn headline(&self, run: &Run) -> Result<Text> {
        self.0.headliner.get().map_or_else(|| Ok(run.advice.sentence.clone()), |headliner| headliner(self, run))
    }

    /// A preference of the user's; null where none is set.
    pub fn setting(&self, name: &str) -> Result<Value> {
        Ok(self.store().get(SETTINGS, name)?.unwrap_or_default())
    }

    pub fn set_setting(&self, name: &str, value: &Value) -> Result<()> {
        self.store().put(SETTINGS, name, value)?;
        if name == language::SETTING {
            self.copy_language();
        }
        Ok(())
    }
}

/// Waits for network work on the calling thread, which must not be inside a run.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| {
        Error::failed(text!("The system is short of resources: {error}.", "系统资源不足：{error}。"))
    })?;
    let result = tokio::task::LocalSet::new().block_on(&runtime, work);
    // A name lookup that hangs must not hold up the caller.
    runtime.shutdown_background();
    result
}

/// A panic elsewhere leaves these maps and lists whole, so a poisoned lock is still good.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
