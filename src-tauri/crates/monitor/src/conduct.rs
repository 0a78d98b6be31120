//! Whether an endpoint behaves as it should, by a monitor's agent tasks or check-ups, and when a change is told.

use crate::alert::Change;
use crate::streak::Streak;
use serde::{Deserialize, Serialize};
use tokenpace_agent::{Cache, Facts, Fault, Record};
use tokenpace_base::{Text, text};
use tokenpace_checkup::{Brief, Check, Finding, Outcome};
use tokenpace_core::{Run, RunKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Cache,
    ToolCalls,
    Checked(Check),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Misconduct {
    Agent(Fault),
    Checkup(Box<Finding>),
}

/// What one check could tell of one model: each aspect with its fault, or with none.
pub(crate) type Conduct = Vec<(Aspect, Option<Misconduct>)>;

/// By lane; empty for a check of speed.
pub(crate) fn conducts(run: &Run) -> Vec<Conduct> {
    let of_race = |race: Record| (0..run.models.len()).map(|lane| of_task(&race.facts(lane, None))).collect();
    let of_checkup = |brief: Brief| brief.findings.into_iter().map(of_findings).collect();
    match run.kind {
        RunKind::Agent => run.detail().ok().flatten().map(of_race),
        RunKind::Checkup => run.detail().ok().flatten().map(of_checkup),
        RunKind::Test | RunKind::Compare | RunKind::Monitor | RunKind::Load | RunKind::Quality => None,
    }
    .unwrap_or_default()
}

fn of_task(facts: &Facts) -> Conduct {
    let fault = facts.problems.iter().copied().find(|fault| *fault != Fault::CacheUnused);
    let calls = facts.works.map(|_| (Aspect::ToolCalls, fault.map(Misconduct::Agent)));
    let unused = |cache| (cache == Cache::Unused).then_some(Misconduct::Agent(Fault::CacheUnused));
    calls.into_iter().chain(facts.cache.map(|cache| (Aspect::Cache, unused(cache)))).collect()
}

fn of_findings(findings: Vec<Finding>) -> Conduct {
    let known = findings.into_iter().filter(|finding| finding.outcome() != Outcome::Unknown);
    let fault = |finding: Finding| (finding.outcome() == Outcome::Fault).then(|| Misconduct::Checkup(finding.into()));
    known.map(|finding| (Aspect::Checked(finding.check), fault(finding))).collect()
}

impl Aspect {
    /// The checks in a row that make news. Caches are best effort and a task has few calls, so those need more.
    fn telling_checks(self) -> u32 {
        match self {
            Self::Cache | Self::ToolCalls => 3,
            Self::Checked(_) => 2,
        }
    }

    pub(crate) fn name(self) -> Text {
        match self {
            Self::Cache => text!("cache", "缓存"),
            Self::ToolCalls => text!("tool calls", "工具调用"),
            Self::Checked(check) => check.name().in_sentence(),
        }
    }
}

impl Misconduct {
    pub(crate) fn sentence(&self) -> Text {
        match self {
            Self::Agent(Fault::ToolResultRefused) => text!("It refuses tool results.", "它拒绝工具结果。"),
            Self::Agent(Fault::ToolsRefused) => text!("It refuses tools.", "它拒绝使用工具。"),
            Self::Agent(Fault::InvalidCalls) => text!("Its tool calls are not valid.", "它的工具调用无效。"),
            Self::Agent(Fault::ContextTooSmall) => {
                text!("It refuses or cuts the prompt of a small task.", "它拒绝或截断了小任务的提示词。")
            }
            Self::Agent(Fault::CacheUnused) => {
                text!(
                    "Its cache is unused, so each step reads the whole prompt anew.",
                    "它的缓存未被使用，每一步都要重新读取整个提示词。"
                )
            }
            Self::Checkup(finding) => finding.sentence(),
        }
    }
}

/// Where a model stands on each aspect.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ConductWatch(Vec<Told>);

#[derive(Serialize, Deserialize)]
struct Told {
    aspect: Aspect,
    streak: Streak,
}

impl ConductWatch {
    pub fn take(&mut self, conduct: &Conduct) -> Vec<Change> {
        let mut changes = Vec::new();
        for (aspect, fault) in conduct {
            let at = match self.0.iter().position(|told| told.aspect == *aspect) {
                Some(at) => at,
                // Many servers have no cache, and that is no news.
                None if *aspect == Aspect::Cache && fault.is_some() => continue,
                None => {
                    self.0.push(Told { aspect: *aspect, streak: Default::default() });
                    self.0.len() - 1
                }
            };
            if self.0[at].streak.turns(fault.is_some(), aspect.telling_checks()) {
                changes.push(fault.clone().map_or(Change::Behaves(*aspect), Change::Misbehaves));
            }
        }
        changes
    }
}
