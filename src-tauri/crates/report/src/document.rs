//! What a report says, apart from any format.

use crate::column::Column;
use serde_json::Value;
use std::rc::Rc;
use tokenpace_base::{DASH, Text};
use tokenpace_charts::Draw;

/// Every format escapes these texts itself, so they may hold anything that a user or a server wrote.
#[derive(Clone)]
pub enum Block {
    Heading(Text),
    Subheading(Text),
    /// The conclusion, which stands out.
    Verdict(Text),
    Sentence(Text),
    /// A name and its value.
    Fact(Text, Text),
    List(Vec<Text>),
    Table(Table),
    /// A caption, and text that keeps its lines.
    Code(Text, String),
    /// Shown in HTML and pictures.
    Chart(Rc<dyn Draw>),
}

impl Block {
    pub fn chart(data: impl Draw + 'static) -> Self {
        Self::Chart(Rc::new(data))
    }
}

/// What one kind of run adds to its reports.
#[derive(Default)]
pub struct Findings {
    pub blocks: Vec<Block>,
    /// Ends a document, and is too long for a terminal.
    pub appendix: Vec<Block>,
    /// Join the leaderboard, with a cell for each of the run's models.
    pub columns: Vec<Column>,
    /// Takes the place of the table of samples.
    pub csv: Option<Rows>,
    /// Takes the place of the run's usual JSON. It lists the `models` by lane, and leaves their `samples` and `cases`
    /// empty: those are filled in as it is written.
    pub json: Option<Value>,
    pub cases: Option<Cases>,
}

/// Gives a lane's cases by their numbers from 0, until there is none.
type Cases = Box<dyn Fn(usize, usize) -> Option<Value>>;

/// A table that may be too long to hold, so that each row is made as it is written.
pub struct Rows {
    pub titles: Vec<Text>,
    /// Gives the rows by their numbers from 0, until there is none.
    pub row: Box<dyn Fn(usize) -> Option<Vec<Text>>>,
}

impl From<Table> for Rows {
    fn from(Table { titles, rows }: Table) -> Self {
        Self { titles, row: Box::new(move |number| rows.get(number).cloned()) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub titles: Vec<Text>,
    pub rows: Vec<Vec<Text>>,
}

impl Table {
    pub fn new(titles: impl IntoIterator<Item = Text>, rows: impl IntoIterator<Item = Vec<Text>>) -> Self {
        Self { titles: titles.into_iter().collect(), rows: rows.into_iter().collect() }
    }

    /// `rows` are places in each column's cells.
    pub fn of(columns: &[Column], rows: impl IntoIterator<Item = usize>) -> Self {
        let row = |row: usize| columns.iter().map(|column| column.cells[row].in_one_line()).collect();
        Self::new(columns.iter().map(|column| column.title.clone()), rows.into_iter().map(row))
    }

    /// Whether each column holds figures, which are set flush right.
    pub fn figure_columns(&self) -> Vec<bool> {
        let is_figure = |cell: &str| {
            cell.trim_start_matches(['$', '-', '+', '<', '≥', '~']).starts_with(|c: char| c.is_ascii_digit())
                && cell.len() < 16
        };
        let holds_figures = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.en.as_str());
            let mut filled = cells.filter(|cell| !cell.is_empty()).peekable();
            filled.peek().is_some() && filled.all(|cell| cell == DASH || is_figure(cell))
        };
        (0..self.titles.len()).map(|column| column > 0 && holds_figures(column)).collect()
    }
}
