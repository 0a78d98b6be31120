//! A command's time and peak memory. It runs under a small go-between, since a child inherits its parent's peak.

use crate::Result;
use crate::linux::{tools::Tool, trial::millis};
use nix::sys::resource::{UsageWho, getrusage};
use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::Instant;
use tokenpace_testkit::Home;

/// The first argument that makes this program the go-between.
pub const STOPWATCH: &str = "--stopwatch-for";
/// These end with 1 where they find a fault or a slowdown, which is no failure of theirs.
const JUDGES: [&str; 2] = ["checkup", "history compare"];

pub struct Lap {
    pub ms: f64,
    pub memory_mb: Option<f64>,
}

/// Prints what the command took and how it ended, in place of its output.
pub fn stopwatch(command: &[OsString]) -> Result<()> {
    let started = Instant::now();
    let status = Command::new(&command[0]).args(&command[1..]).stdout(Stdio::null()).status()?;
    let (ms, memory_mb) = (millis(started.elapsed()), getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 / 1024.0);
    println!("{}", serde_json::to_string(&(ms, memory_mb, status.code()))?);
    Ok(())
}

pub fn time(home: &Home, arguments: &str) -> Result<Lap> {
    let mut command = home.command(std::env::current_exe()?);
    let output = command.arg(STOPWATCH).arg(Tool::Tokenpace.program()?).args(arguments.split_whitespace()).output()?;
    let is_judge = JUDGES.iter().any(|judge| arguments.starts_with(judge));
    match serde_json::from_slice::<(f64, f64, i32)>(&output.stdout) {
        Ok((ms, memory_mb, code)) if code == 0 || (code == 1 && is_judge) => Ok(Lap { ms, memory_mb: Some(memory_mb) }),
        _ => Err(format!("{arguments}: {}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}
