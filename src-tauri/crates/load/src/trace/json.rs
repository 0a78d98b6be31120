//! Mooncake's objects: one a line, or spread over lines, or in an array.

use super::file::at_line;
use super::{TraceFile, cells::Cell, mix};
use serde::Deserialize;
use serde_json::{Deserializer, value::RawValue};
use tokenpace_base::{Text, text};

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    #[serde(borrow)]
    input_length: Option<&'a RawValue>,
    #[serde(borrow)]
    output_length: Option<&'a RawValue>,
    #[serde(borrow)]
    hash_ids: Option<Vec<&'a RawValue>>,
}

pub(super) fn is_mooncakes(opening: &str) -> bool {
    ["\"input_length\"", "\"output_length\""].iter().any(|field| opening.contains(field))
}

pub(super) fn read(content: &str, line_end: char, file: &mut TraceFile) -> Result<(), Text> {
    let (mut rest, mut line) = (content, 1);
    loop {
        let next = rest.trim_start_matches(|c: char| c.is_whitespace() || "[],\u{feff}".contains(c));
        line += rest[..rest.len() - next.len()].matches(line_end).count();
        if next.starts_with('#') || next.starts_with("//") {
            rest = next.trim_start_matches(|c| c != line_end);
            continue;
        }
        let mut objects = Deserializer::from_str(next).into_iter::<Object>();
        let object = match objects.next() {
            None => return Ok(()),
            Some(Ok(object)) => object,
            Some(Err(error)) if error.is_eof() && file.has_more => return Ok(()),
            Some(Err(error)) => return Err(at_line(line, malformed(&error))),
        };
        if !object.add_to(file).map_err(|cause| at_line(line, cause))? {
            return Ok(());
        }
        let (read, after) = next.split_at(objects.byte_offset());
        (rest, line) = (after, line + read.matches(line_end).count());
    }
}

impl Object<'_> {
    fn add_to(&self, file: &mut TraceFile) -> Result<bool, Text> {
        let at_ms = cell("timestamp", self.timestamp).offset(|| text!("a number of milliseconds", "毫秒数"))?;
        let (input, output) =
            (cell("input_length", self.input_length).tokens()?, cell("output_length", self.output_length).tokens()?);
        // An id is only ever compared, so a hash written as text serves as well as a number.
        let ids = self.hash_ids.iter().flatten().map(|id| bare(id).bytes().map(u64::from).fold(0, mix));
        Ok(file.add(at_ms / 1e3, input, output, ids))
    }
}

fn cell<'a>(column: &'a str, value: Option<&'a RawValue>) -> Cell<'a> {
    Cell { column, text: value.map_or("", bare), has_decimal_comma: false }
}

fn bare(value: &RawValue) -> &str {
    value.get().trim_matches('"').trim()
}

/// The parser's own line and column count from the object's start, and would mislead.
fn malformed(error: &serde_json::Error) -> Text {
    if error.is_data() {
        text!(
            "A request must be an object with each field once, and hash_ids a list.",
            "每个请求应为一个对象，各字段只出现一次，且 hash_ids 为列表。"
        )
    } else {
        text!("It is not valid JSON, or is cut short.", "不是有效的 JSON，或内容不完整。")
    }
}
