use crate::{fill_provider_form, open, result_row};
use std::path::Path;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::{Home, Keyring, KeyringState, skip};

#[test]
fn the_command_line_uses_the_windows_key_and_its_run_appears_in_the_open_history() {
    let cli = Path::new(env!("CARGO_BIN_EXE_tokenpace-desktop")).with_file_name("tokenpace");
    let Some(cli) = cli.is_file().then_some(cli).or_else(|| skip("the command line")) else { return };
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
