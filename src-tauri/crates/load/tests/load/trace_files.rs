use std::fmt::Write;
use tokenpace_load::{Trace, TraceFile, TraceForm, TracePart};
use tokenpace_testkit::shared;

const MOONCAKE: &str = r#"{"timestamp": 0, "input_length": 1500, "output_length": 40, "hash_ids": [0, 1, 2]}
{"timestamp": 800, "input_length": 1700, "output_length": 20, "hash_ids": [0, 1, 3, 4]}
"#;
const AZURE: &str = "TIMESTAMP,ContextTokens,GeneratedTokens
2023-11-16 23:59:59.5000000,1500,40
2023-11-17 00:00:00.3000000,1700,20
";
const BURST: &str = "Timestamp,Model,Request tokens,Response tokens,Total tokens,Log Type
5,ChatGPT,1500,40,1540,API log
5.8,GPT-4,1700,20,1720,API log
";

fn part(content: impl AsRef<[u8]>, part: TracePart) -> Result<Trace, String> {
    TraceFile::read("t", content.as_ref()).and_then(|file| Trace::of(&file, part)).map_err(|error| error.message.en)
}

fn read(content: impl AsRef<[u8]>) -> Result<Trace, String> {
    part(content, TracePart::default())
}

#[test]
fn each_form_gives_its_times_and_lengths() {
    for (content, form, shared) in
        [(MOONCAKE, TraceForm::Mooncake, 1024), (AZURE, TraceForm::Azure, 0), (BURST, TraceForm::BurstGpt, 0)]
    {
        let trace = read(content).unwrap();
        assert_eq!((trace.form, trace.requests, trace.shared_tokens), (form, 2, shared));
        assert_eq!((trace.input_tokens, trace.output_tokens, trace.longest_prompt), (3200, 60, 1700));
        assert!((trace.seconds - 0.8).abs() < 1e-6);
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for clean in [MOONCAKE, AZURE, BURST] {
        let mut lines: Vec<&str> = clean.lines().collect();
        let last = lines.len() - 1;
        lines.swap(last - 1, last);
        let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\n\n  "),
            format!("# Monday's traffic\n{clean}"),
            lines.join("\n"),
        ];
        for content in saved.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(read(&content), read(clean), "{}", String::from_utf8_lossy(&content));
        }
    }
    let spelled = [
        (MOONCAKE, format!("[{}]", MOONCAKE.trim().replace('\n', ",").replace(", ", ",\n  "))),
        (MOONCAKE, MOONCAKE.replace("1500", "1500.0").replace("800", "\"800\"")),
        (AZURE, AZURE.replace(',', ";").replace('.', ",").replace("1500", "1.500")),
        (AZURE, AZURE.replace(',', "\t").replace("ContextTokens", "context_tokens").replace('-', "/")),
        (AZURE, AZURE.replace("17 00:00:00.3000000", "17T08:00:00.3+08:00").replace(".5000000", ".5Z")),
        (AZURE, AZURE.replace("000000,", "00000+00:00,")),
        (BURST, BURST.replace("1700", "\"1,700\"") + ",,,,,\n" + BURST.lines().next().unwrap()),
    ];
    for (clean, content) in spelled {
        assert_eq!(read(&content), read(clean), "{content}");
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let row = |fields: &str| format!("{MOONCAKE}\n{{{fields}\n{MOONCAKE}");
    let refusals = [
        (row(r#""timestamp": 9, "input_length": -4, "output_length": 1}"#), "Line 4: input_length is \"-4\""),
        (row(r#""input_length": 4, "output_length": 1}"#), "Line 4: timestamp is missing"),
        (row(r#""timestamp": 9, "input_length": 4,"#), "Line 4: It is not valid JSON"),
        (row(r#""timestamp": 9, "input_length": 4, "output_length": 1, "hash_ids": 7}"#), "Line 4: A request must"),
        (format!("{AZURE}\n11/17/2023 00:01,5,5"), "Line 5: TIMESTAMP is \"11/17/2023 00:01\""),
        (format!("{AZURE}2023-11-17 00:01,5,5"), "Line 4: TIMESTAMP"),
        (format!("{AZURE}2023-11-17 00:01:00,1,500,5"), "Line 4: The row has more cells"),
        (format!("Title\n{BURST}9,GPT-4,12.5,3"), "Line 5: Request tokens is \"12.5\""),
        (format!("{BURST}#REF!,GPT-4,12,3"), "Line 4: Timestamp"),
        (format!("{BURST}nan,GPT-4,12,3"), "Line 4: Timestamp"),
        (format!("{BURST}9,GPT-4,2000000,3"), "from 0 to 1000000"),
        (format!("{BURST}9,GPT-4,12"), "Line 4: Response tokens is missing"),
        (format!("{BURST}9,GPT-4,-,3"), "Line 4: Request tokens is \"-\""),
        ("Timestamp,Request tokens,Response tokens\n1,5,0".into(), "no request with a reply"),
        (r#"{"messages": []}"#.into(), "a file of prompts"),
        ("version https://git-lfs.github.com/spec/v1".into(), "Git LFS pointer"),
        (" \n".into(), "It is empty"),
    ];
    for (content, reason) in refusals {
        let message = read(&content).unwrap_err();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn damage_at_any_byte_gives_a_trace_or_an_error() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(17), 0);
    for _ in 0..3000 {
        let mut bytes = [MOONCAKE, AZURE, BURST][random.usize(..3)].as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes[at] = random.choice(*b"0 9e-.,;\"{}[]\n\r\xe4\xff").unwrap();
        }
        match read(&bytes) {
            Ok(trace) => assert!(trace.requests > 0 && trace.seconds >= 0.0 && trace.seconds.is_finite()),
            Err(_) => refused += 1,
        }
    }
    assert!((1000..3000).contains(&refused), "{refused}");
}

#[test]
fn the_start_is_taken_by_time_or_requests_and_failed_rows_are_left_out() {
    let content = "Timestamp,Request tokens,Response tokens\n30,400,4\n10,100,1\n12,0,0\n20,200,2\n25,900,0\n";
    let taken = |wanted: TracePart| {
        part(content, wanted)
            .map(|it| (it.requests, it.seconds, it.input_tokens, it.failed_rows, it.shortened))
            .unwrap()
    };
    let all = TracePart::default();
    assert_eq!(taken(all), (3, 20.0, 700, 2, 0));
    assert_eq!(taken(TracePart { first_requests: Some(2), ..all }), (2, 10.0, 300, 1, 0));
    assert_eq!(taken(TracePart { first_seconds: Some(10.0), first_requests: Some(9), ..all }), (1, 0.0, 100, 0, 0));
    assert_eq!(taken(TracePart { longest_prompt: Some(150), first_seconds: Some(99.0), ..all }), (3, 20.0, 400, 2, 2));
    assert!(part(content, TracePart { first_requests: Some(0), ..all }).unwrap_err().contains("from 1"));
}

#[test]
fn of_more_than_a_million_rows_only_the_start_is_read() {
    let mut content = String::from("Timestamp,Request tokens,Response tokens\n");
    (0..1_000_001).for_each(|second| writeln!(content, "{second},1,1").unwrap());
    let file = TraceFile::read("t", (content + "never read").as_bytes()).unwrap();
    let refusal = Trace::of(&file, TracePart::default()).unwrap_err().message.en;
    assert!(refusal.contains("at most 1000000 requests"), "{refusal}");
    assert_eq!(Trace::of(&file, TracePart { first_seconds: Some(60.0), ..TracePart::default() }).unwrap().requests, 60);
}

/// The counts and means of Mooncake's are those that its authors publish.
#[test]
fn public_traces_are_read_whole() {
    let Some(folder) = shared("traces") else { return };
    let read = |name: &str| Trace::of(&TraceFile::open(&folder.join(name)).unwrap(), TracePart::default()).unwrap();
    let talk = read("mooncake-conversation_trace.jsonl");
    assert!(talk.describe().en.contains("12,031 requests in 58.9 min. Prompts average 12,035 tokens"), "{talk:?}");
    assert_eq!(read("AzureLLMInferenceTrace_code.csv").requests, 8819);
}
