//! Bodies that no sound server sends.

use crate::support::*;
use proptest::prelude::*;
use tokenpace_measure::*;
use tokenpace_sim::Script;

#[tokio::test]
async fn endless_bodies_end_at_the_limits() {
    let endless_line = ask_script(Script::sse().send(0, "data: ").repeat(0, "x".repeat(1 << 16)), 600.0).await;
    says(&endless_line, "limit of 8 MiB");
    let endless_event =
        ask_script(Script::sse().send(0, "{\n").repeat(0, format!("{}\n", "x".repeat(1 << 16))), 600.0).await;
    says(&endless_event, "limit of 8 MiB");
    let endless_element = ask_script(Script::sse().send(0, "[").repeat(0, "{".repeat(1 << 16)), 600.0).await;
    says(&endless_element, "limit of 8 MiB");
    let endless_comments = ask_script(Script::sse().repeat(0, format!(":{}\n", "x".repeat(1 << 20))), 600.0).await;
    says(&endless_comments, "limit of 64 MiB");
    let endless_error = ask_script(Script::status(500).repeat(0, "x".repeat(1 << 16)), 600.0).await;
    assert_eq!(endless_error.status, Status::Http(500));
    assert!(endless_error.error.unwrap().en.len() < 500);
    assert_eq!(ask_script(Script::sse().repeat(200, "d"), 1.0).await.status, Status::Timeout);
}

#[test]
fn deep_nesting_ends_as_a_failure() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    for protocol in Protocol::ALL {
        for field in ["error", "choices", "usage", "usageMetadata", "message", "response"] {
            let exchange = replay(protocol, &[(1.0, format!("data: {{\"{field}\": {deep}}}\n\n"))]);
            assert!(!sample(&exchange).is_ok(), "{protocol} {field}");
        }
    }
}

const FIELDS: &str = "choices delta content reasoning tool_calls function name arguments index finish_reason usage completion_tokens \
    reasoning_tokens total_tokens timings predicted_n predicted_ms error type message done eval_count eval_duration candidates parts text \
    finishReason usageMetadata candidatesTokenCount thoughtsTokenCount response output thinking content_block output_tokens model";
const WORDS: [&str; 12] = [
    "<think>",
    "</think>",
    " ",
    "想",
    "stop",
    "length",
    "message",
    "message_delta",
    "content_block_delta",
    "response.completed",
    "response.output_text.delta",
    "a few plain words",
];

fn any_json() -> impl Strategy<Value = serde_json::Value> {
    let leaf = prop_oneof![
        4 => prop::sample::select(&WORDS[..]).prop_map(serde_json::Value::from),
        1 => prop::sample::select(&[0.0, 1.0, -1.0, 0.5, 4294967295.0, 1e300][..]).prop_map(serde_json::Value::from),
        1 => any::<Option<bool>>().prop_map(serde_json::Value::from),
    ];
    let field = || prop::sample::select(FIELDS.split_whitespace().collect::<Vec<_>>());
    leaf.prop_recursive(5, 60, 8, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(serde_json::Value::from),
            3 => prop::collection::vec((field(), inner), 0..8).prop_map(serde_json::Value::from_iter),
        ]
    })
}

fn any_read() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        3 => any_json().prop_map(|json| event(json).into_bytes()),
        2 => any_json().prop_map(|json| usage(json).into_bytes()),
        2 => any_json().prop_map(|json| delta(json).into_bytes()),
        6 => prop::sample::select(&WORDS[..]).prop_map(|word| content(word).into_bytes()),
        1 => any_json().prop_map(|json| format!("[{json}").into_bytes()),
        1 => Just(DONE.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..20),
    ]
}

proptest! {
    #![proptest_config(seeded(std::env::var("FUZZ_CASES").map_or(300, |cases| cases.parse().unwrap())))]

    #[test]
    fn any_body_gives_a_sound_sample(reads in prop::collection::vec(any_read(), 0..12)) {
        let reads: Vec<_> = reads.into_iter().enumerate().map(|(index, read)| (index as f64 * 30.0 + 1.0, read)).collect();
        for protocol in Protocol::ALL {
            let exchange = replay(protocol, &reads);
            let sample = sample(&exchange);
            prop_assert_eq!(sample.is_ok(), sample.error.is_none());
            prop_assert!(Metric::ALL.iter().filter_map(|metric| metric.of(&sample)).all(|value| value.is_finite() && value >= 0.0));
            let answered: u32 = exchange.reply.chunks.iter().filter(|chunk| chunk.kind == ChunkKind::Answer).map(|chunk| chunk.chars).sum();
            prop_assert_eq!(answered as usize, exchange.reply.answer.chars().count());
            prop_assert_eq!(&serde_json::from_str::<Sample>(&serde_json::to_string(&sample).unwrap()).unwrap(), &sample);
        }
    }
}
