//! A sweep of agents: each works through the agent race's task, in a conversation of its own.

use crate::{Level, LoadPlan, PrefixCache, Sweep, driver::Driver, stop::Stop};
use serde::{Deserialize, Serialize};
use tokenpace_agent::{Conversation, Options, Script};
use tokenpace_base::{Error, Result, text};
use tokenpace_core::{Batch, Settings};
use tokenpace_measure::{Connection, PromptCut};
use ts_rs::TS;

/// Every level is held against one agent alone, so that one needs more than a single task.
const TASKS_ALONE: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AgentTask {
    /// The tokens of a task's first request.
    pub context: u32,
    pub steps: u32,
    /// For each agent. Null is one, and two for an agent alone.
    pub tasks: Option<u32>,
    /// These stand in for the plan's own. Null is as in the agent race.
    pub max_tokens: Option<u32>,
    pub timeout_s: Option<f64>,
}

impl Default for AgentTask {
    fn default() -> Self {
        let Options { context, steps, .. } = Options::default();
        Self { context, steps, tasks: None, max_tokens: None, timeout_s: None }
    }
}

impl AgentTask {
    pub fn options(&self) -> Options {
        let Self { context, steps, tasks, max_tokens, timeout_s } = *self;
        Options { context, steps, tasks: tasks.unwrap_or(1), max_tokens, timeout_s, ..Options::default() }
    }

    pub(crate) fn settings(&self, warmup: bool) -> Settings {
        let options = self.options();
        Settings {
            warmup,
            max_tokens: Some(options.cap()),
            timeout_s: options.settings().timeout_s,
            ..Settings::default()
        }
    }

    /// The requests of a level.
    pub(crate) fn requests(&self, agents: u32) -> u32 {
        let tasks = self.tasks.unwrap_or(if agents == 1 { TASKS_ALONE } else { 1 });
        agents.saturating_mul(tasks).saturating_mul(self.steps)
    }

    /// A level's requests step by step, each as long as it can become.
    pub(crate) fn batches(&self, level: Batch) -> impl Iterator<Item = Batch> {
        let (options, count) = (self.options(), level.count / self.steps);
        (1..=self.steps).map(move |step| Batch {
            count,
            padded_to: Some(options.input_tokens(step, options.cap())),
            ..level.clone()
        })
    }
}

impl LoadPlan {
    /// The cap on output tokens that was asked for.
    pub fn cap(&self) -> u32 {
        match &self.trace {
            Some(trace) => trace.longest_reply,
            None if self.sweep == Sweep::Agents => self.task.options().cap(),
            None => self.max_tokens,
        }
    }

    pub(crate) fn check_task(&self) -> Result<()> {
        let problem = if !self.prompts.is_empty() || self.input_tokens.is_some() {
            text!(
                "Agents work through a task of their own; leave the prompts and input tokens out, and set its context.",
                "智能体执行自带的任务；请不要指定提示词和输入 token 数，改为设置上下文长度。"
            )
        } else if self.requests.is_some() || self.concurrency.is_some() {
            text!(
                "A level of agents sets its own streams and requests; for a longer one, ask for more tasks or steps.",
                "智能体档位会自行决定并发数和请求数；如需更长，请增加任务数或步数。"
            )
        } else if self.cache == Some(PrefixCache::Cold) {
            text!(
                "An agent's context only grows, so its cache cannot be kept cold.",
                "智能体的上下文只增不减，无法保持冷缓存。"
            )
        } else {
            return self.task.options().check();
        };
        Err(Error::invalid(problem))
    }
}

/// Where in its task a request stood.
#[derive(Clone, Copy)]
pub(crate) struct AgentStep {
    pub number: u32,
    /// Our count of its input.
    pub sent: u32,
    pub cut: Option<PromptCut>,
    /// The time of the task that it finished.
    pub task_ms: Option<f64>,
}

impl Driver {
    /// One agent's share of a level. Trying a failed step again takes the place of a later step.
    pub(crate) async fn work(&self, script: &Script, connection: &Connection, agent: u32) {
        let (agents, requests) = (self.traffic.step.concurrency, self.traffic.step.requests);
        let mut task = None;
        for (done, index) in (0..).zip((agent..requests).step_by(agents as usize)) {
            if done % script.steps() == 0 {
                task = Some((Conversation::new(script), 0.0));
            }
            let Some((conversation, task_ms)) = task.as_mut().filter(|_| self.may_go_on()) else { return };
            let Some(mut finished) = self.exchange(connection, index, &conversation.request, None).await else {
                return;
            };
            let exchange = &finished.exchange;
            let mut step = AgentStep { number: conversation.step, sent: conversation.sent, cut: None, task_ms: None };
            if exchange.failure.is_none() {
                let counted = exchange.usage.input;
                step.cut = conversation.note_count(counted, conversation.looks_cut(counted));
                *task_ms += exchange.reply.chunks.last().map_or(0.0, |chunk| chunk.at_ms);
                step.task_ms = (!conversation.advance(&exchange.reply, exchange.turn())).then_some(*task_ms);
            }
            finished.step = Some(step);
            self.hand_over(finished);
        }
    }
}

impl Level {
    /// A task that one agent alone has no room for will fit no better beside others.
    pub(crate) fn task_too_long(&self) -> Option<Stop> {
        let lacks_room = self.prompt_cut.is_some() || (self.too_long > 0 && self.task_ms().is_none());
        (self.agents.is_some() && self.level == 1.0 && lacks_room).then_some(Stop::TaskTooLong)
    }
}
