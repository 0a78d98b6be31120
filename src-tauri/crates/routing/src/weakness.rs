//! What costs a model most of its grade, in figures.

use crate::candidate::Candidate;
use tokenpace_base::{Text, text};
use tokenpace_measure::{Criterion, CriterionScore, Metric, Summary};

/// A criterion that scores less is worth naming as a weakness.
const WEAK_SCORE: f64 = 75.0;

/// A failure scores nothing on every criterion, so each is judged by the requests that were answered.
pub(crate) fn weakness(model: &Candidate, all: &[Candidate]) -> Option<Text> {
    let summary = &model.summary;
    let answered = 1.0 - summary.error_rate.unwrap_or_default();
    let lost = |it: &CriterionScore| it.weight * (100.0 * answered - it.score.unwrap_or(100.0));
    let is_weak = |it: &&CriterionScore| it.weight > 0.0 && it.score.is_some_and(|score| score < WEAK_SCORE * answered);
    let weakest = summary.criteria.iter().filter(is_weak).max_by(|a, b| lost(a).total_cmp(&lost(b)));
    let to_failures = summary.criteria.iter().map(|it| it.weight).sum::<f64>() * 100.0 * (1.0 - answered);
    if to_failures > weakest.map_or(0.0, lost) {
        let (failed, scored) = (summary.failed, summary.scored);
        return Some(text!(
            "Loses most by failing {failed} of {scored} requests.",
            "失分最多的原因是 {scored} 个请求中有 {failed} 个失败。"
        ));
    }
    in_figures(weakest?, summary, all)
}

fn in_figures(weakest: &CriterionScore, summary: &Summary, all: &[Candidate]) -> Option<Text> {
    // Its median, and the best among the models that can be used, where that reads better.
    let figures = |metric: Metric| {
        let (own, unit) = (summary.median(metric)?, metric.unit());
        let others = all.iter().filter(|it| it.role.is_usable()).filter_map(|it| it.summary.median(metric));
        let best = unit.format(others.fold(own, if metric.higher_is_better() { f64::max } else { f64::min }));
        let own = unit.format(own);
        let beside = (best != own).then(|| text!(", where the best is {best}", "，最好的为 {best}"));
        let beside = beside.unwrap_or_default();
        Some(text!("{own}{beside}", "{own}{beside}"))
    };
    let (score, freezes) = (weakest.score?, summary.freezes);
    Some(match weakest.criterion {
        Criterion::LatencyMs => {
            text!("Its short answers take {}.", "它的简短回答耗时 {}。", figures(Metric::QualityLatencyMs)?)
        }
        Criterion::TtfaMs => text!("Its first answer takes {}.", "它的首个回答要等 {}。", figures(Metric::TtfaMs)?),
        Criterion::CharsPerS => text!("It writes {}.", "它的输出速度为 {}。", figures(Metric::CharsPerS)?),
        Criterion::MaxGapMs => text!("Its longest pause is {}.", "它的最长停顿为 {}。", figures(Metric::MaxGapMs)?),
        Criterion::GapCount if freezes == 0 => return None,
        Criterion::GapCount if freezes == 1 => text!("It froze once, for over 2 s.", "它卡顿了 1 次，超过 2 秒。"),
        Criterion::GapCount => {
            text!("It froze {freezes} times, each for over 2 s.", "它卡顿了 {freezes} 次，每次超过 2 秒。")
        }
        Criterion::Format => text!(
            "Its lists have too few or too many items, and score {score:.0} of 100.",
            "它的列表条目过少或过多，得 {score:.0} 分（满分 100）。"
        ),
        Criterion::Completeness => text!(
            "Its lists lack items or their closing line, and score {score:.0} of 100.",
            "它的列表缺少条目或结束行，得 {score:.0} 分（满分 100）。"
        ),
        Criterion::Outcome => return None,
    })
}
