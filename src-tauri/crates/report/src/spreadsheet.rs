//! Samples and tables as CSV, a row at a time.

use serde_json::Value;
use std::borrow::Cow;
use std::io::{self, Write};
use tokenpace_base::{Result, Text};
use tokenpace_core::{Core, Run, plain_json};
use tokenpace_measure::{ListCheck, Sample, ServerTiming};

/// A row a sample, with its columns named as in the JSON; a nested field is `outer.inner`.
pub(crate) fn samples(core: &Core, run: &Run, out: impl Write) -> Result<io::Result<()>> {
    let whole =
        Sample { server_timing: Some(ServerTiming::default()), list: Some(ListCheck::default()), ..Sample::default() };
    let whole = plain_json(&whole);
    let fields: Vec<(&String, Option<&String>)> = (whole.as_object().into_iter().flatten())
        .flat_map(|(name, value)| match value {
            Value::Object(inner) => inner.keys().map(|inner| (name, Some(inner))).collect(),
            _ => vec![(name, None)],
        })
        .collect();
    let names = fields.iter().map(|&(name, inner)| inner.map_or(name.into(), |inner| format!("{name}.{inner}").into()));
    let [before, after] = [&["provider", "model"][..], &["effort", "run", "simulated"]];
    let titles = before.iter().copied().map(Cow::from).chain(names).chain(after.iter().copied().map(Cow::from));
    let mut sheet = csv::Writer::from_writer(out);
    let (mut written, simulated) = (write_row(&mut sheet, titles), run.simulated.to_string());
    core.each_sample(run, |lane, sample| {
        if let Some(model) = run.models.get(lane).map(|model| &model.target).filter(|_| written.is_ok()) {
            let json = plain_json(&sample.sample);
            let values = fields.iter().map(|&(name, inner)| cell(inner.map_or(&json[name], |it| &json[name][it])));
            let about = [model.effort.as_deref().unwrap_or_default(), &run.id, &simulated].map(Cow::from);
            let cells = [&model.provider, &model.model].map(Cow::from).into_iter().chain(values).chain(about);
            written = write_row(&mut sheet, cells);
        }
    })?;
    Ok(written.and_then(|()| sheet.flush()))
}

fn cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" ").into(),
        _ => value.to_string().into(),
    }
}

pub(crate) fn table(titles: &[Text], rows: impl Iterator<Item = Vec<Text>>, out: impl Write) -> io::Result<()> {
    let mut sheet = csv::Writer::from_writer(out);
    for row in [titles.to_vec()].into_iter().chain(rows) {
        write_row(&mut sheet, row.into_iter().map(|cell| cell.en.into()))?;
    }
    sheet.flush()
}

fn write_row<'a>(sheet: &mut csv::Writer<impl Write>, cells: impl Iterator<Item = Cow<'a, str>>) -> io::Result<()> {
    let cells = cells.map(|cell| match inert(cell) {
        Cow::Borrowed(cell) => Cow::Borrowed(cell.as_bytes()),
        Cow::Owned(cell) => Cow::Owned(cell.into_bytes()),
    });
    // The kind of an error tells a reader that has gone from a full disk.
    sheet.write_record(cells).map_err(|error| match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    })
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(cell: Cow<'_, str>) -> Cow<'_, str> {
    let is_unsafe = |character: char| character.is_control() && character != '\n';
    let cell = if cell.contains(is_unsafe) { cell.replace(is_unsafe, " ").into() } else { cell };
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}").into() } else { cell }
}
