use crate::*;
use tokenpace_cost::{Price, set_price, spend_of_run};
use tokenpace_load::{Arrivals, Sweep, SweepEstimate};
use tokenpace_sim::Failure;

#[test]
fn sustained_errors_stop_a_sweep() {
    let rig = Rig::new(model().fail_when(|number, _| (number > 5).then_some(Failure::Status(500))));
    let sweep = rig.sweep(plan("1,2", 1000));
    assert_eq!((sweep.levels.len(), rig.simulator.generations().len()), (1, 25));
    assert!(sweep.stopped.unwrap().en.starts_with("Stopped after 20 errors in a row."));
}

#[test]
fn a_wrong_key_stops_it_at_once() {
    for warm_up in [true, false] {
        let rig = Rig::with(Simulator::options().key("right"), model());
        let run = LoadRun::of(&rig.start(LoadPlan { warm_up, ..plan("1,2", 50) }).wait().unwrap()).unwrap();
        assert_eq!(rig.simulator.generations().len(), 1);
        assert!(!run.passed() && run.sweeps.sentence.en.contains("key"), "{}", run.sweeps.sentence);
    }
}

#[test]
fn the_spending_cap_is_never_passed() {
    let rig = Rig::new(model());
    // A cent a reply.
    set_price(&rig.core, &rig.model, Some(Price { output: 1000.0, ..Price::default() })).unwrap();
    let sweep = rig.sweep(LoadPlan { max_tokens: 10, max_cost: Some(0.105), ..plan("4,8", 100) });
    assert_eq!(rig.simulator.generations().len(), 10);
    let spend = spend_of_run(&rig.core, &rig.core.run_in_brief("latest").unwrap()).unwrap();
    assert_eq!(spend.sentence.en, "Spent $0.100.");
    assert!(sweep.stopped.unwrap().en.contains("spending cap"));
}

#[test]
fn streams_wait_for_reserved_money_and_a_level_out_of_reach_is_not_reported() {
    let rig = Rig::new(model().first_token_ms(300));
    // Each request sets aside six cents, and gives nearly all of it back.
    set_price(&rig.core, &rig.model, Some(Price { output: 30.0, ..Price::default() })).unwrap();
    let capped = |levels| rig.sweep(LoadPlan { max_tokens: 2048, max_cost: Some(1.0), ..plan(levels, 64) });
    let sweep = capped("32");
    let records = rig.simulator.generations();
    assert_eq!((records.len(), most_at_once(&records)), (64, 16));
    assert!(sweep.levels[0].fewest_funded < Some(16) && sweep.levels[0].fewest_funded.is_some());
    assert!(sweep.sentence.en.starts_with("At 16 streams"), "{}", sweep.sentence);
    assert!(sweep.stopped.unwrap().en.contains("covers 16 of 32 streams"));

    assert_eq!(capped("16,32").levels.len(), 1);
    assert_eq!(rig.simulator.generations().len(), 128, "nothing is sent for a level that would repeat the last");
}

#[test]
fn a_rate_that_the_spending_cap_held_down_is_not_blamed_on_the_server() {
    let rig = Rig::new(model().first_token_ms(300));
    // The cap has room for two requests at once.
    set_price(&rig.core, &rig.model, Some(Price { output: 100.0, ..Price::default() })).unwrap();
    let (sweep, arrivals) = (Sweep::Rate, Arrivals::Constant);
    let sweep = rig.sweep(LoadPlan { sweep, arrivals, max_tokens: 2048, max_cost: Some(0.5), ..plan("50", 10) });
    assert!(!sweep.levels[0].is_whole());
    assert!(sweep.notes.iter().any(|note| note.en.contains("spending cap")), "{:?}", sweep.notes);
}

#[test]
fn freezes_and_hidden_reasoning_are_named() {
    let rig = Rig::new(model().hidden_reasoning(100).freeze(3, 2300));
    let sweep = rig.sweep(plan("2", 2));
    assert_eq!((sweep.levels[0].frozen, sweep.levels[0].reasoned_unseen), (2, 2));
    assert!(sweep.notes.iter().any(|note| note.en.contains("hidden reasoning")), "{:?}", sweep.notes);
}

#[test]
fn the_estimate_names_a_remote_host_and_bounds_what_is_sent() {
    let rig = Rig::new(model());
    let plan = LoadPlan { warm_up: true, input_tokens: Some(100), max_tokens: 10, ..plan("1,4", 5) };
    // Working out the estimate contacts nobody.
    let remote =
        SweepEstimate::of(&rig.core, &[model_at(&rig.core, "https://llm.invalid/v1".into(), "m")], &plan).unwrap();
    assert_eq!((remote.requests, remote.streams, remote.output_tokens, remote.cost), (11, 4, 116, None));
    assert!(remote.question().en.starts_with("This sends up to 11 requests to llm.invalid"));

    assert!(SweepEstimate::of(&rig.core, std::slice::from_ref(&rig.model), &plan).unwrap().remote_hosts.is_empty());
    rig.sweep(plan);
    assert_eq!(rig.simulator.generations().len(), 11);
}

#[test]
fn a_sweep_that_dies_keeps_the_level_under_way() {
    let rig = Rig::new(model().fail_when(|number, _| (number > 3).then_some(Failure::Hang)));
    let handle = rig.start(plan("1", 9));
    tokenpace_testkit::wait_until("three stored samples", || {
        rig.core.run(&handle.id).unwrap().models[0].samples.len() == 3
    });
    // No process holds the run in a copy of the database.
    let copy = TempDir::new().unwrap();
    let path = copy.path().join(tokenpace_core::store::DATABASE);
    rig.core.store().read(|db| db.execute_batch(&format!("COMMIT; VACUUM INTO '{}'; BEGIN", path.display()))).unwrap();
    let run = LoadRun::read(&Core::open_at(copy.path()).unwrap(), &handle.id).unwrap();
    let ModelSweep { levels, notes, .. } = &run.sweeps.models[0];
    assert_eq!((run.state, levels.len(), levels[0].ttft_ms.count), (tokenpace_core::RunState::Interrupted, 1, 3));
    assert!(notes.iter().any(|note| note.en.contains("only 3 of 9 requests ended")));
    handle.stop.cancel();
    assert_eq!(LoadRun::of(&handle.wait().unwrap()).unwrap().sweeps.models[0].levels.len(), 1);
}

#[test]
fn a_sweep_is_stored_as_facts_and_worded_under_the_names_of_the_day() {
    let rig = Rig::new(model().fail_every(1, Failure::Status(500)));
    let mut run = rig.start(plan("1,2", 4)).wait().unwrap();
    let stored = serde_json::to_value(&run.detail).unwrap()["models"][0].take();
    assert_eq!(stored.as_object().unwrap().keys().collect::<Vec<_>>(), ["levels", "stopped"]);
    assert!(!stored.to_string().contains("\"en\""), "{stored}");
    run.models[0].name = "renamed".into();
    let sweeps = LoadRun::of(&run).unwrap().sweeps;
    assert!(sweeps.sentence.en.starts_with("renamed: Most requests failed"), "{}", sweeps.sentence);
    assert!(sweeps.models[0].levels[0].errors_by_kind["http_500"].error.as_ref().unwrap().en.contains("500"));

    run.detail = serde_json::from_str(r#"{"plan": 7}"#).unwrap();
    assert!(LoadRun::of(&run).unwrap_err().message.en.contains("cannot be read"));
}
