//! Streams with exact arrival times, and the figures that they must give.

use crate::support::*;
use proptest::prelude::*;
use serde_json::json;
use tokenpace_measure::*;

type Reads = Vec<(f64, String)>;

fn words(count: u32, from_ms: f64, apart_ms: f64) -> Reads {
    (0..count).map(|index| (from_ms + f64::from(index) * apart_ms, content(" word"))).collect()
}

fn ended(mut reads: Reads, counts: serde_json::Value) -> Sample {
    reads.push((reads.last().unwrap().0 + 1000.0, finish("stop") + &usage(counts) + DONE));
    sample(&replay(Protocol::Chat, &reads))
}

#[test]
fn only_text_starts_and_ends_the_clock() {
    let preamble = ": keep-alive\n\n".to_owned() + &delta(json!({"role": "assistant", "content": ""}));
    let sample = ended([vec![(1.0, preamble)], words(51, 300.0, 20.0)].concat(), json!({"completion_tokens": 51}));
    assert_eq!((sample.ttft_ms, sample.ttfa_ms, sample.latency_ms), (Some(300.0), Some(300.0), Some(1300.0)));
    near(sample.decode_tokens_per_s, 50.0);
    near(sample.standard_tokens_per_s, 50.0);
    near(sample.tokens_per_s, 51.0 / 1.3);
    near(sample.chars_per_s, 250.0);
    assert_eq!((sample.max_gap_ms, sample.gap_count), (Some(20.0), Some(0)));
}

#[test]
fn a_large_first_arrival_adds_no_speed() {
    let as_one_event = vec![(500.0, content(&" word".repeat(20)))];
    for opening in [as_one_event, words(20, 499.81, 0.01)] {
        near(
            ended([opening, words(20, 550.0, 50.0)].concat(), json!({"completion_tokens": 40})).decode_tokens_per_s,
            20.0,
        );
    }
}

#[test]
fn hidden_reasoning_adds_no_speed_however_it_is_reported() {
    let reports = [
        (550, json!({"completion_tokens": 550, "completion_tokens_details": {"reasoning_tokens": 500}})),
        (550, json!({"completion_tokens": 50, "reasoning_tokens": 500})),
        (550, json!({"completion_tokens": 550})),
        (90, json!({"prompt_tokens": 9, "completion_tokens": 50, "reasoning_tokens": 40, "total_tokens": 99})),
    ];
    for (output, counts) in reports {
        let sample = ended(words(50, 2000.0, 20.0), counts);
        near(sample.decode_tokens_per_s, 50.0);
        assert_eq!((sample.ttfa_ms, sample.output_tokens), (Some(2000.0), Some(output)));
    }
}

#[test]
fn summarised_reasoning_is_left_out_and_streamed_reasoning_counts() {
    let thoughts = |count: u32| {
        (0..count).map(|index| (f64::from(index) * 10.0, delta(json!({"reasoning": " hmm"})))).collect::<Reads>()
    };
    let counts = json!({"completion_tokens": 250, "reasoning_tokens": 200});
    near(ended([thoughts(20), words(50, 2000.0, 20.0)].concat(), counts.clone()).decode_tokens_per_s, 50.0);
    let streamed = ended([thoughts(200), words(50, 2000.0, 10.0)].concat(), counts);
    near(streamed.decode_tokens_per_s, 100.0);
    assert_eq!((streamed.ttft_ms, streamed.ttfa_ms), (Some(0.0), Some(2000.0)));
}

#[test]
fn a_missing_or_impossible_count_is_made_by_the_tokenizer() {
    for counts in [json!({}), json!({"completion_tokens": 0}), json!({"completion_tokens": 1})] {
        let sample = ended(words(30, 100.0, 10.0), counts);
        assert_eq!((sample.output_tokens, sample.token_source), (Some(30), Some(TokenSource::Tokenizer)));
    }
}

#[test]
fn a_count_is_taken_under_either_name_and_outlasts_later_zeros() {
    for counts in [json!({"completion_tokens": 33}), json!({"output_tokens": 33})] {
        let reads = [words(30, 100.0, 10.0), vec![(400.0, usage(counts))]].concat();
        assert_eq!(ended(reads, json!({"completion_tokens": 0})).output_tokens, Some(33));
    }
}

#[test]
fn a_reply_that_comes_at_once_is_buffered() {
    let whole = json!({"choices": [{"message": {"content": " word".repeat(60)}, "finish_reason": "stop"}]});
    let not_streamed = sample(&replay(Protocol::Chat, &[(3000.0, format!("{whole:#}"))]));
    let after_a_teaser =
        ended([words(1, 10.0, 0.0), words(59, 2994.2, 0.1)].concat(), json!({"completion_tokens": 60}));
    for sample in [not_streamed, after_a_teaser] {
        assert_eq!((sample.status, &sample.flags[..]), (Status::Ok, &[Flag::Buffered][..]));
        assert_eq!((sample.decode_tokens_per_s, sample.standard_tokens_per_s, sample.gap_count), (None, None, Some(1)));
        near(sample.chars_per_s, 100.0);
        near(sample.max_gap_ms, 3000.0);
    }
}

#[test]
fn freezes_are_pauses_within_the_visible_answer() {
    let reads =
        [vec![(50.0, content("\n\n"))], words(20, 3000.0, 10.0), words(20, 5500.0, 10.0), words(20, 7690.0, 10.0)];
    let sample = ended(reads.concat(), json!({}));
    assert_eq!((sample.ttft_ms, sample.ttfa_ms), (Some(50.0), Some(3000.0)));
    assert_eq!((sample.max_gap_ms, sample.gap_count), (Some(2310.0), Some(1)));
}

#[test]
fn early_white_space_does_not_start_the_decode_clock() {
    let padding = (0..20).map(|index| (f64::from(index) * 90.0, content(" "))).collect();
    for (opening, tokens) in [(vec![(5.0, content("\n"))], 51), (vec![(5.0, content("<think>"))], 51), (padding, 50)] {
        let sample = ended([opening, words(50, 2000.0, 20.0)].concat(), json!({"completion_tokens": tokens}));
        near(sample.decode_tokens_per_s, 50.0);
    }
}

#[test]
fn a_single_chunk_has_no_rate() {
    let sample = ended(words(1, 200.0, 0.0), json!({"completion_tokens": 1}));
    assert_eq!((sample.decode_tokens_per_s, sample.chars_per_s, sample.max_gap_ms), (None, None, None));
}

#[test]
fn framing_changes_nothing() {
    let pieces = ["夏日", "的草地", "，🌿"];
    let clean = pieces.map(content).concat() + &finish("stop") + DONE;
    let multi_line = clean.replace("{\"choices\":", "{\ndata: \"choices\":");
    let bodies = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("data: ", "data:"),
        clean.replace("\n\n", "\n"),
        clean.replace("data: ", "event: message\nid: 1\ndata: "),
        format!("\u{feff}{}", clean.trim_end()),
        format!("data: ping\n\n{clean}"),
        multi_line.replace('\n', "\r\n"),
    ];
    for body in bodies {
        let exchange = replay(Protocol::Chat, &body.bytes().map(|byte| (1.0, [byte])).collect::<Vec<_>>());
        assert_eq!(
            (sample(&exchange).status, exchange.reply.answer, exchange.reply.chunks.len()),
            (Status::Ok, pieces.concat(), 3),
            "{body:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_think_block_is_reasoning_however_it_is_split(size in 1..12usize, opening in prop::sample::select(vec!["<think>", "\n<think>", ""])) {
        let text: Vec<char> = format!("{opening}let me 想想</think>\n\nThe answer.").chars().collect();
        let mut reads: Reads = text.chunks(size).enumerate().map(|(at, piece)| (at as f64, content(&String::from_iter(piece)))).collect();
        reads.push((99.0, DONE.into()));
        let exchange = replay(Protocol::Chat, &reads);
        prop_assert_eq!((&*exchange.reply.reasoning, &*exchange.reply.answer), ("let me 想想", "\n\nThe answer."));
        let chars = |kind| exchange.reply.chunks.iter().filter(|chunk| chunk.kind == kind).map(|chunk| chunk.chars).sum::<u32>();
        prop_assert_eq!((chars(ChunkKind::Reasoning), chars(ChunkKind::Answer)), (9, 13));
        prop_assert_eq!(sample(&exchange).ttfa_ms, Some(((text.len() - "The answer.".len()) / size) as f64));
    }

    #[test]
    fn the_decode_rate_is_the_true_one_whatever_the_chunk_sizes(sizes in prop::collection::vec(1..9u32, 12..60), ms_a_token in 5.0..80.0f64) {
        let mut tokens = 0;
        let reads = sizes.iter().map(|size| {
            tokens += size;
            (f64::from(tokens) * ms_a_token, content(&" word".repeat(*size as usize)))
        }).collect();
        near(ended(reads, json!({"completion_tokens": tokens})).decode_tokens_per_s, 1000.0 / ms_a_token);
    }
}
