use crate::{fill_provider_form, latest_run, open, result_row};
use tokenpace_testkit::{Home, Keyring, KeyringState, LlamaServer};

#[test]
fn a_real_model_is_added_raced_graded_and_found_again_after_a_restart() {
    let Some(llama) = LlamaServer::start() else { return };
    let home = Home::new();
    let Some(_keyring) = Keyring::start(&home, KeyringState::Unlocked) else { return };
    let Some(mut window) = open(&home) else { return };
    fill_provider_form(&window, "Home", &llama.url(), "a-wrong-key");
    window.click("Test");
    window.wait_for_text("Invalid API Key");
    window.fill("API key", LlamaServer::KEY);
    window.click("Save");
    window.click(LlamaServer::MODEL);
    window.click("Options");
    window.fill("Rounds", "1");
    window.fill("Output tokens", "32");
    window.fill("Time limit (s)", "120");
    window.eval(
        "window.live = new Set();
        new MutationObserver(() => live.add(document.querySelector('.lane .answer')?.textContent))
            .observe(document.body, { childList: true, subtree: true, characterData: true })",
    );
    window.click("Run");

    let row = result_row(&window, LlamaServer::MODEL);
    assert_eq!(window.eval("return live.size > 3"), true, "the text grew in the lane during the race");
    let run = latest_run(&window);
    assert!(row.starts_with(run["models"][0]["grade"].as_str().unwrap()) && row.contains("tok/s"), "{row}");
    assert!(window.wait_for_charts().iter().all(|chart| chart.contains(LlamaServer::MODEL)));
    window.click(LlamaServer::MODEL);
    window.click("Stream 1");
    window.wait_for_text("By the server's own clock");
    window.screenshots("request-real");

    window.restart();
    window.go("Providers");
    window.wait_for_text("Key in the keyring");
    window.click("Test Home");
    window.wait_for_text("It works");
    window.go("History");
    window.click(run["advice"]["sentence"]["en"].as_str().unwrap());
    assert_eq!(result_row(&window, LlamaServer::MODEL), row);
}
