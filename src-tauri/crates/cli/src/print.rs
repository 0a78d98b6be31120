//! Results go to standard output and remarks to standard error. Nothing printed can steer the terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};
use console::{Term, measure_text_width, style};
use serde::Serialize;
use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};
use tokenpace_measure::{Error, Result, Text, text};
use tokenpace_report::{Block, Table};

/// The widest name that a narrow terminal keeps on one line.
const WIDEST_WORD: usize = 34;

/// On one line, without control characters or the marks that turn text around.
pub fn safe(text: impl Display) -> String {
    let steers = |character: char| {
        character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.to_string().replace(steers, " ")
}

// A reader that has gone, as after `| head`, must not end a run before it is saved.
fn out(text: impl Display) {
    writeln!(stdout(), "{text}").ok();
}

fn err(text: impl Display) {
    writeln!(stderr(), "{text}").ok();
}

pub fn line(text: impl Display) {
    out(safe(text));
}

/// Text of several lines, which keeps its line breaks.
pub fn lines(text: &str) {
    text.lines().for_each(line);
}

pub fn note(text: impl Display) {
    err(style(safe(text)).for_stderr().dim());
}

pub fn warning(text: impl Display) {
    err(format_args!("{} {}", style("warning:").for_stderr().yellow().bold(), safe(text)));
}

pub fn error(text: impl Display) {
    err(format_args!("{} {}", style("error:").for_stderr().red().bold(), safe(text)));
}

/// A whole document, as it is.
pub fn bytes(document: &[u8]) -> Result<()> {
    match stdout().write_all(document).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failed(text!("The output cannot be written: {error}.", "无法写入输出：{error}。")))
        }
        _ => Ok(()),
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    bytes(tokenpace_report::json_text(value).as_bytes())
}

pub fn blocks(blocks: &[Block]) {
    let mut earlier: Option<&Block> = None;
    for block in blocks.iter().filter(|block| !matches!(block, Block::Chart(_))) {
        let follows_closely = matches!(
            (earlier, block),
            (None | Some(Block::Heading(_) | Block::Subheading(_)), _)
                | (Some(Block::Fact(..)), Block::Fact(..))
                | (Some(Block::Verdict(_) | Block::Sentence(_)), Block::Sentence(_))
        );
        if !follows_closely {
            out("");
        }
        match block {
            Block::Heading(text) | Block::Subheading(text) | Block::Verdict(text) => out(style(safe(text)).bold()),
            Block::Sentence(text) => line(text),
            Block::Fact(name, value) => out(format_args!("{} {}", style(safe(name) + ":").dim(), safe(value))),
            Block::List(items) => items.iter().for_each(|item| line(format_args!("- {item}"))),
            Block::Table(data) => table(data),
            Block::Chart(_) => {}
        }
        earlier = Some(block);
    }
}

/// A table from plain strings.
pub fn rows(titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let cells = |row: Vec<String>| row.into_iter().map(Text::verbatim).collect();
    table(&Table::new(titles.iter().map(|title| Text::verbatim(*title)), rows.into_iter().map(cells)));
}

/// Wraps to a terminal's width; in a pipe each row is one line.
pub fn table(table: &Table) {
    let width = Term::stdout().size_checked().map(|(_, columns)| columns);
    let (head, body) = layout(table, width);
    head.iter().for_each(|line| out(style(line).dim()));
    body.iter().for_each(out);
}

/// The lines of the titles, and those of the rows.
pub fn layout(table: &Table, width: Option<u16>) -> (Vec<String>, Vec<String>) {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING.header_separator(comfy_table::LineStyle::none().fill('\0')));
    grid.set_header(table.titles.iter().map(safe)).add_rows(table.rows.iter().map(|row| row.iter().map(safe)));
    if let Some(width) = width {
        grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    }
    for (index, (column, holds_figures)) in grid.column_iter_mut().zip(table.figure_columns()).enumerate() {
        // Titles and sentences may wrap between words, and figures not at all.
        let cells = table.rows.iter().filter_map(|row| row.get(index)).map(|cell| cell.en.as_str());
        let unbroken = cells
            .flat_map(|cell| cell.split(move |c| c == ' ' && !holds_figures))
            .chain(table.titles[index].en.split(' '));
        let least = unbroken.map(measure_text_width).max().unwrap_or(0).min(WIDEST_WORD) as u16;
        let padding = if index + 1 == table.titles.len() { 0 } else { 2 };
        column.set_padding((0, padding)).set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least + padding)));
        column.set_cell_alignment(if holds_figures { CellAlignment::Right } else { CellAlignment::Left });
    }
    let mut lines = grid.lines().map(|line| line.trim_end().to_owned());
    (lines.by_ref().take_while(|line| !line.contains('\0')).collect(), lines.collect())
}
