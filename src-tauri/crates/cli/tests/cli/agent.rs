//! `tokenpace agent`.

use crate::{each, read, tokenpace};
use serde_json::{Value, json};
use tokenpace_sim::{Cache, Model, Simulator};
use tokenpace_testkit::Home;

const SHORT: &str = "--context 4k --steps 3 --tasks 1";

fn lab() -> Simulator {
    let model = |id| Model::new(id).first_token_ms(1).interval_ms(0).prefix_cache().price(3.0, 0.3, 15.0);
    let models = vec![
        model("a").refuses_tool_results(),
        model("b"),
        model("c").cache(Cache::None).prefill_ms(0.15).price(9.0, 0.9, 45.0),
    ];
    Simulator::options().record().start(models).unwrap()
}

#[test]
fn a_million_tokens_may_be_written_as_1m() {
    let home = Home::new();
    for command in ["agent --provider demo --estimate", "checkup --provider demo --preview"] {
        let [short, long] = ["1m", "1000k"].map(|size| tokenpace(&home, &format!("{command} --context {size}")));
        assert_eq!(short.exits(0).out, long.exits(0).out);
    }
    let too_long = tokenpace(&home, "load --provider demo --model quick --context 1k,1m,2M").exits(2).err;
    assert!(too_long.contains("A prompt's length"), "{too_long}");
}

#[test]
fn a_race_gives_the_contracts_json_and_every_report() {
    let (home, server) = (Home::new(), lab());
    tokenpace(&home, &format!("providers add --name lab --url {}", server.url())).exits(0);
    let race = tokenpace(&home, &format!("agent --provider lab --all {SHORT} --json -o race.md --csv")).exits(0).json();
    assert!(race["primary"] == "lab/b" && race["decided"].is_boolean(), "{race:#}");
    assert_eq!(each(&race["models"], "works"), [false, true, true]);
    let problems = [json!(["tool_result_refused"]), json!([]), json!(["cache_unused"])];
    assert_eq!(each(&race["models"], "problems"), problems.each_ref());
    let best = &race["models"][1];
    for field in ["task_s", "cost_per_task", "cold_ttft_ms", "warm_ttft_ms", "cached_share", "valid_call_share"] {
        assert!(best[field].as_f64() > Some(0.0), "{field} in {best:#}");
    }
    assert!((best["cost_per_task"].as_f64().unwrap() / server.bill("b") - 1.0).abs() < 0.01);
    assert_eq!(race["models"][0]["task_s"], Value::Null);

    let (markdown, csv) = (read(&home, "race.md"), read(&home, "race.csv"));
    assert!(markdown.contains("Use b") && markdown.contains("refuses tool results"), "{markdown}");
    assert!(csv.starts_with("provider,model,task,step,call,") && csv.lines().count() == 8, "{csv}");
    assert_eq!(tokenpace(&home, "show --json").json(), race);
    assert!(tokenpace(&home, "history").out.contains("Use b"));
    let html = tokenpace(&home, "show --format html --language zh").out;
    assert!(["建议使用 b", "任务的每一步", "任务耗时与费用"].iter().all(|words| html.contains(words)));
    assert!(tokenpace(&home, "show --format svg").out.contains("A task, step by step"));
    tokenpace(&home, "show -o race.png").exits(0);
    assert!(std::fs::read(home.path().join("race.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn an_estimate_or_a_wrong_call_sends_nothing_and_no_working_model_exits_with_1() {
    let (home, server) = (Home::new(), lab());
    let agent = |flags: &str| tokenpace(&home, &format!("agent --url {} {flags}", server.url()));
    assert!(agent("--model b --estimate").exits(0).out.contains("with no cache"));
    for (flags, words) in [("--context lots", "20k"), ("--context 5", "from 1500"), ("--hour-worth -1", "An hour")] {
        assert!(agent(&format!("--model b {flags}")).exits(2).err.contains(words), "{flags}");
    }
    assert!(agent("--model unlisted --max-cost 1").exits(2).err.contains("needs the price"));
    assert!(server.generations().is_empty());

    let said = agent(&format!("--model a {SHORT}")).exits(1);
    assert!(said.out.contains("a does not work for an agent. It refuses tool results"), "{}", said.out);
    let capped = agent("--model b --context 4k --max-cost 0.1");
    assert!(server.bill("b") <= 0.1 && capped.out.contains("spending cap"), "{}", capped.out);
}
