//! A stored run as Markdown, CSV, JSON, HTML or a picture.

mod document;

pub use document::{Block, Findings, Table, figure};
