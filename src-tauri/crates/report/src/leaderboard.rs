//! The models in order, with the figures that tell them apart.

use crate::cells::{grade_cell, name_of, ping_ms};
use crate::column::{Cell, Column};
use crate::document::{Block, Table};
use crate::league::{League, leagues};
use serde::Serialize;
use std::collections::BTreeSet;
use tokenpace_base::{Text, Unit, text};
use tokenpace_core::{ModelResult, Probes, Run};
use tokenpace_measure::{Flag, Grade, Metric, Outcome, Summary};
use ts_rs::TS;

/// One table of models. Each column has a cell for each of the run's models.
#[derive(Serialize, TS)]
pub struct Leaderboard {
    /// Its rows, best first.
    pub lanes: Vec<usize>,
    pub end_to_end: bool,
    /// The grade, or after pings alone the state.
    pub standing: Column,
    pub figures: Vec<Column>,
}

/// `added` follows the measured figures.
pub fn leaderboards(run: &Run, added: &[Column]) -> Vec<Leaderboard> {
    let board = |league: League| {
        let (standing, mut figures) = match run.settings.probes {
            Probes::Ping => (states(run), vec![pings(run)]),
            _ => (grades(run), league.metrics().iter().map(|it| medians(run, *it)).chain([failures(run)]).collect()),
        };
        figures.extend_from_slice(added);
        Leaderboard { lanes: league.lanes, end_to_end: league.end_to_end, standing, figures }
    };
    leagues(run).map(board).collect()
}

fn column(run: &Run, title: Text, cell: impl Fn(&ModelResult) -> Cell) -> Column {
    Column::new(title, run.models.iter().map(cell))
}

fn states(run: &Run) -> Column {
    column(run, text!("State", "状态"), |ModelResult { summary, .. }| Cell {
        value: summary.alive.map(f64::from),
        bad: summary.alive == Some(false),
        ..Cell::words(match summary.alive {
            Some(true) => text!("Alive", "可用"),
            Some(false) => text!("Down", "不可用"),
            None => text!("Not tested", "未测试"),
        })
    })
}

fn pings(run: &Run) -> Column {
    column(run, text!("Ping", "响应时间"), |model| Cell::figure(Unit::Milliseconds, ping_ms(model)))
        .explained(Metric::TtftMs.info().meaning)
}

fn grades(run: &Run) -> Column {
    let cell = |ModelResult { summary, .. }: &ModelResult| Cell {
        value: summary.score.map(f64::from),
        ..Cell::words(grade_cell(summary))
    };
    column(run, text!("Grade", "评级"), cell).explained(text!(
        "How well the route delivers, with a score from 0 to 100: speed, smoothness, format and reliability. It does not say how clever the model is.",
        "该线路的交付表现及得分（0 到 100）：速度、流畅度、格式与可靠性。它不代表模型有多聪明。"
    ))
}

fn medians(run: &Run, metric: Metric) -> Column {
    column(run, metric.label(), |model| median(model, metric)).explained(metric.info().meaning)
}

fn median(model: &ModelResult, metric: Metric) -> Cell {
    let (unit, freezes) = (metric.unit(), model.summary.freezes);
    let Some(average) = model.summary.averages.get(&metric) else {
        let why = if metric == Metric::DecodeTokensPerS && model.samples.iter().any(|it| it.has(Flag::Buffered)) {
            text!("The reply came all at once, so it has no decode speed.", "回复一次性到达，因此没有解码速度。")
        } else {
            text!("No successful request gave this figure.", "没有成功的请求给出此数值。")
        };
        return Cell { hint: Some(why), ..Cell::figure(unit, None) };
    };
    let count = average.samples;
    let interval = average.median_interval.or_else(|| metric.average(&model.plain_samples())?.median_interval);
    Cell {
        hint: Some(text!("Requests behind this median: {count}", "{count} 个请求的中位数")),
        under: interval.map(|interval| range(unit, interval.low, interval.high)),
        // A median pause would hide one freeze in three requests.
        warning: (metric == Metric::MaxGapMs && freezes > 0)
            .then(|| text!("{freezes} over 2 s", "{freezes} 次超过 2 秒")),
        ..Cell::figure(unit, Some(average.median))
    }
}

/// "310–520 ms", or "900 ms–1.20 s".
fn range(unit: Unit, low: f64, high: f64) -> Text {
    let shares_symbol = unit.divisor(low) == unit.divisor(high);
    let (low, high) = (unit.format(low), unit.format(high));
    Text::by_language(|language| {
        let low = low.get(language);
        let bare = low.split_once(' ').filter(|_| shares_symbol).map_or(low, |(figure, _)| figure);
        format!("{bare}–{}", high.get(language))
    })
}

fn failures(run: &Run) -> Column {
    let cell = |model: &ModelResult| match model.summary {
        Summary { scored: 0, .. } => Cell::figure(Unit::Count, None),
        Summary { failed, scored, error_rate, .. } => {
            Cell { value: error_rate, bad: failed > 0, ..Cell::words(Text::verbatim(format!("{failed}/{scored}"))) }
        }
    };
    column(run, text!("Failed", "失败"), cell).explained(text!(
        "Of the scored requests. Retried, cached and stopped requests do not count.",
        "计分请求中的失败数。被重试、命中缓存或被停止的请求不计入。"
    ))
}

/// Where the grades' meanings stand. A terminal has no room for another column.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meanings {
    InColumn,
    Below,
}

fn meanings(run: &Run) -> Vec<Text> {
    let grades: BTreeSet<Grade> = run.models.iter().filter_map(|model| model.summary.grade).collect();
    let meaning = |grade: Grade| {
        let Text { en, zh } = grade.recommendation();
        Text { en: format!("{grade}: {en}."), zh: format!("{grade}：{zh}。") }
    };
    let indirect = run.models.iter().any(|model| model.summary.outcome == Outcome::EndToEnd);
    let indirect = indirect.then(|| {
        text!(
            "End to end includes OpenClaw's start-up, and gets no grade.",
            "端到端计时包含 OpenClaw 的启动时间，不评级。"
        )
    });
    grades.into_iter().rev().map(meaning).chain(indirect).collect()
}

fn table(run: &Run, mut board: Leaderboard, place: Meanings) -> Block {
    let is_graded = run.settings.probes != Probes::Ping;
    let mut advice = None;
    if is_graded && place == Meanings::InColumn {
        advice =
            Some(column(run, text!("Recommendation", "建议"), |it| Cell::words(it.summary.recommendation.clone())));
    } else {
        // Without that column, a model with no grade would not say why.
        for (cell, ModelResult { summary, .. }) in board.standing.cells.iter_mut().zip(&run.models) {
            if summary.outcome == Outcome::EndToEnd && !cell.bad {
                cell.text = text!("End to end", "端到端");
            } else if is_graded && summary.grade.is_none() {
                cell.text = summary.recommendation.clone();
            }
        }
    }
    let names = column(run, text!("Model", "模型"), |model| Cell::words(name_of(model)));
    let columns: Vec<Column> = [names, board.standing].into_iter().chain(board.figures).chain(advice).collect();
    Block::Table(Table::of(&columns, board.lanes))
}

pub(crate) fn leaderboard(run: &Run, added: &[Column], place: Meanings) -> Vec<Block> {
    let any = |has: fn(&ModelResult) -> bool| run.models.iter().any(has);
    let key = [
        any(|model| !model.summary.averages.is_empty())
            .then(|| text!("Figures are medians of the stream probe.", "各项数值为流式探测的中位数。")),
        any(|model| model.summary.partial).then(|| {
            text!("A starred grade is partial: not all of it was measured.", "带星号的评级不完整：有些项目未测量。")
        }),
    ];
    let meanings = if place == Meanings::Below { meanings(run) } else { Vec::new() };
    let key = meanings.into_iter().chain(key.into_iter().flatten()).reduce(Text::then).map(Block::Sentence);
    leaderboards(run, added).into_iter().map(|board| table(run, board, place)).chain(key).collect()
}
