//! What a comparison adds to its reports.

use super::worded::{Verdict, VerdictStanding};
use serde_json::json;
use tokenpace_base::{Result, Text, Unit, text};
use tokenpace_charts::{Axis, Lines, Palette, Point, Series};
use tokenpace_core::{ModelResult, Run};
use tokenpace_report::{Block, Cell, Column, Findings, Table, difference_in_words};
use tokenpace_stats::Trial;

pub fn findings(run: &Run) -> Result<Findings> {
    let Some(verdict) = Verdict::of(run)? else { return Ok(Findings::default()) };
    let mut json = json!(Run { detail: None, ..run.without_samples() });
    json["verdict"] = json!(verdict);
    let standings = &verdict.standings;
    let mut columns = vec![
        Column::new(text!("Model", "模型"), standings.iter().map(|it| Cell::words(Text::verbatim(&it.name)))),
        Column::new(text!("Result", "结果"), standings.iter().map(|it| Cell::words(it.status.clone()))),
    ];
    columns.extend(figure_columns(&verdict));
    let table = Table::of(&columns, 0..standings.len());
    let chart = Block::chart(chart(run, &verdict));
    let blocks = vec![Block::Verdict(verdict.sentence), Block::Table(table), chart];
    Ok(Findings { blocks, json: Some(json), ..Findings::default() })
}

/// With a cell for each of the standings.
pub fn figure_columns(verdict: &Verdict) -> Vec<Column> {
    let column =
        |title, cell: &dyn Fn(&VerdictStanding) -> Cell| Column::new(title, verdict.standings.iter().map(cell));
    let or_dash =
        |words: Option<String>| words.map_or(Cell::figure(Unit::Number, None), |it| Cell::words(Text::verbatim(it)));
    let count = |count: u32| Cell::figure(Unit::Count, Some(count.into()));
    let figure = verdict.metric.figure();
    vec![
        column(text!("Rounds", "轮数"), &|it| count(it.rounds)),
        column(text!("Failed", "失败"), &|it| Cell { bad: it.failed_rounds > 0, ..count(it.failed_rounds) }),
        column(figure.label().then(text!("(median)", "（中位数）")), &|it| Cell::figure(figure.unit(), it.median))
            .explained(text!(
                "What the comparison is decided by, over the rounds that the model answered.",
                "对比所依据的指标，取自该模型作答的各轮。"
            )),
        column(text!("Leader's advantage", "领先者的优势"), &|it| {
            or_dash(it.ratio.map(|ratio| format!("{ratio:.2}×")))
        })
        .explained(text!(
            "How many times better the model in the first row does than this one.",
            "第一行的模型比该模型好多少倍。"
        )),
        column(text!("95 % interval", "95% 区间"), &|it| {
            or_dash(it.interval.map(|at| format!("{:.2} – {:.2}", at.low, at.high)))
        })
        .explained(text!(
            "Where the true ratio lies. It stays valid although the comparison looks after every round.",
            "真实比值所在的范围。即使每轮之后都查看结果，该区间依然有效。"
        )),
        column(text!("Difference", "差值"), &|it| match it.difference {
            Some(difference) => Cell::words(difference_in_words(figure.unit(), difference)),
            None => or_dash(None),
        })
        .explained(text!(
            "This model's figure less that of the model in the first row, with its 95 % interval.",
            "该模型的数值减去第一行模型的数值，括号内为 95% 区间。"
        )),
    ]
}

/// The figure that the comparison is decided by, round by round.
pub fn chart(run: &Run, verdict: &Verdict) -> Lines {
    let palette = Palette::new(run.models.iter().map(|model| model.target.full_name()));
    let series = |model: &ModelResult| {
        let samples = model.plain_samples();
        let point = |round: u32| match verdict.metric.trial(&samples, round) {
            Trial::Measured(value) => Some(Point::new(round.into(), Some(value))),
            Trial::Failed => Some(Point { failures: 1, ..Point::new(round.into(), None) }),
            Trial::Skipped => None,
        };
        let label = palette.label(Text::verbatim(&model.name), &model.target.full_name());
        Series { label, points: (1..=verdict.rounds).filter_map(point).collect() }
    };
    let figure = verdict.metric.figure();
    let Text { en, zh } = figure.label();
    Lines {
        x: Axis::new(text!("Round", "轮次"), Unit::Count),
        y: Axis::new(text!("{en}, round by round", "各轮的{zh}"), figure.unit()),
        series: run.models.iter().map(series).collect(),
        ..Lines::default()
    }
}
