//! Brings a database up to date. Each step is one transaction, so a kill halfway leaves it as it was.

use super::db::{Db, DbResult, decoded, json_column, to_json};
use super::errors::{explain, folder_error, too_new, unusable};
use super::listing::Headline;
use super::pack::{PackedReply, PackedSample, pack, pack_json};
use super::reading::Extent;
use crate::{HeadlineFrom, ModelRef, ModelResult, Names, PROVIDERS, Provider, Run, RunState};
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use rusqlite_migration::{M, Migrations};
use std::path::Path;
use std::sync::Arc;
use tokenpace_base::Result;
use tokenpace_measure::{Address, Protocol, Reply, Summary, Wire};

/// Hears how far the upgrade of a database has come, from 0 to 1. It is not called for a new or a current one.
pub type OnUpgrade = Arc<dyn Fn(f64) + Send + Sync>;

const VERSION: u32 = 2;
/// The rest of the time goes to giving the freed space back.
const COPYING_SHARE: f64 = 0.9;

/// A released migration is never edited; a change is one more.
fn migrations(on_upgrade: OnUpgrade) -> Migrations<'static> {
    Migrations::new(vec![
        M::up(include_str!("../../migrations/0001-first.sql")),
        M::up_with_hook(
            include_str!("../../migrations/0002-endpoints.sql"),
            move |transaction: &rusqlite::Transaction| {
                Ok(Db::new(transaction).copy_first_release(&|share| on_upgrade(share * COPYING_SHARE))?)
            },
        ),
    ])
}

pub(super) fn to_latest(connection: &mut Connection, path: &Path, on_upgrade: OnUpgrade) -> Result<()> {
    let explained = |error| explain(path, &error);
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(explained)?;
    if version >= VERSION {
        return if version == VERSION { Ok(()) } else { Err(too_new(path)) };
    }
    let on_upgrade = if version == 0 { Arc::new(drop) } else { on_upgrade };
    on_upgrade(0.0);
    // Neither the switch to WAL nor the version check is safe against a process that starts at the same moment.
    let turn = std::fs::File::create(path.with_file_name("migrate.lock")).and_then(|file| file.lock().map(|()| file));
    let _turn = turn.map_err(|error| folder_error(path.parent().unwrap_or(path), &error))?;
    // With foreign keys on, dropping a table would delete its rows one by one.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF;").map_err(explained)?;
    connection.set_prepared_statement_cache_capacity(64);
    migrations(on_upgrade.clone()).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => explained(err),
        other => unusable(path, &other),
    })?;
    let free_pages: u32 = connection.pragma_query_value(None, "freelist_count", |row| row.get(0)).map_err(explained)?;
    if version > 0 && free_pages > 0 {
        // Without room for this the file stays larger, and later runs fill it.
        let shrunk = connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);");
        shrunk.unwrap_or_else(|error| tracing::warn!(%error, "the upgraded database was not shrunk"));
    }
    on_upgrade(1.0);
    Ok(())
}

/// The column's JSON, packed as it stands, so that nothing is lost even if it cannot be decoded.
fn repacked(row: &Row, column: usize) -> DbResult<Option<Vec<u8>>> {
    row.get_ref(column)?.as_bytes_or_null()?.map(pack_json).transpose()
}

impl Db<'_> {
    fn copy_first_release(&self, progress: &dyn Fn(f64)) -> DbResult<()> {
        let mut saved = Vec::new();
        for mut provider in self.all::<Provider>(PROVIDERS)? {
            self.settle_account(&mut provider, &saved)?;
            self.put(PROVIDERS, &provider.id, &provider)?;
            saved.push(provider);
        }
        let names = Names::new(&saved);
        let total = self.value::<f64>("SELECT max(1.0, count(*)) FROM first_samples", [])?.unwrap_or(1.0);
        let mut copied = 0u64;
        let mut count_sample = || {
            copied += 1;
            if copied.is_multiple_of(256) {
                progress(copied as f64 / total);
            }
        };
        for key in self.rows("SELECT key FROM first_runs ORDER BY key", [], |row| row.get(0))? {
            self.copy_run(key, &names)?;
            self.copy_samples(key, &mut count_sample)?;
            self.derive_facts(key, &names)?;
        }
        // An id that is saved and has results at another service was edited since.
        for endpoint in self.endpoints(&names)? {
            let is_former = names.service(&endpoint.target.provider).is_some_and(|it| *it != endpoint.service);
            self.change("UPDATE endpoints SET retired = ? WHERE key = ?", (is_former, endpoint.key))?;
        }
        self.execute_batch(
            "INSERT OR IGNORE INTO unindexed_runs SELECT key FROM runs;
             DROP TABLE first_replies; DROP TABLE first_samples; DROP TABLE first_results; DROP TABLE first_runs;",
        )
    }

    fn copy_run(&self, key: i64, names: &Names) -> DbResult<()> {
        let head = "SELECT settings, detail, simulated, location FROM first_runs WHERE key = ?";
        let (settings, detail, simulated, location) = self
            .prepare_cached(head)?
            .query_row([key], |row| Ok((repacked(row, 0)?, repacked(row, 1)?, row.get(2)?, row.get(3)?)))?;
        let results =
            "SELECT provider, model, effort, url, summary, lane FROM first_results WHERE run = ? ORDER BY lane";
        let results = self.rows(results, [key], |row| {
            let target = ModelRef { provider: row.get(0)?, model: row.get(1)?, effort: row.get(2)? };
            Ok((ModelResult { target, url: row.get(3)?, ..ModelResult::default() }, repacked(row, 4)?))
        })?;
        let (models, summaries): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        // A run that the clock put in the future comes before those that were stored after it.
        self.change(
            "INSERT INTO runs (key, id, kind, state, position, started_at, ended_at, deleted_at, simulated, location, note,
                               models, error, settings, detail)
             SELECT key, id, kind, state,
                    iif(started_at > ?2, coalesce((SELECT min(started_at, ?2) FROM first_runs WHERE key > ?1 LIMIT 1), ?2), started_at),
                    started_at, ended_at, deleted_at, simulated, location, note, ?3, error, ?4, ?5
             FROM first_runs WHERE key = ?1",
            params![key, Timestamp::now().as_millisecond(), models.len() as i64, settings, detail],
        )?;
        let mut run = Run { simulated, location, models, ..Run::default() };
        let names = if run.location.is_none() { names } else { &Names::default() };
        let spoken = self.protocols_spoken(key)?;
        for (lane, result) in (0..).zip(&mut run.models) {
            let spoken = spoken.iter().find(|(of, _)| *of == lane).and_then(|(_, protocol)| *protocol);
            result.service = Some(self.likely_service(result, names, spoken)?);
        }
        run.part_accounts();
        self.insert_results(key, &run, &[])?;
        let update = "UPDATE results SET summary = ? WHERE run = ? AND lane = ?";
        (0i64..).zip(summaries).try_for_each(|(lane, summary)| self.change(update, (summary, key, lane)).map(drop))
    }

    /// By lane, where a request was kept.
    fn protocols_spoken(&self, run: i64) -> DbResult<Vec<(i64, Option<Protocol>)>> {
        let query = "SELECT lane, wire FROM first_samples JOIN first_replies ON sample = id
                     WHERE id IN (SELECT min(id) FROM first_samples WHERE run = ? GROUP BY lane)";
        self.rows(query, [run], |row| {
            let wire: Option<Wire> = decoded(json_column(row, 1))?.unwrap_or_default();
            Ok((row.get(0)?, wire.and_then(|wire| Address::parse(&wire.url, None).ok()?.protocol)))
        })
    }

    fn copy_samples(&self, run: i64, count: &mut dyn FnMut()) -> DbResult<()> {
        let query = "SELECT id, lane, json, reply, wire FROM first_samples LEFT JOIN first_replies ON sample = id
                     WHERE run = ? ORDER BY id";
        self.rows(query, [run], |row| {
            let reply = match decoded(json_column::<Option<Reply>>(row, 3))? {
                Ok(reply) => reply.map(|reply| pack(&PackedReply::from(reply))).transpose()?,
                Err(_) => repacked(row, 3)?,
            };
            let packed = PackedSample { sample: repacked(row, 2)?.unwrap_or_default(), reply, wire: repacked(row, 4)? };
            self.insert_sample(row.get(0)?, run, row.get::<_, u32>(1)? as usize, &packed)?;
            count();
            Ok(())
        })
        .map(drop)
    }

    /// Adds the counts, the headline and the observations that the first release did not store. Grades stay as they were.
    fn derive_facts(&self, key: i64, names: &Names) -> DbResult<()> {
        let Ok(mut run) = self.run(key, Extent::Whole, names)? else { return self.mark_unreadable(key) };
        if run.state == RunState::Running {
            return Ok(());
        }
        for result in &mut run.models {
            let Summary { held_back, sent, refused, .. } = Summary::of(&result.target.model, &result.plain_samples());
            result.summary = Summary { held_back, sent, refused, ..std::mem::take(&mut result.summary) };
        }
        run.take_shares_from_detail();
        // Under the ids that the first release showed, to see whether its sentence can be made again.
        run.models.iter_mut().for_each(|result| result.provider_name.clear());
        run.advise();
        self.close_run(key, &run)?;
        let said = self
            .rows("SELECT headline FROM first_runs WHERE key = ?", [key], |row| decoded(json_column(row, 0)))?
            .pop();
        let words = said.and_then(|said| said.unwrap_or_default()).filter(|said| *said != run.advice.sentence);
        if words.is_some() && run.kind.policy().headline != HeadlineFrom::Detail {
            let headline = Headline::of(&run, &self.endpoints_of_run(key)?).saying(words);
            self.change("UPDATE runs SET headline = ? WHERE key = ?", (to_json(&headline)?, key))?;
        }
        Ok(())
    }
}
