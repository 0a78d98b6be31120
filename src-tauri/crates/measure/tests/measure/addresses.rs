use tokenpace_measure::{Address, Protocol};

#[test]
fn every_usual_form_gives_the_base() {
    use Protocol::*;
    let cases = [
        ("https://api.example.com", None, "https://api.example.com/v1", None),
        (" 'api.example.com/v1/' ", None, "https://api.example.com/v1", None),
        ("api.example.com", Some(Gemini), "https://api.example.com/v1beta", None),
        ("localhost:11434", Some(Ollama), "http://localhost:11434/", None),
        ("box.local:8000/v1/models", None, "http://box.local:8000/v1", None),
        ("[::1]:8080", None, "http://[::1]:8080/v1", None),
        ("https://x.example/api/paas/v4/chat/completions/", None, "https://x.example/api/paas/v4", Some(Chat)),
        ("https://x.example/chat/completions", None, "https://x.example/", Some(Chat)),
        (
            "https://x.example/openai/v1/responses?api-version=1#top",
            None,
            "https://x.example/openai/v1?api-version=1",
            Some(Responses),
        ),
        ("https://x.example/v1/messages", None, "https://x.example/v1", Some(Anthropic)),
        ("http://localhost:11434/api/chat", None, "http://localhost:11434/", Some(Ollama)),
        (
            "https://x.example/v1beta/models/g-1:streamGenerateContent?alt=sse",
            None,
            "https://x.example/v1beta",
            Some(Gemini),
        ),
    ];
    for (written, protocol, base, implied) in cases {
        let address = Address::parse(written, protocol).unwrap();
        assert_eq!((address.base.as_str(), address.protocol), (base, implied), "{written}");
    }
}

#[test]
fn what_may_be_secret_leaves_the_base() {
    let address = Address::parse("https://ann:p%40ss@x.example/v1?key=abc&api-version=2", None).unwrap();
    assert_eq!(address.base.as_str(), "https://x.example/v1?api-version=2");
    assert_eq!(
        (address.secret_query, address.login),
        (vec![("key".into(), "abc".into())], Some(("ann".into(), "p@ss".into())))
    );
}

#[test]
fn an_unusable_address_says_why_without_repeating_itself() {
    for (written, reason) in
        [("", "empty host"), ("ftp://x.example?key=SECRET", "only http"), ("https://{resource}.example/v1", "braces")]
    {
        let error = Address::parse(written, None).err().unwrap().to_string();
        assert!(error.contains(reason) && !error.contains("SECRET"), "{error}");
    }
}
