use crate::support::*;
use serde_json::json;
use tokenpace_measure::*;
use tokenpace_sim::{Script, Simulator};

const KEY: &str = "sk-first/SECRET+one";
const IN_HEADER: &str = "second-SECRET-two";
const IN_URL: &str = "third/SECRET=three";

/// All that a request leaves behind, the race's live text included.
async fn traces(script: Script) -> (Exchange, String) {
    let server = scripted(script);
    let endpoint = Endpoint::new(EndpointConfig {
        key: Some(KEY.into()),
        secret_headers: vec![("x-team".into(), IN_HEADER.into())],
        secret_query: vec![("token".into(), IN_URL.into())],
        ..config(&server.url(), Protocol::Chat)
    });
    let mut live = String::new();
    let mut show = |shown: LiveText<'_>| live.push_str(shown.text);
    let exchange =
        send(&Connection::new(&endpoint.unwrap()), "m", &Request::new("It's", 4096), 60.0, Some(&mut show)).await;
    assert_eq!(server.generations()[0].header("x-team"), Some(IN_HEADER));
    let traces = format!("{exchange:?} {:?} {live}", sample(&exchange));
    (exchange, traces)
}

#[tokio::test]
async fn an_echoed_secret_is_masked_wherever_it_comes_back() {
    let echo = format!("{KEY} {IN_HEADER} ?token=third%2FSECRET%3Dthree {IN_URL}");
    let letter_by_letter: String = echo.chars().map(|letter| content(&letter.to_string())).collect();
    let scripts = [
        Script::json(401, &json!({"error": {"message": echo}})).header("x-echo", &echo),
        Script::status(500).send(0, json!({"error": echo}).to_string().replace('/', "\\/")),
        Script::status(200).send(0, &echo),
        Script::json(401, &json!({"error": format!("Bad key {}...", &KEY[..17])})),
        Script::sse().send(0, content(&KEY[..9])).send(5, content(&KEY[9..17])).send(5, content(" and so on")),
        Script::status(302).header("location", format!("/login?next={KEY}")),
        Script::sse().data(0, json!({"error": echo})),
        Script::sse()
            .data(0, json!({"model": KEY, "id": KEY, "choices": [{"delta": {"reasoning": echo}}]}))
            .send(0, DONE),
        letter_by_letter
            .split_inclusive("\n\n")
            .fold(Script::sse(), |script, event| script.send(1, event))
            .send(0, DONE),
        Script::status(500).send(0, format!("{}{}", "x".repeat(6130), format!("{KEY} ").repeat(500))),
    ];
    for script in scripts {
        let (_, traces) = traces(script).await;
        assert!(!traces.contains("SECRET") && !traces.contains("sk-first"), "{traces}");
    }
}

#[tokio::test]
async fn curl_repeats_the_request_without_the_key() {
    let (exchange, _) = traces(Script::sse().send(0, content("Hi") + DONE)).await;
    let wire = exchange.wire.unwrap();
    let curl = wire.curl.unwrap();
    assert!(curl.contains(r#"-H 'authorization: Bearer '"$TOKENPACE_API_KEY""#) && curl.contains(r"It'\''s"), "{curl}");
    assert_eq!((wire.status, wire.response_body), (Some(200), content("Hi") + DONE));
}

#[tokio::test]
async fn no_redirect_is_followed() {
    let elsewhere = Simulator::options().record().start(vec![]).unwrap();
    let (exchange, _) =
        traces(Script::status(307).header("location", format!("{}/v1/chat/completions", elsewhere.url()))).await;
    assert_eq!(sample(&exchange).status, Status::Http(307));
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_key_that_cannot_be_sent_is_refused_without_being_shown() {
    let config =
        EndpointConfig { key: Some("sk-SECRET\r\nx-evil: 1".into()), ..config("http://127.0.0.1", Protocol::Chat) };
    let error = Endpoint::new(config).err().unwrap().to_string();
    assert!(error.contains("line break") && !error.contains("SECRET"), "{error}");
}

#[test]
fn a_logins_password_is_masked_when_it_comes_back_decoded() {
    let secret_headers = vec![("authorization".into(), basic_auth("ann", "hunter22"))];
    let endpoint = Endpoint::new(EndpointConfig { secret_headers, ..config("http://127.0.0.1", Protocol::Chat) });
    assert_eq!(endpoint.unwrap().redactor().in_error("ann:hunter22 is wrong"), "ann:******** is wrong");
}

#[tokio::test]
async fn a_secret_is_masked_however_it_is_escaped() {
    let escapes: [fn(u32) -> String; 4] =
        [|c| format!("\\u{c:04x}"), |c| format!("\\\\u{c:04X}"), |c| format!("%{c:02X}"), |c| format!("&#x{c:x};")];
    for (escape, every) in escapes.into_iter().flat_map(|escape| [(escape, 1), (escape, 5)]) {
        let spell = |(at, c): (usize, char)| if at % every == 0 { escape(c.into()) } else { c.into() };
        let echo: String = KEY.char_indices().map(spell).collect();
        let (exchange, traces) = traces(Script::status(401).send(0, format!(r#"{{"error":"Bad {echo}."}}"#))).await;
        let masked = format!(r#"{{"error":"Bad {}."}}"#, "*".repeat(echo.len()));
        assert_eq!(exchange.wire.unwrap().response_body, masked);
        assert!(!traces.contains("sk-first") && !traces.contains("CRET"), "{traces}");
    }
}
