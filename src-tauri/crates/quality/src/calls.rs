//! The window's calls for suites and their runs.

use crate::baseline::{Baseline, pinned_ids};
use crate::brief::suite_of;
use crate::{
    BaselineOutline, Evaluation, Question, Sampling, SavedSuite, Source, Suite, SuiteOutline, SuitePlan, Table,
    TradeOff,
};
use serde::{Deserialize, Serialize};
use tokenpace_base::{Result, Text};
use tokenpace_charts::{Chart, Draw, Look};
use tokenpace_core::store::Db;
use tokenpace_core::{Core, ModelRef, Prompt, Settings, Turns};
use tokenpace_core::{RunKind, RunOutline};
use tokenpace_cost::Estimate;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct SuiteChoice {
    models: Vec<ModelRef>,
    /// A saved suite's name; null is the built-in suite.
    suite: Option<String>,
    /// Whether to compare with the suite's pinned run, if it has one.
    compare: bool,
    max_tokens: Option<u32>,
    timeout_s: Option<f64>,
    #[ts(optional)]
    take_turns: Option<Turns>,
}

#[derive(Serialize, TS)]
pub struct SuitePreview {
    questions: Vec<Question>,
    pinned: Option<BaselineOutline>,
    estimate: Estimate,
}

#[derive(Serialize, TS)]
pub struct QualityRun {
    id: String,
    #[ts(type = "string")]
    started_at: jiff::Timestamp,
    simulated: bool,
    is_pinned: bool,
    suite: Text,
    headline: Option<Text>,
}

/// The plan, and the suite's pinned run.
fn plan(core: &Core, choice: SuiteChoice) -> Result<(SuitePlan, Option<Baseline>)> {
    let SuiteChoice { models, suite, compare, max_tokens, timeout_s, take_turns } = choice;
    let saved = suite.map(|name| crate::suite(core, &name)).transpose()?;
    let source =
        saved.map_or_else(Source::fresh, |Suite { name, rows, final_line }| Source::Own { name, rows, final_line });
    let plan = SuitePlan {
        max_tokens,
        timeout_s,
        take_turns: take_turns.unwrap_or_default(),
        ..SuitePlan::new(models, source)
    };
    let pinned = Baseline::pinned(core, &plan.source, plan.is_simulated())?;
    Ok((pinned.iter().filter(|_| compare).fold(plan, SuitePlan::against), pinned))
}

fn preview(core: &Core, choice: SuiteChoice) -> Result<SuitePreview> {
    let (plan, pinned) = plan(core, choice)?;
    Ok(SuitePreview {
        questions: plan.source.cases()?.iter().map(Question::from).collect(),
        pinned: pinned.as_ref().map(Baseline::outline),
        estimate: tokenpace_cost::estimate(core, &plan.models, &plan.workload()?)?,
    })
}

const LISTED_RUNS: u32 = 20;

/// The newest runs, and the pinned ones however old.
fn runs(core: &Core) -> Result<Vec<QualityRun>> {
    let pinned = pinned_ids(core)?;
    let keys = |db: &Db| {
        let mut keys = Vec::new();
        for id in &pinned {
            keys.extend(db.presence(id)?.filter(|run| !run.is_deleted).map(|run| run.key));
        }
        keys.sort_unstable_by(|a, b| b.cmp(a));
        let newest = db.runs_of_kind(RunKind::Quality, LISTED_RUNS)?;
        keys.extend(newest.into_iter().filter(|key| !keys.contains(key)).collect::<Vec<_>>());
        keys.truncate(LISTED_RUNS as usize);
        Ok(keys)
    };
    let listed = |RunOutline { id, started_at, simulated, headline, .. }| QualityRun {
        is_pinned: pinned.contains(&id),
        suite: suite_of(core, &id),
        id,
        started_at,
        simulated,
        headline,
    };
    Ok(core.outlines(keys)?.into_iter().map(listed).collect())
}

fn prompts(core: &Core, name: &str) -> Result<Vec<Prompt>> {
    crate::suite(core, name)?.into_table().sampled(Sampling::PROMPTS).into_prompts()
}

tokenpace_core::calls! { |core|
    suites() -> Vec<SuiteOutline> = crate::suites(core);
    suite(name: String) -> Table = crate::suite(core, &name).map(Suite::into_table);
    begin_suite_file(name: String, bytes: f64) -> () =
        crate::table::check_file_size(&name, bytes as u64).and_then(|()| tokenpace_core::upload::begin(core));
    read_suite_file(name: String) -> Table =
        Table::read_from(&name, tokenpace_core::upload::take()?, crate::Sampling::SUITE);
    check_suite(suite: Suite) -> Table = Ok(suite.into_table());
    save_suite(suite: Suite, saved_as: Option<String>, agreed: bool) -> SavedSuite =
        crate::save_suite(core, suite.into_table(), saved_as.as_deref(), agreed);
    remove_suite(name: String) -> Suite = crate::remove_suite(core, &name);
    suite_prompts(name: String) -> Vec<Prompt> = prompts(core, &name);
    with_prompt_set(settings: Settings, name: String) -> Settings = Ok(settings.with_prompts(prompts(core, &name)?));

    preview_suite(choice: SuiteChoice) -> SuitePreview = preview(core, choice);
    start_suite(choice: SuiteChoice) -> String = crate::start_suite(core, plan(core, choice)?.0).map(|run| run.id);
    quality_runs() -> Vec<QualityRun> = runs(core);
    evaluation(id: String) -> Evaluation = Evaluation::of(core, &core.run(&id)?);
    evaluation_charts(models: Vec<TradeOff>, look: Look) -> Vec<Chart> =
        Ok(TradeOff::charts(&models).iter().map(|chart| chart.draw(&look)).collect());
    settle_mark(id: String, lane: usize, case: usize, is_right: Option<bool>) -> () =
        crate::settle_mark(core, &id, lane, case, is_right);
    pin_baseline(id: String) -> Option<String> = Baseline::load(core, &id)?.pin(core);
    unpin_baseline(id: String) -> () = Baseline::load(core, &id)?.unpin(core);
}
