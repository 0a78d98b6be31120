//! One task's conversation as it grows, and whether the server still reads all of it.

use crate::Script;
use tokenpace_measure::{ChunkKind, PromptCut, Reply, Request, Turn};

pub(crate) const CHARS_PER_TOKEN: u32 = 4;
/// A count that has hardly grown over so many steps has met the end of a context.
const STALLED_STEPS: usize = 3;

pub struct Conversation<'a> {
    script: &'a Script,
    pub request: Request,
    /// The step that the request opens, from 1.
    pub step: u32,
    /// Our count of the request.
    pub sent: u32,
    /// The part of that which is reasoning, which a server may leave out.
    reasoning: u32,
    /// The server's count of each step's input.
    counts: Vec<Option<u32>>,
}

impl<'a> Conversation<'a> {
    /// No cache holds any of it yet.
    pub fn new(script: &'a Script) -> Self {
        Self { script, request: script.opening(), step: 1, sent: script.options.context, reasoning: 0, counts: vec![] }
    }

    /// Hands the reply back as `turn`, and opens the next step. False after the last.
    pub fn advance(&mut self, reply: &Reply, turn: Turn) -> bool {
        let options = &self.script.options;
        if self.step == options.steps {
            return false;
        }
        let written = reply.chunks.iter().filter(|chunk| chunk.kind != ChunkKind::Reasoning).map(|chunk| chunk.chars);
        let reasoning = reply.reasoning.len() as u32 / CHARS_PER_TOKEN;
        self.sent += options.result_tokens() + written.sum::<u32>() / CHARS_PER_TOKEN + reasoning;
        self.reasoning += reasoning;
        self.step += 1;
        self.script.advance(&mut self.request, turn, self.step);
        true
    }

    /// Whether the server's count is far below the request's text. It needs no tokenizer.
    pub fn looks_cut(&self, counted: Option<u32>) -> bool {
        let text = self.sent - self.reasoning - self.script.tool_tokens;
        counted.is_some_and(|counted| PromptCut::of(text, counted).is_some())
    }

    /// Takes the server's count of the step that it has just answered, and gives what it dropped without a word.
    pub fn note_count(&mut self, counted: Option<u32>, looks_cut: bool) -> Option<PromptCut> {
        self.counts.push(counted);
        let (options, first, now) = (&self.script.options, self.counts[0]?, counted?);
        // A count far below the first leaves out what was cached, and one far below ours is a placeholder.
        let is_of_whole_prompt = now >= first / 2 && first >= options.context / 2;
        let earlier = self.counts.iter().nth_back(STALLED_STEPS).copied().flatten();
        let has_stalled = earlier.is_some_and(|earlier| now < earlier + options.result_tokens());
        let is_cut = if self.step == 1 { looks_cut } else { is_of_whole_prompt && (looks_cut || has_stalled) };
        is_cut.then_some(PromptCut { sent: self.sent, counted: now })
    }
}
