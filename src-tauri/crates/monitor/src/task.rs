//! What a check can run in place of the standard test.

use crate::Spec;
use serde::{Deserialize, Serialize};
use tokenpace_agent as agent;
use tokenpace_base::Result;
use tokenpace_checkup as checkup;
use tokenpace_core::{Core, ModelRef, Plan, RunKind, Runner, Settings, Workload};
use tokenpace_cost::{Estimate, Gate, estimate};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "MonitorTask")]
pub enum Task {
    /// One small task of the agent race.
    Agent,
    /// The cheap checks of the check-up, and the fingerprint.
    Checkup,
}

impl Task {
    pub(crate) async fn run(self, runner: &Runner, gate: &Gate<'_>) -> Result<()> {
        match self {
            Self::Agent => agent::run_on(runner, &agent::Options::small(), gate).await,
            Self::Checkup => checkup::run_on(runner, &checkup::Options::cheap(), gate).await,
        }
    }
}

impl Spec {
    /// The most that one check sends to one model, second tries aside.
    pub fn requests_per_model(&self) -> u32 {
        match self.task {
            None => self.settings.requests_per_model(),
            Some(Task::Agent) => agent::Options::small().requests_per_model(),
            Some(Task::Checkup) => checkup::Options::cheap().most_requests(),
        }
    }

    /// Of one check.
    pub(crate) fn estimate(&self, core: &Core, models: &[ModelRef]) -> Result<Estimate> {
        match self.task {
            None => estimate(core, models, &Workload::of_test(&self.settings.clone().checked()?)),
            Some(Task::Agent) => agent::estimate(core, models, &agent::Options::small()),
            Some(Task::Checkup) => checkup::Options::cheap().estimate(core, models),
        }
    }

    pub(crate) fn plan(&self, models: Vec<ModelRef>) -> Plan {
        let Settings { timeout_s, take_turns, .. } = self.settings;
        let own = |usual: Settings| Settings { timeout_s: timeout_s.or(usual.timeout_s), take_turns, ..usual };
        let (kind, settings) = match self.task {
            None => (RunKind::Monitor, self.settings.clone()),
            Some(Task::Agent) => (RunKind::Agent, own(agent::Options::small().settings())),
            Some(Task::Checkup) => (RunKind::Checkup, own(checkup::Options::cheap().settings())),
        };
        Plan { requests_per_model: self.requests_per_model(), ..Plan::new(kind, models, settings) }
    }
}
