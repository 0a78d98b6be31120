//! The same errors with the real window drawing live. It may use both cores, as it would on a user's computer.

use super::{
    Result,
    product::{self, ROUNDS},
    table,
    tools::{MODEL, beside_us, stored_claim},
    trial::Trial,
};
use serde_json::{Value, json};
use std::time::Duration;
use tokenpace_testkit::{Home, LlamaServer, window::Window};

/// Asking the window how it is doing disturbs it, so this is done rarely.
const POLL: Duration = Duration::from_secs(3);

struct Session {
    window: Window,
    home: Home,
}

impl Session {
    /// Opens a screen with the model at this address chosen.
    fn open(screen: &str, url: &str, model: &str) -> Result<Self> {
        let (home, app) = (Home::new(), beside_us("tokenpace-desktop")?);
        let window =
            Window::open(&app.to_string_lossy(), &home).ok_or("no window can be opened; run scripts/test once")?;
        let mut session = Self { window, home };
        let draft = json!({"name": "bench", "url": url, "typed_models": [model]});
        session.call("save_provider", json!({"draft": draft, "agreed": true}))?;
        let name = format!("window.{}.models", screen.to_lowercase());
        session.call(
            "set_setting",
            json!({"name": name, "value": [{"provider": "bench", "model": model, "effort": null}]}),
        )?;
        session.window.restart();
        session.window.go(screen);
        Ok(session)
    }

    fn call(&self, name: &str, arguments: Value) -> Result<Value> {
        Ok(self.window.call(name, arguments).map_err(|error| error.to_string())?)
    }

    fn run(&self, button: &str) -> Result<Value> {
        self.window.click(button);
        std::thread::sleep(POLL);
        while self.call("running_runs", json!({}))? != json!([]) {
            std::thread::sleep(POLL);
        }
        product::json(&self.home, "show latest")
    }

    fn test(&self) -> Result<Value> {
        self.window.click("Stream");
        self.window.click("Options");
        self.window.fill("Rounds", &ROUNDS.to_string());
        self.window.fill("Output", "64");
        self.run("Run")
    }
}

pub fn accuracy() -> Result<()> {
    product::spread_header("A normal test, in the window");
    let simulator = product::single_stream_simulator()?;
    let run = Session::open("Test", &simulator.url(), MODEL)?.test()?;
    product::first_token_row("first token, against the simulator", &run, &simulator)?;
    let llama = product::llama()?;
    let run = Session::open("Test", &llama.url(), LlamaServer::MODEL)?.test()?;
    product::decode_rate_row("decode rate, against llama-server", &run)?;
    drop(llama);

    let trial = Trial::of(64);
    let simulator = trial.simulator()?;
    let session = Session::open("Load", &simulator.url(), MODEL)?;
    session.window.fill("Levels", &trial.streams.to_string());
    session.window.wait_for_text(&format!("Up to {} requests", trial.requests() + 1));
    session.run("Start sweep")?;
    let errors = trial.errors(stored_claim(&session.home, &trial)?, &simulator)?;
    table::header("A sweep in the window", ["streams", "first-token error", "latency error"]);
    table::row([
        trial.streams.to_string(),
        format!("{:.3} ms", errors.ttft_ms),
        format!("{:.3} ms", errors.latency_ms),
    ]);
    Ok(())
}
