//! How each benchmarker is called, and where it leaves its means. All else stays at the tool's defaults.

use super::{Result, trial::Trial};
use serde_json::Value;
use std::{
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};
use tokenpace_testkit::Home;

pub const MODEL: &str = "known";
const INPUT_TOKENS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Tool {
    Tokenpace,
    VllmBench,
    Llmnop,
    Aiperf,
    Guidellm,
}

/// What a tool says that it measured.
pub struct Claim {
    pub requests: usize,
    pub ttft_ms: f64,
    pub latency_ms: f64,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokenpace => "tokenpace",
            Self::VllmBench => "vllm-bench",
            Self::Llmnop => "llmnop",
            Self::Aiperf => "aiperf",
            Self::Guidellm => "guidellm",
        }
    }

    /// The tool runs in a home that [`offer_tokenizer`] has prepared.
    pub fn arguments(self, trial: &Trial, url: &str) -> String {
        let (streams, requests, tokens) = (trial.streams, trial.requests(), trial.tokens);
        match self {
            Self::Tokenpace => format!(
                "load --url {url} --protocol {} --model {MODEL} --concurrency {streams} --requests {requests} \
                 --input-tokens {INPUT_TOKENS} --max-tokens {tokens} --json {}",
                trial.protocol,
                if trial.burst { "--burst" } else { "" },
            ),
            Self::VllmBench => format!(
                "--backend openai-chat --base-url {url} --model {MODEL} --tokenizer tokenizer \
                 --max-concurrency {streams} --num-prompts {requests} --random-input-len {INPUT_TOKENS} \
                 --random-output-len {tokens} --percentile-metrics ttft,e2el --save-result --result-filename result.json"
            ),
            Self::Llmnop => format!(
                "--url {url}/v1 --model {MODEL} --tokenizer tokenizer/tokenizer.json --concurrency {streams} \
                 --requests {requests} --input-tokens {INPUT_TOKENS} --output-cap {tokens} --format json --results-dir results"
            ),
            // Left on, its telemetry would look for other servers on this computer.
            Self::Aiperf => format!(
                "profile --url {url} --model {MODEL} --tokenizer bench/tokenizer --endpoint-type chat --streaming \
                 --concurrency {streams} --request-count {requests} --isl {INPUT_TOKENS} --osl {tokens} \
                 --no-gpu-telemetry --no-server-metrics --artifact-dir results"
            ),
            Self::Guidellm => format!(
                "run --backend kind=openai_http,target={url},model={MODEL} --tokenizer kind=huggingface_auto,model=./tokenizer \
                 --profile kind=concurrent,streams={streams} --constraint kind=max_requests,count={requests} \
                 --data kind=synthetic_text,prompt_tokens={INPUT_TOKENS},output_tokens={tokens}"
            ),
        }
    }

    pub fn claim(self, folder: &Path) -> Result<Claim> {
        let (file, root, [requests, ttft, latency], latency_unit_ms) = match self {
            Self::Tokenpace => {
                ("stdout", "/models/0/levels/0", ["/ttft_ms/count", "/ttft_ms/mean", "/latency_ms/mean"], 1.0)
            }
            Self::VllmBench => ("result.json", "", ["/completed", "/mean_ttft_ms", "/mean_e2el_ms"], 1.0),
            Self::Llmnop => {
                ("stdout", "/metrics", ["/ttft_ms/count", "/ttft_ms/mean", "/request_latency_ms/mean"], 1.0)
            }
            Self::Aiperf => (
                "results/profile_export_aiperf.json",
                "",
                ["/request_count/avg", "/time_to_first_token/avg", "/request_latency/avg"],
                1.0,
            ),
            Self::Guidellm => (
                "benchmarks.json",
                "/benchmarks/0/metrics",
                [
                    "/request_totals/successful",
                    "/time_to_first_token_ms/successful/mean",
                    "/request_latency/successful/mean",
                ],
                1000.0,
            ),
        };
        let document: Value = serde_json::from_slice(&std::fs::read(folder.join(file))?)?;
        let number = |path| {
            let path = format!("{root}{path}");
            document.pointer(&path).and_then(Value::as_f64).ok_or(format!("{file} has no number at {path}"))
        };
        Ok(Claim {
            requests: number(requests)? as usize,
            ttft_ms: number(ttft)?,
            latency_ms: number(latency)? * latency_unit_ms,
        })
    }

    pub fn program(self) -> Result<PathBuf> {
        match self {
            Self::Tokenpace => beside_us(self.name()),
            _ => Ok(which::which(self.name()).map_err(|_| "not on PATH")?),
        }
    }
}

/// Links the folder as `tokenizer`, and as `bench/tokenizer` in Hugging Face's cache, where aiperf looks when offline.
pub fn offer_tokenizer(home: &Home, folder: &Path) -> Result<()> {
    let (folder, revision) = (folder.canonicalize()?, "0".repeat(40));
    let cached = ".cache/huggingface/hub/models--bench--tokenizer";
    home.write(&format!("{cached}/refs/main"), &revision);
    let snapshots = home.path().join(cached).join("snapshots");
    std::fs::create_dir(&snapshots)?;
    symlink(&folder, snapshots.join(revision))?;
    Ok(symlink(&folder, home.path().join("tokenizer"))?)
}

/// A binary of the same build as this one.
pub fn beside_us(name: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(name))
}
