//! A series' values, packed by figure and week in order of time.

use crate::{Figure, WEEK_MS};
use rusqlite::{Connection, OptionalExtension, params};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use tokenpace_core::store::to_name;

/// Milliseconds into the week, the run's key, and the value as `f32`, where NaN is a failure.
type Packed = [[u8; 4]; 3];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    /// When its run started.
    pub at: i64,
    pub run: i64,
    /// `None` is a failed request.
    pub value: Option<f64>,
}

impl Point {
    fn pack(&self) -> Packed {
        let value = self.value.map_or(f32::NAN, |value| value as f32);
        [(self.at.rem_euclid(WEEK_MS) as u32).to_le_bytes(), (self.run as u32).to_le_bytes(), value.to_le_bytes()]
    }
}

fn unpack(week: i64, bytes: &[u8]) -> impl Iterator<Item = Point> {
    bytes.as_chunks::<4>().0.as_chunks::<3>().0.iter().map(move |[offset, run, value]: &Packed| Point {
        at: week * WEEK_MS + i64::from(u32::from_le_bytes(*offset)),
        run: u32::from_le_bytes(*run).into(),
        value: Some(f64::from(f32::from_le_bytes(*value))).filter(|value| !value.is_nan()),
    })
}

/// Visits the points within `period`, oldest first.
pub(crate) fn for_each_point(
    connection: &Connection,
    series: i64,
    figure: Figure,
    period: &Range<i64>,
    mut visit: impl FnMut(Point),
) -> rusqlite::Result<()> {
    let mut query = connection.prepare_cached(
        "SELECT week, points FROM series_weeks WHERE series = ? AND figure = ? AND week BETWEEN ? AND ? ORDER BY week",
    )?;
    let [first, last] = [period.start, period.end].map(|at| at.div_euclid(WEEK_MS));
    let mut rows = query.query(params![series, to_name(&figure)?, first, last])?;
    while let Some(row) = rows.next()? {
        unpack(row.get(0)?, row.get_ref(1)?.as_blob()?).filter(|point| period.contains(&point.at)).for_each(&mut visit);
    }
    Ok(())
}

/// How many points the weeks that `period` touches hold, without reading them.
pub(crate) fn count_points(
    connection: &Connection,
    series: i64,
    figure: Figure,
    period: &Range<i64>,
) -> rusqlite::Result<i64> {
    let mut bytes = connection.prepare_cached(
        "SELECT coalesce(sum(length(points)), 0) FROM series_weeks WHERE series = ? AND figure = ? AND week BETWEEN ? AND ?",
    )?;
    let [first, last] = [period.start, period.end].map(|at| at.div_euclid(WEEK_MS));
    let bytes: i64 = bytes.query_row(params![series, to_name(&figure)?, first, last], |row| row.get(0))?;
    Ok(bytes / size_of::<Packed>() as i64)
}

/// Gathers changes, so that each week is rewritten once.
#[derive(Default)]
pub(super) struct WeekEdits(HashMap<(i64, i64), WeekEdit>);

#[derive(Default)]
struct WeekEdit {
    removed_runs: HashSet<i64>,
    added: HashMap<Figure, Vec<Point>>,
}

impl WeekEdits {
    pub fn remove(&mut self, series: i64, at: i64, run: i64) {
        self.of(series, at).removed_runs.insert(run);
    }

    pub fn add(&mut self, series: i64, at: i64, run: i64, values: &[(Figure, Option<f64>)]) {
        let added = &mut self.of(series, at).added;
        for alike in values.chunk_by(|one, next| one.0 == next.0) {
            added.entry(alike[0].0).or_default().extend(alike.iter().map(|&(_, value)| Point { at, run, value }));
        }
    }

    fn of(&mut self, series: i64, at: i64) -> &mut WeekEdit {
        self.0.entry((series, at.div_euclid(WEEK_MS))).or_default()
    }

    pub fn store(self, connection: &Connection) -> rusqlite::Result<()> {
        let mut take = connection
            .prepare_cached("DELETE FROM series_weeks WHERE series = ? AND figure = ? AND week = ? RETURNING points")?;
        let mut put = connection.prepare_cached("INSERT INTO series_weeks VALUES (?, ?, ?, ?)")?;
        for ((series, week), mut edit) in self.0 {
            for figure in Figure::all() {
                let name = to_name(&figure)?;
                let stored: Option<Vec<u8>> =
                    take.query_row(params![series, name, week], |row| row.get(0)).optional()?;
                let stored = stored.unwrap_or_default();
                let kept = unpack(week, &stored).filter(|point| !edit.removed_runs.contains(&point.run));
                let mut points: Vec<Point> = kept.chain(edit.added.remove(&figure).unwrap_or_default()).collect();
                points.sort_by_key(|point| (point.at, point.run));
                let packed: Vec<Packed> = points.iter().map(Point::pack).collect();
                if !packed.is_empty() {
                    put.execute(params![series, name, week, packed.as_flattened().as_flattened()])?;
                }
            }
        }
        Ok(())
    }
}
