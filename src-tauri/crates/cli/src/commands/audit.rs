use crate::app::{App, Exit};
use crate::print::{self, time};
use tokenpace_api::base::{DASH, Result, Text, text};
use tokenpace_api::report::grade_cell;
use tokenpace_api::routing::{Candidate, audit::audit};

pub fn run(app: &App) -> Result<Exit> {
    let audit = audit(app.core()?)?;
    app.show(&audit, || match audit.models.is_empty() {
        true => print::line(text!(
            "No real model has been tested yet. Try: tokenpace --auto",
            "还没有测试过真实的模型。试试：tokenpace --auto"
        )),
        false => {
            print::line(&audit.sentence);
            print::rows(
                [
                    text!("Model", "模型"),
                    text!("Grade", "评级"),
                    text!("Tested", "测试时间"),
                    text!("Last seen", "最近状态"),
                    text!("Why", "原因"),
                ],
                audit.models.iter().map(row),
            );
        }
    })?;
    Ok(Exit::Done)
}

fn row(model: &Candidate) -> Vec<Text> {
    let state = if model.summary.alive == Some(true) { text!("up", "正常") } else { text!("down", "不可用") };
    let seen = model.checked_at.map_or(Text::verbatim(DASH), |at| text!("{state}, {}", "{state}，{}", time(at)));
    vec![Text::verbatim(&model.name), grade_cell(&model.summary), time(model.tested_at), seen, model.reason.clone()]
}
