//! What was stored with a release must open whole in every later one.
//! `tests/released` holds each release's database, what that release read from it, and a history that it exported.

use crate::tokenpace;
use jiff::tz::TimeZone;
use serde_json::{Map, Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use tokenpace_core::{Core, RunKind, plain_json};
use tokenpace_history::{Figure, Filter, changes, trend};
use tokenpace_measure::{Metric, Quirks};
use tokenpace_monitor::Watch;
use tokenpace_testkit::Home;

/// Worded anew on reading, or dependent on the day.
const UNSTORED: [&str; 6] = ["advice", "line", "missed", "sentence", "today", "spend_today"];

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

/// Reads every kind of stored value through the code that uses it. It sends no request.
pub fn read_all(home: &Home) -> Value {
    let mut read = Map::new();
    for list in ["history", "providers", "monitor list", "suites", "prices", "route weights"] {
        read.insert(list.into(), tokenpace(home, &format!("{list} --json")).exits(0).json());
    }
    let core = tokenpace_api::open_at(&home.data()).unwrap();
    for (name, arguments) in [
        ("provider_draft", json!({ "id": "lab" })),
        ("known_models", json!({ "provider": "lab" })),
        ("setting", json!({ "name": "sets" })),
        ("own_location", json!({})),
        ("suite", json!({ "name": "cases" })),
        ("quality_runs", json!({})),
        ("monitor_draft", json!({ "id": "hourly" })),
        ("model_prices", json!({ "models": [{ "provider": "openai", "model": "listed" }] })),
    ] {
        read.insert(name.into(), json!(tokenpace_api::call(&core, name, arguments).unwrap()));
    }
    let switch = json!(tokenpace_api::call(&core, "audit_switch", json!({})).unwrap());
    read.insert("audit_port".into(), switch["port"].clone());
    read.insert("quirks".into(), json!(core.store().all::<Quirks>("quirks").unwrap()));
    let watches = format!("monitor-watch-{}", read["monitor_draft"]["id"].as_str().unwrap());
    read.insert("watches".into(), json!(core.store().all::<Watch>(&watches).unwrap()));
    read.insert("index".into(), read_index(&core));
    read.extend(core.runs(u32::MAX).unwrap().into_iter().map(|run| (run.id.clone(), read_run(home, &core, &run.id))));
    // As it is written to the file, where an `f32` has become its digits.
    serde_json::from_str(&Value::from(read).to_string()).unwrap()
}

fn read_run(home: &Home, core: &Core, id: &str) -> Value {
    let run = core.run(id).unwrap();
    let last_samples = run.models.iter().filter_map(|model| model.samples.last());
    let replies: Vec<_> = last_samples.map(|sample| core.sample_detail(sample.id).unwrap()).collect();
    let spend = tokenpace_cost::spend_of_run(core, &run).unwrap().models;
    let has_detail = !matches!(run.kind, RunKind::Test | RunKind::Monitor);
    let findings = has_detail.then(|| tokenpace(home, &format!("show {id} --json")).exits(0).json());
    if run.kind != RunKind::Monitor {
        assert!(tokenpace(home, &format!("show {id} --format html")).exits(0).out.contains("</html>"));
    }
    json!({ "run": plain_json(&run), "replies": replies, "spend": spend, "findings": findings })
}

fn read_index(core: &Core) -> Value {
    let (all, zone) = (Filter::default(), TimeZone::UTC);
    let lines = trend(core, &all, Figure::Metric(Metric::TtftMs), &zone).unwrap().lines.series;
    // The first release drew no line for pings.
    let lines = lines.iter().filter(|line| !line.label.text.en.ends_with("pings"));
    let points = lines.flat_map(|line| &line.points).map(|point| json!([point.x, point.y, point.failures]));
    json!({ "points": points.collect::<Value>(), "changes": changes(core, &all, &zone).unwrap() })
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

        let (elsewhere, export) = (Home::new(), database.with_extension("jsonl"));
        let imported = tokenpace(&elsewhere, &format!("import '{}' --json", export.display())).exits(0).json();
        assert_eq!(imported["added"], 1);
        let run = plain_json(&Core::open_at(&elsewhere.data()).unwrap().run("latest").unwrap());
        assert_eq!(run["location"], "office");
        assert_eq!(
            run["models"][0]["samples"][0]["ttft_ms"],
            then[run["id"].as_str().unwrap()]["run"]["models"][0]["samples"][0]["ttft_ms"]
        );
    }
}
