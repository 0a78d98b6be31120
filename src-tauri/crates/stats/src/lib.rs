//! Percentiles, intervals, sequential verdicts and change detection.
