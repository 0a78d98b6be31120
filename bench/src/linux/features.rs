//! Every feature through the window, the command line and HTTP, at its usual size and larger.

mod crowd;
mod scene;
mod steps;
mod stopwatch;

use super::{Result, clicks, table, tools::Tool, trial::millis};
pub use crowd::overview;
use scene::Fixture;
pub use scene::Size;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};
use stopwatch::{Lap, time};
pub use stopwatch::{STOPWATCH, stopwatch};
use tokenpace_stats::median;
use tokenpace_testkit::{Home, Process, window::Window};

/// A slow command is not repeated beyond this.
const ENOUGH: Duration = Duration::from_secs(2);

/// What was done, and what it took each time.
type Timings = Vec<(String, Vec<Lap>)>;

pub fn all(sizes: &[Size]) -> Result<()> {
    for &size in sizes {
        let (scene, runs) = Fixture::set(size)?;
        header(&format!("Every feature: {size:?}, with {} samples stored", scene.samples()?));
        print(runs);
        let window = clicks::open("tokenpace-desktop", &scene.home);
        window.wait_for_text("model-0000");
        print(click_through(&window, steps::CLICKS, |action| scene.fill_in(action)));
        let memory = |when| table::row([when, format!("{:.0} MiB", clicks::memory_mib(&scene.home))]);
        memory("memory just after these clicks".into());
        // The window rests during work that leaves its history alone.
        let rested = Instant::now() + clicks::IDLE * 3;
        print(over_http(&scene.home)?);
        // That would take another 5 GB.
        if size != Size::Million {
            print(moving_the_history(&scene)?);
            print(reporting_a_long_sweep(&scene)?);
        }
        std::thread::sleep(rested.saturating_duration_since(Instant::now()));
        memory("memory at rest again".into());
        drop(window);
        print(on_the_command_line(&scene)?);
    }
    Ok(())
}

fn header(title: &str) {
    table::header(title, ["", "median", "worst", "times", "peak memory"]);
}

fn print(timings: Timings) {
    for (what, laps) in timings {
        let times: Vec<f64> = laps.iter().map(|lap| lap.ms).collect();
        let (middle, worst) = (median(&times).unwrap_or(f64::NAN), times.iter().copied().fold(0.0, f64::max));
        let memory = laps.iter().filter_map(|lap| lap.memory_mb).reduce(f64::max).map(|mb| format!("{mb:.0} MB"));
        let times = times.len().to_string();
        table::row([what, format!("{middle:.0} ms"), format!("{worst:.0} ms"), times, memory.unwrap_or_default()]);
    }
}

fn repeat(mut work: impl FnMut() -> Result<Lap>) -> Result<Vec<Lap>> {
    let (began, mut laps) = (Instant::now(), Vec::new());
    while laps.len() < clicks::TIMES && began.elapsed() < ENOUGH {
        laps.push(work()?);
    }
    Ok(laps)
}

/// Of work that is no process of its own.
fn lap(work: impl FnOnce() -> Result<()>) -> Result<Lap> {
    let started = Instant::now();
    work().map(|()| Lap { ms: millis(started.elapsed()), memory_mb: None })
}

fn click_through(window: &Window, clicks: &[steps::Click], fill_in: impl Fn(&str) -> String) -> Timings {
    let step = |(_, action, says): &steps::Click| (fill_in(action), format!("isSettled() && says({says:?})"));
    let times = clicks::time_in_turn(window, &clicks.iter().map(step).collect::<Vec<_>>());
    let laps = |times: Vec<f64>| times.into_iter().map(|ms| Lap { ms, memory_mb: None }).collect();
    clicks.iter().zip(times).map(|((what, ..), times)| (what.to_string(), laps(times))).collect()
}

fn over_http(home: &Home) -> Result<Timings> {
    let server = Process::spawn(home.command(Tool::Tokenpace.program()?).args(["serve", "--port", "0"]));
    let host = server.wait_ready(|| Some(server.log().split_once("http://")?.1.split_once('/')?.0.to_owned()));
    let get = |path: &str| -> Result<()> {
        let (mut stream, mut reply) = (TcpStream::connect(&host)?, String::new());
        stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {host}\r\n\r\n").as_bytes())?;
        stream.read_to_string(&mut reply)?;
        if reply.contains("model-0000") { Ok(()) } else { Err(reply.into()) }
    };
    steps::PATHS.iter().map(|path| Ok((format!("`GET {path}`"), repeat(|| lap(|| get(path)))?))).collect()
}

fn on_the_command_line(scene: &Fixture) -> Result<Timings> {
    let timed = |command: &&str| Ok((format!("`{command}`"), repeat(|| scene.time(command))?));
    let mut timings = steps::COMMANDS.iter().map(timed).collect::<Result<Timings>>()?;
    timings.push((format!("`{}`", steps::LAST_COMMAND), vec![scene.time(steps::LAST_COMMAND)?]));
    Ok(timings)
}

fn moving_the_history(scene: &Fixture) -> Result<Timings> {
    let file = scene.home.path().join("history.jsonl").display().to_string();
    let export = repeat(|| scene.time(&format!("export {file}")))?;
    let import = repeat(|| time(&Home::new(), &format!("import {file}")))?;
    Ok(vec![("`export`".into(), export), ("`import`, into an empty history".into(), import)])
}

fn reporting_a_long_sweep(scene: &Fixture) -> Result<Timings> {
    let (home, requests) = scene.long_sweep()?;
    let timed = |format: &str| {
        let what = format!("`show --format {format}`, a sweep of {requests} requests");
        Ok((what, repeat(|| time(&home, &format!("show latest --format {format}")))?))
    };
    ["csv", "html"].into_iter().map(timed).collect()
}
