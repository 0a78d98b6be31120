//! Answers "why was it slow then?": each model in a short period, against the two weeks before it.

use crate::index::{self, Series, for_each_point};
use crate::trend::span;
use crate::{DAY_MS, Figure, Filter, WEEK_MS};
use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;
use std::ops::Range;
use tokenpace_charts::Unit;
use tokenpace_core::Core;
use tokenpace_measure::{Metric, Result, Text, text};
use tokenpace_stats::proportion_interval;
use ts_rs::TS;

const REVIEWED: [Figure; 4] = [
    Figure::ErrorRate,
    Figure::Metric(Metric::TtfaMs),
    Figure::Metric(Metric::DecodeTokensPerS),
    Figure::Metric(Metric::GapCount),
];
const LONGEST_PERIOD_MS: i64 = 2 * DAY_MS;
const USUAL_MS: i64 = 2 * WEEK_MS;
/// Fewer earlier values do not say what is usual.
const LEAST_USUAL: usize = 5;
/// A request is slow when it is this many times worse than the usual median.
const SLOW: f64 = 1.5;
/// Any server has this share of slow requests now and then.
const STRAY_SHARE: f64 = 0.05;

#[derive(Debug, Serialize, TS)]
#[ts(rename = "PeriodReview")]
pub struct Review {
    pub sentence: Text,
    /// Those with the most to answer for come first.
    pub troubles: Vec<Trouble>,
}

#[derive(Debug, Serialize, TS)]
pub struct Trouble {
    pub line: Text,
    pub provider: String,
    pub model: String,
    /// The first of the figures that were worse than usual.
    pub figure: Figure,
    pub sentence: Text,
}

/// `None` for a period of more than two days, which the trend and its changes describe better.
pub fn review(core: &Core, filter: &Filter) -> Result<Option<Review>> {
    let period = filter.period();
    if period.end.min(Timestamp::now().as_millisecond()) - period.start > LONGEST_PERIOD_MS {
        return Ok(None);
    }
    let (measured, findings): (Vec<Series>, Vec<_>) = index::read(core, |connection| {
        let all = filter.series(connection)?;
        let examined = all.iter().map(|series| {
            let Some(mut finding) = examine(connection, series.key, &period)? else { return Ok(None) };
            if !finding.has_usual {
                finding.worse.extend(swap(connection, series, &all, &period)?.map(|clause| (REVIEWED[1], clause)));
            }
            Ok(Some((series.clone(), finding)))
        });
        examined.filter_map(rusqlite::Result::transpose).collect()
    })?;
    let judged = findings.iter().filter(|finding| finding.has_usual).count();
    let mut troubled: Vec<_> = measured.iter().zip(findings).filter(|(_, finding)| !finding.worse.is_empty()).collect();
    troubled.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.worse.len()));
    let troubles: Vec<Trouble> =
        troubled.into_iter().map(|(series, finding)| finding.told(series, &measured)).collect();
    let sentence = match (&troubles[..], measured.len() - judged) {
        _ if measured.is_empty() => text!(
            "Nothing was measured in this period. A monitor keeps watch while you are away.",
            "这段时间没有任何测量。监控可以在你离开时持续观察。"
        ),
        ([], 0) => text!(
            "Everything that was measured ran as it usually does, compared with the two weeks before.",
            "与之前两周相比，所有被测模型的表现都与平时一样。"
        ),
        ([], _) if judged == 0 => text!(
            "There are too few earlier measurements to say what is usual.",
            "更早的测量太少，无法判断平时的水平。"
        ),
        ([], new) => text!(
            "As usual: {judged}. Too few earlier measurements to say: {new}.",
            "与平时一样：{judged} 个。更早的测量太少、无法判断：{new} 个。"
        ),
        ([only], _) => Text {
            en: format!("{} did not run as in the two weeks before.", only.line.en),
            zh: format!("{} 的表现与之前两周不同。", only.line.zh),
        },
        (several, _) => text!(
            "{} of {} models did not run as in the two weeks before.",
            "{1} 个模型中有 {0} 个的表现与之前两周不同。",
            several.len(),
            measured.len()
        ),
    };
    Ok(Some(Review { sentence, troubles }))
}

#[derive(Default)]
struct Finding {
    has_usual: bool,
    worse: Vec<(Figure, Text)>,
}

impl Finding {
    fn told(self, series: &Series, among: &[Series]) -> Trouble {
        let (figures, clauses): (Vec<Figure>, Vec<Text>) = self.worse.into_iter().unzip();
        let target = &series.conditions.target;
        Trouble {
            line: series.name(among),
            provider: target.provider.clone(),
            model: target.name(),
            figure: figures[0],
            sentence: clauses.into_iter().reduce(Text::then).unwrap_or_default(),
        }
    }
}

/// `None` where the series was not measured in the period.
fn examine(connection: &Connection, series: i64, period: &Range<i64>) -> rusqlite::Result<Option<Finding>> {
    let mut finding = Finding::default();
    for figure in REVIEWED {
        let (mut usual, mut then) = (Vec::new(), Vec::new());
        for_each_point(connection, series, figure, &(period.start - USUAL_MS..period.end), |point| {
            (if period.contains(&point.at) { &mut then } else { &mut usual }).extend(point.value);
        })?;
        if then.is_empty() && figure == Figure::ErrorRate {
            return Ok(None);
        }
        if usual.len() >= LEAST_USUAL {
            finding.has_usual = true;
            let clause = if figure.is_rate() { more_often(figure, &usual, &then) } else { slower(figure, usual, then) };
            finding.worse.extend(clause.map(|clause| (figure, clause)));
        }
    }
    Ok(Some(finding))
}

/// A new line has nothing usual of its own, but it matters that the server put another model behind the name.
fn swap(connection: &Connection, new: &Series, all: &[Series], period: &Range<i64>) -> rusqlite::Result<Option<Text>> {
    for old in all.iter().filter(|old| old.conditions == new.conditions && old.key != new.key) {
        let was_usual =
            span(connection, old.key, Figure::ErrorRate, &(period.start - USUAL_MS..period.start))?.is_some();
        if let (true, Some(was), Some(is)) = (was_usual, &old.served_model, &new.served_model) {
            return Ok(Some(text!(
                "The server answered with {is}, no longer with {was}.",
                "服务器改用 {is} 作答，不再是 {was}。"
            )));
        }
    }
    Ok(None)
}

/// Whether so many of `total` are clearly more than `usual_share` explains.
fn is_unusual(count: usize, total: usize, usual_share: f64) -> bool {
    count > 0 && proportion_interval(count, total).is_some_and(|share| share.low > usual_share)
}

fn more_often(figure: Figure, usual: &[f64], then: &[f64]) -> Option<Text> {
    let hits = |values: &[f64]| values.iter().filter(|value| **value > 0.0).count();
    let (count, total, share) = (hits(then), then.len(), hits(usual) as f64 / usual.len() as f64);
    let usually = Unit::Share.format(share);
    is_unusual(count, total, share).then(|| match figure {
        Figure::ErrorRate => text!(
            "{count} of {total} requests failed, usually {usually}.",
            "{total} 个请求中有 {count} 个失败，平时为 {usually}。"
        ),
        _ => text!(
            "{count} of {total} replies froze, usually {usually}.",
            "{total} 条回复中有 {count} 条卡顿，平时为 {usually}。"
        ),
    })
}

/// Counts the slow requests, because a day's median would hide a bad evening.
fn slower(figure: Figure, mut usual: Vec<f64>, mut then: Vec<f64>) -> Option<Text> {
    let (normal, total) = (figure.typical(&mut usual)?, then.len());
    let is_slow = |value: &f64| if figure.higher_is_better() { value * SLOW < normal } else { *value > normal * SLOW };
    let usual_share = usual.iter().filter(|value| is_slow(value)).count() as f64 / usual.len() as f64;
    then.retain(is_slow);
    let (label, count) = (figure.label(), then.len());
    let [normal, slow] = [normal, figure.typical(&mut then)?].map(|value| figure.unit().format(value));
    is_unusual(count, total, usual_share.max(STRAY_SHARE)).then(|| Text {
        en: format!("{} about {} in {count} of {total} requests, usually {}.", label.en, slow.en, normal.en),
        zh: format!("{total} 个请求中有 {count} 个的{}约为 {}，平时为 {}。", label.zh, slow.zh, normal.zh),
    })
}
