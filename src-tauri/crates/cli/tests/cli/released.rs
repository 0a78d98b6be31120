//! What was stored with a release must open whole in every later one.
//! `tests/released` holds each release's database, and what that release read from it.

use crate::tokenpace;
use serde_json::{Map, Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use tokenpace_core::{Core, plain_json};
use tokenpace_sim::{Failure, Model, Simulator};
use tokenpace_testkit::Home;

/// Worded anew on reading, or dependent on the day.
const UNSTORED: [&str; 3] = ["advice", "today", "spend_today"];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

fn read_all(home: &Home) -> Value {
    let mut read = Map::new();
    for list in ["history", "providers", "monitor list", "suites", "prices", "route weights"] {
        read.insert(list.into(), tokenpace(home, &format!("{list} --json")).exits(0).json());
    }
    let core = Core::open_at(&home.data()).unwrap();
    read.insert("draft".into(), json!(core.draft_of("lab").unwrap()));
    for outline in core.runs(u32::MAX).unwrap() {
        let run = core.run(&outline.id).unwrap();
        let last_samples = run.models.iter().filter_map(|model| model.samples.last());
        let replies: Vec<_> = last_samples.map(|sample| core.sample_detail(sample.id).unwrap()).collect();
        assert!(tokenpace(home, &format!("show {} --format html", run.id)).exits(0).out.contains("</html>"));
        read.insert(outline.id, json!({ "run": plain_json(&run), "replies": replies }));
    }
    read.into()
}

/// A later release may add fields, but not lose or change any.
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match then {
        Value::Object(fields) => {
            for (name, then) in fields.iter().filter(|(name, _)| !UNSTORED.contains(&name.as_str())) {
                assert_holds(&now[name], then, &format!("{place}/{name}"));
            }
        }
        Value::Array(items) => {
            assert!(now.as_array().is_some_and(|now| now.len() >= items.len()), "{place}: {now}");
            items.iter().enumerate().for_each(|(at, then)| assert_holds(&now[at], then, &format!("{place}/{at}")));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn every_released_database_opens_whole() {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let databases: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "db")).collect();
    assert!(!databases.is_empty());
    for database in databases {
        let home = Home::new();
        fs::create_dir_all(home.data()).unwrap();
        fs::write(home.data().join("tokenpace.db"), fs::read(&database).unwrap()).unwrap();
        let then: Value = serde_json::from_slice(&fs::read(database.with_extension("json")).unwrap()).unwrap();
        assert_holds(&read_all(&home), &then, &database.display().to_string());
    }
}

#[test]
#[ignore = "makes the fixture of a new release"]
fn record_this_release() {
    let model = |id| Model::new(id).tokens(12).interval_ms(4);
    let models = vec![model("a"), model("b").first_token_ms(90), model("flaky").fail_every(2, Failure::Cut)];
    let server = Simulator::start(models).unwrap();
    let home = Home::new();
    home.write("cases.csv", "prompt,expected\nReply with one word: ready.,ready\n夏天的草地？,草\n");
    let commands = [
        &format!("providers add --name Lab --url {} -H X-Title:mine --field top_k=3 --parallel 2", server.url()),
        "prices set --model lab/a --input 0.25 --output 2",
        "route weights voice ttfa_ms=60 outcome=40",
        "--provider lab --all --iterations 1",
        "compare --provider lab --models a,b --max-rounds 2",
        "load --provider lab --model a --concurrency 1,2 --requests 2",
        "suites add cases.csv",
        "eval --suite cases --provider lab --model a --pin",
        "monitor add --name hourly --provider lab --model a",
        "monitor check hourly",
        "monitor pause hourly",
    ];
    commands.into_iter().for_each(|command| drop(tokenpace(&home, command).exits(0)));

    let database = folder().join(concat!(env!("CARGO_PKG_VERSION"), ".db"));
    fs::create_dir_all(folder()).unwrap();
    // This fails where the file exists: a released fixture is never made again.
    let copy = "VACUUM INTO ?";
    Core::open_at(&home.data()).unwrap().store().read(|it| it.execute(copy, [database.to_str()])).unwrap();
    fs::write(database.with_extension("json"), read_all(&home).to_string()).unwrap();
}
