//! A model's memory of recent prompts. A prompt that extends one costs a comparison, and a count of what is new.

use crate::{Cache, Protocol, Request, prose};
use std::collections::VecDeque;

const MOST_PROMPTS: usize = 64;
const MOST_BYTES: usize = 8 << 20;
/// Anthropic, OpenAI and Google cache nothing shorter.
const LEAST_CACHED: usize = 1024;
const OPENAI_STEP: usize = 128;
/// From a mark, Anthropic looks for an earlier one only so many messages back.
const LOOKBACK: usize = 20;

/// All that a model reads, in order: tools, system prompt and turns.
pub(crate) struct Prompt {
    text: String,
    /// Where each part of it ends, and where `cache_control` stood.
    ends: Vec<usize>,
    marks: Vec<usize>,
    key: Option<String>,
    tokens: usize,
}

/// A prompt's tokens, and those of them that came from the cache or went into it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    pub tokens: usize,
    pub read: usize,
    pub written: usize,
}

#[derive(Default)]
pub(crate) struct Memory(VecDeque<Prompt>);

impl Prompt {
    fn of(request: &Request) -> Self {
        let tools = request.tools_text();
        let parts = || [&tools, &request.system].into_iter().chain(&request.earlier).chain([&request.prompt]);
        let (mut text, mut ends) = (String::with_capacity(parts().map(|part| part.len() + 1).sum()), Vec::new());
        for part in parts() {
            text.extend([part, "\n"]);
            ends.push(text.len());
        }
        let place = |&(part, before_end): &(usize, usize)| ends.get(part)?.checked_sub(before_end);
        let marks = request.marks.iter().filter_map(place).filter(|&at| text.is_char_boundary(at)).collect();
        Self { text, ends, marks, key: request.body["prompt_cache_key"].as_str().map(Into::into), tokens: 0 }
    }

    /// Counts from whichever end is nearer.
    fn tokens_before(&self, at: usize) -> usize {
        match self.text.split_at(at) {
            (before, after) if before.len() < after.len() => prose::count(before),
            (_, after) => self.tokens.saturating_sub(prose::count(after)),
        }
    }

    /// The length of the whole tokens that both start with.
    fn shared_with(&self, other: &Self) -> usize {
        const STRIDE: usize = 512;
        let (ours, theirs) = (self.text.as_bytes(), other.text.as_bytes());
        let strides = ours.chunks_exact(STRIDE).zip(theirs.chunks_exact(STRIDE)).take_while(|(a, b)| a == b).count();
        let from = strides * STRIDE;
        let same = from + ours[from..].iter().zip(&theirs[from..]).take_while(|(a, b)| a == b).count();
        let same = self.text.floor_char_boundary(same);
        let goes_on = |prompt: &Self| prompt.text[same..].starts_with(prose::in_word);
        if goes_on(self) || goes_on(other) { self.text[..same].trim_end_matches(prose::in_word).len() } else { same }
    }

    fn reaches(&self, written: usize) -> bool {
        let parts_to = |at: usize| self.ends.partition_point(|&end| end < at);
        self.marks.iter().any(|&mark| mark >= written && parts_to(mark) - parts_to(written) <= LOOKBACK)
    }
}

impl Memory {
    /// Counts a prompt, and remembers it.
    pub fn read(&mut self, request: &Request, cache: Cache) -> Reading {
        let mut prompt = Prompt::of(request);
        let known: Vec<(&Prompt, usize)> = self.0.iter().map(|known| (known, prompt.shared_with(known))).collect();
        let (counted, from) = known
            .iter()
            .max_by_key(|(_, shared)| shared)
            .map_or((0, 0), |&(known, shared)| (known.tokens_before(shared), shared));
        prompt.tokens = counted + prose::count(&prompt.text[from..]);

        let is_read = !matches!(cache, Cache::None | Cache::NeverRead);
        // Another key leads to another machine.
        let usable = known.iter().filter(|(known, _)| is_read && known.key == prompt.key);
        let long_enough = |tokens: usize| if tokens < LEAST_CACHED { 0 } else { tokens };
        let mut reading = Reading { tokens: prompt.tokens, ..Reading::default() };
        if request.caches_by_marks() {
            let written = usable.flat_map(|(known, shared)| known.marks.iter().filter(move |mark| *mark <= shared));
            let hit = written.copied().filter(|&mark| prompt.reaches(mark)).max();
            let last = prompt.marks.iter().copied().max().filter(|_| cache != Cache::None);
            let [read, kept] = [hit, last].map(|at| long_enough(prompt.tokens_before(at.unwrap_or(0))));
            (reading.read, reading.written) = (read, kept.saturating_sub(read));
        } else {
            let shared = prompt.tokens_before(usable.map(|(_, shared)| *shared).max().unwrap_or(0));
            reading.read = match request.protocol {
                Some(Protocol::Responses) => long_enough(shared - shared % OPENAI_STEP),
                Some(Protocol::Gemini) => long_enough(shared),
                _ => shared,
            };
        }
        let extended = known.iter().position(|(known, shared)| *shared == known.text.len() && known.key == prompt.key);
        self.keep(prompt, extended);
        reading
    }

    pub fn shrink_to(&mut self, prompts: usize) {
        self.0.truncate(prompts);
    }

    fn keep(&mut self, mut prompt: Prompt, extended: Option<usize>) {
        if let Some(shorter) = extended.and_then(|at| self.0.remove(at)) {
            prompt.marks.extend(shorter.marks);
            prompt.marks.sort_unstable();
            prompt.marks.dedup();
        }
        self.0.push_front(prompt);
        while self.0.len() > MOST_PROMPTS || self.0.iter().map(|prompt| prompt.text.len()).sum::<usize>() > MOST_BYTES {
            self.0.pop_back();
        }
    }
}
