//! Reading runs back, and closing those whose process died.

use super::{Detail, Run, RunKind, RunState, SampleDetail, StoredDetail, StoredSample};
use crate::store::{Db, DbResult, Extent, RunOutline, folder_error};
use crate::{Change, Core};
use serde::Serialize;
use std::fs::{self, File};
use std::path::PathBuf;
use tokenpace_base::{Error, Result, text};

/// A locked file, which shows other processes that a run is alive. The system lets go of it when the process dies.
pub(super) struct Claim {
    path: PathBuf,
    _file: File,
}

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

impl Core {
    /// `id` may be the beginning of just one run's id, or `latest`.
    pub fn run(&self, id: &str) -> Result<Run> {
        self.read_run(id, Extent::Whole)
    }

    /// As [`Self::run`], but a sweep or a suite comes without its samples.
    pub fn run_in_brief(&self, id: &str) -> Result<Run> {
        self.read_run(id, Extent::Brief)
    }

    fn read_run(&self, id: &str, extent: Extent) -> Result<Run> {
        self.close_abandoned_runs();
        let mut run = self.store().read(|db| match find(db, id)? {
            Ok(key) => db.run(key, extent, &db.names()?),
            Err(error) => Ok(Err(error)),
        })??;
        self.heed_suites(&mut run).map(|()| run)
    }

    /// The whole id of the run that [`Self::run`] would give.
    pub fn run_id(&self, id: &str) -> Result<String> {
        let key = self.store().read(|db| find(db, id))??;
        self.store().read(|db| db.run_id(key))
    }

    /// Newest first.
    pub fn runs(&self, most: u32) -> Result<Vec<RunOutline>> {
        self.outlines(|db| db.newest_runs(most))
    }

    /// Newest first.
    pub fn runs_of_kind(&self, kind: RunKind, most: u32) -> Result<Vec<RunOutline>> {
        self.outlines(|db| db.runs_of_kind(kind, most))
    }

    /// The outlines of the runs whose keys `find` gives.
    pub fn outlines(&self, find: impl FnOnce(&Db) -> DbResult<Vec<i64>>) -> Result<Vec<RunOutline>> {
        self.close_abandoned_runs();
        self.store().read(|db| db.outlines(&find(db)?, |run| self.headline(run)))
    }

    /// Replaces the detail of a run that has ended, and with it what its models are known to have solved.
    pub fn amend_detail(&self, id: &str, detail: &(impl Detail + Serialize)) -> Result<()> {
        let (key, stored) = (self.store().read(|db| find(db, id))??, StoredDetail::of(detail)?);
        self.store().write(|db| db.set_detail(key, &stored, &detail.all_solved(db.endpoints_of_run(key)?.len())))?;
        self.announce_change(Change::Edit);
        Ok(())
    }

    /// Visits all of a run's samples, lane by lane. Where a bulky run does not hold them, they are read one by one.
    pub fn each_sample(&self, run: &Run, mut visit: impl FnMut(usize, &StoredSample)) -> Result<()> {
        if run.kind.policy().bulky {
            let key = self.store().read(|db| find(db, &run.id))??;
            let ids = self.store().read(|db| db.samples_by_lane(key))?;
            if ids.len() > run.models.iter().map(|result| result.samples.len()).sum() {
                let mut read = |db: &Db, id| db.sample(id).map(|found| found.map(|(lane, it)| visit(lane, &it)));
                return self.store().read(|db| ids.into_iter().try_for_each(|id| read(db, id).map(drop)));
            }
        }
        for (lane, result) in run.models.iter().enumerate() {
            result.samples.iter().for_each(|sample| visit(lane, sample));
        }
        Ok(())
    }

    /// Empty for a sample that was stored without its reply.
    pub fn sample_detail(&self, id: i64) -> Result<SampleDetail> {
        self.store().read(|db| db.sample_detail(id))
    }

    /// The base URLs of the runs that any process has going, each after whether it is a monitor's check.
    pub fn urls_in_use(&self) -> Result<Vec<(bool, String)>> {
        self.close_abandoned_runs();
        self.store().read(|db| db.urls_in_use())
    }

    pub(super) fn claim(&self, id: &str) -> Result<Claim> {
        let folder = self.home().join("running");
        let path = folder.join(id);
        let file = fs::create_dir_all(&folder)
            .and_then(|()| File::create(&path))
            .and_then(|file| Ok(file.try_lock().map(|()| file)?));
        Ok(Claim { _file: file.map_err(|error| folder_error(self.home(), &error))?, path })
    }

    /// Marks as interrupted the runs that no process holds. Where that cannot be written, reading must still work.
    pub fn close_abandoned_runs(&self) {
        for (key, id) in self.store().read(|db| db.going_runs()).unwrap_or_default() {
            let Ok(_claim) = self.claim(&id) else { continue };
            let closed = self.store().write(|db| match db.run(key, Extent::Whole, &db.names()?)? {
                Ok(run) if run.state != RunState::Running => Ok(()),
                Ok(run) => db.close_run(key, &Run { state: RunState::Interrupted, ..run }),
                Err(_) => db.mark_unreadable(key),
            });
            match closed {
                Ok(()) => drop(self.announce_change(Change::Edit)),
                Err(error) => tracing::warn!(id, %error, "an abandoned run stays open"),
            }
        }
    }
}

fn find(db: &Db, id: &str) -> DbResult<Result<i64>> {
    let found = match id {
        "latest" => db.newest_runs(1)?.into_iter().map(|key| (key, String::new())).collect(),
        _ => db.runs_beginning(id)?,
    };
    Ok(match &found[..] {
        [] => Err(Error::not_found(text!(
            "There is no run “{id}”; the history lists them.",
            "没有运行记录“{id}”；请查看历史。"
        ))),
        [(_, first), _, ..] if first != id => Err(Error::invalid(text!(
            "Several runs start with “{id}”; give more of the id.",
            "有多次运行以“{id}”开头；请提供更完整的 ID。"
        ))),
        [(key, _), ..] => Ok(*key),
    })
}
