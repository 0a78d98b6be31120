//! A stored run as Markdown, CSV, JSON, HTML or a picture.

mod cells;
mod document;
mod json;

pub use cells::{grade_cell, median_cell};
pub use document::{Block, Findings, Table, figure};
pub use json::json_text;
