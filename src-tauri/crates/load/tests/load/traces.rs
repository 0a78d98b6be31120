use crate::*;
use serde_json::json;
use std::time::Duration;
use tokenpace_load::{Distribution, PrefixCache, Sweep, SweepEstimate, Target, Trace, TraceFile, TracePart};
use tokenpace_measure::count_tokens;
use tokenpace_sim::Script;
use tokenpace_testkit::LlamaServer;

/// Milliseconds, the prompt's and the reply's tokens, and the blocks.
type Row = (u32, u32, u32, Vec<u32>);

fn replay(rows: &[Row], speeds: &str) -> LoadPlan {
    let line = |(at, input, output, ids): &Row| {
        json!({"timestamp": at, "input_length": input, "output_length": output, "hash_ids": ids}).to_string() + "\n"
    };
    let file = TraceFile::read("t.jsonl", rows.iter().map(line).collect::<String>().as_bytes()).unwrap();
    let trace = Some(Trace::of(&file, TracePart::default()).unwrap());
    LoadPlan { sweep: Sweep::Trace, trace, levels: speeds.into(), warm_up: false, ..LoadPlan::default() }
}

fn branching() -> Vec<Row> {
    vec![(0, 1500, 30, vec![0, 1, 2]), (300, 1700, 20, vec![0, 1, 3, 4]), (600, 600, 25, vec![5, 6])]
}

fn says(sweep: &ModelSweep, words: &str) -> bool {
    sweep.notes.iter().any(|note| note.en.contains(words))
}

#[test]
fn a_trace_is_sent_at_its_times_and_lengths_and_no_level_finds_anothers_cache() {
    let rig = Rig::new(model().prefix_cache());
    let began = std::time::Instant::now();
    let sweep = rig.sweep(LoadPlan { concurrency: Some(1), ..replay(&branching(), "0.5x, 2×") });
    let records = rig.simulator.generations();
    for (record, (_, input, output, _)) in records.iter().zip(branching().iter().cycle()) {
        assert!(count_tokens(&record.prompt).abs_diff(*input) <= 2, "{}", count_tokens(&record.prompt));
        assert_eq!(record.tokens, *output as usize);
    }
    let earliest = [0, 600, 1200, 1200, 1350, 1500].map(Duration::from_millis);
    assert!(records.iter().zip(earliest).all(|(record, earliest)| record.arrived - began >= earliest));
    assert_eq!(records.iter().map(|record| record.cached_tokens / 8 * 8).collect::<Vec<_>>(), [0, 1024, 0].repeat(2));
    assert_eq!(
        sweep.levels.iter().map(|level| (level.level, level.requests)).collect::<Vec<_>>(),
        [(0.5, 3), (2.0, 3)]
    );
    assert!(!says(&sweep, "cache") && !sweep.sentence.en.contains("shorter"), "{sweep:?}");
}

#[test]
fn prompts_share_exactly_their_leading_blocks() {
    let mut random = fastrand::Rng::with_seed(5);
    let row = |index| {
        let input = 512 * random.u32(0..4) + random.choice([0, 1, 17, 300]).unwrap();
        // A reply's length tells which row a request came from.
        (0, input, index, (0..input.div_ceil(512)).map(|_| random.u32(0..2)).collect())
    };
    let rows: Vec<Row> = (1..=30).map(row).collect();
    let rig = Rig::new(Model::new("m").interval_ms(0));
    rig.sweep(replay(&rows, "1"));
    let records = rig.simulator.generations();
    assert_eq!(records.len(), 30);
    for (a, b) in records.iter().flat_map(|a| records.iter().map(move |b| (a, b))).filter(|(a, b)| a.cap < b.cap) {
        let [(_, a_length, _, a_ids), (_, b_length, _, b_ids)] = [a, b].map(|record| &rows[record.cap.unwrap() - 1]);
        let blocks = a_ids.iter().zip(b_ids).take_while(|(a, b)| a == b).count();
        let whole_blocks = blocks.min(*a_length.min(b_length) as usize / 512);
        let pairs = a.prompt.split_whitespace().zip(b.prompt.split_whitespace());
        let words = pairs.take_while(|(a, b)| a == b).count();
        assert!((512 * whole_blocks..=512 * blocks + 8).contains(&words), "{words} words of {blocks} blocks");
        assert_ne!(a.prompt, b.prompt);
    }
}

#[test]
fn a_cache_that_does_not_serve_is_named_and_a_cold_replay_shares_nothing() {
    let plan = || LoadPlan { concurrency: Some(1), ..replay(&branching(), "100") };
    assert!(says(
        &Rig::new(model()).sweep(plan()),
        "could serve 26.9% of the prompt tokens, and the server's served 0%"
    ));
    let cold = Rig::new(model().prefix_cache()).sweep(LoadPlan { cache: Some(PrefixCache::Cold), ..plan() });
    assert!(cold.levels[0].cached_tokens < Some(8.0) && !says(&cold, "cache"), "{cold:?}");
}

#[test]
fn the_search_finds_how_many_times_the_traffic_a_server_carries() {
    // One slot and replies of 100 ms, asked for every 400 ms: past 4 times that, the queue only grows.
    let rig = Rig::with(Simulator::options().slots(1), Model::new("m").first_token_ms(100).interval_ms(0));
    let rows: Vec<Row> = (0..20).map(|index| (400 * index, 50, 2, vec![])).collect();
    let target = Some(Target { percent: 95.0, ttft_ms: Some(1300.0), tokens_per_s: None, latency_ms: None });
    let sweep = rig.sweep(LoadPlan { target, search: true, ..replay(&rows, "2,16") });
    assert!(sweep.capacity.is_some_and(|speed| (2.0..13.0).contains(&speed)), "{sweep:?}");
    assert!(sweep.levels.len() > 2 && sweep.sentence.en.contains("× the trace's speed, 95% start"), "{sweep:?}");
}

#[test]
fn long_prompts_beside_short_ones_are_not_taken_for_a_queue() {
    let rig = Rig::new(model().prefill_ms(0.2));
    let rows: Vec<Row> = (0..10).map(|index| (index, if index % 2 == 0 { 100 } else { 3000 }, 2, vec![])).collect();
    let sweep = rig.sweep(replay(&rows, "1,2"));
    assert!(sweep.levels[0].unqueued_ttft_ms >= Some(600.0), "{sweep:?}");
}

#[test]
fn a_replay_that_is_a_mere_burst_shows_no_limit_of_the_servers() {
    let sweep = Rig::new(model().first_token_ms(500)).sweep(replay(&branching(), "100,200"));
    assert!(says(&sweep, "too short for a queue to build"), "{sweep:?}");
    assert!(sweep.knee.is_some() || !sweep.sentence.en.contains("more load adds little"), "{sweep:?}");
}

#[test]
fn prompts_past_the_context_fail_and_the_remedy_is_named() {
    let refusal = json!({"error": {"message": "the request exceeds the available context size"}});
    let too_long = move |_, request: &tokenpace_sim::Request| {
        (count_tokens(&request.prompt) > 1600).then(|| Script::json(400, &refusal))
    };
    let sweep = Rig::new(model().script(too_long)).sweep(replay(&branching(), "100"));
    assert!(sweep.sentence.en.ends_with("1 of 3 requests failed."), "{}", sweep.sentence);
    assert!(says(&sweep, "count as failures: 1. The trace's longest prompt has 1700 tokens"), "{sweep:?}");
}

#[test]
fn the_estimate_covers_what_is_sent_and_the_run_keeps_no_rows() {
    let (rig, plan) = (Rig::new(model()), LoadPlan { warm_up: true, ..replay(&branching(), "50,100") });
    let most = SweepEstimate::of(&rig.core, std::slice::from_ref(&rig.model), &plan).unwrap();
    let run = rig.run(plan.clone());
    let records = rig.simulator.generations();
    let input: usize = records.iter().map(|record| record.input_tokens).sum();
    assert_eq!((most.requests, records.len()), (8, 8), "with the ping and the trial");
    assert!((input..input + 400).contains(&(most.input_tokens as usize)), "{most:?} {input}");
    assert!((most.seconds.unwrap() - 0.018).abs() < 1e-9);

    let stored = LoadRun::read(&rig.core, &run.id).unwrap().sweeps.plan;
    assert!(stored.has_lengths_of(&plan) && !stored.has_lengths_of(&replay(&branching()[1..], "1")));
    assert_eq!(stored.ladder().unwrap(), [50.0, 100.0]);
    assert!(tokenpace_load::start(&rig.core, vec![rig.model.clone()], stored, true).is_err());
}

#[test]
fn a_replay_that_cannot_run_says_why() {
    let refusals = [
        (LoadPlan { sweep: Sweep::Trace, ..LoadPlan::default() }, "Open a trace"),
        (replay(&branching(), "0"), "speed must be from"),
        (replay(&branching()[..1], "1,2"), "at one moment"),
        (replay(&[(0, 9, 9, vec![]), (700_000_000, 9, 9, vec![])], "1"), "takes 8.1 days"),
        (LoadPlan { requests: Some(9), ..replay(&branching(), "1") }, "sets its requests"),
    ];
    for (plan, reason) in refusals {
        let message = plan.ladder().unwrap_err().message.en;
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn llama_server_reads_a_traces_lengths_caches_its_blocks_and_fills_its_replies() {
    let Some(llama) = LlamaServer::start_with(None, 1) else { return };
    let mut rig = Rig::new(model());
    rig.model = model_at(&rig.core, llama.url(), LlamaServer::MODEL);
    let rows = [(0, 560, 9, vec![0, 1]), (10, 600, 5, vec![0, 2])];
    let sweep = rig.sweep(LoadPlan { concurrency: Some(1), warm_up: true, timeout_s: 600.0, ..replay(&rows, "1") });
    let samples = rig.core.run("latest").unwrap().models.remove(0).samples;
    let [.., first, second] = &samples[..] else { panic!("{sweep:?}") };
    assert_eq!((first.output_tokens, second.output_tokens), (Some(9), Some(5)));
    // The chat template adds about 30 tokens, which every prompt shares.
    assert!((600..640).contains(&second.input_tokens.unwrap()), "{second:?}");
    assert!(first.cached_tokens < Some(40) && (512..550).contains(&second.cached_tokens.unwrap()), "{samples:?}");
    assert!(!sweep.levels[0].unforced);
}

#[test]
fn one_speed_that_builds_a_backlog_is_not_carried_nor_taken_for_a_mere_burst() {
    let concluded = |wait_ms: f64| {
        let waits = || (0..50).map(|index| 100.0 + wait_ms * f64::from(index) / 25.0);
        let level = Level {
            level: 1.0,
            concurrency: 30,
            requests: 50,
            duration_s: 5.0 + wait_ms / 500.0,
            ttft_ms: Distribution::of(&mut waits().collect::<Vec<_>>()),
            latency_ms: Distribution::of(&mut waits().map(|ms| ms + 200.0).collect::<Vec<_>>()),
            time_per_token_ms: Distribution::of(&mut [10.0; 50]),
            unqueued_ttft_ms: Some(100.0),
            ..Level::default()
        };
        let mut sweep = ModelSweep { levels: vec![level], ..ModelSweep::default() };
        sweep.conclude(&replay(&[(0, 9, 9, vec![]), (5000, 9, 9, vec![])], "1"));
        sweep
    };
    let (swamped, coping) = (concluded(4000.0), concluded(300.0));
    assert_eq!((swamped.carries, coping.carries), (None, Some(1.0)));
    assert!(["first token takes 4.0", "already wait"].iter().all(|it| swamped.sentence.en.contains(it)), "{swamped:?}");
    assert!(!says(&swamped, "too short for a queue"), "{swamped:?}");
}

#[test]
fn a_cap_that_a_replay_does_not_use_is_not_its_cap() {
    assert_eq!(LoadPlan { max_tokens: 7, ..replay(&branching(), "1") }.cap(), 30);
}
