use crate::*;
use tokenpace_load::{Sweep, Target};

#[test]
fn levels_are_read_as_people_type_them() {
    let ladder = |sweep, levels| LoadPlan { sweep, ..plan(levels, 100) }.ladder().unwrap();
    assert_eq!(ladder(Sweep::Concurrency, "64, 1，8 8,"), [1.0, 8.0, 64.0]);
    assert_eq!(ladder(Sweep::Context, "1.1k;128K"), [1100.0, 128_000.0]);
    for (typed, meant) in [
        ("1,000, 8,000", [1000.0, 8000.0]),
        ("4,096,8,192", [4096.0, 8192.0]),
        ("32,768 131,072", [32_768.0, 131_072.0]),
        ("500,1,000,000", [500.0, 1e6]),
        ("128,512", [128.0, 512.0]),
    ] {
        assert_eq!(ladder(Sweep::Context, typed), meant, "{typed}");
    }
    assert_eq!(ladder(Sweep::Rate, "1,128 1,024"), [1.0, 128.0, 1024.0]);
    assert_eq!(ladder(Sweep::Rate, "0.5 2"), [0.5, 2.0]);
    assert_eq!(ladder(Sweep::Conversation, "3"), [1.0, 2.0, 3.0]);
}

#[test]
fn a_plan_that_cannot_run_says_why() {
    let target = Target { percent: 95.0, ttft_ms: None, tokens_per_s: None, latency_ms: None };
    let refusals = [
        (plan("0", 1), "Concurrency must be from 1"),
        (plan("1.5", 9), "is not a level"),
        (plan("many", 9), "is not a level"),
        (plan(",", 9), "number of levels"),
        (plan("99999", 99999), "Concurrency must be"),
        (plan("1", 0), "number of requests"),
        (plan("8", 4), "cannot keep 8 streams busy"),
        (LoadPlan { sweep: Sweep::Rate, ..plan("nan", 9) }, "is not a level"),
        (LoadPlan { sweep: Sweep::Context, concurrency: Some(4000), ..plan("128k", 4000) }, "tokens at once"),
        (LoadPlan { timeout_s: f64::NAN, ..plan("1", 1) }, "time limit"),
        (LoadPlan { search: true, ..plan("1", 1) }, "needs a target"),
        (LoadPlan { target: Some(target), ..plan("1", 1) }, "no condition"),
    ];
    for (plan, reason) in refusals {
        let message = plan.ladder().unwrap_err().message.en;
        assert!(message.contains(reason), "{message}");
    }
}
