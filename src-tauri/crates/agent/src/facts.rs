//! What a model's steps say of it.

use crate::cache::{arrive_whole, cached_share, first_tokens};
use crate::options::ASKED_TOKENS;
use crate::{Cache, CallCounts, Ending, Options, Step, Trace};
use serde::Serialize;
use std::collections::BTreeMap;
use tokenpace_base::{Text, text};
use tokenpace_cost::{Price, Tariff, Tokens};
use tokenpace_stats::{Interval, mean, median};
use ts_rs::TS;

/// Calls are invalid where their whole interval lies below this share.
const LEAST_VALID_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AgentFault")]
pub enum Fault {
    ToolResultRefused,
    ToolsRefused,
    InvalidCalls,
    ContextTooSmall,
    /// This one alone leaves an endpoint working.
    CacheUnused,
}

/// Seconds of a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct TaskTime {
    pub waiting_s: f64,
    pub reasoning_s: f64,
    pub writing_s: f64,
    /// To failed requests.
    pub lost_s: f64,
}

/// The figures of a task are means, and null until one task is whole.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[ts(rename = "AgentFacts")]
pub struct Facts {
    pub context: u32,
    pub steps: u32,
    pub whole_tasks: usize,
    /// Null where it showed no fault and finished no task.
    pub works: Option<bool>,
    pub problems: Vec<Fault>,
    pub task_s: Option<f64>,
    pub task_time: Option<TaskTime>,
    pub cost_per_task: Option<f64>,
    /// The server left out counts that the cost needs, so ours stand in.
    pub is_cost_estimated: bool,
    pub cold_ttft_ms: Option<f64>,
    pub warm_ttft_ms: Option<f64>,
    /// Of all input. Null where the server reports no such count.
    pub cached_share: Option<f64>,
    pub cache: Option<Cache>,
    pub valid_call_share: Option<f64>,
    pub valid_call_interval: Option<Interval>,
    pub calls: CallCounts,
    pub failed_requests: u32,
    /// In a step, by the length of the text.
    pub written_tokens: Option<f64>,
    /// It writes under half of what is asked.
    pub is_terse: bool,
    /// Our cap or time limit ended at least half of its replies before their call.
    #[serde(skip)]
    pub(crate) is_cut_short: bool,
    #[serde(skip)]
    pub ending: Option<Ending>,
    #[serde(skip)]
    pub(crate) usage: Usage,
}

/// What explains a cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub price: Option<Price>,
    /// Of a task.
    pub tokens: Tokens,
    /// The server's count of the first prompt, which is the same text for every model.
    pub first_input: Option<f64>,
    /// Its replies come in one piece, so their writing is in the wait.
    pub writes_unseen: bool,
}

/// Steps by their number. A step that was given up adds to the others' time and cost.
pub(crate) struct ByNumber<'a>(BTreeMap<u32, Vec<&'a Step>>);

impl<'a> ByNumber<'a> {
    pub fn new(steps: &'a [Step]) -> Self {
        let mut numbers = BTreeMap::<u32, Vec<&Step>>::new();
        steps.iter().for_each(|step| numbers.entry(step.number).or_default().push(step));
        numbers.retain(|_, steps| steps.iter().any(|step| step.call.is_some()));
        Self(numbers)
    }

    /// The mean of each number in turn.
    pub fn means(&self, figure: impl Fn(&Step) -> f64) -> impl Iterator<Item = f64> {
        self.0.values().map(move |steps| {
            let done = steps.iter().filter(|step| step.call.is_some()).count();
            steps.iter().map(|step| figure(step)).sum::<f64>() / done as f64
        })
    }

    fn of_task(&self, figure: impl Fn(&Step) -> f64) -> f64 {
        self.means(figure).sum()
    }

    fn tokens(&self) -> Tokens {
        let count = |part: fn(Tokens) -> u32| {
            self.of_task(|step| step.bills.iter().map(|bill| f64::from(part(bill.tokens()))).sum()) as u32
        };
        Tokens {
            input: count(|tokens| tokens.input),
            cached: count(|tokens| tokens.cached),
            cache_write: count(|tokens| tokens.cache_write),
            output: count(|tokens| tokens.output),
            reasoning: count(|tokens| tokens.reasoning),
        }
    }
}

impl Facts {
    pub fn of(options: &Options, trace: &Trace, tariff: Option<&Tariff>) -> Self {
        let steps = &trace.steps[..];
        let done = || steps.iter().filter(|step| step.call.is_some());
        let is_cut = matches!(trace.ending, Some(Ending::PromptCut { .. }));
        let whole_tasks = done().filter(|step| step.number == options.steps).count();
        let cut_short = done().filter(|step| step.is_cut_short).count();
        let is_cut_short = cut_short > 0 && 2 * cut_short >= done().count();
        // A server that drops a part of the prompt has less to do.
        let numbers = Some(ByNumber::new(steps)).filter(|_| whole_tasks > 0 && !is_cut && !is_cut_short);
        let calls: CallCounts = steps.iter().filter(|step| !step.is_cut_short).filter_map(|step| step.call).collect();
        let cache = Cache::judge(steps).filter(|_| !is_cut);

        let mut problems: Vec<Fault> = trace.ending.iter().filter_map(Ending::fault).collect();
        let has_invalid_calls = calls.interval().is_some_and(|interval| interval.high < LEAST_VALID_SHARE);
        // One miss before a task was stopped proves too little.
        problems.extend((has_invalid_calls && calls.total() > 1).then_some(Fault::InvalidCalls));
        let works = if problems.is_empty() { (whole_tasks > 0 && !is_cut_short).then_some(true) } else { Some(false) };
        problems.extend((cache == Some(Cache::Unused)).then_some(Fault::CacheUnused));

        let written_tokens = mean(&done().map(|step| f64::from(step.written_tokens)).collect::<Vec<_>>());
        let first_bills = done().filter(|step| step.number == 1).filter_map(Step::bill);
        let first_inputs: Vec<f64> =
            first_bills.filter(|bill| !bill.is_estimate).map(|bill| bill.input.into()).collect();
        let is_priced = steps.iter().all(|step| step.cost(tariff).is_some());
        let cost_per_task = (numbers.as_ref().filter(|_| is_priced))
            .map(|numbers| numbers.of_task(|step| step.cost(tariff).unwrap_or_default()));
        let is_guessed =
            steps.iter().flat_map(|step| &step.bills).any(|bill| bill.is_estimate && bill.reported.is_none());
        Self {
            context: options.context,
            steps: options.steps,
            whole_tasks,
            works,
            problems,
            task_s: numbers.as_ref().map(|numbers| numbers.of_task(Step::ms) / 1e3),
            task_time: numbers.as_ref().map(|numbers| TaskTime {
                waiting_s: numbers.of_task(|step| step.waiting_ms) / 1e3,
                reasoning_s: numbers.of_task(|step| step.reasoning_ms) / 1e3,
                writing_s: numbers.of_task(|step| step.writing_ms) / 1e3,
                lost_s: numbers.of_task(|step| step.lost_ms) / 1e3,
            }),
            cost_per_task,
            is_cost_estimated: is_guessed && cost_per_task > Some(0.0),
            cold_ttft_ms: median(&first_tokens(steps, true)),
            warm_ttft_ms: median(&first_tokens(steps, false)),
            cached_share: cached_share(steps.iter()).filter(|_| done().any(|step| step.number > 1)),
            cache,
            valid_call_share: calls.share(),
            valid_call_interval: calls.interval(),
            calls,
            failed_requests: steps.iter().map(|step| step.failures).fold(0, u32::saturating_add),
            written_tokens,
            is_terse: written_tokens.is_some_and(|tokens| tokens < f64::from(ASKED_TOKENS) / 2.0),
            is_cut_short,
            ending: trace.ending.clone(),
            usage: Usage {
                price: tariff.map(|tariff| tariff.price),
                tokens: numbers.as_ref().map(ByNumber::tokens).unwrap_or_default(),
                first_input: median(&first_inputs),
                writes_unseen: arrive_whole(steps.iter()),
            },
        }
    }

    /// Too few of its calls were valid, though it made too few for that to be a fault.
    pub(crate) fn has_doubtful_calls(&self) -> bool {
        self.valid_call_share.is_some_and(|share| share < LEAST_VALID_SHARE)
    }

    /// What follows its name, where a call failed and more steps might show a fault.
    pub(crate) fn doubt(&self) -> Option<Text> {
        let (valid, total) = (self.calls.valid, self.calls.total());
        (valid < total && self.valid_call_interval?.low < LEAST_VALID_SHARE).then(|| {
            text!(
                "made a valid tool call in {valid} of {total} steps, which is too little to tell whether its calls can be relied on",
                "在 {total} 步中有 {valid} 步的工具调用有效，步数太少，无法判断其调用是否可靠"
            )
        })
    }

    /// Why it does not work, or is not known to.
    pub fn trouble(&self) -> Option<Text> {
        let ending = self.ending.as_ref();
        match self.works {
            Some(true) => None,
            Some(false) => ending.filter(|it| it.fault().is_some()).map(Ending::sentence).or(self.calls.sentence()),
            None if self.is_cut_short => Some(text!(
                "The token cap or the time limit cut its replies short before their calls, so it was not judged. Race it with a higher one.",
                "它的回复在调用完成前就被 token 上限或时间限制截断，因此无法判定。请调高后重新测试。"
            )),
            None => {
                let unfinished = text!("It finished no task.", "它没有完成任何任务。");
                Some(ending.map(Ending::sentence).into_iter().fold(unfinished, Text::then))
            }
        }
    }

    /// What else qualifies its figures.
    pub fn remarks(&self) -> Vec<Text> {
        let works = self.works == Some(true);
        let terse = self.written_tokens.filter(|_| self.is_terse && works).map(|written| {
            text!(
                "It writes about {written:.0} of the {ASKED_TOKENS} tokens that a step asks for, and is ranked as if it wrote as much as the others.",
                "每步要求写 {ASKED_TOKENS} 个 token，它只写了约 {written:.0} 个；排名时按与其他模型写得一样多计算。"
            )
        });
        let ending = self.ending.as_ref().filter(|_| works).map(|ending| {
            text!("Its last task was not finished.", "它的最后一个任务没有完成。").then(ending.sentence())
        });
        let cache = self.cache.and_then(|cache| cache.remark(self.cost_per_task > Some(0.0)));
        [cache, self.calls.sentence().filter(|_| works), terse, ending].into_iter().flatten().collect()
    }
}
