//! Times a route over 30 models with a million samples stored, all of them within the days that it looks at.
//!
//! `cargo run --release --example routing_benchmark -- FOLDER` fills FOLDER once (about 1.6 GB) and reuses it.

use jiff::{SignedDuration, Timestamp};
use std::path::PathBuf;
use std::time::Instant;
use tokenpace_core::store::insert_run;
use tokenpace_core::{Core, ModelRef, ModelResult, Probes, Run, RunKind, Settings, StoredSample, new_run_id};
use tokenpace_measure::{ListCheck, Result, Sample};
use tokenpace_routing::{Query, route};
use tokenpace_stats::percentile;

const MODELS: u32 = 30;
const ROUNDS: u32 = 5;
/// One every five minutes, and a full test each day.
const RUNS: i64 = 6_700;
const RUNS_A_DAY: i64 = 288;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).expect("name a folder for the database"));
    let core = Core::open_at(&folder)?;
    if core.runs(1)?.is_empty() {
        let store = |ago| core.store().write(|transaction| insert_run(transaction, &run(ago))).map(drop);
        (0..RUNS).rev().try_for_each(store)?;
    }
    for days in [7, 90] {
        let mut times = Vec::new();
        for _ in 0..15 {
            // A connection that has cached nothing.
            let (core, began) = (Core::open_at(&folder)?, Instant::now());
            assert!(route(&core, &Query { days, ..Query::default() })?.primary.is_some());
            times.push(began.elapsed().as_secs_f64() * 1e3);
        }
        let [median, worst] = [0.5, 1.0].map(|rank| percentile(&times, rank).unwrap_or(f64::NAN));
        println!("{days} days: median {median:.0} ms, worst {worst:.0} ms");
    }
    Ok(())
}

fn run(ago: i64) -> Run {
    let probes = if ago % RUNS_A_DAY == 100 { Probes::Full } else { Probes::Stream };
    let settings = Settings { probes, rounds: ROUNDS, warmup: false, ..Settings::default() };
    let result = |model: u32| {
        let ms = |usual: f64| Some(usual * (1.0 + f64::from(model) / 7.0 + (ago % 11) as f64 / 31.0));
        let sample = |round, probe| Sample {
            probe,
            round,
            ttft_ms: ms(300.0),
            ttfa_ms: ms(310.0),
            latency_ms: ms(900.0),
            output_tokens: Some(200),
            tokens_per_s: ms(80.0),
            decode_tokens_per_s: ms(90.0),
            standard_tokens_per_s: ms(85.0),
            chars_per_s: ms(400.0),
            max_gap_ms: ms(60.0),
            gap_count: Some(0),
            list: Some(ListCheck { items: 5, items_with_text: 5, closing_line: true }),
            ..Sample::default()
        };
        let sent = (1..=ROUNDS).flat_map(|round| settings.round_probes().iter().map(move |&probe| (round, probe)));
        ModelResult {
            target: ModelRef::new(format!("host-{}", model % 5), format!("model-{model}")),
            samples: sent.map(|(round, probe)| StoredSample { id: 0, sample: sample(round, probe) }).collect(),
            ..ModelResult::default()
        }
    };
    let (started_at, models) =
        (Timestamp::now() - SignedDuration::from_mins(5 * ago), (0..MODELS).map(result).collect());
    let mut run =
        Run { id: new_run_id(started_at), kind: RunKind::Monitor, started_at, settings, models, ..Run::default() };
    run.summarise();
    run
}
