use super::threads::in_order;
use super::{FORMAT, LOCATION_SETTING, Line, checked_location, own_location};
use jiff::Timestamp;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use tokenpace_base::{Error, Result, text};
use tokenpace_core::store::{Db, DbResult, Extent};
use tokenpace_core::{Core, Names};
use tokenpace_report::{Draft, inert_json, spare_database};
use ts_rs::TS;

/// A thread's job is as many runs as have so many samples.
const JOB_SAMPLES: u32 = 500;

#[derive(Debug, Serialize, TS)]
#[ts(rename = "HistoryExported")]
pub struct Exported {
    pub runs: usize,
    /// Runs that are damaged, and were left out.
    pub unreadable: usize,
    pub location: Option<String>,
}

/// Writes every finished run from `since` on. A `location` is remembered for later exports.
pub fn export(core: &Core, location: Option<&str>, since: Option<Timestamp>, mut out: impl Write) -> Result<Exported> {
    if let Some(location) = location {
        core.set_setting(LOCATION_SETTING, &checked_location(location)?.into())?;
    }
    core.close_abandoned_runs();
    let period = since.unwrap_or(Timestamp::MIN).as_millisecond()..i64::MAX;
    let (runs, names) = core.store().read(|db| Ok((db.ended_runs(period)?, db.names()?)))?;
    let mut exported = Exported { runs: 0, unreadable: 0, location: own_location(core)? };
    let (location, computer) = (exported.location.clone(), Some(core.computer()?));
    let header = text_of(&Line { tokenpace_history: Some(FORMAT), location, computer, ..Line::default() })?;
    out.write_all(header.as_bytes()).map_err(unwritten)?;
    let mut samples = 0;
    let jobs = runs.split_inclusive(|&(.., count)| {
        samples = if samples < JOB_SAMPLES { samples } else { 0 } + count + 1;
        samples >= JOB_SAMPLES
    });
    let work = |job: &[(i64, i64, u32)]| {
        let read = |&(key, position, _): &_| core.store().read(|db| line_of(db, key, position, &names));
        job.iter().map(read).filter_map(Result::transpose).map(|line| text_of(&line?)).collect()
    };
    in_order(jobs, work, |lines: Result<Vec<String>>| {
        let lines = lines?;
        exported.runs += lines.len();
        lines.iter().try_for_each(|line| out.write_all(line.as_bytes())).map_err(unwritten)
    })?;
    exported.unreadable = runs.len() - exported.runs;
    out.flush().map_err(unwritten).map(|()| exported)
}

fn text_of(line: &Line) -> Result<String> {
    let json = serde_json::to_string(line).map_err(Error::crashed)?;
    // A long run's is not copied without need.
    Ok(if let Cow::Owned(escaped) = inert_json(&json) { escaped } else { json } + "\n")
}

/// An earlier file at `path` is replaced only by a whole one.
pub fn export_to_file(core: &Core, location: Option<&str>, since: Option<Timestamp>, path: &Path) -> Result<Exported> {
    let named = |error: io::Error| unwritten(io::Error::other(format!("{}: {}", path.display(), error.kind())));
    location.map(checked_location).transpose()?;
    spare_database(path)?;
    let mut draft = Draft::new(path).and_then(Draft::private).map_err(named)?;
    let exported = export(core, location, since, &mut draft)?;
    draft.commit().map_err(named).map(|()| exported)
}

fn line_of(db: &Db, key: i64, position: i64, names: &Names) -> DbResult<Option<Line>> {
    let Ok(run) = db.run(key, Extent::Whole, names)? else { return Ok(None) };
    let replies = run.models.iter().flat_map(|result| &result.samples).map(|sample| db.reply(sample.id));
    Ok(Some(Line {
        replies: replies.collect::<DbResult<_>>()?,
        run: Some(run),
        position: Some(position),
        ..Line::default()
    }))
}

fn unwritten(error: io::Error) -> Error {
    Error::failed(text!(
        "The history could not be written ({error}); choose a folder that exists and has room.",
        "无法写入历史（{error}）；请选择一个存在且有空间的文件夹。"
    ))
}
