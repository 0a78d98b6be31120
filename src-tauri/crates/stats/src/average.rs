//! Means and percentiles.

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn median(values: &[f64]) -> Option<f64> {
    percentile(values, 0.5)
}

/// The value that `fraction` (0 to 1) of the way up the sorted values reaches, interpolated between its neighbours.
pub fn percentile(values: &[f64], fraction: f64) -> Option<f64> {
    percentile_in_place(&mut values.to_vec(), fraction)
}

/// [`percentile`] without a copy, in linear time. It reorders the values.
pub fn percentile_in_place(values: &mut [f64], fraction: f64) -> Option<f64> {
    interpolate(values.len(), fraction, |rank| {
        let (_, at_rank, rest) = values.select_nth_unstable_by(rank, f64::total_cmp);
        (*at_rank, rest.iter().copied().reduce(f64::min))
    })
}

/// [`percentile`] of values that are already in ascending order.
pub fn percentile_of_sorted(sorted: &[f64], fraction: f64) -> Option<f64> {
    interpolate(sorted.len(), fraction, |rank| (sorted[rank], sorted.get(rank + 1).copied()))
}

/// `neighbours` gives the value of a rank, and the next one.
fn interpolate(count: usize, fraction: f64, neighbours: impl FnOnce(usize) -> (f64, Option<f64>)) -> Option<f64> {
    let rank = fraction.clamp(0.0, 1.0) * count.checked_sub(1)? as f64;
    let (below, above) = neighbours(rank as usize);
    Some(below + (above.unwrap_or(below) - below) * rank.fract())
}

/// The sample standard deviation, which needs two values.
pub(crate) fn deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values).filter(|_| values.len() > 1)?;
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    Some((squares / (values.len() - 1) as f64).sqrt())
}
