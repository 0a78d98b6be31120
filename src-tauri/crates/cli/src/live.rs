//! A run as it goes: a table in a terminal, and a line a request in a pipe.

use crate::{language::say, layout::layout, print};
use console::{Term, style, truncate_str};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::time::{Duration, Instant};
use tokenpace_api::base::{Text, Unit, text};
use tokenpace_api::core::{Event, Progress};
use tokenpace_api::measure::{ChunkKind, FREEZE_MS, Flag, Metric, Probe, Sample, Summary};
use tokenpace_api::report::{Table, grade_cell, median_cell, probe_name};

pub const FRAME: Duration = Duration::from_millis(100);
const COLUMNS: [Metric; 2] = [Metric::TtfaMs, Metric::DecodeTokensPerS];
const SHORTEST_ESTIMATE_S: f64 = 5.0;

pub struct Live {
    terminal: Term,
    bar: Option<ProgressBar>,
    lanes: Vec<Lane>,
    drawn: Instant,
}

struct Lane {
    name: String,
    summary: Summary,
    doing: Doing,
    since: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Queued,
    Asked(Probe),
    Streaming(ChunkKind),
    Retrying,
    Done,
}

impl Live {
    /// Keeps off standard output where that is for JSON.
    pub fn new(json: bool) -> Self {
        let terminal = if json { Term::buffered_stderr() } else { Term::buffered_stdout() };
        let target = ProgressDrawTarget::term(terminal.clone(), 20);
        let requests = say(text!("requests", "个请求"));
        let look =
            ProgressStyle::with_template(&["{msg}\n\n{bar:24.blue/dim} {pos}/{len} ", &requests, "{prefix}"].concat());
        let bar = look.ok().filter(|_| !target.is_hidden()).map(|look| {
            ProgressBar::with_draw_target(None, target)
                .with_style(look.progress_chars("━─"))
                .with_finish(ProgressFinish::AndClear)
        });
        Self { terminal, bar, lanes: Vec::new(), drawn: Instant::now() }
    }

    pub fn show(&mut self, event: Option<&Event>) {
        match event {
            Some(Event::RunStarted { outline, progress, .. }) => {
                let lane =
                    |name| Lane { name, summary: Summary::default(), doing: Doing::Queued, since: Instant::now() };
                self.lanes = outline.models.iter().map(|model| lane(model.name.clone())).collect();
                self.advance(progress);
            }
            Some(Event::SampleStarted { lane, probe, .. }) => self.set(*lane, Doing::Asked(*probe)),
            Some(Event::Text { lane, kind, .. }) => self.set(*lane, Doing::Streaming(*kind)),
            Some(Event::Waiting { lane, seconds, reason, .. }) => {
                self.set(*lane, Doing::Retrying);
                let name = &self.lanes[*lane].name;
                self.log(text!(
                    "{name}: trying again in {seconds:.0} s. {reason}",
                    "{name}：{seconds:.0} 秒后重试。{reason}"
                ));
            }
            Some(Event::SampleEnded { lane, sample, summary, lane_done, progress, .. }) => {
                self.set(*lane, if *lane_done { Doing::Done } else { Doing::Queued });
                self.lanes[*lane].summary = (**summary).clone();
                self.advance(progress);
                let (name, left) = (&self.lanes[*lane].name, time_left(progress));
                self.log(format_args!("[{}/{}{left}] {name} {}", progress.done, progress.total, outcome(sample)));
            }
            _ => {}
        }
        if let Some(bar) = self.bar.as_ref().filter(|_| self.drawn.elapsed() >= FRAME) {
            bar.set_message(self.table());
            self.drawn = Instant::now();
        }
    }

    fn set(&mut self, lane: usize, doing: Doing) {
        (self.lanes[lane].doing, self.lanes[lane].since) = (doing, Instant::now());
    }

    /// A line that stays, above the table.
    pub fn say(&self, line: &Text) {
        match &self.bar {
            Some(bar) => bar.println(print::safe(line)),
            None => self.log(line),
        }
    }

    fn log(&self, line: impl Display) {
        if self.bar.is_none() {
            self.terminal.write_line(&print::safe(line)).and_then(|()| self.terminal.flush()).ok();
        }
    }

    fn advance(&self, progress: &Progress) {
        let Some(bar) = &self.bar else { return };
        bar.set_length(progress.total.into());
        bar.set_position(progress.done.into());
        bar.set_prefix(say(time_left(progress)));
    }

    fn table(&self) -> String {
        let (height, width) = self.terminal.size();
        let (room, width) = (usize::from(height).saturating_sub(6).max(1), usize::from(width));
        // Where not all fit, the busy ones show, and then those that were busy last.
        let mut shown: Vec<usize> = (0..self.lanes.len()).collect();
        shown.sort_by_key(|&at| {
            let Lane { doing, since, .. } = self.lanes[at];
            (matches!(doing, Doing::Queued | Doing::Done), std::cmp::Reverse(since))
        });
        shown.truncate(room);
        shown.sort_unstable();

        let titles = [text!("Model", "模型"), text!("Grade", "评级")].into_iter().chain(COLUMNS.map(Metric::label));
        let titles = titles.chain([text!("Failed", "失败"), text!("Now", "状态")]);
        let rows = shown.into_iter().map(|at| self.lanes[at].row(width.saturating_sub(62).max(12)));
        let (head, body) = layout(&Table::new(titles, rows), None);
        let hidden =
            (self.lanes.len() > room).then(|| say(text!("and {} more", "另有 {} 个", self.lanes.len() - room)));
        let lines = head.into_iter().map(|line| style(line).dim().to_string()).chain(body).chain(hidden);
        lines.map(|line| truncate_str(&line, width.saturating_sub(1), "").into_owned()).collect::<Vec<_>>().join("\n")
    }
}

impl Lane {
    fn row(&self, name_width: usize) -> Vec<Text> {
        let waited = self.since.elapsed().as_secs_f64();
        let now = match self.doing {
            Doing::Queued => text!("in line", "排队中"),
            Doing::Asked(Probe::Ping) => text!("ping {waited:.1} s", "连通 {waited:.1} s"),
            Doing::Asked(_) => text!("waiting {waited:.1} s", "等待 {waited:.1} s"),
            Doing::Streaming(ChunkKind::Reasoning) => text!("thinking", "思考中"),
            Doing::Streaming(ChunkKind::Answer) if waited * 1e3 > FREEZE_MS => {
                text!("frozen {waited:.1} s", "卡顿 {waited:.1} s")
            }
            Doing::Streaming(_) => text!("writing", "回答中"),
            Doing::Retrying => text!("to try again", "即将重试"),
            Doing::Done if self.summary.grade.is_some() || self.summary.alive == Some(true) => text!("done", "完成"),
            Doing::Done => self.summary.recommendation.clone().in_sentence(),
        };
        let name = Text::verbatim(end_of(&self.name, name_width));
        let figures = COLUMNS.map(|metric| median_cell(&self.summary, metric));
        let rest = [Text::verbatim(self.summary.failed.to_string()), now];
        [name, grade_cell(&self.summary)].into_iter().chain(figures).chain(rest).collect()
    }
}

/// Empty in the last few seconds, where it would only flicker.
fn time_left(progress: &Progress) -> Text {
    let left = progress.seconds_left.filter(|seconds| *seconds >= SHORTEST_ESTIMATE_S);
    let left = left.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    left.map_or_else(Text::default, |left| {
        let (en, zh) = (
            indicatif::HumanDuration(left),
            match left.as_secs_f64() {
                seconds @ ..90.0 => format!("{seconds:.0} 秒"),
                seconds @ ..5400.0 => format!("{:.0} 分钟", seconds / 60.0),
                seconds => format!("{:.0} 小时", seconds / 3600.0),
            },
        );
        text!(", about {en} left", "，约剩 {zh}")
    })
}

/// Keeps the end of a long name, where one vendor's models differ.
fn end_of(name: &str, width: usize) -> String {
    let backwards = |text: &str| text.chars().rev().collect::<String>();
    backwards(&truncate_str(&backwards(&print::safe(name)), width, "…"))
}

fn outcome(sample: &Sample) -> Text {
    let round = if sample.probe == Probe::Ping { String::new() } else { format!(" {}", sample.round) };
    let decode = sample.decode_tokens_per_s.filter(|_| sample.probe != Probe::Ping);
    let figures = [
        (text!("first token", "首 token"), Unit::Milliseconds, sample.ttft_ms),
        (text!("latency", "总耗时"), Unit::Milliseconds, sample.latency_ms),
        (text!("decode", "解码速度"), Unit::TokensPerSecond, decode),
    ];
    let details: Vec<Text> = match &sample.error {
        Some(error) => vec![text!(". {error}", "。{error}")],
        None => figures
            .iter()
            .filter_map(|(name, unit, value)| value.map(|it| text!(", {name} {}", "，{name} {}", unit.format(it))))
            .collect(),
    };
    let retried = if sample.has(Flag::Retried) { text!(" (not scored)", "（不计分）") } else { Text::default() };
    let status = Text { en: sample.status.to_string(), ..sample.status.label() };
    let (probe, details) = (probe_name(sample.probe), Text::join(&details, &Text::default()));
    text!("{probe}{round}: {status}{retried}{details}", "{probe}{round}：{status}{retried}{details}")
}
