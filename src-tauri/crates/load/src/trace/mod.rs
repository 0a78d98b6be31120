//! Recorded traffic: read from a file, cut to the part that is wanted, and replayed.

mod cells;
mod file;
mod json;
pub(crate) mod opened;
mod replay;
mod table;

pub use file::TraceFile;
pub(crate) use replay::Replay;

use crate::limits::{LONGEST_LEVEL_S, within};
use crate::plan::{LONGEST_PROMPT, MOST_REQUESTS};
use file::Row;
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, fmt, sync::Arc};
use tokenpace_base::{Error, Result, Text, Unit, text};
use tokenpace_core::fingerprint;
use ts_rs::TS;

/// The tokens that one of Mooncake's `hash_ids` stands for.
const BLOCK: u32 = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TraceForm {
    #[default]
    Mooncake,
    Azure,
    #[serde(rename = "burstgpt")]
    BurstGpt,
}

/// How much of a trace is replayed; by default, all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TracePart {
    pub first_requests: Option<u32>,
    /// On the trace's own clock, so that every speed replays the same requests.
    pub first_seconds: Option<f64>,
    /// Longer prompts keep their start, and so their shared prefix.
    pub longest_prompt: Option<u32>,
    pub longest_reply: Option<u32>,
}

/// What a sweep replays. A stored run keeps these facts, and none of the rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "LoadTrace")]
pub struct Trace {
    pub name: String,
    pub form: TraceForm,
    pub part: TracePart,
    /// Of the requests as they are replayed.
    pub fingerprint: String,
    pub requests: u32,
    /// From the first request to the last, at the trace's own speed.
    pub seconds: f64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The input tokens in whole blocks that an earlier prompt began with too.
    pub shared_tokens: u64,
    pub longest_prompt: u32,
    pub longest_reply: u32,
    /// The requests that `part` shortened.
    pub shortened: u32,
    /// Rows in that time that had no reply, and are left out.
    pub failed_rows: u32,
    #[serde(skip)]
    #[ts(skip)]
    source: Source,
}

/// Absent once a trace has been through JSON. The fingerprint compares in its place.
#[derive(Clone, Default)]
struct Source(Option<Arc<TraceFile>>);

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl TracePart {
    fn check(&self) -> Result<()> {
        within(self.first_requests.unwrap_or(1), 1.0, MOST_REQUESTS, text!("The number of requests", "请求数"))?;
        within(self.first_seconds.unwrap_or(1.0), 0.001, 1e9, text!("The time in seconds", "时长（秒）"))?;
        within(self.longest_prompt.unwrap_or(1), 1.0, LONGEST_PROMPT, text!("A prompt's length", "提示词长度"))?;
        within(self.longest_reply.unwrap_or(1), 1.0, LONGEST_PROMPT, text!("A reply's length", "回复长度"))
    }

    fn shorten(&self, row: &Row) -> Row {
        let input = row.input.min(self.longest_prompt.unwrap_or(u32::MAX));
        Row { input, output: row.output.min(self.longest_reply.unwrap_or(u32::MAX)), ..*row }
    }
}

impl Trace {
    pub fn of(file: &Arc<TraceFile>, part: TracePart) -> Result<Self> {
        part.check()?;
        let rows = file.start(&part)?;
        let seconds = rows[rows.len() - 1].at_s;
        let mut trace = Self {
            name: file.name.clone(),
            form: file.form,
            part,
            requests: rows.len() as u32,
            seconds,
            failed_rows: file.failed_until(if rows.len() == file.rows.len() { f64::INFINITY } else { seconds }),
            source: Source(Some(file.clone())),
            ..Self::default()
        };
        let (mut prefixes, mut digest) = (HashSet::new(), 0);
        for whole in rows {
            let row = part.shorten(whole);
            trace.input_tokens += u64::from(row.input);
            trace.output_tokens += u64::from(row.output);
            trace.longest_prompt = trace.longest_prompt.max(row.input);
            trace.longest_reply = trace.longest_reply.max(row.output);
            trace.shortened += u32::from(row != *whole);
            let mut prefix = 0;
            for id in file.blocks(&row).iter().take((row.input / BLOCK) as usize) {
                prefix = mix(prefix, *id);
                trace.shared_tokens += if prefixes.insert(prefix) { 0 } else { u64::from(BLOCK) };
            }
            let facts = [(row.at_s * 1e3).round() as u64, row.input.into(), row.output.into(), prefix];
            digest = facts.into_iter().fold(digest, mix);
        }
        Ok(Self { fingerprint: fingerprint(&digest.to_le_bytes()), ..trace })
    }

    /// The share of prompt tokens that a cache without bounds could serve.
    pub(crate) fn shared_share(&self) -> f64 {
        self.shared_tokens as f64 / self.input_tokens.max(1) as f64
    }

    /// Requests a second at that speed; all of them at once count as one second's.
    pub(crate) fn rate(&self, speed: f64) -> f64 {
        speed * f64::from(self.requests) / if self.seconds > 0.0 { self.seconds } else { 1.0 }
    }

    pub(crate) fn check(&self, levels: &[f64], search: bool) -> Result<()> {
        let (name, slowest) = (&self.name, levels[0]);
        let problem = if self.seconds / slowest > LONGEST_LEVEL_S {
            let time = span(self.seconds / slowest);
            text!(
                "At {slowest}× speed {name} takes {time}, and a level may last a week. Take only its start, or speed it up.",
                "以 {slowest} 倍速回放 {name} 需要 {time}，而每档最长一周。请只取开头部分，或加快速度。"
            )
        } else if self.seconds == 0.0 && (search || levels.len() > 1) {
            text!(
                "These requests of {name} all come at one moment, so every speed is the same. Take more of the trace.",
                "{name} 中的这些请求都在同一时刻到达，各档速度没有区别。请多取一些。"
            )
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem))
    }

    pub fn describe(&self) -> Text {
        let Self { name, failed_rows, shortened, .. } = self;
        let count = |number: f64| Unit::Count.format(number.round());
        let [input, output] =
            [self.input_tokens, self.output_tokens].map(|sum| count(sum as f64 / f64::from(self.requests)));
        let (requests, longest) = (count(self.requests.into()), count(self.longest_prompt.into()));
        let (time, s) = (span(self.seconds), if self.requests == 1 { "" } else { "s" });
        let whole = text!(
            "{name}: {requests} request{s} in {time}. Prompts average {input} tokens (the longest has {longest}), and replies {output}.",
            "{name}：{time}内共 {requests} 个请求。提示词平均 {input} 个 token（最长 {longest}），回复平均 {output} 个。"
        );
        let share = Unit::Share.format(self.shared_share());
        let remarks = [
            (self.shared_tokens > 0).then(|| {
                text!(
                    "{share} of the prompt tokens repeat an earlier prefix.",
                    "{share} 的提示词 token 与之前的前缀相同。"
                )
            }),
            (*shortened > 0).then(|| text!("Requests shortened: {shortened}.", "已缩短的请求：{shortened} 个。")),
            (*failed_rows > 0).then(|| {
                text!(
                    "Rows left out because they had no reply: {failed_rows}.",
                    "因没有回复而略去的行：{failed_rows} 行。"
                )
            }),
        ];
        remarks.into_iter().flatten().fold(whole, Text::then)
    }
}

/// A length of time, in the unit that suits it.
pub(crate) fn span(seconds: f64) -> Text {
    let count = |unit: f64| Unit::Count.format(seconds / unit);
    match seconds {
        ..120.0 => text!("{} s", "{} 秒", count(1.0)),
        ..7200.0 => text!("{} min", "{} 分钟", count(60.0)),
        ..172_800.0 => text!("{} h", "{} 小时", count(3600.0)),
        _ => text!("{} days", "{} 天", count(86_400.0)),
    }
}

/// Scatters two numbers into one. A stored fingerprint rests on it, so it must not change.
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let stir = |x: u64| (x ^ (x >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stir(stir(stir(a.wrapping_add(1)) ^ b)).rotate_left(32)
}
