//! Sends one model's probes within the spending cap, and notes what each was for.

use crate::{Fact, Gap, Sent, Step};
use std::cell::{Cell, RefCell};
use tokenpace_core::{Lane, Measured, Runner};
use tokenpace_cost::{Gate, Tokens};
use tokenpace_measure::{Flag, Probe, Problem, Reply, Request, Sample, Status, Turn, count_tokens};

/// Requests that one model may have sent again after a server's hiccup.
pub(crate) const SPARE_REQUESTS: u32 = 3;
/// A server that is silent or gone so many times in a row is not asked further.
const MOST_SILENCES: u32 = 3;

/// A probe and what it brought. Our own counts are in the o200k vocabulary.
#[derive(Clone, Debug)]
pub struct Seen {
    /// As it was sent: a model that reasons gets it raised.
    pub cap: u32,
    pub sent_tokens: u32,
    /// Of the answer, and of the reasoning that was shown.
    pub text_tokens: u32,
    pub thought_tokens: u32,
    pub sample: Sample,
    pub reply: Reply,
    pub turn: Turn,
    /// It failed because the server could not read its own model's tool call.
    pub botched_call: bool,
    /// `None` where it was answered.
    pub gap: Option<Gap>,
}

impl Seen {
    /// Blocks on the tokenizer.
    pub fn of(request: &Request, sample: Sample, reply: Reply, turn: Turn) -> Self {
        Self {
            cap: request.cap,
            sent_tokens: request.counted_tokens(),
            text_tokens: count_tokens(&reply.answer),
            thought_tokens: count_tokens(&reply.reasoning),
            gap: sample.problem.clone().map(|problem| Gap::Failed { problem }),
            sample,
            reply,
            turn,
            botched_call: false,
        }
    }

    fn unsent(why: Gap) -> Self {
        let (sample, reply, turn) = (Sample::default(), Reply::default(), Turn::assistant(""));
        Self {
            cap: 0,
            sent_tokens: 0,
            text_tokens: 0,
            thought_tokens: 0,
            sample,
            reply,
            turn,
            botched_call: false,
            gap: Some(why),
        }
    }

    pub fn problem(&self) -> Option<&Problem> {
        self.sample.problem.as_deref()
    }

    /// The server's count of the prompt, which holds even if the model then wrote nothing.
    pub fn counted(&self) -> Option<u32> {
        self.sample
            .input_tokens
            .filter(|tokens| *tokens > 0 && matches!(self.sample.status, Status::Ok | Status::Empty))
    }

    /// Whether the model said all that it had to say.
    pub fn is_complete(&self) -> bool {
        self.gap.is_none() && !self.is_capped()
    }

    pub fn is_capped(&self) -> bool {
        self.sample.has(Flag::Truncated)
    }

    /// The server's words, if it turned this very request down.
    pub fn refusal(&self) -> Option<&str> {
        let problem = self.problem()?;
        problem.said().filter(|_| matches!(problem, Problem::Refused { .. }))
    }

    fn is_hiccup(&self) -> bool {
        !self.botched_call && matches!(self.problem(), Some(Problem::ServerError { .. } | Problem::Cut { .. }))
    }
}

/// The first failure among them, or else `otherwise`.
pub(crate) fn failure_or<'a>(seen: impl IntoIterator<Item = &'a Seen>, otherwise: Fact) -> Fact {
    seen.into_iter().find_map(|seen| seen.gap.clone()).map_or(otherwise, |why| Fact::Unanswered { why })
}

pub(crate) struct Asker<'a> {
    pub lane: &'a Lane,
    runner: &'a Runner,
    gate: Gate<'a>,
    pub sent: RefCell<Vec<Sent>>,
    pub has_answered: Cell<bool>,
    rounds: Cell<u32>,
    spare: Cell<u32>,
    silences: Cell<u32>,
    /// The most that the server has counted over a short prompt, and as a multiple of a long one.
    markup: Cell<(u32, f64)>,
    ended_by: RefCell<Option<Gap>>,
}

impl<'a> Asker<'a> {
    pub fn new(runner: &'a Runner, lane: &'a Lane, gate: Gate<'a>) -> Self {
        Self {
            lane,
            runner,
            gate,
            sent: RefCell::default(),
            has_answered: Cell::new(false),
            rounds: Cell::new(0),
            spare: Cell::new(SPARE_REQUESTS),
            silences: Cell::new(0),
            markup: Cell::new((0, 1.0)),
            ended_by: RefCell::default(),
        }
    }

    pub async fn ask(&self, step: Step, request: Request) -> Seen {
        loop {
            // Boxed, so that each of a check's many calls takes little room.
            let seen = Box::pin(self.ask_once(step, &request)).await;
            if !seen.is_hiccup() || self.spare.get() == 0 {
                return seen;
            }
            self.spare.update(|spare| spare - 1);
        }
    }

    /// Asks up to `most` times, until a reply is enough.
    pub async fn ask_until(
        &self,
        step: Step,
        most: usize,
        request: impl Fn() -> Request,
        is_enough: impl Fn(&Seen) -> bool,
    ) -> Vec<Seen> {
        let mut seen = Vec::new();
        while seen.len() < most && !seen.last().is_some_and(&is_enough) {
            seen.push(self.ask(step, request()).await);
        }
        seen
    }

    /// Waits, unless the run is stopped.
    pub async fn pause(&self, time: std::time::Duration) {
        self.runner.stop.run_until_cancelled(tokio::time::sleep(time)).await;
    }

    async fn ask_once(&self, step: Step, request: &Request) -> Seen {
        if self.lane.has_ended() || self.runner.stop.is_cancelled() {
            return Seen::unsent(self.ended_by.borrow().clone().unwrap_or(Gap::NotSent));
        }
        self.rounds.update(|rounds| rounds + 1);
        let round = self.rounds.get();
        let sent = self.gate.send(self.runner, self.lane, (Probe::Check, round), request, &|it| self.size(it)).await;
        let Some(Measured { sample, reply, turn, botched_call, .. }) = sent.measured else {
            return Seen::unsent(if sent.was_denied { Gap::SpendingCap } else { Gap::NotSent });
        };
        let request = Request { cap: sent.output_cap, ..request.clone() };
        let counted = self
            .runner
            .off_thread(move || Ok(Seen { botched_call, ..Seen::of(&request, sample.sample, reply, turn) }))
            .await;
        let Some(seen) = counted else { return Seen::unsent(Gap::NotSent) };
        self.sent.borrow_mut().push(Sent { step, round, tokens: seen.sent_tokens, answer_tokens: seen.text_tokens });
        self.learn(step, &seen);
        seen
    }

    /// The most that a request may be counted as, by what this server has done so far.
    fn size(&self, request: &Request) -> Tokens {
        let (plain, (added, factor)) = (Tokens::at_cap(request), self.markup.get());
        let scaled = |tokens: u32| (f64::from(tokens) * factor) as u32;
        Tokens { input: scaled(plain.input).saturating_add(added), output: scaled(plain.output), ..plain }
    }

    fn learn(&self, step: Step, seen: &Seen) {
        let ((added, factor), counted) = (self.markup.get(), seen.counted().unwrap_or(0));
        self.markup.set(match step {
            Step::ShortCount => (added.max(counted.saturating_sub(seen.sent_tokens)), factor),
            Step::LongCount => {
                (added, factor.max(f64::from(counted.saturating_sub(added)) / f64::from(seen.sent_tokens)))
            }
            _ => (added, factor),
        });
        self.has_answered.update(|has| has || matches!(seen.sample.status, Status::Ok | Status::Empty));
        let is_silent = matches!(seen.sample.status, Status::Timeout | Status::ConnectError);
        self.silences.update(|silences| if is_silent { silences + 1 } else { 0 });
        if self.silences.get() == MOST_SILENCES {
            self.lane.end();
        }
        if self.lane.has_ended() {
            self.ended_by.replace(seen.gap.clone());
        }
    }
}
