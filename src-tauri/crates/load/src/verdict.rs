//! What a model's levels say, in sentences.

use crate::caveats::CacheUse;
use crate::record::{LaneRecord, SweepRecord};
use crate::{Contest, Level, LoadPlan, ModelSweep, Sweep, Sweeps, capacity, is_saturated_at_lowest, knee, plateau};
use tokenpace_base::{Text, Unit, text};
use tokenpace_core::{ModelResult, Run};

impl SweepRecord {
    /// The run's headline.
    pub fn sentence(&self, run: &Run) -> Text {
        self.worded(&run.models).sentence
    }

    pub(crate) fn worded(&self, lanes: &[ModelResult]) -> Sweeps {
        let models: Vec<_> =
            self.models.iter().zip(lanes).map(|(record, lane)| ModelSweep::of(record, lane, &self.plan)).collect();
        let named = |model: &ModelSweep| text!("{}:", "{}：", model.name).then(model.sentence.clone());
        let each = || models.iter().map(named).reduce(Text::then).unwrap_or_default();
        let is_worded = self.models.iter().any(|record| record.sentence.is_some());
        let contest = Contest::of(&models, &self.plan).filter(|_| !is_worded);
        let compared = contest.is_some();
        let Contest { sentence, winner } = contest.unwrap_or_else(|| Contest { sentence: each(), winner: None });
        Sweeps { sentence, winner, compared, plan: self.plan.clone(), models }
    }
}

impl ModelSweep {
    fn of(record: &LaneRecord, lane: &ModelResult, plan: &LoadPlan) -> Self {
        let mut sweep = Self {
            model: lane.target.clone(),
            name: lane.name.clone(),
            levels: record.levels.iter().cloned().map(Level::worded).collect(),
            knee: record.knee,
            knee_at_or_below: false,
            capacity: capacity(&record.levels),
            carries: None,
            stopped: record.stopped.as_ref().map(|stop| stop.sentence()),
            sentence: record.sentence.clone().unwrap_or_default(),
            notes: record.notes.clone(),
        };
        if record.sentence.is_none() {
            sweep.conclude(plan);
        }
        sweep
    }

    /// Works out what the levels say.
    pub fn conclude(&mut self, plan: &LoadPlan) {
        self.capacity = capacity(&self.levels);
        if plan.sweep.is_of_load() {
            self.knee_at_or_below = is_saturated_at_lowest(&self.levels);
            self.knee = if self.knee_at_or_below { Some(self.levels[0].level) } else { knee(&self.levels) };
        }
        self.carries = self.most_carried(plan);
        let shape = match plan.sweep {
            Sweep::Agents => self.agents_carried(plan),
            sweep if sweep.is_of_load() => self.under_load(sweep),
            _ => self.with_length(plan),
        };
        self.sentence = match shape {
            Some(shape) => self
                .against_target(plan)
                .into_iter()
                .chain([shape])
                .chain(self.reason(plan))
                .chain(self.cut(plan))
                .chain(self.shortfall())
                .chain(self.failures())
                .reduce(Text::then),
            None => self.stopped.clone().or(self.first_failure()).or(self.cut(plan)),
        }
        .unwrap_or_else(|| text!("Nothing was measured.", "未测得任何数据。"));
        let stopped = self.stopped.clone().filter(|stopped| !self.sentence.en.contains(&stopped.en));
        self.notes = stopped.into_iter().chain(self.caveats(plan)).collect();
    }

    pub(crate) fn first_failure(&self) -> Option<Text> {
        self.levels.iter().flat_map(|level| level.errors_by_kind.values()).find_map(|kind| kind.error.clone())
    }

    fn served(&self) -> impl DoubleEndedIterator<Item = &Level> {
        self.levels.iter().filter(|level| level.ttft_ms.count > 0)
    }

    fn served_uncut(&self) -> impl DoubleEndedIterator<Item = &Level> {
        self.served().filter(|level| level.prompt_cut.is_none())
    }

    fn cut(&self, plan: &LoadPlan) -> Option<Text> {
        let Text { en, zh } = plan.sweep.describe(self.levels.iter().find(|level| level.prompt_cut.is_some())?.level);
        Some(if plan.sweep.is_of_load() {
            text!(
                "The server cut the prompts short, so it did less work than was asked.",
                "服务器截断了提示词，实际工作量少于所请求的。"
            )
        } else {
            text!("From {en} on, the server cut the prompts short.", "从 {zh}起，服务器截断了提示词。")
        })
    }

    fn against_target(&self, plan: &LoadPlan) -> Option<Text> {
        let Text { en: target, zh: target_zh } = plan.target.filter(|_| plan.sweep != Sweep::Agents)?.describe();
        let missed = self.levels.iter().find(|level| level.meets_target == Some(false));
        Some(match (self.capacity, missed) {
            (Some(capacity), missed) => {
                let Text { en, zh } = plan.sweep.describe(capacity);
                match missed {
                    Some(_) => text!("Up to {en}, {target}.", "不超过 {zh}时，{target_zh}。"),
                    None => text!(
                        "Up to {en}, the most that was measured in full, {target}.",
                        "直到完整测得的最高档（{zh}），{target_zh}。"
                    ),
                }
            }
            (None, missed) => {
                let Text { en, zh } = plan.sweep.describe(missed?.level);
                text!("The target ({target}) is missed even at {en}.", "即使在 {zh}时也未达到目标（{target_zh}）。")
            }
        })
    }

    /// A level that was cut short can show a knee, but not that there is none; it speaks only if no other can.
    fn under_load(&self, sweep: Sweep) -> Option<Text> {
        let has_whole = self.served().any(Level::is_whole);
        let levels: Vec<&Level> = self.served().filter(|level| level.is_whole() || !has_whole).collect();
        let last = levels.last()?;
        let at = sweep.describe(self.knee.unwrap_or(last.level));
        let knee = match self.knee {
            Some(_) if self.knee_at_or_below => text!(
                "The knee is at or below {at}, where requests already wait; sweep lower levels to find it.",
                "拐点不高于 {at}，此时请求已在等待；请扫描更低的档位以找到它。"
            ),
            Some(_) => {
                text!("The knee is at {at}; past it, requests wait or fail.", "拐点在 {at}；超过后请求会等待或失败。")
            }
            None if levels.len() > 1 => text!("No clear knee up to {at}.", "直到 {at}仍未出现明显的拐点。"),
            None => return figures(sweep, last),
        };
        if self.knee_at_or_below && levels.len() == 1 {
            return Some(figures(sweep, last)?.then(knee));
        }
        [knee].into_iter().chain(throughput(sweep, &levels, self.knee.is_some())).reduce(Text::then)
    }

    /// Times and speeds leave failures out, so a verdict without them would flatter.
    fn failures(&self) -> Option<Text> {
        let sum = |of: fn(&Level) -> u32| self.levels.iter().map(of).sum::<u32>();
        let (errors, requests) = (sum(|level| level.errors), sum(|level| level.requests));
        (errors > 0)
            .then(|| text!("{errors} of {requests} requests failed.", "{requests} 个请求中有 {errors} 个失败。"))
    }

    fn with_length(&self, plan: &LoadPlan) -> Option<Text> {
        let wait_at = |level: &Level| {
            let (Text { en: wait, zh: wait_zh }, Text { en, zh }) =
                (Unit::Milliseconds.format(level.ttft_ms.p50?), plan.sweep.describe(level.level));
            Some(text!("{wait} at {en}", "在 {zh}时为 {wait_zh}"))
        };
        let mut served = self.served_uncut();
        let ends: Vec<Text> = [served.next(), served.next_back()].into_iter().flatten().filter_map(wait_at).collect();
        let Text { en, zh } = Text::join(&ends, &text!(" and ", "，"));
        let waits = (!ends.is_empty()).then(|| text!("The first token takes {en}.", "首 token 用时{zh}。"))?;
        let growth = self.wait_a_token_ms().map(|ms| Unit::Milliseconds.format(1000.0 * ms)).map(|Text { en, zh }| {
            let (cache, cache_zh) = match self.cache_use(plan) {
                Some(CacheUse::Working) => (", with a warm cache", "缓存已预热时，"),
                Some(CacheUse::Dead) => (", with no help from a cache", "缓存未起作用，"),
                Some(CacheUse::Unreported) | None => ("", ""),
            };
            text!("Each 1,000 tokens add {en} on average{cache}.", "{cache_zh}平均每 1,000 个 token 增加 {zh}。")
        });
        [waits].into_iter().chain(growth).reduce(Text::then)
    }

    /// The slope from the shortest prompt to the longest, which leaves out the network and other fixed delays.
    fn wait_a_token_ms(&self) -> Option<f64> {
        let point =
            |level: &Level| level.input_tokens.or(level.planned_input_tokens.map(f64::from)).zip(level.ttft_ms.p50);
        let ((few, short_ms), (many, long_ms)) =
            (point(self.served_uncut().next()?)?, point(self.served_uncut().next_back()?)?);
        (many >= 2.0 * few && long_ms > short_ms).then(|| (long_ms - short_ms) / (many - few))
    }
}

/// All that one level alone can say.
fn figures(sweep: Sweep, level: &Level) -> Option<Text> {
    let (at, wait) = (sweep.describe(level.level), Unit::Milliseconds.format(level.ttft_ms.p50?));
    Some(match level.output_tokens_per_s.map(|speed| Unit::TokensPerSecond.format(speed)) {
        Some(speed) => text!(
            "At {at} the first token takes {wait}, and throughput is {speed}.",
            "{at}时，首 token 用时 {wait}，吞吐量为 {speed}。"
        ),
        None => text!("At {at} the first token takes {wait}.", "{at}时，首 token 用时 {wait}。"),
    })
}

/// Where more load stopped adding throughput, or else the most that it reached.
fn throughput(sweep: Sweep, levels: &[&Level], has_knee: bool) -> Option<Text> {
    let speeds: Vec<_> = levels.iter().filter_map(|level| Some((level.level, level.output_tokens_per_s?))).collect();
    // However fast a trace is replayed, it lasts as long as its longest reply, so it levels off on any server.
    let plateau = plateau(&speeds).filter(|_| has_knee || sweep != Sweep::Trace);
    let (level, speed) = plateau.or(speeds.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)))?;
    let (Text { en, zh }, Text { en: speed, zh: speed_zh }) =
        (sweep.describe(level), Unit::TokensPerSecond.format(speed));
    Some(match plateau {
        Some(_) => text!(
            "Throughput is {speed} with {en}, and more load adds little.",
            "{zh}时吞吐量为 {speed_zh}，再增加负载收益甚微。"
        ),
        None => text!("Throughput reaches {speed} with {en}.", "吞吐量在 {zh}时达到 {speed_zh}。"),
    })
}
