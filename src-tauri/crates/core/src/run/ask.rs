//! One request of a run: its turn at the host, its retries, and its record.

use super::{Lane, Runner, SampleDetail, StoredSample};
use crate::Event;
use jiff::Timestamp;
use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::pin::pin;
use std::time::Duration;
use tokenpace_measure::{Call, Capture, Cause, Connection, Exchange, Failure, Flag, LiveText, Probe, Quirks, Reply};
use tokenpace_measure::{Phases, Problem, Request, Sample, Status, Turn};
use tokio::time::{Instant, sleep};

const MOST_WAITS: u32 = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LOADING_WAITS: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(10)];
const MOST_ADAPTATIONS: u32 = 3;
const RAISED_CAP: u32 = 8;
const RAISED_TIME: u32 = 4;
/// A hosted model that has not answered a ping by now loads its host no more, so the next one may start.
pub(crate) const HANGING_PING: Duration = Duration::from_secs(3);
const CACHED_ANSWER_CHARS: usize = 80;

pub struct Measured {
    pub sample: StoredSample,
    pub reply: Reply,
    /// The reply as the next turn of its conversation.
    pub turn: Turn,
    pub phases: Option<Phases>,
    /// It failed because the server could not read its own model's tool call.
    pub botched_call: bool,
    /// Spent on the attempts that were told to wait, and on those waits; not in our own queue for the host.
    pub put_off_ms: f64,
}

#[derive(Default)]
struct Attempts {
    waits: u32,
    quirks: Vec<Quirks>,
    /// Of a raised cap that the server had no room for.
    halvings: u32,
    put_off_ms: f64,
}

/// The quirks to try after a refusal that names an optional field.
pub(crate) fn adaptation(failure: &Failure, quirks: Quirks) -> Option<Quirks> {
    quirks.adapted_to(&failure.said).filter(|_| {
        matches!(failure.status, Status::Http(400 | 422))
            && matches!(
                failure.problem,
                Problem::Refused { .. } | Problem::FieldRefused { .. } | Problem::EffortRefused { .. }
            )
    })
}

/// As far as the account's tokens a minute allow, with a quarter to spare for the server's own count of the prompt.
fn raised_cap(request: &Request, minute_tokens: Option<u32>, halvings: u32) -> u32 {
    let room = minute_tokens.map_or(u32::MAX, |limit| limit.saturating_sub(request.estimated_tokens()) / 4 * 3);
    room.clamp(request.cap, request.cap.saturating_mul(RAISED_CAP >> halvings))
}

/// The cap may be more than the model writes, or than its context holds beside the prompt.
fn may_refuse_cap(failure: &Failure) -> bool {
    match &failure.problem {
        Problem::PromptTooLong { .. } => true,
        Problem::Refused { said } => said.to_lowercase().contains("tokens"),
        _ => false,
    }
}

impl Runner {
    /// Sends a request in its turn, tries again where that is fair, and stores each attempt. All but verbatim
    /// probes get a nonce. `None` where nothing was sent: the run is stopped, or this model's part has ended.
    pub async fn ask(&self, lane: &Lane, probe: Probe, round: u32, request: &Request) -> Option<Measured> {
        self.ask_while(lane, probe, round, request, &|_| true, &|_| ()).await
    }

    /// As `ask`, but each attempt needs the leave of `may_send`, which sees the request with any raised cap.
    /// `ended` sees each attempt once it is stored.
    pub async fn ask_while(
        &self,
        lane: &Lane,
        probe: Probe,
        round: u32,
        request: &Request,
        may_send: &dyn Fn(&Request) -> bool,
        ended: &dyn Fn(&Sample),
    ) -> Option<Measured> {
        if lane.has_ended() || self.stop.is_cancelled() {
            return None;
        }
        let connection = match lane.connection() {
            Ok(connection) => connection,
            Err(error) => {
                let blank = Sample { probe, round, started_at: Timestamp::now(), ..Sample::default() };
                let sample = self.record(lane, blank.failed(Problem::NoAccess { error: error.message }), None).await;
                let (reply, turn) = (Reply::default(), Turn::assistant(""));
                return Some(Measured { sample, reply, turn, phases: None, botched_call: false, put_off_ms: 0.0 });
            }
        };
        let mut attempts = Attempts::default();
        loop {
            let mut exchange =
                self.attempt(lane, connection, (probe, round), request, attempts.halvings, may_send).await?;
            // Two cases of a suite may rightly have one answer.
            if !probe.is_verbatim() && exchange.failure.is_none() && self.repeats_an_answer(&exchange) {
                exchange.failure = Some(Problem::CacheHit.into());
            }
            // An address that has answered before is no typing mistake: what is behind it has gone.
            if let Some(failure) = exchange.failure.as_mut().filter(|_| lane.has_answered.get()) {
                failure.cause.take_if(|cause| *cause == Cause::WrongUrl);
            }
            let retry_in = self.retry(lane, probe, &exchange, &mut attempts);
            let asked = request.clone();
            let figures = move || {
                let sample = Sample { prompt_cut: asked.cut(exchange.usage.input), ..exchange.sample(probe, round) };
                Ok((sample, exchange.phases(), exchange))
            };
            let (mut sample, phases, mut exchange) = self.off_thread(figures).await?;
            sample.flags.extend(retry_in.map(|_| Flag::Retried));
            // Months of sound checks would fill the disk with raw bodies that nobody looks at.
            let is_routine = sample.is_ok() && self.record.borrow().monitor.is_some();
            let detail =
                SampleDetail { reply: exchange.reply.clone(), wire: exchange.wire.take().filter(|_| !is_routine) };
            let sample = self.record(lane, sample, Some(detail)).await;
            ended(&sample);
            let Some(wait) = retry_in else {
                if sample.is_ok() && !(lane.has_answered.get() && attempts.quirks.is_empty()) {
                    self.off_thread(lane.remembering_answer(self.core.clone())).await;
                }
                let (turn, botched_call) = (exchange.turn(), exchange.botched_call());
                let put_off_ms = attempts.put_off_ms;
                return Some(Measured { sample, turn, phases, botched_call, put_off_ms, reply: exchange.reply });
            };
            if let Some(reason) = sample.error.clone().filter(|_| !wait.is_zero()) {
                self.core.emit(Event::Waiting {
                    run: self.id.clone(),
                    lane: lane.index,
                    seconds: wait.as_secs_f64(),
                    reason,
                });
                self.stop.run_until_cancelled(sleep(wait)).await?;
                attempts.put_off_ms += Timestamp::now().duration_since(sample.started_at).as_millis_f64().max(0.0);
            }
        }
    }

    async fn attempt(
        &self,
        lane: &Lane,
        connection: &Connection,
        (probe, round): (Probe, u32),
        request: &Request,
        halvings: u32,
        may_send: &dyn Fn(&Request) -> bool,
    ) -> Option<Exchange> {
        let permit = self.stop.run_until_cancelled(lane.host.permit(lane.rate, self.settings.take_turns)).await??;
        let mut request =
            if probe.is_verbatim() { Cow::Borrowed(request) } else { Cow::Owned(request.clone().with_nonce()) };
        let mut timeout = self.settings.timeout();
        let longest = timeout * if self.settings.timeout_s.is_none() { RAISED_TIME } else { 1 };
        if lane.cap_raised.get() {
            (request.to_mut().cap, timeout) = (raised_cap(&request, lane.minute_tokens.get(), halvings), longest);
        }
        if !may_send(&request) {
            return None;
        }
        let call = Call {
            model: &lane.target.model,
            effort: lane.target.effort.as_deref(),
            request: &request,
            quirks: lane.quirks(),
            timeout,
            capture: Capture::Ends,
            stop: &self.stop,
            lag: &self.lag,
        };
        let (core, run, index) = (&self.core, &self.id, lane.index);
        let mut show = |LiveText { at_ms, kind, text }: LiveText<'_>| {
            core.emit(Event::Text { run: run.clone(), lane: index, at_ms, kind, text: text.into() });
        };
        self.announce(lane, probe, round);
        let asked_at = Instant::now();
        let mut sending = pin!(connection.send_within(&call, longest, Some(&mut show)));
        let is_hosted = lane.access.as_ref().is_ok_and(|access| access.provider.parallel() > 1);
        let exchange = tokio::select! {
            biased;
            exchange = &mut sending => exchange,
            () = sleep(HANGING_PING), if probe == Probe::Ping && is_hosted => {
                drop(permit);
                sending.await
            }
        };
        if let Some(allowance) = exchange.allowance {
            lane.host.note_allowance(allowance, asked_at);
        }
        Some(exchange)
    }

    /// How long to wait before trying again; `None` where this attempt stands.
    fn retry(&self, lane: &Lane, probe: Probe, exchange: &Exchange, attempts: &mut Attempts) -> Option<Duration> {
        let failure = exchange.failure.as_ref();
        if let Some(failure) =
            failure.filter(|failure| matches!(failure.cause, Some(Cause::RateLimit | Cause::Loading)))
        {
            if attempts.waits == MOST_WAITS || failure.retry_after.is_some_and(|wait| wait > 2 * LONGEST_WAIT) {
                return None;
            }
            let asked = failure.retry_after.map(|wait| wait.min(LONGEST_WAIT));
            attempts.waits += 1;
            return Some(match failure.cause {
                Some(Cause::Loading) => asked.unwrap_or(LOADING_WAITS[attempts.waits as usize - 1]),
                _ => lane.host.refused(asked, attempts.waits),
            });
        }
        if lane.cap_raised.get() && RAISED_CAP >> attempts.halvings > 1 && failure.is_some_and(may_refuse_cap) {
            attempts.halvings += 1;
            return Some(Duration::ZERO);
        }
        if let Some(quirks) = failure.and_then(|failure| adaptation(failure, lane.quirks())) {
            if attempts.quirks.contains(&quirks) || attempts.quirks.len() as u32 == MOST_ADAPTATIONS {
                return None;
            }
            attempts.quirks.push(lane.quirks.replace(quirks));
            return Some(Duration::ZERO);
        }
        if let Some(Problem::OverMinuteLimit { tokens, .. }) = failure.map(|failure| &failure.problem) {
            let is_new = lane.cap_raised.get() && lane.minute_tokens.replace(Some(tokens.unwrap_or(0))).is_none();
            return is_new.then_some(Duration::ZERO);
        }
        let may_raise = probe != Probe::Ping && self.settings.max_tokens.is_none() && !lane.cap_raised.get();
        let ran_out = failure.is_none_or(|failure| failure.status == Status::Empty) && exchange.reasoned_to_the_cap();
        (may_raise && ran_out).then(|| {
            lane.cap_raised.set(true);
            Duration::ZERO
        })
    }

    /// A repeated id alone proves little, as some servers send a constant one.
    fn repeats_an_answer(&self, exchange: &Exchange) -> bool {
        let mut hasher = DefaultHasher::new();
        (&exchange.response_id, &exchange.reply.answer).hash(&mut hasher);
        exchange.response_id.is_some()
            && exchange.reply.answer.chars().count() >= CACHED_ANSWER_CHARS
            && !self.answers.borrow_mut().insert(hasher.finish())
    }
}
