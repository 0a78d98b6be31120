//! Confidence intervals for runs whose size was fixed beforehand.

use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use std::sync::OnceLock;
use ts_rs::TS;

use crate::ERROR_RATE;
use crate::average::{deviation, mean};

/// Rounded figures can agree exactly in a few rounds; that must not pass for certainty.
pub(crate) const LEAST_LOG_NOISE: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// The interval of a ratio whose logarithm is `centre`, give or take `margin`.
    pub(crate) fn of_log(centre: f64, margin: f64) -> Self {
        Self { low: (centre - margin).exp(), high: (centre + margin).exp() }
    }
}

/// The 95 % interval of the mean of positive values. It needs two of them.
pub fn mean_interval(values: &[f64]) -> Option<Interval> {
    let centre = mean(values)?;
    let margin = student_margin(deviation(values)?, values.len(), ERROR_RATE)?;
    Some(Interval { low: (centre - margin).max(0.0), high: centre + margin })
}

/// The 95 % interval of the median of values that are not negative. It needs two of them. From six on it is a pair of
/// the values, and holds for any distribution; fewer are taken to be log-normal, as times and rates roughly are.
pub fn median_interval(values: &[f64]) -> Option<Interval> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let below_median = Binomial::new(0.5, sorted.len() as u64).ok()?;
    let ranks: Vec<u64> = (0..sorted.len() as u64 / 2).collect();
    if let Some(rank) = ranks.partition_point(|rank| below_median.cdf(*rank) <= ERROR_RATE / 2.0).checked_sub(1) {
        return Some(Interval { low: sorted[rank], high: sorted[sorted.len() - 1 - rank] });
    }
    if *sorted.first()? <= 0.0 {
        return mean_interval(values);
    }
    let logs: Vec<f64> = values.iter().map(|value| value.ln()).collect();
    let interval = Interval::of_log(mean(&logs)?, student_margin(deviation(&logs)?, logs.len(), ERROR_RATE)?);
    // Two values that lie far apart bound nothing.
    Some(interval).filter(|interval| interval.high.is_finite())
}

/// The geometric mean of `a[i] / b[i]`, and an interval such that all `comparisons` made of one run hold together
/// 95 % of the time. It needs two pairs of positive values.
pub fn ratio_interval(a: &[f64], b: &[f64], comparisons: usize) -> Option<(f64, Interval)> {
    let logs: Vec<f64> = a.iter().zip(b).map(|(a, b)| (a / b).ln()).filter(|log| log.is_finite()).collect();
    let centre = mean(&logs)?;
    let noise = deviation(&logs)?.max(LEAST_LOG_NOISE);
    let margin = student_margin(noise, logs.len(), ERROR_RATE / comparisons.max(1) as f64)?;
    Some((centre.exp(), Interval::of_log(centre, margin)))
}

fn student_margin(deviation: f64, count: usize, error_rate: f64) -> Option<f64> {
    // A quantile takes long to find, and every average of every run needs the same few.
    static USUAL: [OnceLock<Option<f64>>; 32] = [const { OnceLock::new() }; 32];
    let find = || Some(StudentsT::new(0.0, 1.0, (count - 1) as f64).ok()?.inverse_cdf(1.0 - error_rate / 2.0));
    let known = USUAL.get(count).filter(|_| error_rate == ERROR_RATE);
    Some(known.map_or_else(find, |known| *known.get_or_init(find))? * deviation / (count as f64).sqrt())
}
