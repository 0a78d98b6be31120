//! A stored sweep, read back.

use crate::{Sweep, SweepRecord, Sweeps};
use jiff::Timestamp;
use serde::Serialize;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::{Core, Prompt, Run, RunKind, RunState};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LoadRun {
    pub schema: u32,
    pub id: String,
    pub kind: RunKind,
    pub state: RunState,
    #[ts(type = "string")]
    pub started_at: Timestamp,
    pub simulated: bool,
    pub error: Option<Text>,
    /// Stands for the prompts, which are left out.
    #[ts(skip)]
    pub prompt_fingerprint: Option<String>,
    #[serde(flatten)]
    pub sweeps: Sweeps,
}

impl LoadRun {
    pub fn of(run: &Run) -> Result<Self> {
        let Run { schema, kind, state, started_at, simulated, .. } = *run;
        let id = run.id.clone();
        if kind != RunKind::Load {
            return Err(not_a_sweep(&id));
        }
        let record = run.detail::<SweepRecord>()?;
        let sweeps = record.unwrap_or_default().worded(&run.models);
        Ok(Self {
            schema,
            id,
            kind,
            state,
            started_at,
            simulated,
            error: run.error.clone(),
            prompt_fingerprint: Prompt::fingerprint(&run.settings.prompts),
            sweeps,
        })
    }

    pub fn read(core: &Core, id: &str) -> Result<Self> {
        Self::of(&core.run_in_brief(id)?)
    }

    /// Whether any request, or any agent's task, succeeded, and every model met the target at some level.
    pub fn passed(&self) -> bool {
        let Sweeps { plan, models, .. } = &self.sweeps;
        models.iter().flat_map(|model| &model.levels).any(|level| level.ttft_ms.count > 0)
            && (plan.sweep != Sweep::Agents || models.iter().any(|model| model.carries.is_some()))
            && (plan.target.is_none() || models.iter().all(|model| model.capacity.is_some()))
    }
}

fn not_a_sweep(id: &str) -> Error {
    Error::not_found(text!("There is no sweep “{id}”; the history lists them.", "没有扫描记录“{id}”；请查看历史。"))
}
