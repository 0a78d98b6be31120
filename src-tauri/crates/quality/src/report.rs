//! A quality run in reports and in the terminal.

use crate::marks::{Mark, MarkOutcome};
use crate::{Evaluation, ModelEvaluation, Question, TradeOff, scores};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::rc::Rc;
use tokenpace_base::{Result, Text, Unit, text};
use tokenpace_core::{Core, Run};
use tokenpace_cost::Spend;
use tokenpace_report::{Block, Cell, Column, Findings, Rows, Table, figure};

const EXCERPT_CHARS: usize = 90;
const EXCERPT_HEAD: usize = 60;

pub fn findings(core: &Core, run: &Run) -> Result<Findings> {
    let evaluation = Rc::new(Evaluation::of(core, run)?);
    let mut blocks = evaluation.summary();
    blocks.extend(TradeOff::charts(&evaluation.trade_offs).into_iter().map(Block::chart));
    blocks.extend(evaluation.cases(usize::MAX));
    Ok(Findings {
        blocks,
        csv: Some(evaluation.clone().spreadsheet()),
        json: Some(evaluation.json(run)),
        cases: Some(Box::new(move |lane, case| evaluation.case_json(lane, case))),
        ..Findings::default()
    })
}

/// A long prompt keeps its end, where the question usually is.
pub fn excerpt(text: &str) -> Text {
    let characters: Vec<char> = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    Text::verbatim(match characters.len().checked_sub(EXCERPT_CHARS) {
        None | Some(0) => String::from_iter(characters),
        Some(excess) => {
            characters[..EXCERPT_HEAD].iter().chain(&['…']).chain(&characters[EXCERPT_HEAD + excess..]).collect()
        }
    })
}

impl Evaluation {
    pub fn summary(&self) -> Vec<Block> {
        let seed = self.seed.map(|seed| text!("(seed {seed})", "（种子 {seed}）"));
        let mut blocks = vec![
            Block::Verdict(self.sentence.clone()),
            Block::Fact(text!("Suite", "测试集"), seed.into_iter().fold(self.suite.clone(), Text::then)),
            Block::Fact(text!("Cost", "费用"), self.spend.clone()),
        ];
        blocks.extend(
            self.baseline.as_ref().map(|baseline| Block::Fact(text!("Baseline", "基线"), Text::verbatim(&baseline.id))),
        );
        blocks.push(Block::Table(self.leaderboard()));
        if !self.skill_columns.is_empty() {
            let columns = [&[self.names()], &self.skill_columns[..]].concat();
            blocks.push(Block::Table(Table::of(&columns, self.ranking.iter().copied())));
        }
        blocks
    }

    fn names(&self) -> Column {
        Column::new(text!("Model", "模型"), self.models.iter().map(|model| Cell::words(Text::verbatim(&model.name))))
    }

    /// The window's columns, and those that it shows on hover or as a badge.
    fn leaderboard(&self) -> Table {
        let column = |title, words: fn(&ModelEvaluation) -> Text| {
            Column::new(title, self.models.iter().map(words).map(Cell::words))
        };
        let mut columns = vec![self.names()];
        columns.extend(self.columns.clone());
        let interval = |model: &ModelEvaluation| scores::interval(&model.tally).unwrap_or(figure(Unit::Share, None));
        columns.insert(2, column(text!("95% interval", "95% 区间"), interval));
        columns.push(column(text!("Spend", "花费"), |model| model.spend.figure()));
        if self.models.len() > 1 {
            let unbeaten =
                |model: &ModelEvaluation| if model.unbeaten { text!("yes", "是") } else { text!("no", "否") };
            columns.push(column(text!("Unbeaten", "未被全面超越"), unbeaten));
        }
        Table::of(&columns, self.ranking.iter().copied())
    }

    /// For each model, its change since the baseline and up to `most` of the cases that changed or did not pass.
    pub fn cases(&self, most: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        for model in self.ranked() {
            let flips = model.change.iter().flat_map(|change| change.broke.iter().chain(&change.mended));
            let mut shown: Vec<_> = flips.map(|flip| (flip.case, Some(&flip.before))).collect();
            let flipped: HashSet<usize> = shown.iter().map(|(case, _)| *case).collect();
            // One refusal or outage often meets many cases, and is shown once.
            let mut causes = HashSet::new();
            let is_notable = |case: &usize| match &model.marks[*case] {
                _ if flipped.contains(case) => false,
                Mark { settled: true, .. } => true,
                Mark { outcome: MarkOutcome::Right | MarkOutcome::NotRun, .. } => false,
                Mark { outcome: MarkOutcome::Wrong | MarkOutcome::Unclear | MarkOutcome::Unchecked, .. } => true,
                Mark { reason, .. } => causes.insert(reason),
            };
            shown.extend((0..model.marks.len()).filter(is_notable).map(|case| (case, None)));
            let change = model
                .change
                .as_ref()
                .map(|change| text!("Against {}.", "对比 {}。", change.against).then(change.sentence.clone()));
            let notes: Vec<_> = model.shortfall.clone().into_iter().chain(change).map(Block::Sentence).collect();
            if notes.is_empty() && shown.is_empty() {
                continue;
            }
            blocks.push(Block::Subheading(Text::verbatim(&model.name)));
            blocks.extend(notes);
            let mut items: Vec<_> = shown
                .iter()
                .take(most)
                .map(|&(case, before)| item(case, &self.questions[case], &model.marks[case], before))
                .collect();
            if let more @ 1.. = shown.len() - items.len() {
                items.push(text!(
                    "And {more} more: `tokenpace show {}`",
                    "另有 {more} 个：`tokenpace show {}`",
                    self.id
                ));
            }
            blocks.extend((!items.is_empty()).then_some(Block::List(items)));
        }
        blocks
    }

    fn spreadsheet(self: Rc<Self>) -> Rows {
        let titles = ["provider", "model", "case", "skill", "prompt", "expected", "outcome", "answer", "reason"];
        let row = move |row: usize| {
            let (model, case) = (self.models.get(row.checked_div(self.questions.len())?)?, row % self.questions.len());
            let (question, mark) = (&self.questions[case], model.marks.get(case)?);
            Some(vec![
                Text::verbatim(&model.target.provider),
                Text::verbatim(model.target.name()),
                Text::verbatim((case + 1).to_string()),
                question.skill.name(),
                Text::verbatim(&question.prompt),
                question.expected.clone().unwrap_or_default(),
                mark.outcome.name(),
                Text::verbatim(&mark.answer),
                mark.reason.clone().unwrap_or_default(),
            ])
        };
        Rows { titles: titles.map(Text::verbatim).into(), row: Box::new(row) }
    }

    fn case_json(&self, lane: usize, case: usize) -> Option<Value> {
        let (question, mark) = (self.questions.get(case)?, self.models.get(lane)?.marks.get(case)?);
        Some(json!({
            "prompt": question.prompt, "passed": mark.outcome.passed(), "outcome": mark.outcome, "skill": question.skill,
            "system": question.system, "expected": question.expected, "answer": mark.answer, "reason": mark.reason,
            "settled": mark.settled,
        }))
    }

    /// As [`Findings::json`] has it, without its long lists.
    pub fn json(&self, run: &Run) -> Value {
        let models = self.models.iter().map(|model| {
            let skills = self.skills.iter().zip(&model.skills).map(|((skill, _), tally)| json!({"skill": skill, "tally": tally}));
            json!({
                "provider": model.target.provider, "model": model.target.model, "effort": model.target.effort,
                "pass_rate": model.tally.pass_rate, "tally": model.tally, "skills": skills.collect::<Value>(),
                "median_latency_ms": model.latency_ms, "cost": model.spend.total(),
                "cost_per_right_answer": model.cost_per_right_answer, "unbeaten": model.unbeaten, "change": model.change,
                "cases": [], "samples": [],
            })
        });
        json!({
            "schema": run.schema, "id": run.id, "kind": run.kind, "state": run.state, "started_at": run.started_at,
            "simulated": run.simulated, "error": run.error, "suite": self.suite, "seed": self.seed,
            "baseline": self.baseline.as_ref().map(|baseline| &baseline.id), "sentence": self.sentence,
            "cost": self.models.iter().map(|model| model.spend).sum::<Spend>().total(), "models": models.collect::<Value>(),
        })
    }
}

fn item(case: usize, question: &Question, mark: &Mark, before: Option<&Mark>) -> Text {
    let state = match (before, mark.outcome) {
        (Some(_), MarkOutcome::Right) => text!("mended", "变对"),
        (Some(_), _) => text!("broke", "变错"),
        (None, outcome) => outcome.name(),
    };
    let (number, prompt) = (case + 1, excerpt(&question.prompt));
    let opening = Text::by_language(|language| format!("#{number} {}: “{prompt}”", state.get(language)));
    let answer = (!mark.answer.is_empty()).then(|| Text::verbatim(format!("→ “{}”", excerpt(&mark.answer))));
    let before = before.map(|before| text!("Before: “{}”", "之前：“{}”", excerpt(&before.answer)));
    [answer, mark.reason.clone(), before].into_iter().flatten().fold(opening, Text::then)
}
