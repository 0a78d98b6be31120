//! Times every history view, and start-up, with a million samples stored.
//!
//! `cargo run --release --example history_benchmark -- FOLDER` fills FOLDER once (about 1.2 GB) and reuses it.

use jiff::Timestamp;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::Instant;
use tokenpace_charts::Look;
use tokenpace_core::store::insert_run;
use tokenpace_core::{Core, ModelRef, ModelResult, Probes, Run, RunKind, Settings, StoredSample};
use tokenpace_history::{calls, catch_up, delete_runs, undo_deletion};
use tokenpace_measure::{Result, Sample, Status};

const RUNS: i64 = 50_000;
const MODELS: u32 = 4;
const ROUNDS: u32 = 5;
const EVERY_MS: i64 = 15 * 60_000;
const DAY_MS: i64 = 86_400_000;
/// 1 January 2025.
const START: i64 = 1_735_689_600_000;
const REPEATS: usize = 15;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).expect("name a folder for the database"));
    let (full, empty) = (folder.join("full"), folder.join("empty"));
    fill(&Core::open_at(&full)?)?;

    println!("{:<34}{:>10}{:>10}", "", "median ms", "worst ms");
    // Another connection stays open, as the first to open a database also sets up its shared memory.
    let _open = [Core::open_at(&empty)?, Core::open_at(&full)?];
    for (name, home) in [("start-up, empty", &empty), ("start-up, full", &full)] {
        report(name, (0..200).map(|_| timed(|| Core::open_at(home))))?;
    }
    let (end, look) = (START + RUNS * EVERY_MS, Look { width: 1200, ..Look::default() });
    let last = |days: i64| json!({ "from": end - days * DAY_MS, "to": end });
    let chart = |filter: Value| json!({ "filter": filter, "figure": "ttft_ms", "look": look });
    for (name, call, arguments) in [
        ("filter choices", "history_choices", json!({})),
        ("runs, newest", "history_runs", json!({ "filter": {} })),
        ("runs, one model, oldest", "history_runs", json!({ "filter": { "model": "m0", "to": START + DAY_MS } })),
        ("runs, a kind with none", "history_runs", json!({ "filter": { "provider": "host" }, "kind": "load" })),
        ("trend, 30 days", "history_trend", chart(last(30))),
        ("trend, every sample", "history_trend", chart(json!({}))),
        ("heat map, all time", "history_heat_map", chart(json!({}))),
        ("changes, all time", "history_changes", json!({ "filter": {} })),
        ("review of a day", "history_review", json!({ "filter": last(1) })),
        ("two runs side by side", "side_by_side", json!({ "one": id(0), "other": id(RUNS - 1) })),
    ] {
        report(name, (0..REPEATS).map(|_| view(&full, call, arguments.clone())))?;
    }
    let core = Core::open_at(&full)?;
    let delete_and_undo = || undo_deletion(&core, delete_runs(&core, &[id(RUNS - 1)])?);
    report("delete a run and undo", (0..REPEATS).map(|_| timed(delete_and_undo)))
}

/// The window's call up to its JSON, drawing included, on a connection that has cached nothing.
fn view(home: &Path, call: &str, mut arguments: Value) -> Result<f64> {
    let core = Core::open_at(home)?;
    timed(|| calls::call(&core, call, &mut arguments).expect("a known call").map(|answer| answer.to_string()))
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let began = Instant::now();
    work().map(|_| began.elapsed().as_secs_f64() * 1e3)
}

fn report(name: &str, times: impl Iterator<Item = Result<f64>>) -> Result<()> {
    let times: Vec<f64> = times.collect::<Result<_>>()?;
    let [median, worst] = [0.5, 1.0].map(|rank| tokenpace_stats::percentile(&times, rank).unwrap_or(f64::NAN));
    println!("{name:<34}{median:>10.2}{worst:>10.2}");
    Ok(())
}

fn fill(core: &Core) -> Result<()> {
    let stored = core.store().read(|store| store.query_row("SELECT count(*) FROM runs", [], |row| row.get(0)))?;
    let missing: Vec<i64> = (stored..RUNS).collect();
    for batch in missing.chunks(1000) {
        core.store().write(|store| batch.iter().try_for_each(|number| insert_run(store, &run(*number)).map(drop)))?;
    }
    catch_up(core)
}

fn id(number: i64) -> String {
    format!("run-{number:06}")
}

fn run(number: i64) -> Run {
    let started_at = Timestamp::from_millisecond(START + number * EVERY_MS).unwrap_or_default();
    let mut rng = fastrand::Rng::with_seed(number as u64);
    let mut sample = |model: u32, round| {
        if rng.u8(..100) == 0 {
            return Sample { round, started_at, status: Status::Http(503), ..Sample::default() };
        }
        let slowdown = if number / 3000 % 4 == i64::from(model) { 2.5 } else { 1.0 };
        let (first, speed) =
            (f64::from(300 + 200 * model) * slowdown * (1.0 + rng.f64() / 2.0), 80.0 + 20.0 * rng.f64());
        Sample {
            round,
            started_at,
            ttft_ms: Some(first),
            ttfa_ms: Some(first),
            latency_ms: Some(first + 150e3 / speed),
            output_tokens: Some(150),
            decode_tokens_per_s: Some(speed),
            chars_per_s: Some(speed * 4.5),
            max_gap_ms: Some(50.0),
            gap_count: Some(0),
            ..Sample::default()
        }
    };
    let models = (0..MODELS).map(|model| ModelResult {
        target: ModelRef::new("host", format!("m{model}")),
        samples: (1..=ROUNDS).map(|round| StoredSample { id: 0, sample: sample(model, round) }).collect(),
        ..ModelResult::default()
    });
    let settings = Settings { probes: Probes::Stream, rounds: ROUNDS, ..Settings::default() };
    let mut run = Run {
        id: id(number),
        kind: RunKind::Monitor,
        started_at,
        settings,
        models: models.collect(),
        ..Run::default()
    };
    run.summarise();
    run
}
