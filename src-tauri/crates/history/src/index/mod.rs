//! The history's index. A trigger queues each run that ends, is deleted or is restored; this module files it under
//! its series, so that no view has to read runs or samples.

mod filing;
mod joining;
mod series;
mod weeks;

pub(crate) use filing::Filing;
pub(crate) use series::{PromptId, Series, all_series};
pub(crate) use weeks::{Point, count_points, for_each_point};

use crate::HOUR_MS;
use crate::changes::find_again;
use jiff::Timestamp;
use joining::Joinings;
use rusqlite::{Connection, params};
use std::collections::HashMap;
use tokenpace_base::Result;
use tokenpace_core::store::{Db, DbResult, Extent, to_name};
use tokenpace_core::{Core, Names};
use tokenpace_cost::Prices;
use weeks::WeekEdits;

/// Runs filed in one transaction, so that other writers never wait long.
const BATCH: u32 = 1000;
/// How long a deletion can be undone.
const UNDO_MS: i64 = HOUR_MS;

/// Brings the index up to date, and erases the runs whose deletion can no longer be undone.
pub fn catch_up(core: &Core) -> Result<()> {
    catch_up_showing(core, |_| {})
}

/// `progress` hears how far it has come, from 0 to 1, where there is much to do.
pub fn catch_up_showing(core: &Core, progress: impl Fn(f64)) -> Result<()> {
    catch_up_from(core, HashMap::new(), progress)
}

/// `at_hand` is by the runs' keys, and spares reading those.
pub(crate) fn catch_up_from(core: &Core, mut at_hand: HashMap<i64, Filing>, progress: impl Fn(f64)) -> Result<()> {
    let (expired, mut total) = (Timestamp::now().as_millisecond() - UNDO_MS, 0);
    loop {
        let (left, has_expired) =
            core.store().read(|db| Ok((db.count_unindexed()?, db.has_deleted_before(expired)?)))?;
        total = total.max(left);
        if total > BATCH {
            progress(1.0 - f64::from(left) / f64::from(total));
        }
        if left > 0 {
            core.store().write(|db| file_batch(core, db, &mut at_hand))?;
        } else if has_expired {
            core.store().write(|db| db.erase_deleted_before(expired, BATCH))?;
        } else {
            return Ok(());
        }
    }
}

/// Runs `query` on an index that is up to date.
pub(crate) fn read<T>(core: &Core, query: impl FnOnce(&Db) -> DbResult<T>) -> Result<T> {
    catch_up(core)?;
    core.store().read(query)
}

fn file_batch(core: &Core, db: &Db, at_hand: &mut HashMap<i64, Filing>) -> DbResult<()> {
    let mut batch = Batch {
        connection: db,
        joinings: Joinings::default(),
        edits: WeekEdits::default(),
        earliest_edits: HashMap::new(),
    };
    let mut prices = Prices::new(core);
    let mut read = |key| -> DbResult<_> {
        let run = db.run(key, Extent::Brief, &Names::default())?;
        Ok(run.map(|run| Filing::of(&run, |result| prices.of_result(result).unwrap_or_default())))
    };
    for (key, is_listed) in db.take_unindexed(BATCH)? {
        batch.remove(key)?;
        if is_listed {
            match at_hand.remove(&key).map_or_else(|| read(key), |filing| Ok(Ok(filing)))? {
                Ok(filing) => batch.add(key, &filing, db.endpoints_of_run(key)?)?,
                Err(_) => db.mark_unreadable(key)?,
            }
        }
    }
    batch.joinings.store(db)?;
    batch.edits.store(db)?;
    for (series, at) in batch.earliest_edits {
        find_again(db, series, at)?;
        series::forget_if_empty(db, series)?;
    }
    Ok(())
}

struct Batch<'a> {
    connection: &'a Connection,
    joinings: Joinings,
    edits: WeekEdits,
    earliest_edits: HashMap<i64, i64>,
}

impl Batch<'_> {
    fn remove(&mut self, run: i64) -> rusqlite::Result<()> {
        let mut unlist =
            self.connection.prepare_cached("DELETE FROM series_runs WHERE run = ? RETURNING series, at")?;
        for listed in unlist.query_map([run], |row| row.try_into())? {
            let (series, at) = listed?;
            self.edits.remove(series, at, run);
            self.note_edit(series, at);
        }
        Ok(())
    }

    fn add(&mut self, run: i64, filing: &Filing, endpoints: Vec<i64>) -> rusqlite::Result<()> {
        let (at, kind) = (filing.at, to_name(&filing.kind)?);
        let mut list = self.connection.prepare_cached("INSERT OR IGNORE INTO series_runs VALUES (?, ?, ?, ?)")?;
        for (lane, endpoint) in filing.lanes.iter().zip(endpoints) {
            let series = self.joinings.join(self.connection, filing, lane, endpoint)?;
            list.execute(params![series, kind, at, run])?;
            self.edits.add(series, at, run, &lane.values);
            self.note_edit(series, at);
        }
        Ok(())
    }

    fn note_edit(&mut self, series: i64, at: i64) {
        let earliest = self.earliest_edits.entry(series).or_insert(at);
        *earliest = at.min(*earliest);
    }
}
