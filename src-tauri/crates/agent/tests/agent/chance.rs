//! How often a race is `decided`.

use crate::{Lab, honest, short};
use fastrand::Rng;
use tokenpace_agent::{Bill, Call, Options, Race, Record, Step, Trace};
use tokenpace_core::{ModelRef, ModelResult, Run};
use tokenpace_cost::{Price, PriceSource, Tariff};

const RACES: usize = 400;

/// Log-normal about 1.
fn noise(random: &mut Rng, spread: f64) -> f64 {
    let normal = (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
    (spread * normal).exp()
}

/// The share of default races that are decided. `spreads` are those of each step and of each whole task.
fn decided_share(paces: &[f64], spreads: (f64, f64)) -> f64 {
    let (mut random, options) = (Rng::with_seed(7), Options::default());
    let result =
        |index: usize| ModelResult { target: ModelRef::new("lab", index.to_string()), ..ModelResult::default() };
    let run = Run { models: (0..paces.len()).map(result).collect(), ..Run::default() };
    let tariff = Tariff::new(Price { input: 0.3, output: 1.5, ..Price::default() }, PriceSource::User);
    let mut trace = |pace: &f64| {
        let mut steps = Vec::new();
        for task in 1..=options.tasks {
            let spell = noise(&mut random, spreads.1);
            steps.extend((1..=options.steps).map(|number| Step {
                task,
                number,
                call: Some(Call::Valid),
                waiting_ms: if number == 1 { 3000.0 } else { 800.0 } * spell * pace * noise(&mut random, spreads.0),
                writing_ms: 3000.0 * spell * pace * noise(&mut random, spreads.0),
                written_tokens: 200,
                bills: vec![Bill { input: 20_000, output: random.u32(180..260), ..Bill::default() }],
                ..Step::default()
            }));
        }
        Trace { steps, ending: None }
    };
    let is_decided = |_: &usize| {
        let record = Record { options: options.clone(), traces: paces.iter().map(&mut trace).collect() };
        Race::priced(&run, record, vec![Some(tariff.clone()); paces.len()]).decided
    };
    let share = (0..RACES).filter(is_decided).count() as f64 / RACES as f64;
    println!("paces {paces:?}, spreads {spreads:?}: {share}");
    share
}

#[test]
fn equal_endpoints_are_decided_in_at_most_one_race_of_twenty() {
    for spreads in [(0.01, 0.0), (0.3, 0.0), (1.0, 0.0), (0.2, 0.2)] {
        for models in [2, 5] {
            assert!(decided_share(&vec![1.0; models], spreads) <= 0.05);
        }
    }
}

#[test]
fn an_endpoint_that_takes_half_as_long_again_is_mostly_told_apart() {
    assert!(decided_share(&[1.0, 1.5], (0.2, 0.0)) > 0.8);
}

#[test]
fn the_sentence_gives_the_trade_or_says_that_the_lead_is_unsure() {
    let sentence = |second: (f64, u32)| {
        let result = |name: &str| ModelResult { name: name.into(), ..ModelResult::default() };
        let run = Run { models: vec![result("b"), result("a")], ..Run::default() };
        let trace = |(writing_ms, input): (f64, u32)| {
            let bills = vec![Bill { input, ..Bill::default() }];
            let step =
                Step { task: 1, call: Some(Call::Valid), writing_ms, written_tokens: 200, bills, ..Step::default() };
            Trace { steps: (1..=8).map(|number| Step { number, ..step.clone() }).collect(), ending: None }
        };
        let record = Record { options: Options::default(), traces: vec![trace((3000.0, 10_000)), trace(second)] };
        let tariff = Tariff::new(Price { input: 1.0, ..Price::default() }, PriceSource::User);
        let race = Race::priced(&run, record, vec![Some(tariff); 2]);
        (race.sentence.en, race.decided)
    };
    assert_eq!(sentence((2500.0, 160_000)), ("Use b. a is 4.00 s quicker a task, but costs $1.20 more.".into(), true));
    assert_eq!(sentence((3001.0, 10_000)), ("Use b or a: they are too close to call.".into(), false));
}

#[test]
#[ignore = "takes minutes"]
fn equal_simulated_endpoints_are_seldom_decided() {
    let model = |id, seed| honest(id).first_token_ms(30).jitter(0.5, seed).price(0.0, 0.0, 0.0);
    let lab = Lab::new(vec![model("a", 1), model("b", 2)]);
    let decided =
        (0..100).filter(|_| lab.race(Options { context: 1500, steps: 8, tasks: 3, ..short() }).decided).count();
    println!("{decided} of 100 races were decided");
    assert!(decided <= 5);
}

#[test]
fn a_model_whose_calls_failed_is_not_advised_for_being_quicker() {
    let race = |steps: u32, entrants: &[(&str, f64, u32)]| {
        let result = |(name, ..): &(&str, f64, u32)| ModelResult { name: (*name).into(), ..ModelResult::default() };
        let trace = |&(_, writing_ms, misses): &(&str, f64, u32)| {
            let step = |number| {
                let call = Some(if number <= misses { Call::NotJson } else { Call::Valid });
                Step { task: 1, number, call, writing_ms, written_tokens: 200, ..Step::default() }
            };
            Trace { steps: (1..=steps).map(step).collect(), ending: None }
        };
        let run = Run { models: entrants.iter().map(result).collect(), ..Run::default() };
        let record = Record { options: Options { steps, ..short() }, traces: entrants.iter().map(trace).collect() };
        Race::priced(&run, record, vec![None; entrants.len()])
    };
    let doubt = "breaks made a valid tool call in 1 of 2 steps, which is too little to tell";
    let three = race(2, &[("breaks", 100.0, 1), ("sound", 900.0, 0), ("slow", 5000.0, 0)]);
    assert_eq!((&three.order[..], three.decided), (&[1, 2, 0][..], false));
    assert!(
        three.sentence.en.starts_with("Use sound. slow") && three.sentence.en.contains(doubt),
        "{}",
        three.sentence
    );
    crate::assert_reason(&three, "breaks", "tool calls failed too often");
    assert!(race(2, &[("breaks", 100.0, 1)]).sentence.en.contains(doubt));
    let one_slip = race(20, &[("slips", 100.0, 1), ("sound", 900.0, 0)]).sentence.en;
    assert!(
        one_slip.starts_with("Use slips.") && one_slip.contains("19 of 20 steps, which is too little"),
        "{one_slip}"
    );
}
