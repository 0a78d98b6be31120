//! A trace's rows, in order of time.

use super::{BLOCK, TraceForm, TracePart, json, table};
use crate::plan::MOST_REQUESTS;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{fs::File, io::Read, path::Path, sync::Arc};
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::FileKind;

/// No more of a file is read, so the start of any trace opens quickly.
pub(crate) const MOST_BYTES: usize = 128 << 20;
const BEGINNING: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Row {
    pub at_s: f64,
    pub input: u32,
    pub output: u32,
    /// Where its block ids start and end in the file's list.
    pub blocks: (u32, u32),
}

#[derive(Default)]
pub struct TraceFile {
    pub(super) name: String,
    pub(super) form: TraceForm,
    /// Never empty; the first is at 0.
    pub(super) rows: Vec<Row>,
    block_ids: Vec<u64>,
    /// When the requests came that had no reply.
    failures_s: Vec<f64>,
    /// The file goes on past what was read.
    pub(super) has_more: bool,
}

impl TraceFile {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        let file = File::open(path).map_err(|cause| {
            Error::invalid(text!("Cannot read {}: {cause}.", "无法读取 {}：{cause}。", path.display()))
        })?;
        Self::read(&path.file_name().unwrap_or_default().to_string_lossy(), file)
    }

    /// The content decides the form, since a file's extension is often wrong.
    pub fn read(name: &str, bytes: impl Read) -> Result<Arc<Self>> {
        let mut file = Self { name: name.into(), ..Self::default() };
        let unusable = |cause| Error::invalid(text!("Cannot replay {name}.", "无法回放 {name}。").then(cause));
        file.parse(bytes).and_then(|()| file.put_in_order()).map_err(unusable)?;
        Ok(Arc::new(file))
    }

    fn parse(&mut self, bytes: impl Read) -> Result<(), Text> {
        let unreadable = |cause| text!("It cannot be read: {cause}.", "无法读取：{cause}。");
        let (mut bytes, mut beginning, mut content) = (bytes.take(MOST_BYTES as u64), Vec::new(), Vec::new());
        bytes.by_ref().take(BEGINNING).read_to_end(&mut beginning).map_err(unreadable)?;
        if let Some(kind) = FileKind::of_binary(&self.name, &beginning) {
            return Err(kind.seems().then(forms()));
        }
        let whole = beginning.as_slice().chain(&mut bytes);
        let mut decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole);
        decoded.read_to_end(&mut content).map_err(unreadable)?;
        let line_end = if content.contains(&b'\n') { '\n' } else { '\r' };
        let content = String::from_utf8_lossy(&content);
        self.has_more = bytes.limit() == 0;
        let content = content.rsplit_once(line_end).filter(|_| self.has_more).map_or(&*content, |(lines, _)| lines);

        if let Some(header) = table::Header::find(content, line_end) {
            self.form = header.form;
            return header.read(content, line_end, self);
        }
        let opening = &content[..content.floor_char_boundary(BEGINNING as usize)];
        let other = FileKind::of_text(&self.name, opening).filter(|kind| !matches!(kind, FileKind::Trace(_)));
        match other {
            _ if json::is_mooncakes(opening) => json::read(content, line_end, self),
            Some(kind) => Err(kind.seems().then(forms())),
            None if content.trim().is_empty() => Err(text!("It is empty.", "文件为空。")),
            None => Err(forms()),
        }
    }

    /// False once there is no room for more.
    pub(super) fn add(&mut self, at_s: f64, input: u32, output: u32, ids: impl Iterator<Item = u64>) -> bool {
        if self.rows.len() == MOST_REQUESTS as usize {
            self.has_more = true;
            return false;
        }
        if output == 0 {
            self.failures_s.push(at_s);
        } else {
            let first = self.block_ids.len() as u32;
            self.block_ids.extend(ids.take(input.div_ceil(BLOCK) as usize));
            self.rows.push(Row { at_s, input, output, blocks: (first, self.block_ids.len() as u32) });
        }
        true
    }

    fn put_in_order(&mut self) -> Result<(), Text> {
        if self.rows.is_empty() {
            return Err(text!("It has no request with a reply.", "其中没有带回复的请求。"));
        }
        if self.has_more {
            // The rows that were not read may be as far out of order as those that were.
            let (latest, disorder) = self.rows.iter().fold((f64::MIN, 0.0), |(latest, disorder): (f64, f64), row| {
                (latest.max(row.at_s), disorder.max(latest - row.at_s))
            });
            self.rows.retain(|row| row.at_s <= latest - disorder);
            if self.rows.len() < 2 || self.rows.iter().all(|row| row.at_s == self.rows[0].at_s) {
                return Err(text!(
                    "It is too long to read whole, and does not start with its earliest requests. Sort it by time.",
                    "文件太长，无法整个读取，而且开头不是最早的请求。请按时间排序。"
                ));
            }
        }
        self.rows.sort_by(|a, b| a.at_s.total_cmp(&b.at_s));
        let first = self.rows[0].at_s;
        self.rows.iter_mut().map(|row| &mut row.at_s).chain(&mut self.failures_s).for_each(|at_s| *at_s -= first);
        Ok(())
    }

    /// At least one row.
    pub(super) fn start(&self, part: &TracePart) -> Result<&[Row]> {
        let in_time = part.first_seconds.map(|seconds| self.rows.partition_point(|row| row.at_s < seconds));
        let wanted = in_time.filter(|count| *count < self.rows.len()).into_iter();
        match wanted.chain(part.first_requests.map(|count| count as usize)).min() {
            Some(count) if count <= self.rows.len() => Ok(&self.rows[..count]),
            _ if !self.has_more => Ok(&self.rows),
            _ => {
                let (name, count, seconds) = (&self.name, self.rows.len(), self.rows[self.rows.len() - 1].at_s.floor());
                Err(Error::invalid(text!(
                    "{name} is too long to replay whole. Take only its start: at most {count} requests, or {seconds} s.",
                    "{name} 太长，无法整个回放。请只取开头部分：最多 {count} 个请求，或 {seconds} 秒。"
                )))
            }
        }
    }

    pub(super) fn blocks(&self, row: &Row) -> &[u64] {
        &self.block_ids[row.blocks.0 as usize..row.blocks.1 as usize]
    }

    pub(super) fn failed_until(&self, seconds: f64) -> u32 {
        self.failures_s.iter().filter(|at_s| **at_s <= seconds).count() as u32
    }
}

pub(super) fn at_line(line: usize, cause: Text) -> Text {
    text!("Line {line}:", "第 {line} 行：").then(cause)
}

fn forms() -> Text {
    text!(
        "A trace is JSON Lines with timestamp, input_length and output_length (Mooncake), or CSV with the columns TIMESTAMP, ContextTokens and GeneratedTokens (Azure), or Timestamp, Request tokens and Response tokens (BurstGPT).",
        "流量记录应为含 timestamp、input_length 和 output_length 的 JSON Lines（Mooncake），或含 TIMESTAMP、ContextTokens 和 GeneratedTokens 列（Azure）、Timestamp、Request tokens 和 Response tokens 列（BurstGPT）的 CSV。"
    )
}
