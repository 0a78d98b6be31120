//! Which series each result joins.

use super::filing::{Filing, LaneFiling};
use rusqlite::{Connection, params};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use tokenpace_core::store::DbResult;

/// The endpoint, the location, the prompt, the cap, and whether it was timed end to end.
type Conditions = (i64, String, String, u32, bool);

struct Line {
    key: i64,
    served_model: Option<String>,
    last_at: i64,
}

/// The series that a batch of runs meets, so that each is read and written once.
#[derive(Default)]
pub(super) struct Joinings(HashMap<Conditions, Vec<Line>>);

impl Joinings {
    /// Gives the key of the result's series, which is added if there is none.
    pub fn join(&mut self, db: &Connection, run: &Filing, lane: &LaneFiling, endpoint: i64) -> DbResult<i64> {
        let (Filing { at, prompt, cap, .. }, LaneFiling { end_to_end, served_model, .. }) = (run, lane);
        let location = run.location.as_deref().unwrap_or_default();
        let lines = match self.0.entry((endpoint, location.into(), prompt.id.clone(), *cap, *end_to_end)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unread) => {
                let lines = stored(db, unread.key())?;
                unread.insert(lines)
            }
        };
        // A failure names no model, and stays with the line that it interrupted.
        let fits = |line: &&mut Line| {
            served_model.is_none() || line.served_model.iter().all(|it| Some(it) == served_model.as_ref())
        };
        if let Some(line) =
            lines.iter_mut().filter(fits).min_by_key(|line| (line.last_at < *at, line.last_at.abs_diff(*at)))
        {
            line.served_model = line.served_model.take().or_else(|| served_model.clone());
            line.last_at = line.last_at.max(*at);
            return Ok(line.key);
        }
        let values =
            params![endpoint, location, prompt.id, cap, end_to_end, served_model, prompt.excerpt, prompt.count, at];
        let key = db.prepare_cached("INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.insert(values)?;
        lines.push(Line { key, served_model: served_model.clone(), last_at: *at });
        Ok(key)
    }

    pub fn store(self, db: &Connection) -> DbResult<()> {
        let mut update = db.prepare_cached("UPDATE series SET served_model = ?, last_at = ? WHERE key = ?")?;
        self.0
            .into_values()
            .flatten()
            .try_for_each(|it| update.execute((it.served_model, it.last_at, it.key)).map(drop))
    }
}

fn stored(db: &Connection, (endpoint, location, prompt, cap, end_to_end): &Conditions) -> DbResult<Vec<Line>> {
    let mut query = db.prepare_cached(
        "SELECT key, served_model, last_at FROM series
         WHERE (endpoint, location, prompt, cap, end_to_end) = (?, ?, ?, ?, ?) ORDER BY key",
    )?;
    let line = |row: &rusqlite::Row| Ok(Line { key: row.get(0)?, served_model: row.get(1)?, last_at: row.get(2)? });
    query.query_map((endpoint, location, prompt, cap, end_to_end), line)?.collect()
}
