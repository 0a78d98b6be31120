use std::f64::consts::TAU;

use fastrand::Rng;
use tokenpace_stats::{Change, Check, find_changes};

use crate::noise::{heavy_tailed, normal};

const HOUR: i64 = 3600;
const MONTHS: usize = 60;

fn wave(hour: f64) -> f64 {
    1.0 + 0.25 * (hour / 24.0 * TAU).sin()
}

fn evening_rush(hour: f64) -> f64 {
    if (18.0..23.0).contains(&hour) { 1.8 } else { 1.0 }
}

fn month(every: i64, rhythm: fn(f64) -> f64, rng: &mut Rng) -> Vec<Check> {
    let start = rng.i64(0..24 * HOUR);
    let check = |at: i64| Check { at, value: 600.0 * rhythm((at % (24 * HOUR)) as f64 / 3600.0) * heavy_tailed(rng) };
    (0..30 * 24 * HOUR / every).map(|index| start + index * every).map(check).collect()
}

fn hourly(stretches: &[(usize, f64)]) -> Vec<Check> {
    let values = stretches.iter().flat_map(|(count, value)| std::iter::repeat_n(*value, *count));
    (0..).zip(values).map(|(hour, value)| Check { at: hour * HOUR, value }).collect()
}

fn is_slower(change: &Change) -> bool {
    change.after > change.before
}

#[test]
fn a_doubling_is_flagged_within_5_checks() {
    let mut rng = Rng::with_seed(2);
    for rhythm in [wave, evening_rush] {
        let flagged = (0..MONTHS * 2).filter(|_| {
            let mut checks = month(HOUR, rhythm, &mut rng);
            let since = rng.usize(72..700);
            checks[since..].iter_mut().for_each(|check| check.value *= 2.0);
            find_changes(&checks[..since + 5]).iter().any(|change| is_slower(change) && change.noticed >= since)
        });
        let share = flagged.count() as f64 / (MONTHS * 2) as f64;
        println!("{share} of doublings flagged within 5 checks");
        assert!(share >= 0.95);
    }
}

#[test]
fn rhythm_and_outliers_raise_at_most_one_false_alarm_a_month() {
    let mut rng = Rng::with_seed(3);
    for every in [HOUR, HOUR / 4] {
        let changes: usize = (0..MONTHS).map(|_| find_changes(&month(every, wave, &mut rng)).len()).sum();
        println!("every {every} s: {changes} false changes in {MONTHS} months");
        assert!(changes <= MONTHS / 2);
    }
}

#[test]
fn a_sudden_daily_rush_is_learnt_from_its_first_evening() {
    let mut rng = Rng::with_seed(4);
    let changes: Vec<Change> = (0..MONTHS).flat_map(|_| find_changes(&month(HOUR, evening_rush, &mut rng))).collect();
    let later = changes.iter().filter(|change| change.since > 48).count();
    println!("{} false changes in {MONTHS} months, {later} after the second day", changes.len());
    assert!(changes.len() <= MONTHS && later <= MONTHS / 5);
}

#[test]
fn noisy_and_wandering_servers_raise_at_most_one_false_alarm_a_month() {
    let mut rng = Rng::with_seed(7);
    for (deviation, correlation) in [(0.25, 0.0), (0.2, 0.5_f64)] {
        let (mut false_changes, mut flagged, mut noise) = (0, 0, 0.0);
        for _ in 0..MONTHS * 2 {
            let check = |hour: i64| {
                noise = correlation * noise + (1.0 - correlation.powi(2)).sqrt() * deviation * normal(&mut rng);
                Check { at: hour * HOUR, value: 600.0 * wave(hour as f64) * f64::exp(noise) }
            };
            let mut checks: Vec<Check> = (0..720).map(check).collect();
            false_changes += find_changes(&checks).len();
            let since = rng.usize(72..700);
            checks[since..].iter_mut().for_each(|check| check.value *= 2.0);
            flagged +=
                usize::from(find_changes(&checks[..since + 5]).iter().any(|it| is_slower(it) && it.noticed >= since));
        }
        println!(
            "{deviation}, {correlation}: {false_changes} false changes and {flagged} doublings in {} months",
            MONTHS * 2
        );
        assert!(false_changes <= MONTHS * 2 && flagged > MONTHS * 4 / 3);
    }
}

#[test]
fn a_change_and_its_recovery_are_dated_and_sized() {
    for (steady, slow) in [(5, 6), (100, 8), (100, 300)] {
        let changes = find_changes(&hourly(&[(steady, 600.0), (slow, 1900.0), (200, 600.0)]));
        let told: Vec<_> =
            changes.iter().map(|change| (change.since, change.before.round(), change.after.round())).collect();
        assert_eq!(told, [(steady, 600.0, 1900.0), (steady + slow, 1900.0, 600.0)]);
    }
}

#[test]
fn outliers_and_small_steps_are_no_change() {
    assert_eq!(find_changes(&hourly(&[(50, 600.0), (3, 60_000.0), (50, 600.0), (1, 0.0), (200, 700.0)])), []);
}

#[test]
fn a_reported_change_stays_as_the_series_grows() {
    let mut checks = month(HOUR, wave, &mut Rng::with_seed(6));
    checks[300..500].iter_mut().for_each(|check| check.value *= 3.0);
    let dates = |count: usize| find_changes(&checks[..count]).iter().map(|c| (c.since, c.noticed)).collect::<Vec<_>>();
    let all = dates(checks.len());
    assert!(all.len() >= 2 && (0..checks.len()).step_by(17).all(|count| all.starts_with(&dates(count))));
}
