use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tokenpace_monitor::Schedule;

#[test]
fn schedules_read_as_people_write_them() {
    for (written, meaning, daily) in [
        ("15m", "every 15 minutes", 96),
        (" Every 15 Minutes ", "every 15 minutes", 96),
        ("hourly", "every hour", 24),
        ("1h 30m", "every 90 minutes", 16),
        ("7h", "every 7 hours", 4),
        ("every day", "every day", 1),
        ("weekly", "every week", 1),
        ("*/20 9-17 * * 1-5", "cron */20 9-17 * * 1-5", 27),
        ("* * * * *", "cron * * * * *", 1440),
        ("0 0 29 2 *", "cron 0 0 29 2 *", 1),
    ] {
        let schedule = Schedule::parse(written).unwrap();
        assert_eq!((schedule.describe().en.as_str(), schedule.checks_per_day()), (meaning, daily), "{written}");
    }
    for wrong in ["", "15", "0m", "-5m", "1s", "2 years", "soon", "61 * * * *", "0 0 30 2 *", "* * * * * *"] {
        assert!(Schedule::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn cron_keeps_local_time_and_runs_once_where_an_hour_repeats() {
    let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    let schedule = Schedule::parse("30 2 * * *").unwrap();
    let first = schedule.first("2027-10-30T12:00:00.5Z".parse().unwrap(), &berlin);
    assert_eq!(first.to_string(), "2027-10-31T00:30:00Z");
    assert_eq!(schedule.next(first, first, &berlin).to_string(), "2027-11-01T01:30:00Z");
}

/// The scheduler may ask at any moment: on waking, after "check now", and to see whether the clock was set back.
#[test]
fn around_a_change_of_the_clocks_each_slot_comes_once_and_lies_ahead() {
    let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    for (eve, written, slots) in [
        ("2027-03-27T22:00:00Z", "30 2 * * *", 1),
        ("2027-10-30T22:00:00Z", "30 2 * * *", 1),
        ("2027-03-27T22:00:00Z", "*/15 * * * *", 24),
        ("2027-10-30T22:00:00Z", "*/15 * * * *", 24),
        ("2027-03-27T22:00:00Z", "0 * * * *", 6),
        ("2027-10-30T22:00:00Z", "0 * * * *", 6),
    ] {
        let (schedule, eve) = (Schedule::parse(written).unwrap(), eve.parse::<Timestamp>().unwrap());
        let mut found = std::collections::BTreeSet::new();
        for now in (0..360).map(|minute| eve + SignedDuration::from_secs(60 * minute + 7)) {
            let next = schedule.first(now, &berlin);
            assert!(next > now, "{written} at {now}: {next}");
            found.extend(Some(next).filter(|next| next.duration_since(eve).as_mins() <= 360));
        }
        assert_eq!(found.len(), slots, "{written}: {found:?}");
    }
}

#[test]
fn a_timer_as_frequent_as_the_monitor_finds_a_check_due_every_time() {
    let (schedule, start) = (Schedule::parse("1h").unwrap(), Timestamp::from_second(1_800_000_000).unwrap());
    let mut slot = start - SignedDuration::from_mins(40);
    for (hour, late_ms) in (0..).zip([900, 200, 40_000, 5, 700]) {
        let now = start + SignedDuration::from_hours(hour) + SignedDuration::from_millis(late_ms);
        assert!(slot <= now, "{slot} is not due at {now}");
        slot = schedule.next(slot, now, &TimeZone::UTC);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn however_late_a_check_is_the_next_one_leaves_a_gap(minutes in 1i64..20_000, late in 0i64..3_000_000) {
        let slot = Timestamp::from_second(1_800_000_000).unwrap();
        let now = slot + SignedDuration::from_secs(late);
        let next = Schedule::parse(&format!("{minutes}m")).unwrap().next(slot, now, &TimeZone::UTC);
        prop_assert!((minutes * 30..=minutes * 60).contains(&next.duration_since(now).as_secs()));
    }
}
