//! Writes out a level's requests: their padding, their nonces and the conversations that they continue.

use crate::{LoadPlan, Sweep, fidelity::FixedReply, lengths::Draws, trace::Replay};
use tokenpace_base::Result;
use tokenpace_core::Batch;
use tokenpace_measure::{Filler, Part, Request, Role, SharedText, Turn, count_tokens, estimate_tokens};

const AFTER_PADDING: &str = "\n\nIgnore the text above. ";
/// The nonce and the words after the padding.
const FRAME_TOKENS: u32 = 14;
/// Shorter text is as quickly copied as shared.
const LONG_TEXT_BYTES: usize = 2048;

#[derive(Clone)]
pub(crate) struct Prompts {
    /// The level under way.
    pub batch: Batch,
    /// It writes the requests, where there is one.
    pub replay: Option<Replay>,
    /// The request that fills the cache is as long as any other can be.
    pub is_priming: bool,
    /// False once the server has refused the fields for that.
    pub forces_replies: bool,
    fixes_replies: bool,
    draws: Draws,
    is_warm: bool,
    is_conversation: bool,
    /// Of each of the batch's requests, before padding.
    plain_tokens: Vec<u32>,
    /// The part of those that a conversation sends only once: all but the last turn.
    opening_tokens: Vec<u32>,
    padding: Filler,
    /// What every request of a level starts with when the prefix cache is to be warm.
    shared_nonce: u32,
    /// Each conversation so far, and its length in tokens.
    conversations: Vec<(Vec<Turn>, u32)>,
}

impl Prompts {
    /// Slow for long prompts, whose tokens it counts.
    pub fn new(plan: &LoadPlan) -> Result<Self> {
        let mut batch = Batch::load(&plan.settings());
        batch.requests = batch.requests.iter().map(with_long_text_shared).collect();
        let count = if plan.prompts.is_empty() { estimate_tokens } else { count_tokens };
        let opening_tokens: Vec<u32> = batch.requests.iter().map(|request| opening_tokens(request, count)).collect();
        let tokens = |(request, opening): (&Request, &u32)| count(&last_turn(request).text()) + opening + FRAME_TOKENS;
        Ok(Self {
            replay: plan.trace.as_ref().map(|trace| Replay::of(trace, plan.is_warm())).transpose()?,
            is_priming: false,
            forces_replies: plan.fixes_replies(),
            fixes_replies: plan.fixes_replies(),
            draws: Draws::of(plan),
            is_warm: plan.is_warm(),
            is_conversation: plan.sweep == Sweep::Conversation,
            plain_tokens: batch.requests.iter().zip(&opening_tokens).map(tokens).collect(),
            opening_tokens,
            batch,
            padding: Filler::new(0),
            shared_nonce: fastrand::u32(..),
            conversations: Vec::new(),
        })
    }

    /// Does the slow work of a level before its clock starts.
    pub fn prepare(&mut self, batch: Batch) {
        let shortest = self.plain_tokens.iter().copied().min().unwrap_or(0);
        self.padding = Filler::new(batch.padded_to.map_or(0, |length| length.saturating_sub(shortest)));
        if self.is_conversation {
            self.conversations.resize_with(batch.count as usize, Default::default);
        }
        if batch.earlier_turns == 0 {
            self.shared_nonce = fastrand::u32(..);
        }
        self.replay.iter_mut().for_each(Replay::begin_level);
        self.batch = batch;
    }

    /// About how long the level's longest prompt is, with the conversation before it.
    pub fn longest(&self) -> u32 {
        let new = self.plain_tokens.iter().copied().chain(self.batch.padded_to).max().unwrap_or(0);
        new + self.conversations.iter().map(|(_, tokens)| *tokens).max().unwrap_or(0)
    }

    /// About how long that request's prompt is, with the conversation before it.
    pub fn length(&self, index: usize) -> u32 {
        if let Some(replay) = &self.replay {
            return replay.prompt_tokens(index);
        }
        let earlier = self.conversations.get(index).map_or(0, |(_, tokens)| *tokens);
        self.opening_tokens[index % self.opening_tokens.len()] + earlier + self.question_tokens(index)
    }

    pub fn fixed_reply(&self, index: usize) -> Option<FixedReply> {
        self.fixes_replies.then(|| FixedReply { tokens: self.cap(index), is_forced: self.forces_replies })
    }

    pub fn request(&self, index: usize) -> Request {
        let request = self.replay.as_ref().map_or_else(|| self.written(index), |replay| replay.request(index));
        Request { cap: self.cap(index), fills_cap: self.forces_replies, ..request }
    }

    fn cap(&self, index: usize) -> u32 {
        match &self.replay {
            Some(replay) => replay.reply_tokens(index),
            None => self.draws.reply(self.place(index), self.batch.request(index).cap),
        }
    }

    fn padded_to(&self, index: usize) -> u32 {
        let most = self.batch.padded_to.unwrap_or(0);
        if self.is_priming { most } else { self.draws.prompt(self.place(index), most) }
    }

    /// Each turn of a conversation has draws of its own.
    fn place(&self, index: usize) -> usize {
        index + self.batch.earlier_turns as usize * self.batch.count as usize
    }

    fn written(&self, index: usize) -> Request {
        let mut request = self.batch.request(index).clone();
        request.turns.pop();
        request.turns.extend(self.conversations.get(index).into_iter().flat_map(|(turns, _)| turns.clone()));
        request.turns.push(self.question(index));
        if !self.is_warm {
            return request.with_nonce();
        }
        let nonce = self.shared_nonce.wrapping_add(if self.is_conversation { index as u32 } else { 0 });
        request.prefix(&format!("[{nonce:08x}] "));
        if let Some(question) = request.turns.last_mut() {
            question.parts.push(Part::CacheMark);
            if !self.is_conversation {
                // This one defeats response caches and leaves the prefix alone.
                question.parts.push(Part::Text(format!(" [{:08x}]", fastrand::u32(..))));
            }
        }
        request
    }

    /// Adds a question and its answer to their conversation.
    pub fn answered(&mut self, index: usize, answer: &str, answer_tokens: u32) {
        if !answer.trim().is_empty() {
            let (question, question_tokens) = (self.question(index), self.question_tokens(index));
            let (turns, tokens) = &mut self.conversations[index];
            *tokens += question_tokens + answer_tokens;
            turns.extend([
                question,
                Turn { role: Role::Assistant, parts: vec![Part::Shared(SharedText::new(answer.into()))] },
            ]);
        }
    }

    /// Each turn moves on by one prompt, so that a conversation does not repeat itself.
    fn chosen(&self, index: usize) -> usize {
        (index + self.batch.earlier_turns as usize) % self.plain_tokens.len()
    }

    fn question_tokens(&self, index: usize) -> u32 {
        let chosen = self.chosen(index);
        self.plain_tokens[chosen].max(self.padded_to(index)) - self.opening_tokens[chosen]
    }

    fn question(&self, index: usize) -> Turn {
        let chosen = self.chosen(index);
        let mut question = last_turn(self.batch.request(chosen)).clone();
        let words = self.padded_to(index).saturating_sub(self.plain_tokens[chosen]);
        if words > 0 {
            let opening = [Part::Shared(self.padding.words(0, words)), Part::Text(AFTER_PADDING.into())];
            question.parts.splice(..0, opening);
        }
        question
    }
}

fn with_long_text_shared(request: &Request) -> Request {
    let mut request = request.clone();
    for part in request.turns.iter_mut().flat_map(|turn| &mut turn.parts) {
        if let Part::Text(text) = part
            && text.len() > LONG_TEXT_BYTES
        {
            *part = Part::Shared(SharedText::new(std::mem::take(text)));
        }
    }
    request
}

fn last_turn(request: &Request) -> &Turn {
    &request.turns[request.turns.len() - 1]
}

fn opening_tokens(request: &Request, count: fn(&str) -> u32) -> u32 {
    let earlier = request.turns[..request.turns.len() - 1].iter().flat_map(|turn| &turn.parts).map(Part::words);
    let tools = request.tools.iter().map(|tool| count(&tool.description) + count(&tool.parameters.to_string()));
    request.system.as_deref().into_iter().chain(earlier).map(count).chain(tools).sum()
}
