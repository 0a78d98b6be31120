//! How far a series strays by chance, learnt from its surprises.

/// The noise of a logarithm is taken to be at least this, so that a very steady server is not held to its own hair.
const LEAST: f64 = 0.22;
/// In units of noise, the most that one surprise teaches.
const MOST_SURPRISE: f64 = 2.0;
/// The surprises that the running means remember: a week of hourly checks.
const MEMORY: f64 = 168.0;
/// How much a correlation between neighbours widens the noise of four checks together.
const WIDENING: f64 = 1.2;

#[derive(Default)]
pub(crate) struct Noise {
    count: f64,
    last: f64,
    mean_size: f64,
    mean_square: f64,
    /// Of each surprise and the one before it.
    mean_product: f64,
}

impl Noise {
    pub(crate) fn learn(&mut self, surprise: f64) {
        let limit = MOST_SURPRISE * self.deviation().max(LEAST);
        let surprise = surprise.clamp(-limit, limit);
        self.count = (self.count + 1.0).min(MEMORY);
        self.mean_size += (surprise.abs() - self.mean_size) / self.count;
        self.mean_square += (surprise * surprise - self.mean_square) / self.count;
        self.mean_product += (surprise * self.last - self.mean_product) / self.count;
        self.last = surprise;
    }

    /// The unit in which surprises are added up. Where one slow check makes the next likelier, a few in a row say less.
    pub(crate) fn unit(&self) -> f64 {
        // A correlation counts only beyond its standard error. Before any surprise it is NaN, which `max` drops.
        let correlation = (self.mean_product / self.mean_square - self.count.sqrt().recip()).max(0.0);
        (self.deviation() * (1.0 + WIDENING * correlation)).max(LEAST)
    }

    /// 1.25 turns a mean absolute deviation into a standard one.
    fn deviation(&self) -> f64 {
        1.25 * self.mean_size
    }
}
