//! The mean and percentiles of a level's times.

use serde::{Deserialize, Serialize};
use tokenpace_stats::{Typical, mean, percentile_of_sorted};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Percentile {
    P50,
    P90,
    P99,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Distribution {
    pub count: u32,
    pub mean: Option<f64>,
    pub p50: Option<f64>,
    pub p90: Option<f64>,
    pub p99: Option<f64>,
    /// Percentiles with no whole sample expected beyond them: p90 needs 10, and p99 needs 100.
    pub too_few: Vec<Percentile>,
    /// For comparing with a baseline. Release 0.1.0 stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub typical: Option<Typical>,
}

impl Distribution {
    /// Sorts in place, so that the next call has little left to sort.
    pub fn of(values: &mut [f64]) -> Self {
        values.sort_by(f64::total_cmp);
        let needs = [(Percentile::P50, 2), (Percentile::P90, 10), (Percentile::P99, 100)];
        Self {
            count: values.len() as u32,
            mean: mean(values),
            typical: None,
            p50: percentile_of_sorted(values, 0.5),
            p90: percentile_of_sorted(values, 0.9),
            p99: percentile_of_sorted(values, 0.99),
            too_few: needs
                .into_iter()
                .filter(|(_, least)| (1..*least).contains(&values.len()))
                .map(|(p, _)| p)
                .collect(),
        }
    }

    pub(crate) fn with_typical(values: &mut [f64]) -> Self {
        let distribution = Self::of(values);
        Self { typical: Typical::of(values), ..distribution }
    }

    pub fn get(&self, percentile: Percentile) -> Option<f64> {
        match percentile {
            Percentile::P50 => self.p50,
            Percentile::P90 => self.p90,
            Percentile::P99 => self.p99,
        }
    }
}
