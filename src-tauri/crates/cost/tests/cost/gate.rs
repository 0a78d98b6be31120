use std::sync::mpsc;
use tempfile::TempDir;
use tokenpace_core::{Core, ModelRef, Plan, ProviderFlags, RunKind, Runner, Settings};
use tokenpace_cost::{Budget, Gate, Price, PriceSource, Sent, SpendingCap, Tariff, Tokens};
use tokenpace_measure::{Probe, Request};
use tokenpace_sim::{Model, Simulator};

/// At a dollar an output token, to a model that reasons past its first cap of 10. Gives the requests that the server
/// saw, and the dollars left.
fn send(dollars: f64, is_allowed: bool) -> (Sent, usize, u32) {
    let model = Model::new("thinks").first_token_ms(1).interval_ms(0).reasoning(15).tokens(5);
    let (home, server) = (TempDir::new().unwrap(), Simulator::options().record().start(vec![model]).unwrap());
    let core = Core::open_at(home.path()).unwrap();
    let provider = core.provider_from_flags(ProviderFlags { url: Some(server.url()), ..Default::default() }).unwrap();
    let (sender, outcome) = mpsc::channel();
    let work = async move |runner: &Runner| {
        let price = Price { input: 0.0, output: 1e6, cached_input: None, reasoning: None };
        let (lane, tariff) = (&runner.lanes[0], Tariff::new(price, PriceSource::Listing));
        let cap =
            SpendingCap { budget: Budget::new(dollars)?, tariffs: [(lane.target.clone(), tariff.clone())].into() };
        let (may_send, request) = (|| is_allowed, Request::new("Think.", 10));
        let gate = Gate::new(&may_send).within(Some(&cap));
        let sent = gate.send(runner, lane, (Probe::Stream, 1), &request, &Tokens::at_cap).await;
        sender.send((sent, cap.budget.room_for(&tariff, Tokens { output: 1, ..Tokens::default() }))).ok();
        Ok(())
    };
    let plan = Plan::new(RunKind::Test, vec![ModelRef::new(&provider, "thinks")], Settings::default());
    core.start(plan, work).unwrap().wait().unwrap();
    let (sent, left) = outcome.recv().unwrap();
    (sent, server.generations().len(), left)
}

#[test]
fn each_attempt_is_booked_at_its_own_cost() {
    let (sent, requests, left) = send(1000.0, true);
    let last = sent.measured.unwrap().sample.output_tokens.unwrap();
    assert_eq!((sent.earlier.len(), requests, left), (1, 2, 1000 - 10 - last));
    assert!(sent.output_cap > 10 && last < sent.output_cap && !sent.was_denied);
}

#[test]
fn an_attempt_that_is_denied_is_neither_sent_nor_booked() {
    for (dollars, is_allowed, expected) in [(9.0, true, (0, 9)), (25.0, true, (1, 15)), (1000.0, false, (0, 1000))] {
        let (sent, requests, left) = send(dollars, is_allowed);
        assert!(sent.was_denied && sent.measured.is_none() && sent.earlier.len() == requests);
        assert_eq!((requests, left), expected);
    }
}
