//! Runs and their samples out of rows.

use super::db::{Db, DbResult, decoded, json_column, name_column, time_column};
use super::endpoints::{ENDPOINT, endpoint_columns};
use super::pack::{PackedReply, packed_column};
use crate::run::unreadable;
use crate::{ModelRef, ModelResult, Names, Run, RunState, SampleDetail, StoredSample};
use rusqlite::Row;
use tokenpace_base::Result;
use tokenpace_measure::{Reply, Sample, Summary};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Without the samples of a bulky kind of run.
    Brief,
    /// Without any samples.
    Summaries,
}

fn sample_columns(row: &Row) -> DbResult<(usize, StoredSample)> {
    let sample = StoredSample { id: row.get(0)?, sample: Sample::worded(packed_column(row, 2)?) };
    Ok((row.get::<_, u32>(1)? as usize, sample))
}

impl Db<'_> {
    /// The inner error is for a run that cannot be decoded, which must not keep the others from being read.
    pub fn run(&self, key: i64, extent: Extent, names: &Names) -> DbResult<Result<Run>> {
        match decoded(self.decode_run(key, extent, names))? {
            Ok(run) => Ok(Ok(run)),
            Err(cause) => {
                let id = self.run_id(key)?;
                tracing::warn!(id, cause, "a run cannot be decoded");
                Ok(Err(unreadable(&id)))
            }
        }
    }

    fn decode_run(&self, key: i64, extent: Extent, names: &Names) -> DbResult<Run> {
        let mut head = self.prepare_cached(
            "SELECT id, kind, state, started_at, ended_at, simulated, location, computer, monitor, note, error, settings, detail
             FROM runs WHERE key = ?",
        )?;
        let mut run = head.query_row([key], |row| {
            Ok(Run {
                id: row.get(0)?,
                kind: name_column(row, 1)?,
                state: name_column(row, 2)?,
                started_at: time_column(row, 3)?.unwrap_or_default(),
                ended_at: time_column(row, 4)?,
                simulated: row.get(5)?,
                location: row.get(6)?,
                computer: row.get(7)?,
                monitor: row.get(8)?,
                note: row.get(9)?,
                error: json_column(row, 10)?,
                settings: packed_column(row, 11)?,
                detail: packed_column(row, 12)?,
                ..Run::default()
            })
        })?;
        let results = format!(
            "SELECT {ENDPOINT}, results.provider, url, solved, summary, server FROM results
             JOIN endpoints ON endpoints.key = endpoint WHERE run = ? ORDER BY lane"
        );
        run.models = self.rows(&results, [key], |row| {
            let endpoint = endpoint_columns(row, names)?;
            Ok(ModelResult {
                target: ModelRef { provider: row.get(11)?, ..endpoint.target },
                provider_name: endpoint.provider_name,
                service: Some(endpoint.service),
                retired: endpoint.retired,
                url: row.get(12)?,
                solved: row.get(13)?,
                server: json_column(row, 15)?,
                summary: packed_column::<Option<Summary>>(row, 14)?.unwrap_or_default().worded(),
                ..ModelResult::default()
            })
        })?;
        if extent == Extent::Whole || (extent == Extent::Brief && !run.kind.policy().bulky) {
            self.rows("SELECT id, lane, sample FROM samples WHERE run = ? ORDER BY id", [key], |row| {
                let (lane, sample) = sample_columns(row)?;
                if let Some(result) = run.models.get_mut(lane) {
                    result.samples.push(sample);
                }
                Ok(())
            })?;
        }
        if run.state == RunState::Running {
            run.summarise();
        } else {
            run.advise();
        }
        Ok(run)
    }

    /// Their ids.
    pub(crate) fn samples_by_lane(&self, run: i64) -> DbResult<Vec<i64>> {
        self.rows("SELECT id FROM samples WHERE run = ? ORDER BY lane, id", [run], |row| row.get(0))
    }

    /// With its lane.
    pub(crate) fn sample(&self, id: i64) -> DbResult<Option<(usize, StoredSample)>> {
        Ok(self.rows("SELECT id, lane, sample FROM samples WHERE id = ?", [id], sample_columns)?.pop())
    }

    pub fn run_id(&self, key: i64) -> DbResult<String> {
        Ok(self.value("SELECT id FROM runs WHERE key = ?", [key])?.unwrap_or_default())
    }

    /// By lane.
    pub fn endpoints_of_run(&self, key: i64) -> DbResult<Vec<i64>> {
        self.rows("SELECT endpoint FROM results WHERE run = ? ORDER BY lane", [key], |row| row.get(0))
    }

    pub fn reply(&self, sample: i64) -> DbResult<Option<Reply>> {
        let query = "SELECT reply FROM replies WHERE sample = ?";
        let reply = decoded(self.rows(query, [sample], |row| packed_column::<PackedReply>(row, 0)))?;
        let reply = reply.map_err(|cause| tracing::warn!(sample, cause, "a reply cannot be decoded"));
        Ok(reply.unwrap_or_default().pop().map(Reply::from))
    }

    pub(crate) fn sample_detail(&self, sample: i64) -> DbResult<SampleDetail> {
        let wire = self.rows("SELECT wire FROM wires WHERE sample = ?", [sample], |row| packed_column(row, 0))?.pop();
        Ok(SampleDetail { reply: self.reply(sample)?.unwrap_or_default(), wire })
    }
}
