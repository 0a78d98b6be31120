//! How each benchmarker is called, and where it leaves its means. All else stays at the tool's defaults.

use super::{Result, floor::FLOOR, product, trial::Trial};
use serde_json::Value;
use std::{
    collections::HashMap,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};
use tokenpace_testkit::Home;

pub const MODEL: &str = "known";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Tool {
    Tokenpace,
    VllmBench,
    Llmnop,
    Aiperf,
    Guidellm,
    /// Only the system calls that reading each token takes.
    Floor,
}

/// What a tool says that it measured.
pub struct Claim {
    pub requests: usize,
    pub ttft_ms: f64,
    pub latency_ms: f64,
    /// Each request's number at the server, and its first-token time. Empty where the tool does not list them.
    pub each: Vec<(usize, f64)>,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokenpace => "tokenpace",
            Self::VllmBench => "vllm-bench",
            Self::Llmnop => "llmnop",
            Self::Aiperf => "aiperf",
            Self::Guidellm => "guidellm",
            Self::Floor => "floor",
        }
    }

    /// The tool runs in a home that [`offer_tokenizer`] has prepared.
    pub fn arguments(self, trial: &Trial, url: &str) -> String {
        let (requests, Trial { streams, tokens, input_tokens, .. }) = (trial.requests(), trial);
        match self {
            Self::Tokenpace => format!(
                "load --url {url} --protocol {} --model {MODEL} --concurrency {streams} {} \
                 --input-tokens {input_tokens} --max-tokens {tokens} --no-warmup --yes --json {}",
                trial.protocol,
                if trial.is_conversation {
                    format!("--turns {}", trial.requests_a_stream)
                } else {
                    format!("--requests {requests}")
                },
                if trial.burst { "--burst" } else { "" },
            ),
            Self::VllmBench => format!(
                "--backend openai-chat --base-url {url} --model {MODEL} --tokenizer tokenizer \
                 --max-concurrency {streams} --num-prompts {requests} --random-input-len {input_tokens} \
                 --random-output-len {tokens} --percentile-metrics ttft,e2el --save-result --save-detailed \
                 --result-filename result.json"
            ),
            Self::Llmnop => format!(
                "--url {url}/v1 --model {MODEL} --tokenizer tokenizer/tokenizer.json --concurrency {streams} \
                 --requests {requests} --input-tokens {input_tokens} --output-cap {tokens} --format json --results-dir results"
            ),
            // Left on, its telemetry would look for other servers on this computer.
            Self::Aiperf => format!(
                "profile --url {url} --model {MODEL} --tokenizer bench/tokenizer --endpoint-type chat --streaming \
                 --concurrency {streams} --request-count {requests} --isl {input_tokens} --osl {tokens} \
                 --no-gpu-telemetry --no-server-metrics --artifact-dir results"
            ),
            Self::Guidellm => format!(
                "run --backend kind=openai_http,target={url},model={MODEL} --tokenizer kind=huggingface_auto,model=./tokenizer \
                 --profile kind=concurrent,streams={streams} --constraint kind=max_requests,count={requests} \
                 --data kind=synthetic_text,prompt_tokens={input_tokens},output_tokens={tokens}"
            ),
            Self::Floor => format!("{FLOOR} {} {streams} {requests}", url.rsplit(':').next().unwrap_or_default()),
        }
    }

    pub fn claim(self, home: &Home, trial: &Trial) -> Result<Option<Claim>> {
        let (file, root, [requests, ttft, latency], latency_unit_ms) = match self {
            Self::Floor => return Ok(None),
            Self::Tokenpace => return Ok(Some(stored_claim(home, trial)?)),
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
        let document: Value = serde_json::from_slice(&std::fs::read(home.path().join(file))?)?;
        let number = |path| {
            let path = format!("{root}{path}");
            document.pointer(&path).and_then(Value::as_f64).ok_or(format!("{file} has no number at {path}"))
        };
        Ok(Some(Claim {
            requests: number(requests)? as usize,
            ttft_ms: number(ttft)?,
            latency_ms: number(latency)? * latency_unit_ms,
            each: self.each(home, trial, &document)?,
        }))
    }

    fn each(self, home: &Home, trial: &Trial, summary: &Value) -> Result<Vec<(usize, f64)>> {
        let each: Option<Vec<_>> = match self {
            Self::VllmBench => {
                let list = |name: &str| summary[name].as_array().into_iter().flatten();
                let pair = |(text, ttft_s): (&Value, &Value)| {
                    Some((text.as_str()?.split(' ').next()?.parse().ok()?, ttft_s.as_f64()? * 1e3))
                };
                list("generated_texts").zip(list("ttfts")).map(pair).collect()
            }
            Self::Llmnop => {
                let run = std::fs::read_dir(home.path().join("results"))?.next().ok_or("no results")??;
                let pair = |line| {
                    let request: Value = serde_json::from_str(line).ok()?;
                    let input = request["provider_usage"]["prompt_tokens"].as_u64()? as usize;
                    Some((input - trial.longest_prompt(), request["metrics"]["ttft_ms"].as_f64()?))
                };
                std::fs::read_to_string(run.path().join("requests.jsonl"))?.lines().map(pair).collect()
            }
            _ => Some(Vec::new()),
        };
        Ok(each.ok_or("a request has no first-token time")?)
    }

    pub fn program(self) -> Result<PathBuf> {
        match self {
            Self::Tokenpace => beside_us(self.name()),
            Self::Floor => Ok(std::env::current_exe()?),
            _ => Ok(which::which(self.name()).map_err(|_| "not on PATH")?),
        }
    }
}

/// From the samples of the latest run.
pub fn stored_claim(home: &Home, trial: &Trial) -> Result<Claim> {
    let table = product::tokenpace(home, "show latest --format csv")?;
    let rows = csv::Reader::from_reader(&table[..])
        .into_deserialize()
        .collect::<csv::Result<Vec<HashMap<String, String>>>>()?;
    let column = |name: &str| -> Result<Vec<f64>> {
        rows.iter()
            .filter(|row| row["probe"] == "load")
            .map(|row| Ok(row[name].parse().map_err(|_| row["error"].clone())?))
            .collect()
    };
    let (ttfts, mean) =
        (column("ttft_ms")?, |times: &[f64]| tokenpace_stats::mean(times).ok_or("nothing was measured"));
    let numbers =
        column("input_tokens")?.into_iter().map(|input| (input as usize).saturating_sub(trial.longest_prompt()));
    Ok(Claim {
        requests: ttfts.len(),
        ttft_ms: mean(&ttfts)?,
        latency_ms: mean(&column("latency_ms")?)?,
        each: numbers.zip(ttfts).collect(),
    })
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
