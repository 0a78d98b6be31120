//! The timed request: sends it, stamps each read before parsing it, and decides when to stop reading.

use crate::decoder::Decoder;
use crate::exchange::{Ending, Received};
use crate::failure::Destination;
use crate::link::Reading;
use crate::live::LiveFeed;
use crate::payload::Payload;
use crate::protocol::Asked;
use crate::unzip::Unzip;
use crate::wire::shown_headers;
use crate::{
    Capture, ChunkKind, Conclusion, Connection, Exchange, Failure, LagWatch, LiveText, Quirks, Request, Status, Wire,
    limits,
};
use hyper::Response;
use jiff::Timestamp;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use tokio::time::timeout_at;
use tokio_util::sync::CancellationToken;

/// Some servers ignore the cap; we hang up at this many times it.
const CAP_OVERRUN: usize = 16;
const BYTES_PER_TOKEN: usize = 4;
const LARGEST_ERROR_BODY: usize = 64 << 10;
/// After the terminator only the body's end is due, which frees the connection for reuse.
const WAIT_AFTER_TERMINATOR: Duration = Duration::from_millis(50);
/// After a finish reason, usage or an error may still follow.
const WAIT_FOR_USAGE: Duration = Duration::from_millis(2500);
const WAIT_AFTER_USAGE: Duration = Duration::from_millis(1200);
/// A reused connection that fails this soon was closing as the request left.
const STALE_CONNECTION: Duration = Duration::from_millis(500);

pub struct Call<'a> {
    pub model: &'a str,
    pub effort: Option<&'a str>,
    pub request: &'a Request,
    pub quirks: Quirks,
    pub timeout: Duration,
    pub capture: Capture,
    pub stop: &'a CancellationToken,
    pub lag: &'a LagWatch,
}

pub type OnText<'a> = Option<&'a mut (dyn FnMut(LiveText<'_>) + Send)>;

impl Connection {
    pub async fn send(&self, call: &Call<'_>, on_text: OnText<'_>) -> Exchange {
        self.send_within(call, call.timeout, on_text).await
    }

    /// Some models reason outside the cap. For them the time limit counts from the latest reasoning, up to `longest`.
    pub async fn send_within(&self, call: &Call<'_>, longest: Duration, on_text: OnText<'_>) -> Exchange {
        let endpoint = self.endpoint();
        let host = endpoint.base().host_str().unwrap_or_default();
        let asked = Asked { host, model: call.model, effort: call.effort, request: call.request, quirks: call.quirks };
        let (body, dropped_fields) = endpoint.body(&asked);
        let wire = (call.capture != Capture::Off).then(|| Wire::of_request(endpoint, call.model, &body, call.capture));
        let mut received = Received::new(Decoder::new(endpoint.protocol()), call.capture, wire);
        let mut written = Arc::default();
        let (started_at, began) = (Timestamp::now(), Instant::now());
        let reasoned_until_s = AtomicU64::new(0);
        let ending = tokio::select! {
            biased;
            ending = self.converse(call, body, &mut written, &mut received, &reasoned_until_s, on_text) => ending,
            () = call.stop.cancelled() => Ending::Stopped,
            limit = time_limit(call.timeout, longest, &reasoned_until_s) => Ending::OutOfTime { limit, at_ms: None },
        };
        let lag = call.lag.worst_since(began);
        let transcript = &received.decoder.transcript;
        let conclusion = match ending {
            Ending::OutOfTime { limit, .. } => Conclusion::TimedOut(limit),
            _ if transcript.fault.is_some() || transcript.reply.chunks.is_empty() => Conclusion::Failed,
            _ => Conclusion::Answered,
        };
        let ending = match ending {
            _ if call.lag.was_suspended(started_at, began, conclusion) => Ending::Suspended,
            Ending::OutOfTime { limit, .. } => {
                Ending::OutOfTime { limit, at_ms: written.get().map(|at| ms(at.elapsed())) }
            }
            ending => ending,
        };
        let mut exchange = received.conclude(ending, &Destination { endpoint, model: call.model }, call.request.cap);
        exchange.started_at = started_at;
        exchange.left_at = written.get().copied();
        exchange.usage.count_cache_once(|| call.request.estimated_input());
        exchange.connect_ms = written.get().map(|_| ms(self.take_connect_time().unwrap_or_default()));
        exchange.failure = exchange.failure.take().map(|failure| failure.at_effort(call.effort));
        exchange.lag_ms = ms(lag);
        exchange.proxied = endpoint.is_proxied();
        exchange.dropped_fields = dropped_fields;
        if written.get().is_some() && exchange.usage.input.is_none() {
            exchange.sent_tokens = Some(call.request.estimated_tokens());
        }
        exchange
    }

    async fn converse(
        &self,
        call: &Call<'_>,
        body: Payload,
        written: &mut Arc<OnceLock<Instant>>,
        received: &mut Received,
        reasoned_until_s: &AtomicU64,
        mut on_text: OnText<'_>,
    ) -> Ending {
        let endpoint = self.endpoint();
        let destination = Destination { endpoint, model: call.model };
        // Boxed, since the future is large and a thousand streams would each keep its room.
        let mut response = match Box::pin(self.deliver(&destination, body, written)).await {
            Ok(delivered) => delivered,
            Err(failure) => return Ending::Failed(failure),
        };
        let clock = *written.get_or_init(Instant::now);
        received.allowance = limits::allowance(response.headers());
        received.cache_hit = limits::is_cache_hit(response.headers());
        if let Some(wire) = &mut received.wire {
            wire.status = Some(response.status().as_u16());
            wire.response_headers = shown_headers(response.headers(), endpoint.redactor());
        }
        // 202 and 204 promise a reply elsewhere, or none.
        if !matches!(response.status().as_u16(), 200 | 201 | 203 | 206) {
            let body = error_body(response.body_mut()).await;
            received.body.push(&body);
            let body = String::from_utf8_lossy(&body);
            let failure = destination.http(response.status().as_u16(), response.headers(), &body);
            self.link.release(response.into_body());
            return Ending::Failed(failure);
        }

        endpoint.notice_headers(response.headers());
        let mut body = response.into_body();
        let mut arrivals = self.link.arrivals(clock);
        let mut feed = LiveFeed::default();
        let mut is_first_read = true;
        let mut leave_at: Option<Instant> = None;
        let most_tokens = call.request.cap as usize * CAP_OVERRUN;
        loop {
            let next = body.next(|bytes| {
                let now = arrivals.of_latest_read(call.lag);
                if std::mem::take(&mut is_first_read) {
                    endpoint.notice_first_read(bytes);
                }
                received.push(ms(now - clock), bytes);
            });
            let read = match leave_at {
                None => next.await,
                Some(deadline) => timeout_at(deadline.into(), next).await.unwrap_or(Ok(false)),
            };
            match read {
                Ok(true) => {}
                Ok(false) => {
                    self.link.release(body);
                    return Ending::Closed;
                }
                Err(error) => return Ending::Broken(destination.lost(&*error)),
            }
            let transcript = &received.decoder.transcript;
            let tokens = transcript.reply.chunks.len().max(transcript.text_bytes / BYTES_PER_TOKEN);
            let latest = transcript.reply.chunks.last().filter(|_| tokens > call.request.cap as usize);
            if let Some(reasoning) = latest.filter(|chunk| chunk.kind == ChunkKind::Reasoning) {
                reasoned_until_s.store((reasoning.at_ms / 1e3).ceil() as u64, Relaxed);
            }
            if let Some(show) = &mut on_text {
                feed.advance(&transcript.reply, endpoint.redactor(), show);
            }
            if transcript.fault.is_some() {
                return Ending::Closed;
            } else if transcript.terminated {
                let soon = Instant::now() + WAIT_AFTER_TERMINATOR;
                leave_at = Some(leave_at.unwrap_or(soon).min(soon));
            } else if tokens > most_tokens {
                return Ending::HungUp;
            } else if transcript.wrote_after_finish {
                leave_at = None;
            } else if transcript.finish.is_some() {
                let wait = if transcript.usage.output.is_some() { WAIT_AFTER_USAGE } else { WAIT_FOR_USAGE };
                leave_at = Some(clock + Duration::from_secs_f64(transcript.progress_ms / 1e3) + wait);
            }
        }
    }

    /// Sends the request, and once more if its connection turns out to have been closing.
    async fn deliver(
        &self,
        destination: &Destination<'_>,
        body: Payload,
        written: &mut Arc<OnceLock<Instant>>,
    ) -> Result<Response<Reading>, Failure> {
        self.take_connect_time();
        let began = Instant::now();
        let was_stale = |failure: &Failure| {
            failure.status == Status::StreamCut && began.elapsed() < STALE_CONNECTION && !self.has_just_connected()
        };
        match self.post(destination, body.clone(), written.clone()).await {
            Err(failure) if was_stale(&failure) => {
                *written = Arc::default();
                self.post(destination, body, written.clone()).await
            }
            delivered => delivered,
        }
    }
}

/// Ends when the time is up, and gives the limit that held then.
async fn time_limit(timeout: Duration, longest: Duration, counts_from_s: &AtomicU64) -> Duration {
    let (began, mut limit) = (tokio::time::Instant::now(), timeout);
    loop {
        tokio::time::sleep_until(began + limit).await;
        let renewed = longest.min(timeout + Duration::from_secs(counts_from_s.load(Relaxed)));
        if renewed <= limit {
            return limit;
        }
        limit = renewed;
    }
}

async fn error_body(response: &mut Reading) -> Vec<u8> {
    let deadline = tokio::time::Instant::now() + WAIT_FOR_USAGE;
    let (mut body, mut unzip) = (Vec::new(), Unzip::default());
    while body.len() < LARGEST_ERROR_BODY
        && let Ok(Ok(true)) =
            timeout_at(deadline, response.next(|it| unzip.append(it, &mut body, LARGEST_ERROR_BODY))).await
    {}
    body
}

/// Milliseconds, to the microsecond.
fn ms(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}
