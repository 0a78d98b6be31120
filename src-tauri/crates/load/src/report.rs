//! A sweep and a self-test as blocks, for the terminal and every report format.

use crate::columns::{Columns, TOO_FEW, Time};
use crate::{LoadPlan, LoadRun, ModelSweep, Percentile, Selftest, Sweep, Sweeps};
use tokenpace_base::{Result, Text, Unit, text};
use tokenpace_core::{ModelResult, Run, plain_json};
use tokenpace_cost::RunSpend;
use tokenpace_report::{Block, Cell, Column, Findings, Table, figure};

/// The CSV stays that of the samples, whose `round` is their level's.
pub fn findings(run: &Run, spend: &RunSpend) -> Result<Findings> {
    let (lanes, mut run) = (&run.models, LoadRun::of(run)?);
    for (model, rounds) in run.sweeps.models.iter_mut().zip(&spend.rounds) {
        for level in &mut model.levels {
            level.cost = rounds.get(&level.round).and_then(|spend| spend.total()).or(level.cost);
        }
    }
    Ok(Findings { blocks: run.sweeps.blocks(lanes), json: Some(plain_json(&run)), ..Findings::default() })
}

impl Sweeps {
    fn blocks(&self, lanes: &[ModelResult]) -> Vec<Block> {
        let models = self.models.iter().zip(lanes);
        let mut blocks: Vec<Block> =
            models.flat_map(|(model, lane)| model.blocks(self, &lane.summary.notices)).collect();
        blocks.splice(..0, self.plan.trace.as_ref().map(|trace| Block::Sentence(trace.describe())));
        let is_marked = |cell: &Text| cell.en.starts_with(TOO_FEW);
        if blocks.iter().any(|block| matches!(block, Block::Table(table) if table.rows.iter().flatten().any(is_marked)))
        {
            blocks.push(Block::Sentence(text!(
                "{TOO_FEW} marks a percentile that the sample is too small for: p90 needs 10 requests, and p99 needs 100.",
                "{TOO_FEW} 表示样本量不足以支撑该百分位：p90 需要 10 个请求，p99 需要 100 个。"
            )));
        }
        blocks.extend(self.charts().into_iter().map(Block::chart));
        blocks
    }
}

impl ModelSweep {
    fn blocks(&self, Sweeps { plan, compared, .. }: &Sweeps, notices: &[Text]) -> Vec<Block> {
        // A report that has no verdict among its findings gets the run's headline as one.
        let sentence = if *compared { Block::Sentence } else { Block::Verdict };
        let mut blocks = vec![Block::Heading(Text::verbatim(&self.name)), sentence(self.sentence.clone())];
        if !self.levels.is_empty() {
            blocks.extend(self.tables(plan).into_iter().map(Block::Table));
        }
        let errors = self.levels.iter().flat_map(|level| {
            level.errors_by_kind.iter().map(|(status, kind)| {
                let (Text { en, zh }, count) = (plan.sweep.describe(level.level), kind.count);
                text!("At {en}, {count} × {status}:", "{zh}时，{status} {count} 次：")
                    .then(kind.error.clone().unwrap_or_default())
            })
        });
        let remarks: Vec<Text> = self.notes.iter().chain(notices).cloned().chain(errors).collect();
        blocks.extend((!remarks.is_empty()).then_some(Block::List(remarks)));
        blocks
    }

    /// What came of each level, then its times, then what the server said of it.
    fn tables(&self, plan: &LoadPlan) -> Vec<Table> {
        let columns = Columns { plan, levels: &self.levels };
        let mut outcomes = columns.outcomes();
        if plan.sweep.is_of_load() {
            outcomes.push(columns.figures(text!("Served/s", "完成/秒"), Unit::Number, |level| level.requests_per_s));
        }
        if plan.sweep.is_paced() {
            let queue = columns.time(&Time::queue(), Some(Percentile::P90));
            outcomes.extend([
                columns
                    .figures(text!("Most open", "最高并发"), Unit::Count, |level| Some(level.concurrency.into())),
                Column { title: text!("Our queue p90", "本机排队 p90"), ..queue },
            ]);
        }
        outcomes.extend(columns.against_target());
        let percentiles = |time: &Time| {
            [
                (time.title.clone(), Percentile::P50),
                (Text::verbatim("p90"), Percentile::P90),
                (Text::verbatim("p99"), Percentile::P99),
            ]
            .map(|(title, percentile)| Column { title, ..columns.time(time, Some(percentile)) })
        };
        let names = self.levels.iter().map(|level| Cell::words(Text::verbatim(level.level.to_string())));
        let names = Column::new(plan.sweep.title(), names);
        [outcomes, Time::all(plan.sweep).iter().flat_map(percentiles).collect(), columns.of_server()]
            .into_iter()
            .filter(|figures| !figures.is_empty())
            .map(|figures| Table::of(&[vec![names.clone()], figures].concat(), 0..self.levels.len()))
            .collect()
    }
}

fn to_the_microsecond(ms: Option<f64>) -> Text {
    ms.map_or(figure(Unit::Milliseconds, None), |ms| Text::verbatim(format!("{ms:.3} ms")))
}

impl Selftest {
    pub fn blocks(&self) -> Vec<Block> {
        let titles = [
            Sweep::Concurrency.title(),
            text!("Requests", "请求数"),
            text!("First-token error", "首 token 误差"),
            text!("Latency error", "总延迟误差"),
        ];
        let rows = self.levels.iter().map(|level| {
            let counts = [level.concurrency, level.requests].map(|count| Unit::Count.format(count.into()));
            counts.into_iter().chain([level.ttft_error_ms, level.latency_error_ms].map(to_the_microsecond)).collect()
        });
        vec![Block::Table(Table::new(titles, rows)), Block::Verdict(self.sentence.clone())]
    }
}
