//! The Test, race, result and Providers screens, in the real window.

mod access;
mod command_line;
mod failures;
mod picker;
mod providers;
mod race;
mod real_server;
mod steady;
mod trust;

use serde_json::{Value, json};
use tokenpace_testkit::Home;
use tokenpace_testkit::window::Window;

fn open(home: &Home) -> Option<Window> {
    Window::open(env!("CARGO_BIN_EXE_tokenpace-desktop"), home)
}

/// Saves a provider and lists its models, without going through the form.
fn save_provider(window: &Window, draft: Value) {
    let saved = window.call("save_provider", json!({ "draft": draft, "agreed": false })).unwrap();
    window.call("list_models", json!({ "provider": saved["id"] })).ok();
    window.go("Providers");
    window.wait_for_text(saved["name"]["en"].as_str().unwrap());
    window.go("Test");
}

fn fill_provider_form(window: &Window, name: &str, url: &str, key: &str) {
    window.click("Add a provider");
    window.fill("Name", name);
    window.fill("URL or curl command", url);
    window.fill("API key", key);
}

fn run_one_round(window: &Window) {
    window.click("Options");
    window.fill("Rounds", "1");
    window.click("Run");
}

/// The leaderboard's row for a model, once the result is there.
fn result_row(window: &Window, model: &str) -> String {
    window.wait_for_text("Leaderboard");
    let rows = window.texts("table[aria-label=Leaderboard] > tbody > tr");
    let row = rows.iter().find(|row| row.lines().any(|line| line.trim() == model));
    row.unwrap_or_else(|| panic!("no row for {model} in {rows:?}")).trim().to_owned()
}

fn latest_run(window: &Window) -> Value {
    window.call("run", json!({ "id": "latest" })).unwrap()
}
