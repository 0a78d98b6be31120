use crate::{fill_provider_form, open};
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::window::Window;
use tokenpace_testkit::{Home, Keyring, KeyringState};

const KEY: &str = "sk-window-0123456789";

fn guarded_server() -> Simulator {
    Simulator::options().key(KEY).record().start(vec![Model::new("guarded")]).unwrap()
}

fn expect_a_working_provider(window: &Window, key_place: &str) {
    window.wait_for_text("Saved Lab");
    window.go("Providers");
    window.wait_for_text(key_place);
    window.click("Test Lab");
    window.wait_for_text("It works");
}

#[test]
fn without_a_keyring_a_key_can_be_held_in_memory_until_the_window_closes() {
    let (server, home) = (guarded_server(), Home::new());
    let Some(mut window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), KEY);
    window.wait_for_text("no keyring");
    window.screenshots("provider-form");
    window.click("Memory only");
    window.click("Save");
    expect_a_working_provider(&window, "Key in memory only");
    window.screenshots("providers");

    window.restart();
    window.go("Providers");
    window.wait_for_text("Key needed again");
    window.click("Remove Lab");
    window.click("Remove");
    window.wait_for_text("No provider yet");
    window.screenshots("providers-empty");
}

#[test]
fn a_locked_keyring_is_named_and_a_variable_serves_instead() {
    let (server, mut home) = (guarded_server(), Home::new());
    home.set("LAB_KEY", KEY);
    let Some(_keyring) = Keyring::start(&home, KeyringState::Locked) else { return };
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), KEY);
    window.click("Save");
    window.wait_for_text("keyring is locked");
    window.click("Environment variable");
    window.fill("Variable name", "LAB_KEY");
    window.click("Save");
    expect_a_working_provider(&window, "Key from LAB_KEY");
}

#[test]
fn the_window_works_on_while_a_keyring_does_not_answer() {
    let (server, home) = (guarded_server(), Home::new());
    let Some(_keyring) = Keyring::start(&home, KeyringState::Unanswered) else { return };
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), KEY);
    window.click("Save");
    window.click("Test");
    window.wait_for_text("It works");
    window.wait_for_text("keyring is locked");
}

#[test]
fn a_curl_command_fills_the_form_and_a_changed_address_needs_consent() {
    let (server, other, home) = (guarded_server(), guarded_server(), Home::new());
    let Some(window) = open(&home) else { return };
    let curl = format!(
        r#"curl {}/v1/chat/completions -H "Authorization: Bearer {KEY}" -H "X-Team: blue" -d '{{"model":"guarded","top_k":5}}'"#,
        server.url()
    );
    window.click("Add a provider");
    window.fill("URL or curl command", "curl -H 'cut short");
    window.click("Test");
    window.wait_for_text("quote");
    window.fill("URL or curl command", &server.url());
    window.wait_until_gone("quote");
    window.fill("URL or curl command", &curl);
    window.fill("Name", "Lab");
    window.wait_for_text("Add a header");
    window.click("Memory only");
    window.screenshots("provider-advanced");
    window.click("Save");
    expect_a_working_provider(&window, "Key in memory only");
    let sent = server.generations().pop().unwrap();
    assert_eq!((sent.header("x-team"), sent.body["top_k"].as_u64()), (Some("blue"), Some(5)));

    window.click("Edit Lab");
    window.fill("URL or curl command", &other.url());
    window.click("Test");
    window.wait_for_text("Go ahead?");
    window.screenshots("consent");
    window.click("Cancel");
    window.wait_until_gone("Go ahead?");
    assert!(other.requests().is_empty());
    window.click("Test");
    window.click("Go ahead");
    window.wait_for_text("It works");
    assert_eq!(other.generations().len(), 1);
}

#[test]
fn a_trials_result_is_not_shown_for_a_form_that_changed_meanwhile() {
    let server = Simulator::options().record().start(vec![Model::new("slow").first_token_ms(1500)]).unwrap();
    let home = Home::new();
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), "");
    window.click("Test");
    window.wait_until("the request", || !server.requests().is_empty());
    window.fill("API key", "untried");
    window.wait_until("the trial's end", || window.texts("button[aria-busy=true]").is_empty());
    assert!(!window.text().contains("It works"));
}

#[test]
fn looking_on_this_computer_finds_a_server_and_contacts_it_only_when_asked() {
    let server = Simulator::options().record().start(vec![Model::new("local-model")]).unwrap();
    let mut home = Home::new();
    home.set("TOKENPACE_LOCAL_SERVERS", format!("llamacpp={}/v1", server.url()));
    let Some(window) = open(&home) else { return };
    window.wait_for_text("Which model should you use?");
    assert!(server.requests().is_empty());
    window.click("Look on this computer");
    window.wait_for_text("with 1 model");
    window.screenshots("discover");
    window.click("Add llama");
    window.wait_for_text("Added");
    window.click("Close");
    window.wait_for_text("local-model");
}

#[test]
fn choosing_another_service_drops_the_keys_given_for_the_last() {
    let (server, other, mut home) = (guarded_server(), guarded_server(), Home::new());
    home.set("LAB_KEY", KEY);
    let Some(window) = open(&home) else { return };
    let headers = format!(r#"-H "Authorization: Bearer $LAB_KEY" -H "X-Secret-Token: {KEY}" -H "X-Team: blue""#);
    window.click("Add a provider");
    window.fill("URL or curl command", &format!("curl {}/v1/chat/completions {headers}", server.url()));
    window.fill("Name", "Lab");
    window.wait_for_text("Variable name");
    window.select("Service", "vLLM");
    window.fill("URL or curl command", &other.url());
    window.click("Test");
    window.wait_until("a request", || !other.requests().is_empty());
    let sent = other.requests().remove(0);
    assert_eq!(["authorization", "x-secret-token", "x-team"].map(|name| sent.header(name)), [None, None, Some("blue")]);
}

#[test]
fn a_presets_name_follows_the_windows_language() {
    let (server, home) = (guarded_server(), Home::new());
    let Some(mut window) = open(&home) else { return };
    let draft = serde_json::json!({ "preset": "zhipu", "url": server.url(), "key": KEY, "keep_in": "memory" });
    crate::save_provider(&window, draft);
    window.call("set_setting", serde_json::json!({ "name": "language", "value": "zh" })).unwrap();
    window.restart();
    window.go("服务商");
    window.click("编辑 智谱（中国）");
    window.wait_until("Chinese presets", || window.texts("option").iter().any(|name| name == "硅基流动（中国）"));
    assert!(!window.text().contains("Zhipu"), "{}", window.text());
}
