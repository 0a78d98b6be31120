//! What qualifies a model's figures.

use crate::{Level, LoadPlan, ModelSweep, Sweep};
use tokenpace_agent::ASKED_TOKENS;
use tokenpace_base::{Text, Unit, text};

/// Replies that fill less than this share of their cap make a lighter load than was asked for.
const SHORT_REPLY: f64 = 0.5;
/// A warm cache that never holds this share of a prompt does nothing.
const LEAST_CACHED_SHARE: f64 = 0.25;
/// A connection that a full server ignored is tried again after a second.
const SLOW_CONNECT_MS: f64 = 900.0;

/// What came of a prefix cache that was to be warm.
#[derive(Clone, Copy)]
pub(crate) enum CacheUse {
    Working,
    Dead,
    Unreported,
}

impl ModelSweep {
    /// `None` where nothing could have been cached.
    pub(crate) fn cache_use(&self, plan: &LoadPlan) -> Option<CacheUse> {
        let could_reuse = |level: &&Level| match plan.sweep {
            Sweep::Conversation => level.level > 1.0,
            _ => plan.primes() || level.requests > level.concurrency,
        };
        let levels = self.levels.iter().filter(|level| plan.is_warm() && level.ttft_ms.count > 0).filter(could_reuse);
        let shares = levels.map(Level::cached_share);
        Some(match shares.reduce(|best, share| if share > best { share } else { best })? {
            Some(share) if share >= LEAST_CACHED_SHARE => CacheUse::Working,
            Some(_) => CacheUse::Dead,
            None => CacheUse::Unreported,
        })
    }

    fn cache_caveat(&self, plan: &LoadPlan) -> Option<Text> {
        match self.cache_use(plan).filter(|_| plan.trace.is_none())? {
            CacheUse::Working => None,
            // Their verdict says so, where it matters.
            CacheUse::Unreported if plan.sweep == Sweep::Agents => None,
            CacheUse::Dead => Some(text!(
                "The prefix cache did not work: the server read every prompt anew. Switch on its prompt caching; some providers cache only prompts of over 1,000 tokens.",
                "前缀缓存未起作用：服务器每次都重新读取整个提示词。请开启其提示词缓存；部分服务商只缓存超过 1,000 个 token 的提示词。"
            )),
            CacheUse::Unreported => Some(text!(
                "The server does not report cached tokens, so its prefix cache may not have worked; compare with a cold sweep.",
                "服务器不报告缓存命中的 token 数，其前缀缓存可能未起作用；请与冷缓存扫描对比。"
            )),
        }
    }

    /// Only throughput depends on a reply's length.
    fn short_replies(&self, plan: &LoadPlan) -> Option<Text> {
        let longest = self.levels.iter().filter_map(|level| level.output_tokens).reduce(f64::max)?;
        if plan.sweep == Sweep::Agents {
            return (longest < SHORT_REPLY * f64::from(ASKED_TOKENS)).then(|| {
                text!(
                    "Steps wrote about {longest:.0} tokens where {ASKED_TOKENS} were asked for, so real tasks will take longer.",
                    "每步要求写 {ASKED_TOKENS} 个 token，实际只写了约 {longest:.0} 个，因此真实任务会更慢。"
                )
            });
        }
        let cap = plan.max_tokens.midpoint(plan.least_output_tokens.unwrap_or(plan.max_tokens));
        (plan.sweep.is_of_load() && !plan.fixes_replies() && longest < SHORT_REPLY * f64::from(cap)).then(|| {
            text!(
                "Replies ended at about {longest:.0} tokens, far short of the cap of {cap}, so throughput is that of short replies. Use a prompt that asks for more, or replies of a fixed length (--output-tokens) on llama.cpp, vLLM and SGLang.",
                "回复约 {longest:.0} 个 token 就结束了，远低于 {cap} 的上限，因此吞吐量只代表短回复。请使用要求更长回答的提示词；llama.cpp、vLLM 和 SGLang 也可以固定回复长度（--output-tokens）。"
            )
        })
    }

    pub(crate) fn caveats(&self, plan: &LoadPlan) -> impl Iterator<Item = Text> {
        let from = |applies: &dyn Fn(&Level) -> bool| {
            self.levels.iter().find(|level| applies(level)).map(|level| plan.sweep.describe(level.level))
        };
        let lagged = from(&|level| level.client_limited && level.suspended == 0).map(|Text { en, zh }| {
            text!(
                "At {en} this computer, not the server, was the limit: Tokenpace ran late, so the load fell short and times may be too long. Close other programs, or test from a faster computer.",
                "在 {zh}时，瓶颈是本机而非服务器：Tokenpace 自身出现延迟，实际负载不足，测得的时间也可能偏长。请关闭其他程序，或换用更快的计算机。"
            )
        });
        let queued = from(&|level| level.queued() && !level.lacked_money()).map(|Text { en, zh }| {
            text!(
                "At {en} requests waited in Tokenpace's own queue, so the server got less than that rate. Allow more streams at once.",
                "在 {zh}时，请求在 Tokenpace 自己的队列中等待，服务器实际收到的速率更低。请提高并发上限。"
            )
        });
        let cut = self.levels.iter().find_map(|level| {
            let Text { en, zh } = plan.sweep.describe(level.level);
            Some(text!("At {en}:", "{zh}时：").then(level.prompt_cut?.sentence()))
        });
        let suspended = self.levels.iter().filter(|level| level.suspended > 0).map(|level| {
            let (Text { en, zh }, count) = (plan.sweep.describe(level.level), level.suspended);
            text!(
                "At {en} Tokenpace was paused, or this computer slept or stalled, so that level has no throughput; run it again. Requests not measured: {count}.",
                "在 {zh}时，Tokenpace 被暂停，或本机休眠、卡顿，该档没有吞吐量数据；请重新测试。未测量的请求：{count} 个。"
            )
        });
        let unfunded = self.levels.iter().find(|level| level.lacked_money()).map(|level| {
            let (Text { en, zh }, open) = (plan.sweep.describe(level.level), level.fewest_funded.unwrap_or(0));
            text!(
                "At {en} requests waited for room under the spending cap, and at times only {open} ran, so that level's figures may look too good.",
                "在 {zh}时，请求因花费上限而等待，有时只有 {open} 个在进行，该档数据可能好于实际。"
            )
        });
        let overcounted = from(&|level| level.overcounted > 0).map(|Text { en, zh }| {
            text!(
                "At {en} the server counted more output tokens than it sent. Speeds follow the text that arrived; check the bill.",
                "在 {zh}时，服务器统计的输出 token 多于实际发送量。速度按实际收到的文本计算；请核对账单。"
            )
        });
        let reasoned = from(&|level| level.reasoned_unseen > 0).map(|Text { en, zh }| {
            text!(
                "At {en} replies had hidden reasoning. It is in the wait and the throughput, and not in the time a token.",
                "在 {zh}时，回复含隐藏推理。它计入等待时间和吞吐量，不计入每 token 用时。"
            )
        });
        let frozen = self.levels.iter().find(|level| level.frozen > 0 && !level.client_limited).map(|level| {
            let (Text { en, zh }, count, all) = (plan.sweep.describe(level.level), level.frozen, level.requests);
            text!("At {en}, {count} of {all} replies froze.", "在 {zh}时，{all} 条回复中有 {count} 条出现卡顿。")
        });
        let not_cold = from(&|level| level.mostly_cached > 0 && !plan.is_warm()).map(|Text { en, zh }| {
            text!(
                "At {en} the server reported most of a prompt as cached, although each began differently; first-token times may be too short.",
                "在 {zh}时，虽然每个提示词的开头都不同，服务器仍报告大部分命中了缓存；首 token 用时可能偏短。"
            )
        });
        let cached = from(&|level| level.cache_hits > 0).map(|Text { en, zh }| {
            text!(
                "At {en} a response cache answered some requests, which are in no figure. Switch it off to measure the model.",
                "在 {zh}时，部分请求由响应缓存回答，未计入任何数据。请关闭缓存后再测量模型。"
            )
        });
        let slow_to_connect = self.levels.iter().find_map(|level| {
            let wait = Unit::Milliseconds.format(level.slowest_connect_ms.filter(|ms| *ms > SLOW_CONNECT_MS)?);
            let (Text { en, zh }, Text { en: wait, zh: wait_zh }) = (plan.sweep.describe(level.level), wait);
            Some(text!(
                "At {en} a connection took {wait} to open, which counts against a target but is in no time here. The server may be too busy to accept more.",
                "在 {zh}时，建立连接最长用了 {wait_zh}，这段时间计入目标判定，但不计入任何耗时。服务器可能已忙到无法接受更多连接。"
            ))
        });
        let partial = self
            .levels
            .iter()
            .find(|level| level.requests + level.suspended < level.planned_requests && !level.mostly_failed())
            .map(|level| {
                let (Text { en, zh }, done, planned) =
                    (plan.sweep.describe(level.level), level.requests, level.planned_requests);
                if level.planned_s.is_some() {
                    return text!(
                        "At {en} the level was cut short, so its figures may look too good.",
                        "在 {zh}时，该档提前结束，其数据可能好于实际。"
                    );
                }
                text!(
                    "At {en} only {done} of {planned} requests ended, so that level's figures may look too good.",
                    "在 {zh}时，{planned} 个请求中只有 {done} 个结束，该档数据可能好于实际。"
                )
            });
        let ours = [lagged, queued, unfunded, partial];
        let servers =
            [slow_to_connect, cut, cached, not_cold, self.cache_caveat(plan), self.short_replies(plan), overcounted];
        suspended
            .chain(ours.into_iter().chain(servers).chain([frozen, reasoned]).flatten())
            .chain(self.fidelity_notes(plan))
    }
}
