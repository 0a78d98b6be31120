//! The tool loop: one task on one model.

use crate::conversation::CHARS_PER_TOKEN;
use crate::ending::{mentions, refusal};
use crate::options::ASKED_TOKENS;
use crate::{Bill, Call, Conversation, Ending, Script, Step, Trace};
use jiff::Timestamp;
use std::time::Duration;
use tokenpace_core::{Batch, Lane, Measured, Runner};
use tokenpace_cost::{Gate, Tokens};
use tokenpace_measure::{Cause, Flag, Probe, Problem, Request, Role, Sample, Status, Tool};

/// Before each new attempt at a step, as the vendors' own clients pause.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(1)];
/// The most tokens that a server may count for each of ours, until it has shown how it counts.
const UNKNOWN_THRIFT: f64 = 1.5;
const THRIFT_MARGIN: f64 = 1.1;
/// A reply that has written so much when it is cut short has only itself to blame.
const RAMBLING_TOKENS: u32 = 4 * ASKED_TOKENS;
const PING_INPUT: u32 = 2000;
/// A server that names one of these refuses what was sent back, and not its length.
const HANDED_BACK: [&str; 6] = ["tool", "function", "reasoning", "thinking", "signature", "role"];

struct Task<'a> {
    runner: &'a Runner,
    lane: &'a Lane,
    script: &'a Script,
    gate: &'a Gate<'a>,
    conversation: Conversation<'a>,
    /// The most that the server may make of each of our tokens.
    thrift: f64,
}

/// Runs the script once, from a cold cache. Its steps are stored as the rounds from `first_round` on.
pub async fn run_task(runner: &Runner, lane: &Lane, script: &Script, first_round: u32, gate: &Gate<'_>) -> Trace {
    let options = &script.options;
    let (conversation, mut steps) = (Conversation::new(script), Vec::new());
    let mut task = Task { runner, lane, script, gate, conversation, thrift: UNKNOWN_THRIFT };
    for number in 1..=options.steps {
        let mut step = Step { task: first_round / options.steps + 1, number, ..Step::default() };
        let measured = match task.attempt(&mut step, first_round + number - 1).await {
            Ok(measured) => measured,
            Err(ending) => {
                steps.extend(matches!(ending, Some(Ending::Failed { .. })).then_some(step));
                return Trace { steps, ending };
            }
        };
        if let Some(counted) = measured.sample.input_tokens {
            task.thrift = (f64::from(counted) / f64::from(task.conversation.sent)).max(1.0) * THRIFT_MARGIN;
        }
        let counted = step.bill().filter(|bill| !bill.is_estimate).map(|bill| bill.input);
        steps.push(step);
        if let Some(cut) = task.conversation.note_count(counted, measured.sample.prompt_cut.is_some()) {
            return Trace { steps, ending: Some(Ending::PromptCut { cut }) };
        }
        task.conversation.advance(&measured.reply, measured.turn);
    }
    Trace { steps, ending: None }
}

/// Asks for one word, and gives whether it came.
pub(crate) async fn ping(runner: &Runner, lane: &Lane, gate: &Gate<'_>, tools: &[Tool]) -> bool {
    let request = Request { tools: tools.to_vec(), ..Batch::ping(&runner.settings).request(0).clone() };
    lane.plan_one_more();
    let sent = gate.send(runner, lane, (Probe::Ping, 0), &request, &at_most(PING_INPUT)).await;
    sent.measured.is_some_and(|measured| measured.sample.is_ok())
}

/// `input` is the most tokens that the server is likely to count, and it may write them all to its cache.
fn at_most(input: u32) -> impl Fn(&Request) -> Tokens {
    move |request| Tokens { input, cache_write: input, output: request.cap, ..Tokens::default() }
}

impl Task<'_> {
    /// Fills in `step`, trying again as an agent would. The error is `None` where the run was stopped.
    async fn attempt(&mut self, step: &mut Step, round: u32) -> Result<Measured, Option<Ending>> {
        let (mut pauses, mut was_refused) = (PAUSES.into_iter(), false);
        loop {
            let measured = self.send(step, round).await?;
            let sample = &measured.sample.sample;
            if let Some(call) = self.call_of(&measured) {
                note_reply(step, &measured, call);
                return Ok(measured);
            }
            let Some(problem) = sample.problem.as_deref().filter(|problem| **problem != Problem::Stopped) else {
                return Err(None);
            };
            // A refusal must come twice, unless it says that the prompt is too long.
            let is_too_long = matches!(problem, Problem::PromptTooLong { .. }) || sample.status == Status::Http(413);
            if let Some(said) = refusal(sample) {
                if is_too_long {
                    return Err(Some(Ending::PromptRefused { sent: self.conversation.sent, said: said.into() }));
                } else if was_refused || self.lane.has_ended() {
                    return Err(Some(
                        self.what_is_refused(said).await.unwrap_or(Ending::Failed { problem: problem.clone() }),
                    ));
                }
                was_refused = true;
            }
            // The computer's own sleep is no fault of the model's.
            if *problem != Problem::Suspended {
                step.failures += 1;
                step.lost_ms += ms_between(sample.started_at, Timestamp::now());
            }
            let Some(pause) = pauses.next().filter(|_| !self.lane.has_ended()) else {
                return Err(Some(Ending::Failed { problem: problem.clone() }));
            };
            step.lost_ms += pause.as_secs_f64() * 1e3;
            self.lane.plan_one_more();
            self.runner.stop.run_until_cancelled(tokio::time::sleep(pause)).await.ok_or(None)?;
        }
    }

    /// Sends the request, and books its attempts.
    async fn send(&mut self, step: &mut Step, round: u32) -> Result<Measured, Option<Ending>> {
        let most_input = (f64::from(self.conversation.sent) * self.thrift) as u32;
        loop {
            let sent = self
                .gate
                .send(self.runner, self.lane, (Probe::Step, round), &self.conversation.request, &at_most(most_input))
                .await;
            let measured = sent.measured.ok_or(sent.was_denied.then_some(Ending::SpendingCap))?;
            // The runner's other retries only learn what the model needs, which an agent would know.
            let is_put_off = |sample: &&Sample| matches!(sample.cause, Some(Cause::RateLimit | Cause::Loading));
            step.failures += sent.earlier.iter().filter(is_put_off).count() as u32;
            step.lost_ms += measured.put_off_ms;
            let was_warmed = sent.earlier.iter().any(|sample| matches!(sample.status, Status::Ok | Status::Empty));
            if step.number == 1 && was_warmed && measured.sample.is_ok() {
                // The attempt that ran into our cap filled the cache, and a first step must be cold.
                self.conversation = Conversation::new(self.script);
                self.lane.plan_one_more();
                continue;
            }
            let billed = sent.earlier.iter().filter(is_put_off).chain([&measured.sample.sample]);
            step.bills.extend(billed.filter_map(|sample| Bill::of(sample, self.conversation.sent)));
            return Ok(measured);
        }
    }

    /// `None` where the request failed through no fault of the model's call.
    fn call_of(&self, measured: &Measured) -> Option<Call> {
        match measured.sample.status {
            _ if measured.botched_call => Some(Call::NotJson),
            Status::Ok | Status::Empty => Some(self.script.toolbox.judge(&measured.reply.tool_calls)),
            _ => None,
        }
    }

    /// `None` where the server takes no request at all.
    async fn what_is_refused(&self, said: &str) -> Option<Ending> {
        let results = self.conversation.request.turns.iter().filter(|turn| turn.role == Role::Tool).count();
        let is_first_result = results == 1 && self.conversation.request.turns.last()?.role == Role::Tool;
        let too_long = Ending::PromptRefused { sent: self.conversation.sent, said: said.into() };
        let no_tools = Ending::ToolsRefused { said: said.into() };
        if is_first_result || (results > 0 && mentions(said, &HANDED_BACK)) {
            Some(Ending::ToolResultRefused { said: said.into() })
        } else if self.conversation.request.turns.len() > 1 {
            Some(too_long)
        } else if mentions(said, &["tool", "function"]) {
            Some(no_tools)
        } else if ping(self.runner, self.lane, self.gate, &self.script.tools).await {
            Some(too_long)
        } else {
            ping(self.runner, self.lane, self.gate, &[]).await.then_some(no_tools)
        }
    }
}

fn note_reply(step: &mut Step, Measured { sample, phases, .. }: &Measured, call: Call) {
    step.call = Some(call);
    step.written_tokens = sample.answer_chars.unwrap_or(0) / CHARS_PER_TOKEN;
    step.is_cut_short = call != Call::Valid && sample.has(Flag::Truncated) && step.written_tokens < RAMBLING_TOKENS;
    match phases {
        Some(phases) => {
            (step.waiting_ms, step.reasoning_ms, step.writing_ms) =
                (phases.waiting_ms, phases.reasoning_ms, phases.writing_ms);
            step.whole = phases.whole;
            step.first_token_ms = (step.bills.len() == 1).then_some(phases.waiting_ms);
        }
        None => (step.waiting_ms, step.whole) = (ms_between(sample.started_at, Timestamp::now()), true),
    }
}

fn ms_between(from: Timestamp, to: Timestamp) -> f64 {
    to.duration_since(from).as_millis_f64().max(0.0)
}
