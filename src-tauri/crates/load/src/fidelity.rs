//! Whether the server got, and did, the work that was asked of it.

use crate::{Level, LoadPlan, ModelSweep, trace::span};
use tokenpace_base::{Text, Unit, text};
use tokenpace_measure::Sample;
use tokenpace_stats::{mean, percentile_of_sorted};

/// Replies that reach this share of their planned length, on average, made the planned load.
const NEARLY_FULL: f64 = 0.95;
/// A cache that serves less than this share of what it could is worth a word.
const LITTLE_CACHED: f64 = 0.5;
/// Of a trace that shares less than this, a cache cannot change much.
const LITTLE_SHARED: f64 = 0.05;

/// Requests must keep coming for this many replies' time to make a steady load.
const STEADY_REPLIES: f64 = 5.0;

/// The length that a reply is to have.
#[derive(Clone, Copy)]
pub(crate) struct FixedReply {
    pub tokens: u32,
    /// False where the server takes no field for that.
    pub is_forced: bool,
}

/// The first-token times of prompts of different lengths, each with the tokens that no cache held.
#[derive(Default)]
pub(crate) struct Prefills(Vec<(f64, f64)>);

impl Prefills {
    pub fn add(&mut self, sample: &Sample, sent: u32) {
        let new = sample.input_tokens.unwrap_or(sent).saturating_sub(sample.cached_tokens.unwrap_or(0));
        self.0.extend(sample.ttft_ms.map(|ms| (f64::from(new.max(1)), ms)));
    }

    pub fn mean_tokens(&self) -> Option<f64> {
        mean(&self.0.iter().map(|(tokens, _)| *tokens).collect::<Vec<_>>())
    }

    /// A long prompt is slower than a short one without having waited, but at most in proportion to its length.
    pub fn unqueued_ttft_ms(&mut self) -> Option<f64> {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        let long = percentile_of_sorted(&self.0.iter().map(|(tokens, _)| *tokens).collect::<Vec<_>>(), 0.9)?;
        self.0.iter().map(|(tokens, ms)| ms * (long / tokens).max(1.0)).reduce(f64::min)
    }
}

impl ModelSweep {
    fn with_short_replies(&self) -> Option<(&Level, f64, f64)> {
        let mut lengths = self.levels.iter().filter_map(|it| Some((it, it.output_tokens?, it.planned_output_tokens?)));
        lengths.find(|(_, got, planned)| *got < NEARLY_FULL * planned)
    }

    /// For the verdict, which would flatter without it.
    pub(crate) fn shortfall(&self) -> Option<Text> {
        self.with_short_replies().map(|_| {
            text!(
                "Replies were shorter than planned, so the server did less work than was asked.",
                "回复比计划的短，服务器的实际工作量少于所请求的。"
            )
        })
    }

    pub(crate) fn fidelity_notes(&self, plan: &LoadPlan) -> impl Iterator<Item = Text> + use<> {
        [self.unfixed_replies(plan), self.past_context(plan), self.unshared(plan), self.mere_burst(plan)]
            .into_iter()
            .flatten()
    }

    fn unfixed_replies(&self, plan: &LoadPlan) -> Option<Text> {
        let (level, got, planned) = self.with_short_replies()?;
        let at = plan.sweep.describe(level.level);
        let why = if level.unforced {
            text!(
                "This server does not take ignore_eos and min_tokens, so the model stopped where it chose.",
                "该服务器不接受 ignore_eos 和 min_tokens，模型自行决定何时结束。"
            )
        } else {
            text!(
                "The server ignored ignore_eos, or its context or the time limit ended them.",
                "服务器忽略了 ignore_eos，或者回复因上下文长度或时限而结束。"
            )
        };
        let lengths = text!(
            "At {at} replies averaged {got:.0} tokens of the {planned:.0} planned, and the figures are of those.",
            "在 {at}时，回复平均 {got:.0} 个 token，计划为 {planned:.0} 个；各项数据以实际回复为准。"
        );
        Some(lengths.then(why).then(text!(
            "llama.cpp, vLLM and SGLang can fix a reply's length over chat completions.",
            "llama.cpp、vLLM 和 SGLang 的 Chat Completions 接口可以固定回复长度。"
        )))
    }

    fn past_context(&self, plan: &LoadPlan) -> Option<Text> {
        let count = self.levels.iter().map(|level| level.too_long).max().filter(|count| *count > 0)?;
        let longest = plan.trace.as_ref()?.longest_prompt;
        Some(text!(
            "Requests that did not fit the model's context count as failures: {count}. The trace's longest prompt has {longest} tokens. Raise the context size, or cut the trace's prompts (--input-tokens).",
            "超出模型上下文长度的请求计为失败：{count} 个。流量记录中最长的提示词有 {longest} 个 token。请增大上下文长度，或截短提示词（--input-tokens）。"
        ))
    }

    fn mere_burst(&self, plan: &LoadPlan) -> Option<Text> {
        let (seconds, lowest) = (plan.trace.as_ref()?.seconds, self.levels.first()?);
        let reply_s = (lowest.latency_ms.p50? - lowest.usual_queue_ms()?) / 1e3;
        // A speed that the server failed at, or waited at, is too much in the long run too.
        let coped = |level: &&Level| Some(level.level) <= self.carries;
        let level = self.levels.iter().filter(coped).find(|level| seconds / level.level < STEADY_REPLIES * reply_s)?;
        let (at, time) = (plan.sweep.describe(level.level), span(seconds / level.level));
        Some(text!(
            "At {at} all requests came within {time}, too short for a queue to build, so the server may carry less for long. Replay more of the trace.",
            "在 {at}时，所有请求都在 {time}内到达，来不及形成排队，服务器长时间能承载的量可能更低。请回放更长的记录。"
        ))
    }

    fn unshared(&self, plan: &LoadPlan) -> Option<Text> {
        let shared = plan.trace.as_ref()?.shared_share();
        let is_sound = |level: &&Level| level.is_whole() && level.errors == 0 && level.prompt_cut.is_none();
        let level = self.levels.iter().find(is_sound).filter(|_| plan.is_warm() && shared >= LITTLE_SHARED)?;
        let could = Unit::Share.format(shared);
        match level.cached_share() {
            None => Some(text!(
                "A cache could serve {could} of the prompt tokens, but the server does not report cached tokens; compare with a cold sweep.",
                "缓存最多可命中 {could} 的提示词 token，但服务器不报告命中数；请与冷缓存扫描对比。"
            )),
            Some(cached) if cached < LITTLE_CACHED * shared => {
                let did = Unit::Share.format(cached);
                Some(text!(
                    "A cache could serve {could} of the prompt tokens, and the server's served {did}. It is off or too small, or caches only when asked, as Claude does.",
                    "缓存最多可命中 {could} 的提示词 token，服务器实际命中 {did}。其缓存未开启或太小，或像 Claude 那样只在请求指明时才缓存。"
                ))
            }
            Some(_) => None,
        }
    }
}

impl Level {
    /// The least that the median request waited before the server took it up.
    pub(crate) fn usual_queue_ms(&self) -> Option<f64> {
        Some((self.ttft_ms.p50? - self.unqueued_ttft_ms.or(self.fastest_ttft_ms)?).max(0.0))
    }

    pub(crate) fn cached_share(&self) -> Option<f64> {
        Some(self.cached_tokens? / self.input_tokens.filter(|tokens| *tokens > 0.0)?)
    }
}
