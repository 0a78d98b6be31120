//! The columns of a table of levels, for the window and the reports.

use crate::{Distribution, Level, LoadPlan, Percentile, Sweep, server_figures::ServerFigure};
use tokenpace_base::{Text, Unit, text};
use tokenpace_report::{Cell, Column};

pub(crate) const TOO_FEW: &str = "~";

pub(crate) struct Columns<'a> {
    pub plan: &'a LoadPlan,
    pub levels: &'a [Level],
}

/// A time that is measured for each request.
pub(crate) struct Time {
    pub title: Text,
    meaning: Text,
    of: fn(&Level) -> Option<&Distribution>,
}

impl Time {
    pub fn all(sweep: Sweep) -> [Self; 3] {
        if sweep == Sweep::Agents {
            return Self::of_agents();
        }
        [
            Self {
                title: text!("First token", "首 token"),
                meaning: text!(
                    "From sending a request to its first generated text.",
                    "从发出请求到收到第一段生成文本。"
                ),
                of: |level| Some(&level.ttft_ms),
            },
            Self {
                title: text!("Per token", "每 token"),
                meaning: text!("The time for each token after the first.", "首个之后每个 token 的用时。"),
                of: |level| Some(&level.time_per_token_ms),
            },
            Self {
                title: text!("Latency", "总延迟"),
                meaning: text!(
                    "From sending a request to its last generated text.",
                    "从发出请求到收到最后一段生成文本。"
                ),
                of: |level| Some(&level.latency_ms),
            },
        ]
    }

    fn of_agents() -> [Self; 3] {
        [
            Self {
                title: text!("Task", "任务用时"),
                meaning: text!(
                    "The time of all the steps of a task that was finished.",
                    "一个完成的任务所有步骤的总用时。"
                ),
                of: |level| Some(&level.agents.as_ref()?.task_ms),
            },
            Self {
                title: text!("Step", "每步用时"),
                meaning: text!(
                    "From sending a step's request to its last generated text.",
                    "从发出一步的请求到收到最后一段生成文本。"
                ),
                of: |level| Some(&level.latency_ms),
            },
            Self {
                title: text!("Warm start", "热启动"),
                meaning: text!(
                    "The time to the first token of the steps after a task's first, whose context should be cached.",
                    "任务第一步之后各步的首 token 用时，其上下文应已被缓存。"
                ),
                of: |level| Some(&level.agents.as_ref()?.warm_ttft_ms),
            },
        ]
    }

    fn cold_start() -> Self {
        Self {
            title: text!("Cold start", "冷启动"),
            meaning: text!(
                "The median time to the first token of a task's first step, which reads its whole context.",
                "任务第一步的首 token 用时中位数，这一步要读取整个上下文。"
            ),
            of: |level| Some(&level.agents.as_ref()?.cold_ttft_ms),
        }
    }

    pub fn queue() -> Self {
        Self {
            title: text!("Our queue", "本机排队"),
            meaning: text!(
                "From a request's planned start to its real one. It is part of no other time, but counts against the target.",
                "请求从计划开始到实际开始的时间。不计入其他耗时，但计入目标判定。"
            ),
            of: |level| level.queue_ms.as_ref(),
        }
    }
}

impl Columns<'_> {
    /// The window's one table, with times at a percentile or else their mean.
    pub fn in_brief(&self, percentile: Option<Percentile>) -> Vec<Column> {
        let times = Time::all(self.plan.sweep).into_iter().chain(self.plan.sweep.is_paced().then(Time::queue));
        let times = times.map(|time| self.time(&time, percentile));
        let mut columns = self.outcomes();
        // For agents, a task's time is the answer, so it follows the requests and errors at once.
        let at = if self.plan.sweep == Sweep::Agents { 2 } else { columns.len() };
        columns.splice(at..at, times);
        [columns, self.against_target(), self.of_server()].concat()
    }

    pub fn of_server(&self) -> Vec<Column> {
        let column = |figure: ServerFigure| {
            let cells = self.levels.iter().map(|level| Cell::figure(figure.unit, figure.at(level)));
            Column::new(figure.title.clone(), cells).explained(figure.meaning.clone())
        };
        ServerFigure::given(self.levels.iter()).map(column).collect()
    }

    pub fn figures(&self, title: Text, unit: Unit, value: fn(&Level) -> Option<f64>) -> Column {
        Column::new(title, self.levels.iter().map(|level| Cell::figure(unit, value(level))))
    }

    pub fn time(&self, time: &Time, percentile: Option<Percentile>) -> Column {
        let cell = |level: &Level| {
            let Some(times) = (time.of)(level) else { return Cell::figure(Unit::Milliseconds, None) };
            let cell = Cell::figure(Unit::Milliseconds, percentile.map_or(times.mean, |at| times.get(at)));
            let mark = if percentile.is_some_and(|at| times.too_few.contains(&at)) { TOO_FEW } else { "" };
            Cell { text: Text::by_language(|language| [mark, cell.text.get(language)].concat()), ..cell }
        };
        Column::new(time.title.clone(), self.levels.iter().map(cell)).explained(time.meaning.clone())
    }

    pub fn outcomes(&self) -> Vec<Column> {
        let errors =
            |level: &Level| Cell { bad: level.errors > 0, ..Cell::figure(Unit::Count, Some(level.errors.into())) };
        let requests =
            |level: &Level| Cell { warning: warning(level), ..Cell::figure(Unit::Count, Some(level.requests.into())) };
        let mut columns = vec![
            Column::new(text!("Requests", "请求数"), self.levels.iter().map(requests)),
            Column::new(text!("Errors", "错误"), self.levels.iter().map(errors)),
        ];
        if self.plan.sweep == Sweep::Agents {
            columns.extend([
                self.time(&Time::cold_start(), Some(Percentile::P50)),
                self.figures(text!("Cached", "缓存命中"), Unit::Share, |level| level.agents.as_ref()?.cached_share)
                    .explained(text!(
                        "The share of input that came from the prefix cache, in the steps after a task's first.",
                        "任务第一步之后的各步中，输入来自前缀缓存的比例。"
                    )),
            ]);
        } else if self.plan.sweep.is_of_load() {
            columns.extend([
                self.figures(text!("Throughput", "吞吐量"), Unit::TokensPerSecond, |level| level.output_tokens_per_s).explained(text!(
                    "Output tokens of all successful requests, over the time from the level's first start to its last end. In a timed level, those that arrived within its time.",
                    "所有成功请求的输出 token 数，除以该档从首个请求开始到最后一个结束的时间。定时的档位只计该时长内到达的 token。"
                )),
self.figures(text!("Reply tokens", "回复 token"), Unit::Count, |level| level.output_tokens.map(f64::round)).explained(text!("The mean length of a reply.", "回复的平均长度。")),
            ]);
        } else {
            columns.extend([
                self.figures(text!("Counted", "计得 token"), Unit::Count, |level| level.input_tokens.map(f64::round))
                    .explained(text!("Prompt tokens, by the server's count.", "服务器统计的提示词 token 数。")),
                self.figures(text!("Cached", "缓存命中"), Unit::Count, |level| level.cached_tokens.map(f64::round))
                    .explained(text!(
                        "Prompt tokens that the server took from its prefix cache.",
                        "服务器从前缀缓存中取得的提示词 token 数。"
                    )),
                self.figures(text!("Prefill", "预填充"), Unit::TokensPerSecond, |level| level.prefill_tokens_per_s)
                    .explained(text!(
                        "The prompt tokens that no cache held, over the median time to the first token.",
                        "未命中缓存的提示词 token 数，除以首 token 用时的中位数。"
                    )),
            ]);
        }
        if self.plan.sweep == Sweep::Trace {
            columns.push(self.figures(text!("Cached", "缓存命中"), Unit::Share, Level::cached_share).explained(text!(
                "The share of prompt tokens that the server took from its prefix cache.",
                "服务器从前缀缓存中取得的提示词 token 占比。"
            )));
        }
        columns
    }

    pub fn against_target(&self) -> Vec<Column> {
        if self.plan.target.is_none() {
            return Vec::new();
        }
        let share = |level: &Level| Cell {
            bad: level.meets_target == Some(false),
            ..Cell::figure(Unit::Share, level.good_share)
        };
        let mut columns = vec![
            Column::new(text!("On target", "达标"), self.levels.iter().map(share))
                .explained(text!("The share of requests that met every condition.", "满足全部条件的请求占比。")),
            self.figures(text!("Goodput/s", "有效请求/秒"), Unit::Number, |level| level.goodput_per_s)
                .explained(text!("Requests a second that met every condition.", "每秒满足全部条件的请求数。")),
        ];
        // First steps are not judged, so a rate of good steps would look too low.
        columns.truncate(if self.plan.sweep == Sweep::Agents { 1 } else { 2 });
        columns
    }
}

/// Why a level's figures are not what its name says. The notes tell more.
fn warning(level: &Level) -> Option<Text> {
    if level.suspended > 0 {
        Some(text!("paused", "曾暂停"))
    } else if level.prompt_cut.is_some() {
        Some(text!("prompt cut", "提示词被截断"))
    } else if level.lacked_money() {
        Some(text!("held by the cap", "受花费上限限制"))
    } else {
        None
    }
}
