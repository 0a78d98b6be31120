//! A test by betting, which stays valid however often it is looked at.
//!
//! Between equal models, the sign of a round's difference is a coin toss whatever its size, its noise or the drift
//! of the day. No way of betting on coin tosses multiplies its stake by `x` more often than once in `x` tries, so
//! the wealth of a bettor who always backs one side is evidence for that side.

use crate::{ERROR_RATE, percentile_of_sorted};

/// The wealth that settles one side of a two-sided question.
pub(crate) const CONVINCING: f64 = 2.0 / ERROR_RATE;

/// A way to stake: more on a difference that is large for this pair, and never more than `limit` of the wealth.
struct Style {
    boldness: f64,
    limit: f64,
    share: f64,
}

/// The bold style ends a clear case early; the careful ones survive outliers and find small differences.
const STYLES: [Style; 3] = [
    Style { boldness: 3.0, limit: 0.99, share: 0.35 },
    Style { boldness: 1.6, limit: 0.85, share: 0.4 },
    Style { boldness: 0.8, limit: 0.6, share: 0.25 },
];

/// Evidence that a stream of differences lies above zero.
#[derive(Clone, Debug)]
pub(crate) struct Bet {
    sorted_sizes: Vec<f64>,
    purses: [f64; STYLES.len()],
}

impl Default for Bet {
    fn default() -> Self {
        Self { sorted_sizes: Vec::new(), purses: STYLES.map(|style| style.share) }
    }
}

impl Bet {
    pub(crate) fn on(differences: impl Iterator<Item = f64>) -> Self {
        let mut bet = Self::default();
        differences.for_each(|difference| bet.settle(difference));
        bet
    }

    /// An infinite difference is a round won or lost outright.
    pub(crate) fn settle(&mut self, difference: f64) {
        let size = difference.abs();
        if size == 0.0 {
            return;
        }
        if size.is_finite() {
            self.sorted_sizes.insert(self.sorted_sizes.partition_point(|other| *other < size), size);
        }
        let relative_size = size / percentile_of_sorted(&self.sorted_sizes, 0.5).unwrap_or(1.0);
        for (purse, style) in self.purses.iter_mut().zip(&STYLES) {
            let stake = style.limit * (style.boldness * relative_size).tanh();
            *purse = (*purse * (1.0 + stake.copysign(difference))).min(f64::MAX / 4.0);
        }
    }

    pub(crate) fn wealth(&self) -> f64 {
        self.purses.iter().sum()
    }

    pub(crate) fn is_convincing(&self) -> bool {
        self.wealth() >= CONVINCING
    }
}
