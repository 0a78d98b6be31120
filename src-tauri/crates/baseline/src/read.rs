//! Timings from a run's JSON. A stored run goes the same way, so that it and its file cannot disagree.

use crate::figure::Figure;
use crate::timings::{ModelTimings, Stage};
use crate::{Timings, Work};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use tokenpace_agent::{Options, Race};
use tokenpace_base::{Error, Result, text};
use tokenpace_core::{ModelRef, Run, RunKind, Settings, plain_json};
use tokenpace_load::{Level, LoadPlan, LoadRun};
use tokenpace_measure::{Metric, Sample, ServerFacts};
use tokenpace_stats::Typical;

#[derive(Deserialize)]
struct RunJson {
    id: String,
    kind: RunKind,
    simulated: bool,
    #[serde(default)]
    settings: Settings,
    #[serde(default)]
    plan: LoadPlan,
    prompt_fingerprint: Option<String>,
    #[serde(default)]
    options: Options,
    models: Vec<ModelJson>,
}

#[derive(Deserialize)]
struct ModelJson {
    #[serde(flatten)]
    target: ModelRef,
    name: Option<String>,
    server: Option<ServerFacts>,
    #[serde(default)]
    samples: Vec<Sample>,
    #[serde(default)]
    levels: Vec<Level>,
    works: Option<bool>,
    task_s: Option<f64>,
    #[serde(default)]
    trace: Vec<StepJson>,
}

#[derive(Deserialize)]
struct StepJson {
    task: u32,
    step: u32,
    call: Option<String>,
    waiting_ms: f64,
    reasoning_ms: f64,
    writing_ms: f64,
    lost_ms: f64,
}

impl Timings {
    pub fn of(run: &Run) -> Result<Self> {
        let json = match run.kind {
            RunKind::Load => plain_json(&LoadRun::of(run)?),
            RunKind::Agent => {
                let race = Race::priced(run, run.detail()?.unwrap_or_default(), vec![None; run.models.len()]);
                plain_json(&race.json(run))
            }
            _ => plain_json(run),
        };
        let mut timings = Self::from_json(&run.id, json)?;
        timings.models.iter_mut().zip(&run.models).for_each(|(model, result)| model.server.clone_from(&result.server));
        Ok(timings)
    }

    /// `source` names it in an error.
    pub(crate) fn from_json(source: &str, mut json: Value) -> Result<Self> {
        if RunKind::deserialize(&json["kind"]).is_ok_and(|kind| !is_timed(kind)) {
            return Err(Error::invalid(text!(
                "{source} is no test, sweep or agent race, so it has no speeds to compare. A suite has `eval --baseline`.",
                "{source} 不是测试、负载扫描或智能体测试，没有速度可比。质量测试请用 `eval --baseline`。"
            )));
        }
        drop_sentences(&mut json);
        let run = RunJson::deserialize(json).map_err(|cause| {
            Error::invalid(text!(
                "{source} is not a run's JSON ({cause}); write one with `tokenpace show RUN -o FILE.json`.",
                "{source} 不是一次运行的 JSON（{cause}）；请用 `tokenpace show RUN -o FILE.json` 生成。"
            ))
        })?;
        let work = match run.kind {
            RunKind::Load => Work::Sweep { plan: Box::new(run.plan), prompts: run.prompt_fingerprint },
            RunKind::Agent => Work::Race(run.options),
            _ => Work::Test(run.settings),
        };
        let model = |model: ModelJson| {
            let stages = match &work {
                Work::Test(_) => vec![of_samples(&model.samples)],
                Work::Sweep { .. } => model.levels.iter().map(of_level).collect(),
                Work::Race(options) => vec![of_tasks(&model, options.steps)],
            };
            let ModelJson { target, name, server, .. } = model;
            ModelTimings { name: name.unwrap_or_else(|| target.full_name()), target, server, stages }
        };
        Ok(Self { id: run.id, simulated: run.simulated, models: run.models.into_iter().map(model).collect(), work })
    }
}

fn is_timed(kind: RunKind) -> bool {
    kind.policy().graded || matches!(kind, RunKind::Load | RunKind::Agent)
}

/// JSON for programs has each sentence in English alone, which does not read back.
fn drop_sentences(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|name, _| name != "error" && name != "problem");
            fields.iter_mut().filter(|(name, _)| *name != "settings").for_each(|(_, value)| drop_sentences(value));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_sentences),
        _ => {}
    }
}

fn of_samples(samples: &[Sample]) -> Stage {
    let figure = |metric: Metric| {
        let values: Vec<f64> = samples.iter().filter_map(|sample| metric.of(sample)).collect();
        Some((Figure::Metric(metric), Typical::of(&values)?))
    };
    let scored = samples.iter().filter(|sample| sample.is_scored()).count();
    let answered = samples.iter().filter(|sample| sample.is_ok() && sample.is_scored()).count();
    // As in a sweep, the few answers among failures stand for nothing.
    let has_failed = answered == 0 || 2 * answered < scored;
    // The first token stands in where the baseline's model reasoned up to its cap.
    let figures = [Metric::TtfaMs, Metric::TtftMs, Metric::DecodeTokensPerS].into_iter().filter_map(figure);
    Stage { level: None, has_failed, figures: figures.filter(|_| !has_failed).collect() }
}

fn of_level(level: &Level) -> Stage {
    let speed = level.time_per_token_ms.typical.map(|time| time.inverted(1e3));
    let figures = [(Metric::TtftMs, level.ttft_ms.typical), (Metric::DecodeTokensPerS, speed)];
    let figures = figures.into_iter().filter_map(|(metric, typical)| Some((Figure::Metric(metric), typical?)));
    Stage {
        level: Some(level.level),
        has_failed: level.mostly_failed(),
        figures: figures.filter(|_| level.is_whole() && !level.mostly_failed()).collect(),
    }
}

fn of_tasks(model: &ModelJson, steps: u32) -> Stage {
    let mut times = BTreeMap::<u32, f64>::new();
    for step in &model.trace {
        *times.entry(step.task).or_default() += step.waiting_ms + step.reasoning_ms + step.writing_ms + step.lost_ms;
    }
    let last_steps = model.trace.iter().filter(|step| step.step == steps && step.call.is_some());
    let time = Typical::of(&last_steps.map(|step| times[&step.task]).collect::<Vec<_>>());
    let works = model.works == Some(true);
    let figure = time.zip(model.task_s.filter(|_| works)).map(|(mut time, shown_s)| {
        // The race's own figure is a mean, and the two must not differ on one page.
        time.median = shown_s * 1e3;
        (Figure::TaskMs, time)
    });
    Stage { level: None, has_failed: !works, figures: figure.into_iter().collect() }
}
