//! The real binary against servers on loopback.

mod agent;
mod baselines;
mod checkup;
mod chinese;
mod exits;
mod history;
#[cfg(target_os = "linux")]
mod imports;
#[cfg(target_os = "linux")]
mod killed;
#[cfg(unix)]
mod log;
mod prompt_files;
mod providers;
mod real_servers;
mod record_release;
mod released;
mod scripts;
mod servers;
mod setup;
mod show;
mod suites;
#[cfg(unix)]
mod terminal;
mod unattended;
mod upgrade;

use serde_json::Value;
use std::process::Command;
use tokenpace_sim::{Model, Simulator};
use tokenpace_testkit::Home;

const TOKENPACE: &str = env!("CARGO_BIN_EXE_tokenpace");
const KEY: &str = "sk-test-7c1d9e4b2a6f";

struct Said {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Said {
    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}\n{}", self.out, self.err))
    }
}

impl From<std::process::Output> for Said {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self { status: output.status.code(), out, err }
    }
}

fn command(home: &Home, line: &str) -> Command {
    let mut command = home.command(TOKENPACE);
    command.args(shlex::split(line).unwrap());
    command
}

fn tokenpace(home: &Home, line: &str) -> Said {
    command(home, line).output().unwrap().into()
}

fn serve(ids: &[&str]) -> Simulator {
    Simulator::options().key(KEY).record().start(ids.iter().map(|id| Model::new(*id)).collect()).unwrap()
}

fn read(home: &Home, file: &str) -> String {
    std::fs::read_to_string(home.path().join(file)).unwrap()
}

/// A field of each item of a JSON list.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}
