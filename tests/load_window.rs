//! The Load screen in the real window.

use serde_json::json;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::Home;
use tokenpace_testkit::window::Window;

const APP: &str = env!("CARGO_BIN_EXE_tokenpace-desktop");

#[test]
fn a_sweep_draws_live_finds_the_knee_and_is_kept() {
    let model = Model::new("two-slots").first_token_ms(150).interval_ms(20).tokens(40).jitter(0.1, 1);
    let simulator = Simulator::options().slots(2).record().start(vec![model]).unwrap();
    let home = Home::new();
    let Some(mut window) = Window::open(APP, &home) else { return };
    window.call("save_provider", json!({"draft": {"name": "Lab", "url": simulator.url()}, "agreed": true})).unwrap();
    window.call("list_models", json!({"provider": "lab"})).unwrap();
    window.restart();
    window.go("Load");
    window.wait_for_text("No sweeps yet");
    window.click("Choose models");
    window.click("two-slots");
    window.click("Done");

    window.fill("Levels", "1, many");
    window.wait_for_text("\"many\" is not a level");
    window.fill("Levels", "1, 2, 6");
    window.fill("Requests a level", "6");
    window.fill("Start within (s)", "0.8");
    window.wait_for_text("Up to 19 requests");
    window.screenshots("load-form");
    // On a busy computer, a level can pass between two looks at the window.
    window.eval(
        "window.shown = '';
        const isLive = (chart) => chart.alt.includes('Open requests');
        new MutationObserver(() => (shown += document.body.innerText + ([...document.images].some(isLive) && 'live chart')))
            .observe(document.body, { childList: true, subtree: true, characterData: true })",
    );
    window.click("Start sweep");

    window.wait_for_text("The knee is at 2 streams;");
    for live in ["of 3 · ", "of 6 requests", "s left in this level", "live chart"] {
        assert_eq!(window.eval(&format!("return shown.includes({live:?})")), true, "{live}");
    }
    window.wait_for_text("Up to 2 streams, 95% start within 800 ms.");
    assert_eq!(simulator.generations().len(), 19);
    window.click("p99");
    window.wait_for_text("~ marks a percentile");
    window.wait_for_text("Spend unknown");
    window.click("Prices");
    window.fill("Input price of two-slots", "0");
    window.fill("Output price of two-slots", "1000");
    window.click("Save");
    let tokens: usize = simulator.generations().iter().map(|record| record.tokens).sum();
    window.wait_for_text(&format!("Spent $0.{tokens}."));

    window.restart();
    window.go("Load");
    window.wait_for_text("Up to 19 requests");
    window.click("two-slots: Up to 2 streams");
    assert!(window.wait_for_charts().iter().any(|chart| chart.contains("against throughput")));
    window.screenshots("load-result");
}

#[test]
fn a_context_sweep_of_the_demo_is_labelled_and_can_be_stopped() {
    let home = Home::new();
    let Some(window) = Window::open(APP, &home) else { return };
    window.go("Load");
    window.click("Choose models");
    window.click("quick");
    window.click("Done");
    window.click("Prompt tokens");
    window.fill("Levels", "1,000, 4,000, 16k, 900k");
    window.click("Options");
    window.fill("Output cap (tokens)", "20");
    window.screenshots("load-options");
    window.click("Start sweep");
    window.wait_for_text("900000");
    window.wait_for_text("Simulated");
    window.screenshots("load-live");
    window.click("Stop");
    window.wait_for_text("at 16000 prompt tokens.");
    window.screenshots("load-context");
}

#[test]
fn the_selftest_shows_this_computers_error() {
    let home = Home::new();
    let Some(window) = Window::open(APP, &home) else { return };
    window.go("Load");
    window.click("Run self-test");
    window.wait_for_text("First-token error");
    window.wait_for_text("2048");
    window.screenshots("load-selftest");
}

#[test]
fn a_prompt_set_that_was_renamed_does_not_block_the_form() {
    let home = Home::new();
    let Some(window) = Window::open(APP, &home) else { return };
    let save = |name: &str, saved_as: Option<&str>| {
        let rows = [json!({"prompt": "Tell a story.", "expected": "", "check": "", "system": ""})];
        window
            .call("save_suite", json!({"suite": {"name": name, "rows": rows}, "saved_as": saved_as, "agreed": true}))
            .unwrap();
    };
    save("Stories", None);
    window.go("Load");
    window.click("Choose models");
    window.click("quick");
    window.click("Done");
    window.click("Options");
    window.select("Prompts", "Stories");
    window.go("History");
    save("Tales", Some("Stories"));
    window.go("Load");
    window.wait_for_text("“Stories” was renamed or deleted");
    window.wait_for_text("Up to 157 requests");
    window.click("Start sweep");
    window.wait_for_text("Level 1 of 5");
    window.click("Stop");
}

#[test]
fn run_until_decided_asks_before_as_many_paid_requests_as_run_does() {
    let (home, server) =
        (Home::new(), Simulator::options().record().start(vec![Model::new("a"), Model::new("b")]).unwrap());
    let Some(mut window) = Window::open(APP, &home) else { return };
    let draft = json!({"name": "Paid", "preset": "openai", "url": server.url()});
    let provider = window.call("save_provider", json!({"draft": draft, "agreed": true})).unwrap()["id"].clone();
    let models = ["a", "b"].map(|model| json!({"provider": provider, "model": model, "effort": null}));
    window.call("set_setting", json!({"name": "window.test.models", "value": models})).unwrap();
    window.restart();
    window.click("Run until decided");
    window.fill("Most rounds", "1000");
    window.wait_for_text("At most 2,002 requests");
    window.click("Start");
    window.wait_for_text("Send 2,002 requests?");
    assert!(server.generations().is_empty());
}

#[test]
fn a_trace_is_opened_cut_and_replayed_and_a_bad_row_is_named() {
    let home = Home::new();
    let Some(window) = Window::open(APP, &home) else { return };
    let row = |at: u32| {
        json!({"timestamp": 100 * at, "input_length": 900, "output_length": 20, "hash_ids": [0, at + 1]}).to_string()
    };
    let rows = (0..40).map(row).collect::<Vec<_>>().join("\n");
    window.go("Load");
    window.click("Choose models");
    window.click("quick");
    window.click("Done");
    window.click("Trace speed");
    window.wait_for_text("Open a trace to begin.");
    window.upload("Open a trace", &home.write("bad.jsonl", rows.replacen("900", "-1", 3).replacen("-1", "9", 2)));
    window.wait_for_text("Line 3: input_length is \"-1\"");
    window.upload("Open a trace", &home.write("monday.jsonl", rows));
    window.wait_for_text("monday.jsonl: 40 requests in 3.9 s.");
    window.fill("Only the first (s)", "2");
    window.fill("Speeds", "1, 4");
    window.wait_for_text("Up to 42 requests");
    window.screenshots("load-trace-form");
    window.click("Start sweep");
    window.wait_for_text("Throughput reaches");
    window.wait_for_text("monday.jsonl: 20 requests in 1.9 s.");
    window.wait_for_charts();
    window.screenshots("load-trace");

    window.go("Load");
    window.click("Streams");
    window.fill("Levels", "2");
    window.fill("Seconds a level", "4");
    window.click("Options");
    window.fill("Output cap (tokens)", "30");
    window.fill("Lowest cap (tokens)", "10");
    window.click("Make each reply run to its cap (llama.cpp, vLLM and SGLang)");
    window.wait_for_text("As many requests as the server answers");
    window.screenshots("load-lengths");
    window.click("Start sweep");
    window.wait_for_text("At 2 streams the first token takes");
}

#[test]
fn agents_on_two_models_get_one_verdict_beside_the_servers_own_figures() {
    let model = |name| Model::new(name).first_token_ms(250).interval_ms(1).prefill_ms(0.15).prefix_cache();
    let gauges = ["num_requests_running 2", "num_requests_waiting 0", "kv_cache_usage_perc 0.4"];
    let page = gauges.map(|gauge| format!("vllm:{gauge}\n")).concat();
    let options = Simulator::options().record().other_paths(move |_| tokenpace_sim::Script::status(200).send(0, &page));
    let simulator = options.start(vec![model("roomy"), model("tight").cache_holds(2)]).unwrap();
    let home = Home::new();
    let Some(mut window) = Window::open(APP, &home) else { return };
    window.call("save_provider", json!({"draft": {"name": "Lab", "url": simulator.url()}, "agreed": true})).unwrap();
    window.call("list_models", json!({"provider": "lab"})).unwrap();
    window.restart();
    window.go("Load");
    for label in ["Choose models", "roomy", "tight", "Done"] {
        window.click(label);
    }
    // What another kind of sweep left in the form is not in the way.
    window.fill("Requests a level", "6");
    window.click("Agents");
    window.fill("Levels", "2, 6");
    window.fill("Context, in tokens", "100");
    window.wait_for_text("The context must be from 1500");
    window.fill("Context, in tokens", "8000");
    window.fill("Steps a task", "3");
    window.wait_for_text("Up to 62 requests");
    window.click("Options");
    window.screenshots("load-agents-form");
    window.click("Start sweep");

    window.wait_for_text("It carries 2 agents at once");
    window.wait_for_text("The prefix cache cannot hold the contexts of 6 agents");
    window.wait_for_text("at least 6 agents, ");
    window.wait_for_text("KV cache");
    assert_eq!(simulator.generations().len(), 62);
    let charts = window.wait_for_charts();
    assert!(charts.iter().any(|chart| ["Time of a task", "roomy", "tight"].iter().all(|word| chart.contains(word))));
    window.screenshots("load-agents");
}
