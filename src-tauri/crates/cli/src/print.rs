//! Results go to standard output and remarks to standard error. Nothing printed can steer the terminal.

use crate::layout::layout;
pub use crate::layout::safe;
use crate::{language, system_words, wrap::wrap};
use console::{Style, Term, measure_text_width, style};
use serde::Serialize;
use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use tokenpace_api::base::{Error, Language, Result, Text, Unit, text};
use tokenpace_api::charts::Look;
use tokenpace_api::report::{Block, Format, Report, Table};

static IS_LOST: AtomicBool = AtomicBool::new(false);

/// In the local time zone.
pub fn time(at: jiff::Timestamp) -> Text {
    Unit::Time.format(at.as_millisecond() as f64)
}

fn out(text: impl Display) {
    check(writeln!(stdout(), "{text}"));
}

/// Output that is lost must not end a run before it is saved: it is told once, and decides the exit status.
/// A reader that has gone, as after `| head`, has had all that it wants.
pub fn check(written: std::io::Result<()>) {
    if let Err(cause) = written
        && cause.kind() != ErrorKind::BrokenPipe
        && !IS_LOST.swap(true, Ordering::Relaxed)
    {
        error(unwritable(&cause));
    }
}

pub fn is_lost() -> bool {
    IS_LOST.load(Ordering::Relaxed)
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
    err(style(wrapped(text, &Term::stderr(), 0)).for_stderr().dim());
}

pub fn warning(text: impl Display) {
    err(labelled(text!("warning: ", "警告："), Style::new().for_stderr().yellow().bold(), text, &Term::stderr()));
}

pub fn error(text: impl Display) {
    err(labelled(text!("error: ", "错误："), Style::new().for_stderr().red().bold(), text, &Term::stderr()));
}

pub fn wrote(file: &Path) {
    note(text!("Wrote {}", "已写入 {}", file.display()));
}

pub fn where_charts_are(run: &str) {
    note(text!("For charts: tokenpace show {run} -o report.html", "查看图表：tokenpace show {run} -o report.html"));
}

fn labelled(label: Text, look: Style, text: impl Display, terminal: &Term) -> String {
    let label = safe(label);
    format!("{}{}", look.apply_to(&label), wrapped(text, terminal, measure_text_width(&label)))
}

/// Safe text that starts `indent` columns in, broken into lines where it is wider than the terminal.
fn wrapped(text: impl Display, terminal: &Term, indent: usize) -> String {
    let room = terminal.size_checked().map_or(usize::MAX, |(_, columns)| usize::from(columns).saturating_sub(indent));
    match language::current() {
        Language::En => wrap(&safe(text), room, indent),
        Language::Zh => wrap(&system_words::in_chinese(&safe(text)), room, indent),
    }
}

/// A whole document, as it is.
pub fn bytes(document: &[u8]) -> Result<()> {
    delivered(stdout().write_all(document).and_then(|()| stdout().flush()))
}

pub fn report(report: &Report, format: Format, look: &Look) -> Result<()> {
    delivered(report.write(format, look, &mut stdout())?)
}

fn delivered(written: std::io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritable(&error)),
        _ => Ok(()),
    }
}

fn unwritable(error: &std::io::Error) -> Error {
    Error::failed(text!("The output cannot be written: {error}.", "无法写入输出：{error}。"))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    bytes(tokenpace_api::report::json_text(value).as_bytes())
}

pub fn blocks(blocks: &[Block]) {
    let (terminal, mut earlier) = (Term::stdout(), None::<&Block>);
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
            Block::Heading(text) | Block::Subheading(text) | Block::Verdict(text) => {
                out(style(wrapped(text, &terminal, 0)).bold())
            }
            Block::Sentence(text) => out(wrapped(text, &terminal, 0)),
            Block::Fact(name, value) => {
                out(labelled(text!("{name}: ", "{name}："), Style::new().dim(), value, &terminal))
            }
            Block::List(items) => items.iter().for_each(|item| out(format_args!("- {}", wrapped(item, &terminal, 2)))),
            Block::Code(caption, code) => {
                line(caption);
                lines(code);
            }
            Block::Table(data) => table(data),
            Block::Chart(_) => {}
        }
        earlier = Some(block);
    }
}

pub fn rows(titles: impl IntoIterator<Item = Text>, rows: impl IntoIterator<Item = Vec<Text>>) {
    table(&Table::new(titles, rows));
}

/// Wraps to a terminal's width; in a pipe each row is one line.
pub fn table(table: &Table) {
    let width = Term::stdout().size_checked().map(|(_, columns)| columns);
    let (head, body) = layout(table, width);
    head.iter().for_each(|line| out(style(line).dim()));
    body.iter().for_each(out);
}
