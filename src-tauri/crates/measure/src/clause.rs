//! A run's advice as facts, which are stored, and as a sentence, which is made when it is read.

use crate::{Criterion, Grade, Metric};
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, Unit, text};

/// A model is named by its place in the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clause {
    Use(usize),
    /// As `Use`, with what the model wins on.
    UseFor(usize, Criterion),
    FallBack(Vec<usize>),
    PartialGrade(usize, Grade),
    BestIsWeak(usize, Grade),
    EndToEnd,
    HeadCount {
        alive: usize,
        down: usize,
        untested: usize,
        all: usize,
    },
    FirstToken {
        ms: f64,
        of_several: bool,
    },
    AnsweredBy(usize, String),
    NotTested(usize),
    Down(usize),
    Failed {
        model: usize,
        failed: u32,
        of: u32,
    },
    Refused {
        model: usize,
        refused: u32,
        of: u32,
    },
    /// With the share of its suite that it solved.
    Broken(usize, f64),
    HoldsBack(usize),
    Froze(usize, u32),
}

impl Clause {
    pub fn models(&self) -> Vec<usize> {
        match self {
            Self::FallBack(models) => models.clone(),
            Self::EndToEnd | Self::HeadCount { .. } | Self::FirstToken { .. } => Vec::new(),
            Self::Use(model)
            | Self::PartialGrade(model, _)
            | Self::BestIsWeak(model, _)
            | Self::AnsweredBy(model, _)
            | Self::NotTested(model)
            | Self::Down(model)
            | Self::UseFor(model, _)
            | Self::Broken(model, _)
            | Self::Failed { model, .. }
            | Self::Refused { model, .. }
            | Self::HoldsBack(model)
            | Self::Froze(model, _) => vec![*model],
        }
    }

    fn in_words(&self, name_of: &impl Fn(usize) -> String) -> Text {
        let names: Vec<String> = self.models().into_iter().map(name_of).collect();
        let name = names.first().map_or("", String::as_str);
        match *self {
            Self::Use(_) => text!("Use {name}", "使用 {name}"),
            Self::UseFor(_, criterion) => {
                let label = criterion.label().in_sentence();
                text!(
                    "Use {name}, which is not the quickest but wins on {label}",
                    "使用 {name}（它不是最快的，但{label}更好）"
                )
            }
            Self::Broken(_, share) => {
                let share = Unit::Share.format(share);
                text!("{name} solved {share} of its last suite", "{name} 在最近的测试集中只答对 {share}")
            }
            Self::FallBack(_) => {
                let (en, zh) = (names.join(", then "), names.join("，其次 "));
                text!("fall back to {en}", "备用 {zh}")
            }
            Self::PartialGrade(_, grade) => text!(
                "{name} gets a partial {grade}; run the full test to choose a primary",
                "{name} 的部分评级为 {grade}；请运行完整测试以选出主力"
            ),
            Self::BestIsWeak(_, grade) => text!(
                "No model is good enough to be the primary; the best is {name}, with {grade}",
                "没有足以作主力的模型；最好的是 {name}，评级 {grade}"
            ),
            Self::EndToEnd => text!(
                "Timed end to end through OpenClaw, its start-up included, so there is no grade",
                "通过 OpenClaw 端到端计时（含其启动时间），因此不评级"
            ),
            Self::HeadCount { untested: untested @ 1.., all, .. } if untested == all => {
                text!("No model could be tested", "没有模型能够测试")
            }
            Self::HeadCount { alive: 0, down: 0, .. } => text!("Nothing was measured", "没有测量到任何数据"),
            Self::HeadCount { alive: 0, .. } => text!("No model answered", "没有模型作出回应"),
            Self::HeadCount { alive, down, untested: 0, .. } => {
                text!("{alive} alive, {down} down", "{alive} 个可用，{down} 个不可用")
            }
            Self::HeadCount { alive, down, untested, .. } => text!(
                "{alive} alive, {down} down, {untested} not tested",
                "{alive} 个可用，{down} 个不可用，{untested} 个未测试"
            ),
            Self::FirstToken { ms, of_several } => {
                let wait = Metric::TtftMs.unit().format(ms);
                match of_several {
                    true => text!("slowest first token {wait}", "首 token 最慢 {wait}"),
                    false => text!("first token in {wait}", "首 token 用时 {wait}"),
                }
            }
            Self::AnsweredBy(_, ref served) => text!("{name} is answered by {served}", "{name} 实际由 {served} 作答"),
            Self::NotTested(_) => text!("{name} could not be tested", "{name} 无法测试"),
            Self::Down(_) => text!("{name} is down", "{name} 不可用"),
            Self::Failed { failed, of, .. } => {
                text!("{name} failed {failed} of {of} requests", "{name} 的 {of} 个请求中有 {failed} 个失败")
            }
            Self::Refused { refused, of, .. } => {
                text!("{name} refused {refused} of {of} requests", "{name} 的 {of} 个请求中有 {refused} 个被拒绝")
            }
            Self::HoldsBack(_) => text!("{name} holds its replies back until the end", "{name} 到最后才一次性返回回复"),
            Self::Froze(_, 1) => text!("{name} froze once", "{name} 卡顿 1 次"),
            Self::Froze(_, 2) => text!("{name} froze twice", "{name} 卡顿 2 次"),
            Self::Froze(_, times) => text!("{name} froze {times} times", "{name} 卡顿 {times} 次"),
        }
    }
}

pub fn in_words(clauses: &[Clause], name_of: impl Fn(usize) -> String) -> Text {
    let clauses: Vec<Text> = clauses.iter().map(|clause| clause.in_words(&name_of)).collect();
    Text::join(&[Text::join(&clauses, &text!("; ", "；")), text!(".", "。")], &Text::default())
}
