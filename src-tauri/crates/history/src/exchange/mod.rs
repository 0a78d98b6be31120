//! History as a file of JSON Lines: a header that names the location, then one run a line.

mod export;
mod import;
mod incoming;
mod origin;
mod parcel;
mod threads;
mod vet;

pub use export::{Exported, export, export_to_file};
pub use import::{Imported, import};
pub use origin::Origin;
pub use parcel::{Parcel, read_export};

use serde::{Deserialize, Serialize};
use tokenpace_base::{Error, Result, text};
use tokenpace_core::{Core, Run};
use tokenpace_measure::Reply;

const FORMAT: u32 = 1;
const LOCATION_SETTING: &str = "location";
const LONGEST_LOCATION: usize = 60;

/// A header, or a run with the replies of its samples in their order.
#[derive(Default, Serialize, Deserialize)]
struct Line<R = Run> {
    #[serde(skip_serializing_if = "Option::is_none")]
    tokenpace_history: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    computer: Option<String>,
    /// The run's place among the others, which differs from its start where the clock was set back.
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<R>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replies: Vec<Option<Reply>>,
}

/// The label under which this computer last exported.
pub fn own_location(core: &Core) -> Result<Option<String>> {
    Ok(core.setting(LOCATION_SETTING)?.as_str().map(String::from))
}

fn checked_location(label: &str) -> Result<String> {
    let label = label.trim();
    if (1..=LONGEST_LOCATION).contains(&label.chars().count()) && !label.contains(char::is_control) {
        return Ok(label.into());
    }
    Err(Error::invalid(text!(
        "A location is one line of 1 to {LONGEST_LOCATION} characters, such as “office”.",
        "位置应为 1 到 {LONGEST_LOCATION} 个字符的单行文本，例如“办公室”。"
    )))
}
