use crate::{home_with, load, model};
use secrecy::ExposeSecret;
use tokenpace_measure::Protocol;
use tokenpace_openclaw::Direct;
use tokenpace_testkit::Home;

fn provider(fields: &str) -> Home {
    home_with(&format!(
        "{{models: {{providers: {{p: {{baseUrl: 'https://example.test/v1/', {fields}}}}}}},
          env: {{IN_BLOCK: 'block', vars: {{IN_FILE: 'shadowed'}}}},
          secrets: {{providers: {{disk: {{source: 'file', path: '~/secrets.json'}}}}}}}}"
    ))
}

fn direct(home: &Home, name: &str) -> Direct {
    load(home).direct(&model(name)).unwrap_or_else(|reason| panic!("{name}: {reason}"))
}

fn key(home: &Home, name: &str) -> Option<String> {
    direct(home, name).key.map(|key| key.secret.expose_secret().into())
}

#[test]
fn every_way_to_write_a_key() {
    for (written, expected) in [
        ("'literal'", "literal"),
        ("'IN_PROCESS'", "IN_PROCESS"),
        ("'${IN_PROCESS}'", "process"),
        ("'$IN_PROCESS'", "process"),
        ("'a-${IN_BLOCK}-$${IN_BLOCK}-${lower}'", "a-block-${IN_BLOCK}-${lower}"),
        ("'${IN_FILE}'", "fi$le"),
        ("'${QUOTED}'", "a#b"),
        ("{source: 'env', provider: 'default', id: 'IN_BLOCK'}", "block"),
        ("{source: 'file', provider: 'disk', id: '/keys/p'}", "disk"),
    ] {
        let mut home = provider(&format!("apiKey: {written}"));
        home.set("IN_PROCESS", "process");
        home.write(
            ".openclaw/.env",
            "# keys\r\nIN_PROCESS=shadowed\r\nexport IN_FILE = fi$le # note\r\nQUOTED=\"a#b\"\r\n",
        );
        home.write("secrets.json", r#"{"keys": {"p": "disk"}}"#);
        assert_eq!(key(&home, "p/m").as_deref(), Some(expected), "{written}");
    }
}

#[test]
fn what_only_openclaw_can_do_is_left_to_it() {
    for (fields, reason) in [
        ("apiKey: '${UNSET}'", "UNSET is not set"),
        ("apiKey: {source: 'exec', provider: 'vault', id: 'p'}", "only OpenClaw can read"),
        ("api: 'bedrock-converse-stream'", "bedrock-converse-stream"),
        ("auth: 'oauth'", "sign-in"),
        ("request: {tls: {cert: 'c'}}", "TLS"),
        ("agentRuntime: {id: 'claude-cli'}", "runtime"),
    ] {
        let given = load(&provider(fields)).direct(&model("p/m")).err().unwrap();
        assert!(given.en.contains(reason), "{fields}: {given}");
    }
}

#[test]
fn each_api_gets_its_protocol_and_path() {
    let home = provider(
        "models: [{id: 'chat'}, {id: 'r', api: 'openai-responses'}, {id: 'o', api: 'ollama'},
          {id: 'a', api: 'anthropic-messages', baseUrl: 'https://other.test/claude'}]",
    );
    for (name, protocol, url) in [
        ("p/chat", Protocol::Chat, "https://example.test/v1"),
        ("p/r", Protocol::Responses, "https://example.test/v1"),
        ("p/o", Protocol::Ollama, "https://example.test/"),
        ("p/a", Protocol::Anthropic, "https://other.test/claude/v1"),
        ("zai/glm-5-turbo", Protocol::Chat, "https://api.z.ai/api/paas/v4"),
    ] {
        let direct = direct(&home, name);
        assert_eq!((direct.protocol, direct.base_url.as_str()), (protocol, url));
    }
    assert_eq!(direct(&home, "openrouter/auto").model, "openrouter/auto");
}

#[test]
fn later_headers_replace_earlier_ones() {
    let home = provider(
        "headers: {'X-Team': 'a', 'X-Block': '${IN_BLOCK}'}, apiKey: 'unused',
         request: {headers: {'x-team': 'b'}, auth: {mode: 'header', headerName: 'api-key', prefix: 'K ', value: 'v'}}",
    );
    let direct = direct(&home, "p/m");
    let headers: Vec<_> = direct.headers.iter().map(|(name, value)| (name.as_str(), value.expose_secret())).collect();
    assert_eq!(headers, [("X-Block", "block"), ("x-team", "b"), ("api-key", "K v")]);
    assert!(direct.key.is_none());
}

#[test]
fn a_stored_key_beats_a_variable_and_a_subscription_beats_both() {
    let mut home = home_with("{}");
    assert!(direct(&home, "openai/m").lacks_key());
    home.set("OPENAI_API_KEY", "variable");
    assert_eq!(key(&home, "openai/m").as_deref(), Some("variable"));
    assert_eq!(key(&home, "groq/m"), None);

    let store = ".openclaw/agents/main/agent/auth-profiles.json";
    let stored = r#""openai:default": {"type": "api_key", "provider": "openai", "key": "stored"}"#;
    home.write(store, format!(r#"{{"profiles": {{{stored}}}}}"#));
    assert_eq!(key(&home, "openai/m").as_deref(), Some("stored"));
    home.write(
        store,
        format!(r#"{{"profiles": {{{stored}, "openai:me": {{"type": "oauth", "provider": "openai"}}}}}}"#),
    );
    assert!(load(&home).direct(&model("openai/m")).is_err());
}

#[test]
fn a_provider_may_be_in_the_agents_own_file() {
    let mut home = home_with("{}");
    home.set("MINE_KEY", "k");
    let providers = r#"{"providers": {"mine": {"baseUrl": "https://example.test/v1", "apiKey": "MINE_KEY"}}}"#;
    home.write(".openclaw/agents/main/agent/models.json", providers);
    assert_eq!(key(&home, "mine/m").as_deref(), Some("k"));
}

#[test]
fn our_endpoints_get_openclaws_ids() {
    let mut home = home_with(
        "{models: {providers: {other: {baseUrl: 'http://localhost:8080/v1'},
                               box: {baseUrl: 'http://localhost:8080/v1', models: [{id: 'smol'}]}}}}",
    );
    home.set("NVIDIA_API_KEY", "k");
    home.set("GEMINI_API_KEY", "k");
    let config = load(&home);
    let named = |url, id| config.reference_for(url, id).map_or_else(|error| error.to_string(), |name| name.to_string());
    assert_eq!(named("http://127.0.0.1:8080/v1/", "smol"), "box/smol");
    assert_eq!(named("https://integrate.api.nvidia.com/v1", "meta/llama"), "nvidia/meta/llama");
    assert_eq!(named("https://generativelanguage.googleapis.com/v1beta/openai", "g"), "google/g");
    assert!(named("https://api.groq.com/openai/v1", "m").contains("no key for groq"));
    assert!(named("http://127.0.0.1:8081/v1?key=secret", "m").contains("no provider for m at http://127.0.0.1:8081."));
}
