//! Runs and their samples as rows.

use super::{json_column, name_column, to_json, to_name};
use crate::{ModelRef, ModelResult, Run, RunKind, RunState, SampleDetail, StoredSample};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};
use tokenpace_measure::{Chunk, Reply, Sample, Summary};

/// Stores a run with the samples that it holds, and gives its row's key.
pub fn insert_run(connection: &Connection, run: &Run) -> rusqlite::Result<i64> {
    let key = connection
        .prepare_cached(
            "INSERT INTO runs (id, kind, state, started_at, simulated, location, note, settings)
             VALUES (?, ?, 'running', ?, ?, ?, ?, ?)",
        )?
        .insert(params![
            run.id,
            to_name(&run.kind)?,
            run.started_at.as_millisecond(),
            run.simulated,
            run.location,
            run.note,
            to_json(&run.settings)?,
        ])?;
    let mut insert = connection
        .prepare_cached("INSERT INTO results (run, lane, provider, model, effort, url) VALUES (?, ?, ?, ?, ?, ?)")?;
    for (lane, result) in run.models.iter().enumerate() {
        let ModelRef { provider, model, effort } = &result.target;
        insert.execute(params![key, lane as i64, provider, model, effort, result.url])?;
        for stored in &result.samples {
            super::Store::insert_sample(connection, key, lane, &stored.sample, None)?;
        }
    }
    if run.state != RunState::Running {
        super::Store::close_run(connection, key, run)?;
    }
    Ok(key)
}

/// A run that is not deleted, with its row's key.
pub fn read_run(connection: &Connection, id: &str) -> rusqlite::Result<Option<(i64, Run)>> {
    read(connection, id, true)
}

/// As [`read_run`], but without what can be vast: a sweep's samples, and a suite's samples and detail.
pub fn read_run_in_brief(connection: &Connection, id: &str) -> rusqlite::Result<Option<(i64, Run)>> {
    read(connection, id, false)
}

fn read(connection: &Connection, id: &str, whole: bool) -> rusqlite::Result<Option<(i64, Run)>> {
    let mut query = connection.prepare_cached(
        "SELECT key, kind, state, started_at, ended_at, simulated, location, note, error, settings,
                iif(? OR kind != 'quality', detail, NULL)
         FROM runs WHERE id = ? AND deleted_at IS NULL",
    )?;
    let head = query.query_row((whole, id), |row| {
        let run = Run {
            id: id.into(),
            kind: name_column(row, 1)?,
            state: name_column(row, 2)?,
            started_at: time_column(row, 3)?.unwrap_or_default(),
            ended_at: time_column(row, 4)?,
            simulated: row.get(5)?,
            location: row.get(6)?,
            note: row.get(7)?,
            error: json_column(row, 8)?,
            settings: json_column(row, 9)?,
            detail: json_column(row, 10)?,
            ..Run::default()
        };
        Ok((row.get(0)?, run))
    });
    let Some((key, mut run)) = head.optional()? else { return Ok(None) };

    let mut results = connection
        .prepare_cached("SELECT provider, model, effort, url, summary FROM results WHERE run = ? ORDER BY lane")?;
    let results = results.query_map([key], |row| {
        let target = ModelRef { provider: row.get(0)?, model: row.get(1)?, effort: row.get(2)? };
        let summary = json_column::<Option<Summary>>(row, 4)?.unwrap_or_default();
        Ok(ModelResult { target, url: row.get(3)?, summary, ..ModelResult::default() })
    })?;
    run.models = results.collect::<rusqlite::Result<_>>()?;
    let mut samples = connection.prepare_cached("SELECT id, lane, json FROM samples WHERE run = ? ORDER BY id")?;
    let mut rows = samples.query([key])?;
    while (whole || !matches!(run.kind, RunKind::Load | RunKind::Quality))
        && let Some(row) = rows.next()?
    {
        if let Some(result) = run.models.get_mut(row.get::<_, u32>(1)? as usize) {
            result.samples.push(StoredSample { id: row.get(0)?, sample: json_column(row, 2)? });
        }
    }
    if run.state == RunState::Running {
        run.summarise();
    } else {
        run.advise();
    }
    Ok(Some((key, run)))
}

fn time_column(row: &Row, column: usize) -> rusqlite::Result<Option<Timestamp>> {
    Ok(row.get::<_, Option<i64>>(column)?.and_then(|ms| Timestamp::from_millisecond(ms).ok()))
}

/// A chunk's field names would be half of a monitor's disk use, and a struct is read from an array just as well.
fn packed(Reply { answer, reasoning, tool_calls, chunks }: &Reply) -> rusqlite::Result<String> {
    let chunks: Vec<_> = chunks.iter().map(|&Chunk { at_ms, chars, kind }| (at_ms, chars, kind)).collect();
    to_json(
        &serde_json::json!({ "answer": answer, "reasoning": reasoning, "tool_calls": tool_calls, "chunks": chunks }),
    )
}

impl super::Store {
    pub fn insert_sample(
        connection: &Connection,
        run: i64,
        lane: usize,
        sample: &Sample,
        detail: Option<&SampleDetail>,
    ) -> rusqlite::Result<i64> {
        let mut insert = connection.prepare_cached("INSERT INTO samples (run, lane, json) VALUES (?, ?, ?)")?;
        let id = insert.insert(params![run, lane as i64, to_json(sample)?])?;
        if let Some(SampleDetail { reply, wire }) = detail {
            let wire = wire.as_ref().map(to_json).transpose()?;
            connection.prepare_cached("INSERT INTO replies VALUES (?, ?, ?)")?.execute(params![
                id,
                packed(reply)?,
                wire
            ])?;
        }
        Ok(id)
    }

    pub fn set_detail(connection: &Connection, run: i64, detail: &impl serde::Serialize) -> rusqlite::Result<()> {
        let mut update = connection.prepare_cached("UPDATE runs SET detail = ? WHERE key = ?")?;
        update.execute(params![to_json(detail)?, run]).map(drop)
    }

    /// Stores how a run ended, and its summaries.
    pub(crate) fn close_run(connection: &Connection, key: i64, run: &Run) -> rusqlite::Result<()> {
        connection
            .prepare_cached(
                "UPDATE runs SET state = ?, ended_at = ?, headline = ?, error = ?, detail = ? WHERE key = ?",
            )?
            .execute(params![
                to_name(&run.state)?,
                run.ended_at.map(|time| time.as_millisecond()),
                to_json(&run.headline())?,
                run.error.as_ref().map(to_json).transpose()?,
                run.detail.as_ref().map(to_json).transpose()?,
                key,
            ])?;
        let mut update = connection.prepare_cached("UPDATE results SET summary = ? WHERE run = ? AND lane = ?")?;
        for (lane, result) in run.models.iter().enumerate() {
            update.execute(params![to_json(&result.summary)?, key, lane as i64])?;
        }
        Ok(())
    }
}
