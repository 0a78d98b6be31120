//! A check-up in reports and in the terminal. A document adds the evidence that a provider would ask for.

use crate::view::{CheckedModel, WordedFinding};
use crate::{Checkup, Outcome};
use serde_json::{Value, json};
use tokenpace_base::{DASH, Result, Text, text};
use tokenpace_core::{Core, ModelResult, Run, StoredSample};
use tokenpace_report::{Block, Findings, Table};

/// With more models than this, the grid has a row for each.
const MOST_COLUMNS: usize = 5;
/// The fingerprint's many requests are all alike.
const MOST_REQUESTS_SHOWN: usize = 12;
const EXCERPT_CHARS: usize = 700;

pub fn findings(core: &Core, run: &Run) -> Result<Findings> {
    let checkup = Checkup::of(run)?;
    let mut blocks = Vec::from_iter((checkup.models.len() > 1).then(|| Block::Table(checkup.grid())));
    let mut appendix = Vec::new();
    for (model, result) in checkup.models.iter().zip(&run.models) {
        blocks.push(Block::Subheading(model.title()));
        blocks.push(Block::Table(model.table()));
        appendix.extend(evidence(core, model, result)?);
    }
    appendix.push(Block::Heading(text!("How it was checked", "检查方法")));
    appendix.push(Block::Sentence(text!(
        "A check ends as unknown where its probe is refused or its control fails. “Sent” and “Answer” are our counts of the text in the o200k vocabulary; the other counts are the server's own.",
        "探测被拒绝或对照失败时，结果为未知。“发送”和“回答”是我们按 o200k 词表对文本的计数；其余计数来自服务器。"
    )));
    let methods = checkup.checks.iter().map(|it| Text::join(&[it.name.clone(), it.method.clone()], &text!(": ", "：")));
    appendix.push(Block::List(methods.collect()));
    let (csv, json) = (Some(checkup.spreadsheet().into()), Some(checkup.json(run)));
    Ok(Findings { blocks, appendix, csv, json, ..Findings::default() })
}

impl WordedFinding {
    fn in_full(&self) -> Text {
        self.meaning.iter().cloned().fold(self.sentence.clone(), Text::then)
    }
}

impl CheckedModel {
    fn title(&self) -> Text {
        if self.is_reference {
            text!("{} (reference)", "{}（参照）", self.name)
        } else {
            Text::verbatim(&self.name)
        }
    }

    /// The faults first.
    fn table(&self) -> Table {
        let mut findings: Vec<&WordedFinding> = self.findings.iter().collect();
        findings.sort_by_key(|finding| finding.outcome != Outcome::Fault);
        let row = |finding: &WordedFinding| vec![finding.check.name(), finding.outcome.name(), finding.in_full()];
        Table::new(
            [text!("Check", "检查"), text!("Result", "结果"), text!("Finding", "发现")],
            findings.into_iter().map(row),
        )
    }
}

impl Checkup {
    fn grid(&self) -> Table {
        let cell = |model: &CheckedModel, check| {
            let finding = model.findings.iter().find(|finding| finding.check == check);
            finding.map_or_else(|| Text::verbatim(DASH), |finding| finding.outcome.name())
        };
        let line = |first: Text, rest: Vec<Text>| [vec![first], rest].concat();
        let (checks, models) = (|| self.checks.iter(), || self.models.iter());
        if self.models.len() <= MOST_COLUMNS {
            let rows = checks().map(|it| line(it.name.clone(), models().map(|model| cell(model, it.check)).collect()));
            Table::new(line(text!("Check", "检查"), models().map(CheckedModel::title).collect()), rows)
        } else {
            let rows = models().map(|model| line(model.title(), checks().map(|it| cell(model, it.check)).collect()));
            Table::new(line(text!("Model", "模型"), checks().map(|it| it.name.clone()).collect()), rows)
        }
    }

    fn spreadsheet(&self) -> Table {
        let titles = ["provider", "model", "check", "outcome", "sentence", "meaning"].map(Text::verbatim);
        let rows = self.models.iter().flat_map(|model| {
            model.findings.iter().map(|finding| {
                let (check, outcome) = (finding.check.to_string(), finding.outcome.to_string());
                let names = [model.target.provider.clone(), model.target.name(), check, outcome].map(Text::verbatim);
                [&names[..], &[finding.sentence.clone(), finding.meaning.clone().unwrap_or_default()]].concat()
            })
        });
        Table::new(titles, rows)
    }

    fn json(&self, run: &Run) -> Value {
        let models = self.models.iter().zip(&run.models).map(|(model, result)| {
            let findings = model.findings.iter().map(|finding| {
                let request =
                    |place: &usize| json!({"round": model.requests[*place].round, "step": model.steps[*place]});
                json!({
                    "check": finding.check, "outcome": finding.outcome, "sentence": finding.sentence,
                    "meaning": finding.meaning, "figures": finding.fact,
                    "requests": finding.requests.iter().map(request).collect::<Value>(),
                })
            });
            json!({
                "provider": model.target.provider, "model": model.target.model, "effort": model.target.effort,
                "url": result.url, "reference": model.is_reference, "findings": findings.collect::<Value>(),
                "samples": [],
            })
        });
        json!({
            "schema": run.schema, "id": run.id, "kind": run.kind, "state": run.state, "started_at": run.started_at,
            "simulated": run.simulated, "error": run.error, "sentence": self.sentence, "models": models.collect::<Value>(),
        })
    }
}

/// Each fault's requests, with what finds them in the provider's own log, and one of them as it was sent.
fn evidence(core: &Core, model: &CheckedModel, result: &ModelResult) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for finding in model.findings.iter().filter(|finding| finding.outcome == Outcome::Fault) {
        if blocks.is_empty() {
            blocks.push(Block::Heading(text!("Evidence for {}", "{} 的证据", model.name)));
            blocks.push(Block::Fact(text!("Address", "地址"), Text::verbatim(&result.url)));
            blocks.push(Block::Fact(text!("Model", "模型"), Text::verbatim(model.target.name())));
        }
        let places = &finding.requests[..finding.requests.len().min(MOST_REQUESTS_SHOWN)];
        let mut table = Table::of(&model.columns, places.iter().copied());
        table.titles.push(text!("Time (UTC) and request id", "时间（UTC）与请求 ID"));
        let mut example = Vec::new();
        for (row, place) in table.rows.iter_mut().zip(places) {
            let sample = &model.requests[*place];
            let detail = core.sample_detail(sample.id)?;
            let headers = detail.wire.iter().flat_map(|wire| &wire.response_headers);
            let id = headers.filter(|(name, _)| name.ends_with("request-id")).map(|(_, id)| id.as_str()).next();
            row.push(Text::verbatim(format!("{} {}", time(sample), id.unwrap_or_default()).trim_end()));
            if let Some(wire) = detail.wire.filter(|_| example.is_empty()) {
                example.push(Block::Code(text!("Request #{}", "请求 #{}", sample.round), excerpt(&wire.request_body)));
                example.push(Block::Code(text!("The end of its reply", "其回复的结尾"), end_of(&wire.response_body)));
            }
        }
        blocks.extend([Block::Subheading(finding.check.name()), Block::Sentence(finding.sentence.clone())]);
        blocks.push(Block::Table(table));
        blocks.extend(example);
    }
    Ok(blocks)
}

fn time(sample: &StoredSample) -> String {
    sample.started_at.strftime("%H:%M:%S").to_string()
}

/// Its start and its end.
fn excerpt(body: &str) -> String {
    match body.char_indices().nth(EXCERPT_CHARS / 2).filter(|_| body.len() > 2 * EXCERPT_CHARS) {
        Some((cut, _)) => format!("{} {}", &body[..cut], end_of(body)),
        None => body.into(),
    }
}

/// Where the counts are.
fn end_of(body: &str) -> String {
    match body.trim_end().char_indices().nth_back(EXCERPT_CHARS) {
        Some((cut, _)) => format!("… {}", body[cut..].trim_end()),
        None => body.trim_end().into(),
    }
}
