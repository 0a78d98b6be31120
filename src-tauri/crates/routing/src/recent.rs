//! Reads each model's newest results, and none of their samples.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension, Row, ToSql, named_params};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use tokenpace_core::store::{json_column, to_json};
use tokenpace_core::{ModelRef, Probes, Settings};
use tokenpace_measure::{Average, CriterionScore, Metric, Outcome, Text};

/// Two days of hourly checks.
const NEWEST_RESULTS: u32 = 48;
/// Read as well, since frequent checks soon leave a full test behind.
const NEWEST_FULL_TESTS: u32 = 12;
/// A model that is still being checked keeps its last full test for this long, or it could not stay the primary.
const FULL_TEST_LASTS: SignedDuration = SignedDuration::from_hours(30 * 24);

const SPEED_RUNS: &str = "kind IN ('test', 'compare', 'monitor') AND simulated = :simulated AND deleted_at IS NULL
    AND started_at >= :since AND location IS NULL AND state != 'running'";

/// One model's part in one run.
pub(crate) struct Seen {
    pub key: i64,
    pub run: String,
    pub at: Timestamp,
    pub url: String,
    pub probes: Probes,
    pub is_standard: bool,
    pub figures: Figures,
}

/// What routing needs of a summary.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Figures {
    pub outcome: Outcome,
    pub alive: Option<bool>,
    pub score: Option<u32>,
    pub headline: Option<Text>,
    pub criteria: Vec<CriterionScore>,
    pub scored: u32,
    pub failed: u32,
    pub freezes: u32,
    pub averages: BTreeMap<Metric, Average>,
    pub served_model: Option<String>,
}

/// Newest first. Runs from other computers are left out: their network is not this one's. So are results
/// that say nothing of the model, or a night offline would crowd out those that do.
pub(crate) fn recent_results(
    connection: &Connection,
    simulated: bool,
    since: Timestamp,
) -> rusqlite::Result<BTreeMap<ModelRef, Vec<Seen>>> {
    let (since, long_ago) = (since.as_millisecond(), since.min(Timestamp::now() - FULL_TEST_LASTS).as_millisecond());
    let runs = format!("SELECT key, started_at, settings ->> 'probes' = 'full' FROM runs WHERE {SPEED_RUNS}");
    let runs: Vec<(i64, i64, bool)> = connection
        .prepare_cached(&runs)?
        .query_map(named_params! { ":simulated": simulated, ":since": long_ago }, |row| row.try_into())?
        .collect::<rusqlite::Result<_>>()?;
    let keys = || runs.iter().filter(|(_, at, _)| *at >= since).map(|(key, ..)| *key);
    let (Some(first), Some(last)) = (keys().min(), keys().max()) else { return Ok(BTreeMap::new()) };
    let full = to_json(&runs.iter().filter(|(.., is_full)| *is_full).map(|(key, ..)| key).collect::<Vec<_>>())?;

    let mut settings = HashMap::new();
    let mut select = |(provider, model): &(String, String), among: &str, own: &[(&str, &dyn ToSql)]| {
        let mut query = connection.prepare_cached(&format!(
            "SELECT key, id, started_at, url, settings, summary, effort
             FROM results INDEXED BY results_by_model CROSS JOIN runs ON run = key
             WHERE provider = :provider AND model = :model AND {among} AND {SPEED_RUNS}
               AND summary ->> 'outcome' IN ('graded', 'ungraded') ORDER BY run DESC LIMIT :most"
        ))?;
        let shared = named_params! { ":simulated": simulated, ":provider": provider, ":model": model };
        let rows = query.query_map(&*[shared, own].concat(), |row| Ok((row.get(6)?, seen(row, &mut settings)?)))?;
        rows.collect::<rusqlite::Result<Vec<(Option<String>, Seen)>>>()
    };
    let (mut found, mut name) = (BTreeMap::<_, Vec<Seen>>::new(), Default::default());
    while let Some(next) = model_after(connection, &name)? {
        name = next;
        let newest = named_params! { ":since": since, ":first": first, ":last": last, ":most": NEWEST_RESULTS };
        let mut results = select(&name, "run BETWEEN :first AND :last", newest)?;
        let Some(before) = results.last().map(|(_, oldest)| oldest.key) else { continue };
        for (since, wanted) in [(since, NEWEST_FULL_TESTS), (long_ago, 1)] {
            let held = results.iter().filter(|(_, seen)| seen.probes == Probes::Full).count() as u32;
            let older = named_params! { ":since": since, ":full": full, ":before": before, ":most": wanted.saturating_sub(held) };
            results.extend(select(&name, "run IN (SELECT value FROM json_each(:full)) AND run < :before", older)?);
        }
        for (effort, seen) in results {
            found.entry(ModelRef { effort, ..ModelRef::new(&name.0, &name.1) }).or_default().push(seen);
        }
    }
    found.values_mut().for_each(|results| results.sort_by_key(|seen| std::cmp::Reverse((seen.at, seen.key))));
    Ok(found)
}

pub(crate) fn has_results(connection: &Connection, simulated: bool, since: Timestamp) -> rusqlite::Result<bool> {
    let window = named_params! { ":simulated": simulated, ":since": since.as_millisecond() };
    connection.prepare_cached(&format!("SELECT 1 FROM runs WHERE {SPEED_RUNS}"))?.exists(window)
}

/// Hops along the index, where `DISTINCT` would read all of it.
fn model_after(
    connection: &Connection,
    (provider, model): &(String, String),
) -> rusqlite::Result<Option<(String, String)>> {
    let mut query = connection.prepare_cached(
        "SELECT * FROM (SELECT provider, model FROM results WHERE provider = ?1 AND model > ?2 ORDER BY model LIMIT 1)
         UNION ALL SELECT * FROM (SELECT provider, model FROM results WHERE provider > ?1 ORDER BY provider, model LIMIT 1)
         ORDER BY 1, 2 LIMIT 1",
    )?;
    query.query_row([provider, model], |row| row.try_into()).optional()
}

/// A monitor's runs all have the same settings, which `known` saves parsing again.
fn seen(row: &Row, known: &mut HashMap<String, (Probes, bool)>) -> rusqlite::Result<Seen> {
    let written = row.get_ref(4)?.as_str()?;
    if !known.contains_key(written) {
        let settings: Settings = json_column(row, 4)?;
        known.insert(written.into(), (settings.probes, settings.is_standard()));
    }
    let (probes, is_standard) = known[written];
    Ok(Seen {
        key: row.get(0)?,
        run: row.get(1)?,
        at: Timestamp::from_millisecond(row.get(2)?).unwrap_or_default(),
        url: row.get(3)?,
        figures: json_column::<Option<_>>(row, 5)?.unwrap_or_default(),
        probes,
        is_standard,
    })
}
