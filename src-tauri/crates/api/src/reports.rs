//! A run's report, with what the feature that made the run adds to it.

use serde_json::json;
use std::path::PathBuf;
use tokenpace_base::{Language, Result, Text, text};
use tokenpace_charts::{Chart, Draw, Look};
use tokenpace_core::{Core, Run, RunKind};
use tokenpace_cost::{RunSpend, Spend, spend_of_run};
use tokenpace_report::{
    Block, Cell, Column, Findings, Format, Leaderboard, Report, leaderboards, models_compared, run_to_report,
    usual_json,
};

pub(crate) fn headline(core: &Core, run: &Run) -> Result<Text> {
    let own = match run.kind {
        RunKind::Test | RunKind::Monitor => None,
        RunKind::Agent => Some(tokenpace_agent::Race::of(core, run)?.sentence),
        RunKind::Compare => run.detail::<tokenpace_history::VerdictRecord>()?.map(|record| record.sentence(run)),
        RunKind::Checkup => run.detail::<tokenpace_checkup::Brief>()?.map(|brief| brief.sentence(run)),
        RunKind::Load => run.detail::<tokenpace_load::SweepRecord>()?.map(|record| record.sentence(run)),
        RunKind::Quality => run.detail::<tokenpace_quality::Brief>()?.map(|brief| brief.sentence(run)),
    };
    Ok(own.unwrap_or_else(|| run.advice.sentence.clone()))
}

pub fn report<'a>(core: &'a Core, run: &'a Run) -> Result<Report<'a>> {
    let spend = || spend_of_run(core, run);
    let findings = match run.kind {
        RunKind::Test | RunKind::Monitor => with_spend(run, spend()?, Findings::default()),
        RunKind::Compare => with_spend(run, spend()?, tokenpace_history::findings(run)?),
        RunKind::Agent => with_spend(run, spend()?, tokenpace_agent::findings(core, run)?),
        RunKind::Checkup => with_spend(run, spend()?, tokenpace_checkup::findings(core, run)?),
        RunKind::Load => {
            let spend = spend()?;
            let findings = tokenpace_load::findings(run, &spend)?;
            with_spend(run, spend, findings)
        }
        // A suite sets its spend against its right answers.
        RunKind::Quality => tokenpace_quality::findings(core, run)?,
    };
    Ok(Report { core, run, findings: with_servers(run, findings), caveat: caveat(core, run)? })
}

/// What other runs have shown of the model that this one recommends.
fn caveat(core: &Core, run: &Run) -> Result<Option<Text>> {
    let faults = tokenpace_routing::checkup_warning(core, run)?;
    Ok(faults.into_iter().chain(tokenpace_quality::caveat(core, run)?).reduce(Text::then))
}

/// Each kind's JSON lists the models by lane.
fn with_servers(run: &Run, mut findings: Findings) -> Findings {
    let listed = findings.json.as_mut().and_then(|json| json.get_mut("models")?.as_array_mut());
    for (model, result) in listed.into_iter().flatten().zip(&run.models) {
        model["server"] = json!(result.server);
    }
    findings
}

/// `None` where no model is known to have cost anything.
fn cost_column(spend: &RunSpend) -> Option<Column> {
    let cell = |spend: &Spend| Cell { value: spend.likely(), ..Cell::words(spend.figure()) };
    let column = Column::new(text!("Cost", "费用"), spend.models.iter().map(cell)).explained(text!(
        "What all its requests in this run cost, pings and retries included.",
        "该模型在本次运行中所有请求的费用，包括预热和重试。"
    ));
    spend.models.iter().any(|spend| spend.known > 0.0 || spend.estimated > 0.0).then_some(column)
}

fn with_spend(run: &Run, spend: RunSpend, mut findings: Findings) -> Findings {
    findings.columns.extend(cost_column(&spend));
    findings.blocks.push(Block::Sentence(spend.sentence));
    let json = findings.json.get_or_insert_with(|| usual_json(run));
    json["cost"] = json!(spend.total.total());
    for (model, spend) in json["models"].as_array_mut().into_iter().flatten().zip(spend.models) {
        model["cost"] = json!(spend.total());
    }
    findings
}

/// A stored run under these weights, as its report needs it in this format, or on a screen.
pub fn stored_for(core: &Core, id: &str, weights: Option<String>, format: Option<Format>) -> Result<Run> {
    let regrade = |run, name: &String| tokenpace_routing::regrade(core, run, name);
    weights.iter().try_fold(run_to_report(core, id, format)?, regrade)
}

fn weighed(core: &Core, id: &str, weights: Option<String>) -> Result<Run> {
    stored_for(core, id, weights, None)
}

tokenpace_core::calls! { |core|
    leaderboards(id: String, weights: Option<String>) -> Vec<Leaderboard> = {
        let run = weighed(core, &id, weights)?;
        // Where the spend cannot be read, its own call says why.
        let cost = spend_of_run(core, &run).ok().as_ref().and_then(cost_column);
        Ok(leaderboards(&run, cost.as_slice()))
    };
    run_caveat(id: String, weights: Option<String>) -> Option<Text> = caveat(core, &weighed(core, &id, weights)?);
    run_charts(id: String, weights: Option<String>, look: Look) -> Vec<Chart> =
        Ok(models_compared(&weighed(core, &id, weights)?).iter().map(|chart| chart.draw(&look)).collect());
    export_run(id: String, weights: Option<String>, format: Format, look: Look, save_to: PathBuf) -> () =
        report(core, &stored_for(core, &id, weights, Some(format))?)?.save(format, &look, &save_to);
    run_as_text(id: String, weights: Option<String>, format: Format, language: Language) -> String = {
        let look = Look { language, ..Look::default() };
        let document = report(core, &stored_for(core, &id, weights, Some(format))?)?.render(format, &look)?;
        Ok(String::from_utf8_lossy(&document).into())
    };
}
