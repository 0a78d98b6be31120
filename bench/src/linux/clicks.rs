//! How quick and light the window is.

use super::tools::beside_us;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::Home;
use tokenpace_testkit::window::{FIND, Window};

const ANSWER: &str = include_str!("answer.js");
pub const TIMES: usize = 5;
pub const IDLE: Duration = Duration::from_secs(10);

pub fn all() {
    println!("\n## The window\n");
    empty_windows();
    with_two_thousand_models();
    while_racing();
}

pub fn open(program: &str, home: &Home) -> Window {
    Window::open(&beside_us(program).unwrap().to_string_lossy(), home).expect("no window; run scripts/test once")
}

/// The app, with the server's models listed on its Test screen.
fn open_on(server: &Simulator, parallel: u64, home: &Home) -> Window {
    let mut window = open("tokenpace-desktop", home);
    let draft = json!({ "name": "Lab", "url": server.url(), "parallel": parallel });
    window.call("save_provider", json!({ "draft": draft, "agreed": false })).unwrap();
    window.call("list_models", json!({ "provider": "lab" })).unwrap();
    window.restart();
    window
}

/// Does the steps in turn several times over. Each is an action in the page, and what holds once it is answered.
pub fn time_in_turn(window: &Window, steps: &[(String, String)]) -> Vec<Vec<f64>> {
    let mut times = vec![Vec::new(); steps.len()];
    for _ in 0..TIMES {
        for ((action, shown), times) in steps.iter().zip(&mut times) {
            let script = format!("{FIND}\n{ANSWER}\nreturn timed(() => ({action}), () => ({shown}))");
            let answer = window.eval(&script);
            times.push(answer.as_f64().unwrap_or_else(|| panic!("{action}: {answer}")));
        }
    }
    times
}

fn report(what: &str, mut milliseconds: Vec<f64>) {
    milliseconds.sort_by(f64::total_cmp);
    println!(
        "{what}: median {:.1} ms, worst {:.1} ms",
        milliseconds[milliseconds.len() / 2],
        milliseconds.last().unwrap()
    );
}

fn time_steps(window: &Window, steps: &[(&str, &str, &str)]) {
    let scripts: Vec<_> = steps.iter().map(|&(_, action, shown)| (action.into(), shown.into())).collect();
    for ((what, ..), times) in steps.iter().zip(time_in_turn(window, &scripts)) {
        report(what, times);
    }
}

/// The app and its WebKit helpers, as folders of /proc.
fn processes(home: &Home) -> Vec<PathBuf> {
    let read = |process: &PathBuf, file| fs::read_to_string(process.join(file)).unwrap_or_default();
    let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    all.filter(|process| read(process, "environ").contains(home.data().to_str().unwrap()))
        .filter(|process| {
            ["tokenpace", "WebKitWebProc", "WebKitNetwork"].iter().any(|name| read(process, "comm").starts_with(name))
        })
        .collect()
}

/// A field of a process's `stat`, numbered as in its manual; times are in hundredths of a second.
fn stat(process: &Path, field: usize) -> f64 {
    fs::read_to_string(process.join("stat")).unwrap().split(' ').nth(field - 1).unwrap().parse().unwrap()
}

fn age_ms(home: &Home) -> f64 {
    let uptime: f64 = fs::read_to_string("/proc/uptime").unwrap().split(' ').next().unwrap().parse().unwrap();
    let is_app = |process: &PathBuf| fs::read_to_string(process.join("comm")).unwrap().starts_with("tokenpace");
    uptime * 1e3 - stat(&processes(home).into_iter().find(is_app).unwrap(), 22) * 10.0
}

pub fn memory_mib(home: &Home) -> f64 {
    let pss = |process: PathBuf| -> Option<f64> {
        let summary = fs::read_to_string(process.join("smaps_rollup")).ok()?;
        summary.split("Pss:").nth(1)?.split_whitespace().next()?.parse().ok()
    };
    processes(home).into_iter().filter_map(pss).sum::<f64>() / 1024.0
}

/// Percent of one core while `work` goes on.
fn cpu_percent(home: &Home, work: impl FnOnce()) -> f64 {
    let ticks = |process: PathBuf| stat(&process, 14) + stat(&process, 15);
    let total = || processes(home).into_iter().map(ticks).sum::<f64>();
    let (before, start) = (total(), Instant::now());
    work();
    (total() - before) / start.elapsed().as_secs_f64()
}

fn empty_windows() {
    for (how, without_compositor) in [("as Tauri makes it", "0"), ("without the compositor", "1")] {
        let mut home = Home::new();
        home.set("WEBKIT_DISABLE_COMPOSITING_MODE", without_compositor);
        let _window = open("tokenpace-empty", &home);
        thread::sleep(IDLE);
        println!("memory of an empty window, {how}: {:.0} MiB", memory_mib(&home));
    }
}

fn with_two_thousand_models() {
    let server =
        Simulator::start((0..2000).map(|number| Model::new(format!("vendor/model-{number:04}"))).collect()).unwrap();
    let home = Home::new();
    let mut window = open_on(&server, 1, &home);
    let restart = |_| {
        window.restart();
        window.wait_for_text("model-0000");
        age_ms(&home)
    };
    report("from the start to the list of models", (0..TIMES).map(restart).collect());
    thread::sleep(IDLE);
    println!("memory: {:.0} MiB", memory_mib(&home));
    println!("idle: {:.1} % of a core", cpu_percent(&home, || thread::sleep(IDLE)));

    let search =
        |text| format!("$('[type=search]').value = '{text}', $('[type=search]').dispatchEvent(new Event('input'))");
    let says = |text| format!("says('{text}')");
    let (all, one) = ("$('[aria-label=\"All of Lab\"]').click()", "$('[aria-label=\"vendor/model-0003\"]').click()");
    time_steps(
        &window,
        &[
            ("search", &search("1999"), &says("model-1999")),
            ("clear the search", &search(""), &says("model-0000")),
            ("tick all", all, &says("14,000 requests")),
            ("untick one", one, &says("13,993 requests")),
            ("tick one", one, &says("14,000 requests")),
            ("untick all", all, &says("Tick at least")),
            ("open Providers", "$('nav button:nth-last-child(2)').click()", &says("2,000 models")),
            ("open Test", "$('nav button:nth-child(2)').click()", &says("model-0000")),
        ],
    );
}

fn while_racing() {
    for count in [1, 50] {
        let model =
            |number| Model::new(format!("model-{number:02}")).first_token_ms(200).interval_ms(20).jitter(0.2, number);
        let server = Simulator::options().record().start((0..count).map(model).collect()).unwrap();
        let home = Home::new();
        let window = open_on(&server, count, &home);
        window.click("All of Lab");
        window.click("Run");
        window.wait_for_text("Answering");
        println!("{count} racing: {:.0} % of a core", cpu_percent(&home, || thread::sleep(IDLE / 3)));
        println!("memory in the race: {:.0} MiB", memory_mib(&home));
        time_steps(
            &window,
            &[
                ("leave the race", "$('[aria-label=Back]').click()", "$('[type=search]')"),
                ("return to the race", "click('Watch the race')", "$('.lane')"),
            ],
        );
        window.wait_for_charts();
        println!("memory after the race: {:.0} MiB", memory_mib(&home));
        let run = window.call("run", json!({ "id": "latest" })).unwrap();
        report("first token, beyond the server's own", first_token_errors(&run, &server));
        time_steps(
            &window,
            &[
                ("sort the leaderboard", "$('th.num button').click()", "true"),
                ("open a model", "$('tbody td').click()", "$('td.detail img')"),
                ("close it", "$('tbody td').click()", "!$('td.detail')"),
            ],
        );
    }
}

fn first_token_errors(run: &Value, server: &Simulator) -> Vec<f64> {
    let records = server.generations();
    let errors = run["models"].as_array().unwrap().iter().flat_map(|model| {
        let served = records.iter().filter(|record| model["model"] == record.model.as_str());
        let pairs = model["samples"].as_array().unwrap().iter().zip(served);
        pairs.map(|(sample, record)| sample["ttft_ms"].as_f64().unwrap() - record.ttft().unwrap().as_secs_f64() * 1e3)
    });
    errors.collect()
}
