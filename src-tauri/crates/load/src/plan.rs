//! What a sweep is asked to do, and the limits on that.

use crate::{AgentTask, Target, Trace, limits::within, typed::level_words};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::{Batch, Prompt, Settings, Workload};
use ts_rs::TS;

const MOST_STREAMS: u32 = 16_384;
pub(crate) const MOST_REQUESTS: u32 = 1_000_000;
const MOST_LEVELS: usize = 200;
const SHORTEST_PROMPT: u32 = 32;
pub(crate) const LONGEST_PROMPT: u32 = 1_000_000;
/// Prompts that are on their way are held in memory.
const MOST_TOKENS_IN_FLIGHT: u64 = 200_000_000;
const RATE_IN_FLIGHT: u32 = 1024;
const TOKENS_A_TURN: u32 = 500;
/// The fewest requests that can show a 95 % target to be missed by one of them.
const LEAST_REQUESTS: u32 = 20;
/// How often a search narrows the gap between two levels.
pub(crate) const MOST_HALVINGS: usize = 8;

/// What grows from level to level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Sweep {
    /// Streams at once; each starts its next request when its last has ended.
    #[default]
    Concurrency,
    /// Requests a second, however many are still running.
    Rate,
    /// How many times faster than it was recorded a trace is replayed.
    Trace,
    /// The prompt's length in tokens.
    Context,
    /// The turns of a conversation.
    Conversation,
    /// Agents at once; each works through a task, step by step.
    Agents,
}

impl Sweep {
    /// The name of the quantity that grows.
    pub fn title(self) -> Text {
        match self {
            Self::Concurrency => text!("Streams", "并发数"),
            Self::Rate => text!("Requests/s", "请求/秒"),
            Self::Trace => text!("Trace speed", "回放倍速"),
            Self::Context => text!("Prompt tokens", "提示词 token"),
            Self::Conversation => text!("Turn", "轮次"),
            Self::Agents => text!("Agents", "智能体数"),
        }
    }

    pub fn describe(self, level: f64) -> Text {
        let s = if level == 1.0 { "" } else { "s" };
        match self {
            Self::Concurrency => text!("{level} stream{s}", "{level} 路并发"),
            Self::Rate => text!("{level} request{s}/s", "每秒 {level} 个请求"),
            Self::Trace => text!("{level}× the trace's speed", "{level} 倍速"),
            Self::Context => text!("{level} prompt tokens", "{level} 个 token 的输入"),
            Self::Conversation => text!("turn {level}", "第 {level} 轮"),
            Self::Agents => text!("{level} agent{s}", "{level} 个智能体"),
        }
    }

    /// Whether a level whose prompts do not fit is one that the model cannot do.
    pub(crate) fn is_about_length(self) -> bool {
        self == Self::Context || self.grows_conversations()
    }

    fn grows_conversations(self) -> bool {
        matches!(self, Self::Conversation | Self::Agents)
    }

    pub(crate) fn is_of_load(self) -> bool {
        matches!(self, Self::Concurrency | Self::Rate | Self::Trace | Self::Agents)
    }

    /// Whether requests start at set times, however many are still running.
    pub(crate) fn is_paced(self) -> bool {
        matches!(self, Self::Rate | Self::Trace)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Arrivals {
    #[default]
    Poisson,
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PrefixCache {
    Cold,
    Warm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct LoadPlan {
    pub sweep: Sweep,
    /// As typed: `1,8,64` or `1k 32k`, or a conversation's number of turns. Empty for the usual ones.
    pub levels: String,
    /// Requests a level; in a conversation sweep, the number of conversations.
    pub requests: Option<u32>,
    /// How long a level goes on starting requests, unless `requests` ends it first.
    pub duration_s: Option<f64>,
    pub trace: Option<Trace>,
    /// Streams at once in a sweep over something else; in a rate sweep, the most that are allowed.
    pub concurrency: Option<u32>,
    pub arrivals: Arrivals,
    /// Pads each prompt, or each turn, to about this length.
    pub input_tokens: Option<u32>,
    /// Used in turn. Empty for the `stream` probe's prompt.
    pub prompts: Vec<Prompt>,
    pub max_tokens: u32,
    /// With these, each request's length is drawn from here up to `input_tokens`, and up to `max_tokens`.
    pub least_input_tokens: Option<u32>,
    pub least_output_tokens: Option<u32>,
    pub seed: u32,
    /// Asks the server to write each reply to its cap.
    pub fixed_replies: bool,
    pub timeout_s: f64,
    /// By default cold, except in a conversation.
    pub cache: Option<PrefixCache>,
    pub burst: bool,
    pub warm_up: bool,
    pub target: Option<Target>,
    /// Climbs until the target is missed, then narrows down the most load that meets it.
    pub search: bool,
    /// US dollars.
    pub max_cost: Option<f64>,
    /// What each agent does, in a sweep of agents.
    pub task: AgentTask,
}

impl Default for LoadPlan {
    fn default() -> Self {
        Self {
            sweep: Sweep::default(),
            levels: String::new(),
            requests: None,
            duration_s: None,
            trace: None,
            concurrency: None,
            arrivals: Arrivals::default(),
            input_tokens: None,
            prompts: Vec::new(),
            max_tokens: 256,
            least_input_tokens: None,
            least_output_tokens: None,
            seed: 1,
            fixed_replies: false,
            timeout_s: 120.0,
            cache: None,
            burst: false,
            warm_up: true,
            target: None,
            search: false,
            max_cost: None,
            task: AgentTask::default(),
        }
    }
}

/// One level, ready to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub level: f64,
    pub concurrency: u32,
    pub requests: u32,
    pub rate: Option<f64>,
    /// Its streams start no request after this time.
    pub lasts: Option<Duration>,
    /// The length that a new prompt is padded to.
    pub padded_to: Option<u32>,
    /// Its requests continue conversations.
    pub is_turn: bool,
}

impl LoadPlan {
    /// The levels in rising order. Fails if anything in the plan cannot be run.
    pub fn ladder(&self) -> Result<Vec<f64>> {
        let typed = if self.levels.trim().is_empty() { self.usual_levels() } else { &self.levels };
        let words = level_words(typed, (self.sweep == Sweep::Context).then_some(SHORTEST_PROMPT));
        let mut levels = words.iter().map(|word| self.level(word)).collect::<Result<Vec<_>>>()?;
        // Only an agent alone shows what a step takes with no queue and the whole cache.
        levels.extend((self.sweep == Sweep::Agents && !levels.is_empty()).then_some(1.0));
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        within(levels.len() as f64, 1.0, MOST_LEVELS as f64, text!("The number of levels", "档位数量"))?;
        let highest = levels[levels.len() - 1];
        self.check_shape(&levels)?;
        self.check(highest)?;
        Ok(match self.sweep {
            Sweep::Conversation => (1..=highest as u32).map(f64::from).collect(),
            _ => levels,
        })
    }

    pub(crate) fn usual_levels(&self) -> &'static str {
        match (self.sweep, self.search) {
            (Sweep::Concurrency, false) => "1,2,4,8,16",
            (Sweep::Agents, false) => "1,2,4,8",
            (Sweep::Concurrency | Sweep::Agents, true) => "1,2,4,8,16,32,64,128,256",
            (Sweep::Rate, false) => "1,2,4,8",
            (Sweep::Rate, true) => "0.5,1,2,4,8,16,32,64",
            (Sweep::Trace, false) => "1",
            (Sweep::Trace, true) => "1,2,4,8,16,32,64",
            (Sweep::Context, _) => "1k,2k,4k,8k,16k,32k",
            (Sweep::Conversation, _) => "10",
        }
    }

    fn level(&self, word: &str) -> Result<f64> {
        let bare = if self.sweep == Sweep::Trace { word.trim_end_matches(['x', 'X', '×']) } else { word };
        let level = tokenpace_base::read_size(bare).map(|size| (size * 1e6).round() / 1e6);
        let level = level.filter(|level| self.sweep.is_paced() || level.fract() == 0.0).ok_or_else(|| {
            let usual = self.usual_levels();
            Error::invalid(text!(
                "{word:?} is not a level; write them like {usual}.",
                "{word:?} 不是有效的档位；请写成 {usual} 的形式。"
            ))
        })?;
        match self.sweep {
            Sweep::Concurrency => within(level, 1.0, MOST_STREAMS, text!("Concurrency", "并发数")),
            Sweep::Agents => within(level, 1.0, MOST_STREAMS, text!("The number of agents", "智能体数")),
            Sweep::Rate => within(level, 0.001, 100_000, text!("A request rate", "请求速率")),
            Sweep::Trace => within(level, 0.001, 100_000, text!("A trace's speed", "回放倍速")),
            Sweep::Context => {
                within(level, SHORTEST_PROMPT.into(), LONGEST_PROMPT, text!("A prompt's length", "提示词长度"))
            }
            Sweep::Conversation => within(level, 1.0, MOST_LEVELS as f64, text!("The number of turns", "对话轮数")),
        }?;
        Ok(level)
    }

    fn check(&self, highest: f64) -> Result<()> {
        if self.sweep == Sweep::Agents {
            self.check_task()?;
        }
        self.settings().checked()?;
        let step = self.step(highest);
        within(step.requests, 1.0, MOST_REQUESTS, text!("The number of requests", "请求数"))?;
        within(step.concurrency, 1.0, MOST_STREAMS, text!("Concurrency", "并发数"))?;
        within(step.padded_to.unwrap_or(1), 1.0, LONGEST_PROMPT, text!("A prompt's length", "提示词长度"))?;
        self.target.as_ref().map_or(Ok(()), Target::check)?;
        let held = match self.sweep {
            Sweep::Conversation => u64::from(step.requests) * highest as u64,
            _ => u64::from(step.concurrency.min(step.requests)),
        };
        let problem = if held * u64::from(step.padded_to.unwrap_or(0)) > MOST_TOKENS_IN_FLIGHT {
            text!(
                "That is more than {MOST_TOKENS_IN_FLIGHT} prompt tokens at once; use fewer streams or shorter prompts.",
                "同时在途的提示词超过 {MOST_TOKENS_IN_FLIGHT} 个 token；请减少并发或缩短提示词。"
            )
        } else if !self.sweep.is_paced() && step.requests < step.concurrency {
            let (requests, streams) = (step.requests, step.concurrency);
            text!(
                "{requests} requests cannot keep {streams} streams busy; ask for at least {streams} a level.",
                "{requests} 个请求无法占满 {streams} 路并发；每档请至少发送 {streams} 个。"
            )
        } else if self.search && (self.target.is_none() || !self.sweep.is_of_load()) {
            text!(
                "A search needs a target, and a sweep over concurrency, request rate, agents or a trace's speed.",
                "搜索需要设定目标，并且只适用于并发、请求速率、智能体或流量回放扫描。"
            )
        } else if self.sweep == Sweep::Context && self.input_tokens.is_some() {
            text!(
                "A context sweep sets the prompt's length itself; leave the input tokens out.",
                "上下文扫描会自行设定提示词长度；请不要再指定输入 token 数。"
            )
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem))
    }

    pub(crate) fn step(&self, level: f64) -> Step {
        let streams = self.concurrency.unwrap_or(1);
        let (concurrency, requests, padded_to) = match self.sweep {
            Sweep::Concurrency => (level as u32, LEAST_REQUESTS.max(4 * level as u32), self.input_tokens),
            Sweep::Rate => {
                let twenty_seconds = ((20.0 * level) as u32).clamp(LEAST_REQUESTS, MOST_REQUESTS);
                let in_time = self.duration_s.map(|seconds| ((seconds * level).round() as u32).max(1));
                (self.concurrency.unwrap_or(RATE_IN_FLIGHT), in_time.unwrap_or(twenty_seconds), self.input_tokens)
            }
            Sweep::Trace => {
                (self.concurrency.unwrap_or(RATE_IN_FLIGHT), self.trace.as_ref().map_or(0, |it| it.requests), None)
            }
            Sweep::Agents => (level as u32, self.task.requests(level as u32), Some(self.task.context)),
            Sweep::Context => (streams, streams.saturating_mul(3), Some(level as u32)),
            Sweep::Conversation => (streams, streams, self.input_tokens.or(Some(TOKENS_A_TURN))),
        };
        let rate = self.trace.as_ref().map(|trace| trace.rate(level)).or(self.sweep.is_paced().then_some(level));
        let lasts = self.streams_last();
        let requests = match self.requests {
            None if lasts.is_some() => MOST_REQUESTS,
            Some(most) if self.duration_s.is_some() && rate.is_some() => most.min(requests),
            asked => asked.unwrap_or(requests),
        };
        // Nobody knows beforehand how high a search will climb.
        let least = if self.search && rate.is_none() { concurrency } else { 0 };
        Step {
            level,
            concurrency,
            requests: requests.max(least),
            rate,
            lasts,
            padded_to,
            is_turn: self.sweep == Sweep::Conversation,
        }
    }

    /// A search is taken to narrow down at its highest level.
    pub(crate) fn most_levels(&self) -> Result<Vec<f64>> {
        let mut levels = self.ladder()?;
        if let Some(&highest) = levels.last().filter(|_| self.search) {
            let by_whole_steps = if self.sweep.is_paced() { usize::MAX } else { highest.log2().ceil() as usize };
            levels.extend(std::iter::repeat_n(highest, MOST_HALVINGS.min(by_whole_steps)));
        }
        Ok(levels)
    }

    /// The most that one model can be sent.
    pub fn workload(&self) -> Result<Workload> {
        let (levels, settings) = (self.most_levels()?, self.settings());
        let (one, mut batches) = (Batch::load(&settings), Vec::new());
        batches.extend(self.warm_up.then(|| Batch::ping(&settings)));
        batches.extend(self.trial().map(|trial| Batch::load(&trial.settings())));
        for (round, level) in (1..).zip(levels) {
            let batch = self.batch(&one, &self.step(level), round);
            batches.extend(self.primes().then(|| Batch { round: 0, count: 1, ..batch.clone() }));
            match self.sweep {
                Sweep::Agents => batches.extend(self.task.batches(batch)),
                _ => batches.push(batch),
            }
        }
        Ok(batches.into_iter().collect())
    }

    /// A level's requests, which share the prompts of `one`.
    pub(crate) fn batch(&self, one: &Batch, step: &Step, round: u32) -> Batch {
        let earlier_turns = if step.is_turn { step.level as u32 - 1 } else { 0 };
        Batch { round, count: step.requests, padded_to: step.padded_to, earlier_turns, ..one.clone() }
    }

    pub(crate) fn settings(&self) -> Settings {
        if self.sweep == Sweep::Agents {
            return self.task.settings(self.warm_up);
        }
        Settings {
            warmup: self.warm_up,
            max_tokens: Some(self.cap()),
            timeout_s: Some(self.timeout_s),
            prompts: self.prompts.clone(),
            ..Settings::default()
        }
    }

    pub fn is_warm(&self) -> bool {
        let shares_prefixes = self.trace.as_ref().is_some_and(|trace| trace.shared_tokens > 0);
        self.cache.map_or(self.sweep.grows_conversations() || shares_prefixes, |cache| cache == PrefixCache::Warm)
    }

    /// Whether an unmeasured request fills the prefix cache before each level.
    pub(crate) fn primes(&self) -> bool {
        self.warm_up && self.is_warm() && !self.sweep.grows_conversations() && self.sweep != Sweep::Trace
    }
}
