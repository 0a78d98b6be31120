use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tokenpace_core::read_pasted;
use tokenpace_measure::Protocol;

#[test]
fn a_curl_command_from_any_shell_becomes_a_provider() {
    let commands = [
        "$ curl -X POST https://llm.example/v1/chat/completions \\\n  -H 'Content-Type: application/json' \\\n  -H \"Authorization: Bearer sk-1\" \\\n  -H 'X-Title: mine' \\\n  -d '{\n \"model\": \"m\", \"messages\": [],\n \"max_tokens\": 9, \"top_k\": 3}' | jq .",
        "```sh\r\ncurl --url=https://llm.example/v1/chat/completions --header='authorization: bearer sk-1' -HX-Title:mine --json '{\"model\":\"m\",\"top_k\":3}'\r\n```",
        "curl.exe \"https://llm.example/v1/chat/completions\" ^\r\n -H \"Authorization: Bearer sk-1\" ^\r\n -H \"X-Title: mine\" -d \"{\\\"model\\\":\\\"m\\\",\\\"top_k\\\":3}\"",
        "curl llm.example/v1/chat/completions -m 30 -H “Authorization: Bearer sk-1” -H “X-Title: mine” -d ‘{“model”:“m”,“top_k”:3}’",
    ];
    for command in commands {
        let draft = read_pasted(command).unwrap().draft;
        assert_eq!(
            (&*draft.url, draft.protocol, draft.key.as_deref()),
            ("https://llm.example/v1", Some(Protocol::Chat), Some("sk-1")),
            "{command}"
        );
        assert_eq!(
            (draft.typed_models, json!(draft.extra_fields)),
            (vec!["m".into()], json!({"top_k": 3})),
            "{command}"
        );
        assert_eq!(json!(draft.headers), json!([{"name": "X-Title", "value": "mine", "secret": false}]), "{command}");
    }
}

#[test]
fn presets_protocols_and_variables_are_recognised() {
    let draft = read_pasted(
        "curl https://api.anthropic.com/v1/messages -H \"x-api-key: ${ANTHROPIC_API_KEY}\" -H 'anthropic-version: 1'",
    )
    .unwrap()
    .draft;
    assert_eq!(
        (draft.preset.as_deref(), draft.key_variable.as_deref(), draft.headers.len()),
        (Some("anthropic"), Some("ANTHROPIC_API_KEY"), 0)
    );

    let draft = read_pasted("https://generativelanguage.googleapis.com/v1beta/models/gemini-x:generateContent?key=abc")
        .unwrap()
        .draft;
    assert_eq!((&*draft.url, draft.key.as_deref()), ("https://generativelanguage.googleapis.com/v1beta", Some("abc")));
    assert_eq!((draft.protocol, draft.typed_models), (Some(Protocol::Gemini), vec!["gemini-x".into()]));

    let pasted = read_pasted("curl https://llm.example/v1/chat/completions -H 'api-key: abc'").unwrap();
    assert_eq!(json!(pasted.draft.headers), json!([{"name": "api-key", "value": "abc", "secret": true}]));

    let pasted = read_pasted("curl https://api.groq.com -H 'Authorization: Bearer <YOUR_KEY>'").unwrap();
    assert_eq!((&*pasted.draft.url, pasted.draft.key, pasted.notes.len()), ("https://api.groq.com/openai/v1", None, 1));

    for (url, protocol) in [("localhost:11434", Protocol::Ollama), ("http://localhost:11434/v1", Protocol::Chat)] {
        assert_eq!(read_pasted(url).unwrap().draft.protocol, Some(protocol));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_paste_gives_a_url_or_a_message(pasted in "(curl |-H|-d|-u |--url=|'|\"|\\\\\n|https://a\\.example|/v1|\\?key=|:|Bearer |\\$|\\{\\}|é| ){0,14}") {
        match read_pasted(&pasted) {
            Ok(pasted) => prop_assert!(!pasted.draft.url.is_empty()),
            Err(error) => prop_assert!(error.message.en.ends_with('.')),
        }
    }
}
