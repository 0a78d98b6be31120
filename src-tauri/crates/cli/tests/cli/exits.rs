use crate::{KEY, Said, command, each, read, serve, tokenpace};
use std::process::{Command, Stdio};
use tokenpace_sim::{Failure, Model, Simulator};
use tokenpace_testkit::{Home, wait_until};

#[test]
fn a_wrong_call_spends_no_request() {
    let (mut home, server) = (Home::new(), serve(&["a"]));
    for (flags, cause) in [
        ("--iterations 0", "rounds"),
        ("--timeout 0", "time limit"),
        ("--protocol grpc", "responses"),
        ("--fail-under Z", "not a grade"),
        ("--ping-only --stream-only", "cannot be used with"),
        ("--output missing/report.md", "folder does not exist"),
        ("--output .", "cannot be written"),
        ("--provider nobody", "no provider"),
        ("history", "after the command"),
    ] {
        let said = tokenpace(&home, &format!("--url {} --key {KEY} --models a {flags}", server.url())).exits(2);
        assert!(said.err.contains(cause) && said.out.is_empty(), "{flags}: {}", said.err);
    }
    home.set("TOKENPACE_API_KEY", KEY);
    tokenpace(&home, &format!("--url {} --key 'two\nlines' --models a", server.url())).exits(2);
    assert!(server.requests().is_empty() && !home.path().join("throughput-report.md").exists());
    assert!(tokenpace(&home, "--models a").exits(2).err.contains("--provider or --url"));
    assert!(tokenpace(&home, "").exits(2).err.contains("--provider demo"));
}

#[test]
fn no_success_is_1_and_still_reported() {
    let (home, server) = (Home::new(), serve(&["a"]));
    let said = tokenpace(&home, &format!("--url {} --key wrong-key-0123 --models a", server.url())).exits(1);
    assert!(said.out.contains("Not tested") && read(&home, "throughput-report.md").contains("http_401 (ping)"));
}

#[test]
fn a_warm_up_is_no_success() {
    let (home, server) =
        (Home::new(), Simulator::start(vec![Model::new("a").fail_every(2, Failure::Status(500))]).unwrap());
    let line = format!("--url {} --models a --json", server.url());
    let run = tokenpace(&home, &format!("{line} --stream-only --iterations 1")).exits(1).json();
    assert_eq!(each(&run["models"][0]["samples"], "status"), ["ok", "http_500"]);
    tokenpace(&home, &format!("{line} --ping-only")).exits(0);
}

#[test]
fn a_provider_that_went_down_is_down_in_the_audit() {
    let (home, server) = (Home::new(), serve(&["a", "b"]));
    let line = format!("--url {} --key {KEY} --all --ping-only --json", server.url());
    tokenpace(&home, &line).exits(0);
    drop(server);
    assert!(tokenpace(&home, &line).exits(1).err.contains("could not be listed"));
    assert_eq!(each(&tokenpace(&home, "audit --json").json()["models"], "alive"), [false, false]);
}

#[test]
fn a_threshold_needs_every_model_graded_that_well() {
    let (home, server) = (Home::new(), serve(&["a"]));
    let test = |flags: &str| tokenpace(&home, &format!("--url {} --key {KEY} --iterations 1 {flags}", server.url()));
    test("--models a,missing").exits(0);
    test("--models a --fail-under c").exits(0);
    assert!(test("--models a,missing --fail-under C").exits(1).err.contains("C or better: missing."));
    test("--models a --ping-only --fail-under F").exits(1);
}

#[test]
fn many_requests_that_may_cost_need_agreement() {
    let models = (0..29).map(|index| Model::new(format!("model-{index}")).fail_every(1, Failure::Status(404)));
    let (home, server) = (Home::new(), Simulator::options().record().start(models.collect()).unwrap());
    let line = format!("--provider groq --url {} --key {KEY} --all", server.url());
    let refused = tokenpace(&home, &line).exits(2);
    assert!(refused.err.contains("203 requests") && refused.err.contains("--yes") && server.generations().is_empty());

    let mut agreed =
        command(&home, &format!("{line} --yes")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("a request", || !server.generations().is_empty());
    agreed.kill().and_then(|()| agreed.wait()).unwrap();
}

#[test]
fn ctrl_c_keeps_what_was_measured() {
    let hangs_third = Model::new("a").fail_every(3, Failure::Hang);
    let (home, server) = (Home::new(), Simulator::options().record().start(vec![hangs_third]).unwrap());
    let mut test = command(&home, &format!("--url {} --models a --stream-only --json", server.url()));
    let child = test.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the request that hangs", || server.generations().len() == 3);
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());

    let run = Said::from(child.wait_with_output().unwrap()).exits(130).json();
    assert_eq!(each(&run["models"][0]["samples"], "status"), ["ok", "ok", "cancelled"]);
    assert_eq!((&run["state"], &tokenpace(&home, "show --json").json()), (&"stopped".into(), &run));
    assert!(read(&home, "throughput-report.md").contains("stopped early"));
}

#[test]
fn a_reader_that_leaves_does_not_end_the_run() {
    let (home, server) = (Home::new(), serve(&["a"]));
    let mut test = command(&home, &format!("--url {} --key {KEY} --models a --iterations 1", server.url()));
    let mut child = test.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success() && read(&home, "throughput-report.md").contains("✅"));
}

#[test]
fn help_and_completions_touch_no_data() {
    let home = Home::new();
    assert!(tokenpace(&home, "--help").exits(0).out.contains("Examples:"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(tokenpace(&home, &format!("completions {shell}")).exits(0).out.contains("ping-only"));
    }
    assert!(!home.data().exists());
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_fails_the_command_and_loses_no_run() {
    let (home, server) = (Home::new(), serve(&["a"]));
    let test = format!("--url {} --key {KEY} --models a --ping-only", server.url());
    let lists = ["history", "show", "audit", "route", "providers", "keys", "monitor", "prices", "suites", "export"];
    let others = ["--help", "--version", "completions bash", "skill show", "route weights", "models demo"];
    for line in [test.as_str()].into_iter().chain(lists).chain(others) {
        for flag in ["", "--json"] {
            let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
            let said = Said::from(command(&home, &format!("{line} {flag}")).stdout(full).output().unwrap());
            assert!(said.status == Some(1) && said.err.matches("be written").count() == 1, "{line}: {}", said.err);
        }
    }
    assert_eq!(each(&tokenpace(&home, "history --json").json()["runs"], "state"), ["finished"; 2]);
}

#[test]
fn a_listed_name_that_no_run_takes_spoils_no_other() {
    let (home, server) = (Home::new(), serve(&["a", &"x".repeat(513), "two\nlines"]));
    let said = tokenpace(&home, &format!("--url {} --key {KEY} --all --ping-only --json", server.url())).exits(0);
    assert_eq!(each(&said.json()["models"], "model"), ["a"]);
    assert!(said.err.contains("Not every listed model"), "{}", said.err);
}

#[test]
fn a_route_that_cannot_be_used_gives_each_models_reason() {
    let down = tokenpace_sim::Model::new("a").fail_every(1, tokenpace_sim::Failure::Status(500));
    let (mut home, server) = (Home::new(), tokenpace_sim::Simulator::start(vec![down]).unwrap());
    home.configure_openclaw(&format!("{}/v1", server.url()));
    tokenpace(&home, &format!("providers add {} --name lab", server.url())).exits(0);
    tokenpace(&home, "--models lab/a --iterations 1").exits(1);
    for command in ["route apply --dry-run", "route export litellm"] {
        let said = tokenpace(&home, command).exits(1);
        assert!(said.err.contains("lab/a: Down when last asked."), "{}", said.err);
    }
}
