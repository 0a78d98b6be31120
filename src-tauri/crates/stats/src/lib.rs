//! The product's statistics. Everything here is a pure function of numbers.

mod average;
mod interval;
mod proportion;

pub use average::{mean, median, percentile, percentile_of_sorted};
pub use interval::{Interval, mean_interval, ratio_interval};
pub use proportion::{mcnemar, proportion_interval};

/// The share of false claims that every test and interval here allows.
const ERROR_RATE: f64 = 0.05;
