//! `tokenpace load` and `tokenpace selftest`, as a script would call them.

use serde_json::Value;
use std::process::{Command, Output};
use tokenpace_sim::{Model, Record, Simulator};
use tokenpace_testkit::Home;
#[cfg(unix)]
use {
    std::process::Stdio,
    tokenpace_sim::Failure,
    tokenpace_testkit::{Signal, send_signal, wait_until},
};

const TOKENPACE: &str = env!("CARGO_BIN_EXE_tokenpace");

fn serve(model: Model) -> Simulator {
    Simulator::options().record().start(vec![model.interval_ms(5).tokens(10)]).unwrap()
}

fn load(home: &Home, simulator: &Simulator, flags: &str) -> Command {
    let mut command = home.command(TOKENPACE);
    command.args(["load", "--url", &simulator.url(), "--model", "m"]).args(flags.split_whitespace());
    command
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn a_sweep_gives_its_levels_and_shows_the_same_later() {
    let (home, simulator) = (Home::new(), serve(Model::new("m")));
    let output = load(&home, &simulator, "--concurrency 1,4 --requests 8 --no-warmup --json").output().unwrap();
    let run = json(&output);
    assert!(output.status.success());
    assert_eq!(simulator.generations().len(), 16);
    let level = &run["models"][0]["levels"][1];
    assert_eq!([&level["concurrency"], &level["requests"], &level["errors"]], [4, 8, 0]);
    assert!(level["output_tokens_per_s"].as_f64() > Some(0.0));
    for figure in ["mean", "p50", "p90", "p99"] {
        assert!(level["ttft_ms"][figure].as_f64() >= Some(20.0) && level["latency_ms"][figure].as_f64() >= Some(65.0));
    }

    let show = |flags: &[&str]| {
        home.command(TOKENPACE).args(["show", run["id"].as_str().unwrap()]).args(flags).output().unwrap()
    };
    assert_eq!(json(&show(&["--json"])), run);
    let report = String::from_utf8(show(&[]).stdout).unwrap();
    assert!(report.contains("Throughput ") && report.contains("~ marks a percentile"), "{report}");
}

#[test]
fn every_protocol_can_be_loaded_with_the_users_prompts() {
    let (home, simulator) = (Home::new(), serve(Model::new("m")));
    home.write("prompts.csv", "prompt\nfirst\nsecond\n");
    for protocol in ["chat", "responses", "anthropic", "gemini", "ollama"] {
        let flags = format!("--protocol {protocol} --rate 50 --requests 2 --prompts prompts.csv --no-warmup --json");
        let run = json(&load(&home, &simulator, &flags).output().unwrap());
        assert_eq!(run["models"][0]["levels"][0]["ttft_ms"]["count"], 2, "{protocol}");
    }
    assert_eq!(simulator.generations().iter().filter(|record| record.prompt.ends_with("second")).count(), 5);
}

#[test]
fn a_sweep_of_the_demo_says_that_it_is_simulated() {
    let flags = "load --provider demo --model quick --concurrency 2 --requests 2 --max-tokens 5";
    let output = Home::new().command(TOKENPACE).args(flags.split(' ')).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Simulated"));
}

#[test]
fn the_exit_status_tells_a_missed_target_from_a_wrong_call() {
    let (home, simulator) = (Home::new(), serve(Model::new("m")));
    let status = |flags| load(&home, &simulator, flags).output().unwrap().status.code();
    for wrong in ["--concurrency 0", "--rate 1 --context 1k", "--rate 1 --concurrency 1,2", "--search", "--max-cost=-1"]
    {
        assert_eq!(status(wrong), Some(2), "{wrong}");
    }
    assert!(simulator.generations().is_empty());
    assert_eq!(status("--concurrency 2 --requests 2 --target-ttft 0.001"), Some(1));
    assert_eq!(status("--concurrency 2 --requests 2 --target-ttft 30"), Some(0));
}

#[cfg(unix)]
#[test]
fn it_raises_the_open_file_limit_itself() {
    let (home, simulator) = (Home::new(), serve(Model::new("m").first_token_ms(500)));
    let under = |limit: &str| {
        let flags = "--model m --concurrency 100 --requests 100 --json";
        let script = format!("ulimit {limit} 64; exec \"$0\" load --url {} {flags}", simulator.url());
        home.command("sh").args(["-c", &script, TOKENPACE]).output().unwrap()
    };
    assert_eq!(json(&under("-Sn"))["models"][0]["levels"][0]["ttft_ms"]["count"], 100);
    assert!(String::from_utf8_lossy(&under("-n").stderr).contains("open files"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_measured() {
    let (home, simulator) = (Home::new(), serve(Model::new("m").fail_when(|n, _| (n > 3).then_some(Failure::Hang))));
    let child = load(&home, &simulator, "--no-warmup --json").stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the fourth request", || simulator.generations().len() == 4);
    send_signal(&child, Signal::SIGINT);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(json(&output)["models"][0]["levels"][0]["requests"], 3);
}

#[cfg(unix)]
#[test]
fn a_starved_client_says_that_it_is_the_limit() {
    let (home, simulator) = (Home::new(), serve(Model::new("m").first_token_ms(300)));
    let mut child =
        load(&home, &simulator, "--concurrency 2 --requests 6 --json").stdout(Stdio::piped()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        for (sign, ms) in [(Signal::SIGCONT, 30), (Signal::SIGSTOP, 120), (Signal::SIGCONT, 0)] {
            send_signal(&child, sign);
            std::thread::sleep(std::time::Duration::from_millis(ms));
        }
    }
    let sweep = &json(&child.wait_with_output().unwrap())["models"][0];
    assert_eq!(sweep["levels"][0]["client_limited"], true);
    assert!(sweep["notes"][0].as_str().unwrap().contains("this computer, not the server"));
}

#[test]
fn the_selftest_gives_the_error_of_each_level() {
    let test =
        json(&Home::new().command(TOKENPACE).args(["selftest", "--concurrency", "4", "--json"]).output().unwrap());
    assert_eq!(test["levels"][0]["concurrency"], 4);
    assert!(test["levels"][0]["ttft_error_ms"].is_f64() && test["levels"][0]["latency_error_ms"].is_f64());
}

#[test]
fn a_remote_host_is_loaded_only_after_the_stakes_are_agreed() {
    let (home, proxy) = (Home::new(), serve(Model::new("m")));
    let run = |line: &str| home.command(TOKENPACE).args(line.split(' ')).output().unwrap();
    // The name is only ever passed to the proxy, which answers itself.
    let add = format!("providers add http://models.invalid/v1 --name far --models m --proxy {}", proxy.url());
    assert!(run(&add).status.success());

    let sweep = "load --provider far --model m --concurrency 2 --requests 6 --no-warmup";
    let refused = run(sweep);
    let said = String::from_utf8_lossy(&refused.stderr);
    assert!(refused.status.code() == Some(2) && said.contains("6 requests") && said.contains("--yes"), "{said}");
    assert!(proxy.generations().is_empty());
    assert!(run(&format!("{sweep} --yes")).status.success());
    assert_eq!(proxy.generations().len(), 6);
}

#[cfg(unix)]
#[test]
fn a_level_that_was_paused_says_so_and_blames_nobody() {
    let (home, simulator) = (Home::new(), serve(Model::new("m").fail_when(|n, _| (n == 2).then_some(Failure::Hang))));
    let flags = "--concurrency 1 --requests 3 --timeout 3 --no-warmup --json";
    let child = load(&home, &simulator, flags).stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the second request", || simulator.generations().len() == 2);
    send_signal(&child, Signal::SIGSTOP);
    std::thread::sleep(std::time::Duration::from_secs(4));
    send_signal(&child, Signal::SIGCONT);
    let sweep = &json(&child.wait_with_output().unwrap())["models"][0];
    let level = &sweep["levels"][0];
    assert_eq!([&level["requests"], &level["errors"], &level["suspended"]], [2, 0, 1]);
    assert!(level["output_tokens_per_s"].is_null() && sweep["notes"][0].as_str().unwrap().contains("was paused"));
}

#[test]
fn a_sweeps_cost_holds_the_ping_and_the_request_that_fills_the_cache() {
    let (home, simulator) = (Home::new(), serve(Model::new("m").prefix_cache()));
    let run = |line: &str| home.command(TOKENPACE).args(line.split(' ')).output().unwrap();
    let flags = "--context 8k --cache warm --json";
    let id = json(&load(&home, &simulator, flags).output().unwrap())["id"].as_str().unwrap().to_owned();
    let price = format!("prices set --url {} --model m --input 10 --cached 1 --output 0", simulator.url());
    assert!(run(&price).status.success());
    let billed = |record: &Record| (10 * record.input_tokens - 9 * record.cached_tokens) as f64 / 1e6;
    let bills: Vec<f64> = simulator.generations().iter().map(billed).collect();
    let sweep = json(&run(&format!("show {id} --json")));
    for (cost, bills) in [(&sweep["cost"], &bills[..]), (&sweep["models"][0]["levels"][0]["cost"], &bills[2..])] {
        assert!((cost.as_f64().unwrap() - bills.iter().sum::<f64>()).abs() < 1e-9, "{cost} for {bills:?}");
    }
    assert!(String::from_utf8_lossy(&run(&format!("show {id}")).stdout).contains("Spent $0.1"));
}

#[test]
fn a_trace_is_replayed_in_part_and_a_bad_row_sends_nothing() {
    let (home, simulator) = (Home::new(), serve(Model::new("m")));
    let rows = "Timestamp,Request tokens,Response tokens\n0,300,20\n1,0,0\n2,900,40\n500,100,5\n";
    let replay = |content: &str, flags: &str| {
        load(&home, &simulator, flags).arg("--trace").arg(home.write("t.csv", content)).output().unwrap()
    };
    let refused = replay(&format!("{rows}600,many,5\n"), "");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("t.csv. Line 6: Request tokens is \"many\""));
    assert!(simulator.requests().is_empty());

    let run = json(&replay(rows, "--duration 60 --speedup 20,40 --input-tokens 500 --max-tokens 30 --json"));
    let (trace, level) = (&run["plan"]["trace"], &run["models"][0]["levels"][1]);
    assert_eq!([&trace["requests"], &trace["failed_rows"], &trace["input_tokens"]], [2, 1, 800]);
    assert_eq!([&level["level"], &level["output_tokens"]].map(Value::as_f64), [Some(40.0), Some(25.0)]);
}

#[test]
fn ranges_and_a_time_reach_the_plan() {
    let (home, simulator) = (Home::new(), serve(Model::new("m")));
    let flags = "--concurrency 2 --duration 1 --input-tokens 100-1k --output-tokens 12-20 --seed 7 --json";
    let run = json(&load(&home, &simulator, flags).output().unwrap());
    let names = ["least_input_tokens", "input_tokens", "least_output_tokens", "max_tokens", "seed"];
    assert_eq!(names.map(|name| &run["plan"][name]), [100, 1000, 12, 20, 7]);
    assert!(simulator.generations()[2..].iter().all(|record| (12..=20).contains(&record.tokens)));
    assert_eq!(run["models"][0]["levels"][0]["planned_s"].as_f64(), Some(1.0));
}

#[test]
fn agents_on_two_models_get_one_verdict_in_the_terminal_and_every_report() {
    let models = ["m", "n"].map(|name| Model::new(name).interval_ms(0.2).prefix_cache());
    let (home, simulator) = (Home::new(), Simulator::options().record().start(models.into()).unwrap());
    let agents = |flags: &str| {
        let mut command = home.command(TOKENPACE);
        command.args(["load", "--url", &simulator.url(), "--models", "m,n"]).args(flags.split(' ')).output().unwrap()
    };
    let run = json(&agents("--agents 2 --context 2k --steps 3 --tasks 1 --no-warmup --json"));
    assert_eq!((simulator.generations().len(), &run["plan"]["task"]["context"]), (18, &2000.into()));
    assert_eq!(run["models"][1]["levels"][1]["agents"]["task_ms"]["count"], 2);
    let sentence = run["sentence"].as_str().unwrap();
    assert!(sentence.contains("winner") || sentence.contains("carries the most"), "{sentence}");

    let opening: String = sentence.chars().take(14).collect();
    let show = |flags: &[&str]| home.command(TOKENPACE).args(["show", "latest"]).args(flags).output().unwrap();
    assert!(String::from_utf8_lossy(&show(&[]).stdout).contains(&opening));
    for file in ["r.md", "r.html", "r.svg"].map(|name| home.path().join(name)) {
        show(&["--output", file.to_str().unwrap()]);
        assert!(std::fs::read_to_string(&file).unwrap().contains(&opening), "{file:?}");
    }
    for (flags, reason) in [("--agents 2 --context 2k,8k", "takes one size"), ("--steps 3", "go with --agents")] {
        assert!(String::from_utf8_lossy(&agents(flags).stderr).contains(reason), "{flags}");
    }
}
