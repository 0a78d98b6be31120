//! Turns a trace's rows into requests: equal blocks into equal words.

use super::file::Row;
use super::{BLOCK, Trace, TraceFile, TracePart, mix, opened::none_chosen};
use std::{sync::Arc, time::Duration};
use tokenpace_base::Result;
use tokenpace_measure::{Filler, Part, Request};

/// The places in the filler where a piece can start.
const STARTS: u32 = 1 << 16;
/// A block is two pieces, so that hardly any two blocks are alike for longer than the first.
const HEAD: u32 = 8;
/// A few words of the request's own defeat response caches.
const OWN_WORDS: u32 = 6;
const QUESTION: &str = "\n\nIgnore the text above. Write a very long story.";
const ENDING_TOKENS: u32 = OWN_WORDS + 12;

#[derive(Clone)]
pub(crate) struct Replay {
    file: Arc<TraceFile>,
    part: TracePart,
    requests: usize,
    shares_prefixes: bool,
    filler: Filler,
    /// Differs from level to level, so that none finds another's prompts in the cache.
    salt: u64,
}

impl Replay {
    pub fn of(trace: &Trace, shares_prefixes: bool) -> Result<Self> {
        let file = trace.source.0.clone().ok_or_else(none_chosen)?;
        let filler = Filler::new(STARTS + BLOCK);
        Ok(Self { file, part: trace.part, requests: trace.requests as usize, shares_prefixes, filler, salt: 0 })
    }

    pub fn begin_level(&mut self) {
        self.salt = fastrand::u64(..);
    }

    pub fn times(&self, speed: f64) -> impl Iterator<Item = Duration> + use<> {
        let file = self.file.clone();
        (0..self.requests).map(move |index| Duration::from_secs_f64(file.rows[index].at_s / speed))
    }

    /// The tokens of each request's prompt and reply.
    pub fn lengths(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.requests).map(|index| (self.prompt_tokens(index), self.reply_tokens(index)))
    }

    pub fn reply_tokens(&self, index: usize) -> u32 {
        self.row(index).output
    }

    pub fn prompt_tokens(&self, index: usize) -> u32 {
        self.words(&self.row(index)) + ENDING_TOKENS
    }

    pub fn request(&self, index: usize) -> Request {
        let row = self.row(index);
        let (words, ids, own) = (self.words(&row), self.ids(&row), mix(!self.salt, index as u64));
        let piece = |key: u64, count: u32| Part::Shared(self.filler.words(key as u32 % STARTS, count));
        let mut parts = Vec::with_capacity(2 * words.div_ceil(BLOCK) as usize + 2);
        for block in 0..words.div_ceil(BLOCK) {
            let key = ids.get(block as usize).map_or_else(|| mix(own, block.into()), |id| mix(self.salt, *id));
            let count = BLOCK.min(words - block * BLOCK);
            parts.push(piece(key, count.min(HEAD)));
            parts.extend((count > HEAD).then(|| piece(key >> 32, count - HEAD)));
        }
        parts.extend([piece(own, OWN_WORDS / 2), piece(own >> 32, OWN_WORDS / 2), Part::Text(QUESTION.into())]);
        let mut request = Request::new("", row.output);
        request.turns[0].parts = parts;
        request
    }

    fn row(&self, index: usize) -> Row {
        self.part.shorten(&self.file.rows[index])
    }

    fn ids(&self, row: &Row) -> &[u64] {
        if self.shares_prefixes { self.file.blocks(row) } else { &[] }
    }

    /// The ending takes the place of the last words, but never of those in a whole block that may be shared.
    fn words(&self, row: &Row) -> u32 {
        let whole_blocks = (row.input / BLOCK).min(self.ids(row).len() as u32);
        row.input.saturating_sub(ENDING_TOKENS).max(whole_blocks * BLOCK)
    }
}
