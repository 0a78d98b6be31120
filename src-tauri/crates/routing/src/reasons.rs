//! Says why each model has its place.

use crate::candidate::{Candidate, Role};
use crate::dearness::Dearness;
use crate::query::Query;
use crate::races;
use crate::weakness::weakness;
use jiff::Timestamp;
use tokenpace_base::{Text, Unit, text};
use tokenpace_core::Names;
use tokenpace_measure::{Cause, Contender};

/// A smaller ratio of prices prints as 1.0.
const DEARER: f64 = 1.05;
/// An older result is said to be so.
const FRESH_DAYS: i64 = 7;

pub(crate) fn explain(models: &mut [Candidate], query: &Query, hour_worth: Option<f64>) {
    let placed =
        |model| remarks(model, models).into_iter().flatten().fold(place(model, models, query, hour_worth), Text::then);
    let places: Vec<Text> = models.iter().map(placed).collect();
    for (model, place) in models.iter_mut().zip(places) {
        // The notices qualify the figures beside the reason, unless those are a race's.
        let notices = model.summary.notices.iter().filter(|_| hour_worth.is_none() || model.agent.is_none()).cloned();
        model.reason = notices.fold(place, Text::then);
        // A grade's own advice would call a model that is down a candidate.
        model.standing.summary.recommendation = match model.role {
            Role::Down => text!("Down", "不可用"),
            Role::Failing => text!("Failing", "请求多数失败"),
            Role::Refusing => text!("Refusing requests", "正在拒绝请求"),
            Role::Broken => text!("Fails its suite", "未通过测试集"),
            Role::NotForAgents => text!("Does not work for an agent", "不适用于智能体"),
            Role::FailedCheckup => text!("Failed a check-up", "未通过体检"),
            Role::Stale => text!("Too old to go by; test it again", "结果太旧；请重新测试"),
            _ => continue,
        };
    }
}

fn place(model: &Candidate, all: &[Candidate], query: &Query, hour_worth: Option<f64>) -> Text {
    let own = model.contender();
    let primary = all.first().filter(|first| first.role == Role::Primary);
    let shares_server = primary.is_some_and(|primary| primary.contender().server == own.server);
    let chain = || all.iter().take_while(|other| matches!(other.role, Role::Primary | Role::Fallback));
    let with_headline = |opening: Text| model.summary.headline.clone().into_iter().fold(opening, Text::then);
    let by_race = hour_worth.map(|worth| races::reason(model, all, worth));
    let place = match model.role {
        Role::Primary if query.primary.as_ref() == Some(&model.model) => text!("Your choice.", "由你指定。"),
        Role::Primary if model.agent_place == Some(0) => return by_race.unwrap_or_default(),
        Role::Primary if model.agent_place.is_some() => {
            text!("The best steady model that works for an agent.", "适用于智能体的稳定模型中最好的一个。")
        }
        Role::Primary => return why_it_leads(model, &all[1..]),
        Role::NotForAgents => model.agent.as_ref().map(|agent| agent.sentence.clone()).unwrap_or_default(),
        Role::FailedCheckup => {
            text!(
                "Passed over until it passes a check-up, or you accept the finding.",
                "在它通过体检或你接受该结论之前不予采用。"
            )
        }
        Role::Fallback if shares_server => {
            text!("Next best, though at the primary's provider.", "次优，但与主力同属一个服务商。")
        }
        Role::Fallback => text!("Next best at another provider.", "其他服务商中的次优选择。"),
        Role::Spare if chain().any(|link| link.contender().is_twin_of(&own)) => text!(
            "In the route already, at another effort or over another protocol.",
            "已以另一种推理强度或协议列入线路。"
        ),
        Role::Spare if model.is_shaky() => text!("Steadier models come first.", "更稳定的模型优先。"),
        Role::Spare if shares_server && chain().skip(1).any(|link| is_ahead(model, link)) => {
            text!("Fallbacks at another provider come first.", "其他服务商的备用模型优先。")
        }
        Role::Spare if own.could_lead() => text!("Good enough to be the primary.", "足以作主力。"),
        Role::Spare => text!("Good enough to be a fallback.", "足以作备用。"),
        Role::Excluded => text!("Left out by you.", "已由你排除。"),
        Role::Down => with_headline(text!("Down when last asked.", "最近一次请求时不可用。")),
        Role::Failing => with_headline(text!("Failed most requests of its last test.", "最近一次测试中多数请求失败。")),
        Role::Refusing => with_headline(match model.refusal {
            Some(Cause::Key) => text!("Left out until its key is accepted again.", "在密钥重新被接受之前不予采用。"),
            _ => text!("Left out until it takes requests again.", "在它重新接受请求之前不予采用。"),
        }),
        Role::Untested => {
            with_headline(text!("No request has shown whether it works.", "还没有请求能说明它是否可用。"))
        }
        Role::Ungraded => text!("Alive, but without a grade: run a full test.", "可用，但没有评级：请运行完整测试。"),
        Role::BelowFloor => match &model.quality {
            Some(quality) => {
                let (share, floor) =
                    (Unit::Share.format(quality.share), Unit::Share.format(query.quality_floor.unwrap_or_default()));
                text!(
                    "Passed {share} of its suite, under the floor of {floor}.",
                    "测试集通过率 {share}，低于 {floor} 的下限。"
                )
            }
            None => {
                text!("The quality floor needs a suite's result: run one.", "质量下限需要测试集结果：请先运行测试集。")
            }
        },
        Role::Broken => {
            let share = Unit::Share.format(own.solved.unwrap_or_default());
            text!("Solved {share} of its last suite.", "在最近的测试集中只答对 {share}。")
        }
        Role::Weak => text!("A fallback needs grade C.", "备用模型至少需要 C 级。"),
        Role::Stale => text!("Too old to go by; test it again.", "结果太旧；请重新测试。"),
    };
    by_race.filter(|_| model.role.is_usable()).into_iter().fold(place, Text::then)
}

fn is_ahead(model: &Candidate, other: &Candidate) -> bool {
    match (model.agent_place, other.agent_place) {
        (Some(own), Some(others)) => own < others,
        (None, None) => other.summary.score < model.summary.score,
        (own, _) => own.is_some(),
    }
}

fn why_it_leads(primary: &Candidate, others: &[Candidate]) -> Text {
    let is_level = |other: &&Candidate| {
        other.summary.score == primary.summary.score && other.contender().could_lead() && !other.is_shaky()
    };
    let mut level = others.iter().filter(is_level).peekable();
    let mut backers = others.iter().map(Candidate::contender).filter(Contender::could_back_up);
    if primary.is_shaky() {
        text!("No steadier model has a full grade of B.", "没有更稳定且达到完整 B 级的模型。")
    } else if let Some(criterion) = backers.find_map(|rival| primary.contender().hidden_lead(&rival)) {
        text!("Not the quickest, but it wins on {}.", "它不是最快的，但{}更好。", criterion.label().in_sentence())
    } else if level.peek().is_none() {
        text!("The best steady model with a full grade.", "在稳定且评级完整的模型中得分最高。")
    } else if level.all(|other| other.summary.refusal_rate() > primary.summary.refusal_rate()) {
        text!("Level on score with another model, and refuses fewer requests.", "与其他模型同分，但拒绝的请求更少。")
    } else {
        text!(
            "Level on score with another model, and placed first by its recent wait for an answer.",
            "与其他模型同分，按近期首个回答的等待时间排在最前。"
        )
    }
}

fn remarks(model: &Candidate, all: &[Candidate]) -> [Option<Text>; 8] {
    let (summary, runs, down) = (&model.summary, model.runs, model.runs_down);
    let (refused, sent) = (summary.refused, summary.sent);
    let age = model.fully_tested_at.map(|at| Timestamp::now().duration_since(at).as_hours() / 24);
    let goes_by_grade = model.role.is_usable() && model.agent_place.is_none();
    let faults = model.checkup.iter().flat_map(|it| it.unaccepted()).map(|fault| fault.sentence.clone());
    [
        faults.reduce(Text::then).map(|faults| text!("Its check-up found:", "体检发现：").then(faults)),
        (down > 0 && runs > 1).then(|| text!("Down in {down} of {runs} runs.", "{runs} 次运行中有 {down} 次不可用。")),
        (refused > 0).then(|| text!("Refused {refused} of {sent} requests.", "{sent} 个请求中有 {refused} 个被拒绝。")),
        (goes_by_grade || model.role == Role::Weak).then(|| weakness(model, all)).flatten(),
        model.dearness.and_then(price),
        (summary.partial && goes_by_grade)
            .then(|| text!("A partial grade: a primary needs a full test.", "评级不完整：作主力需要完整测试。")),
        age.filter(|days| *days > FRESH_DAYS)
            .map(|days| text!("Its last full test is {days} days old.", "上次完整测试在 {days} 天前。")),
        model.custom.then(|| text!("Graded on your own prompt or cap.", "评级基于自定义提示词或上限。")),
    ]
}

fn price(Dearness { ratio, is_known }: Dearness) -> Option<Text> {
    if !is_known {
        return Some(text!(
            "Its price is unknown, so it is scored at the others' median.",
            "价格未知，按其他模型的中位价计分。"
        ));
    }
    (ratio >= DEARER).then(|| text!("Costs {ratio:.1} times the cheapest.", "价格是最便宜者的 {ratio:.1} 倍。"))
}

pub(crate) fn sentence(models: &[Candidate], query: &Query) -> Text {
    let with = |role| models.iter().filter(move |model| model.role == role);
    let fallbacks: Vec<&str> = with(Role::Fallback).map(|model| model.name.as_str()).collect();
    let (en, zh) = (fallbacks.join(", then "), fallbacks.join("，其次 "));
    match models.first().map(|first| (first, &first.name)) {
        None if query.days == 1 => {
            text!("No model was tested in the last day; run a test first.", "最近一天没有测试过模型；请先运行测试。")
        }
        None => text!(
            "No model was tested in the last {0} days; run a test first.",
            "最近 {0} 天没有测试过模型；请先运行测试。",
            query.days
        ),
        Some((first, name)) if first.role == Role::Primary => match fallbacks.is_empty() {
            true if query.fallbacks > 0 => {
                text!("Use {name}; no other model is fit to fall back to.", "使用 {name}；没有其他适合作备用的模型。")
            }
            true => text!("Use {name}.", "使用 {name}。"),
            false => text!("Use {name}; fall back to {en}.", "使用 {name}；备用 {zh}。"),
        },
        Some((first, name)) if first.role == Role::Spare => text!(
            "No model has the full grade of B that a primary needs; the best is {name}. Run a full test, or choose one yourself.",
            "没有模型达到主力所需的完整 B 级；最好的是 {name}。请运行完整测试，或自行指定。"
        ),
        Some(_) if with(Role::BelowFloor).next().is_some() => text!(
            "No usable model meets the quality floor; run a quality suite, or lower the floor.",
            "没有可用的模型达到质量下限；请运行质量测试集，或降低下限。"
        ),
        Some(_) => text!(
            "No model is fit for a route; each one's reason is listed.",
            "没有适合列入线路的模型；原因见各模型说明。"
        ),
    }
}

pub(crate) fn caveat(models: &[Candidate], query: &Query, needs_race: bool, names: &Names) -> Option<Text> {
    let unraced = needs_race.then(|| {
        text!(
            "No model is known to work for an agent, so these are ranked by grade alone. An agent race (`tokenpace agent`) shows tool calls, cache and cost.",
            "尚不知道哪个模型适用于智能体，因此仅按评级排序。智能体竞速（`tokenpace agent`）可以测出工具调用、缓存和费用。"
        )
    });
    let Some(primary) = models.first().filter(|first| first.role == Role::Primary) else { return unraced };
    let passed_over = query.primary.as_ref().filter(|chosen| **chosen != primary.model).map(|chosen| {
        text!("Your choice of primary, {0}, cannot be used now.", "你指定的主力 {0} 目前无法使用。", names.of(chosen))
    });
    let untried = (primary.quality.is_none() && primary.agent_place.is_none()).then(|| {
        text!(
            "A grade says how well a route delivers, not how clever the model is; run a quality suite and set a floor.",
            "评级只说明线路的交付表现，不代表模型的能力；请运行质量测试集并设置下限。"
        )
    });
    passed_over.into_iter().chain(unraced).chain(untried).reduce(Text::then)
}
