//! JSON that is safe to print.

use crate::Findings;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::io::{self, Write};
use tokenpace_core::{Run, plain_json};

/// A document for programs.
pub fn json_text(value: &impl Serialize) -> String {
    inert_json(&format!("{:#}\n", plain_json(value))).into()
}

/// Escapes the control characters that JSON allows, since a terminal obeys those too.
pub fn inert_json(json: &str) -> Cow<'_, str> {
    // Their first bytes, which are quick to look for.
    if !json.as_bytes().contains(&0x7F) && !json.as_bytes().contains(&0xC2) {
        return json.into();
    }
    let is_control = |character| matches!(character, '\u{7F}'..='\u{9F}');
    let (mut escaped, mut from) = (String::with_capacity(json.len()), 0);
    for (at, control) in json.char_indices().filter(|(_, character)| is_control(*character)) {
        escaped.extend([&json[from..at], &format!("\\u{:04x}", u32::from(control))]);
        from = at + control.len_utf8();
    }
    (escaped + &json[from..]).into()
}

/// As [`Findings::json`] would be for a kind of run that adds nothing.
pub fn usual_json(run: &Run) -> Value {
    json!(run.without_samples())
}

pub(crate) fn write(run: &Run, findings: &Findings, out: &mut impl Write) -> io::Result<()> {
    let json = findings.json.as_ref().map_or_else(|| plain_json(&usual_json(run)), plain_json);
    serde_json::to_writer_pretty(Inert(&mut *out), &Filled { json: &json, part: Part::Whole, run, findings })?;
    writeln!(out)
}

/// serde_json never parts a character between two writes.
struct Inert<W>(W);

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        match json.iter().all(|byte| *byte < 0x7F) {
            true => self.0.write_all(json)?,
            false => self.0.write_all(inert_json(&String::from_utf8_lossy(json)).as_bytes())?,
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A run's JSON, with each model's long lists made item by item.
#[derive(Clone, Copy)]
struct Filled<'a> {
    json: &'a Value,
    part: Part,
    run: &'a Run,
    findings: &'a Findings,
}

#[derive(Clone, Copy)]
enum Part {
    Whole,
    Models,
    Model(usize),
    Samples(usize),
    Cases(usize),
    Other,
}

impl Serialize for Filled<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (self.part, self.json, &self.findings.cases) {
            (Part::Whole | Part::Model(_), Value::Object(fields), _) => {
                let mut map = out.serialize_map(Some(fields.len()))?;
                for (name, json) in fields {
                    let part = match (self.part, name.as_str()) {
                        (Part::Whole, "models") => Part::Models,
                        (Part::Model(lane), "samples") => Part::Samples(lane),
                        (Part::Model(lane), "cases") => Part::Cases(lane),
                        _ => Part::Other,
                    };
                    map.serialize_entry(name, &Self { json, part, ..*self })?;
                }
                map.end()
            }
            (Part::Models, Value::Array(models), _) => {
                out.collect_seq((0..).zip(models).map(|(lane, json)| Self { json, part: Part::Model(lane), ..*self }))
            }
            (Part::Samples(lane), Value::Array(_), _) => {
                out.collect_seq(self.run.models.get(lane).into_iter().flat_map(|model| &model.samples).map(plain_json))
            }
            (Part::Cases(lane), _, Some(case)) => {
                out.collect_seq((0..).map_while(|number| case(lane, number)).map(|case| plain_json(&case)))
            }
            _ => self.json.serialize(out),
        }
    }
}
