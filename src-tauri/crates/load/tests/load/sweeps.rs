use crate::*;
use std::time::Duration;
use tokenpace_core::{Event, RunState};
use tokenpace_load::{Arrivals, Live, Sweep, Target};
use tokenpace_measure::TokenSource;
use tokenpace_sim::Failure;
use tokenpace_testkit::{LlamaServer, wait_until};

#[test]
fn each_level_sends_its_requests_and_none_besides() {
    let rig = Rig::new(model().first_token_ms(300));
    let run = rig.start(plan("8, 2", 8)).wait().unwrap();
    let records = rig.simulator.generations();
    assert_eq!((records.len(), most_at_once(&records[..8]), most_at_once(&records[8..])), (16, 2, 8));

    let stored = LoadRun::read(&rig.core, &run.id).unwrap();
    assert_eq!(stored, LoadRun::of(&run).unwrap());
    assert!(stored.passed());
    for (level, streams) in stored.sweeps.models[0].levels.iter().zip([2, 8]) {
        assert_eq!((level.concurrency, level.requests, level.errors), (streams, 8, 0));
        assert!(level.ttft_ms.p50.unwrap() >= 300.0 && level.latency_ms.p50.unwrap() >= 355.0);
        assert!((level.output_tokens_per_s.unwrap() * level.duration_s - 96.0).abs() < 1e-6);
        assert!(level.slowest_connect_ms > Some(0.0));
        assert!(level.duration_s >= 0.355 * f64::from(8 / streams));
    }
    let samples = rig.core.run(&run.id).unwrap().models.remove(0).samples;
    assert_eq!(samples.iter().filter(|sample| sample.round == 2).count(), 8);
    assert_eq!(rig.core.sample_detail(samples[0].id).unwrap().reply.chunks.len(), 12);
}

#[test]
fn starts_are_spread_unless_a_burst_connects_ahead() {
    let spread = Rig::new(model());
    spread.sweep(plan("100", 100));
    let records = spread.simulator.generations();
    assert!(records[99].arrived - records[0].arrived > Duration::from_millis(20));

    let burst = Rig::new(model());
    let run = burst.start(LoadPlan { burst: true, ..plan("4", 8) }).wait().unwrap();
    let samples = burst.core.run(&run.id).unwrap().models.remove(0).samples;
    assert!(samples.iter().all(|sample| sample.connect_ms == Some(0.0)));
    // The first connection asked for the metrics.
    assert_eq!(burst.simulator.generations().iter().map(|record| record.connection).max(), Some(5));
}

#[test]
fn the_knee_and_the_search_find_the_servers_slots() {
    let rig = Rig::with(Simulator::options().slots(3), model().first_token_ms(150).interval_ms(80).tokens(11));
    let target = Some(Target { percent: 95.0, ttft_ms: Some(600.0), tokens_per_s: None, latency_ms: None });
    let sweep = rig.sweep(LoadPlan { target, search: true, ..plan("2,6", 6) });
    assert_eq!(sweep.levels.iter().map(|level| level.level).collect::<Vec<_>>(), [2.0, 3.0, 4.0, 6.0]);
    assert_eq!(sweep.capacity, Some(3.0));
    assert!(sweep.knee >= Some(3.0));
    assert!(sweep.sentence.en.starts_with("Up to 3 streams, 95% start within 600 ms."), "{}", sweep.sentence);
}

#[test]
fn six_slots_give_a_knee_at_six_or_below_the_lowest_level() {
    let sweep = |levels: &str| {
        let rig = Rig::with(Simulator::options().slots(6), model().first_token_ms(400).interval_ms(50).tokens(11));
        rig.sweep(LoadPlan { requests: None, ..plan(levels, 0) })
    };
    let (around, past) = std::thread::scope(|scope| {
        let past = scope.spawn(|| sweep("8,12"));
        (sweep("4,6,7,8"), past.join().unwrap())
    });
    assert!(around.sentence.en.starts_with("The knee is at 6 streams;"), "{around:?}");
    assert!(past.sentence.en.starts_with("The knee is at or below 8 streams"), "{past:?}");
}

#[test]
fn replies_far_short_of_their_cap_are_named() {
    let rig = Rig::new(model().tokens(5));
    let is_named = |max_tokens| {
        let sweep = rig.sweep(LoadPlan { max_tokens, ..plan("2", 2) });
        assert_eq!(sweep.levels[0].output_tokens, Some(5.0));
        sweep.notes.iter().any(|note| note.en.starts_with("Replies ended at about 5 tokens"))
    };
    assert_eq!((is_named(200), is_named(6)), (true, false));
}

#[test]
fn our_own_queue_is_shown_apart_and_counts_against_the_target() {
    let rig = Rig::new(model().first_token_ms(200).tokens(1));
    let target = Some(Target { percent: 95.0, ttft_ms: Some(700.0), tokens_per_s: None, latency_ms: None });
    let (sweep, arrivals) = (Sweep::Rate, Arrivals::Constant);
    let sweep = rig.sweep(LoadPlan { sweep, arrivals, concurrency: Some(1), target, ..plan("100", 8) });
    let level = &sweep.levels[0];
    assert!(level.queue_ms.as_ref().unwrap().p90.unwrap() > 1000.0 && level.ttft_ms.p90.unwrap() < 700.0);
    assert_eq!((level.concurrency, level.meets_target), (1, Some(false)));
    assert!(sweep.notes.iter().any(|note| note.en.contains("own queue")));
}

#[test]
fn a_rate_does_not_wait_for_replies() {
    let rig = Rig::new(model().first_token_ms(1000));
    let level = rig.level(LoadPlan { sweep: Sweep::Rate, ..plan("50", 10) });
    assert_eq!((level.requests, level.concurrency, most_at_once(&rig.simulator.generations())), (10, 10, 10));
}

#[test]
fn errors_are_counted_by_kind_and_are_in_no_time() {
    let failures = [None, Some(Failure::Status(429)), None, Some(Failure::Cut), None];
    let rig = Rig::new(model().fail_when(move |number, _| failures[number as usize % 5]));
    let ModelSweep { levels, sentence, .. } = rig.sweep(plan("2", 20));
    let level = &levels[0];
    assert!(sentence.en.ends_with("8 of 20 requests failed."), "{sentence}");
    assert_eq!((level.requests, level.errors, level.ttft_ms.count), (20, 8, 12));
    assert_eq!([level.errors_by_kind["http_429"].count, level.errors_by_kind["stream_cut"].count], [4, 4]);
    assert_eq!(rig.simulator.generations().len(), 20);
}

#[test]
fn a_missing_count_is_made_by_the_tokenizer() {
    let rig = Rig::new(model().without_usage());
    let run = rig.start(plan("2", 2)).wait().unwrap();
    let sample = rig.core.run(&run.id).unwrap().models.remove(0).samples.remove(0);
    assert_eq!((sample.token_source, sample.output_tokens), (Some(TokenSource::Tokenizer), Some(12)));
}

#[test]
fn stopping_keeps_what_was_measured_and_shown() {
    let rig = Rig::new(model().fail_when(|number, _| (number > 7).then_some(Failure::Hang)));
    let events = rig.core.subscribe();
    let handle = rig.start(plan("1,2,4", 4));
    wait_until("three requests on show", || {
        events.try_iter().any(|event| match event {
            Event::Feature { data, .. } => {
                let Live { level, seconds_left, .. } = serde_json::from_value(data).unwrap();
                let is_last = (level.round, level.requests) == (2, 3);
                assert!(!is_last || (3.0 * seconds_left.unwrap() - level.duration_s).abs() < 1e-6);
                is_last
            }
            _ => false,
        })
    });
    handle.stop.cancel();
    let run = LoadRun::of(&handle.wait().unwrap()).unwrap();
    let ModelSweep { levels, sentence, notes, .. } = &run.sweeps.models[0];
    assert_eq!((run.state, levels.len(), levels[1].requests, levels[1].errors), (RunState::Stopped, 2, 3, 0));
    let stored = rig.core.run(&run.id).unwrap().models.remove(0).samples;
    assert_eq!(stored.len(), 8, "the stopped request is stored too");
    assert!(!sentence.en.contains("2 streams"), "a level that was cut short proves nothing: {sentence}");
    assert!(notes.iter().any(|note| note.en.starts_with("At 2 streams only 3 of 4 requests ended")));
}

#[test]
fn the_selftest_compares_with_the_simulators_record() {
    let level = tokenpace_load::selftest("8").unwrap().levels.remove(0);
    assert_eq!((level.requests, level.errors), (16, 0));
    assert!((-1.0..150.0).contains(&level.ttft_error_ms.unwrap()), "{level:?}");
}

#[test]
fn llama_server_makes_a_third_stream_wait_for_its_two_slots() {
    let Some(llama) = LlamaServer::start_with(None, 2) else { return };
    let rig = Rig::new(model());
    let models = vec![model_at(&rig.core, llama.url(), LlamaServer::MODEL)];
    let plan = LoadPlan { max_tokens: 48, warm_up: true, ..plan("2,6", 6) };
    let run = tokenpace_load::start(&rig.core, models, plan, false).unwrap().wait().unwrap();
    let sweep = LoadRun::of(&run).unwrap().sweeps.models.remove(0);
    assert_eq!(sweep.knee, Some(2.0), "{sweep:?}");
}
