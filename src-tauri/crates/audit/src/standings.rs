//! Every real model's standing in the history, and the route that follows from it.

use crate::{Basis, Entry};
use jiff::Timestamp;
use rusqlite::{Connection, Row};
use serde::Serialize;
use tokenpace_core::store::{json_column, name_column};
use tokenpace_core::{Core, ModelRef, ModelResult, Run};
use tokenpace_measure::{Candidate, Result, Text, advise};

/// A model that nobody has asked for this long may be gone, so it is listed but not recommended.
const STALE_AFTER_S: i64 = 30 * 24 * 3600;
/// How far back a model's results are searched, which keeps a year of monitoring quick.
const MOST_RESULTS: u32 = 200;

#[derive(Debug, Serialize)]
pub struct Audit {
    pub schema: u32,
    pub generated_at: Timestamp,
    pub sentence: Text,
    /// As `provider/model`, the `name` of one of `models`.
    pub primary: Option<String>,
    pub fallbacks: Vec<String>,
    /// Best first, the stale ones last.
    pub models: Vec<Standing>,
}

#[derive(Debug, Serialize)]
pub struct Standing {
    pub name: String,
    /// Since `tested_at`.
    pub age_s: i64,
    pub stale: bool,
    #[serde(flatten)]
    pub entry: Entry,
}

pub fn audit(core: &Core) -> Result<Audit> {
    let now = Timestamp::now();
    let age = |time: Timestamp| (now.as_second() - time.as_second()).max(0);
    let standing = |entry: Entry| Standing {
        name: entry.target.full_name(),
        age_s: age(entry.tested_at),
        stale: age(entry.checked_at.unwrap_or(entry.tested_at)) > STALE_AFTER_S,
        entry,
    };
    let (stale, fresh): (Vec<_>, Vec<_>) = standings(core)?.into_iter().map(standing).partition(|model| model.stale);
    let candidates = fresh.iter().map(|Standing { name, entry, .. }| Candidate {
        provider: &entry.target.provider,
        name: name.clone(),
        summary: &entry.summary,
        samples: &[],
    });
    let advice = advise(&candidates.collect::<Vec<_>>());
    let primary = advice.primary.map(|at| fresh[at].name.clone());
    let fallbacks = advice.fallbacks.iter().map(|&at| fresh[at].name.clone()).collect();
    let mut fresh: Vec<_> = fresh.into_iter().map(Some).collect();
    let models = advice.ranking.iter().filter_map(|&at| fresh[at].take()).chain(stale).collect();
    Ok(Audit { schema: 1, generated_at: now, sentence: advice.sentence, primary, fallbacks, models })
}

/// Of the runs that were made on this computer and not simulated or deleted.
fn standings(core: &Core) -> Result<Vec<Entry>> {
    core.store().read(|connection| {
        let mut query =
            connection.prepare_cached("SELECT DISTINCT provider, model, effort FROM results ORDER BY 1, 2, 3")?;
        let targets = query
            .query_map([], |row| Ok(ModelRef { provider: row.get(0)?, model: row.get(1)?, effort: row.get(2)? }))?;
        targets.filter_map(|target| target.and_then(|target| standing(connection, &target)).transpose()).collect()
    })
}

fn standing(connection: &Connection, target: &ModelRef) -> rusqlite::Result<Option<Entry>> {
    let mut query = connection.prepare_cached(
        "SELECT id, state, started_at, ended_at, settings, url, summary
         FROM results CROSS JOIN runs ON run = key
         WHERE provider = ? AND model = ? AND effort IS ? AND deleted_at IS NULL AND NOT simulated AND location IS NULL
           AND (NOT ? OR settings ->> 'probes' = 'full') AND state != 'running'
         ORDER BY run DESC LIMIT ?",
    )?;
    let mut standing: Option<Entry> = None;
    // The newest results, then the newest full tests, which frequent pings may have left far behind.
    for full_only in [false, true] {
        let mut rows = query.query((&target.provider, &target.model, &target.effort, full_only, MOST_RESULTS))?;
        while standing.as_ref().is_none_or(|standing| standing.basis < Basis::Standard)
            && let Some(row) = rows.next()?
        {
            let entry = entry(row, target)?;
            match &mut standing {
                Some(standing) => standing.absorb(entry),
                None => standing = Some(entry),
            }
        }
    }
    Ok(standing)
}

fn entry(row: &Row, target: &ModelRef) -> rusqlite::Result<Entry> {
    let time = |ms| Timestamp::from_millisecond(ms).unwrap_or_default();
    let run = Run {
        id: row.get(0)?,
        state: name_column(row, 1)?,
        started_at: time(row.get(2)?),
        ended_at: row.get::<_, Option<i64>>(3)?.map(time),
        settings: json_column(row, 4)?,
        ..Run::default()
    };
    let result = ModelResult {
        target: target.clone(),
        url: row.get(5)?,
        summary: json_column(row, 6)?,
        ..ModelResult::default()
    };
    Ok(Entry::new(&run, &result))
}
