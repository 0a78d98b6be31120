//! Pass rates.

use statrs::distribution::{Binomial, DiscreteCDF};

use crate::Interval;

/// The normal quantile of a two-sided 95 % interval.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95 % interval of a pass rate, within 0 to 1.
pub fn proportion_interval(passed: usize, total: usize) -> Option<Interval> {
    if total == 0 || passed > total {
        return None;
    }
    let lower_end = |hits: usize| {
        let (hits, total) = (hits as f64, total as f64);
        let margin = Z * (hits * (total - hits) / total + Z * Z / 4.0).sqrt();
        ((hits + Z * Z / 2.0 - margin) / (total + Z * Z)).max(0.0)
    };
    Some(Interval { low: lower_end(passed), high: 1.0 - lower_end(total - passed) })
}

/// McNemar's exact test: the two-sided p-value that two models, given the same cases, pass equally often.
/// It takes the number of cases that only the first passed, and that only the second did.
pub fn mcnemar(only_first: usize, only_second: usize) -> f64 {
    let coin = Binomial::new(0.5, (only_first + only_second) as u64).expect("one half is a probability");
    (2.0 * coin.cdf(only_first.min(only_second) as u64)).min(1.0)
}
