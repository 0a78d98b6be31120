//! What a run asked of its models. Two runs compare only where that is the same.

use tokenpace_agent::Options;
use tokenpace_base::{Text, text};
use tokenpace_core::{Probes, Prompt, Settings};
use tokenpace_load::{LoadPlan, Sweep};

#[derive(Clone, Debug)]
pub enum Work {
    /// Also a comparison, or a monitor's check.
    Test(Settings),
    Sweep {
        plan: Box<LoadPlan>,
        prompts: Option<String>,
    },
    Race(Options),
}

impl Work {
    pub fn sweep(plan: &LoadPlan) -> Self {
        Self::Sweep { prompts: Prompt::fingerprint(&plan.prompts), plan: Box::new(plan.clone()) }
    }

    /// Why `later` cannot be held to this.
    pub(crate) fn mismatch(&self, later: &Self) -> Option<Text> {
        let (prompt, cap) = (text!("the prompt", "提示词"), text!("the cap on output tokens", "输出 token 上限"));
        let differences = match (self, later) {
            (Self::Test(a), Self::Test(b)) if a.probes == Probes::Ping || b.probes == Probes::Ping => {
                return Some(text!("A run that only pings has no speed to compare.", "只测连通性的运行没有速度可比。"));
            }
            (Self::Test(a), Self::Test(b)) => vec![
                (a.prompts != b.prompts || (a.prompts.is_empty() && a.language != b.language), prompt),
                (a.cap() != b.cap(), cap),
            ],
            (Self::Sweep { plan: a, prompts: earlier }, Self::Sweep { plan: b, prompts: later }) => vec![
                (a.sweep != b.sweep, text!("what is swept", "扫描的对象")),
                (earlier != later || a.input_tokens != b.input_tokens, prompt),
                (a.cap() != b.cap(), cap),
                (
                    a.sweep == Sweep::Agents && (a.task.context, a.task.steps) != (b.task.context, b.task.steps),
                    text!("the agents' task", "智能体的任务"),
                ),
                (!a.has_lengths_of(b), text!("the trace or the lengths", "流量记录或长度设置")),
                (a.is_warm() != b.is_warm(), text!("the use of the cache", "缓存的用法")),
                (
                    (a.concurrency, a.arrivals, a.burst) != (b.concurrency, b.arrivals, b.burst),
                    text!("how requests arrive", "请求到达的方式"),
                ),
            ],
            (Self::Race(a), Self::Race(b)) => vec![
                (a.context != b.context, text!("the context", "上下文长度")),
                (a.steps != b.steps, text!("the number of steps", "步数")),
                (a.max_tokens != b.max_tokens, cap),
            ],
            _ => {
                let (a, b) = (self.name(), later.name());
                return Some(Text {
                    en: format!("One run is {}, and the other {}.", a.en, b.en),
                    zh: format!("一次是{}，另一次是{}。", a.zh, b.zh),
                });
            }
        };
        let differences: Vec<Text> =
            differences.into_iter().filter_map(|(differs, what)| differs.then_some(what)).collect();
        let Text { en, zh } = Text::join(&differences, &text!(" and ", "、"));
        (!differences.is_empty()).then(|| text!("The runs differ in {en}.", "两次运行的{zh}不同。"))
    }

    fn name(&self) -> Text {
        match self {
            Self::Test(_) => text!("a test", "测试"),
            Self::Sweep { .. } => text!("a sweep", "负载扫描"),
            Self::Race(_) => text!("an agent race", "智能体测试"),
        }
    }

    pub(crate) fn swept(&self) -> Option<Sweep> {
        if let Self::Sweep { plan, .. } = self { Some(plan.sweep) } else { None }
    }

    /// Whether it means to measure that level.
    pub(crate) fn plans(&self, level: f64) -> bool {
        matches!(self, Self::Sweep { plan, .. } if plan.ladder().is_ok_and(|ladder| ladder.contains(&level)))
    }

    /// A search leaves out the levels that it does not need.
    pub(crate) fn is_search(&self) -> bool {
        matches!(self, Self::Sweep { plan, .. } if plan.search)
    }

    /// What it takes more of, and the flag for that.
    pub(crate) fn repeats(&self) -> (Text, &'static str) {
        match self {
            Self::Test(_) => (text!("rounds", "轮数"), "--iterations"),
            Self::Sweep { plan, .. } if plan.sweep != Sweep::Agents => (text!("requests", "请求数"), "--requests"),
            Self::Sweep { .. } | Self::Race(_) => (text!("tasks", "任务数"), "--tasks"),
        }
    }

    /// How many of those give so many values at that level, if it can be asked for that many.
    pub(crate) fn repeats_for(&self, values: u32, level: Option<f64>) -> Option<u32> {
        let (tasks, options) = match self {
            Self::Race(options) => (values, options.clone()),
            Self::Sweep { plan, .. } if plan.sweep == Sweep::Agents => {
                (values.div_ceil(plan.task.steps.saturating_mul(level? as u32).max(1)), plan.task.options())
            }
            _ => return Some(values),
        };
        Options { tasks, ..options }.check().is_ok().then_some(tasks)
    }
}
