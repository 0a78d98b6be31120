//! The benchmarks, and the choice among them.

mod account;
mod agent;
mod clicks;
mod features;
mod floor;
mod product;
mod stamps;
mod table;
mod tools;
mod trial;
mod window;
mod witness;

use crate::Result;
use clap::{Parser, ValueEnum};
use std::path::PathBuf;
use tools::Tool;
use trial::Trial;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Each tool's timing error, CPU and memory.
    Peers,
    /// The same with prompts of 100,000 tokens, and with conversations.
    Long,
    /// 4,096 slow streams, and ten times the requests.
    Scale,
    /// A proxy, no kernel stamps, TLS with HTTP/2, and the other protocols.
    Protocols,
    /// A normal test against the simulator's and llama-server's clocks.
    Accuracy,
    /// The same, and a sweep, with the window drawing live.
    Window,
    /// The window's start, clicks, CPU and memory.
    Clicks,
    /// Every feature, through the window, the command line and HTTP.
    Features,
    /// The Overview and the status page, with 200 endpoints.
    Overview,
    /// An agent race of 20 models at 100k tokens.
    Agent,
    /// A sweep of llama-server with two slots.
    Knee,
    /// From the start of the command to its first request.
    Startup,
}

/// Measures Tokenpace beside the benchmarkers that are on PATH.
#[derive(Parser)]
struct Suite {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// A folder with a Hugging Face tokenizer, which the peers need
    #[arg(long)]
    tokenizer: Option<PathBuf>,
    /// The tools to compare
    #[arg(long, value_delimiter = ',', default_value = "tokenpace,floor,vllm-bench,llmnop")]
    tools: Vec<Tool>,
    /// The loads at which to compare them
    #[arg(long, value_delimiter = ',', default_value = "1,64,1024", value_parser = clap::value_parser!(u16).range(1..))]
    streams: Vec<u16>,
    /// The streams at which to compare them with long prompts
    #[arg(long, default_value_t = 64)]
    long_streams: usize,
    /// The sizes at which to time every feature
    #[arg(long, value_delimiter = ',', default_value = "usual,tenfold")]
    sizes: Vec<features::Size>,
    /// The samples of history behind the overview
    #[arg(long, default_value_t = 1_000_000)]
    samples: usize,
}

pub fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if arguments.first().is_some_and(|first| first == account::GO_BETWEEN) {
        return account::go_between(&arguments[1..]);
    }
    if arguments.first().is_some_and(|first| first == features::STOPWATCH) {
        return features::stopwatch(&arguments[1..]);
    }
    if arguments.first().is_some_and(|first| first == floor::FLOOR) {
        return floor::run(&std::env::args().skip(2).collect::<Vec<_>>());
    }
    let suite = Suite::parse();
    // The peers inherit this, so that none fails for want of it.
    rlimit::increase_nofile_limit(u64::MAX)?;
    for part in if suite.parts.is_empty() { Part::value_variants() } else { &suite.parts } {
        match part {
            Part::Peers => suite.peers(),
            Part::Long => suite.long(),
            Part::Scale => suite.scale(),
            Part::Protocols => suite.protocols(),
            Part::Accuracy => product::accuracy()?,
            Part::Window => window::accuracy()?,
            Part::Clicks => clicks::all(),
            Part::Features => features::all(&suite.sizes)?,
            Part::Agent => agent::race()?,
            Part::Overview => features::overview(suite.samples)?,
            Part::Knee => product::knee()?,
            Part::Startup => product::startup()?,
        }
    }
    Ok(())
}

impl Suite {
    fn peers(&self) {
        header("Beside the peers");
        for trial in self.streams.iter().map(|&streams| Trial::of(streams.into())) {
            for &tool in &self.tools {
                self.row(tool.name(), tool, trial);
                if tool == Tool::Tokenpace && trial.streams > 1 {
                    self.row("tokenpace --burst", tool, Trial { burst: true, ..trial });
                }
                if tool == Tool::Tokenpace {
                    self.row("tokenpace without kernel stamps", tool, Trial { kernel_stamps: false, ..trial });
                }
            }
        }
    }

    fn long(&self) {
        header("With an agent's prompts");
        let trial = Trial { input_tokens: 100_000, ..Trial::of(1024) };
        self.row("tokenpace", Tool::Tokenpace, trial);
        self.row("tokenpace --burst", Tool::Tokenpace, Trial { burst: true, ..trial });
        self.row("tokenpace without kernel stamps", Tool::Tokenpace, Trial { kernel_stamps: false, ..trial });
        let conversations = Trial { is_conversation: true, input_tokens: 25_000, ..trial };
        self.row("tokenpace --turns 4, of 25,000 tokens each", Tool::Tokenpace, conversations);
        // The peers tokenise every prompt, which at full size takes them many minutes.
        let smaller = Trial { streams: self.long_streams, requests_a_stream: 1, ..trial };
        for &tool in self.tools.iter().filter(|tool| matches!(tool, Tool::Tokenpace | Tool::VllmBench | Tool::Llmnop)) {
            self.row(tool.name(), tool, smaller);
        }
    }

    fn scale(&self) {
        header("At scale");
        self.row("10 tokens/s", Tool::Tokenpace, Trial { interval_ms: 100.0, requests_a_stream: 2, ..Trial::of(4096) });
        self.row("40 requests a stream", Tool::Tokenpace, Trial { requests_a_stream: 40, ..Trial::of(1024) });
    }

    fn protocols(&self) {
        header("Other transports and protocols");
        if let Some(trial) = self.streams.iter().max().map(|&streams| Trial::of(streams.into())) {
            self.row("chat through a proxy", Tool::Tokenpace, Trial { proxied: true, ..trial });
            self.row("chat over TLS and HTTP/2", Tool::Tokenpace, Trial { tls: true, ..trial });
            for protocol in ["responses", "anthropic", "gemini", "ollama"] {
                self.row(protocol, Tool::Tokenpace, Trial { protocol, ..trial });
            }
        }
    }

    fn row(&self, name: &str, tool: Tool, trial: Trial) {
        let figures = match trial.run(tool, self.tokenizer.as_deref()) {
            Ok((errors, cost)) => {
                let times = errors
                    .as_ref()
                    .map_or([None; 4], |it| [Some(it.ttft_ms), it.own_p99_ms, Some(it.latency_ms), it.upload_p99_ms]);
                let times = times.map(|ms| ms.map(|ms| format!("{ms:.3} ms")).unwrap_or_default());
                let requests = errors.map_or(trial.requests(), |errors| errors.requests).to_string();
                [&[requests][..], &times, &[format!("{:.2} s", cost.cpu_s), format!("{:.0} MB", cost.memory_mb)]]
                    .concat()
            }
            Err(error) => vec![format!("no result: {error}")],
        };
        table::row([name.to_owned(), trial.streams.to_string()].into_iter().chain(figures));
    }
}

fn header(title: &str) {
    table::header(
        title,
        ["", "streams", "requests", "first-token error", "its p99", "latency error", "upload, p99", "CPU", "memory"],
    );
}
