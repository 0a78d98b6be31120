use crate::{fill_provider_form, open};
use serde_json::json;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::window::{FIND, Window};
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
    window.click("llama.cpp");
    window.click("Add only");
    window.wait_until_gone("Add only");
    window.wait_for_text("local-model");
}

fn value_of(window: &Window, label: &str) -> String {
    let read = format!("{FIND}; return find('input, textarea, select', {label:?}).value");
    window.eval(&read).as_str().unwrap().into()
}

#[test]
fn what_is_typed_outlasts_a_preset_and_a_paste_and_goes_to_another_host_only_by_consent() {
    let (server, other, home) = (guarded_server(), guarded_server(), Home::new());
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), KEY);
    window.click("Advanced");
    window.click("Add a header");
    window.fill("Header name", "X-Team");
    window.fill("Header value", "blue");
    window.fill("Extra request fields", r#"{"top_k": 5}"#);
    window.select("Service", "vLLM");
    assert_eq!([value_of(&window, "URL or curl"), value_of(&window, "API key")], [server.url(), KEY.into()]);

    let curl =
        format!(r#"curl {}/v1/chat/completions -H "Authorization: Bearer $UNSET" -d '{{"seed":1}}'"#, other.url());
    window.fill("URL or curl command", &curl);
    window.click("Test");
    window.wait_for_text(&format!("was entered for 127.0.0.1:{}.", server.port()));
    window.click("Cancel");
    window.wait_until_gone("Go ahead?");
    assert!(other.requests().is_empty());
    window.click("Test");
    window.click("Go ahead");
    window.wait_for_text("It works");
    let sent = other.generations().remove(0);
    assert_eq!((sent.header("x-team"), &sent.body["top_k"], &sent.body["seed"]), (Some("blue"), &json!(5), &json!(1)));

    window.click("Cancel");
    window.click("Add a provider");
    window.fill("API key", KEY);
    window.select("Service", "vLLM");
    assert_eq!(value_of(&window, "API key"), KEY);
    assert_eq!(window.call("providers", json!({})).unwrap().as_array().unwrap().len(), 1);
}

#[test]
fn a_pasted_variable_stays_the_key_in_any_header() {
    let (server, mut home) = (guarded_server(), Home::new());
    home.set("LAB_KEY", KEY);
    let Some(window) = open(&home) else { return };
    window.click("Add a provider");
    window
        .fill("URL or curl command", &format!(r#"curl {}/v1/chat/completions -H "x-api-key: $LAB_KEY""#, server.url()));
    window.fill("Name", "Lab");
    window.wait_for_text("Variable name");
    window.click("Test");
    window.wait_until("a request", || !server.requests().is_empty());
    assert_eq!(server.requests()[0].header("x-api-key"), Some(KEY));
}

#[test]
fn an_edit_follows_its_path_replaces_a_hidden_key_and_can_be_undone_as_a_removal_can() {
    let (server, home) = (guarded_server(), Home::new());
    let Some(window) = open(&home) else { return };
    let url = format!("{}/api/chat?key=WRONG", server.url());
    crate::save_provider(&window, json!({ "name": "Lab", "url": url, "keep_in": "memory" }));
    window.go("Providers");
    window.click("Edit Lab");
    window.fill("URL or curl command", &format!("{}/v1/chat/completions", server.url()));
    window.fill("API key", KEY);
    window.click("Save");
    window.wait_for_text("/v1 · OpenAI Chat");
    window.click("Remove Lab");
    window.click("Remove");
    window.wait_for_text("No provider yet");
    window.click("Undo");
    window.click("Test Lab");
    window.wait_for_text("It works");
    assert_eq!(server.generations().pop().unwrap().path, "/v1/chat/completions");
    window.click("Undo");
    window.wait_for_text("· Ollama");
    window.wait_until_gone("It works");
}

#[test]
fn a_listings_failure_goes_once_the_server_is_back() {
    let (mut server, home) = (Simulator::start(vec![Model::new("revived")]).unwrap(), Home::new());
    server.stop();
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), "");
    window.click("Save");
    window.wait_for_text("Nothing answers");
    server.restart().unwrap();
    window.wait_for_text("revived");
    assert!(!window.text().contains("Nothing answers"));
}

/// The host's only way out is a proxy on loopback, which would see whatever was sent.
#[test]
fn a_remote_host_gets_no_key_and_no_load_without_consent() {
    let (proxy, home) = (Simulator::options().record().start(vec![]).unwrap(), Home::new());
    let Some(window) = open(&home) else { return };
    let saved = || window.call("providers", json!({})).unwrap().as_array().unwrap().len() - 1;
    fill_provider_form(&window, "Far", "http://models.invalid/v1", KEY);
    window.click("Memory only");
    window.click("Advanced");
    window.fill("Proxy", &proxy.url());
    for button in ["Test", "Save"] {
        window.click(button);
        window.wait_for_text("models.invalid is reached over plain HTTP");
        window.click("Cancel");
        window.wait_until_gone("Go ahead?");
    }
    assert_eq!((saved(), value_of(&window, "API key")), (0, KEY.into()));
    window.click("Cancel");

    let draft = json!({ "name": "Far", "url": "http://models.invalid/v1", "proxy": proxy.url(), "typed_models": ["far-model"] });
    window.call("save_provider", json!({ "draft": draft, "agreed": false })).unwrap();
    window.go("Load");
    window.click("Choose models");
    window.click("far-model");
    window.click("Done");
    window.click("Start sweep");
    window.wait_for_text("Load only a server that you may load.");
    window.click("Cancel");
    window.wait_until_gone("Go ahead?");
    assert!(proxy.requests().is_empty() && window.call("run", json!({ "id": "latest" })).is_err());
}

#[test]
fn a_presets_name_follows_the_windows_language() {
    let (server, home) = (guarded_server(), Home::new());
    let Some(mut window) = open(&home) else { return };
    let draft = json!({ "preset": "zhipu", "url": server.url(), "key": KEY, "keep_in": "memory" });
    crate::save_provider(&window, draft);
    window.call("set_setting", json!({ "name": "language", "value": "zh" })).unwrap();
    window.restart();
    window.go("服务商");
    window.click("编辑 智谱（中国）");
    window.wait_until("Chinese presets", || window.texts("option").iter().any(|name| name == "硅基流动（中国）"));
    assert!(!window.text().contains("Zhipu"), "{}", window.text());
}

#[test]
fn azure_asks_for_a_deployment() {
    let (server, home) =
        (Simulator::start(vec![Model::new("in-the-catalogue"), Model::new("mine")]).unwrap(), Home::new());
    let Some(window) = open(&home) else { return };
    fill_provider_form(&window, "Lab", &server.url(), KEY);
    window.select("Service", "Azure OpenAI");
    window.click("Test");
    window.wait_for_text("does not list your deployments");
    window.screenshots("provider-azure");
    window.fill("Deployments", "mine");
    window.click("Test");
    window.wait_for_text("It works: mine");
}

#[test]
fn after_the_demo_a_new_providers_models_are_on_the_test_screen() {
    let (server, home) = (Simulator::start(vec![Model::new("my-own")]).unwrap(), Home::new());
    let Some(window) = open(&home) else { return };
    window.click("Try the demo");
    window.click("Stop");
    window.wait_for_text("Export");
    window.go("Providers");
    fill_provider_form(&window, "Lab", &server.url(), "");
    window.click("Save");
    window.wait_for_text("Saved Lab");
    window.go("Test");
    window.click("All of Lab");
    window.wait_for_text("my-own");
}
