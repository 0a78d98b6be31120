//! The size of a race, and what its ranking values.

use serde::{Deserialize, Serialize};
use tokenpace_base::{Error, Result, Text, Unit, text};
use tokenpace_core::{Core, Settings, Turns};
use tokenpace_cost::Budget;
use ts_rs::TS;

/// What each step asks the model to write.
pub const ASKED_TOKENS: u32 = 200;
const RESULT_TOKENS: u32 = 900;
/// Room for some reasoning, while a whole task of 20k still fits a window of 32k.
const DEFAULT_CAP: u32 = 2048;
/// The tools and the instructions alone take two thirds of this.
const LEAST_CONTEXT: u32 = 1500;
const MOST_CONTEXT: u32 = 1_000_000;
const MOST_STEPS: u32 = 50;
const MOST_TASKS: u32 = 30;
const MOST_HOUR_WORTH: f64 = 1e6;
/// A home server may read a prompt this slowly.
const SLOWEST_TOKENS_PER_S: f64 = 200.0;
const LEAST_TIMEOUT_S: f64 = 120.0;
pub(crate) const HOUR_WORTH: &str = "agent.hour_worth";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "RaceOptions")]
pub struct Options {
    /// The tokens of a task's first request.
    pub context: u32,
    pub steps: u32,
    pub tasks: u32,
    /// What an hour of waiting is worth, in US dollars.
    pub hour_worth: f64,
    pub max_cost: Option<f64>,
    /// Null is 2,048, which a model that reasons past it gets raised.
    pub max_tokens: Option<u32>,
    /// Null grows with the context.
    pub timeout_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub take_turns: Option<Turns>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            context: 20_000,
            steps: 8,
            tasks: 3,
            hour_worth: 10.0,
            max_cost: None,
            max_tokens: None,
            timeout_s: None,
            take_turns: None,
        }
    }
}

impl Options {
    /// Enough to show that the cache and tool calls work.
    pub fn small() -> Self {
        Self { context: 4000, steps: 3, tasks: 1, ..Self::default() }
    }

    /// One call, and one reply to its result, within a context of 16,000 tokens.
    pub fn round_trip() -> Self {
        Self { context: 12_000, steps: 2, tasks: 1, ..Self::default() }
    }

    pub fn check(&self) -> Result<()> {
        self.max_cost.map(Budget::new).transpose()?;
        let problem = if !(LEAST_CONTEXT..=MOST_CONTEXT).contains(&self.context) {
            text!(
                "The context must be from {LEAST_CONTEXT} to {MOST_CONTEXT} tokens.",
                "上下文必须在 {LEAST_CONTEXT} 到 {MOST_CONTEXT} 个 token 之间。"
            )
        } else if !(2..=MOST_STEPS).contains(&self.steps) {
            text!("A task must have from 2 to {MOST_STEPS} steps.", "每个任务的步数必须在 2 到 {MOST_STEPS} 之间。")
        } else if !(1..=MOST_TASKS).contains(&self.tasks) {
            text!("The number of tasks must be from 1 to {MOST_TASKS}.", "任务数必须在 1 到 {MOST_TASKS} 之间。")
        } else if !(0.0..=MOST_HOUR_WORTH).contains(&self.hour_worth) {
            text!(
                "An hour of waiting must be worth from 0 to {MOST_HOUR_WORTH} US dollars.",
                "一小时等待的价值必须在 0 到 {MOST_HOUR_WORTH} 美元之间。"
            )
        } else {
            return self.settings().checked().map(drop);
        };
        Err(Error::invalid(problem))
    }

    pub fn settings(&self) -> Settings {
        let timeout_s = self.timeout_s.unwrap_or(LEAST_TIMEOUT_S + f64::from(self.context) / SLOWEST_TOKENS_PER_S);
        Settings {
            rounds: self.steps,
            warmup: false,
            max_tokens: self.max_tokens,
            timeout_s: Some(timeout_s),
            take_turns: self.take_turns.unwrap_or_default(),
            ..Settings::default()
        }
    }

    pub fn requests_per_model(&self) -> u32 {
        self.steps.saturating_mul(self.tasks)
    }

    pub fn size(&self) -> Text {
        let (tasks, steps) = (self.tasks, self.steps);
        let (context, plural) = (Unit::Count.format(self.context.into()), if tasks == 1 { "" } else { "s" });
        text!(
            "{tasks} task{plural} of {steps} steps, from {context} tokens",
            "{tasks} 个任务，每个 {steps} 步，起始上下文 {context} 个 token"
        )
    }

    pub fn cap(&self) -> u32 {
        self.max_tokens.unwrap_or(DEFAULT_CAP)
    }

    /// Less for a tiny context, which would otherwise be too little of each request for its cache to show.
    pub(crate) fn result_tokens(&self) -> u32 {
        RESULT_TOKENS.min(self.context / 4)
    }

    /// The input of a step, from 1, if each reply before it has `reply` tokens.
    pub fn input_tokens(&self, step: u32, reply: u32) -> u32 {
        self.context + (step - 1) * (self.result_tokens() + reply)
    }
}

/// As the user last set it.
pub fn hour_worth(core: &Core) -> Result<f64> {
    let chosen = core.setting(HOUR_WORTH)?.as_f64().filter(|worth| (0.0..=MOST_HOUR_WORTH).contains(worth));
    Ok(chosen.unwrap_or(Options::default().hour_worth))
}
