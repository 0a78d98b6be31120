//! Load and context sweeps.
