use crate::*;
use tokenpace_load::{Contest, Distribution, Target};
use tokenpace_stats::Typical;

const TARGET: Target = Target { percent: 95.0, ttft_ms: Some(400.0), tokens_per_s: None, latency_ms: None };

fn times(values: &mut [f64]) -> Distribution {
    Distribution { typical: Typical::of(values), ..Distribution::of(values) }
}

/// Each level's first tokens scatter around `wait_ms`, and its replies take half a second more.
fn swept(name: &str, plan: &LoadPlan, wait_ms: impl Fn(f64) -> f64, random: &mut fastrand::Rng) -> ModelSweep {
    let level = |level: f64| {
        let requests = 20.max(4 * level as u32);
        let mut scatter = || (random.f64() + random.f64() + random.f64() - 1.5).exp();
        let mut waits: Vec<f64> = (0..requests).map(|_| wait_ms(level) * scatter()).collect();
        let good = waits.iter().filter(|ms| **ms <= 400.0).count() as f64 / f64::from(requests);
        Level {
            level,
            requests,
            planned_requests: requests,
            good_share: plan.target.map(|_| good),
            meets_target: plan.target.map(|_| good >= 0.95),
            latency_ms: times(&mut waits.iter().map(|ms| ms + 500.0).collect::<Vec<_>>()),
            ttft_ms: times(&mut waits),
            ..Level::default()
        }
    };
    let mut sweep =
        ModelSweep { name: name.into(), levels: [1.0, 2.0, 4.0, 8.0, 16.0].map(level).into(), ..Default::default() };
    sweep.conclude(plan);
    sweep
}

fn with_slots(slots: f64) -> impl Fn(f64) -> f64 {
    move |streams| 100.0 + 600.0 * (streams / slots - 1.0).max(0.0)
}

fn plans() -> [LoadPlan; 2] {
    [None, Some(TARGET)].map(|target| LoadPlan { target, ..LoadPlan::default() })
}

#[test]
fn equal_models_seldom_have_a_winner_and_twice_the_slots_nearly_always_win() {
    let mut random = fastrand::Rng::with_seed(5);
    for plan in plans() {
        let (mut false_wins, mut true_wins) = (0, 0);
        for _ in 0..300 {
            // A gentle rise puts the limit where chance will.
            let slope = 5.0 + 40.0 * random.f64();
            let equal = ["a", "b", "c"].map(|name| swept(name, &plan, |streams| 100.0 + slope * streams, &mut random));
            let contest = Contest::of(&equal, &plan).unwrap();
            false_wins += u32::from(contest.sentence.en.contains("beyond chance"));
            let apart =
                [("a", 4.0), ("b", 8.0)].map(|(name, slots)| swept(name, &plan, with_slots(slots), &mut random));
            let winner = Contest::of(&apart, &plan).unwrap().winner;
            assert_ne!(winner.as_deref(), Some("a"));
            true_wins += u32::from(winner.is_some());
        }
        println!("target {:?}: {false_wins} false and {true_wins} true wins of 300", plan.target.is_some());
        assert!(false_wins <= 15 && true_wins >= 255, "{false_wins} false, {true_wins} true");
    }
}

#[test]
fn levels_that_the_server_alone_did_not_shape_make_no_winner() {
    let flaws: [fn(&mut Level); 3] = [
        |level| level.planned_requests += 1,
        |level| level.client_limited = true,
        |level| level.fewest_funded = Some(0),
    ];
    for plan in plans() {
        let mut random = fastrand::Rng::with_seed(2);
        let sound = [("a", 2.0), ("b", 8.0)].map(|(name, slots)| swept(name, &plan, with_slots(slots), &mut random));
        let Contest { sentence, winner } = Contest::of(&sound, &plan).unwrap();
        assert_eq!(winner.as_deref(), Some("b"));
        assert!(sentence.en.starts_with("b carries the most: 8 streams, where a carries 2 streams."), "{sentence}");
        for flaw in flaws {
            let mut models = sound.clone();
            for level in &mut models[0].levels[2..] {
                level.concurrency = level.level as u32;
                flaw(level);
            }
            models[0].conclude(&plan);
            let Contest { sentence, winner } = Contest::of(&models, &plan).unwrap();
            assert!(winner.is_none() && sentence.en.contains("the limit of a was not measured in full"), "{sentence}");
        }
        let third = swept("c", &plan, with_slots(1.0), &mut random);
        let Contest { sentence, winner } = Contest::of(&[&sound[..], &[third]].concat(), &plan).unwrap();
        assert!(winner.is_some() && sentence.en.ends_with(" c carries 1 stream."), "{sentence}");
        let stopped = Level { level: 1.0, requests: 2, planned_requests: 20, ..Level::default() };
        let unmeasured = ModelSweep { name: "c".into(), levels: vec![stopped], ..ModelSweep::default() };
        let Contest { sentence, winner } = Contest::of(&[&sound[..], &[unmeasured]].concat(), &plan).unwrap();
        assert!(winner.is_none() && sentence.en.contains("leaves out c"), "{sentence}");
    }
}

#[test]
fn a_model_that_is_slow_from_the_start_does_not_win_by_having_no_knee() {
    let (plan, mut random) = (LoadPlan::default(), fastrand::Rng::with_seed(3));
    let slow = swept("slow", &plan, |_| 5000.0, &mut random);
    let quick = swept("quick", &plan, with_slots(4.0), &mut random);
    let Contest { sentence, winner } = Contest::of(&[slow.clone(), quick], &plan).unwrap();
    assert!(winner.is_none() && sentence.en.contains("quick is not clearly slower"), "{sentence}");

    let roomy = swept("roomy", &plan, with_slots(64.0), &mut random);
    let Contest { sentence, winner } = Contest::of(&[slow, roomy], &plan).unwrap();
    assert!(winner.is_none() && sentence.en.contains("There roomy is the quickest"), "{sentence}");
}

/// The verdict on a roomy model, whose every level is changed, and a tight one.
fn against_tight(plan: &LoadPlan, change: fn(&mut Level)) -> (Option<f64>, Contest) {
    let mut random = fastrand::Rng::with_seed(4);
    let mut models =
        [("roomy", 64.0), ("tight", 2.0)].map(|(name, slots)| swept(name, plan, with_slots(slots), &mut random));
    for level in models.iter_mut().flat_map(|model| &mut model.levels) {
        (level.output_tokens, level.planned_output_tokens) = (Some(200.0), Some(200.0));
    }
    models[0].levels.iter_mut().for_each(change);
    models[0].conclude(plan);
    (models[0].carries, Contest::of(&models, plan).unwrap())
}

#[test]
fn a_model_does_not_win_by_doing_less_of_the_work() {
    for plan in plans() {
        assert_eq!(against_tight(&plan, |_| ()).1.winner.as_deref(), Some("roomy"));
        let (_, Contest { sentence, winner }) = against_tight(&plan, |level| level.output_tokens = Some(20.0));
        assert!(winner.is_none() && sentence.en.contains("roomy wrote shorter replies"), "{sentence}");
        let (_, Contest { sentence, winner }) = against_tight(&plan, |level| (level.errors, level.too_long) = (1, 1));
        assert!(winner.is_none() && sentence.en.contains("roomy did less of the work"), "{sentence}");
    }
}

#[test]
fn a_level_is_not_carried_by_turning_requests_away_or_by_never_getting_them() {
    let shed: fn(&mut Level) = |level| level.errors = if level.level > 1.0 { level.requests * 2 / 5 } else { 0 };
    let hold_back: fn(&mut Level) = |level| level.queue_ms = Some(times(&mut [900.0 * (level.level - 1.0)]));
    for change in [shed, hold_back] {
        let (carries, contest) = against_tight(&LoadPlan::default(), change);
        assert!(carries == Some(1.0) && contest.winner.as_deref() != Some("roomy"), "{carries:?} {contest:?}");
    }
}
