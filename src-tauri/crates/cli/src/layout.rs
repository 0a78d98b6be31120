//! A table as lines of aligned text.

use crate::language;
use crate::wrap::{pieces, wrap};
use comfy_table::{CellAlignment, ColumnConstraint, LineStyle, Width, presets};
use console::measure_text_width;
use std::fmt::Display;
use tokenpace_api::base::Text;
use tokenpace_api::report::Table;

/// A narrow terminal breaks a long name, but into pieces no shorter than this.
const NARROWEST_NAME: usize = 12;
const NARROWEST_TEXT: usize = 6;
const GAP: usize = 2;

/// In the reader's language, on one line, without control characters or the marks that turn text around.
pub fn safe(text: impl Display) -> String {
    let steers = |character: char| {
        character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let _reader = language::current().display();
    text.to_string().replace(steers, " ")
}

/// The lines of the titles, and those of the rows.
pub fn layout(table: &Table, width: Option<u16>) -> (Vec<String>, Vec<String>) {
    // The line under the titles only marks where they end.
    const MARK: char = '\0';
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING.header_separator(LineStyle::none().fill(MARK)));
    let figures = table.figure_columns();
    let widths = column_widths(table, &figures, width.map_or(usize::MAX, usize::from));
    let fitted = |(cell, width): (&Text, &usize)| wrap(&safe(cell), *width, 0);
    // The grid breaks only at spaces, which suits a title but not a Chinese sentence.
    grid.set_header(table.titles.iter().map(safe));
    grid.add_rows(table.rows.iter().map(|row| row.iter().zip(&widths).map(fitted)));
    for ((column, holds_figures), width) in grid.column_iter_mut().zip(figures).zip(widths) {
        let width = u16::try_from(width + GAP).unwrap_or(u16::MAX);
        column.set_padding((0, GAP as u16)).set_constraint(ColumnConstraint::Absolute(Width::Fixed(width)));
        column.set_cell_alignment(if holds_figures { CellAlignment::Right } else { CellAlignment::Left });
    }
    let mut lines = grid.lines().map(|line| line.trim_end().to_owned());
    (lines.by_ref().take_while(|line| !line.contains(MARK)).collect(), lines.collect())
}

/// Too wide a table wraps its titles first, then its sentences, and last its names. Figures stay whole.
fn column_widths(table: &Table, figures: &[bool], room: usize) -> Vec<usize> {
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| measure_text_width(text.trim_end())).max().unwrap_or(0)
    };
    let (mut widths, mut floors) = (Vec::new(), Vec::new());
    for (column, (title, holds_figures)) in table.titles.iter().map(safe).zip(figures).enumerate() {
        let texts: Vec<String> = table.rows.iter().filter_map(|row| row.get(column)).map(safe).collect();
        let cells = || texts.iter().map(String::as_str);
        let title_word = widest(&mut title.split(' ')).max(1);
        let whole = widest(&mut cells()).max(title_word);
        // Chinese may break almost anywhere, but is hard to read in a thin column.
        let phrase = widest(&mut cells().flat_map(|cell| cell.split(' ')))
            .clamp(NARROWEST_TEXT, NARROWEST_NAME)
            .min(whole)
            .max(title_word);
        let word = if *holds_figures { whole } else { widest(&mut cells().flat_map(pieces)).max(phrase) };
        widths.push(whole.max(measure_text_width(&title)));
        floors.push([whole, word, if *holds_figures { whole } else { word.min(NARROWEST_NAME.max(title_word)) }]);
    }
    for stage in 0..3 {
        let floors: Vec<usize> = floors.iter().map(|floors| floors[stage]).collect();
        while widths.iter().map(|width| width + GAP).sum::<usize>() > room.saturating_add(GAP) {
            let shrinkable = (0..widths.len()).filter(|&at| widths[at] > floors[at]);
            let Some(at) = shrinkable.max_by_key(|&at| widths[at]) else { break };
            widths[at] = (widths[at] - 1).min(room);
        }
    }
    widths
}
