use serde_json::{Value, json};
use std::process::Output;
use tokenpace_sim::{Failure, Model, Script, Simulator};
use tokenpace_testkit::Home;

fn tokenpace(home: &Home, arguments: &str) -> Output {
    home.command(env!("CARGO_BIN_EXE_tokenpace")).args(arguments.split(' ')).output().unwrap()
}

#[track_caller]
fn json_of(output: Output, status: i32) -> Value {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Doubles the number that ends the prompt, but gets those below `wrong_below` wrong.
fn doubler(wrong_below: u32) -> Model {
    Model::new("m").first_token_ms(0).reply(move |request| {
        let number: u32 = request.prompt.rsplit(' ').next().unwrap().parse().unwrap_or(0);
        format!("That makes **{}**.", 2 * number + u32::from(number < wrong_below))
    })
}

fn home_with_suite() -> Home {
    let home = Home::new();
    let rows: String = (0..10).map(|number| format!("Double {number};{}\r\n", 2 * number)).collect();
    home.write("sums.csv", format!("\u{feff}Sums\r\n\r\nPrompt;Expected\r\n{rows}"));
    home
}

#[test]
fn eval_exits_1_on_a_real_drop_and_not_on_chance() {
    let (home, server) = (home_with_suite(), Simulator::start(vec![doubler(1).fail_every(10, Failure::Cut)]).unwrap());
    let eval = |more: &str| tokenpace(&home, &format!("eval --url {} --model m {more}", server.url()));
    assert_eq!(eval("--suite sums.csv --baseline pinned").status.code(), Some(2));

    let first = json_of(eval("--suite sums.csv --pin --json"), 0);
    let cases = first["models"][0]["cases"].as_array().unwrap();
    assert_eq!(cases[3]["prompt"], "Double 3");
    assert_eq!(
        [&cases[0]["passed"], &cases[3]["passed"], &cases[9]["passed"]],
        [&json!(false), &json!(true), &Value::Null]
    );
    assert_eq!(first["models"][0]["cost"], Value::Null);
    let id = first["id"].as_str().unwrap();
    assert_eq!(json_of(tokenpace(&home, &format!("show {id} --json")), 0), first);

    server.set_model(doubler(3));
    let noise = json_of(eval(&format!("--baseline {id} --json")), 0);
    assert_eq!(noise["models"][0]["change"]["shift"], "within_chance");

    server.set_model(doubler(8));
    let drop = eval("--suite sums.csv --baseline pinned --pin --output drop.html");
    let printed = String::from_utf8_lossy(&drop.stdout);
    assert_eq!(drop.status.code(), Some(1));
    assert!(printed.contains("A real drop") && printed.contains("Before: “That makes **2**.”"), "{printed}");
    assert!(std::fs::read_to_string(home.path().join("drop.html")).unwrap().contains("did worse than the baseline"));
    assert_eq!(json_of(eval("--suite sums.csv --json"), 0)["baseline"], id);
}

#[test]
fn a_bad_row_or_a_preview_sends_no_prompt() {
    let (home, server) = (home_with_suite(), Simulator::options().record().start(vec![doubler(0)]).unwrap());
    home.write("bad.tsv", "prompt\texpected\tcheck\nfine\t1\t\nbroken\t(\tregex\n");
    let refused = tokenpace(&home, &format!("eval --url {} --model m --suite bad.tsv", server.url()));
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("Line 3: The regular expression"));
    let preview = json_of(tokenpace(&home, &format!("eval --url {} --model m --preview --json", server.url())), 0);
    assert_eq!((preview["cases"].as_array().unwrap().len(), &preview["estimate"]["likely"]), (40, &Value::Null));
    assert!(server.generations().is_empty());
}

#[test]
fn a_saved_suite_drives_a_speed_test_whose_spend_is_reported() {
    let (home, server) = (home_with_suite(), Simulator::options().record().start(vec![doubler(0)]).unwrap());
    json_of(tokenpace(&home, "suites add sums.csv --json"), 0);
    assert_eq!(tokenpace(&home, "suites add sums.csv").status.code(), Some(2));
    assert_eq!(json_of(tokenpace(&home, "suites --json"), 0), json!({"suites": [{"name": "sums", "cases": 10}]}));

    let model = format!("--url {} --model m --json", server.url());
    json_of(tokenpace(&home, &format!("prices set --input 0 --output 1000000 {model}")), 0);
    let run = json_of(tokenpace(&home, &format!("run --prompts sums --stream-only --no-warmup {model}")), 0);
    let sent = server.generations();
    assert!(sent.len() == 10 && sent[9].prompt.ends_with("Double 9"));
    let tokens: usize = sent.iter().map(|record| record.tokens).sum();
    assert_eq!(run["cost"].as_f64(), Some(tokens as f64));
    let report = std::fs::read_to_string(home.path().join("throughput-report.md")).unwrap();
    assert!(report.contains("Spent") && report.contains(&format!("{tokens}.0")), "{report}");
}

#[test]
fn the_catalogue_is_contacted_only_when_asked() {
    let catalogue = json!({"openai": {"models": {"m": {"cost": {"input": 1, "output": 4}}}}});
    let server =
        Simulator::options().record().other_paths(move |_| Script::json(200, &catalogue)).start(Vec::new()).unwrap();
    let mut home = Home::new();
    home.set("TOKENPACE_CATALOGUE_URL", format!("{}/api.json", server.url()));
    json_of(tokenpace(&home, "eval --provider demo --model quick --preview --json"), 0);
    assert_eq!(json_of(tokenpace(&home, "prices --json"), 0)["catalogue"], Value::Null);
    assert!(server.requests().is_empty());
    assert_eq!(json_of(tokenpace(&home, "prices fetch --json"), 0)["priced_models"], 1);
    assert_eq!(json_of(tokenpace(&home, "prices --json"), 0)["catalogue"]["priced_models"], 1);
    assert_eq!(server.requests().len(), 1);
}
