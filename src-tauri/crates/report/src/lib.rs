//! A stored run as Markdown, CSV, JSON, HTML or a picture.

pub mod calls;
mod cells;
mod charts;
mod column;
mod document;
mod file;
mod format;
mod html;
mod json;
mod leaderboard;
mod league;
mod markdown;
mod outline;
mod paper;
mod remarks;
mod report;
mod spreadsheet;
mod throughput;

pub use cells::{difference_in_words, grade_cell, median_cell};
pub use charts::models_compared;
pub use column::{Cell, Column, figure};
pub use document::{Block, Findings, Rows, Table};
pub use file::{Draft, check_file, spare_database, write_file};
pub use format::Format;
pub use html::{REFRESH_SECONDS, live_page};
pub use json::{inert_json, json_text, usual_json};
pub use leaderboard::{Leaderboard, leaderboards};
pub use outline::{facts, label};
pub use paper::Paper;
pub use remarks::{probe_name, remarks};
pub use report::{Report, run_to_report};
