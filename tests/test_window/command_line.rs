use crate::{fill_provider_form, open, result_row, save_provider};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::{Home, Keyring, KeyringState, skip};

fn command_line() -> Option<PathBuf> {
    let cli = Path::new(env!("CARGO_BIN_EXE_tokenpace-desktop")).with_file_name("tokenpace");
    cli.is_file().then_some(cli).or_else(|| skip("the command line"))
}

#[test]
fn the_command_line_uses_the_windows_key_and_its_run_appears_in_the_open_history() {
    let Some(cli) = command_line() else { return };
    let models = vec![Model::new("guarded")];
    let server = Simulator::options().key("sk-shared-0123456789").start(models).unwrap();
    let home = Home::new();
    let Some(_keyring) = Keyring::start(&home, KeyringState::Unlocked) else { return };
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), "sk-shared-0123456789");
    window.click("Save");
    window.wait_for_text("Saved Lab");
    window.go("History");
    window.wait_until_gone("Tick models");

    let output = home.command(cli).args(["--provider", "lab", "--model", "guarded"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    window.click("Use guarded");
    assert!(result_row(&window, "guarded").contains("Primary"));
}

#[test]
fn six_command_lines_and_the_window_write_at_once_without_loss() {
    let Some(cli) = command_line() else { return };
    let names = ["window", "a", "b", "c", "d", "e", "f"];
    let server =
        Simulator::start(names.map(|name| Model::new(name).first_token_ms(10).interval_ms(0).tokens(2)).into())
            .unwrap();
    let home = Home::new();
    let Some(window) = open(&home) else { return };
    save_provider(&window, json!({ "name": "Lab", "url": server.url() }));

    let lines = names[1..].iter().map(|name| {
        let mut command = home.command(&cli);
        command.args(["--provider", "lab", "--model", name, "--iterations", "40", "--json"]);
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    });
    let lines: Vec<_> = lines.collect();
    let test = json!({ "models": [{ "provider": "lab", "model": "window" }], "settings": { "rounds": 40 } });
    let mut ids = vec![window.call("start_test", test).unwrap()];
    ids.extend(
        lines.into_iter().map(|line| {
            serde_json::from_slice::<Value>(&line.wait_with_output().unwrap().stdout).unwrap()["id"].take()
        }),
    );

    for id in ids {
        let run = || window.call("run", json!({ "id": id })).unwrap();
        window.wait_until("the run's end", || run()["state"] != "running");
        let run = run();
        assert_eq!((&run["state"], run["models"][0]["samples"].as_array().unwrap().len()), (&json!("finished"), 81));
    }
    let audited = || std::fs::read_to_string(home.data().join("logs/api-speed-test.jsonl")).unwrap().lines().count();
    window.wait_until("a line in the audit log for each run", || audited() == names.len());
}
