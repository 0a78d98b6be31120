//! Turns a model and a request into a timetable of events.

use crate::{
    Cache, Ending, Failure, Model, Oddity, Protocol, Reply, Request,
    bill::{Charge, Turn},
    body::{Piece, Timetable},
    calls,
    prose::{THOUGHT, repeat_to, tokens},
    request::items,
    seal,
    wire::{self, Message, Part, Template},
};
use std::time::Duration;

pub(crate) fn timetable(model: &Model, protocol: Protocol, request: &Request, turn: &Turn) -> (Timetable, Charge) {
    let failure = (model.failure)(turn.number, request);
    if let Some(Failure::Status(status)) = failure {
        return (wire::error(protocol, status, "The simulated model failed.").into(), Charge::default());
    }
    let mut message = compose(model, request, turn, failure);
    let dialect = wire::dialect(protocol);

    let mut clock = Clock::new(model, turn);
    message.prompt_time = clock.last;
    let opening = dialect.open(&message) + &model.weights.event(protocol, request);
    let opening_pieces = usize::from(!opening.is_empty());
    let mut pieces: Box<dyn Iterator<Item = Piece> + Send> = Box::new(framing(opening));
    let times = clock.times(message.reasoning_tokens, &[]);
    if !message.reasoning.is_empty() {
        pieces = Box::new(pieces.chain(part(dialect, &message, Part::Reasoning, &message.reasoning, times)));
    } else if let (Some(&first), Some(&last)) = (times.first(), times.last()) {
        let (before, after) = dialect.around(&message, Part::Reasoning);
        let timed = |(at, text)| framing(text).map(move |piece| Piece { at, ..piece });
        pieces = Box::new(pieces.chain([(first, before), (last, after)].into_iter().flat_map(timed)));
    }
    let times = clock.times(message.answer_tokens, &model.freezes);
    let kind = if message.tool.is_some() { Part::ToolCall } else { Part::Answer };
    if message.answer_tokens > 0 && !(kind == Part::ToolCall && message.has(Oddity::FinishWithoutCall)) {
        pieces = Box::new(pieces.chain(part(dialect, &message, kind, &message.answer, times)));
    }
    message.decode_time = clock.last - message.prompt_time;
    if model.habits.relay.denies_reasoning {
        message.reasoning_tokens = 0;
    }
    let (tail, ending) = match failure {
        Some(Failure::Cut) => (String::new(), Ending::Abort),
        Some(Failure::Hang) => (String::new(), Ending::Hang),
        Some(Failure::ErrorEvent) => (dialect.failure("The simulated model is overloaded."), Ending::Close),
        _ => (dialect.close(&message), Ending::Close),
    };
    pieces = Box::new(pieces.chain(framing(tail).map(move |piece| Piece { at: clock.last, ..piece })));
    if model.buffered {
        pieces = Box::new(std::iter::once(merge(pieces)));
    } else if model.opens_late {
        let opening = merge(pieces.by_ref().take(opening_pieces + 1));
        pieces = Box::new(std::iter::once(opening).chain(pieces));
    }
    let headers = vec![("content-type".to_owned(), dialect.content_type().to_owned())];
    (Timetable { status: 200, headers, head_at: Duration::ZERO, pieces, ending }, message.charge)
}

/// Decides what is said, within the cap.
fn compose(model: &Model, request: &Request, turn: &Turn, failure: Option<Failure>) -> Message {
    let (tool, mut answer) = match model.weights.answer(request).map_or_else(|| (model.reply)(request), Reply::from) {
        Reply::Text(text) => (None, text),
        Reply::ToolCall { name, arguments } => calls::as_written(model, turn.number, name, arguments),
    };
    let forced = request.cap.filter(|_| request.body["ignore_eos"] == true);
    if let Some(count) =
        forced.or(model.tokens).filter(|_| tool.is_none() && request.schema.is_none() && !request.is_ping())
    {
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
    let reasoning = if model.reasoning_hidden { String::new() } else { repeat_to(THOUGHT, reasoning_tokens) };
    let answer_tokens = tokens(&answer).count();
    Message {
        id: seal::reply_id((reasoning_tokens > 0).then_some(&reasoning)),
        model: model.served_as.as_ref().unwrap_or(&model.id).clone(),
        reasoning,
        reasoning_tokens,
        answer_tokens,
        tool: tool.filter(|_| !answer.is_empty()),
        answer,
        input_tokens: turn.input_tokens,
        cached_tokens: turn.cached_tokens,
        capped: allowed < total,
        reports_usage: model.reports_usage,
        written_tokens: turn.written_tokens,
        charge: turn.charge(model, reasoning_tokens + answer_tokens),
        reports_cache: model.habits.cache != Cache::Unreported,
        reports_cost: model.habits.reports_cost,
        encrypts: items(&request.body["include"]).iter().any(|part| part == "reasoning.encrypted_content"),
        maker: ["claude", "gemini"].into_iter().find(|maker| model.id.contains(maker)),
        oddities: model.habits.oddities.clone(),
        prompt_time: Duration::ZERO,
        decode_time: Duration::ZERO,
    }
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
    let is_odd = |oddity| kind == Part::ToolCall && message.has(oddity);
    let template = Template::new(|text| dialect.delta(message, kind, text));
    let Some(template) = template.filter(|_| !is_odd(Oddity::WholeArguments)) else {
        // This part is sent whole, once it is complete.
        let [first, at] = [times.first(), times.last()].map(|at| at.copied().unwrap_or_default());
        let whole = Piece { at, bytes: (dialect.delta(message, kind, text) + &after).into(), tokens: times.len() };
        return Box::new(framing(before).map(move |piece| Piece { at: first, ..piece }).chain([whole]));
    };
    if is_odd(Oddity::NewIdEachPiece) {
        let event = |(at, token)| Piece {
            at,
            bytes: (std::mem::take(&mut before) + &dialect.delta(message, kind, token)).into(),
            tokens: 1,
        };
        let pieces: Vec<Piece> = times.into_iter().zip(tokens(text)).map(event).collect();
        return Box::new(pieces.into_iter().chain(framing(after)));
    }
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
        let prefill = model.prefill.mul_f64(turn.prefilled_tokens as f64);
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
