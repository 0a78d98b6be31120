//! Prices, estimates and spend.
