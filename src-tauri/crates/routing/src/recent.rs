//! Reads each model's newest results, in a time that does not grow with the history.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, named_params};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use tokenpace_core::store::{json_column, to_json};
use tokenpace_core::{ModelRef, Probes, Settings};
use tokenpace_measure::{Average, CriterionScore, Metric, Outcome, Text};

/// Two days of hourly checks.
const NEWEST_RESULTS: u32 = 48;
/// Read as well, since frequent checks soon leave a full test behind.
const NEWEST_FULL_TESTS: u32 = 12;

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
    pub headline: Option<Text>,
    pub criteria: Vec<CriterionScore>,
    pub scored: u32,
    pub failed: u32,
    pub freezes: u32,
    pub averages: BTreeMap<Metric, Average>,
    pub served_model: Option<String>,
}

/// Newest first. Runs from other computers are left out: their network is not this one's.
pub(crate) fn recent_results(
    connection: &Connection,
    simulated: bool,
    since: Timestamp,
) -> rusqlite::Result<BTreeMap<ModelRef, Vec<Seen>>> {
    let since = since.as_millisecond();
    let window = named_params! { ":simulated": simulated, ":since": since };
    let runs = format!("SELECT key, settings ->> 'probes' = 'full' FROM runs WHERE {SPEED_RUNS}");
    let runs: Vec<(i64, bool)> =
        connection.prepare_cached(&runs)?.query_map(window, |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    let keys = || runs.iter().map(|(key, _)| *key);
    let (Some(first), Some(last)) = (keys().min(), keys().max()) else { return Ok(BTreeMap::new()) };
    let full = to_json(&runs.iter().filter(|(_, is_full)| *is_full).map(|(key, _)| key).collect::<Vec<_>>())?;

    let select = |among: &str| {
        connection.prepare_cached(&format!(
            "SELECT key, id, started_at, url, settings, summary, effort
             FROM results INDEXED BY results_by_model CROSS JOIN runs ON run = key
             WHERE provider = :provider AND model = :model AND {among} AND {SPEED_RUNS} ORDER BY run DESC LIMIT :most"
        ))
    };
    let mut newest = select("run BETWEEN :first AND :last")?;
    let mut older_full = select("run IN (SELECT value FROM json_each(:full)) AND run < :before")?;
    let (mut found, mut settings) = (BTreeMap::<_, Vec<Seen>>::new(), HashMap::new());
    let mut name = (String::new(), String::new());
    while let Some(next) = model_after(connection, &name)? {
        name = next;
        let (provider, model) = &name;
        let shared = [window, named_params! { ":provider": provider, ":model": model }].concat();
        let mut read = |row: &Row| Ok((row.get::<_, Option<String>>(6)?, seen(row, &mut settings)?));
        let range = named_params! { ":first": first, ":last": last, ":most": NEWEST_RESULTS };
        let mut results =
            newest.query_map(&*[&shared, range].concat(), &mut read)?.collect::<rusqlite::Result<Vec<_>>>()?;
        let full_tests = results.iter().filter(|(_, seen)| seen.probes == Probes::Full).count() as u32;
        if let Some((_, oldest)) = results.get(NEWEST_RESULTS as usize - 1).filter(|_| full_tests < NEWEST_FULL_TESTS) {
            let (before, most) = (oldest.key, NEWEST_FULL_TESTS - full_tests);
            let range = named_params! { ":full": full, ":before": before, ":most": most };
            for result in older_full.query_map(&*[&shared, range].concat(), &mut read)? {
                results.push(result?);
            }
        }
        for (effort, seen) in results {
            found.entry(ModelRef { effort, ..ModelRef::new(provider, model) }).or_default().push(seen);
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
