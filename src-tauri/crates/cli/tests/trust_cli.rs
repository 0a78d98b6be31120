//! What users trust Tokenpace with: their keys and their history.
#![cfg(target_os = "linux")]

use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;
use tokenpace_core::{Core, RunState};
use tokenpace_sim::{Model, Script, Simulator};
use tokenpace_testkit::{Home, Keyring, KeyringState, announce_skip, wait_until};

const TOKENPACE: &str = env!("CARGO_BIN_EXE_tokenpace");

fn tokenpace(home: &Home, arguments: &str) -> Command {
    let mut command = home.command(TOKENPACE);
    command.args(arguments.split(' '));
    command
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

fn instant_model(id: &str) -> Model {
    Model::new(id).first_token_ms(0).interval_ms(0).tokens(2)
}

fn files_holding(folder: &Path, needle: &str) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| match fs::read(&path) {
            _ if path.is_dir() => files_holding(&path, needle),
            Ok(bytes) if String::from_utf8_lossy(&bytes).contains(needle) => vec![path.display().to_string()],
            _ => Vec::new(),
        })
        .collect()
}

#[test]
fn no_secret_reaches_any_output_or_file_though_the_server_echoes_all() {
    let echo = |request: &tokenpace_sim::Request| format!("{} {:?}", request.path, request.headers);
    let models = vec![
        Model::new("answers").reply(move |request| echo(request)),
        Model::new("refuses").script(move |_, request| {
            Script::json(401, &json!({"error": echo(request)})).header("x-echo", echo(request))
        }),
        Model::new("breaks")
            .script(move |_, request| Script::sse().data(0, json!({"error": {"message": echo(request)}}))),
    ];
    let server = Simulator::options().record().start(models).unwrap();
    let home = Home::new();
    let Some(_keyring) = Keyring::start(&home, KeyringState::Unlocked) else { return };
    let url = format!("{}/v1?token=SECRET-in-url", server.url());
    let mut add = tokenpace(
        &home,
        &format!("providers add --name mine --url {url} --ask-key --secret-header x-team:SECRET-in-header"),
    );
    let mut adding = add.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    adding.stdin.take().unwrap().write_all(b"SECRET-in-keyring\n").unwrap();
    let mut said = printed(&adding.wait_with_output().unwrap());

    let commands = [
        format!("--url {url} --key SECRET-in-flag --models answers,refuses,breaks --iterations 1 --csv"),
        format!("--url {url} --key SECRET-in-flag --models answers --iterations 1 --json"),
        format!("load --url {url} --key SECRET-in-flag --models breaks --concurrency 2 --requests 2 --json"),
        format!("models --url {url} --key SECRET-in-flag"),
        "--provider mine --all --iterations 1 --json".into(),
        "show latest --output report.html".into(),
        "show latest --output report.svg".into(),
        "providers test mine --model answers --raw".into(),
        "providers test mine --model refuses --json".into(),
        "providers test mine --model breaks --curl".into(),
        "providers --json".into(),
        "keys".into(),
        "audit --json".into(),
        "history".into(),
        "export history.jsonl --location here".into(),
    ];
    for command in commands {
        let output = tokenpace(&home, &command).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{command}: {}", printed(&output));
        said += &printed(&output);
    }
    let received = format!("{:?}", server.requests().iter().map(|request| echo(request)).collect::<Vec<_>>());
    for place in ["url", "header", "keyring", "flag"] {
        assert!(received.contains(&format!("SECRET-in-{place}")), "{place}: {said}");
    }
    assert!(!said.contains("SECRET"), "{said}");
    assert_eq!(files_holding(home.path(), "SECRET"), [""; 0]);
    assert!(!files_holding(home.path(), "********").is_empty());
}

#[test]
fn killing_it_at_200_random_moments_loses_no_finished_sample() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(2027);
    let mut interrupted = 0;
    for kill in 0..200 {
        let model = format!("m{kill}");
        let server = Simulator::options().record().start(vec![instant_model(&model)]).unwrap();
        let mut command = tokenpace(&home, &format!("--url {} --model {model} --iterations 1000 --json", server.url()));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // A quarter of the kills fall in the start-up, the first of them while the database is being made.
        if kill % 4 != 0 {
            wait_until("the first request", || !server.generations().is_empty());
        }
        std::thread::sleep(Duration::from_micros(random.u64(..30_000)));
        child.kill().unwrap();
        child.wait().unwrap();

        // Each request leaves only once the one before it has finished.
        let finished = server.generations().len().saturating_sub(1);
        let core = Core::open_at(&home.data()).unwrap();
        match core.run("latest").ok().filter(|run| run.models[0].target.model == model) {
            Some(run) => {
                assert_eq!(run.state, RunState::Interrupted);
                let samples = &run.models[0].samples;
                assert!(samples.len() >= finished, "kill {kill}: {} of {finished} samples", samples.len());
                assert!(samples.iter().all(|sample| !core.sample_detail(sample.id).unwrap().reply.chunks.is_empty()));
                interrupted += 1;
            }
            None => assert!(server.generations().is_empty(), "kill {kill} lost its run"),
        }
    }
    let core = Core::open_at(&home.data()).unwrap();
    assert!(interrupted >= 150 && core.runs(1000).unwrap().len() == interrupted);
    let check = core
        .store()
        .read(|connection| connection.pragma_query_value(None, "integrity_check", |row| row.get::<_, String>(0)));
    assert_eq!(check.unwrap(), "ok");
}

/// Runs a script in a mount namespace of its own, where `TOKENPACE_HOME` is a 2 MiB disk.
fn on_small_disk(home: &Home, url: &str, script: &str) -> Option<String> {
    fs::create_dir_all(home.data()).unwrap();
    let run = format!("run() {{ \"$0\" --url {url} --model m --json --iterations \"$1\" >\"$2\"; echo \"exit $?\"; }}");
    let script = format!("mount -t tmpfs -o size=2m small \"$TOKENPACE_HOME\" || exit 77; {run}; {script}");
    let output =
        home.command("unshare").args(["--map-root-user", "--mount", "sh", "-c", &script, TOKENPACE]).output().ok();
    let said = output.as_ref().map(printed).filter(|said| said.contains("exit 0"));
    said.or_else(|| {
        announce_skip(&format!("no mount namespace may be made here: {output:?}"));
        assert!(output.is_none_or(|output| !printed(&output).contains("exit ")));
        None
    })
}

fn json_file(home: &Home, name: &str) -> Value {
    serde_json::from_slice(&fs::read(home.path().join(name)).unwrap()).unwrap()
}

#[test]
fn a_full_disk_says_so_and_destroys_nothing() {
    let (home, server) = (Home::new(), Simulator::start(vec![instant_model("m")]).unwrap());
    let script = r#"run 1 first.json; run 1000 second.json
        mount -o remount,size=50m "$TOKENPACE_HOME"; "$0" history --json >history.json
        "$0" show "$(sed -n 's/^  "id": "\(.*\)",$/\1/p' first.json)" --json >first-again.json"#;
    let Some(said) = on_small_disk(&home, &server.url(), script) else { return };
    assert!(said.contains("free some space") && said.contains("exit 1"), "{said}");
    assert!(
        json_file(&home, "second.json")["models"][0]["samples"].as_array().unwrap().len() > 1,
        "what was measured is still printed"
    );
    assert_eq!(json_file(&home, "history.json")["runs"][0]["state"], "interrupted");
    assert_eq!(json_file(&home, "first-again.json"), json_file(&home, "first.json"));
}

#[test]
fn a_read_only_folder_says_so_and_spends_no_request() {
    let (home, server) = (Home::new(), Simulator::options().record().start(vec![instant_model("m")]).unwrap());
    let script = r#"run 1 first.json; mount -o remount,ro "$TOKENPACE_HOME"; run 1 second.json
        mount -o remount,rw "$TOKENPACE_HOME"; "$0" show latest --json >first-again.json"#;
    let Some(said) = on_small_disk(&home, &server.url(), script) else { return };
    assert!(said.contains("cannot write to") && said.contains("exit 1"), "{said}");
    assert_eq!(server.generations().len(), 3);
    assert_eq!(json_file(&home, "first-again.json"), json_file(&home, "first.json"));
}

#[test]
fn hostile_bodies_end_under_a_cap_on_memory() {
    let word = json!({"choices": [{"delta": {"content": "word ".repeat(1000)}}]});
    let nested = format!("{{\"error\": {}", "[".repeat(4 << 20));
    let wide = format!("{{\"choices\": [{}{{}}]}}", "{},".repeat(2 << 20));
    let cases = [
        ("endless-line", Script::sse().send(0, "data: ").repeat(0, "x".repeat(1 << 16)), "api_error"),
        ("endless-comments", Script::sse().repeat(0, format!(":{}\n", "x".repeat(1 << 20))), "api_error"),
        ("endless-text", Script::sse().repeat(0, format!("data: {word}\n\n")), "ok"),
        ("a-byte-a-second", Script::sse().repeat(1000, "d"), "timeout"),
        ("nested", Script::sse().data(0, nested), "api_error"),
        ("wide", Script::sse().data(0, wide), "stream_cut"),
    ];
    for (name, script, status) in cases {
        let server = Simulator::start(vec![Model::new("m").script(move |_, _| script.clone())]).unwrap();
        let seconds = if status == "timeout" { 3 } else { 300 };
        let run = format!(
            "ulimit -d 262144; exec \"$0\" --url {} --model m --ping-only --timeout {seconds} --json",
            server.url()
        );
        let output = Home::new().command("sh").args(["-c", &run, TOKENPACE]).output().unwrap();
        let run: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{name}: {}", printed(&output)));
        assert_eq!(run["models"][0]["samples"][0]["status"], status, "{name}");
    }
}

#[test]
fn no_file_is_written_over_the_database() {
    let (home, server) = (Home::new(), Simulator::start(vec![instant_model("m")]).unwrap());
    let run = format!("--url {} --model m --ping-only", server.url());
    assert!(tokenpace(&home, &run).output().unwrap().status.success());
    std::os::unix::fs::symlink(home.data().join("tokenpace.db"), home.path().join("link.md")).unwrap();
    for command in [&format!("{run} --output"), "show latest --output", "export --location here"] {
        let output = tokenpace(&home, &format!("{command} link.md")).output().unwrap();
        assert!(output.status.code() == Some(2) && printed(&output).contains("own database"), "{}", printed(&output));
    }
    assert_eq!(Core::open_at(&home.data()).unwrap().runs(9).unwrap().len(), 1);
}
