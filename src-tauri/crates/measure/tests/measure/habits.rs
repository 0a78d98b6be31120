//! What vendors and gateways do that no protocol says.

use crate::support::*;
use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;
use serde_json::json;
use std::io::Write;
use std::time::Duration;
use tokenpace_measure::*;
use tokenpace_sim::{Script, Simulator};

/// One stream of gzip, cut where it was flushed after each piece.
fn gzip(pieces: &[impl AsRef<[u8]>]) -> Vec<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    let mut zipped: Vec<_> = pieces
        .iter()
        .map(|piece| {
            encoder.write_all(piece.as_ref()).and_then(|()| encoder.flush()).unwrap();
            std::mem::take(encoder.get_mut())
        })
        .collect();
    zipped.push(encoder.finish().unwrap());
    zipped
}

fn prose() -> Vec<String> {
    (0..30).map(|number| content(&format!("word{number} "))).chain([DONE.into()]).collect()
}

#[test]
fn a_gzipped_reply_is_buffered_only_if_it_came_at_once() {
    let flowing: Vec<_> =
        gzip(&prose()).into_iter().enumerate().map(|(at, bytes)| (10.0 + at as f64 * 10.0, bytes)).collect();
    let flowed = sample(&replay(Protocol::Chat, &flowing));
    assert_eq!((flowed.ttft_ms, flowed.latency_ms, flowed.has(Flag::Buffered)), (Some(10.0), Some(300.0), false));
    let held = sample(&replay(Protocol::Chat, &[(300.0, gzip(&[prose().concat()]).concat())]));
    assert!(held.is_ok() && held.has(Flag::Buffered) && held.answer_chars == flowed.answer_chars);
}

proptest! {
    #![proptest_config(seeded(64))]
    #[test]
    fn gzip_reads_alike_however_it_is_split_and_damage_does_no_harm(size in 1..80usize, damaged in 0..400usize) {
        let read = |bytes: &[u8]| replay(Protocol::Chat, &bytes.chunks(size).map(|read| (1.0, read)).collect::<Vec<_>>());
        let mut zipped = gzip(&prose()).concat();
        prop_assert_eq!(read(&zipped).reply.answer, read(prose().concat().as_bytes()).reply.answer);
        let at = damaged % zipped.len();
        zipped[at] ^= 0x55;
        let broken = read(&zipped);
        prop_assert!(broken.failure.is_some() || !broken.reply.answer.is_empty());
    }
}

#[tokio::test]
async fn gzipped_listings_and_errors_are_read_and_a_swollen_one_is_refused() {
    let zipped =
        |status, body: &str| Script::status(status).header("content-encoding", "gzip").send(0, gzip(&[body]).concat());
    says(&ask_script(zipped(402, r#"{"error": "no funds"}"#), 60.0).await, "no funds");
    let list = async |script: Script| {
        let server = Simulator::options().no_listing().other_paths(move |_| script.clone()).start(vec![]).unwrap();
        endpoint(&server.url(), Protocol::Chat).list_models(Duration::from_secs(120)).await
    };
    assert_eq!(list(zipped(200, r#"{"data": [{"id": "m"}]}"#)).await.unwrap()[0].id, "m");
    let megabyte = gzip(&[" ".repeat(1 << 20)]).concat();
    let error = list(Script::status(200).send(0, megabyte.repeat(200))).await.unwrap_err();
    assert!(error.message.en.contains("limit of 16 MiB"), "{error}");
}

#[test]
fn a_token_without_its_quotes_is_text() {
    let tokens = [json!("a"), json!(1), json!(-2.5), json!(true), json!(null), json!(0)];
    let body = tokens.map(|token| delta(json!({"content": token}))).concat() + DONE;
    assert_eq!(replay(Protocol::Chat, &[(5.0, body)]).reply.answer, "a1-2.5true0");
}

#[test]
fn an_own_upstream_key_adds_the_upstreams_charge_to_the_fee() {
    let cost = |is_byok, upstream: Option<f64>| {
        let counts =
            usage(json!({"cost": 0.25, "is_byok": is_byok, "cost_details": {"upstream_inference_cost": upstream}}));
        replay(Protocol::Chat, &[(5.0, content("Hi") + &counts + DONE)]).usage.cost
    };
    assert_eq!([cost(true, Some(5.0)), cost(false, Some(0.25)), cost(true, None)], [Some(5.25), Some(0.25), None]);
}

#[tokio::test]
async fn a_throttle_a_quota_and_a_missing_model_are_told_apart_in_each_vendors_words() {
    let link = "see: https://help.aliyun.com/zh/model-studio/error-code#token-limit";
    let cases = [
        (429, "insufficient_quota", format!("You exceeded your current quota, {link}"), Cause::RateLimit),
        (429, "insufficient_quota", format!("Free allocated quota exceeded, {link}"), Cause::Quota),
        (429, "1308", "已达到 5 小时的使用上限".into(), Cause::Quota),
        (429, "1310", "Weekly/Monthly Limit Exhausted".into(), Cause::Quota),
        (429, "1302", "Rate limit reached for requests".into(), Cause::RateLimit),
        (
            429,
            "",
            "Request too large for m on tokens per min (TPM): Limit 30000, Requested 34238.".into(),
            Cause::Settings,
        ),
        (429, "", "Rate limit reached on tokens per minute (TPM): Limit 8000, Used 7000".into(), Cause::RateLimit),
        (400, "", "The supported API model names are a or b, but you passed m.".into(), Cause::MissingModel),
        (400, "model_not_available", "Unable to access non-serverless model m.".into(), Cause::MissingModel),
        (400, "", "This model only supports Interactions API.".into(), Cause::MissingModel),
        (403, "", "This model is not available in your region.".into(), Cause::Key),
    ];
    for (status, code, message, cause) in cases {
        let refusal = Script::json(status, &json!({"error": {"code": code, "message": message}}));
        assert_eq!(ask_script(refusal, 60.0).await.cause, Some(cause), "{message}");
    }
}

#[tokio::test]
async fn reasoning_that_flows_past_the_cap_gets_more_time_and_no_other_does() {
    let thought = delta(json!({"reasoning_content": "hm "}));
    let thinking = (0..40).fold(Script::sse().send(0, thought.repeat(20)), |script, _| script.send(100, &thought));
    let server = scripted(thinking.send(0, content("Yes") + DONE));
    let status = async |cap, longest| {
        let call = Call {
            model: "m",
            effort: None,
            request: &Request::new("Think.", cap),
            quirks: Quirks::default(),
            timeout: Duration::from_secs(2),
            capture: Capture::Off,
            stop: &CancellationToken::new(),
            lag: &LagWatch::start(),
        };
        let connection = Connection::new(&endpoint(&server.url(), Protocol::Chat));
        sample(&connection.send_within(&call, Duration::from_secs(longest), None).await).status
    };
    let (outside, inside, bounded) = tokio::join!(status(16, 60), status(512, 60), status(16, 3));
    // A machine that stalls cancels a request instead.
    for (found, expected) in [(outside, Status::Ok), (inside, Status::Timeout), (bounded, Status::Timeout)] {
        assert!(found == expected || found == Status::Cancelled, "{found} is not {expected}");
    }
}

#[test]
fn uncounted_reasoning_is_told_from_a_blank_opening() {
    let caveat_at_none = |opening: Vec<String>| {
        let events = opening.into_iter().chain(vec![content("草地"); 60]).chain([DONE.into()]);
        let reads: Vec<_> = events.enumerate().map(|(at, event)| (100.0 + at as f64 * 10.0, event)).collect();
        let samples = vec![sample(&replay(Protocol::Chat, &reads)); 3];
        Reasoned::of("none", samples.iter()).unwrap().caveat(std::iter::empty())
    };
    assert_eq!(caveat_at_none(["<think>", "\n\n", "</think>", "\n\n"].map(content).into()), None);
    let thoughts = vec![delta(json!({"reasoning_content": " so"})); 50];
    assert!(matches!(caveat_at_none(thoughts), Some(Caveat::ReasonedAnyway { tokens: 40..90 })));
}
