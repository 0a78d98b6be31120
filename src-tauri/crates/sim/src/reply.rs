//! Turns a model and a request into a timetable of events.

use crate::{
    Ending, Failure, Model, Protocol, Reply, Request,
    body::{Piece, Timetable},
    prose::{THOUGHT, tokens},
    wire::{self, Message, Part, Template},
};
use std::time::Duration;

/// The facts about a request that its model cannot know alone.
pub(crate) struct Turn {
    pub number: u64,
    pub input_tokens: usize,
    pub cached_tokens: usize,
}

pub(crate) fn timetable(model: &Model, protocol: Protocol, request: &Request, turn: &Turn) -> Timetable {
    let failure = (model.failure)(turn.number, request);
    if let Some(Failure::Status(status)) = failure {
        return wire::error(protocol, status, "The simulated model failed.").into();
    }
    let message = compose(model, request, turn, failure);
    let dialect = wire::dialect(protocol);
    let (tail, ending) = match failure {
        Some(Failure::Cut) => (String::new(), Ending::Abort),
        Some(Failure::Hang) => (String::new(), Ending::Hang),
        Some(Failure::ErrorEvent) => (dialect.failure("The simulated model is overloaded."), Ending::Close),
        _ => (dialect.close(&message), Ending::Close),
    };

    let mut clock = Clock::new(model, turn);
    let opening = dialect.open(&message);
    let opening_pieces = usize::from(!opening.is_empty());
    let mut pieces: Box<dyn Iterator<Item = Piece> + Send> = Box::new(framing(opening));
    if model.reasoning_hidden {
        clock.times(message.reasoning_tokens, &[]);
    } else if message.reasoning_tokens > 0 {
        let times = clock.times(message.reasoning_tokens, &[]);
        pieces = Box::new(pieces.chain(part(dialect, &message, Part::Reasoning, &message.reasoning, times)));
    }
    if message.answer_tokens > 0 {
        let kind = if message.tool.is_some() { Part::ToolCall } else { Part::Answer };
        let times = clock.times(message.answer_tokens, &model.freezes);
        pieces = Box::new(pieces.chain(part(dialect, &message, kind, &message.answer, times)));
    }
    pieces = Box::new(pieces.chain(framing(tail).map(move |piece| Piece { at: clock.last, ..piece })));
    if model.buffered {
        pieces = Box::new(std::iter::once(merge(pieces)));
    } else if model.opens_late {
        let opening = merge(pieces.by_ref().take(opening_pieces + 1));
        pieces = Box::new(std::iter::once(opening).chain(pieces));
    }
    let headers = vec![("content-type".to_owned(), dialect.content_type().to_owned())];
    Timetable { status: 200, headers, head_at: Duration::ZERO, pieces, ending }
}

/// Decides what is said, within the cap.
fn compose(model: &Model, request: &Request, turn: &Turn, failure: Option<Failure>) -> Message {
    let (tool, mut answer) = match (model.reply)(request) {
        Reply::Text(text) => (None, text),
        Reply::ToolCall { name, arguments } => (Some(name), arguments.to_string()),
    };
    if let Some(count) = model.tokens.filter(|_| tool.is_none() && !request.is_ping()) {
        answer = repeat_to(&answer, count);
    }
    let total = model.reasoning + tokens(&answer).count();
    let allowed = total.min(request.cap.unwrap_or(usize::MAX));
    let sent = match failure {
        Some(Failure::Cut | Failure::ErrorEvent) => allowed.div_ceil(2),
        Some(Failure::Hang | Failure::Empty) => 0,
        _ => allowed,
    };
    let reasoning_tokens = sent.min(model.reasoning);
    let answer: String = tokens(&answer).take(sent - reasoning_tokens).collect();
    Message {
        id: format!("{:016x}", fastrand::u64(..)),
        model: model.served_as.as_ref().unwrap_or(&model.id).clone(),
        reasoning: if model.reasoning_hidden { String::new() } else { repeat_to(THOUGHT, reasoning_tokens) },
        reasoning_tokens,
        answer_tokens: tokens(&answer).count(),
        tool: tool.filter(|_| !answer.is_empty()),
        answer,
        input_tokens: turn.input_tokens,
        cached_tokens: turn.cached_tokens,
        capped: allowed < total,
        reports_usage: model.reports_usage,
    }
}

fn repeat_to(text: &str, count: usize) -> String {
    let copies = count.div_ceil(tokens(text.trim_end()).count().max(1));
    tokens(&vec![text; copies].join(" ")).take(count).collect()
}

/// Bytes that carry no generated text. They follow the piece before them at once.
fn framing(text: String) -> impl Iterator<Item = Piece> {
    (!text.is_empty()).then(|| Piece { at: Duration::ZERO, bytes: text.into(), tokens: 0 }).into_iter()
}

fn part(
    dialect: &dyn wire::Dialect,
    message: &Message,
    kind: Part,
    text: &str,
    times: Vec<Duration>,
) -> Box<dyn Iterator<Item = Piece> + Send> {
    let (mut before, after) = dialect.around(message, kind);
    let Some(template) = Template::new(|text| dialect.delta(message, kind, text)) else {
        // The protocol sends this part whole, once it is complete.
        let at = times.last().copied().unwrap_or_default();
        let bytes = (before + &dialect.delta(message, kind, text) + &after).into();
        return Box::new(std::iter::once(Piece { at, bytes, tokens: times.len() }));
    };
    let (text, mut offset) = (text.to_owned(), 0);
    let deltas = times.into_iter().map(move |at| {
        let token = tokens(&text[offset..]).next().unwrap_or_default();
        offset += token.len();
        Piece { at, bytes: template.fill(std::mem::take(&mut before), token), tokens: 1 }
    });
    Box::new(deltas.chain(framing(after)))
}

fn merge(pieces: impl Iterator<Item = Piece>) -> Piece {
    let (mut at, mut bytes, mut tokens) = (Duration::ZERO, Vec::new(), 0);
    for piece in pieces {
        at = at.max(piece.at);
        bytes.extend_from_slice(&piece.bytes);
        tokens += piece.tokens;
    }
    Piece { at, bytes: bytes.into(), tokens }
}

/// Says when each token is due.
struct Clock {
    next: Duration,
    last: Duration,
    interval: Duration,
    jitter: f64,
    random: fastrand::Rng,
}

impl Clock {
    fn new(model: &Model, turn: &Turn) -> Self {
        let random = fastrand::Rng::with_seed(model.seed.rotate_left(32) ^ turn.number);
        let (interval, jitter) = (model.interval, model.jitter);
        let mut clock = Self { next: Duration::ZERO, last: Duration::ZERO, interval, jitter, random };
        let prefill = model.prefill.mul_f64((turn.input_tokens - turn.cached_tokens) as f64);
        clock.next = clock.vary(model.first_token) + prefill;
        clock.last = clock.next;
        clock
    }

    fn vary(&mut self, time: Duration) -> Duration {
        time.mul_f64(1.0 + self.jitter * (2.0 * self.random.f64() - 1.0))
    }

    fn tick(&mut self) -> Duration {
        self.last = self.next;
        self.next = self.last + self.vary(self.interval);
        self.last
    }

    fn times(&mut self, tokens: usize, freezes: &[(usize, Duration)]) -> Vec<Duration> {
        let time = |sent| {
            self.next += freezes.iter().filter(|(after, _)| *after == sent).map(|(_, pause)| *pause).sum::<Duration>();
            self.tick()
        };
        (0..tokens).map(time).collect()
    }
}
