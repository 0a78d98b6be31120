//! From thirty tested models to OpenClaw's config, in the real window.

use tokenpace_api::{agent, checkup};
use tokenpace_core::{Core, KeyStore, ModelRef, ProviderDraft, Settings};
use tokenpace_sim::{Failure, Lost, Model, Simulator, Trick};
use tokenpace_testkit::window::{Window, key};
use tokenpace_testkit::{Home, LlamaServer};

const APP: &str = env!("CARGO_BIN_EXE_tokenpace-desktop");

/// `tiny` is the quickest by far, and takes no tool result.
fn test_thirty_models(home: &Home) -> Simulator {
    let model = |id: &str, first_token_ms: u32| Model::new(id).first_token_ms(first_token_ms).interval_ms(2).tokens(40);
    let others = (1..28).map(|n| model(&format!("vendor/model-{n:02}-instruct"), 1100 + 20 * n));
    let odd = [
        model("tiny", 10).refuses_tool_results(),
        model("gone", 10).fail_every(1, Failure::Status(500)),
        model("freezes", 1100).freeze(9, 2100),
    ];
    let models: Vec<Model> = others.chain(odd).collect();
    let chosen = models.iter().map(|model| ModelRef::new("home", model.id())).collect();
    let server = Simulator::options().key(LlamaServer::KEY).start(models).unwrap();
    let core = Core::open_at(&home.data()).unwrap();
    let (key, keep_in) = (Some(LlamaServer::KEY.into()), KeyStore::Memory);
    let draft = ProviderDraft {
        name: "home".into(),
        url: server.url(),
        parallel: Some(30),
        key,
        keep_in,
        ..Default::default()
    };
    core.save_provider(draft, false).unwrap();
    core.start_test(chosen, Settings { rounds: 1, warmup: false, ..Settings::default() }).unwrap().wait().unwrap();
    server
}

#[test]
fn a_primary_and_two_fallbacks_are_chosen_from_thirty_models_and_applied() {
    let mut home = Home::new();
    let server = test_thirty_models(&home);
    let config = home.configure_openclaw(&format!("{}/v1", server.url()));
    let written = || std::fs::read_to_string(&config).unwrap();
    let Some(window) = Window::open(APP, &home) else { return };

    window.go("Routing");
    window.wait_for_text("Use home/tiny; fall back to");
    assert_eq!(window.texts("tbody tr").len(), 30);
    window.screenshots("routing");
    window.click("Export");
    window.click("Export for LiteLLM");
    window.wait_for_text("os.environ/HOME_API_KEY");
    window.screenshots("routing-export");
    window.click("Close");

    window.click("Apply to OpenClaw");
    window.wait_for_text("local/tiny");
    window.click("Check and apply");
    window.wait_for_text("tiny did not pass the check");
    window.screenshots("routing-refused");
    assert!(!written().contains("tiny"));
    window.click("Leave those out");
    window.wait_until_gone("local/tiny");
    window.click("Check and apply");
    window.wait_for_text("The old file is kept as");
    assert_eq!(written().matches("local/vendor/model-").count(), 3);
    window.click("Close");

    window.click("Make home/vendor/model-20-instruct the primary");
    window.wait_for_text("Use home/vendor/model-20-instruct;");
    window.select("Quality floor", "80");
    window.wait_for_text("No usable model meets the quality floor");
    window.wait_for_text("Run a quality suite");
    window.screenshots("routing-floor");
    window.select("Quality floor", "None");
    window.click("Undo my choices");
    window.click("Your own weights");
    window.fill("Name", "Patient");
    window.fill("Freezes", "1000");
    window.screenshots("routing-weights");
    window.click("Save");
    window.wait_for_text("It froze ");

    window.click("It froze ");
    window.wait_for_text("2 graded requests in 1 run");
    window.screenshots("routing-detail");
    window.click("Open the run behind these figures");
    window.wait_for_text("Use tiny");
    window.select("Weights", "Patient");
    window.wait_for_text("With the Patient weights: Use tiny");
    window.screenshots("routing-regraded");
    window.click("Export");
    window.click("Copy as Markdown");
    window.wait_for_text("Copied");
    window.go("Test");
    window.click("Options");
    window.fill("Your own prompt", "");
    window.press(&[key::CONTROL, 'v']);
    let pasted = || window.eval("return document.querySelector('textarea').value").to_string();
    window.wait_until("the regraded report", || pasted().contains("With the Patient weights"));
}

#[test]
fn cancel_stops_the_checks_and_leaves_openclaws_config_alone() {
    let mut home = Home::new();
    let server = Simulator::options().record().start(vec![Model::new("good").tokens(40)]).unwrap();
    let config = home.configure_openclaw(&format!("{}/v1", server.url()));
    let before = std::fs::read_to_string(&config).unwrap();
    let core = Core::open_at(&home.data()).unwrap();
    core.save_provider(ProviderDraft { name: "home".into(), url: server.url(), ..Default::default() }, false).unwrap();
    let settings = Settings { rounds: 1, warmup: false, ..Settings::default() };
    core.start_test(vec![ModelRef::new("home", "good")], settings).unwrap().wait().unwrap();
    let asked = server.generations().len();
    server.set_model(Model::new("good").first_token_ms(50_000));
    let Some(window) = Window::open(APP, &home) else { return };

    window.go("Routing");
    window.click("Apply to OpenClaw");
    window.click("Check and apply");
    window.wait_until("the check", || server.generations().len() > asked);
    window.click("Cancel");
    window.wait_for_text("Cancelled: OpenClaw's config was not changed.");
    assert_eq!(core.run("latest").unwrap().state, tokenpace_core::RunState::Stopped);
    assert_eq!(std::fs::read_to_string(&config).unwrap(), before);

    server.set_model(Model::new("good"));
    window.click("Apply to OpenClaw");
    window.click("Check and apply");
    window.wait_for_text("home/good called a tool, took its result");
    window.wait_for_text("The old file is kept as");
    window.click("Close");
    window.go("History");
    window.wait_for_text("Agent race");
}

#[test]
fn races_and_check_ups_decide_the_route_and_a_finding_can_be_accepted() {
    let home = Home::new();
    let model =
        |id: &str, dollars| Model::new(id).interval_ms(0).prefix_cache().price(dollars, dollars / 10.0, dollars);
    let cast = [
        model("relay", 1.0).trick(Trick::Cuts(6000, Lost::Start)),
        model("vendor", 30.0),
        model("no-results", 0.5).refuses_tool_results(),
    ];
    let models: Vec<_> = cast.iter().map(|model| ModelRef::new("home", model.id())).collect();
    let server = Simulator::start(cast.into()).unwrap();
    let core = Core::open_at(&home.data()).unwrap();
    core.save_provider(ProviderDraft { name: "home".into(), url: server.url(), ..Default::default() }, false).unwrap();
    core.list_models("home").unwrap();
    core.start_test(models.clone(), Settings { rounds: 1, ..Settings::default() }).unwrap().wait().unwrap();
    let Some(window) = Window::open(APP, &home) else { return };
    window.go("Routing");
    window.select("Weights", "Agent");
    window.wait_for_text("Run an agent race");

    let options = agent::Options { context: 2000, ..agent::Options::small() };
    agent::start_race(&core, models.clone(), options).unwrap().wait().unwrap();
    let options = checkup::Options { checks: vec![checkup::Check::Context], ..Default::default() };
    checkup::start(&core, models, options).unwrap().wait().unwrap();
    window.wait_for_text("Use home/vendor; no other");
    window.wait_for_text("refuses tool results");
    window.screenshots("routing-agent");
    window.click("Passed over until");
    window.click("Open its check-up");
    window.click("Accept");
    window.wait_for_text("Accepted");
    window.screenshots("checkup-accepted");
    window.go("Routing");
    window.wait_for_text("Use home/relay; fall back to home/vendor.");
}
