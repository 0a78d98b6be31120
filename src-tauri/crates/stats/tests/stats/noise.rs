//! Seeded noise, as the factor by which it multiplies a measurement.

use fastrand::Rng;

pub fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

pub fn fifteen_percent(rng: &mut Rng) -> f64 {
    (0.15 * normal(rng)).exp()
}

/// The same, and now and then a request that takes three to eight times as long.
pub fn heavy_tailed(rng: &mut Rng) -> f64 {
    fifteen_percent(rng) * if rng.f64() < 0.03 { 3.0 + 5.0 * rng.f64() } else { 1.0 }
}
