//! One tool against one server, on a core each.

use super::{
    Result,
    account::{Cost, GO_BETWEEN, SERVER_CORE, on_core},
    tools::{Claim, MODEL, Tool, offer_tokenizer},
    witness::{Truth, Witness},
};
use std::{fs::File, path::Path, time::Duration};
use tokenpace_sim::{Model, Record, Simulator};
use tokenpace_stats::{mean, percentile};
use tokenpace_testkit::Home;

#[derive(Clone, Copy)]
pub struct Trial {
    pub streams: usize,
    pub requests_a_stream: usize,
    pub tokens: usize,
    pub input_tokens: usize,
    /// A stream's requests are the turns of one conversation.
    pub is_conversation: bool,
    pub interval_ms: f64,
    pub protocol: &'static str,
    pub tls: bool,
    pub burst: bool,
    pub proxied: bool,
    pub kernel_stamps: bool,
}

/// A tool's mean minus the server's.
pub struct Errors {
    pub requests: usize,
    pub ttft_ms: f64,
    pub latency_ms: f64,
    /// The 99th percentile of each request's own first-token error, either way.
    pub own_p99_ms: Option<f64>,
    /// The same of the time from a request's first byte to its last.
    pub upload_p99_ms: Option<f64>,
}

impl Trial {
    /// 200 ms to the first token, then 100 tokens 20 ms apart; four requests a stream, and at least eight.
    pub fn of(streams: usize) -> Self {
        let requests_a_stream = (8 / streams).max(4);
        Self {
            streams,
            requests_a_stream,
            tokens: 100,
            interval_ms: 20.0,
            protocol: "chat",
            tls: false,
            burst: false,
            input_tokens: 128,
            is_conversation: false,
            proxied: false,
            kernel_stamps: true,
        }
    }

    pub fn requests(&self) -> usize {
        self.streams * self.requests_a_stream
    }

    /// No prompt has more tokens.
    pub fn longest_prompt(&self) -> usize {
        (self.input_tokens + self.tokens) * if self.is_conversation { self.requests_a_stream } else { 1 }
    }

    pub fn simulator(&self) -> Result<Simulator> {
        let reply = " meadow".repeat(self.tokens);
        let model = Model::new(MODEL).first_token_ms(200).interval_ms(self.interval_ms).reply(move |_| reply.clone());
        let options = Simulator::options().record();
        Ok(on_core(SERVER_CORE, || if self.tls { options.tls() } else { options }.start(vec![model]))?)
    }

    /// The witness speaks only plain chat, and the simulator serves the rest.
    pub fn run(&self, tool: Tool, tokenizer: Option<&Path>) -> Result<(Option<Errors>, Cost)> {
        let home = Home::new();
        if self.tls || self.protocol != "chat" {
            let simulator = self.simulator()?;
            let trust =
                simulator.ca_pem().map(|pem| ("SSL_CERT_FILE", home.write("ca.pem", pem).display().to_string()));
            let claim = self.call(tool, &home, &simulator.url(), trust, tokenizer)?;
            return Ok((claim.map(|claim| self.errors(claim, &simulator)).transpose()?, Cost::read(home.path())?));
        }
        let witness = on_core(SERVER_CORE, || Witness::start(*self))?;
        let address = format!("http://127.0.0.1:{}", witness.port);
        let claim = match self.proxied {
            // The name is only ever passed to the proxy, which answers itself.
            true => self.call(tool, &home, "http://models.invalid", Some(("HTTP_PROXY", address)), tokenizer)?,
            false => self.call(tool, &home, &address, None, tokenizer)?,
        };
        let truths = witness.stop()?;
        Ok((claim.map(|claim| Errors::of(&claim, &truths)).transpose()?, Cost::read(home.path())?))
    }

    fn call(
        &self,
        tool: Tool,
        home: &Home,
        url: &str,
        variable: Option<(&str, String)>,
        tokenizer: Option<&Path>,
    ) -> Result<Option<Claim>> {
        let mut command = home.command(std::env::current_exe()?);
        command.arg(GO_BETWEEN).arg(tool.program()?).args(tool.arguments(self, url).split_whitespace());
        command.envs(variable).env("TOKENPACE_KERNEL_STAMPS", if self.kernel_stamps { "1" } else { "0" });
        if !matches!(tool, Tool::Tokenpace | Tool::Floor) {
            offer_tokenizer(home, tokenizer.ok_or("needs --tokenizer")?)?;
            command.env("HF_HUB_OFFLINE", "1");
        }
        let logs = ["stdout", "stderr"].map(|name| home.path().join(name));
        command.stdout(File::create(&logs[0])?).stderr(File::create(&logs[1])?).status()?;
        let show_logs =
            || logs.iter().for_each(|log| eprintln!("{}", std::fs::read_to_string(log).unwrap_or_default()));
        tool.claim(home, self).inspect_err(|_| show_logs())
    }

    /// The simulator does not number its replies, so only means are compared.
    pub fn errors(&self, claim: Claim, simulator: &Simulator) -> Result<Errors> {
        let truth = |record: &Record| {
            Some(Truth { ttft_ms: millis(record.ttft()?), latency_ms: millis(record.latency()?), upload_ms: None })
        };
        let records = simulator.generations();
        let truths: Vec<Truth> =
            records.iter().filter(|record| record.tokens == self.tokens).filter_map(truth).collect();
        Errors::of(&Claim { each: Vec::new(), ..claim }, &truths)
    }
}

impl Errors {
    fn of(claim: &Claim, truths: &[Truth]) -> Result<Self> {
        if truths.len() != claim.requests {
            return Err(format!("it reports {} requests, the server {}", claim.requests, truths.len()).into());
        }
        let truth =
            |time: fn(&Truth) -> f64| mean(&truths.iter().map(time).collect::<Vec<_>>()).ok_or("no request arrived");
        let own: Vec<f64> = claim.each.iter().map(|(number, ms)| (ms - truths[*number].ttft_ms).abs()).collect();
        Ok(Self {
            requests: claim.requests,
            ttft_ms: claim.ttft_ms - truth(|truth| truth.ttft_ms)?,
            latency_ms: claim.latency_ms - truth(|truth| truth.latency_ms)?,
            own_p99_ms: percentile(&own, 0.99),
            upload_p99_ms: percentile(&truths.iter().filter_map(|truth| truth.upload_ms).collect::<Vec<_>>(), 0.99),
        })
    }
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
