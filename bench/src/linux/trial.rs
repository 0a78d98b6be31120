//! One tool against one simulator, on a core each.

use super::{
    Result,
    account::{Cost, GO_BETWEEN, SERVER_CORE, on_core},
    tools::{Claim, MODEL, Tool, offer_tokenizer},
};
use std::{fs::File, path::Path, time::Duration};
use tokenpace_sim::{Model, Record, Simulator};
use tokenpace_testkit::Home;

#[derive(Clone, Copy)]
pub struct Trial {
    pub streams: usize,
    pub requests_a_stream: usize,
    pub tokens: usize,
    pub interval_ms: f64,
    pub protocol: &'static str,
    pub tls: bool,
    pub burst: bool,
}

/// A tool's mean minus the server's.
pub struct Errors {
    pub requests: usize,
    pub ttft_ms: f64,
    pub latency_ms: f64,
}

impl Trial {
    /// 200 ms to the first token, then 100 tokens 20 ms apart; four requests a stream, and at least eight.
    pub fn of(streams: usize) -> Self {
        let requests_a_stream = (8 / streams).max(4);
        Self { streams, requests_a_stream, tokens: 100, interval_ms: 20.0, protocol: "chat", tls: false, burst: false }
    }

    pub fn requests(&self) -> usize {
        self.streams * self.requests_a_stream
    }

    pub fn simulator(&self) -> Result<Simulator> {
        let reply = " meadow".repeat(self.tokens);
        // Some peers take an early role event for the first token, and it is their timing that is compared here.
        let model = Model::new(MODEL)
            .opens_late()
            .first_token_ms(200)
            .interval_ms(self.interval_ms)
            .reply(move |_| reply.clone());
        let options = Simulator::options().record();
        Ok(on_core(SERVER_CORE, || if self.tls { options.tls() } else { options }.start(vec![model]))?)
    }

    pub fn run(&self, tool: Tool, tokenizer: Option<&Path>) -> Result<(Errors, Cost)> {
        let (program, home, simulator) = (tool.program()?, Home::new(), self.simulator()?);
        let mut command = home.command(std::env::current_exe()?);
        command.arg(GO_BETWEEN).arg(program).args(tool.arguments(self, &simulator.url()).split_whitespace());
        if tool != Tool::Tokenpace {
            offer_tokenizer(&home, tokenizer.ok_or("needs --tokenizer")?)?;
            command.env("HF_HUB_OFFLINE", "1");
        }
        if let Some(pem) = simulator.ca_pem() {
            command.env("SSL_CERT_FILE", home.write("ca.pem", pem));
        }
        let logs = ["stdout", "stderr"].map(|name| home.path().join(name));
        command.stdout(File::create(&logs[0])?).stderr(File::create(&logs[1])?).status()?;
        let show_logs =
            || logs.iter().for_each(|log| eprintln!("{}", std::fs::read_to_string(log).unwrap_or_default()));
        let claim = tool.claim(home.path()).inspect_err(|_| show_logs())?;
        Ok((self.errors(&claim, &simulator)?, Cost::read(home.path())?))
    }

    pub fn errors(&self, claim: &Claim, simulator: &Simulator) -> Result<Errors> {
        let mut records = simulator.generations();
        records.retain(|record| record.tokens == self.tokens);
        if records.len() != claim.requests {
            return Err(format!("it reports {} requests, the server {}", claim.requests, records.len()).into());
        }
        let truth = |time: fn(&Record) -> Option<Duration>| {
            tokenpace_stats::mean(&records.iter().filter_map(time).map(millis).collect::<Vec<_>>())
                .ok_or("no request arrived")
        };
        Ok(Errors {
            requests: claim.requests,
            ttft_ms: claim.ttft_ms - truth(Record::ttft)?,
            latency_ms: claim.latency_ms - truth(Record::latency)?,
        })
    }
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
