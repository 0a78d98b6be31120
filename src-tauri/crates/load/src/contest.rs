//! One verdict on several models: which carries the most, and whether that is beyond chance.

use crate::{Distribution, Level, LoadPlan, ModelSweep};
use tokenpace_base::{Text, Unit, text};
use tokenpace_stats::{AgainstMargin, Better, Shift, proportion_interval};

/// Models are swept one after another, so a smaller lead may be no more than a slow spell.
const CLEAR_LEAD: f64 = 1.2;
const MOST_NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Contest {
    pub sentence: Text,
    /// The name of the model that surely carries more than every other.
    pub winner: Option<String>,
}

struct Judge<'a> {
    plan: &'a LoadPlan,
    /// How many tests could have shown a lead.
    tests: usize,
}

impl Contest {
    /// `None` unless two models were measured.
    pub fn of(models: &[ModelSweep], plan: &LoadPlan) -> Option<Self> {
        let is_measured = |model: &&ModelSweep| {
            model.levels.iter().any(|level| level.had_its_load(plan)) || model.too_much(plan).is_some()
        };
        let (mut measured, absent): (Vec<_>, Vec<_>) = models.iter().partition(is_measured);
        measured.sort_by(|a, b| b.carries.unwrap_or(0.0).total_cmp(&a.carries.unwrap_or(0.0)));
        let (best, others) = measured.split_first().filter(|(_, others)| !others.is_empty())?;
        let judge = Judge { plan, tests: 2 * measured.iter().map(|model| model.levels.len()).sum::<usize>() };
        let tied = &measured[..measured.partition_point(|model| model.carries == best.carries)];
        let (sentence, has_won) = match best.carries {
            None => (
                text!(
                    "No winner: no model was shown to carry even its lowest level.",
                    "没有胜者：没有模型被证实能承载最低的一档。"
                ),
                false,
            ),
            Some(most) if tied.len() > 1 => (judge.and_rest(judge.tie(tied, most), &measured[tied.len()..]), false),
            Some(most) => judge.lead(best, most, others),
        };
        let left_out = (!absent.is_empty()).then(|| {
            text!(
                "That leaves out {}, with no level measured in full.",
                "不含 {}：其任何一档都未完整测量。",
                names(&absent)
            )
        });
        let spared: Vec<_> = measured.iter().copied().filter(|model| model.shortfall().is_some()).collect();
        let spared = (!spared.is_empty()).then(|| {
            text!(
                "{} wrote shorter replies than planned, and so had a lighter load.",
                "{} 的回复比计划的短，因此负载更轻。",
                names(&spared)
            )
        });
        let winner = (has_won && absent.is_empty()).then(|| best.name.clone());
        Some(Self { sentence: [sentence].into_iter().chain(spared).chain(left_out).reduce(Text::then)?, winner })
    }
}

impl Judge<'_> {
    /// `others` come with the most load first.
    fn lead(&self, best: &ModelSweep, most: f64, others: &[&ModelSweep]) -> (Text, bool) {
        let unbeaten = others.iter().find(|other| self.proof(best, most, other).is_none());
        let rival = unbeaten.unwrap_or(&others[0]);
        let (name, other, more, less) = (&best.name, &rival.name, self.reach(best), self.reach(rival));
        let rest: Vec<&ModelSweep> = others.iter().copied().filter(|model| !std::ptr::eq(*model, *rival)).collect();
        if let Some(proof) = self.proof(best, most, rival) {
            let sentence = text!(
                "{name} carries the most: {more}, where {other} carries {less}. The lead is beyond chance: {proof}.",
                "{name} 承载最多（{more}），超过 {other}（{less}）。这一领先并非偶然：{proof}。"
            );
            return (self.and_rest(sentence, &rest), true);
        }
        let doubt = if !rival.too_much(self.plan).is_some_and(|level| level.level <= most && is_sound(level)) {
            text!("But the limit of {other} was not measured in full.", "但 {other} 的极限未被完整测量。")
        } else if best.levels.iter().any(|ours| rival.at(ours.level).is_some_and(|theirs| does_less(ours, theirs))) {
            text!("But {name} did less of the work.", "但 {name} 完成的工作更少。")
        } else if self.plan.target.is_some() {
            text!("That may be chance; longer levels would tell.", "这可能出于偶然；加长每一档即可分辨。")
        } else {
            text!(
                "But {other} is not clearly slower under that load; a target would hold both to one standard.",
                "但 {other} 在该负载下并未明显更慢；设定目标即可用同一标准衡量两者。"
            )
        };
        let facts = text!(
            "No clear winner: {name} carries {more}, and {other} {less}.",
            "没有明确的胜者：{name}（{more}）的承载量高于 {other}（{less}）。"
        );
        (self.and_rest(facts.then(doubt), &rest), false)
    }

    /// The verdict also stands on each model's own page, so it leaves none out.
    fn and_rest(&self, verdict: Text, rest: &[&ModelSweep]) -> Text {
        let each = rest.iter().map(|model| text!("{} carries {}.", "{} 的承载量：{}。", model.name, self.reach(model)));
        each.fold(verdict, Text::then)
    }

    fn tie(&self, tied: &[&ModelSweep], most: f64) -> Text {
        let (all, load) = (names(tied), self.plan.sweep.describe(most));
        let tie = if !self.plan.sweep.is_of_load() {
            text!("{all} each get as far as {load}.", "{all} 都能达到 {load}。")
        } else if tied.iter().all(|model| model.too_much(self.plan).is_some()) {
            text!("No winner: {all} each carry {load}.", "没有胜者：{all} 都能承载 {load}。")
        } else {
            text!(
                "No winner: {all} each carry at least {load}; higher levels may tell them apart.",
                "没有胜者：{all} 都至少能承载 {load}；更高的档位或许能分出高下。"
            )
        };
        let quickest = tied.iter().find_map(|model| {
            let own = model.at(most).filter(|level| is_sound(level))?;
            let rest = tied.iter().filter(|other| !std::ptr::eq(**other, *model));
            let mut rest: Vec<&Level> =
                rest.map(|other| other.at(most).filter(|level| is_sound(level))).collect::<Option<_>>()?;
            rest.sort_by(|a, b| a.latency_ms.mean.unwrap_or(0.0).total_cmp(&b.latency_ms.mean.unwrap_or(0.0)));
            let proofs: Vec<Text> = rest.iter().map(|other| self.quicker(own, other)).collect::<Option<_>>()?;
            let (name, proof) = (&model.name, proofs.first()?);
            Some(text!(
                "There {name} is the quickest, beyond chance: {proof}.",
                "此时 {name} 最快，且并非偶然：{proof}。"
            ))
        });
        tie.then(quickest.unwrap_or(text!("None is clearly the quickest there.", "此时没有哪个明显最快。")))
    }

    fn reach(&self, model: &ModelSweep) -> Text {
        let Some(load) = model.carries.map(|level| self.plan.sweep.describe(level)) else {
            return text!("none of the levels", "任何一档都不行");
        };
        match model.too_much(self.plan) {
            Some(_) if self.plan.sweep.is_of_load() => load,
            Some(_) => text!("up to {load}", "{load}"),
            None => text!("at least {load}", "至少 {load}"),
        }
    }

    /// A level that was too much for `other`, and at which `best` did better beyond chance, with that load or more.
    fn proof(&self, best: &ModelSweep, most: f64, other: &ModelSweep) -> Option<Text> {
        let too_much = other.too_much(self.plan)?.level;
        other.levels.iter().rev().filter(|theirs| (too_much..=most).contains(&theirs.level)).find_map(|theirs| {
            let ours = best.levels.iter().find(|ours| ours.level >= theirs.level).filter(|ours| is_sound(ours))?;
            let (at, name) = (self.plan.sweep.describe(theirs.level), &other.name);
            let does_not_fit = theirs.prompt_cut.is_some() || theirs.too_long > 0;
            let proof = if does_not_fit && self.plan.sweep.is_about_length() {
                text!("{name} cannot hold the prompt", "{name} 容纳不下提示词")
            } else if is_sound(theirs) && !does_less(ours, theirs) {
                shares_apart(ours, theirs).or_else(|| self.quicker(ours, theirs))?
            } else {
                return None;
            };
            Some(text!("at {at} {proof}", "{at}时，{proof}"))
        })
    }

    /// Writing less is not being quicker, and neither is a head start that the rest of the reply loses.
    fn quicker(&self, ours: &Level, theirs: &Level) -> Option<Text> {
        if does_less(ours, theirs) {
            return None;
        }
        let lead = |of: fn(&Level) -> &Distribution| {
            let (own, other) = of(ours).typical.zip(of(theirs).typical)?;
            let shift = Shift::between(own, other, self.tests);
            let is_clear = shift.ratio >= CLEAR_LEAD && shift.against(0.0, Better::Lower) == AgainstMargin::Worse;
            let [own, other] = [own, other].map(|times| Unit::Milliseconds.format(times.median));
            is_clear.then(|| text!("{own} against {other}", "{own}，对方为 {other}"))
        };
        let first_token = match ours.agents {
            Some(_) => lead(|level| level.agents.as_ref().map_or(&level.ttft_ms, |agents| &agents.warm_ttft_ms))
                .map(|times| text!("a warm step starts in {times}", "热步骤的首 token 用时 {times}")),
            None => lead(|level| &level.ttft_ms)
                .map(|times| text!("the first token takes {times}", "首 token 用时 {times}")),
        };
        if !self.plan.sweep.is_of_load() {
            return first_token;
        }
        let each_token = lead(|level| &level.time_per_token_ms)
            .map(|times| text!("each token takes {times}", "每个 token 用时 {times}"));
        first_token.or(each_token).filter(|_| theirs.time_over(ours) >= Some(CLEAR_LEAD))
    }
}

/// Nothing but the server shaped its figures.
fn is_sound(level: &Level) -> bool {
    let ended_by_errors = level.mostly_failed() && level.suspended == 0 && !level.lacked_money();
    (level.is_whole() || ended_by_errors) && !level.client_limited && level.prompt_cut.is_none()
}

/// Refusing the longest prompts, or ending fixed replies early, makes a lighter load.
fn does_less(ours: &Level, theirs: &Level) -> bool {
    let filled = |level: &Level| Some(level.output_tokens? / level.planned_output_tokens?);
    ours.too_long > theirs.too_long
        || filled(ours).zip(filled(theirs)).is_some_and(|(own, other)| CLEAR_LEAD * own < other)
}

/// Where the 95 % intervals of the requests on target, or else of those that succeeded, do not overlap.
fn shares_apart(ours: &Level, theirs: &Level) -> Option<Text> {
    let counts = |level: &Level| level.on_target().unwrap_or((level.requests - level.errors, level.requests));
    let [own, other] = [ours, theirs].map(counts);
    let interval = |(good, all): (u32, u32)| proportion_interval(good as usize, all as usize);
    let [share, less] = [own, other].map(|(good, all)| Unit::Share.format(f64::from(good) / f64::from(all)));
    (interval(own)?.low > interval(other)?.high).then(|| match ours.good_share {
        Some(_) => {
            text!("{share} of requests are on target, against {less}", "请求达标率为 {share}，对方为 {less}")
        }
        None => text!("{share} of requests succeed, against {less}", "请求成功率为 {share}，对方为 {less}"),
    })
}

fn names(models: &[&ModelSweep]) -> Text {
    let names: Vec<&str> = models.iter().map(|model| model.name.as_str()).collect();
    match names.split_last() {
        Some((last, first)) if (2..=MOST_NAMED).contains(&names.len()) => {
            Text { en: format!("{} and {last}", first.join(", ")), zh: format!("{} 和 {last}", first.join("、")) }
        }
        _ if names.len() > MOST_NAMED => text!("{} models", "{} 个模型", names.len()),
        _ => Text::verbatim(names.concat()),
    }
}
