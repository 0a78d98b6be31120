//! What a monitor has to tell: stored as facts, and worded when read.

use crate::Reading;
use crate::reason::Reason;
use crate::{Aspect, Misconduct};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, Unit, text};
use tokenpace_core::{DEMO, ModelRef, Names};
use tokenpace_measure::{Grade, Metric};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Down,
    GradeDropped,
    Slower,
    /// One of the monitor's own.
    PastLimit,
    /// An agent task or a check-up keeps finding a fault.
    Fault,
    /// From any of those above, or from `cannot_check`.
    Recovered,
    QuotaSpent,
    /// The monitor is blind: a key is refused or missing, the provider is gone, or a cap was reached amid failures.
    CannotCheck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Down(Option<Reason>),
    /// It can be checked again, and its outage goes on.
    StillDown(Option<Reason>),
    Back {
        minutes: i64,
    },
    GradeDropped {
        from: Grade,
        to: Grade,
    },
    GradeBack(Grade),
    Slower(Shift),
    Faster(Shift),
    PastLimit(Reading),
    WithinLimit(Reading),
    Misbehaves(Misconduct),
    Behaves(Aspect),
    QuotaSpent(Option<Reason>),
    CannotCheck(Option<Reason>),
    CanCheck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shift {
    pub metric: Metric,
    /// Unix seconds.
    pub since: i64,
    pub before: f64,
    pub after: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Alert {
    pub kind: AlertKind,
    #[serde(flatten)]
    pub model: ModelRef,
    #[ts(type = "string")]
    pub at: Timestamp,
    pub run: Option<String>,
    pub simulated: bool,
    pub sentence: Text,
    /// Stored in place of the sentence, which is all that an alert of release 0.1.0 has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    change: Option<Change>,
}

impl Alert {
    pub(crate) fn new(model: &ModelRef, at: Timestamp, run: Option<String>, change: Change) -> Self {
        let (kind, simulated) = (change.kind(), model.provider == DEMO);
        Self { kind, model: model.clone(), at, run, simulated, sentence: Text::default(), change: Some(change) }
    }

    /// As it is shown and sent.
    pub(crate) fn worded(&self, names: &Names) -> Self {
        let Some(change) = &self.change else { return self.clone() };
        let sentence = change.sentence(&names.of(&self.model), names);
        let sentence = if self.simulated { text!("Simulated:", "模拟：").then(sentence) } else { sentence };
        Self { sentence, change: None, ..self.clone() }
    }
}

impl Change {
    pub fn kind(&self) -> AlertKind {
        match self {
            Self::Down(_) | Self::StillDown(_) => AlertKind::Down,
            Self::GradeDropped { .. } => AlertKind::GradeDropped,
            Self::Slower(_) => AlertKind::Slower,
            Self::PastLimit(_) => AlertKind::PastLimit,
            Self::Misbehaves(_) => AlertKind::Fault,
            Self::Behaves(_)
            | Self::Back { .. }
            | Self::GradeBack(_)
            | Self::Faster(_)
            | Self::WithinLimit(_)
            | Self::CanCheck => AlertKind::Recovered,
            Self::QuotaSpent(_) => AlertKind::QuotaSpent,
            Self::CannotCheck(_) => AlertKind::CannotCheck,
        }
    }

    fn sentence(&self, name: &str, names: &Names) -> Text {
        let because = |sentence: Text, reason: &Option<Reason>| match reason {
            Some(reason) => sentence.then(reason.sentence(names)),
            None => sentence,
        };
        match self {
            Self::Down(reason) => because(text!("{name} is down.", "{name} 不可用。"), reason),
            Self::StillDown(reason) => because(
                text!("{name} can be checked again, and is still down.", "{name} 已可再次检查，但仍不可用。"),
                reason,
            ),
            Self::Back { minutes } => {
                let Text { en, zh } = match minutes {
                    ..1 => text!("under a minute", "不到 1 分钟"),
                    1..120 => text!("about {minutes} min", "约 {minutes} 分钟"),
                    _ => text!("about {} h", "约 {} 小时", minutes / 60),
                };
                text!("{name} is back, after {en}.", "{name} 已恢复，中断了{zh}。")
            }
            Self::GradeDropped { from, to } => {
                text!("{name} dropped from grade {from} to {to}.", "{name} 的评级从 {from} 降至 {to}。")
            }
            Self::GradeBack(grade) => text!("{name} is back at grade {grade}.", "{name} 的评级已恢复到 {grade}。"),
            Self::Slower(shift) => {
                let (Text { en, zh }, since) = (shift.describe(), Unit::Time.format(shift.since as f64 * 1e3));
                text!("{name} is slower since {since}: {en}.", "{name} 自 {since} 起变慢：{zh}。")
            }
            Self::Faster(shift) => {
                let Text { en, zh } = shift.describe();
                text!("{name} is faster again: {en}.", "{name} 的速度已恢复：{zh}。")
            }
            Self::PastLimit(reading) => {
                let Text { en, zh } = reading.describe();
                text!("{name} is past its limit: {en}.", "{name} 超出了限值：{zh}。")
            }
            Self::WithinLimit(reading) => {
                let Text { en, zh } = reading.describe();
                text!("{name} is within its limit again: {en}.", "{name} 已回到限值以内：{zh}。")
            }
            Self::Misbehaves(fault) => text!("{name} has a fault.", "{name} 出现了问题。").then(fault.sentence()),
            Self::Behaves(aspect) => {
                let Text { en, zh } = aspect.name();
                text!("{name} passes the check of its {en} again.", "{name} 再次通过了{zh}检查。")
            }
            Self::QuotaSpent(reason) => because(
                text!("Checks of {name} are paused until you resume them.", "对 {name} 的检查已暂停，需手动恢复。"),
                reason,
            ),
            Self::CannotCheck(reason) => because(text!("{name} cannot be checked.", "无法检查 {name}。"), reason),
            Self::CanCheck => text!("{name} can be checked again, and answers.", "{name} 已可再次检查，并有回应。"),
        }
    }
}

impl Shift {
    fn describe(&self) -> Text {
        let [before, after] = [self.before, self.after].map(|value| self.metric.unit().format(value));
        text!("{} from {before} to {after}", "{}从 {before} 变为 {after}", self.metric.label().in_sentence())
    }
}
