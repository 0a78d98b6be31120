//! What a model's levels say, in sentences.

use crate::{Level, LoadPlan, ModelSweep, Sweep, Sweeps, capacity, knee};
use tokenpace_charts::Unit;
use tokenpace_measure::{Text, text};

/// A server that counts less than this share of a padded prompt has dropped the rest.
const LEAST_COUNTED_SHARE: f64 = 0.7;
const NOTICEABLE_QUEUE_MS: f64 = 50.0;

impl Sweep {
    /// The name of the quantity that grows.
    pub fn title(self) -> Text {
        match self {
            Self::Concurrency => text!("Streams", "并发数"),
            Self::Rate => text!("Requests/s", "请求/秒"),
            Self::Context => text!("Prompt tokens", "提示词 token"),
            Self::Conversation => text!("Turn", "轮次"),
        }
    }

    pub fn describe(self, level: f64) -> Text {
        let s = if level == 1.0 { "" } else { "s" };
        match self {
            Self::Concurrency => text!("{level} stream{s}", "{level} 路并发"),
            Self::Rate => text!("{level} request{s}/s", "每秒 {level} 个请求"),
            Self::Context => text!("{level} prompt tokens", "{level} 个提示词 token"),
            Self::Conversation => text!("turn {level}", "第 {level} 轮"),
        }
    }

    pub(crate) fn is_of_load(self) -> bool {
        matches!(self, Self::Concurrency | Self::Rate)
    }
}

impl Sweeps {
    pub(crate) fn conclude(&mut self) {
        self.models.iter_mut().for_each(|model| model.conclude(&self.plan));
        let named = |model: &ModelSweep| text!("{}:", "{}：", model.name).then(model.sentence.clone());
        self.sentence = self.models.iter().map(named).reduce(Text::then).unwrap_or_default();
    }
}

impl ModelSweep {
    fn conclude(&mut self, plan: &LoadPlan) {
        self.levels.sort_by(|a, b| a.level.total_cmp(&b.level));
        self.knee = knee(&self.levels).filter(|_| plan.sweep.is_of_load());
        self.capacity = capacity(&self.levels);
        let shape = if plan.sweep.is_of_load() { self.under_load(plan.sweep) } else { self.with_length(plan.sweep) };
        let failure =
            self.levels.iter().flat_map(|level| level.errors_by_kind.values()).find_map(|kind| kind.error.clone());
        self.sentence = match shape {
            Some(shape) => self.against_target(plan).into_iter().chain([shape]).reduce(Text::then),
            None => self.stopped.clone().or(failure),
        }
        .unwrap_or_else(|| text!("Nothing was measured.", "未测得任何数据。"));
        let stopped = self.stopped.clone().filter(|stopped| *stopped != self.sentence);
        self.notes = stopped.into_iter().chain(self.caveats(plan)).collect();
    }

    fn served(&self) -> impl DoubleEndedIterator<Item = &Level> {
        self.levels.iter().filter(|level| level.ttft_ms.count > 0)
    }

    fn against_target(&self, plan: &LoadPlan) -> Option<Text> {
        let Text { en: target, zh: target_zh } = plan.target?.describe();
        let missed = self.levels.iter().find(|level| level.meets_target == Some(false));
        Some(match (self.capacity, missed) {
            (Some(capacity), missed) => {
                let Text { en, zh } = plan.sweep.describe(capacity);
                match missed {
                    Some(_) => text!("Up to {en}, {target}.", "不超过 {zh}时，{target_zh}。"),
                    None => text!(
                        "Up to {en}, the most that was tried, {target}.",
                        "直到已测的最高档（{zh}），{target_zh}。"
                    ),
                }
            }
            (None, missed) => {
                let Text { en, zh } = plan.sweep.describe(missed?.level);
                text!("The target ({target}) is missed even at {en}.", "即使在 {zh}时也未达到目标（{target_zh}）。")
            }
        })
    }

    fn under_load(&self, sweep: Sweep) -> Option<Text> {
        let throughput = |level: &Level| level.output_tokens_per_s.unwrap_or(0.0);
        let peak = self.served().max_by(|a, b| throughput(a).total_cmp(&throughput(b)))?;
        let (speed, at) = (Unit::TokensPerSecond.format(throughput(peak)), sweep.describe(peak.level));
        let (speed, speed_zh, Text { en, zh }) = (speed.en, speed.zh, at);
        if self.levels.len() == 1 {
            let Text { en: wait, zh: wait_zh } = Unit::Millis.format(peak.ttft_ms.p50?);
            return Some(text!(
                "At {en} the first token takes {wait}, and throughput is {speed}.",
                "{zh}时，首 token 用时 {wait_zh}，吞吐量为 {speed_zh}。"
            ));
        }
        let peak = text!("Throughput peaks at {speed} with {en}.", "吞吐量在 {zh}时最高，为 {speed_zh}。");
        let Text { en, zh } = sweep.describe(self.knee.unwrap_or(self.served().next_back()?.level));
        Some(match self.knee {
            Some(_) => text!("The knee is at {en}.", "拐点在 {zh}。").then(peak),
            None => text!("No knee up to {en}.", "直到 {zh}仍未出现拐点。").then(peak),
        })
    }

    fn with_length(&self, sweep: Sweep) -> Option<Text> {
        let wait_at = |level: &Level| {
            let (Text { en: wait, zh: wait_zh }, Text { en, zh }) =
                (Unit::Millis.format(level.ttft_ms.p50?), sweep.describe(level.level));
            Some(text!("{wait} at {en}", "在 {zh}时为 {wait_zh}"))
        };
        let mut served = self.served();
        let ends: Vec<Text> = [served.next(), served.next_back()].into_iter().flatten().filter_map(wait_at).collect();
        let Text { en, zh } = Text::join(&ends, &text!(" and ", "，"));
        let waits = (!ends.is_empty()).then(|| text!("The first token takes {en}.", "首 token 用时{zh}。"))?;
        let growth = self.wait_a_token_ms().map(|ms| Unit::Millis.format(1000.0 * ms)).map(|Text { en, zh }| {
            text!("Each 1,000 tokens add {en} on average.", "平均每 1,000 个 token 增加 {zh}。")
        });
        [waits].into_iter().chain(growth).reduce(Text::then)
    }

    /// The slope from the shortest prompt to the longest, which leaves out the network and other fixed delays.
    fn wait_a_token_ms(&self) -> Option<f64> {
        let point =
            |level: &Level| level.input_tokens.or(level.planned_input_tokens.map(f64::from)).zip(level.ttft_ms.p50);
        let ((few, short_ms), (many, long_ms)) = (point(self.served().next()?)?, point(self.served().next_back()?)?);
        (many >= 2.0 * few && long_ms > short_ms).then(|| (long_ms - short_ms) / (many - few))
    }

    fn caveats(&self, plan: &LoadPlan) -> impl Iterator<Item = Text> {
        let from = |applies: &dyn Fn(&Level) -> bool| {
            self.levels.iter().find(|level| applies(level)).map(|level| plan.sweep.describe(level.level))
        };
        let lagged = from(&|level| level.client_limited).map(|Text { en, zh }| {
            text!(
                "At {en} this computer, not the server, was the limit: Tokenpace ran late, so the load fell short and times may be too long. Close other programs, or test from a faster computer.",
                "在 {zh}时，瓶颈是本机而非服务器：Tokenpace 自身出现延迟，实际负载不足，测得的时间也可能偏长。请关闭其他程序，或换用更快的计算机。"
            )
        });
        let queued = from(&|level| {
            level.queue_ms.as_ref().and_then(|queue| queue.p90).is_some_and(|ms| ms > NOTICEABLE_QUEUE_MS)
        });
        let queued = queued.map(|Text { en, zh }| {
            text!(
                "At {en} requests waited in Tokenpace's own queue, so the server got less than that rate. Allow more streams at once.",
                "在 {zh}时，请求在 Tokenpace 自己的队列中等待，服务器实际收到的速率更低。请提高并发上限。"
            )
        });
        let was_cut = |level: &Level| {
            let sent = level.planned_input_tokens.map_or(0.0, f64::from);
            level.input_tokens.is_some_and(|counted| counted < LEAST_COUNTED_SHARE * sent)
        };
        let cut = from(&was_cut).map(|Text { en, zh }| {
            text!(
                "At {en} the server counted far fewer tokens than were sent, so it may be cutting prompts short. Check its context length.",
                "在 {zh}时，服务器统计的 token 远少于实际发送量，可能截断了提示词。请检查其上下文长度。"
            )
        });
        let cached = from(&|level| level.cache_hits > 0).map(|Text { en, zh }| {
            text!(
                "At {en} a response cache answered some requests, which are in no figure. Switch it off to measure the model.",
                "在 {zh}时，部分请求由响应缓存回答，未计入任何数据。请关闭缓存后再测量模型。"
            )
        });
        [lagged, queued, cut, cached].into_iter().flatten()
    }
}
