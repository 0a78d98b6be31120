//! Makes the files of a new release for `released`. A new kind of stored value is added here and read there.

use crate::released::{folder, read_all};
use crate::tokenpace;
use serde_json::{Value, json};
use std::fs;
use tokenpace_base::text;
use tokenpace_core::{Core, ModelRef, Run, RunState};
use tokenpace_sim::{Failure, Model, Script, Simulator};
use tokenpace_testkit::Home;

fn model(id: &str) -> Model {
    Model::new(id).first_token_ms(40).tokens(12).interval_ms(4)
}

fn server() -> Simulator {
    let refusal = json!({ "error": { "message": "Unsupported parameter: stream_options" } });
    let models = vec![
        model("a"),
        model("b")
            .first_token_ms(90)
            .reasoning(4)
            .script(move |number, _| (number == 1).then(|| Script::json(400, &refusal))),
        model("flaky").fail_every(2, Failure::Cut),
        model("unpaid").fail_every(1, Failure::Status(402)),
    ];
    let cost = json!({ "input": 1, "output": 4, "cache_read": 0.1, "tiers": [{ "tier": { "size": 9000 }, "input": 2, "output": 8 }] });
    let catalogue = json!({ "openai": { "models": { "listed": { "cost": cost, "limit": { "context": 32000 } } } } });
    Simulator::options().other_paths(move |_| Script::json(200, &catalogue)).start(models).unwrap()
}

fn run_all(home: &Home, commands: &[&str]) {
    commands.iter().for_each(|command| drop(tokenpace(home, command).exits(0)));
}

fn call(core: &Core, name: &str, arguments: Value) -> Value {
    json!(tokenpace_api::call(core, name, arguments).unwrap())
}

/// One monitor sees a slowdown, and the other an outage and spent quota. Neither can reach its webhook.
fn record_monitors(home: &Home, core: &Core, server: &Simulator) {
    run_all(
        home,
        &["monitor add --name hourly --provider lab --model a --max-cost 1 --webhook-env UNSET --desktop false"],
    );
    for check in 0..16 {
        server.set_model(model("a").first_token_ms(if check < 12 { 40 } else { 400 }));
        run_all(home, &["monitor check hourly"]);
    }
    server.set_model(model("a"));
    let models = ["gone", "unpaid"].map(|id| ModelRef::new("lab", id));
    let spec = json!({ "name": "troubled", "models": models, "desktop_alerts": false });
    let webhook = json!({ "kind": "url", "url": server.url(), "keep_in": "memory" });
    call(core, "save_monitor", json!({ "draft": { "spec": spec, "webhook": webhook }, "agreed": false }));
    tokenpace(home, "monitor check troubled").exits(1);
    run_all(home, &["monitor pause hourly", "monitor pause troubled"]);
}

fn record_what_the_window_stores(core: &Core, server: &Simulator) {
    let url = format!("{}?tenant=ours", server.url());
    let secret = json!({ "name": "Keyed", "url": url, "key": "sk-never-stored", "keep_in": "memory" });
    call(core, "save_provider", json!({ "draft": secret, "agreed": false }));
    let sets = json!([{ "name": "mine", "models": [ModelRef::new("lab", "a")] }]);
    call(core, "set_setting", json!({ "name": "sets", "value": sets }));
    call(core, "set_audit_switch", json!({ "on": false, "port": 7000 }));
    call(core, "set_run_note", json!({ "run": "latest", "note": "午餐" }));

    let copy = |id: &str| Run { id: id.into(), ..core.run("latest").unwrap() };
    let broken =
        Run { state: RunState::Interrupted, error: Some(text!("It broke.", "中断了。")), ..copy("broken") };
    let deleted = copy("deleted");
    core.store().write(|store| store.insert_run(&deleted)).unwrap();
    call(core, "delete_runs", json!({ "ids": ["deleted"] }));
    // Last, so that it still waits for the index.
    core.store().write(|store| store.insert_run(&broken)).unwrap();
}

fn assert_no_table_is_empty(core: &Core) {
    let empty = core.store().read(|store| {
        let mut tables = store.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
        let mut tables: Vec<String> = tables.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        tables.retain(|table| !store.prepare(&format!("SELECT 1 FROM {table}")).unwrap().exists([]).unwrap());
        Ok(tables)
    });
    assert_eq!(empty.unwrap(), [""; 0]);
}

#[test]
#[ignore = "makes the fixture of a new release"]
fn record_this_release() {
    let database = folder().join(concat!(env!("CARGO_PKG_VERSION"), ".db"));
    assert!(!database.exists(), "a released fixture is never made again");
    let (server, mut home, office) = (server(), Home::new(), Home::new());
    let (url, exported) = (server.url(), database.with_extension("jsonl"));
    let export = format!("'{}'", exported.display());
    run_all(
        &office,
        &[&format!("--url {url} --model a --iterations 1"), &format!("export {export} --location office")],
    );
    // An import refuses runs from the future, which these would be on a computer whose clock is behind.
    let this_year = jiff::Timestamp::now().strftime("_at\":\"%Y").to_string();
    fs::write(&exported, fs::read_to_string(&exported).unwrap().replace(&this_year, "_at\":\"2024")).unwrap();

    home.set("TOKENPACE_CATALOGUE_URL", format!("{url}/catalogue.json"));
    home.write(
        "cases.csv",
        "prompt,expected,check,system\nReply with one word: ready.,ready,equals,Be brief.\n夏天的草地？,草,regex\n",
    );
    run_all(
        &home,
        &[
            &format!("providers add vllm --name Lab --url {url} -H X-Title:mine --field top_k=3 --parallel 2"),
            &format!("import {export}"),
            "prices fetch",
            "prices set --model lab/a --input 0.25 --output 2",
            "route weights voice ttfa_ms=60 outcome=40",
            "--provider lab --all --iterations 1",
            "--provider demo --model quick --effort low --prompt Hello --max-tokens 8 --iterations 1 --stream-only",
            "compare --provider lab --models a,b --max-rounds 2",
            "load --provider lab --model a --concurrency 1,2 --requests 2 --target-ttft 5",
            "load --provider demo --model honest --agents 1,2 --context 2k --steps 2",
            "agent --provider demo --model honest --context 2k --steps 2 --tasks 1",
            "checkup --provider demo --model vendor",
            "suites add cases.csv",
            "eval --suite cases --provider lab --model a --pin",
            "eval --suite cases --provider lab --model b",
            "export here.jsonl --location home",
        ],
    );
    let core = Core::open_at(&home.data()).unwrap();
    record_monitors(&home, &core, &server);
    // Neither gets past its first case, which keeps their long prompts' replies out of the file.
    tokenpace(&home, "eval --provider lab --model unpaid --seed 7").exits(1);
    tokenpace_api::routing::check_for_agent(&core, &ModelRef::new("lab", "unpaid"), &Default::default()).unwrap();
    run_all(&home, &["--provider lab --model a --ping-only"]);
    record_what_the_window_stores(&core, &server);

    assert_no_table_is_empty(&core);
    // It cannot be done within a transaction.
    core.store().read(|db| db.execute_batch(&format!("COMMIT; VACUUM INTO '{}'; BEGIN", database.display()))).unwrap();
    fs::write(database.with_extension("json"), read_all(&home).to_string()).unwrap();
}
