use crate::{open, result_row, save_provider};
use serde_json::json;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::Home;

#[test]
fn two_thousand_models_can_be_searched_starred_and_saved_as_a_set() {
    let name = |number| format!("vendor-{}/a-model-with-a-rather-long-name-instruct-turbo-{number:04}", number % 7);
    let server = Simulator::start((0..2000).map(|number| Model::new(name(number))).collect()).unwrap();
    let home = Home::new();
    let Some(mut window) = open(&home) else { return };
    save_provider(&window, json!({ "name": "Lab", "url": server.url() }));
    window.click("All of Lab");
    window.wait_for_text("14,000 requests");
    assert!(window.texts("[role=listitem]").len() < 60);
    window.screenshots("picker");
    window.click("Clear");

    window.fill("Search or type a model", "TURBO 1999");
    window.click(&name(1999));
    window.click(&format!("Favourite: {}", name(1999)));
    window.click("Sets");
    window.click("Save the ticked models…");
    window.fill("Name", "Chosen");
    window.click("Save");
    window.click("Clear");
    let last_choice = || window.call("setting", json!({ "name": "window.test.models" })).unwrap();
    window.wait_until("the choice to be stored", || last_choice() == json!([]));

    window.restart();
    window.click("Favourites");
    window.wait_for_text(&name(1999));
    assert_eq!(window.texts("[role=listitem]").len(), 2);
    window.click("Sets");
    window.click("Chosen");
    window.wait_for_text("1 model ticked");
}

#[test]
fn a_typed_model_races_itself_at_two_efforts() {
    let server = Simulator::options().no_listing().record().start(vec![Model::new("unlisted")]).unwrap();
    let home = Home::new();
    let Some(window) = open(&home) else { return };
    save_provider(&window, json!({ "name": "Lab", "url": server.url() }));
    window.click("quick");
    window.fill("Search or type a model", "unlisted");
    window.click("Add “unlisted” to Lab");
    window.wait_for_text("Simulated and real models never share a run");
    window.click("Reasoning effort of unlisted");
    window.click("high");
    window.screenshots("effort");
    window.click("Done");
    window.click("Ping");
    window.wait_for_text("2 requests");
    window.click("Run");
    assert!(result_row(&window, "unlisted (high)").contains("Alive"));
    window.screenshots("result-ping");

    let mut efforts: Vec<_> =
        server.generations().iter().map(|sent| sent.body["reasoning_effort"].to_string()).collect();
    efforts.sort();
    assert_eq!(efforts, ["\"high\"", "null"]);
}
