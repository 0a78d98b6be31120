//! What a trend can show.

use crate::TaskFigure;
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, Unit, text};
use tokenpace_core::{ModelResult, Probes};
use tokenpace_measure::Metric;
use tokenpace_stats::{mean, percentile_in_place};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TrendFigure")]
pub enum Figure {
    Score,
    /// The score of a run that left criteria out, which does not compare with a full one.
    PartialScore,
    ErrorRate,
    #[serde(untagged)]
    Metric(Metric),
    #[serde(untagged)]
    Task(TaskFigure),
}

impl Figure {
    pub fn all() -> impl Iterator<Item = Self> {
        let of_runs = [Self::ErrorRate, Self::Score, Self::PartialScore];
        Metric::ALL.into_iter().map(Self::Metric).chain(of_runs).chain(TaskFigure::ALL.map(Self::Task))
    }

    pub fn label(self) -> Text {
        match self {
            Self::Score => text!("Score", "得分"),
            Self::PartialScore => text!("Partial score", "部分得分"),
            Self::ErrorRate => text!("Errors", "错误率"),
            Self::Metric(metric) => metric.label(),
            Self::Task(figure) => figure.label(),
        }
    }

    pub(crate) fn meaning(self) -> Text {
        match self {
            Self::Score => text!("The score of each full test, from 0 to 100.", "每次完整测试的得分（0 到 100）。"),
            Self::PartialScore => text!(
                "The score of runs that measured only some criteria, such as a monitor's checks.",
                "只测量了部分指标的运行（如监控检查）的得分。"
            ),
            Self::ErrorRate => text!("The share of requests that failed.", "失败请求所占的比例。"),
            Self::Metric(metric) => metric.info().meaning,
            Self::Task(figure) => figure.meaning(),
        }
    }

    pub(crate) fn unit(self) -> Unit {
        match self {
            Self::Score | Self::PartialScore => Unit::Score,
            Self::ErrorRate => Unit::Share,
            Self::Metric(metric) => metric.unit(),
            Self::Task(figure) => figure.unit(),
        }
    }

    pub(crate) fn higher_is_better(self) -> bool {
        match self {
            Self::Score | Self::PartialScore => true,
            Self::ErrorRate => false,
            Self::Metric(metric) => metric.higher_is_better(),
            Self::Task(figure) => figure.higher_is_better(),
        }
    }

    /// Whether it counts rare events, which a median would hide.
    pub(crate) fn is_rate(self) -> bool {
        matches!(self, Self::ErrorRate | Self::Metric(Metric::GapCount))
    }

    /// The one value that stands for many.
    pub(crate) fn typical(self, values: &mut [f64]) -> Option<f64> {
        if self.is_rate() { mean(values) } else { percentile_in_place(values, 0.5) }
    }

    /// A model's values in one run, with `None` for each failure.
    pub(crate) fn values(self, result: &ModelResult, probes: Probes) -> Vec<Option<f64>> {
        let summary = &result.summary;
        // A model that got no further than its ping is judged by that.
        let judged = result.samples.iter().filter(|it| if summary.scored > 0 { it.is_scored() } else { it.counts() });
        match self {
            Self::Score | Self::PartialScore => {
                let score = summary.score.filter(|_| summary.partial == (self == Self::PartialScore));
                score.map(|score| Some(f64::from(score))).into_iter().collect()
            }
            Self::ErrorRate => judged.map(|sample| Some(f64::from(!sample.is_ok()))).collect(),
            Self::Task(_) => Vec::new(),
            // A run that only pings has nothing else to time.
            Self::Metric(Metric::TtftMs) if probes == Probes::Ping => {
                judged.filter_map(|sample| if sample.is_ok() { sample.ttft_ms.map(Some) } else { Some(None) }).collect()
            }
            Self::Metric(_) if probes == Probes::Ping => Vec::new(),
            Self::Metric(metric) => judged
                .filter_map(|sample| if sample.is_ok() { metric.of(sample).map(Some) } else { Some(None) })
                .collect(),
        }
    }

    /// Such as "first token from 600 ms to 1.90 s".
    pub(crate) fn moved(self, before: f64, after: f64) -> Text {
        let (before, after) = (self.unit().format(before), self.unit().format(after));
        text!("{} from {before} to {after}", "{} {before} → {after}", self.label().in_sentence())
    }
}
