//! The most load that a model carries, and why it carries no more.

use crate::{Level, LoadPlan, ModelSweep, Sweep, agent_level::Strain, ladder::WAITING};
use tokenpace_base::{Text, Unit, text};

impl ModelSweep {
    /// The first level that was too much: by the target if there is one, and else by the knee.
    pub(crate) fn too_much(&self, plan: &LoadPlan) -> Option<&Level> {
        let is_cut = |level: &Level| level.prompt_cut.is_some() && plan.sweep.is_about_length();
        // The requests that a server turns away leave the rest quick. An agent's knee allows for that already.
        let sheds = |level: &Level| plan.sweep != Sweep::Agents && level.fails_more_than(0.0);
        self.levels.iter().find(|level| match plan.target {
            Some(_) => level.meets_target == Some(false) || is_cut(level),
            None => self.is_past_knee(level) || level.mostly_failed() || sheds(level) || is_cut(level),
        })
    }

    fn is_past_knee(&self, level: &Level) -> bool {
        self.knee.is_some_and(|knee| self.knee_at_or_below || level.level > knee)
    }

    /// Only a level that was measured in full shows that the server coped.
    pub(crate) fn most_carried(&self, plan: &LoadPlan) -> Option<f64> {
        if plan.sweep == Sweep::Agents && !self.finishes_tasks() {
            return None;
        }
        let too_much = self.too_much(plan).map_or(f64::INFINITY, |level| level.level);
        let is_on_target = |level: f64| plan.target.is_none() || Some(level) <= self.capacity;
        let whole = self.levels.iter().filter(|level| level.had_its_load(plan)).map(|level| level.level);
        whole.rev().find(|level| *level < too_much && is_on_target(*level))
    }

    fn finishes_tasks(&self) -> bool {
        self.levels.iter().any(|level| level.task_ms().is_some() && level.prompt_cut.is_none())
    }

    pub(crate) fn at(&self, level: f64) -> Option<&Level> {
        self.levels.iter().find(|measured| measured.level == level)
    }

    /// `None` where no step was answered.
    pub(crate) fn agents_carried(&self, plan: &LoadPlan) -> Option<Text> {
        self.levels.iter().find(|level| level.ttft_ms.count > 0)?;
        let why = self.stopped.clone().or(self.first_failure());
        if !self.finishes_tasks() && why.is_some() {
            let none = text!("No agent finished its task.", "没有智能体完成任务。");
            return [none].into_iter().chain(why).reduce(Text::then);
        }
        let too_much = self.too_much(plan);
        let target = plan.target.map(|target| {
            text!(
                "The target is that after a task's first step, {}.",
                "目标是：任务的第一步之后，{}。",
                target.describe()
            )
        });
        let answer = match (self.carries.and_then(|level| self.at(level)), too_much) {
            (Some(carried), _) => answer(carried, too_much),
            (None, Some(level)) if level.level == 1.0 => {
                text!(
                    "It does not carry even one agent: alone, {}.",
                    "即使只有一个智能体也不达标，此时{}。",
                    pace(level)
                )
            }
            _ => text!("No level was measured in full.", "没有任何一档被完整测量。"),
        };
        [answer].into_iter().chain(target).reduce(Text::then)
    }

    /// Why the first level that was too much was so, as far as the server's counts and metrics tell.
    pub(crate) fn reason(&self, plan: &LoadPlan) -> Option<Text> {
        // It follows the sentence on the knee, which agents do not have.
        let past_knee = self.levels.iter().find(|level| plan.sweep != Sweep::Agents && self.is_past_knee(level));
        let level =
            past_knee.or(self.too_much(plan)).filter(|level| plan.sweep.is_of_load() && level.ttft_ms.count > 0)?;
        let lighter = &self.levels[..self.levels.partition_point(|other| other.level < level.level)];
        let (strain, at) = (Strain { level, lighter }, plan.sweep.describe(level.level));
        let eviction = strain.eviction().map(|(now, best)| {
            let (now, best) = (Unit::Share.format(now), Unit::Share.format(best));
            text!(
                "The prefix cache cannot hold the contexts of {at}: the share of input that it served fell from {best} to {now}.",
                "前缀缓存容纳不下 {at}的上下文：输入的缓存命中率从 {best} 降到了 {now}。"
            )
        });
        // Failures and our own lateness have sentences of their own, which an empty queue would only blur.
        let is_unexplained = eviction.is_none() && level.errors == 0 && !level.client_limited && !level.queued();
        let queue = level.server.as_ref().filter(|server| server.shows_a_limit() || is_unexplained);
        let told = eviction.into_iter().chain(queue.map(|server| server.reason(&at))).reduce(Text::then);
        told.or_else(|| level.agents.as_ref().and_then(|_| symptom(&strain)))
    }
}

impl Level {
    /// A wait in our own queue spares the server. Only a target holds it against the level.
    pub(crate) fn had_its_load(&self, plan: &LoadPlan) -> bool {
        self.is_whole() && (plan.target.is_some() || !self.queued())
    }
}

fn answer(carried: &Level, too_much: Option<&Level>) -> Text {
    let (agents, pace) = (Sweep::Agents.describe(carried.level), pace(carried));
    let Some(next) = too_much else {
        return text!(
            "It carries at least {agents} at once, where {pace}; its limit was not found.",
            "它至少能同时承载 {agents}，此时{pace}；尚未测到它的极限。"
        );
    };
    let (more, then) = (next.level, self::pace(next));
    let between =
        (more - carried.level > 1.0).then(|| text!("Numbers between were not measured.", "两者之间的数量未测量。"));
    let answer = text!(
        "It carries {agents} at once, where {pace}; with {more}, {then}.",
        "它能同时承载 {agents}，此时{pace}；增至 {more} 个时，{then}。"
    );
    [answer].into_iter().chain(between).reduce(Text::then).unwrap_or_default()
}

fn pace(level: &Level) -> Text {
    let time = |ms: f64| Unit::Milliseconds.format(ms);
    let time = match (level.task_ms().filter(|_| level.is_whole()).map(time), level.latency_ms.p50.map(time)) {
        _ if level.mostly_failed() => return text!("most steps fail", "多数步骤失败"),
        (Some(task), _) => text!("a task takes {task}", "每个任务用时 {task}"),
        (None, Some(step)) => text!("a step takes {step}", "每步用时 {step}"),
        (None, None) => return text!("no step was timed", "没有步骤被计时"),
    };
    let Level { errors, requests, .. } = level;
    match errors {
        0 => time,
        _ => text!("{time} and {errors} of {requests} steps fail", "{time}，且 {requests} 步中有 {errors} 步失败"),
    }
}

/// What the times alone show.
fn symptom(strain: &Strain) -> Option<Text> {
    if !strain.waits(WAITING) {
        return strain.is_slower().then(|| text!("The agents slow each other down.", "智能体之间相互拖慢。"));
    }
    Some(match strain.cache_shares() {
        Some(_) => {
            text!("Steps then wait their turn, although the cache still works.", "此时步骤需要排队，但缓存仍然有效。")
        }
        None => text!(
            "Steps then wait longer to start; the server does not show whether for a slot or for want of cache.",
            "此时步骤要等更久才开始；服务器未显示原因是槽位不足还是缓存不足。"
        ),
    })
}
