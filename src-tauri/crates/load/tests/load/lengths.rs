use crate::*;
use serde_json::json;
use tokenpace_load::{Lengths, PrefixCache, Sweep, SweepEstimate, arrival_times};
use tokenpace_measure::count_tokens;
use tokenpace_sim::Script;
use tokenpace_testkit::wait_until;

fn ranged(seed: u32) -> LoadPlan {
    let (input_tokens, least_input_tokens) = (Some(1100), Some(100));
    let plan = LoadPlan { input_tokens, least_input_tokens, seed, ..plan("1", 20) };
    LoadPlan { max_tokens: 30, least_output_tokens: Some(10), fixed_replies: true, ..plan }
}

fn timed(levels: &str, seconds: f64) -> LoadPlan {
    LoadPlan { requests: None, duration_s: Some(seconds), ..plan(levels, 1) }
}

#[test]
fn ranges_are_read_as_people_type_them() {
    for typed in ["500-2000", "500..2k", " 0.5K – 2k", "500:2000"] {
        assert_eq!(typed.parse::<Lengths>().unwrap(), Lengths { least: Some(500), most: 2000 }, "{typed}");
    }
    assert_eq!("8k".parse::<Lengths>().unwrap(), Lengths { least: None, most: 8000 });
    assert!(["", "-5", "5-", "1.5", "1,000", "a-b"].iter().all(|typed| typed.parse::<Lengths>().is_err()));
}

#[test]
fn every_model_gets_the_same_draws_and_they_cover_their_range() {
    let rig = Rig::new(model().first_token_ms(0).interval_ms(0));
    let draws = |seed| {
        let before = rig.simulator.generations().len();
        let level = rig.level(ranged(seed));
        assert_eq!(level.planned_output_tokens, level.output_tokens);
        let records = rig.simulator.generations().split_off(before);
        // A nonce's digits make more or fewer tokens.
        let after_nonce = |record: &Record| count_tokens(record.prompt.split_once(']').unwrap().1);
        records.iter().map(|record| (after_nonce(record), record.tokens)).collect::<Vec<_>>()
    };
    let first = draws(1);
    assert_eq!(first, draws(1));
    assert_ne!(first, draws(2));
    assert!(first.iter().all(|(input, output)| (80..=1100).contains(input) && (10..=30).contains(output)), "{first:?}");
    let (inputs, outputs) = first.iter().fold((0, 0), |sums, draw| (sums.0 + draw.0, sums.1 + draw.1));
    assert!((inputs / 20).abs_diff(600) < 80 && (outputs / 20).abs_diff(20) <= 2, "{first:?}");
}

#[test]
fn a_warm_cache_is_filled_for_the_longest_draw() {
    let rig = Rig::new(model().interval_ms(0).prefix_cache());
    rig.level(LoadPlan { cache: Some(PrefixCache::Warm), warm_up: true, requests: Some(5), ..ranged(1) });
    let records = rig.simulator.generations();
    assert!(records[3..].iter().all(|record| record.input_tokens - record.cached_tokens < 60));
}

#[test]
fn nothing_asks_for_a_fixed_length_by_default() {
    let rig = Rig::new(model());
    let sweep = rig.sweep(LoadPlan { warm_up: true, ..plan("1", 1) });
    assert!(rig.simulator.generations().iter().all(|record| !record.body.to_string().contains("ignore_eos")));
    assert_eq!(sweep.levels[0].planned_output_tokens, None);
}

#[test]
fn a_server_that_refuses_or_ignores_a_fixed_length_is_measured_and_named() {
    let fixed = LoadPlan { max_tokens: 50, fixed_replies: true, warm_up: true, ..plan("1", 3) };
    let refusal = json!({"error": {"message": "Unrecognized request arguments supplied: ignore_eos, min_tokens"}});
    let strict = model().script(move |_, request| request.body.get("ignore_eos").map(|_| Script::json(400, &refusal)));
    let reply =
        json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], "usage": {"completion_tokens": 1}});
    let deaf = model().script(move |_, _| Script::sse().data(1, &reply));
    for (model, tokens, why) in [(strict, 12, "does not take ignore_eos"), (deaf, 1, "ignored ignore_eos")] {
        let sweep = Rig::new(model).sweep(fixed.clone());
        assert_eq!((sweep.levels[0].errors, sweep.levels[0].output_tokens), (0, Some(tokens.into())));
        assert!(sweep.sentence.en.ends_with("the server did less work than was asked."), "{}", sweep.sentence);
        let is_named = |note: &str| note.contains(&format!("{tokens} tokens of the 50 planned")) && note.contains(why);
        assert!(sweep.notes.iter().any(|note| is_named(&note.en)), "{sweep:?}");
    }
}

#[test]
fn a_timed_level_finishes_its_open_requests_and_counts_only_what_came_in_time() {
    // Each reply outlasts the level, so the tokens that count are a part of each.
    let rig = Rig::new(Model::new("m").first_token_ms(0).interval_ms(100).tokens(40));
    let level = rig.level(LoadPlan { burst: true, ..timed("3", 2.0) });
    assert_eq!((level.requests, level.output_tokens, level.planned_s), (3, Some(40.0), Some(2.0)));
    assert!(level.is_whole() && level.duration_s >= 3.9, "{level:?}");
    // Words differ in length, so a share of the text is only about that share of the tokens.
    let counted = level.output_tokens_per_s.unwrap() * 2.0;
    assert!(counted >= 2.0 * 119.9 / level.duration_s && counted <= 3.0 * 23.0, "{level:?}");
    assert!((level.requests_per_s.unwrap() * 2.0 * 40.0 - counted).abs() < 1e-6);
}

#[test]
fn a_timed_level_goes_on_until_its_time_or_its_requests_end() {
    let rig = Rig::new(model());
    let began = std::time::Instant::now();
    let level = rig.level(timed("2", 1.0));
    assert!(level.is_whole() && began.elapsed().as_secs() >= 1, "{level:?}");
    assert_eq!(level.requests as usize, rig.simulator.generations().len());
    let few = rig.level(LoadPlan { requests: Some(4), ..timed("2", 600.0) });
    assert!(few.is_whole() && few.requests == 4, "{few:?}");
    assert_eq!(few.output_tokens_per_s, Some(48.0 / few.duration_s));
    assert_eq!(rig.level(LoadPlan { sweep: Sweep::Rate, ..timed("40", 0.2) }).requests, 8);
}

#[test]
fn a_timed_level_that_is_stopped_is_not_whole() {
    let rig = Rig::new(model());
    let handle = rig.start(timed("1", 600.0));
    wait_until("three requests", || rig.simulator.generations().len() > 3);
    rig.core.stop_run(&handle.id);
    let sweep = LoadRun::of(&handle.wait().unwrap()).unwrap().sweeps.models.remove(0);
    let level = &sweep.levels[0];
    assert_eq!(level.output_tokens_per_s, Some(12.0 * f64::from(level.requests) / level.duration_s));
    assert!(!level.is_whole() && sweep.notes.iter().any(|note| note.en.contains("cut short")), "{sweep:?}");
}

#[test]
fn a_timed_sweep_promises_a_time_and_no_number_of_requests() {
    let rig = Rig::new(model());
    let most = SweepEstimate::of(&rig.core, std::slice::from_ref(&rig.model), &timed("1,8", 90.0)).unwrap();
    assert!(most.question().en.contains("as many requests as it can answer in up to 3 min"), "{}", most.question());
    let refusals = [
        (timed("1", 0.0), "time in seconds"),
        (LoadPlan { sweep: Sweep::Conversation, ..timed("3", 9.0) }, "can last a given time"),
        (LoadPlan { least_input_tokens: Some(2000), ..ranged(1) }, "shortest prompt must be from 1 to 1100"),
        (LoadPlan { input_tokens: None, ..ranged(1) }, "needs its longest"),
        (LoadPlan { least_output_tokens: Some(31), ..ranged(1) }, "shortest reply"),
    ];
    for (plan, reason) in refusals {
        let message = plan.ladder().unwrap_err().message.en;
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn every_sweep_at_a_rate_gets_the_gaps_of_its_seed() {
    let rig = Rig::new(model());
    let mut plan = LoadPlan { sweep: Sweep::Rate, ..plan("4", 3) };
    // Hardly any other draw puts the second request this late.
    let second = |seed: u32| {
        let mut times = arrival_times(plan.arrivals, 4.0, 3, fastrand::Rng::with_seed(seed.into()));
        times.nth(1).unwrap()
    };
    let seed = (0..200).max_by_key(|seed| second(*seed)).unwrap();
    let earliest = second(seed);
    plan.seed = seed;
    for sweep in 0..2 {
        let began = std::time::Instant::now();
        rig.level(plan.clone());
        let arrivals = rig.simulator.generations().split_off(3 * sweep);
        assert_eq!(arrivals.iter().filter(|record| record.arrived - began >= earliest).count().min(2), 2);
    }
}

#[test]
fn a_timed_level_that_is_over_before_its_first_token_has_the_throughput_of_its_requests() {
    let level = Rig::new(model().first_token_ms(1500)).level(timed("1", 1.0));
    assert_eq!((level.requests, level.output_tokens_per_s), (1, Some(12.0 / level.duration_s)));
}

#[test]
fn prefill_speed_goes_by_the_lengths_drawn_where_the_server_counts_none() {
    let reply = json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]});
    let level = Rig::new(model().script(move |_, _| Script::sse().data(1, &reply))).level(ranged(1));
    let tokens = level.prefill_tokens_per_s.unwrap() * level.ttft_ms.p50.unwrap() / 1e3;
    assert!((tokens - 600.0).abs() < 80.0, "{level:?}");
}
