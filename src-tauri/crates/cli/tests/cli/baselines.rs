//! `--baseline`, pins, and two stored runs. A loaded computer only adds delays, so the steps are huge.

use crate::{Said, each, read, tokenpace};
use tokenpace_sim::{Failure, Model, Simulator};
use tokenpace_testkit::Home;

pub fn model(id: &str, first_token_ms: u32) -> Model {
    Model::new(id).first_token_ms(first_token_ms).interval_ms(0).tokens(20)
}

fn lab() -> (Home, Simulator) {
    let (home, server) =
        (Home::new(), Simulator::options().record().start(vec![model("a", 20), model("b", 20)]).unwrap());
    tokenpace(&home, &format!("providers add {} --name lab", server.url())).exits(0);
    (home, server)
}

fn test(home: &Home, flags: &str) -> Said {
    tokenpace(home, &format!("--provider lab --stream-only {flags}"))
}

#[test]
fn a_slower_test_fails_against_a_pin_and_against_a_file() {
    let (home, server) = lab();
    let id = test(&home, "--model a --iterations 10 -o base.json --json").exits(0).json()["id"].take();
    assert_eq!(tokenpace(&home, "history pin latest --json").json()["pinned"], id);
    test(&home, "--model b --iterations 2").exits(0);
    tokenpace(&home, "history pin latest").exits(0);

    let one_round = test(&home, "--model a --iterations 1 --baseline pinned --margin 1000").exits(0);
    assert!(one_round.out.contains("Too few rounds") && one_round.out.contains("(--iterations "), "{}", one_round.out);
    server.set_model(model("a", 700));
    let slower = test(&home, "--model a --iterations 5 --baseline pinned -o report.md --json").exits(1);
    let gate = &slower.json()["baseline"];
    assert_eq!((&gate["id"], &gate["passed"], &gate["figures"][0]["outcome"]), (&id, &false.into(), &"worse".into()));
    assert!(slower.err.contains("a: first answer from") && read(&home, "report.md").contains("Against the baseline"));

    assert_eq!(tokenpace(&home, "history compare base.json --json").exits(1).json()["baseline"], *gate);
    tokenpace(&home, "show latest -o slow.json").exits(0);
    let elsewhere = Home::new();
    for file in ["base.json", "slow.json"] {
        elsewhere.write(file, format!("\u{feff}{}", read(&home, file).replace('\n', "\r\n")));
    }
    assert_eq!(
        tokenpace(&elsewhere, "history compare slow.json base.json --json").json()["baseline"]["figures"][0]["outcome"],
        "within"
    );
}

#[test]
fn a_model_that_no_longer_answers_fails_the_gate() {
    let (home, server) = lab();
    test(&home, "--models a,b --iterations 1").exits(0);
    server.remove_model("b");
    assert!(test(&home, "--models a,b --iterations 1 --baseline latest").exits(1).err.contains("b: no answer now"));
}

#[test]
fn a_failed_gate_is_the_verdict() {
    let (home, _server) = lab();
    let full = |flags: &str| tokenpace(&home, &format!("--provider lab --iterations 1 {flags}"));
    let advice = |said: Said| said.out.lines().any(|line| line.starts_with("Use ") || line.starts_with("A grade says"));
    full("--all -o base.json").exits(0);
    assert!(advice(full("--model a --baseline base.json --allow-missing").exits(0)));
    assert!(!advice(full("--model a --baseline base.json").exits(1)));
}

#[test]
fn a_missing_model_fails_the_gate_and_a_new_one_does_not() {
    let (home, server) = lab();
    test(&home, "--all --iterations 1 -o base.json").exits(0);
    server.set_model(model("c", 20));
    let again = |flags: &str| test(&home, &format!("--iterations 1 --baseline base.json {flags}"));
    assert!(again("--all").exits(0).out.contains("The baseline has no timings of c."));
    server.remove_model("b");
    let lacking = again("--all --json").exits(1);
    assert!(lacking.err.contains("lacks what the baseline has: b.") && lacking.err.contains("--allow-missing"));
    let gate = &lacking.json()["baseline"];
    assert!(gate["passed"] == false && gate["missing_models"][0] == "b", "{gate}");
    tokenpace(&home, "history compare base.json").exits(1);
    tokenpace(&home, "history compare base.json --allow-missing").exits(0);
    again("--model a --allow-missing").exits(0);
}

#[test]
fn a_missing_figure_fails_the_gate() {
    let (home, _server) = lab();
    let mut run = test(&home, "--model a --iterations 1 --json").exits(0).json();
    for (id, speed) in [("streamed", Some(50.0)), ("buffered", None)] {
        run["id"] = id.into();
        run["models"][0]["samples"][1]["decode_tokens_per_s"] = speed.into();
        run["models"][0]["samples"][1]["flags"] = serde_json::json!([]);
        home.write(&format!("{id}.json"), run.to_string());
    }
    let said = tokenpace(&home, "history compare streamed.json buffered.json").exits(1);
    assert!(said.out.contains("lacks what the baseline has: a (decode speed)."), "{}", said.out);
    tokenpace(&home, "history compare streamed.json buffered.json --allow-missing").exits(0);
}

#[test]
fn a_model_that_fails_most_requests_fails_the_gate() {
    let (home, server) = lab();
    test(&home, "--model a --iterations 6").exits(0);
    server.set_model(model("a", 20).fail_when(|number, _| (number % 4 != 1).then_some(Failure::Status(500))));
    assert!(
        test(&home, "--model a --iterations 6 --baseline latest").exits(1).err.contains("a: no answer now to most")
    );
}

#[test]
fn a_baseline_that_cannot_serve_is_refused_before_any_request() {
    let (home, server) = lab();
    test(&home, "--model a --iterations 1").exits(0);
    home.write("other.json", "{}");
    let sent = server.generations().len();
    for (flags, cause) in [
        ("--baseline pinned", "No run is pinned"),
        ("--baseline latest --max-tokens 9", "differ in the cap"),
        ("--baseline latest --prompt hi", "differ in the prompt"),
        ("--baseline missing.json", "cannot be read"),
        ("--baseline other.json", "not a run's JSON"),
        ("--baseline latest --margin 0.2", "percentage"),
        ("--margin 30", "--baseline"),
    ] {
        let refused = test(&home, &format!("--model a {flags}")).exits(2);
        assert!(refused.err.contains(cause), "{}", refused.err);
    }
    assert!(tokenpace(&home, "load --models lab/a --baseline latest").exits(2).err.contains("a sweep"));
    assert!(tokenpace(&home, "--models demo/quick --baseline latest").exits(2).err.contains("simulated"));
    assert_eq!(server.generations().len(), sent);
}

#[test]
fn a_sweep_is_compared_level_by_level() {
    let (home, server) = lab();
    tokenpace(&home, "load --models lab/a --concurrency 1,10 --requests 10 -o base.json").exits(0);
    tokenpace(&home, "load --models lab/a --concurrency 3 --baseline base.json").exits(2);
    server.set_model(model("a", 1500));
    let run = tokenpace(&home, "load --models lab/a --concurrency 10 --requests 10 --baseline base.json --json")
        .exits(1)
        .json();
    let figures = &run["baseline"]["figures"];
    assert!(each(figures, "level").iter().all(|level| **level == 10.0));
    assert_eq!([&figures[0]["figure"], &figures[0]["outcome"]], ["ttft_ms", "worse"]);
}

#[test]
fn a_race_is_held_to_its_tasks_time() {
    let (home, server) = lab();
    let race = |flags: &str| tokenpace(&home, &format!("agent --models lab/a --context 2k --tasks 5 --json {flags}"));
    let before = race("--steps 2 -o base.json").exits(0).json();
    assert!(race("--steps 3 --baseline base.json").exits(2).err.contains("the number of steps"));
    server.set_model(model("a", 700));
    let figure = race("--steps 2 --baseline base.json").exits(1).json()["baseline"]["figures"][0].take();
    assert_eq!([&figure["figure"], &figure["outcome"]], ["task_ms", "worse"]);
    assert_eq!(figure["before"].as_f64(), before["models"][0]["task_s"].as_f64().map(|seconds| seconds * 1e3));
    assert_eq!(tokenpace(&home, "history compare base.json --json").exits(1).json()["baseline"]["figures"][0], figure);
}

#[test]
fn a_run_of_the_first_release_serves_as_a_file() {
    let home = Home::new();
    home.write("old.jsonl", include_bytes!("../released/0.1.0.jsonl"));
    let line: serde_json::Value = serde_json::from_str(read(&home, "old.jsonl").lines().nth(1).unwrap()).unwrap();
    let mut run = tokenpace_core::plain_json(&line["run"]);
    home.write("old.json", run.to_string());
    run["id"] = "another".into();
    home.write("same.json", run.to_string());
    let gate = tokenpace(&home, "history compare old.json same.json --json").exits(0).json();
    assert_eq!(gate["baseline"]["figures"][0]["ratio"], 1.0);
}
