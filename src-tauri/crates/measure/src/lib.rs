//! Protocols, the timed stream, probes, metrics and grades.

mod error;
mod text;

pub use error::{Code, Error, Result};
pub use text::{Language, Text};
