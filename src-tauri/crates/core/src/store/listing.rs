//! Finding runs, and their outlines for lists.

use super::db::{Db, DbResult, decoded, json_column, name_column, time_column, to_name};
use super::reading::Extent;
use crate::run::unreadable;
use crate::{HeadlineFrom, KnownEndpoint, Run, RunKind, RunState};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use tokenpace_base::{Result, Text};
use tokenpace_measure::{Clause, in_words};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunOutline {
    pub id: String,
    #[ts(type = "string")]
    pub started_at: Timestamp,
    pub kind: RunKind,
    pub state: RunState,
    pub simulated: bool,
    pub location: Option<String>,
    pub note: Option<String>,
    /// The id of the monitor whose check it is.
    pub monitor: Option<String>,
    pub models: u32,
    /// As `provider/model`; null until the run ends.
    pub first_model: Option<String>,
    pub headline: Option<Text>,
}

/// The facts of a run's advice, so that a list need not read its summaries.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Headline {
    clauses: Vec<Clause>,
    /// Of the first lane, and of those that the clauses name.
    endpoints: BTreeMap<usize, i64>,
    one_provider: bool,
    /// What the first release said, where that is not what the clauses say.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<Text>,
}

impl Headline {
    pub fn of(run: &Run, endpoints: &[i64]) -> Self {
        let is_shown = run.kind.policy().headline != HeadlineFrom::Detail;
        let clauses = if is_shown { run.advice.clauses.clone() } else { Vec::new() };
        let lanes = clauses.iter().flat_map(Clause::models).chain([0]);
        let endpoints = lanes.filter_map(|lane| Some((lane, *endpoints.get(lane)?))).collect();
        Self { endpoints, one_provider: run.has_one_provider(), clauses, words: None }
    }

    pub fn saying(self, words: Option<Text>) -> Self {
        Self { words, ..self }
    }

    fn endpoint<'a>(&self, lane: usize, all: &'a HashMap<i64, KnownEndpoint>) -> Option<&'a KnownEndpoint> {
        all.get(self.endpoints.get(&lane)?)
    }

    fn in_words(&self, all: &HashMap<i64, KnownEndpoint>) -> Option<Text> {
        let name = |it: &KnownEndpoint| if self.one_provider { it.target.name() } else { it.name() };
        let name = |lane| self.endpoint(lane, all).map(name).unwrap_or_default();
        self.words.clone().or_else(|| (!self.clauses.is_empty()).then(|| in_words(&self.clauses, name)))
    }
}

impl Db<'_> {
    /// A run that cannot be decoded says so in its headline. `of_detail` words those that a detail holds.
    pub(crate) fn outlines(&self, keys: &[i64], of_detail: impl Fn(&Run) -> Result<Text>) -> DbResult<Vec<RunOutline>> {
        let names = self.names()?;
        let endpoints = self.endpoints(&names)?.into_iter().map(|endpoint| (endpoint.key, endpoint)).collect();
        let mut query = self.prepare_cached(
            "SELECT id, started_at, kind, state, simulated, location, note, monitor, models, headline, unreadable
             FROM runs WHERE key = ?",
        )?;
        let outline = |&key: &i64| {
            query.query_row([key], |row| {
                let id: String = row.get(0)?;
                let facts = || Ok((name_column(row, 2)?, name_column(row, 3)?, json_column(row, 9)?));
                let facts: Result<(RunKind, RunState, Option<Headline>), _> = decoded(facts())?;
                let is_unreadable = row.get(10)? || facts.is_err();
                let (kind, state, facts) = facts.unwrap_or_default();
                let headline = match (is_unreadable, &facts) {
                    (true, _) => Some(unreadable(&id).message),
                    (_, Some(_)) if kind.policy().headline == HeadlineFrom::Detail => {
                        let sentence = self.run(key, Extent::Summaries, &names)?.and_then(|run| of_detail(&run));
                        Some(sentence.unwrap_or_else(|error| error.message))
                    }
                    (_, facts) => facts.as_ref().and_then(|facts| facts.in_words(&endpoints)),
                };
                Ok(RunOutline {
                    started_at: time_column(row, 1)?.unwrap_or_default(),
                    simulated: row.get(4)?,
                    location: row.get(5)?,
                    note: row.get(6)?,
                    monitor: row.get(7)?,
                    models: row.get(8)?,
                    first_model: facts.and_then(|facts| facts.endpoint(0, &endpoints).map(KnownEndpoint::name)),
                    id,
                    kind,
                    state,
                    headline,
                })
            })
        };
        keys.iter().map(outline).collect()
    }

    /// Keys, newest first.
    pub fn newest_runs(&self, most: u32) -> DbResult<Vec<i64>> {
        let query = "SELECT key FROM runs INDEXED BY runs_by_position WHERE deleted_at IS NULL
                     ORDER BY position DESC, key DESC LIMIT ?";
        self.rows(query, [most], |row| row.get(0))
    }

    /// Keys, newest first.
    pub fn runs_of_kind(&self, kind: RunKind, most: u32) -> DbResult<Vec<i64>> {
        // Naming both values of `simulated` lets the index find the kind.
        let query = "SELECT key FROM runs INDEXED BY runs_listed WHERE deleted_at IS NULL AND simulated IN (0, 1)
                     AND kind = ? ORDER BY position DESC, key DESC LIMIT ?";
        self.rows(query, (to_name(&kind)?, most), |row| row.get(0))
    }

    /// The keys and ids of the first two runs whose ids begin so.
    pub(crate) fn runs_beginning(&self, id: &str) -> DbResult<Vec<(i64, String)>> {
        let query =
            "SELECT key, id FROM runs WHERE deleted_at IS NULL AND id BETWEEN ?1 AND ?1 || '~' ORDER BY id LIMIT 2";
        self.rows(query, [id], |row| row.try_into())
    }

    /// The starts and keys of the runs that started from `from` on, up to `last`. Newest first.
    pub fn run_page(
        &self,
        simulated: bool,
        kind: RunKind,
        from: i64,
        last: (i64, i64),
        most: usize,
    ) -> DbResult<Vec<(i64, i64)>> {
        let query = "SELECT started_at, key FROM runs INDEXED BY runs_listed
                     WHERE deleted_at IS NULL AND simulated = ?1 AND kind = ?2 AND started_at BETWEEN ?3 AND ?4
                       AND (started_at, key) <= (?4, ?5)
                     ORDER BY started_at DESC, key DESC LIMIT ?6";
        self.rows(query, (simulated, to_name(&kind)?, from, last.0, last.1, most as i64), |row| row.try_into())
    }

    /// The key, position and number of samples of each run that started in the period and has ended. Oldest first.
    pub fn ended_runs(&self, period: Range<i64>) -> DbResult<Vec<(i64, i64, u32)>> {
        let query = "SELECT key, position, (SELECT count(*) FROM samples WHERE run = key) FROM runs
                     WHERE deleted_at IS NULL AND state != 'running' AND started_at >= ? AND started_at < ?
                     ORDER BY position, key";
        self.rows(query, [period.start, period.end], |row| row.try_into())
    }

    /// `None` where there is no run at all.
    pub fn newest_is_simulated(&self) -> DbResult<Option<bool>> {
        let query =
            "SELECT simulated FROM runs INDEXED BY runs_by_position WHERE deleted_at IS NULL ORDER BY position DESC";
        self.value(query, [])
    }

    pub fn has_runs(&self, simulated: bool, since: Timestamp) -> DbResult<bool> {
        let query = "SELECT 1 FROM runs INDEXED BY runs_listed
                     WHERE deleted_at IS NULL AND simulated = ? AND started_at >= ? AND location IS NULL";
        self.prepare_cached(query)?.exists((simulated, since.as_millisecond()))
    }

    pub fn has_runs_of_computer(&self, computer: &str) -> DbResult<bool> {
        self.prepare_cached("SELECT 1 FROM runs WHERE computer = ? AND deleted_at IS NULL")?.exists([computer])
    }

    /// Keys and ids, in any process.
    pub(crate) fn going_runs(&self) -> DbResult<Vec<(i64, String)>> {
        self.rows("SELECT key, id FROM runs WHERE state = 'running'", [], |row| row.try_into())
    }

    pub(crate) fn urls_in_use(&self) -> DbResult<Vec<(bool, String)>> {
        let query =
            "SELECT DISTINCT monitor IS NOT NULL, url FROM runs INDEXED BY runs_going CROSS JOIN results ON run = key
                     WHERE state = 'running'";
        self.rows(query, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }
}
