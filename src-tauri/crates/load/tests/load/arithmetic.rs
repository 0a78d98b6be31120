use crate::*;
use tokenpace_load::{
    Arrivals, Distribution, Percentile, Target, arrival_times, capacity, is_saturated_at_lowest, knee, next_level,
    plateau,
};
use tokenpace_measure::{Sample, Status};

fn waiting(level: f64, ttft_ms: f64) -> Level {
    Level { level, requests: 1, ttft_ms: Distribution::of(&mut [ttft_ms]), ..Level::default() }
}

#[test]
fn the_knee_is_the_last_level_before_a_wait_that_lasts() {
    let knee_of = |waits: &[f64]| knee(&(1..).zip(waits).map(|(n, ms)| waiting(n.into(), *ms)).collect::<Vec<_>>());
    assert_eq!(knee_of(&[100.0, 130.0, 170.0, 210.0]), Some(2.0));
    assert_eq!(knee_of(&[900.0, 100.0, 250.0]), Some(2.0), "a cold first level is no baseline");
    assert_eq!(knee_of(&[100.0, 199.0]), None);
    assert_eq!(knee_of(&[100.0, 300.0, 110.0]), None, "a slow moment");
    assert_eq!(knee_of(&[0.2, 0.9]), None, "noise");
    assert_eq!(knee(&[waiting(1.0, 100.0), Level { errors: 1, ..waiting(2.0, 100.0) }]), Some(1.0));
}

/// What `streams` would measure of a server that serves `slots` at once, in order of arrival.
fn queued(slots: usize, streams: usize, first_ms: f64, rest_ms: f64, random: &mut fastrand::Rng) -> Level {
    let soonest = |times: &[f64]| (0..times.len()).min_by(|a, b| times[*a].total_cmp(&times[*b])).unwrap();
    let mut asks_at: Vec<f64> =
        (0..streams).map(|stream| (first_ms + rest_ms) / 5.0 * stream as f64 / streams as f64).collect();
    let (mut free_at, mut waits) = (vec![0.0_f64; slots], Vec::new());
    for _ in 0..20.max(4 * streams) {
        let (stream, slot) = (soonest(&asks_at), soonest(&free_at));
        let mut varied = |ms: f64| ms * (0.9 + 0.2 * random.f64());
        let first_at = asks_at[stream].max(free_at[slot]) + varied(first_ms);
        waits.push(first_at - asks_at[stream]);
        free_at[slot] = first_at + varied(rest_ms);
        asks_at[stream] = free_at[slot];
    }
    Level {
        concurrency: streams as u32,
        requests: waits.len() as u32,
        requests_per_s: Some(waits.len() as f64 / free_at.into_iter().fold(0.0, f64::max)),
        ttft_ms: Distribution::of(&mut waits),
        fastest_ttft_ms: Some(waits[0]),
        ..waiting(streams as f64, 0.0)
    }
}

#[test]
fn the_knee_is_the_number_of_slots_or_is_said_to_lie_lower() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..300 {
        let (slots, first_ms) = (random.usize(3..=8), 100.0 + 400.0 * random.f64());
        let rest_ms = first_ms * (2.0 + 18.0 * random.f64());
        let mut sweep = |levels: &[usize]| -> Vec<Level> {
            levels.iter().map(|streams| queued(slots, *streams, first_ms, rest_ms, &mut random)).collect()
        };
        let case = format!("{slots} slots, {first_ms:.0} + {rest_ms:.0} ms");
        let around = sweep(&[slots - 2, slots, slots + 1, slots + 2, 2 * slots]);
        assert_eq!((knee(&around), is_saturated_at_lowest(&around)), (Some(slots as f64), false), "{case}");
        assert_eq!(knee(&sweep(&[1, 2, slots])), None, "{case}");
        assert!(is_saturated_at_lowest(&sweep(&[slots + 2, 2 * slots + 2])), "{case}");
    }
}

#[test]
fn a_queue_for_some_requests_is_a_knee_and_one_stray_request_is_not() {
    let with_slow = |slow: usize| {
        let mut waits: Vec<f64> = (0..20).map(|index| if index < slow { 5000.0 } else { 100.0 }).collect();
        knee(&[waiting(1.0, 100.0), Level { ttft_ms: Distribution::of(&mut waits), ..waiting(2.0, 0.0) }])
    };
    assert_eq!((with_slow(1), with_slow(6)), (None, Some(1.0)));
}

#[test]
fn throughput_is_credited_to_the_least_load_that_gives_it() {
    assert_eq!(plateau(&[(1.0, 36.0), (3.0, 104.0), (4.0, 106.0), (8.0, 109.0)]), Some((3.0, 104.0)));
    assert_eq!(plateau(&[(16.0, 160.0), (30.0, 300.0), (32.0, 320.0)]), None, "a search's close levels");
}

#[test]
fn a_wait_for_a_connection_counts_against_the_target() {
    let target = Target { percent: 95.0, ttft_ms: Some(1000.0), tokens_per_s: None, latency_ms: None };
    let sample = |ms| Sample { status: Status::Ok, connect_ms: Some(ms), ttft_ms: Some(200.0), ..Sample::default() };
    assert!(target.is_met_by(&sample(1.0), 0.0) && !target.is_met_by(&sample(1020.0), 0.0));
}

#[test]
fn a_percentile_is_marked_when_the_sample_is_too_small() {
    let too_few = |count| Distribution::of(&mut vec![1.0; count]).too_few;
    assert_eq!(too_few(9), [Percentile::P90, Percentile::P99]);
    assert_eq!(too_few(99), [Percentile::P99]);
    assert_eq!(too_few(100), []);
    assert_eq!(Distribution::of(&mut []), Distribution::default());
}

#[test]
fn a_search_finds_any_capacity_to_within_five_percent() {
    let plan = LoadPlan { search: true, ..LoadPlan::default() };
    let ladder: Vec<f64> = (0..9).map(|power| 2f64.powi(power)).collect();
    for truth in (0..=256).map(f64::from) {
        let mut done: Vec<Level> = Vec::new();
        while let Some(level) = next_level(&plan, &ladder, &done) {
            done.push(Level { level, meets_target: Some(level <= truth), ..Level::default() });
            done.sort_by(|a, b| a.level.total_cmp(&b.level));
            assert!(done.len() <= 15);
        }
        let found = capacity(&done).unwrap_or(0.0);
        assert!((0.95 * truth..=truth).contains(&found), "{found} for {truth}");
    }
}

#[test]
fn arrivals_keep_their_rate_and_poisson_gaps_vary_as_they_should() {
    for seed in 0..20 {
        for (arrivals, deviation) in [(Arrivals::Constant, 0.0), (Arrivals::Poisson, 0.1)] {
            let times: Vec<_> = arrival_times(arrivals, 10.0, 2001, fastrand::Rng::with_seed(seed)).collect();
            assert!((times[2000].as_secs_f64() - 200.0).abs() < 1e-6);
            let squares: f64 = times.windows(2).map(|pair| ((pair[1] - pair[0]).as_secs_f64() - 0.1).powi(2)).sum();
            assert!(((squares / 2000.0).sqrt() - deviation).abs() < 0.01);
        }
    }
    assert_eq!(arrival_times(Arrivals::Poisson, 1.0, 1, fastrand::Rng::with_seed(0)).count(), 1);
}

#[test]
fn a_reply_too_brief_to_have_a_speed_does_not_miss_one() {
    let target = Target { percent: 95.0, ttft_ms: None, tokens_per_s: Some(20.0), latency_ms: None };
    let brief = Sample { status: Status::Ok, output_tokens: Some(1), tokens_per_s: Some(2.0), ..Sample::default() };
    assert!(target.is_met_by(&brief, 0.0));
    assert!(!target.is_met_by(&Sample { output_tokens: Some(200), ..brief.clone() }, 0.0));
    assert!(!target.is_met_by(&Sample { output_tokens: Some(8), decode_tokens_per_s: Some(9.0), ..brief }, 0.0));
}
