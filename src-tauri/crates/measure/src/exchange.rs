//! A finished request, and the verdict on how it ended.

use crate::decoder::{Decoder, Fault, Transcript};
use crate::failure::Destination;
use crate::framing::Reader;
use crate::handback::Handback;
use crate::protocol::Finish;
use crate::unzip::Unzip;
use crate::wire::Excerpt;
use crate::{Allowance, Capture, ChunkKind, Endpoint, FREEZE_MS, Failure, Problem, Reply, ServerTiming};
use crate::{Turn, Usage, Wire};
use jiff::Timestamp;
use std::borrow::Cow;
use std::time::{Duration, Instant};

/// In the words of Gemini, Groq and Ollama.
const BOTCHED_CALL: [&str; 3] = ["malformed_function_call", "tool_use_failed", "error parsing tool call"];

/// Everything that one request brought, without secrets. `sample` turns it into figures.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub started_at: Timestamp,
    /// When the request's first byte was written, from which its chunks are timed.
    pub left_at: Option<Instant>,
    pub failure: Option<Failure>,
    pub reply: Reply,
    pub usage: Usage,
    /// Our estimate of a prompt that was sent and that the server gave no count of.
    pub sent_tokens: Option<u32>,
    pub dropped_fields: Vec<String>,
    pub proxied: bool,
    pub connect_ms: Option<f64>,
    /// The latest that the measuring thread was during the request.
    pub lag_ms: f64,
    pub streamed: bool,
    /// The server ended the reply at the cap.
    pub capped: bool,
    /// We ended a reply that was still flowing.
    pub hung_up: bool,
    pub response_id: Option<String>,
    pub served_model: Option<String>,
    pub upstream: Option<String>,
    pub server_timing: Option<ServerTiming>,
    pub allowance: Option<Allowance>,
    pub wire: Option<Wire>,
    pub(crate) began_thinking_ms: Option<f64>,
    handback: Handback,
}

impl Exchange {
    /// The reply as the assistant's next turn, with all that its server wants back.
    pub fn turn(&self) -> Turn {
        self.handback.turn(&self.reply)
    }

    /// Whether the request failed because the server could not read its own model's tool call.
    pub fn botched_call(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| {
            let said = [&failure.said, failure.problem.said().unwrap_or_default()].concat().to_lowercase();
            BOTCHED_CALL.iter().any(|words| said.contains(words))
        })
    }

    /// Reads a recorded 200 body, given as reads with their times in milliseconds.
    pub fn replay<'a>(endpoint: &Endpoint, reads: impl IntoIterator<Item = (f64, &'a [u8])>) -> Self {
        let mut received = Received::new(Decoder::new(endpoint.protocol()), Capture::Off, None);
        for (at_ms, bytes) in reads {
            received.push(at_ms, bytes);
        }
        received.conclude(Ending::Closed, &Destination { endpoint, model: "" }, u32::MAX)
    }
}

/// Why reading stopped.
pub(crate) enum Ending {
    Closed,
    /// The connection failed, which harms no reply that had ended.
    Broken(Failure),
    HungUp,
    Stopped,
    Suspended,
    /// `at_ms` is on the request's clock, which never started if no connection was made.
    OutOfTime {
        limit: Duration,
        at_ms: Option<f64>,
    },
    Failed(Failure),
}

/// What has come back so far.
pub(crate) struct Received {
    pub decoder: Decoder,
    pub body: Excerpt,
    pub wire: Option<Wire>,
    pub allowance: Option<Allowance>,
    pub cache_hit: bool,
    unzip: Unzip,
}

impl Received {
    pub fn new(decoder: Decoder, capture: Capture, wire: Option<Wire>) -> Self {
        Self { decoder, body: Excerpt::new(capture), wire, allowance: None, cache_hit: false, unzip: Unzip::default() }
    }

    pub fn push(&mut self, at_ms: f64, bytes: &[u8]) {
        let read = self.unzip.push(bytes, |plain| {
            self.decoder.push(at_ms, plain);
            self.body.push(plain);
            self.decoder.transcript.fault.is_none()
        });
        if read.is_err() {
            self.decoder.transcript.broken_event();
        }
    }

    pub fn conclude(self, ending: Ending, destination: &Destination, cap: u32) -> Exchange {
        let redactor = destination.endpoint.redactor();
        let mut transcript = self.decoder.finish();
        // llama-server's Responses stream says "completed" at the cap too.
        let capped = transcript.finish == Some(Finish::Capped) || transcript.usage.output == Some(cap);
        let failure = failure(&transcript, ending, capped, destination, || self.body.text(redactor));
        let capped = capped || failure.as_ref().is_some_and(|failure| failure.problem == Problem::CapSpent);
        let hung_up = failure.is_none() && !transcript.ended_properly();
        if !transcript.ended_properly() {
            // A running total would be short of the text.
            transcript.usage = Usage { output: None, reasoning: None, cost: None, ..transcript.usage };
        }

        let reply = &mut transcript.reply;
        let calls = reply.tool_calls.iter_mut().flat_map(|call| [&mut call.name, &mut call.arguments]);
        let names = [&mut transcript.id, &mut transcript.model, &mut transcript.upstream].into_iter().flatten();
        let names = names.chain(reply.first_token.iter_mut().map(|(token, _)| token));
        let mut echoed_secret = false;
        for text in [&mut reply.answer, &mut reply.reasoning].into_iter().chain(calls).chain(names) {
            if let Cow::Owned(masked) = redactor.in_reply(text) {
                *text = masked;
                echoed_secret = true;
            }
        }
        transcript.handback.call_ids = std::mem::take(&mut transcript.open_calls.ids);
        transcript.handback.forget(|text| redactor.in_reply(text) != text);
        // A secret that is spread over events cannot be masked in the raw body.
        let response_body =
            || if echoed_secret { "[… the reply repeats a secret …]".into() } else { self.body.text(redactor) };
        Exchange {
            failure: failure.or(self.cache_hit.then(|| Problem::CacheHit.into())),
            streamed: transcript.server_sent || transcript.recognised > 1,
            capped,
            hung_up,
            reply: transcript.reply,
            usage: transcript.usage.with_cache_inside(),
            began_thinking_ms: transcript.began_thinking_ms,
            response_id: transcript.id,
            served_model: transcript.model,
            upstream: transcript.upstream,
            server_timing: transcript.timing,
            allowance: self.allowance,
            wire: self.wire.map(|wire| Wire { response_body: response_body(), ..wire }),
            handback: transcript.handback,
            ..Exchange::default()
        }
    }
}

fn failure(
    transcript: &Transcript,
    ending: Ending,
    capped: bool,
    destination: &Destination,
    body: impl Fn() -> String,
) -> Option<Failure> {
    let is_foreign = || {
        transcript.recognised == 0
            && (transcript.foreign > 0 || !(transcript.server_sent || is_only_keep_alives(&body())))
    };
    Some(match (ending, &transcript.fault, &transcript.finish) {
        (Ending::Suspended, ..) => Problem::Suspended.into(),
        (Ending::Failed(failure), ..) => failure,
        (_, Some(Fault::Reported(error)), _) => destination.reported(error),
        (_, Some(Fault::TooLarge(limit)), _) => Problem::TooLarge { mib: (limit >> 20) as u32 }.into(),
        (Ending::Stopped, ..) if !transcript.ended_properly() => Problem::Stopped.into(),
        (_, Some(Fault::Unreadable), _) if transcript.server_sent || transcript.recognised > 0 => {
            Problem::Unreadable.into()
        }
        (_, _, Some(Finish::Failed(reason))) => Problem::BrokenOff { said: destination.quote(reason) }.into(),
        (Ending::OutOfTime { at_ms: None, .. }, ..) => destination.unanswered(),
        (Ending::OutOfTime { limit, at_ms: Some(at_ms) }, ..) if !transcript.ended_properly() => {
            return (!was_flowing(&transcript.reply, at_ms))
                .then(|| Problem::Timeout { seconds: limit.as_secs_f64() }.into());
        }
        (Ending::HungUp, ..) => return None,
        (Ending::Closed, ..) if is_foreign() => destination.foreign_body(&body()),
        (Ending::Broken(failure), ..) if !transcript.ended_properly() => failure,
        _ if !transcript.ended_properly() => Problem::Cut { reason: String::new() }.into(),
        _ if transcript.reply.chunks.is_empty() => if capped { Problem::CapSpent } else { Problem::Empty }.into(),
        _ => return None,
    })
}

fn is_only_keep_alives(body: &str) -> bool {
    body.lines().all(|line| line.trim().is_empty() || line.starts_with(':'))
}

/// Whether the silence at the deadline was an ordinary pause in an answer.
fn was_flowing(reply: &Reply, deadline_ms: f64) -> bool {
    let times: Vec<f64> = reply.visible_chunks().map(|chunk| chunk.at_ms).collect();
    let longest_pause = times.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
    let ordinary = (2.0 * longest_pause).max(deadline_ms / 4.0).min(FREEZE_MS);
    let answering = reply.chunks.last().is_some_and(|chunk| chunk.kind != ChunkKind::Reasoning);
    answering && times.len() > 1 && times.last().is_some_and(|last| deadline_ms - last < ordinary)
}
