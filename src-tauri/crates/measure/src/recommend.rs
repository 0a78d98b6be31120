//! What one run says about which model to use, and how sure that is.

use crate::{Choice, Clause, Contender, Grade, Metric, Outcome, Sample, Summary, choose, in_words, is_same_model};
use serde::{Deserialize, Serialize};
use tokenpace_base::{Text, text};
use tokenpace_stats::ratio_interval;
use ts_rs::TS;

const NAMED_FALLBACKS: usize = 2;
const NAMED_TROUBLES: usize = 2;

pub struct Candidate<'a> {
    pub name: String,
    pub contender: Contender<'a>,
    /// For saying how sure the order is.
    pub samples: &'a [Sample],
}

/// Models are named by their place in the list of candidates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Advice {
    pub sentence: Text,
    /// The facts of the sentence.
    #[serde(skip)]
    pub clauses: Vec<Clause>,
    pub primary: Option<usize>,
    pub fallbacks: Vec<usize>,
    /// Every model, best first.
    pub ranking: Vec<usize>,
    /// Whether the samples can tell the best two apart.
    pub certainty: Option<Text>,
    /// What a grade does not say.
    pub caveat: Option<Text>,
}

pub fn advise(candidates: &[Candidate]) -> Advice {
    let contenders: Vec<Contender> = candidates.iter().map(|candidate| candidate.contender).collect();
    let Choice { primary, fallbacks, ranking } = choose(&contenders, None);
    let using = |at: usize| match fallbacks.iter().find_map(|&rival| contenders[at].hidden_lead(&contenders[rival])) {
        Some(criterion) => Clause::UseFor(at, criterion),
        None => Clause::Use(at),
    };
    let mut clauses = vec![primary.map_or_else(|| no_primary(&contenders, &ranking), using)];
    if primary.is_some() && !fallbacks.is_empty() {
        clauses.push(Clause::FallBack(fallbacks.iter().take(NAMED_FALLBACKS).copied().collect()));
    }
    if contenders.iter().any(|it| it.summary.grade.is_some()) {
        // A model is never recommended without its trouble.
        let named: Vec<usize> = clauses.iter().filter(|_| primary.is_some()).flat_map(Clause::models).collect();
        let own: Vec<Clause> = named.iter().filter_map(|&at| trouble(at, &contenders[at])).collect();
        let worst =
            ranking.iter().rev().filter(|at| !named.contains(at)).filter_map(|&at| trouble(at, &contenders[at]));
        let room = NAMED_TROUBLES.saturating_sub(own.len());
        clauses.extend(own.into_iter().chain(worst.take(room)));
    }
    let is_graded = |summary: &Summary| summary.alive == Some(true) && summary.grade.is_some();
    let others = ranking.iter().copied().filter(|&at| Some(at) != primary && is_graded(contenders[at].summary));
    let graded: Vec<&Candidate> = primary.into_iter().chain(others).map(|at| &candidates[at]).collect();
    Advice {
        sentence: in_words(&clauses, |at| candidates[at].name.clone()),
        certainty: graded.get(..2).and_then(|best| certainty(best[0], best[1], graded.len())),
        caveat: primary.map(|_| {
            text!(
                "A grade says how well a route delivers, not how clever the model is; a quality suite checks that.",
                "评级只说明线路的交付表现，不代表模型的能力；能力请用质量测试集检验。"
            )
        }),
        clauses,
        primary,
        fallbacks,
        ranking,
    }
}

/// A monitor asks whether its models are still good, so the sentence says how they were, and not which to choose.
pub fn advise_on_check(candidates: &[Candidate]) -> Advice {
    let advice = advise(candidates);
    let contenders: Vec<Contender> = candidates.iter().map(|candidate| candidate.contender).collect();
    let first_tokens = contenders.iter().filter_map(|it| it.summary.averages.get(&Metric::TtftMs));
    let slowest = first_tokens.map(|average| average.median).reduce(f64::max);
    let slowest = slowest.map(|ms| Clause::FirstToken { ms, of_several: candidates.len() > 1 });
    let troubles = advice.ranking.iter().rev().filter_map(|&at| trouble(at, &contenders[at])).take(NAMED_TROUBLES);
    let clauses: Vec<Clause> = [head_count(&contenders)].into_iter().chain(slowest).chain(troubles).collect();
    Advice { sentence: in_words(&clauses, |at| candidates[at].name.clone()), clauses, certainty: None, ..advice }
}

fn no_primary(contenders: &[Contender], ranking: &[usize]) -> Clause {
    let any_alive = contenders.iter().any(|it| it.summary.alive == Some(true));
    match ranking.first().and_then(|&at| Some((at, contenders[at].summary.grade?))) {
        Some((at, grade)) if contenders[at].summary.partial && grade >= Grade::B => Clause::PartialGrade(at, grade),
        Some((at, grade)) if any_alive => Clause::BestIsWeak(at, grade),
        _ if any_alive && contenders.iter().any(|it| it.summary.outcome == Outcome::EndToEnd) => Clause::EndToEnd,
        _ => head_count(contenders),
    }
}

fn head_count(contenders: &[Contender]) -> Clause {
    let count = |is_it: fn(&Summary) -> bool| contenders.iter().filter(|it| is_it(it.summary)).count();
    Clause::HeadCount {
        alive: count(|summary| summary.alive == Some(true)),
        down: count(|summary| summary.alive == Some(false)),
        untested: count(|summary| summary.outcome == Outcome::NotTested),
        all: contenders.len(),
    }
}

fn trouble(model: usize, contender: &Contender) -> Option<Clause> {
    let summary = contender.summary;
    if let Some(served) = summary.served_model.as_ref().filter(|served| !is_same_model(contender.model, served)) {
        Some(Clause::AnsweredBy(model, served.clone()))
    } else if contender.is_broken() {
        contender.solved.map(|share| Clause::Broken(model, share))
    } else if summary.outcome == Outcome::NotTested {
        Some(Clause::NotTested(model))
    } else if summary.alive == Some(false) {
        Some(Clause::Down(model))
    } else if summary.failed > 0 {
        Some(Clause::Failed { model, failed: summary.failed, of: summary.scored })
    } else if summary.held_back {
        Some(Clause::HoldsBack(model))
    } else if summary.freezes > 0 {
        Some(Clause::Froze(model, summary.freezes))
    } else {
        (summary.refused > 0).then_some(Clause::Refused { model, refused: summary.refused, of: summary.sent })
    }
}

fn certainty(first: &Candidate, second: &Candidate, models: usize) -> Option<Text> {
    let wait = |candidate: &Candidate, round| {
        candidate.samples.iter().filter(|sample| sample.round == round).find_map(|sample| Metric::TtfaMs.of(sample))
    };
    let rounds = 1..=first.samples.iter().map(|sample| sample.round).max()?;
    let (first_waits, second_waits): (Vec<f64>, Vec<f64>) =
        rounds.filter_map(|round| wait(first, round).zip(wait(second, round))).unzip();
    // The two were picked after seeing the samples, so every possible pair counts as compared.
    let ratio = ratio_interval(&second_waits, &first_waits, models * (models - 1) / 2);
    let (a, b) = (&first.name, &second.name);
    let sooner = |quick: &str, slow: &str, ratio: f64, low: f64, high: f64| {
        let digits = if ratio < 2.0 { 2 } else { 1 };
        text!(
            "{slow} takes {ratio:.digits$} times as long as {quick} to start answering (95 % interval {low:.digits$} to {high:.digits$}).",
            "{slow} 开始回答所需的时间是 {quick} 的 {ratio:.digits$} 倍（95% 区间 {low:.digits$} 至 {high:.digits$}）。"
        )
    };
    Some(match ratio {
        Some((ratio, interval)) if interval.low > 1.0 => sooner(a, b, ratio, interval.low, interval.high),
        Some((ratio, interval)) if interval.high < 1.0 => {
            sooner(b, a, 1.0 / ratio, 1.0 / interval.high, 1.0 / interval.low)
        }
        _ => text!(
            "These few samples cannot say whether {a} or {b} is faster; a comparison runs until it can.",
            "样本太少，无法判断 {a} 和 {b} 哪个更快；对比测试会一直运行到得出结论。"
        ),
    })
}
