//! Quality suites, their checkers and baselines.
