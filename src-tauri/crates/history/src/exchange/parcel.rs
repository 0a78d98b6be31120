//! Reading an export. Its text is never held whole: each piece is checked and packed as it comes.

use super::incoming::IncomingRun;
use super::threads::in_order;
use super::vet::{vet, vet_computer};
use super::{FORMAT, Line, checked_location};
use crate::index::Filing;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::store::PackedRun;
use tokenpace_core::{FileKind, Run};
use tokenpace_measure::Reply;

const MOST_BYTES: u64 = 4 << 30;
/// An export says what it is within this many bytes, so anything else is refused without reading on.
const OPENING_BYTES: u64 = 1 << 20;
const HEADER_FIELD: &str = "\"tokenpace_history\"";
/// A thread's job.
const PIECE_BYTES: usize = 1 << 20;

/// An export in which every line is right, ready to be imported.
#[derive(Default)]
pub struct Parcel {
    /// Each one's label and computer. Several exports may be joined into one file.
    pub(super) headers: Vec<(String, Option<String>)>,
    pub(super) runs: Vec<Ready>,
}

pub(super) struct Ready {
    pub run: PackedRun,
    pub position: i64,
    pub filing: Option<Filing>,
}

enum Entry {
    Header { location: Option<String>, computer: Option<String> },
    Run(Box<Ready>),
}

/// Whole JSON values, and the number of lines before them.
struct Piece(Vec<u8>, usize);

/// `location` replaces the label in the file.
pub fn read_export(path: &Path, location: Option<&str>) -> Result<Parcel> {
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|error| unread(&name, &error))?;
    if file.metadata().map_err(|error| unread(&name, &error))?.len() > MOST_BYTES {
        return Err(too_large(&name));
    }
    Parcel::read(&name, file, location)
}

impl Parcel {
    pub(super) fn read(name: &str, file: impl Read, location: Option<&str>) -> Result<Self> {
        let location = location.map(checked_location).transpose()?;
        let (mut file, mut opening) = (file.take(MOST_BYTES + 1), Vec::new());
        (&mut file).take(OPENING_BYTES).read_to_end(&mut opening).map_err(|error| unread(name, &error))?;
        if !encoding_rs::UTF_8.decode(&opening).0.contains(HEADER_FIELD) {
            return Err(not_an_export(name, &opening));
        }
        let bytes = opening.as_slice().chain(&mut file);
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let (mut text, mut lines) = (BufReader::with_capacity(1 << 16, text), 0);
        let pieces = std::iter::from_fn(|| next_piece(&mut text, &mut lines).transpose());

        let (mut parcel, mut is_malformed) = (Self::default(), false);
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let work = |piece: io::Result<Piece>| {
            let Piece(bytes, lines_before) = piece?;
            let text = str::from_utf8(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Cow::from);
            Ok((entries(&text, lines_before), matches!(text, Cow::Owned(_))))
        };
        let read = in_order(pieces, work, |done: io::Result<_>| {
            let (entries, has_lost_words) = done.map_err(|error| unread(name, &error))?;
            is_malformed |= has_lost_words;
            entries.into_iter().try_for_each(|(line, entry)| {
                entry.and_then(|entry| parcel.add(entry, location.as_deref(), &stem)).map_err(|problem| {
                    let place =
                        text!("Nothing was imported. {name}, line {line}:", "未导入任何内容。{name} 第 {line} 行：");
                    Error::invalid(place.then(problem))
                })
            })
        });
        if file.limit() == 0 {
            return Err(too_large(name));
        }
        read?;
        if is_malformed {
            return Err(Error::invalid(text!(
                "{name} is not UTF-8 text, so some of its words would be lost; copy or export it again.",
                "{name} 不是 UTF-8 文本，部分文字会丢失；请重新复制或导出。"
            )));
        }
        Ok(parcel)
    }

    /// A header's label and computer hold for the runs after it.
    fn add(&mut self, entry: Entry, chosen: Option<&str>, stem: &str) -> Result<(), Text> {
        match entry {
            Entry::Header { location, computer } => {
                let label = checked_location(chosen.or(location.as_deref()).unwrap_or(stem));
                vet_computer(computer.as_deref())?;
                self.headers.push((label.map_err(|error| error.message)?, computer));
            }
            Entry::Run(mut ready) => {
                let ((label, computer), run) = (self.headers.last().ok_or_else(not_a_run)?, &mut ready.run.outline);
                if run.location.is_none() {
                    (run.location, run.computer) = (Some(label.clone()), computer.clone());
                }
                self.runs.push(*ready);
            }
        }
        Ok(())
    }
}

/// However JSON is laid out, a line that opens with `{` right after a `}` begins a new value.
fn next_piece(text: &mut impl BufRead, lines: &mut usize) -> io::Result<Option<Piece>> {
    let mut piece = Piece(Vec::with_capacity(PIECE_BYTES + PIECE_BYTES / 2), *lines);
    while text.read_until(b'\n', &mut piece.0)? > 0 {
        *lines += 1;
        if piece.0.len() >= PIECE_BYTES
            && text.fill_buf()?.starts_with(b"{")
            && piece.0.trim_ascii_end().ends_with(b"}")
        {
            break;
        }
    }
    Ok((!piece.0.is_empty()).then_some(piece))
}

/// Each with the line on which it ends, up to the first that is wrong.
fn entries(text: &str, lines_before: usize) -> Vec<(usize, Result<Entry, Text>)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Line<IncomingRun>>();
    let (mut entries, mut line, mut counted) = (Vec::new(), lines_before + 1, 0);
    while !matches!(entries.last(), Some((_, Err(_))))
        && let Some(value) = values.next()
    {
        line += text[counted..values.byte_offset()].matches('\n').count();
        counted = values.byte_offset();
        entries.push(match value {
            Ok(value) => (line, entry(value)),
            Err(error) => (lines_before + error.line(), Err(damage(&error))),
        });
    }
    entries
}

fn entry(line: Line<IncomingRun>) -> Result<Entry, Text> {
    match line {
        Line { tokenpace_history: Some(FORMAT), location, computer, .. } => Ok(Entry::Header { location, computer }),
        Line { tokenpace_history: Some(_), .. } => {
            Err(text!("A newer Tokenpace wrote it; update this one.", "它由更新版本的 Tokenpace 写入；请先升级。"))
        }
        Line { run: Some(run), position, replies, .. } => {
            Ok(Entry::Run(prepare(run.into(), position, replies)?.into()))
        }
        _ => Err(not_a_run()),
    }
}

fn prepare(mut run: Run, position: Option<i64>, replies: Vec<Option<Reply>>) -> Result<Ready, Text> {
    vet(&run)?;
    for stored in run.models.iter_mut().flat_map(|result| &mut result.samples) {
        stored.sample.drop_implausible();
    }
    run.take_shares_from_detail();
    run.summarise();
    // What the clock put in the future must not outrank the runs that are still to come.
    let position = position.unwrap_or(run.started_at.as_millisecond()).min(jiff::Timestamp::now().as_millisecond());
    let packed = PackedRun::of(&run, replies).map_err(|error| Error::crashed(error).message)?;
    Ok(Ready { run: packed, position, filing: Filing::ahead(&run) })
}

fn damage(error: &serde_json::Error) -> Text {
    if error.is_eof() {
        return text!("The file is cut short; copy or export it again.", "文件不完整；请重新复制或导出。");
    }
    // Its own count of lines is from the start of the piece.
    let cause = error.to_string().replace(&format!(" at line {} column ", error.line()), " at column ");
    let cause: String = cause.chars().take(200).collect();
    text!("It is damaged ({cause}); export it again.", "内容已损坏（{cause}）；请重新导出。")
}

fn not_a_run() -> Text {
    text!("This is not a run.", "这不是一次运行。")
}

fn unread(name: &str, error: &io::Error) -> Error {
    Error::invalid(text!("{name} cannot be read: {error}.", "无法读取 {name}：{error}。"))
}

fn too_large(name: &str) -> Error {
    Error::invalid(text!(
        "{name} is over the limit of 4 GiB; export a shorter period with --since.",
        "{name} 超过 4 GiB 的上限；请用 --since 导出较短的时间段。"
    ))
}

fn not_an_export(name: &str, bytes: &[u8]) -> Error {
    let message = text!(
        "{name} is not an exported history; make one with Export on the History screen, or with `tokenpace export`.",
        "{name} 不是导出的历史文件；请在“历史”页面点击“导出”，或使用 `tokenpace export` 生成。"
    );
    Error::invalid(FileKind::of(name, bytes).map(FileKind::seems).into_iter().fold(message, Text::then))
}
