//! Changes to runs that have ended, and the queue that tells the history's index of them.

use super::db::{Db, DbResult, to_json, unwritable};
use super::reading::Extent;
use crate::{Detail, Names, Run, StoredDetail};
use jiff::Timestamp;

/// A stored run, deleted or not.
pub struct Presence {
    pub key: i64,
    pub is_deleted: bool,
    pub is_from_here: bool,
}

impl Db<'_> {
    pub fn presence(&self, id: &str) -> DbResult<Option<Presence>> {
        let query = "SELECT key, deleted_at IS NOT NULL, location IS NULL FROM runs WHERE id = ?";
        let presence =
            |row: &rusqlite::Row| Ok(Presence { key: row.get(0)?, is_deleted: row.get(1)?, is_from_here: row.get(2)? });
        Ok(self.rows(query, [id], presence)?.pop())
    }

    /// An empty note removes it.
    pub fn set_note(&self, id: &str, note: &str) -> DbResult<()> {
        self.change("UPDATE runs SET note = nullif(?, '') WHERE id = ?", [note, id]).map(drop)
    }

    /// Deletes these runs, or without any ids the simulated ones, but none that is still going. Gives their number,
    /// and the time that undoes it.
    pub fn delete_runs(&self, ids: Option<&[String]>) -> DbResult<(usize, i64)> {
        // Each deletion has a time of its own, so that undoing one leaves the others.
        let unused = "SELECT max(?, coalesce(max(deleted_at), 0) + 1) FROM runs WHERE deleted_at IS NOT NULL";
        let at = self.value(unused, [Timestamp::now().as_millisecond()])?.unwrap_or_default();
        let delete = "UPDATE runs SET deleted_at = ? WHERE deleted_at IS NULL AND state != 'running' AND";
        let deleted = match ids {
            Some(ids) => self.change(&format!("{delete} id IN (SELECT value FROM json_each(?))"), (at, to_json(&ids)?)),
            None => self.change(&format!("{delete} simulated"), [at]),
        };
        Ok((deleted?, at))
    }

    /// Gives the number of runs that came back.
    pub fn undo_deletion(&self, at: i64) -> DbResult<usize> {
        self.change("UPDATE runs SET deleted_at = NULL WHERE deleted_at = ?", [at])
    }

    /// Brings a stored run back, as measured where `incoming` says unless that was here. False where it is damaged,
    /// and was erased to make room.
    pub fn relocate(&self, known: &Presence, incoming: &Run) -> DbResult<bool> {
        let key = known.key;
        let Ok(mut run) = self.run(key, Extent::Whole, &Names::default())? else {
            return self.change("DELETE FROM runs WHERE key = ?", [key]).map(|_| false);
        };
        if !known.is_from_here {
            (run.location, run.computer) = (incoming.location.clone(), incoming.computer.clone());
        }
        let update = "UPDATE runs SET location = ?, computer = ?, deleted_at = NULL, unreadable = FALSE WHERE key = ?";
        self.change(update, (&run.location, &run.computer, key))?;
        self.insert_results(key, &run, &[])?;
        self.close_run(key, &run).map(|()| true)
    }

    /// Changes the details of this computer's runs of one kind, where `change` says that it did.
    pub fn amend_details<D: Detail + serde::Serialize>(&self, change: impl Fn(&mut D) -> bool) -> DbResult<()> {
        for key in self.runs_of_kind(D::KIND, u32::MAX)? {
            let run = self.run(key, Extent::Summaries, &Names::default())?.ok().filter(|run| run.location.is_none());
            if let Some(mut detail) = run.and_then(|run| run.detail::<D>().ok()?)
                && change(&mut detail)
            {
                self.set_detail(key, &StoredDetail::of(&detail).map_err(unwritable)?, &[])?;
            }
        }
        Ok(())
    }

    pub fn mark_unreadable(&self, key: i64) -> DbResult<()> {
        self.change(
            "UPDATE runs SET unreadable = TRUE, state = iif(state = 'running', 'interrupted', state)
                      WHERE key = ? AND NOT unreadable",
            [key],
        )
        .map(drop)
    }

    pub fn has_deleted_before(&self, time: i64) -> DbResult<bool> {
        self.prepare_cached("SELECT 1 FROM runs WHERE deleted_at < ?")?.exists([time])
    }

    /// Erases up to `most` of them that have left the index.
    pub fn erase_deleted_before(&self, time: i64, most: u32) -> DbResult<()> {
        let erase = "DELETE FROM runs WHERE key IN
                     (SELECT key FROM runs WHERE deleted_at < ? AND key NOT IN unindexed_runs LIMIT ?)";
        self.change(erase, (time, most)).map(drop)
    }

    pub fn count_unindexed(&self) -> DbResult<u32> {
        Ok(self.value("SELECT count(*) FROM unindexed_runs", [])?.unwrap_or_default())
    }

    /// Takes runs off the queue. Each comes with whether it has ended and is not deleted.
    pub fn take_unindexed(&self, most: u32) -> DbResult<Vec<(i64, bool)>> {
        let query = "SELECT run, coalesce(deleted_at IS NULL AND state != 'running', FALSE)
                     FROM unindexed_runs LEFT JOIN runs ON key = run ORDER BY run LIMIT ?";
        let taken: Vec<(i64, bool)> = self.rows(query, [most], |row| row.try_into())?;
        self.change("DELETE FROM unindexed_runs WHERE run <= ?", [taken.last().map(|(key, _)| key)])?;
        Ok(taken)
    }
}
