//! Runs and their samples into rows.

use super::db::{Db, DbResult, to_json, to_name};
use super::listing::Headline;
use super::pack::{Conclusion, PackedRun, PackedSample, pack};
use crate::{Run, RunState, StoredDetail, StoredSample};
use rusqlite::params;

impl Db<'_> {
    /// Stores a run of this computer after every other, whatever the clock says, and gives its key.
    pub fn append_run(&self, run: &Run) -> DbResult<i64> {
        let next = self
            .value::<i64>("SELECT position FROM runs ORDER BY position DESC LIMIT 1", [])?
            .map_or(0, |last| last + 1);
        let key = self.import_run(&PackedRun::of(run, Vec::new())?, next.max(run.started_at.as_millisecond()))?;
        self.take_up_endpoints(key).map(|()| key)
    }

    /// Stores a run of the past in its place in time, and gives its key.
    pub fn insert_run(&self, run: &Run) -> DbResult<i64> {
        self.import_run(&PackedRun::of(run, Vec::new())?, run.started_at.as_millisecond())
    }

    pub fn import_run(&self, packed: &PackedRun, position: i64) -> DbResult<i64> {
        let (key, run) = (self.insert_outline(packed, position)?, &packed.outline);
        let endpoints = self.insert_results(key, run, &packed.conclusions)?;
        for (lane, sample) in &packed.samples {
            self.insert_sample(None, key, *lane, sample)?;
        }
        if run.state != RunState::Running {
            self.conclude(key, run, &endpoints, &packed.conclusions)?;
        }
        Ok(key)
    }

    fn insert_outline(
        &self,
        PackedRun { outline: run, settings, detail, .. }: &PackedRun,
        position: i64,
    ) -> DbResult<i64> {
        self.prepare_cached(
            "INSERT INTO runs (id, kind, state, position, started_at, simulated, location, computer, monitor, note,
                               models, settings, detail)
             VALUES (?, ?, 'running', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .insert(params![
            run.id,
            to_name(&run.kind)?,
            position,
            run.started_at.as_millisecond(),
            run.simulated,
            run.location,
            run.computer,
            run.monitor,
            run.note,
            run.models.len() as i64,
            settings,
            detail,
        ])
    }

    /// Gives each lane's endpoint. A result that is there already only moves to it.
    pub(super) fn insert_results(&self, key: i64, run: &Run, conclusions: &[Conclusion]) -> DbResult<Vec<i64>> {
        let mut endpoints = Vec::new();
        for (lane, (result, service)) in run.models.iter().zip(self.services_of(run)?).enumerate() {
            let (endpoint, end) = (self.endpoint_of(run, result, &service)?, conclusions.get(lane));
            self.change(
                "INSERT INTO results (run, lane, endpoint, provider, url, summary, solved, server)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET endpoint = excluded.endpoint",
                params![
                    key,
                    lane as i64,
                    endpoint,
                    result.target.provider,
                    result.url,
                    end.map(|end| &end.summary),
                    end.and_then(|end| end.solved),
                    end.and_then(|end| end.server.as_ref()),
                ],
            )?;
            endpoints.push(endpoint);
        }
        Ok(endpoints)
    }

    /// Gives its id, which is a new one unless `id` says.
    pub(crate) fn insert_sample(&self, id: Option<i64>, run: i64, lane: usize, packed: &PackedSample) -> DbResult<i64> {
        let id = self.prepare_cached("INSERT INTO samples VALUES (?, ?, ?, ?)")?.insert((
            id,
            run,
            lane as i64,
            &packed.sample,
        ))?;
        if let Some(reply) = &packed.reply {
            self.change("INSERT INTO replies VALUES (?, ?)", (id, reply))?;
        }
        if let Some(wire) = &packed.wire {
            self.change("INSERT INTO wires VALUES (?, ?)", (id, wire))?;
        }
        Ok(id)
    }

    pub(crate) fn amend_sample(&self, StoredSample { id, sample }: &StoredSample) -> DbResult<()> {
        self.change("UPDATE samples SET sample = ? WHERE id = ?", (pack(&sample.clone().without_words())?, id))
            .map(drop)
    }

    /// `solved` is by lane.
    pub fn set_detail(&self, run: i64, detail: &StoredDetail, solved: &[Option<f64>]) -> DbResult<()> {
        self.change("UPDATE runs SET detail = ? WHERE key = ?", (pack(detail)?, run))?;
        let update = "UPDATE results SET solved = ?1 WHERE run = ?2 AND lane = ?3 AND solved IS NOT ?1";
        (0i64..).zip(solved).try_for_each(|(lane, share)| self.change(update, (share, run, lane)).map(drop))
    }

    /// Stores how a run ended, its summaries, and what they say of its endpoints.
    pub(crate) fn close_run(&self, key: i64, run: &Run) -> DbResult<()> {
        let conclusions = Conclusion::all_of(run)?;
        for (lane, Conclusion { summary, solved, server, .. }) in (0i64..).zip(&conclusions) {
            let update = "UPDATE results SET summary = ?, solved = ?, server = ? WHERE run = ? AND lane = ?";
            self.change(update, (summary, solved, server, key, lane))?;
        }
        self.change("DELETE FROM observations WHERE run = ?", [key])?;
        self.conclude(key, run, &self.endpoints_of_run(key)?, &conclusions)
    }

    fn conclude(&self, key: i64, run: &Run, endpoints: &[i64], conclusions: &[Conclusion]) -> DbResult<()> {
        self.change(
            "UPDATE runs SET state = ?, ended_at = ?, headline = ?, error = ? WHERE key = ?",
            params![
                to_name(&run.state)?,
                run.ended_at.map(|time| time.as_millisecond()),
                to_json(&Headline::of(run, endpoints))?,
                run.error.as_ref().map(to_json).transpose()?,
                key,
            ],
        )?;
        self.observe(key, run.kind, endpoints, conclusions)
    }
}
