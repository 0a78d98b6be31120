//! The SQLite database, which the window and any number of command lines use at once. All its SQL is in this folder,
//! but for that of the history's index.

mod db;
mod documents;
mod editing;
mod endpoints;
mod errors;
mod first_release;
mod listing;
mod observations;
mod pack;
mod reading;
mod upgrade;
mod writing;

pub use db::{Db, DbResult, to_name};
pub use editing::Presence;
pub(crate) use errors::folder_error;
pub use listing::RunOutline;
pub(crate) use observations::{Examined, Observed};
pub use pack::{PackedRun, PackedSample};
pub use reading::Extent;
pub use upgrade::OnUpgrade;

use crate::lock;
use errors::explain;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use tokenpace_base::Result;

pub const DATABASE: &str = "tokenpace.db";
const BUSY_PATIENCE: Duration = Duration::from_secs(30);
/// Each keeps a cache of pages, so no more than these wait for work.
const IDLE_READERS: usize = 2;

thread_local! {
    /// Set on a run's own thread while it stamps arrivals, which a wait for the disk would make late.
    pub(crate) static IS_MEASURING: Cell<bool> = const { Cell::new(false) };
}

pub struct Store {
    readers: Mutex<Vec<Connection>>,
    writer: Mutex<Connection>,
    path: PathBuf,
    /// All reading and writing is in one open transaction of the writer.
    pub(crate) is_held: bool,
}

impl Store {
    pub(crate) fn open(home: &Path, on_upgrade: OnUpgrade) -> Result<Self> {
        let path = home.join(DATABASE);
        make_private(home).map_err(|error| folder_error(home, &error))?;
        let mut writer = connect(&path).map_err(|error| explain(&path, &error))?;
        upgrade::to_latest(&mut writer, &path, on_upgrade)?;
        let settings = "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;";
        writer.execute_batch(settings).map_err(|error| explain(&path, &error))?;
        Ok(Self { readers: Mutex::default(), writer: Mutex::new(writer), path, is_held: false })
    }

    pub(crate) fn hold(&mut self) -> Result<()> {
        self.is_held = true;
        lock(&self.writer).execute_batch("BEGIN IMMEDIATE").map_err(|error| explain(&self.path, &error))
    }

    pub(crate) fn commit_held(&self) -> Result<()> {
        lock(&self.writer).execute_batch("COMMIT").map_err(|error| explain(&self.path, &error))
    }

    /// `query` sees one moment's data, and waits for no writer.
    pub fn read<T>(&self, query: impl FnOnce(&Db) -> DbResult<T>) -> Result<T> {
        if self.is_held {
            return self.write(query);
        }
        let idle = lock(&self.readers).pop();
        let reader = idle.map_or_else(|| connect(&self.path), Ok).map_err(|error| explain(&self.path, &error))?;
        let result = self.within(&reader, TransactionBehavior::Deferred, query);
        let mut readers = lock(&self.readers);
        if readers.len() < IDLE_READERS {
            readers.push(reader);
        }
        result
    }

    /// All of `change` is stored, or none of it.
    pub fn write<T>(&self, change: impl FnOnce(&Db) -> DbResult<T>) -> Result<T> {
        if self.is_held {
            return change(&Db::new(&lock(&self.writer))).map_err(|error| explain(&self.path, &error));
        }
        self.within(&lock(&self.writer), TransactionBehavior::Immediate, change)
    }

    fn within<T>(
        &self,
        connection: &Connection,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Db) -> DbResult<T>,
    ) -> Result<T> {
        debug_assert!(!IS_MEASURING.get(), "the store is used on a measuring thread; use Runner::off_thread");
        let done = Transaction::new_unchecked(connection, behavior).and_then(|transaction| {
            let result = work(&Db::new(&transaction))?;
            transaction.commit().map(|()| result)
        });
        done.map_err(|error| explain(&self.path, &error))
    }

    /// A number that changes when another process has written.
    pub(crate) fn outside_changes(&self) -> Result<i64> {
        let version = lock(&self.writer).pragma_query_value(None, "data_version", |row| row.get(0));
        version.map_err(|error| explain(&self.path, &error))
    }
}

fn connect(path: &Path) -> DbResult<Connection> {
    let connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Or SQLite would plan a statement with `LIMIT ?` anew at each use.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.busy_timeout(BUSY_PATIENCE).map(|()| connection)
}

/// Prompts and replies are the user's own business. SQLite gives its journals the mode of the database.
fn make_private(home: &Path) -> std::io::Result<()> {
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(home)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        // Where either fails, SQLite says why as it opens the file.
        std::fs::OpenOptions::new().write(true).create_new(true).mode(0o600).open(home.join(DATABASE)).ok();
        for file in ["", "-wal", "-shm"].map(|ending| home.join(format!("{DATABASE}{ending}"))) {
            if let Some(mode) = file.metadata().ok().map(|it| it.permissions().mode()).filter(|mode| mode & 0o077 > 0) {
                std::fs::set_permissions(file, PermissionsExt::from_mode(mode & 0o700)).ok();
            }
        }
    }
    Ok(())
}
