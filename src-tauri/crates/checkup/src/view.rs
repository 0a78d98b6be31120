//! A check-up in words, as the window, the terminal and the reports show it.

use crate::record::headline;
use crate::{Check, Fact, Outcome, Record, Sent, Step};
use serde::Serialize;
use tokenpace_base::{Result, Text, Unit, text};
use tokenpace_core::{ModelRef, ModelResult, Run, StoredSample};
use tokenpace_measure::TokenSource;
use tokenpace_report::{Cell, Column};
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Checkup {
    pub sentence: Text,
    pub checks: Vec<CheckInfo>,
    /// In the run's order.
    pub models: Vec<CheckedModel>,
    #[serde(skip)]
    pub checked_nothing: bool,
}

#[derive(Serialize, TS)]
pub struct CheckInfo {
    pub check: Check,
    pub name: Text,
    pub method: Text,
}

#[derive(Serialize, TS)]
pub struct CheckedModel {
    pub target: ModelRef,
    pub name: String,
    pub is_reference: bool,
    pub findings: Vec<WordedFinding>,
    /// Each probe's last attempt, and a cell for it in each column.
    pub requests: Vec<StoredSample>,
    pub columns: Vec<Column>,
    #[serde(skip)]
    pub(crate) steps: Vec<Step>,
}

#[derive(Serialize, TS)]
pub struct WordedFinding {
    pub check: Check,
    pub outcome: Outcome,
    pub sentence: Text,
    pub meaning: Option<Text>,
    /// Places in its model's `requests`.
    pub requests: Vec<usize>,
    #[serde(skip)]
    pub fact: Fact,
}

impl From<Check> for CheckInfo {
    fn from(check: Check) -> Self {
        Self { check, name: check.name(), method: check.method() }
    }
}

impl Checkup {
    /// `run` has its samples.
    pub fn of(run: &Run) -> Result<Self> {
        let record = run.detail::<Record>()?.unwrap_or_default();
        Ok(Self {
            sentence: headline(&record.findings, record.reference, run),
            checked_nothing: crate::record::is_fruitless(&record.findings, record.reference),
            checks: record.checks.iter().copied().map(CheckInfo::from).collect(),
            models: run
                .models
                .iter()
                .enumerate()
                .map(|(lane, result)| CheckedModel::of(&record, lane, result))
                .collect(),
        })
    }

    pub fn has_fault(&self) -> bool {
        self.models.iter().flat_map(|model| &model.findings).any(|finding| finding.outcome == Outcome::Fault)
    }
}

impl CheckedModel {
    fn of(record: &Record, lane: usize, result: &ModelResult) -> Self {
        let with_sample =
            |sent: &Sent| Some((*sent, result.samples.iter().rfind(|it| it.round == sent.round)?.clone()));
        let (sent, requests): (Vec<Sent>, Vec<StoredSample>) =
            record.sent.get(lane).into_iter().flatten().filter_map(with_sample).unzip();
        let findings = record.findings.get(lane).into_iter().flatten().map(|finding| {
            // The control is sent once, for whichever check first needs it, and shows nothing of a check that passed.
            let is_behind =
                |step: Step| step.serves(finding.check) && (step != Step::Ability || finding.outcome() != Outcome::Ok);
            WordedFinding {
                check: finding.check,
                outcome: finding.outcome(),
                sentence: finding.sentence(),
                meaning: finding.meaning(),
                requests: (0..sent.len()).filter(|place| is_behind(sent[*place].step)).collect(),
                fact: finding.fact.clone(),
            }
        });
        Self {
            target: result.target.clone(),
            name: result.name.clone(),
            is_reference: record.reference == Some(lane),
            findings: findings.collect(),
            columns: columns(&sent, &requests),
            steps: sent.iter().map(|sent| sent.step).collect(),
            requests,
        }
    }
}

fn columns(sent: &[Sent], samples: &[StoredSample]) -> Vec<Column> {
    let column = |title, cell: fn(&Sent, &StoredSample) -> Cell| {
        Column::new(title, sent.iter().zip(samples).map(|(sent, sample)| cell(sent, sample)))
    };
    fn tokens(count: Option<u32>) -> Cell {
        Cell::figure(Unit::Count, count.map(f64::from))
    }
    let ours = text!("Our count of the text, in the o200k vocabulary.", "我们按 o200k 词表对文本的计数。");
    let theirs = text!("The server's count, which the bill follows.", "服务器的计数，账单以此为准。");
    vec![
        column(text!("Request", "请求"), |sent, _| {
            Cell::words(Text::verbatim(format!("#{}:", sent.round)).then(sent.step.name()))
        }),
        column(text!("Status", "状态"), |_, sample| Cell {
            hint: sample.error.clone(),
            ..Cell::words(sample.status.label())
        }),
        column(text!("Sent", "发送"), |sent, _| tokens(Some(sent.tokens))).explained(ours.clone()),
        column(text!("Counted in", "计入输入"), |_, sample| tokens(sample.input_tokens)).explained(theirs.clone()),
        column(text!("Cached", "缓存"), |_, sample| tokens(sample.cached_tokens)).explained(theirs.clone()),
        column(text!("Answer", "回答"), |sent, _| tokens(Some(sent.answer_tokens))).explained(ours),
        column(text!("Counted out", "计入输出"), |_, sample| {
            tokens(sample.output_tokens.filter(|_| sample.token_source == Some(TokenSource::Provider)))
        })
        .explained(theirs),
        column(text!("First token", "首 token"), |_, sample| Cell::figure(Unit::Milliseconds, sample.ttft_ms)),
        column(text!("Last token", "末 token"), |_, sample| Cell::figure(Unit::Milliseconds, sample.latency_ms)),
    ]
}
