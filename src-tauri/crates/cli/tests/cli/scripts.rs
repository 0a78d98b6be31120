//! The calls that users of the two scripts make today.

use crate::{KEY, each, read, serve, tokenpace};
use tokenpace_sim::{Model, Protocol, Simulator};
use tokenpace_testkit::Home;

const NIM: [&str; 3] =
    ["mistralai/mistral-small-4-119b-2603", "mistralai/ministral-14b-instruct-2512", "mistralai/ministral-8b-instruct"];

/// The `nim` preset at a local server, without its rate limit.
fn nim() -> (Home, Simulator) {
    let (mut home, server) = (Home::new(), serve(&NIM));
    server.set_model(Model::new("nvidia/nv-embed-v1").embedding());
    home.set("NVIDIA_NIM_API_KEY", KEY);
    tokenpace(&home, &format!("providers add nim --url {} --rate 60000", server.url())).exits(0);
    (home, server)
}

#[test]
fn an_endpoint_gives_the_report_and_its_csv() {
    let (home, server) = (Home::new(), serve(&["a", "b"]));
    let said = tokenpace(&home, &format!("--url {} --key {KEY} --models a,b --csv", server.url())).exits(0);
    assert_eq!(server.requests().len(), 14, "a ping and three rounds of two probes each, and nothing else");
    assert!(said.out.contains("[14/14]") && said.out.contains("a stream 3: ok, first token"), "{}", said.out);

    let (report, csv) = (read(&home, "throughput-report.md"), read(&home, "throughput-report.csv"));
    assert!(report.starts_with("# Model Throughput Report\n") && report.contains("**Iterations:** 3\n"));
    assert_eq!(report.matches("| ✅ |").count(), 6);
    assert_eq!(csv.lines().count(), 1 + 14);
    for text in [&said.out, &said.err, &report, &csv] {
        assert!(!text.contains(KEY) && !text.contains('\u{1b}'));
    }
}

#[test]
fn short_names_find_the_listed_ids() {
    let (home, _server) = nim();
    let said = tokenpace(&home, r#"--provider nim --models "mistral-small-4,ministral-14b" --iterations 1"#).exits(0);
    assert!(said.out.contains(NIM[0]) && said.out.contains(NIM[1]) && !said.out.contains(NIM[2]));
    assert!(said.err.contains("key from NVIDIA_NIM_API_KEY"), "{}", said.err);
    assert!(!home.path().join("throughput-report.md").exists());

    let unclear = tokenpace(&home, "--provider nim --models ministral").exits(2);
    assert!(unclear.err.contains(NIM[1]) && unclear.err.contains(NIM[2]));
}

#[test]
fn every_chat_model_can_be_pinged() {
    let (home, server) = nim();
    let said = tokenpace(&home, "--provider nim --all --ping-only").exits(0);
    assert_eq!((server.generations().len(), said.out.matches("Alive").count()), (3, 3), "{}", said.out);
}

#[test]
fn the_json_stands_alone_on_standard_output() {
    let (home, _server) = nim();
    let run = tokenpace(&home, "--provider nim --all --json").exits(0).json();
    assert_eq!((&run["schema"], each(&run["models"], "provider")), (&1.into(), vec![&"nim".into(); 3]));
    let model = &run["models"][0];
    assert!(model["grade"].is_string() && model["recommendation"].is_string() && model["partial"] == false);
    assert!(model["scores"]["quality"] == 100 && model["error_rate"] == 0.0);
    assert_eq!(each(&model["samples"], "status"), ["ok"; 7]);
    assert!(model["samples"][1]["ttft_ms"].as_f64() >= Some(20.0) && model["samples"][1]["error"].is_null());
}

#[test]
fn gemini_streams_over_its_own_protocol() {
    let (mut home, server) = (Home::new(), serve(&["gemini-2.5-flash", "gemini-2.5-flash-lite"]));
    home.set("GEMINI_FREE_API_KEY", KEY);
    home.set("TOKENPACE_API_KEY", "another-key-0123456789");
    let line = format!("--provider gemini --url {} --models gemini-2.5-flash --stream-only --json", server.url());
    let run = tokenpace(&home, &line).exits(0).json();
    assert_eq!(each(&run["models"][0]["samples"], "probe"), ["ping", "stream", "stream", "stream"]);
    assert_eq!(run["models"][0]["partial"], true);
    assert!(
        server.generations().iter().all(|it| it.protocol == Some(Protocol::Gemini) && it.model == "gemini-2.5-flash")
    );
}

#[test]
fn the_flags_reach_the_request() {
    let (mut home, server) = (Home::new(), serve(&["only"]));
    home.set("TOKENPACE_API_KEY", KEY);
    let flags =
        "--test-prompt '- 你好' --max-tokens 20 --iterations 2 --stream-only --no-warmup --effort low,high -o r.md";
    tokenpace(&home, &format!("run --url {}/v1/chat/completions {flags}", server.url())).exits(0);
    let sent = server.generations();
    assert!(sent.iter().all(|request| request.prompt.ends_with("- 你好") && request.cap == Some(20)));
    let at = |effort: &str| sent.iter().filter(|request| request.body["reasoning_effort"] == effort).count();
    assert_eq!((sent.len(), at("low"), at("high")), (4, 2, 2));
    assert!(read(&home, "r.md").contains("### only (high)"));
}
