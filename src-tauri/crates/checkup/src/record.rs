//! What a check-up keeps as its detail, and its headline.

use crate::{Check, Finding, Outcome, Sent};
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, text};
use tokenpace_core::{Detail, Run, RunKind};

const NAMED_MODELS: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub checks: Vec<Check>,
    /// The lane that `identity` compares with.
    pub reference: Option<usize>,
    /// By lane. A check that has not ended has no finding.
    pub findings: Vec<Vec<Finding>>,
    /// By lane.
    pub sent: Vec<Vec<Sent>>,
}

/// The findings of a [`Record`], without the requests behind them.
#[derive(Clone, Debug, Deserialize)]
pub struct Brief {
    pub reference: Option<usize>,
    pub findings: Vec<Vec<Finding>>,
}

impl Detail for Record {
    const KIND: RunKind = RunKind::Checkup;
}

impl Detail for Brief {
    const KIND: RunKind = RunKind::Checkup;

    /// Each may have left out a check, so none hides those before it.
    fn is_incidental(&self, _lane: usize) -> bool {
        true
    }
}

impl Record {
    pub(crate) fn new(checks: Vec<Check>, reference: Option<usize>, lanes: usize) -> Self {
        Self { checks, reference, findings: vec![Vec::new(); lanes], sent: Vec::new() }
    }
}

impl Brief {
    pub fn sentence(&self, run: &Run) -> Text {
        headline(&self.findings, self.reference, run)
    }
}

/// The reference is not compared with itself.
fn judged(findings: &[Vec<Finding>], reference: Option<usize>, lane: usize) -> impl Iterator<Item = &Finding> {
    findings[lane].iter().filter(move |finding| finding.check != Check::Identity || Some(lane) != reference)
}

/// No check could tell, and no first fingerprint was taken.
pub(crate) fn is_fruitless(findings: &[Vec<Finding>], reference: Option<usize>) -> bool {
    let mut all = (0..findings.len()).flat_map(|lane| judged(findings, reference, lane));
    all.all(|finding| finding.outcome() == Outcome::Unknown) && !findings.iter().flatten().any(is_first_fingerprint)
}

pub(crate) fn headline(findings: &[Vec<Finding>], reference: Option<usize>, run: &Run) -> Text {
    let judged = |lane: usize| judged(findings, reference, lane);
    let lanes = 0..findings.len().min(run.models.len());
    let count = |outcome| lanes.clone().flat_map(judged).filter(|finding| finding.outcome() == outcome).count();
    let faults = |lane: usize| {
        let faults = judged(lane).filter(|finding| finding.outcome() == Outcome::Fault);
        let names: Vec<Text> = faults.map(|finding| finding.check.name().in_sentence()).collect();
        let (name, Text { en, zh }) = (&run.models[lane].name, Text::join(&names, &text!(", ", "、")));
        match names.len() {
            0 => None,
            1 => Some(text!("{name} has a fault: {en}.", "{name} 有 1 个问题：{zh}。")),
            count => Some(text!("{name} has {count} faults: {en}.", "{name} 有 {count} 个问题：{zh}。")),
        }
    };
    let faulty: Vec<Text> = lanes.clone().filter_map(faults).collect();
    let more = faulty.len().saturating_sub(NAMED_MODELS);
    let more = (more > 0).then(|| text!("Other endpoints with faults: {more}.", "另有 {more} 个端点有问题。"));
    faulty.into_iter().take(NAMED_MODELS).chain(more).reduce(Text::then).unwrap_or_else(|| {
        match (count(Outcome::Ok), count(Outcome::Unknown)) {
            _ if is_fruitless(findings, reference) => text!("Nothing could be checked.", "未能完成任何检查。"),
            (0, _) => text!(
                "The first fingerprint is stored; check again later to compare.",
                "已保存首次指纹；之后再次体检即可比较。"
            ),
            (_, 0) => text!("No fault found.", "未发现问题。"),
            (ok, unknown) => text!(
                "No fault found, but {unknown} of {} checks could not tell.",
                "未发现问题，但 {} 项检查中有 {unknown} 项无法判断。",
                ok + unknown
            ),
        }
    })
}

fn is_first_fingerprint(finding: &Finding) -> bool {
    matches!(finding.fact, crate::Fact::Identity { verdict: crate::identity::Verdict::Taken { .. } })
}
