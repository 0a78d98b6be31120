//! The grade: each sample scored on eight criteria, then weighted.

use crate::probe::LIST_ITEMS;
use crate::{Probe, Sample, Status};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};
use strum::VariantArray;
use tokenpace_base::{Error, Text, text};
use tokenpace_stats::mean;
use ts_rs::TS;

/// Ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, VariantArray)]
pub enum Grade {
    F,
    D,
    C,
    B,
    A,
}

impl Grade {
    pub fn of(score: u32) -> Self {
        match score {
            85.. => Self::A,
            70.. => Self::B,
            50.. => Self::C,
            30.. => Self::D,
            _ => Self::F,
        }
    }

    pub fn recommendation(self) -> Text {
        match self {
            Self::A => text!("Primary candidate", "可作主力"),
            Self::B => text!("Good fallback", "适合作备用"),
            Self::C => text!("Non-critical tasks only", "仅限非关键任务"),
            Self::D => text!("Avoid: too slow or unreliable", "避免使用：太慢或不可靠"),
            Self::F => text!("Broken: disable this route", "不可用：请停用此线路"),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl FromStr for Grade {
    type Err = Error;

    fn from_str(letter: &str) -> Result<Self, Error> {
        let mut grades = Self::VARIANTS.iter().copied();
        grades.find(|grade| grade.to_string().eq_ignore_ascii_case(letter.trim())).ok_or_else(|| {
            Error::invalid(text!(
                "“{letter}” is not a grade; use A, B, C, D or F.",
                "“{letter}”不是评级；请使用 A、B、C、D 或 F。"
            ))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    LatencyMs,
    TtfaMs,
    CharsPerS,
    MaxGapMs,
    GapCount,
    Format,
    Completeness,
    Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ScoreGroup")]
pub enum Group {
    Speed,
    Stream,
    Quality,
    Reliability,
}

const SECONDS_BANDS: [(f64, f64); 5] = [(1e3, 100.0), (2e3, 80.0), (3e3, 60.0), (5e3, 40.0), (1e4, 20.0)];
const GAP_BANDS: [(f64, f64); 6] = [(500.0, 100.0), (1e3, 90.0), (2e3, 70.0), (3e3, 50.0), (5e3, 30.0), (8e3, 10.0)];
const FREEZE_BANDS: [(f64, f64); 3] = [(1.0, 100.0), (2.0, 60.0), (3.0, 30.0)];
const CHARS_BANDS: [(f64, f64); 5] = [(500.0, 100.0), (300.0, 80.0), (150.0, 60.0), (50.0, 40.0), (20.0, 20.0)];

impl Criterion {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn group(self) -> Group {
        match self {
            Self::LatencyMs | Self::TtfaMs => Group::Speed,
            Self::CharsPerS | Self::MaxGapMs | Self::GapCount => Group::Stream,
            Self::Format | Self::Completeness => Group::Quality,
            Self::Outcome => Group::Reliability,
        }
    }

    pub fn default_weight(self) -> f64 {
        if matches!(self, Self::LatencyMs | Self::TtfaMs | Self::MaxGapMs | Self::Format) { 15.0 } else { 10.0 }
    }

    pub fn label(self) -> Text {
        use crate::Metric;
        match self {
            Self::LatencyMs => Metric::QualityLatencyMs.label(),
            Self::TtfaMs => Metric::TtfaMs.label(),
            Self::CharsPerS => Metric::CharsPerS.label(),
            Self::MaxGapMs => Metric::MaxGapMs.label(),
            Self::GapCount => Metric::GapCount.label(),
            Self::Format => text!("List format", "列表格式"),
            Self::Completeness => text!("Completeness", "完整度"),
            Self::Outcome => text!("Requests that succeed", "请求成功率"),
        }
    }

    /// From 0 to 100; `None` where the sample says nothing about this criterion.
    fn score(self, sample: &Sample) -> Option<f64> {
        let applies = match self {
            Self::Outcome => matches!(sample.probe, Probe::Stream | Probe::Quality),
            Self::LatencyMs | Self::Format | Self::Completeness => sample.probe == Probe::Quality,
            _ => sample.probe == Probe::Stream,
        };
        if !applies || !sample.is_scored() {
            return None;
        }
        let band = |bands: &[(f64, f64)], is_within: &dyn Fn(f64) -> bool| {
            bands.iter().find(|(limit, _)| is_within(*limit)).map_or(0.0, |(_, score)| *score)
        };
        let under = |bands, value: f64| band(bands, &|limit| value < limit);
        match self {
            Self::Outcome if sample.is_ok() => Some(100.0),
            Self::Outcome if sample.status == Status::Timeout => Some(20.0),
            Self::Outcome => Some(0.0),
            _ if !sample.is_ok() || sample.ttfa_ms.is_none() => Some(0.0),
            Self::LatencyMs => Some(under(&SECONDS_BANDS, sample.latency_ms?)),
            Self::TtfaMs => Some(under(&SECONDS_BANDS, sample.ttfa_ms?)),
            Self::CharsPerS => sample.chars_per_s.map(|rate| band(&CHARS_BANDS, &|limit| rate > limit)),
            Self::MaxGapMs => Some(under(&GAP_BANDS, sample.max_gap_ms?)),
            Self::GapCount => Some(under(&FREEZE_BANDS, sample.gap_count?.into())),
            Self::Format => Some(match sample.list?.items {
                LIST_ITEMS => 100.0,
                4 | 6.. => 80.0,
                3 => 50.0,
                _ => 0.0,
            }),
            Self::Completeness => sample.list.map(|list| {
                50.0 * f64::from(u8::from(list.items_with_text >= LIST_ITEMS) + u8::from(list.closing_line))
            }),
        }
    }
}

/// A criterion's mean score over the samples of its probe.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CriterionScore {
    pub criterion: Criterion,
    pub group: Group,
    pub weight: f64,
    pub score: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct GroupScores {
    pub speed: Option<u32>,
    pub stream: Option<u32>,
    pub quality: Option<u32>,
    pub reliability: Option<u32>,
}

/// Scores every criterion, at the default weights.
pub(crate) fn score_criteria(samples: &[Sample]) -> Vec<CriterionScore> {
    let score = |criterion: Criterion| CriterionScore {
        criterion,
        group: criterion.group(),
        weight: criterion.default_weight(),
        score: mean(&samples.iter().filter_map(|sample| criterion.score(sample)).collect::<Vec<_>>()),
    };
    Criterion::ALL.map(score).into()
}

/// The weighted mean of the criteria that were measured, rounded half up.
pub(crate) fn weighted_score<'a>(criteria: impl IntoIterator<Item = &'a CriterionScore>) -> Option<u32> {
    weighted_with(criteria, None)
}

/// `extra` is one more weight and its score.
pub(crate) fn weighted_with<'a>(
    criteria: impl IntoIterator<Item = &'a CriterionScore>,
    extra: Option<(f64, f64)>,
) -> Option<u32> {
    let measured = criteria.into_iter().filter_map(|criterion| Some((criterion.weight, criterion.score?))).chain(extra);
    let (weights, points) =
        measured.fold((0.0, 0.0), |(weights, points), (weight, score)| (weights + weight, points + weight * score));
    // The nudge keeps an exact half from rounding down through floating-point error.
    (weights > 0.0).then(|| (points / weights + 1e-9).round() as u32)
}
