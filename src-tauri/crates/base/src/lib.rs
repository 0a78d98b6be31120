//! Sentences, errors and units, which every other crate speaks in.

mod error;
mod text;
mod unit;

pub use error::{Code, Error, Result};
pub use text::{Displayed, Language, Text};
pub use unit::{DASH, Unit, local_time, read_size};
