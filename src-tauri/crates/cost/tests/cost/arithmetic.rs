use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tokenpace_cost::{Budget, Price, PriceSource, Spend, Tariff, Tokens, cost_of};
use tokenpace_measure::{Sample, Status};

const PRICE: Price = Price { input: 2.0, output: 10.0, cached_input: Some(0.5), reasoning: None };

fn listed(price: Price) -> Tariff {
    Tariff::new(price, PriceSource::Listing)
}

fn sample(input: u32, output: u32) -> Sample {
    Sample { input_tokens: Some(input), output_tokens: Some(output), ..Sample::default() }
}

#[test]
fn cached_and_reasoning_tokens_are_charged_once_at_their_own_rate() {
    let sample = Sample { cached_tokens: Some(600_000), reasoning_tokens: Some(100_000), ..sample(1_000_000, 300_000) };
    let cost = |price| cost_of(&sample, Some(&listed(price))).unwrap();
    assert_eq!(cost(PRICE), 4.1);
    assert_eq!(cost(Price { cached_input: None, ..PRICE }), 5.0);
    assert_eq!(cost(Price { reasoning: Some(20.0), ..PRICE }), 5.1);
}

#[test]
fn the_replys_figure_outranks_every_price_but_the_users() {
    let billed = Sample { reported_cost: Some(0.25), ..sample(1_000_000, 0) };
    assert_eq!(cost_of(&billed, None), Some(0.25));
    assert_eq!(cost_of(&billed, Some(&listed(PRICE))), Some(0.25));
    assert_eq!(cost_of(&billed, Some(&Tariff::new(PRICE, PriceSource::User))), Some(2.0));
}

#[test]
fn unknown_is_not_free() {
    let uncounted = Sample { input_tokens: None, ..sample(0, 50) };
    let refused = Sample { status: Status::Http(500), ..Sample::default() };
    assert_eq!(cost_of(&sample(10, 10), None), None);
    assert_eq!(cost_of(&uncounted, Some(&listed(Price::default()))), Some(0.0));
    let spend = Spend::of([&sample(1_000_000, 0), &uncounted, &refused], Some(&listed(PRICE)));
    assert_eq!((spend.total(), spend.unpriced, spend.figure().en.as_str()), (None, 1, "≥ $2.00"));
    assert_eq!(Spend::of([&uncounted], None).figure().en, "unknown");
}

#[test]
fn a_budget_books_an_unknown_cost_in_full_and_frees_what_was_not_sent() {
    let (budget, tariff) = (Budget::new(2.5).unwrap(), listed(PRICE));
    let size = Tokens { output: 100_000, ..Tokens::default() };
    let (first, second) = (budget.reserve(&tariff, size).unwrap(), budget.reserve(&tariff, size).unwrap());
    assert!(budget.reserve(&tariff, size).is_none());
    drop(first);
    second.settle(&Sample { status: Status::Timeout, ..Sample::default() });
    assert!(budget.reserve(&tariff, Tokens { output: 150_001, ..size }).is_none());
    assert!(budget.reserve(&tariff, Tokens { output: 150_000, ..size }).is_some());
    assert!(Budget::new(f64::NAN).is_err() && Budget::new(-1.0).is_err());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn requests_side_by_side_never_pass_the_cap(cap in 0.0..0.1f64, at_once in 1..9usize, outputs in prop::collection::vec(0..=512u32, 60)) {
        let (budget, tariff) = (Budget::new(cap).unwrap(), listed(PRICE));
        let mut spent = 0.0;
        for wave in outputs.chunks(at_once) {
            let size = Tokens { input: 100, output: 512, ..Tokens::default() };
            let sent: Vec<_> = wave.iter().filter_map(|output| Some((budget.reserve(&tariff, size)?, *output))).collect();
            for (reservation, output) in sent {
                reservation.settle(&sample(100, output));
                spent += tariff.of(Tokens { output, ..size });
            }
        }
        prop_assert!(spent <= cap);
    }
}
