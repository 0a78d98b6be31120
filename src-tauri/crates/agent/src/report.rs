//! A race in reports and in the terminal.

use crate::{Entrant, Race, Step};
use serde_json::{Value, json};
use tokenpace_base::{Result, Text, Unit, text};
use tokenpace_core::{Core, Run, plain_json};
use tokenpace_cost::dollars;
use tokenpace_report::{Block, Cell, Column, Findings, Table, figure};

const STEP_FIELDS: [&str; 14] = [
    "task",
    "step",
    "call",
    "waiting_ms",
    "reasoning_ms",
    "writing_ms",
    "lost_ms",
    "failed_requests",
    "input_tokens",
    "cached_tokens",
    "cache_write_tokens",
    "output_tokens",
    "reasoning_tokens",
    "cost",
];

pub fn findings(core: &Core, run: &Run) -> Result<Findings> {
    let race = Race::of(core, run)?;
    let mut blocks = vec![
        Block::Verdict(race.sentence.clone()),
        Block::Fact(text!("Race", "规模"), race.options.size()),
        Block::Fact(text!("An hour of waiting is worth", "一小时等待的价值"), dollars(race.options.hour_worth)),
        Block::Table(race.table()),
    ];
    let notes: Vec<Text> = race.ranked().filter_map(note).collect();
    blocks.extend((!notes.is_empty()).then_some(Block::List(notes)));
    blocks.extend(race.charts().into_iter().map(Block::Chart));
    Ok(Findings { blocks, csv: Some(race.spreadsheet(run).into()), json: Some(race.json(run)), ..Findings::default() })
}

fn note(model: &Entrant) -> Option<Text> {
    let note = model.reason.iter().chain(&model.remarks).cloned().reduce(Text::then)?;
    Some(Text::join(&[Text::verbatim(&model.name), note], &text!(": ", "：")))
}

/// In the order of [`STEP_FIELDS`].
fn step_values(model: &Entrant, step: &Step) -> [Value; STEP_FIELDS.len()] {
    let bill = step.bill();
    let counted = bill.filter(|bill| !bill.is_estimate);
    let ms = |ms: f64| json!((ms * 1e3).round() / 1e3);
    [
        json!(step.task),
        json!(step.number),
        json!(step.call),
        ms(step.waiting_ms),
        ms(step.reasoning_ms),
        ms(step.writing_ms),
        ms(step.lost_ms),
        json!(step.failures),
        json!(counted.map(|bill| bill.input)),
        json!(counted.and_then(|bill| bill.cached)),
        json!(counted.map(|bill| bill.cache_write)),
        json!(bill.map(|bill| bill.output)),
        json!(counted.map(|bill| bill.reasoning)),
        json!(step.cost(model.tariff.as_ref())),
    ]
}

impl Race {
    /// The window's columns, and the interval that it shows in small print.
    fn table(&self) -> Table {
        let names = self.models.iter().map(|model| Cell::words(Text::verbatim(&model.name)));
        let mut columns = vec![Column::new(text!("Model", "模型"), names)];
        columns.extend(self.columns());
        let calls = columns.last().into_iter().flat_map(|calls| &calls.cells);
        let intervals = calls.map(|cell| Cell::words(cell.under.clone().unwrap_or(figure(Unit::Share, None))));
        columns.push(Column::new(text!("95% interval", "95% 区间"), intervals));
        Table::of(&columns, self.order.iter().copied())
    }

    /// A row a step.
    fn spreadsheet(&self, run: &Run) -> Table {
        let cell = |value: Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        };
        let mut rows = Vec::new();
        for model in &self.models {
            for step in &model.trace.steps {
                let names = [model.target.provider.clone(), model.target.name()];
                let values = step_values(model, step).map(|value| cell(plain_json(&value)));
                let row = names.into_iter().chain(values).chain([run.id.clone(), run.simulated.to_string()]);
                rows.push(row.map(Text::verbatim).collect());
            }
        }
        let titles = ["provider", "model"].into_iter().chain(STEP_FIELDS).chain(["run", "simulated"]);
        Table::new(titles.map(Text::verbatim), rows)
    }

    pub fn json(&self, run: &Run) -> Value {
        let models = self.models.iter().zip(&run.models).map(|(model, result)| {
            let step =
                |step| Value::Object(STEP_FIELDS.map(String::from).into_iter().zip(step_values(model, step)).collect());
            let mut json =
                json!({"provider": model.target.provider, "model": model.target.model, "effort": model.target.effort});
            let more = json!({
                "cost_with_waiting": model.dollars, "reason": model.reason, "remarks": model.remarks,
                "trace": model.trace.steps.iter().map(step).collect::<Value>(), "samples": result.samples,
            });
            for part in [json!(model.facts), more] {
                if let (Some(whole), Value::Object(part)) = (json.as_object_mut(), part) {
                    whole.extend(part);
                }
            }
            json
        });
        json!({
            "schema": run.schema, "id": run.id, "kind": run.kind, "state": run.state, "started_at": run.started_at,
            "simulated": run.simulated, "error": run.error, "options": self.options, "sentence": self.sentence,
            "primary": self.primary.map(|index| self.models[index].target.full_name()), "decided": self.decided,
            "models": models.collect::<Value>(),
        })
    }
}
