use fastrand::Rng;
use tokenpace_stats::{Better, Contest, Decision, Place, Trial, median};

use crate::noise::{fifteen_percent, heavy_tailed, normal};

#[derive(Clone, Copy, Debug)]
enum Weather {
    Calm,
    /// The network wanders from request to request, for all models alike.
    Drift,
    HeavyTails,
    /// Whoever goes first in a round pays for a cold cache, and little else varies.
    ColdStart,
}

fn play(models: usize, mut round: impl FnMut() -> Vec<Trial>) -> Contest {
    let mut contest = Contest::new(models, Better::Lower);
    while contest.rounds() < 30 && contest.decision() == Decision::Open {
        contest.record(&round());
    }
    contest
}

fn simulate(times: &[f64], weather: Weather, rng: &mut Rng) -> Contest {
    let mut network = 1.0;
    let mut order: Vec<usize> = (0..times.len()).collect();
    play(times.len(), || {
        rng.shuffle(&mut order);
        let mut trials = vec![Trial::Skipped; times.len()];
        for (turn, model) in order.iter().enumerate() {
            network *= (0.02 + 0.05 * normal(rng)).exp();
            let noise = match weather {
                Weather::Calm => fifteen_percent(rng),
                Weather::Drift => fifteen_percent(rng) * network,
                Weather::HeavyTails => heavy_tailed(rng),
                Weather::ColdStart => fifteen_percent(rng).powf(0.05) * if turn == 0 { 2.0 } else { 1.0 },
            };
            trials[*model] = Trial::Measured(times[*model] * noise);
        }
        trials
    })
}

fn many(count: usize, times: &[f64], weather: Weather) -> Vec<Contest> {
    let mut rng = Rng::with_seed(5);
    (0..count).map(|_| simulate(times, weather, &mut rng)).collect()
}

fn share(contests: &[Contest], holds: impl Fn(&Contest) -> bool) -> f64 {
    contests.iter().filter(|contest| holds(contest)).count() as f64 / contests.len() as f64
}

fn median_rounds(contests: &[Contest]) -> f64 {
    median(&contests.iter().map(|contest| contest.rounds() as f64).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_difference_of_30_percent_is_called_in_12_rounds() {
    for weather in [Weather::Calm, Weather::Drift, Weather::HeavyTails] {
        let contests = many(1000, &[1.0, 1.3], weather);
        let rounds = median_rounds(&contests);
        let called = share(&contests, |contest| contest.decision() == Decision::Winner(0));
        println!("{weather:?}: a median of {rounds} rounds, {called} called");
        assert!(rounds <= 12.0 && called > 0.9);
    }
}

#[test]
fn more_models_and_smaller_differences_take_longer() {
    let eight = many(100, &[1.0, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3], Weather::Calm);
    let rounds = median_rounds(&eight);
    let called = share(&many(1000, &[1.0, 1.1], Weather::Calm), |contest| contest.decision() == Decision::Winner(0));
    println!("30 % among eight: a median of {rounds} rounds; 10 % between two: {called} called");
    assert!(rounds <= 18.0 && called > 0.2);
}

#[test]
fn equal_models_seldom_get_a_winner() {
    for weather in [Weather::Calm, Weather::Drift, Weather::HeavyTails, Weather::ColdStart] {
        for (count, times) in [(2000, &[1.0; 2][..]), (500, &[1.0; 3]), (100, &[1.0; 8]), (300, &[1.0, 1.0, 3.0, 3.0])]
        {
            let won = share(&many(count, times, weather), |contest| matches!(contest.decision(), Decision::Winner(_)));
            println!("{weather:?}, {times:?}: {won} false winners");
            assert!(won <= 0.05);
        }
    }
}

#[test]
fn one_noisy_model_among_steady_equals_seldom_wins() {
    let mut rng = Rng::with_seed(8);
    let mut round = || [1.0, 0.1, 0.1, 0.1].map(|noise| Trial::Measured((noise * normal(&mut rng)).exp())).to_vec();
    let contests: Vec<Contest> = (0..500).map(|_| play(4, &mut round)).collect();
    assert!(share(&contests, |contest| matches!(contest.decision(), Decision::Winner(_))) <= 0.05);
}

#[test]
fn the_interval_holds_the_true_ratio_and_agrees_with_the_verdict() {
    let contests = many(300, &[1.0, 1.2], Weather::HeavyTails);
    let interval = |contest: &Contest| contest.advantage(0, 1).unwrap().interval.unwrap();
    assert!(share(&contests, |contest| (interval(contest).low..=interval(contest).high).contains(&1.2)) >= 0.95);
    for contest in &contests {
        assert_eq!(contest.decision() == Decision::Winner(0), interval(contest).low >= 1.0);
    }
}

#[test]
fn the_best_of_twenty_wins_and_clear_losers_leave_early() {
    let times: Vec<f64> = (0..20).map(|model| 1.0 + 0.4 * f64::from(model)).collect();
    let contest = simulate(&times, Weather::Calm, &mut Rng::with_seed(1));
    assert_eq!(contest.decision(), Decision::Winner(0));
    assert_eq!(contest.ranking()[..2], [0, 1]);
    assert!(matches!(contest.place(19), Place::Beaten { round, .. } if round <= 9 && round < contest.rounds()));
}

#[test]
fn a_difference_within_5_percent_is_a_tie() {
    let contest = play(3, || [100.0, 102.0, 300.0].map(Trial::Measured).to_vec());
    assert_eq!(contest.decision(), Decision::Tie(vec![0, 1]));
}

#[test]
fn higher_can_be_better() {
    let mut contest = Contest::new(2, Better::Higher);
    (0..7).for_each(|_| contest.record(&[40.0, 80.0].map(Trial::Measured)));
    assert_eq!(contest.decision(), Decision::Winner(1));
    assert!((contest.advantage(1, 0).unwrap().ratio - 2.0).abs() < 1e-9);
}

#[test]
fn a_failure_loses_its_round_and_enters_no_ratio() {
    let contest = play(2, || vec![Trial::Failed, Trial::Measured(9000.0)]);
    assert_eq!((contest.decision(), contest.advantage(1, 0)), (Decision::Winner(1), None));
    assert_eq!(play(2, || vec![Trial::Failed; 2]).decision(), Decision::Open);
}

#[test]
fn a_rival_that_could_not_be_tested_makes_no_winner() {
    let mut contest = play(2, || vec![Trial::Measured(1.0), Trial::Skipped]);
    contest.withdraw(1);
    assert_eq!((contest.decision(), contest.running()), (Decision::Open, vec![0]));
}
