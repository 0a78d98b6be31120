use crate::support::*;
use tokenpace_core::{Probes, Prompt, ProviderDraft, Run, RunKind};
use tokenpace_measure::{Cause, Sample};
use tokenpace_quality::{SuitePlan, Table, start_suite};
use tokenpace_routing::{Role, Route};
use tokenpace_sim::Simulator;

fn chain(route: &Route) -> Vec<&str> {
    route.primary.iter().chain(&route.fallbacks).map(String::as_str).collect()
}

fn role_and_reason<'a>(route: &'a Route, name: &str) -> (Role, &'a str) {
    route.models.iter().find(|model| model.name == name).map(|model| (model.role, model.reason.en.as_str())).unwrap()
}

#[test]
fn the_best_leads_and_another_provider_follows() {
    let scene = Fixture::new();
    let slow = Sample { latency_ms: Some(2e4), max_gap_ms: Some(9e3), gap_count: Some(3), ..starting_after(20.0) };
    let (second, third, fourth) = (starting_after(1.0), starting_after(2.0), starting_after(5.0));
    scene.tested(
        1,
        &[
            ("b/four", fourth),
            ("a/two", second),
            ("a/one", perfect()),
            ("b/three", third),
            ("c/slow", slow),
            ("c/gone", failing()),
        ],
    );
    let route = scene.route(|_| {});
    assert_eq!(route.sentence.en, "Use a/one; fall back to b/three, then b/four.");
    assert_eq!(role_and_reason(&route, "a/two"), (Role::Spare, "Fallbacks at another provider come first."));
    assert_eq!(
        role_and_reason(&route, "b/four").1,
        "Next best at another provider. Its first answer takes 5.00 s, where the best is 200 ms."
    );
    assert_eq!([role_and_reason(&route, "c/slow").0, role_and_reason(&route, "c/gone").0], [Role::Weak, Role::Down]);

    assert_eq!(chain(&scene.route(|query| query.excluded = vec![named("a/one")])), ["a/two", "b/three", "b/four"]);
    assert_eq!(chain(&scene.route(|query| query.primary = Some(named("b/four")))), ["b/four", "a/one", "a/two"]);
    let route = scene.route(|query| (query.primary, query.fallbacks) = (Some(named("c/gone")), 0));
    assert_eq!(chain(&route), ["a/one"]);
    assert!(route.caveat.unwrap().en.starts_with("Your choice of primary, c/gone, cannot be used"));
}

#[test]
fn one_run_gives_the_grades_that_the_run_has_and_several_pool_by_request() {
    let scene = Fixture::new();
    let run = scene.tested(3, &[("a/m", starting_after(5.0))]);
    assert_eq!(scene.route(|_| {}).models[0].summary.score, run.models[0].summary.score);
    scene.store(run_of(Probes::Stream, 2, &[("a/m", failing())]));
    scene.store(run_of(Probes::Ping, 2, &[("a/m", failing())]));
    scene.store(run_of(Probes::Stream, 1, &[("a/m", perfect())]));
    let model = scene.route(|_| {}).models.remove(0);
    // First answer 40 × 15, the stream's other three 66.7 × 35, the list's three 100 × 40, and success 75 × 10.
    assert_eq!(
        (model.summary.score, model.summary.partial, model.summary.scored, model.summary.failed),
        (Some(77), false, 4, 1)
    );
}

#[test]
fn pings_that_keep_failing_cost_the_lead_and_do_not_bury_the_full_test() {
    let scene = Fixture::new();
    scene.tested(100, &[("a/flaps", perfect()), ("b/steady", starting_after(2.0))]);
    for hours_ago in (0..80).rev() {
        let flaps = if hours_ago % 4 == 1 { failing() } else { perfect() };
        scene.store(run_of(Probes::Ping, hours_ago, &[("a/flaps", flaps), ("b/steady", perfect())]));
    }
    let route = scene.route(|_| {});
    assert_eq!(chain(&route), ["b/steady", "a/flaps"]);
    assert!(role_and_reason(&route, "a/flaps").1.contains("Down in 12 of 48 runs."));
}

#[test]
fn a_restored_backup_does_not_hide_newer_results() {
    let scene = Fixture::new();
    scene.tested(1, &[("a/died", failing()), ("b/steady", starting_after(2.0))]);
    for hours_ago in (10..70).rev() {
        scene.tested(hours_ago, &[("a/died", perfect())]);
    }
    assert_eq!(chain(&scene.route(|_| {})), ["b/steady"]);
}

#[test]
fn a_long_time_offline_changes_nothing() {
    let scene = Fixture::new();
    scene.store(run_of(Probes::Stream, 70, &[("a/m", perfect())]));
    let known = || {
        let model = scene.route(|_| {}).models.remove(0);
        (model.role, model.checked_at, model.standing.summary)
    };
    let before = known();
    for hours_ago in (0..60).rev() {
        scene.store(run_of(Probes::Stream, hours_ago, &[("a/m", Sample { cause: Some(Cause::Offline), ..failing() })]));
    }
    assert_eq!(known(), before);
}

#[test]
fn only_recent_direct_results_from_this_computer_count() {
    let scene = Fixture::new();
    let of = |name, hours_ago| run_of(Probes::Full, hours_ago, &[(name, perfect())]);
    scene.store(of("a/old", 31 * 24));
    scene.store(Run { simulated: true, ..of("demo/quick", 1) });
    scene.store(Run { location: Some("office".into()), ..of("a/elsewhere", 1) });
    scene.store(Run { kind: RunKind::Load, ..of("a/loaded", 1) });
    let mut through_openclaw = of("a/indirect", 1);
    through_openclaw.settings.end_to_end = true;
    scene.store(through_openclaw);
    let route = scene.route(|_| {});
    assert_eq!((chain(&route), route.has_other_kind), (vec![], true));
    assert_eq!(route.models.iter().map(|model| model.role).collect::<Vec<_>>(), [Role::Ungraded; 2]);
    assert_eq!(chain(&scene.route(|query| query.days = 40)), ["a/old"]);
    assert_eq!(chain(&scene.route(|query| query.simulated = true)), ["demo/quick"]);
}

#[test]
fn the_users_side_another_prompt_and_an_earlier_model_leave_a_grade_alone() {
    let scene = Fixture::new();
    let served = |name: &str, sample| Sample { served_model: Some(name.into()), ..sample };
    scene.tested(4, &[("a/m", served("m-old", starting_after(20.0)))]);
    scene.tested(3, &[("a/m", served("m-new", perfect()))]);
    let mut own_prompt = run_of(Probes::Full, 2, &[("a/m", starting_after(20.0)), ("b/own", perfect())]);
    own_prompt.settings.prompts.push(Prompt::new("A long one"));
    scene.store(own_prompt);
    scene.tested(1, &[("a/m", Sample { cause: Some(Cause::Quota), ..failing() })]);
    let route = scene.route(|_| {});
    assert_eq!((route.models[1].summary.score, route.models[1].summary.alive), (Some(100), Some(true)));
    assert!(role_and_reason(&route, "b/own").1.ends_with("Graded on your own prompt or cap."));
}

#[test]
fn a_partial_grade_makes_no_primary() {
    let scene = Fixture::new();
    scene.store(run_of(Probes::Stream, 9, &[("a/m", Sample { cause: Some(Cause::MissingModel), ..failing() })]));
    (0..9).for_each(|hours_ago| drop(scene.store(run_of(Probes::Stream, hours_ago, &[("a/m", perfect())]))));
    let route = scene.route(|_| {});
    assert_eq!((route.models[0].summary.score, route.models[0].summary.partial), (Some(100), true));
    assert!(route.primary.is_none() && route.sentence.en.contains("the best is a/m"), "{}", route.sentence);
}

#[test]
fn a_quality_floor_keeps_a_quick_but_wrong_model_out() {
    let scene = Fixture::new();
    let answers = |id, answer: &'static str| quick(id).reply(move |_| answer);
    let server = Simulator::start(vec![answers("wrong", "5"), answers("right", "4")]).unwrap();
    scene
        .core
        .save_provider(ProviderDraft { name: "a".into(), url: server.url(), ..Default::default() }, false)
        .unwrap();
    scene.tested_at(
        &format!("{}/v1", server.url()),
        &[("a/wrong", perfect()), ("a/untried", starting_after(1.0)), ("a/right", starting_after(2.0))],
    );
    let source = Table::read("sums.csv", b"prompt,expected\n2+2?,4\n").unwrap().into_source().unwrap();
    let plan = SuitePlan::new(vec![named("a/wrong"), named("a/right")], source);
    start_suite(&scene.core, plan).unwrap().wait().unwrap();

    assert_eq!(scene.route(|_| {}).primary.unwrap(), "a/untried");
    let route = scene.route(|query| query.quality_floor = Some(0.8));
    assert_eq!(chain(&route), ["a/right"]);
    assert_eq!(role_and_reason(&route, "a/untried").0, Role::BelowFloor);
}

#[test]
fn a_monitored_model_keeps_its_last_full_test() {
    let scene = Fixture::new();
    scene.tested(40 * 24, &[("b/long-ago", perfect())]);
    scene.tested(20 * 24, &[("a/m", perfect())]);
    scene.store(run_of(Probes::Stream, 1, &[("a/m", perfect()), ("b/long-ago", perfect())]));
    let route = scene.route(|_| {});
    assert!(role_and_reason(&route, "a/m").1.ends_with("Its last full test is 20 days old."));
    assert_eq!((chain(&route), route.models[1].summary.partial), (vec!["a/m", "b/long-ago"], false));
}
