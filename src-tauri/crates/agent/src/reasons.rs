//! Why one model is behind another.

use crate::ranking::{unwritten, worth_of};
use crate::{Cache, Facts};
use tokenpace_base::{Text, Unit, text};
use tokenpace_cost::{Tokens, dollars};

/// A difference below this share of the larger figure is not worth naming.
const NEGLIGIBLE: f64 = 0.01;

/// The trade between the two, and its largest cause; or why the loser does not work.
pub fn why_behind(loser: &Facts, best: &Facts, hour_worth: f64) -> Text {
    if let Some(trouble) = loser.trouble() {
        return trouble;
    }
    if loser.has_doubtful_calls() && !best.has_doubtful_calls() {
        return text!("Its tool calls failed too often for it to be advised.", "它的工具调用失败太多，因此不予推荐。");
    }
    let Some(Text { en, zh }) = trade(loser, best) else {
        return match loser.cost_per_task.and(best.cost_per_task) {
            Some(_) => text!("It takes as long, and costs as much.", "它的耗时和费用都相当。"),
            None => text!("It takes as long.", "它的耗时相当。"),
        };
    };
    let causes = causes(loser, best, hour_worth).into_iter().filter(|(dollars, _)| *dollars > 0.0);
    match causes.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, cause)) => Text { en: format!("It {en}: {}.", cause.en), zh: format!("它{zh}：{}。", cause.zh) },
        None => text!("It {en}.", "它{zh}。"),
    }
}

pub(crate) fn seconds(seconds: f64) -> Text {
    Unit::Milliseconds.format(seconds * 1e3)
}

/// What follows a model's name, as in "is 4 s quicker a task, but costs $1.20 more".
pub(crate) fn trade(one: &Facts, best: &Facts) -> Option<Text> {
    let difference = |figure: fn(&Facts) -> Option<f64>| {
        let (own, other) = figure(one).zip(figure(best))?;
        Some(own - other).filter(|more| more.abs() > NEGLIGIBLE * own.max(other))
    };
    let (time, cost) = (difference(|facts| facts.task_s), difference(|facts| facts.cost_per_task));
    let (span, sum) = (seconds(time.unwrap_or(0.0).abs()), dollars(cost.unwrap_or(0.0).abs()));
    Some(match (time.map(|more| more > 0.0), cost.map(|more| more > 0.0)) {
        (None, None) => return None,
        (Some(true), None) => text!("takes {span} longer a task", "每个任务慢 {span}"),
        (Some(false), None) => text!("is {span} quicker a task", "每个任务快 {span}"),
        (None, Some(true)) => text!("costs {sum} more a task", "每个任务贵 {sum}"),
        (None, Some(false)) => text!("costs {sum} less a task", "每个任务便宜 {sum}"),
        (Some(true), Some(true)) => {
            text!("takes {span} longer a task, and costs {sum} more", "每个任务慢 {span}，还贵 {sum}")
        }
        (Some(false), Some(true)) => {
            text!("is {span} quicker a task, but costs {sum} more", "每个任务快 {span}，但贵 {sum}")
        }
        (Some(true), Some(false)) => {
            text!("costs {sum} less a task, but takes {span} longer", "每个任务便宜 {sum}，但慢 {span}")
        }
        (Some(false), Some(false)) => {
            text!("is {span} quicker a task, and costs {sum} less", "每个任务快 {span}，还便宜 {sum}")
        }
    })
}

/// The dollars of the difference in cost that each cause explains.
#[derive(Default)]
struct Money {
    cache: f64,
    counts: f64,
    reasoning: f64,
    price: f64,
    /// Both against the best.
    count_ratio: f64,
    price_ratio: f64,
}

impl Money {
    /// Takes the loser's tokens to the best's, one cause at a time, at the loser's price.
    fn between(loser: &Facts, best: &Facts) -> Self {
        let Some((own_cost, best_cost)) = loser.cost_per_task.zip(best.cost_per_task) else { return Self::default() };
        let Some(price) = loser.usage.price else {
            return Self { price: own_cost - best_cost, price_ratio: own_cost / best_cost, ..Self::default() };
        };
        let (own, theirs) = (loser.usage.tokens, best.usage.tokens);
        let ratio = |own: Option<f64>, theirs: Option<f64>| {
            own.zip(theirs).map(|(own, theirs)| own / theirs).filter(|ratio| ratio.is_finite()).unwrap_or(1.0).max(1.0)
        };
        let per_written = |facts: &Facts| {
            Some(
                f64::from(facts.usage.tokens.output.saturating_sub(facts.usage.tokens.reasoning))
                    / facts.written_tokens?,
            )
        };
        let input_ratio = ratio(loser.usage.first_input, best.usage.first_input);
        let output_ratio = ratio(per_written(loser), per_written(best));
        let with_their_cache = |input: f64, output: f64, reasoning: u32| {
            let part = |tokens: u32| (input * f64::from(tokens) / f64::from(theirs.input.max(1))) as u32;
            let (cached, cache_write) = (part(theirs.cached), part(theirs.cache_write));
            price.of(Tokens {
                input: input as u32,
                cached,
                cache_write,
                output: (output as u32).saturating_add(reasoning),
                reasoning,
            })
        };
        let (input, visible) = (f64::from(own.input), f64::from(own.output.saturating_sub(own.reasoning)));
        let cached = with_their_cache(input, visible, own.reasoning);
        let counted_alike = with_their_cache(input / input_ratio, visible / output_ratio, own.reasoning);
        Self {
            cache: price.of(own) - cached,
            counts: cached - counted_alike,
            reasoning: counted_alike - with_their_cache(input / input_ratio, visible / output_ratio, theirs.reasoning),
            price: price.of(theirs) - best_cost,
            count_ratio: input_ratio.max(output_ratio),
            price_ratio: price.of(theirs) / best_cost,
        }
    }
}

/// Each possible cause, with the dollars a task that it explains.
fn causes(loser: &Facts, best: &Facts, hour_worth: f64) -> Vec<(f64, Text)> {
    let (own, theirs) = (loser.task_time.unwrap_or_default(), best.task_time.unwrap_or_default());
    let money = Money::between(loser, best);
    let worth = |own: f64, theirs: f64| worth_of(own - theirs, hour_worth);
    let a_step =
        |own: f64, theirs: f64| (seconds(own / f64::from(loser.steps)), seconds(theirs / f64::from(best.steps)));
    let waiting = worth(own.waiting_s, theirs.waiting_s);
    let lacks_cache = loser.cache == Some(Cache::Unused) && best.cache != loser.cache;
    let cache = match (loser.cache, loser.cached_share) {
        (Some(Cache::Unused), _) => text!("its cache is unused", "它的缓存未被使用"),
        (Some(Cache::QuickerOnly), _) | (_, None) => text!("it bills cached input in full", "缓存的输入按全价计费"),
        (_, Some(share)) => {
            text!("only {} of its input is cached", "只有 {} 的输入命中缓存", Unit::Share.format(share))
        }
    };
    let price = match money.price_ratio {
        ratio if ratio.is_finite() => text!("its prices are {} times as high", "它的价格是对方的 {} 倍", times(ratio)),
        _ => text!("the other is free", "对方免费"),
    };
    let counts = text!(
        "it counts {} times as many tokens for the same text",
        "同样的文本，它计的 token 数是对方的 {} 倍",
        times(money.count_ratio)
    );
    let (unwritten_s, unwritten_dollars) = unwritten(loser, best.written_tokens.unwrap_or(0.0));
    let mut causes = vec![
        (money.cache + if lacks_cache { waiting } else { 0.0 }, cache),
        (money.price, price),
        (money.counts, counts),
        (
            worth(own.lost_s, theirs.lost_s),
            text!("{} of its requests failed", "它有 {} 个请求失败", loser.failed_requests),
        ),
        (
            worth(unwritten_s, 0.0) + unwritten_dollars,
            text!("it writes under half of what is asked", "它写的不到要求的一半"),
        ),
    ];
    let (slow, quick) = a_step(own.reasoning_s, theirs.reasoning_s);
    let reasoning = match own.reasoning_s > theirs.reasoning_s {
        true => text!("it reasons for {slow} a step", "它每步推理 {slow}"),
        false => text!(
            "it spends more tokens on reasoning, in {slow} a step against {quick}",
            "它推理用的 token 更多（每步 {slow}，对方 {quick}）"
        ),
    };
    causes.push((worth(own.reasoning_s, theirs.reasoning_s) + money.reasoning, reasoning));
    if loser.usage.writes_unseen || best.usage.writes_unseen {
        let is_writing = own.writing_s > own.waiting_s.max(theirs.waiting_s + theirs.writing_s);
        let writing = seconds(own.writing_s / f64::from(loser.steps));
        let (own, theirs) = (own.waiting_s + own.writing_s, theirs.waiting_s + theirs.writing_s);
        let (slow, quick) = a_step(own, theirs);
        let cause = match is_writing {
            true => text!(
                "it writes for {writing} a step, where the other's whole call takes {quick}",
                "它每步书写 {writing}，而对方整个调用只需 {quick}"
            ),
            false => text!("its calls take {slow} a step, against {quick}", "它每步的调用需要 {slow}，对方为 {quick}"),
        };
        causes.push((worth(own, theirs) - if lacks_cache { waiting } else { 0.0 }, cause));
        return causes;
    }
    let (slow, quick) = a_step(own.writing_s, theirs.writing_s);
    let writing = text!("it writes for {slow} a step, against {quick}", "它每步书写 {slow}，对方为 {quick}");
    let (slow, quick) = a_step(own.waiting_s, theirs.waiting_s);
    let start = text!("its steps start after {slow}, against {quick}", "它每步 {slow} 后才开始，对方为 {quick}");
    causes
        .extend([(worth(own.writing_s, theirs.writing_s), writing), (if lacks_cache { 0.0 } else { waiting }, start)]);
    causes
}

fn times(ratio: f64) -> String {
    let decimals = if ratio < 1.5 { 100.0 } else { 10.0 };
    ((ratio * decimals).round() / decimals).to_string()
}
