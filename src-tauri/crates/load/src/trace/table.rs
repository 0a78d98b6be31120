//! Azure's and BurstGPT's tables.

use super::file::at_line;
use super::{TraceFile, TraceForm, cells::Cell};
use tokenpace_base::{Text, text};

/// How many lines of titles and notes may stand above the header.
const NEAR_THE_TOP: usize = 30;
const LONGEST_HEADER: usize = 4096;
/// The columns of the time, the prompt and the reply.
const FORMS: [(TraceForm, [&str; 3]); 2] = [
    (TraceForm::Azure, ["TIMESTAMP", "ContextTokens", "GeneratedTokens"]),
    (TraceForm::BurstGpt, ["Timestamp", "Request tokens", "Response tokens"]),
];

pub(super) struct Header {
    pub form: TraceForm,
    line: usize,
    separator: char,
    width: usize,
    columns: [(&'static str, usize); 3],
}

impl Header {
    pub fn find(content: &str, line_end: char) -> Option<Self> {
        let lines = (1..).zip(content.split(line_end)).take(NEAR_THE_TOP);
        lines.filter(|(_, text)| text.len() <= LONGEST_HEADER).find_map(|(line, text)| {
            [',', ';', '\t', '|'].into_iter().find_map(|separator| Self::of(line, text, separator))
        })
    }

    fn of(line: usize, text: &str, separator: char) -> Option<Self> {
        let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let names: Vec<String> = cells(text, separator).map(letters).collect();
        FORMS.into_iter().find_map(|(form, wanted)| {
            let [time, input, output] =
                wanted.map(|name| Some((name, names.iter().position(|found| *found == letters(name))?)));
            Some(Self { form, line, separator, width: names.len(), columns: [time?, input?, output?] })
        })
    }

    pub fn read(&self, content: &str, line_end: char, file: &mut TraceFile) -> Result<(), Text> {
        let mut row = Vec::new();
        for (line, text) in (1..).zip(content.split(line_end)).skip(self.line) {
            row.clear();
            row.extend(cells(text, self.separator).take(LONGEST_HEADER));
            // A spreadsheet's errors start with that sign too, and are no comments.
            let is_comment = row[0].starts_with("# ") || (row[0].starts_with('#') && row.len() == 1);
            if is_comment || row.iter().all(|cell| cell.is_empty()) {
                continue;
            }
            match self.request(&row) {
                Ok((at_s, input, output)) if !file.add(at_s, input, output, std::iter::empty()) => break,
                Ok(_) => {}
                // Files that were joined repeat their header.
                Err(_) if Self::of(line, text, self.separator).is_some_and(|again| again.columns == self.columns) => {}
                Err(cause) => return Err(at_line(line, cause)),
            }
        }
        Ok(())
    }

    fn request(&self, row: &[&str]) -> Result<(f64, u32, u32), Text> {
        if row.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(text!("The row has more cells than the header.", "该行的单元格比表头多。"));
        }
        let [time, input, output] = self.columns.map(|(column, at)| Cell {
            column,
            text: row.get(at).copied().unwrap_or_default(),
            has_decimal_comma: self.separator == ';',
        });
        let at_s = match self.form {
            TraceForm::Azure => time.date(),
            _ => time.offset(|| text!("a number of seconds", "秒数")),
        };
        Ok((at_s?, input.tokens()?, output.tokens()?))
    }
}

/// No cell of a trace holds a line break, so a line is a row, and keeps its number.
fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_cell = move |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    line.split(ends_cell).map(|cell| cell.trim_matches(|c: char| c == '"' || c.is_whitespace()))
}
