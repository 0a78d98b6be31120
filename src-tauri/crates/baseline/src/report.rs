//! A gate in words, in a table, and as JSON.

use crate::Gate;
use crate::figure::Figure;
use crate::gate::{Outcome, Row};
use serde_json::{Value, json};
use tokenpace_base::{DASH, Text, text};
use tokenpace_report::{Block, Findings, Paper, Table, difference_in_words, figure};

/// The table has them all.
const MOST_TOLD: usize = 4;

impl Gate {
    pub fn sentence(&self) -> Text {
        let (margin, rows) = (self.margin_percent.0, &self.figures);
        let mut failures: Vec<Text> = rows.iter().filter_map(|row| self.failure(row)).collect();
        failures.dedup();
        let open: Vec<&Row> = rows.iter().filter(|row| row.outcome == Outcome::TooFew).collect();
        if !failures.is_empty() {
            let opening = text!("Worse than the baseline by more than {margin} %.", "比基线差了 {margin}% 以上。");
            failures.into_iter().take(MOST_TOLD).fold(opening, Text::then)
        } else if self.compared_nothing() {
            text!("Nothing could be compared with the baseline.", "没有可与基线比较的数据。")
        } else if self.has_failed() {
            self.lack().then(text!(
                "If that is meant, add --allow-missing, or record a new baseline.",
                "如果是有意为之，请加 --allow-missing，或重新记录基线。"
            ))
        } else if open.is_empty() && self.is_partial() {
            self.lack()
                .then(text!("Nothing else is worse by more than {margin} %.", "其余各项均未变差 {margin}% 以上。"))
        } else if open.is_empty() {
            text!(
                "Nothing is worse than the baseline by more than {margin} %.",
                "没有任何一项比基线差 {margin}% 以上。"
            )
        } else {
            let ((Text { en, zh }, flag), count, all) = (self.work.repeats(), open.len(), rows.len());
            let opening = text!(
                "Too few {en} to tell whether {count} of {all} figures are within {margin} % of the baseline.",
                "{zh}太少，无法判断 {all} 项中的 {count} 项是否在基线的 {margin}% 以内。"
            );
            opening.then(match open.iter().filter_map(|row| row.rounds_needed).max() {
                Some(needed) => text!(
                    "It takes about {needed} in each run, the baseline too ({flag} {needed}).",
                    "每次运行（包括基线）大约需要 {needed}（{flag} {needed}）。"
                ),
                None => {
                    text!("They lie too near the margin to say how many would.", "它们离容差太近，无法估计需要多少次。")
                }
            })
        }
    }

    fn lack(&self) -> Text {
        let unmeasured = self.figures.iter().filter(|row| row.outcome == Outcome::NotMeasured);
        let figures =
            unmeasured.map(|row| text!("{} ({})", "{}（{}）", self.name(row), row.figure.label().in_sentence()));
        let all: Vec<Text> = self.missing_models.iter().map(Text::verbatim).chain(figures).collect();
        let named = Text::join(&all[..all.len().min(MOST_TOLD)], &text!("; ", "；"));
        let more = match all.len().saturating_sub(MOST_TOLD) {
            0 => Text::default(),
            more => text!("; and {more} more", "；另有 {more} 项"),
        };
        text!("This run lacks what the baseline has: {named}{more}.", "本次运行缺少基线中的内容：{named}{more}。")
    }

    fn failure(&self, row: &Row) -> Option<Text> {
        let (name, label, unit) = (self.name(row), row.figure.label(), row.figure.unit());
        row.has_failed().then(|| match row.after.zip(row.ratio) {
            Some((after, ratio)) => {
                let (before, after, change) = (unit.format(row.before), unit.format(after), percent(ratio));
                let label = label.in_sentence();
                text!(
                    "{name}: {label} from {before} to {after} ({change}).",
                    "{name}：{label}从 {before} 变为 {after}（{change}）。"
                )
            }
            None if row.figure == Figure::TaskMs => {
                text!("{name}: no longer finishes its tasks well.", "{name}：已无法正常完成任务。")
            }
            None => text!("{name}: no answer now to most or all requests.", "{name}：现在多数或全部请求没有回答。"),
        })
    }

    fn name(&self, row: &Row) -> Text {
        let level = self.work.swept().zip(row.level).map(|(sweep, level)| sweep.describe(level));
        Text::join(&[Text::verbatim(&row.model)].into_iter().chain(level).collect::<Vec<_>>(), &text!(", ", "，"))
    }

    fn table(&self) -> Table {
        let titles = [
            text!("Model", "模型"),
            text!("Figure", "指标"),
            text!("Baseline", "基线"),
            text!("Now", "现在"),
            text!("Change", "变化"),
            text!("Difference (95 % interval)", "差值（95% 区间）"),
            text!("Result", "结果"),
        ];
        let cells = |row: &Row| {
            let (unit, dash) = (row.figure.unit(), Text::verbatim(DASH));
            let result = match (row.outcome, row.rounds_needed) {
                (Outcome::Within, _) => text!("within the margin", "在容差以内"),
                (Outcome::Worse, _) => text!("worse", "变差"),
                (Outcome::TooFew, Some(needed)) => text!("too few; needs {needed}", "太少；需要 {needed}"),
                (Outcome::TooFew, None) => text!("too near the margin", "离容差太近"),
                (Outcome::NoAnswer, _) => text!("no answer", "没有回答"),
                (Outcome::NotMeasured, _) => text!("not measured", "未测量"),
            };
            vec![
                self.name(row),
                row.figure.label(),
                unit.format(row.before),
                figure(unit, row.after),
                row.ratio.map_or(dash.clone(), |ratio| Text::verbatim(percent(ratio))),
                row.difference.map_or(dash, |difference| difference_in_words(unit, difference)),
                result,
            ]
        };
        Table::new(titles, self.figures.iter().map(cells))
    }

    fn details(&self) -> Vec<Block> {
        let notes = (!self.notes.is_empty()).then(|| Block::List(self.notes.clone()));
        [Block::Table(self.table())].into_iter().chain(notes).collect()
    }

    fn json(&self) -> Value {
        let mut json = json!(self);
        (json["passed"], json["sentence"]) = (json!(!self.has_failed()), json!(self.sentence()));
        json
    }

    /// Joins the report of the run that it judged.
    pub fn add_to(&self, findings: &mut Findings) {
        findings.blocks.push(Block::Heading(text!("Against the baseline {0}", "与基线 {0} 比较", self.id)));
        findings.blocks.extend(self.details());
        // As a verdict, it takes the place of the advice to use what has just failed.
        let block = if self.has_failed() { Block::Verdict } else { Block::Sentence };
        findings.blocks.push(block(self.sentence()));
        findings.json.iter_mut().for_each(|json| json["baseline"] = self.json());
    }

    /// A report of its own. `later` is the id of the run that it judged.
    pub fn paper(&self, later: &str) -> Paper {
        let title = text!("{later} against the baseline {0}", "{later} 与基线 {0} 比较", self.id);
        Paper {
            title: if self.simulated { title.then(text!("(simulated)", "（模拟数据）")) } else { title },
            headline: self.sentence(),
            blocks: self.details(),
            csv: self.table(),
            json: json!({ "id": later, "simulated": self.simulated, "baseline": self.json() }),
        }
    }
}

fn percent(ratio: f64) -> String {
    // Adding zero drops the sign of a negative one.
    format!("{:+} %", ((ratio - 1.0) * 100.0).round() + 0.0)
}
