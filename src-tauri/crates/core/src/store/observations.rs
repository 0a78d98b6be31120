//! What the results say of their endpoints, as standings and the history read it.

use super::db::{Db, DbResult, decoded, json_column, time_column, to_name};
use super::pack::{Conclusion, packed_column};
use crate::{Basis, Observation, RunKind, Solved, StoredDetail};
use jiff::Timestamp;
use std::ops::{Deref, Range};
use tokenpace_measure::Summary;

pub(crate) struct Observed {
    position: i64,
    run: i64,
    lane: i64,
    pub facts: Observation,
}

impl Observed {
    /// A later one's is greater.
    pub fn order(&self) -> (i64, i64, i64) {
        (self.position, self.run, self.lane)
    }
}

impl Deref for Observed {
    type Target = Observation;

    fn deref(&self) -> &Observation {
        &self.facts
    }
}

/// Where an endpoint's result in a run that is not graded is.
pub(crate) struct Examined {
    pub position: i64,
    pub run: i64,
    pub lane: usize,
    pub run_id: String,
    pub at: Timestamp,
    pub by_monitor: bool,
}

impl Db<'_> {
    pub(super) fn observe(&self, run: i64, kind: RunKind, endpoints: &[i64], ends: &[Conclusion]) -> DbResult<()> {
        let examination = (!kind.policy().graded).then(|| to_name(&kind)).transpose()?;
        let query = "SELECT position, monitor IS NOT NULL FROM runs WHERE key = ?";
        let (position, by_monitor): (i64, bool) = self.prepare_cached(query)?.query_row([run], |row| row.try_into())?;
        for ((lane, endpoint), Conclusion { basis, observation, .. }) in (0i64..).zip(endpoints).zip(ends) {
            self.change(
                "INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (endpoint, to_name(basis)?, position, run, lane, observation, &examination, by_monitor),
            )?;
        }
        Ok(())
    }

    /// Newest first.
    pub(crate) fn observations(&self, endpoint: i64, basis: Basis, most: usize) -> DbResult<Vec<Observed>> {
        let query = "SELECT position, run, lane, facts FROM observations WHERE endpoint = ? AND basis = ?
                     AND run NOT IN (SELECT key FROM runs WHERE deleted_at IS NOT NULL)
                     ORDER BY position DESC, run DESC LIMIT ?";
        let found = self.rows(query, (endpoint, to_name(&basis)?, most as i64), |row| {
            let (position, run, lane) = (row.get(0)?, row.get(1)?, row.get(2)?);
            let facts =
                decoded(json_column(row, 3))?.map_err(|cause| tracing::warn!(run, cause, "a result is skipped"));
            Ok(facts.ok().map(|facts| Observed { position, run, lane, facts: Observation { basis, ..facts } }))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Newest first.
    pub(crate) fn examined(
        &self,
        endpoint: i64,
        kind: RunKind,
        by_monitor: bool,
        most: u32,
    ) -> DbResult<Vec<Examined>> {
        let query = "SELECT seen.position, run, lane, id, coalesce(ended_at, started_at)
                     FROM observations AS seen INDEXED BY examinations CROSS JOIN runs ON key = run
                     WHERE endpoint = ? AND examination = ? AND by_monitor = ? AND deleted_at IS NULL
                     ORDER BY seen.position DESC, run DESC LIMIT ?";
        self.rows(query, (endpoint, to_name(&kind)?, by_monitor, most), |row| {
            let (lane, at) = (row.get::<_, u32>(2)? as usize, time_column(row, 4)?.unwrap_or_default());
            Ok(Examined { position: row.get(0)?, run: row.get(1)?, lane, run_id: row.get(3)?, at, by_monitor })
        })
    }

    /// `None` too where it cannot be read.
    pub(crate) fn detail_of(&self, run: i64) -> DbResult<Option<StoredDetail>> {
        let read = self.rows("SELECT detail FROM runs WHERE key = ?", [run], |row| packed_column(row, 0));
        Ok(decoded(read)?.unwrap_or_default().pop().flatten())
    }

    /// Each with its run and endpoint, for the runs that started in the period.
    pub fn observations_during(&self, period: &Range<i64>) -> DbResult<Vec<(i64, i64, Observation)>> {
        let query = "SELECT run, endpoint, facts FROM runs INDEXED BY runs_by_time CROSS JOIN observations ON run = key
                     WHERE started_at >= ? AND started_at < ? AND deleted_at IS NULL";
        self.rows(query, [period.start, period.end], |row| {
            Ok((row.get(0)?, row.get(1)?, decoded(json_column(row, 2))?.unwrap_or_default()))
        })
    }

    /// Its run's id, its URL and its summary, which is empty if it cannot be read.
    pub(crate) fn result_of(&self, seen: &Observed) -> DbResult<(String, String, Summary)> {
        let query = "SELECT id, url, summary FROM results JOIN runs ON key = run WHERE run = ? AND lane = ?";
        self.prepare_cached(query)?.query_row([seen.run, seen.lane], |row| {
            let summary = decoded(packed_column(row, 2))?.map(Summary::worded);
            let summary = summary.map_err(|cause| tracing::warn!(run = seen.run, cause, "figures are skipped"));
            Ok((row.get(0)?, row.get(1)?, summary.unwrap_or_default()))
        })
    }

    pub(crate) fn solved(&self, endpoint: i64) -> DbResult<Option<Solved>> {
        let query = "SELECT solved, id, started_at FROM results JOIN runs ON key = run
                     WHERE endpoint = ? AND solved IS NOT NULL AND deleted_at IS NULL
                     ORDER BY position DESC, key DESC LIMIT 1";
        let solved = |row: &rusqlite::Row| {
            Ok(Solved { share: row.get(0)?, run: row.get(1)?, at: time_column(row, 2)?.unwrap_or_default() })
        };
        Ok(self.rows(query, [endpoint], solved)?.pop())
    }
}
