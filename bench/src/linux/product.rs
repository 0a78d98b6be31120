//! The command line on its own: start-up, a single stream, and a real server.

use super::{
    Result, table,
    tools::{MODEL, Tool},
    trial::{Trial, millis},
};
use serde_json::Value;
use std::time::Instant;
use tokenpace_sim::{Model, Simulator};
use tokenpace_stats::median;
use tokenpace_testkit::{Home, LlamaServer};

const STARTS: usize = 21;
pub const ROUNDS: usize = 9;

pub fn tokenpace(home: &Home, arguments: &str) -> Result<Vec<u8>> {
    let output = home.command(Tool::Tokenpace.program()?).args(arguments.split_whitespace()).output()?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}

pub fn json(home: &Home, arguments: &str) -> Result<Value> {
    Ok(serde_json::from_slice(&tokenpace(home, &format!("{arguments} --json"))?)?)
}

fn spread_row(name: &str, values: &[f64], unit: &str) -> Result<()> {
    let (middle, worst) =
        (median(values).ok_or("nothing was measured")?, values.iter().fold(0.0, |worst, value| value.abs().max(worst)));
    table::row([name.into(), format!("{middle:.2} {unit}"), format!("{worst:.2} {unit}"), values.len().to_string()]);
    Ok(())
}

pub fn spread_header(title: &str) {
    table::header(title, ["", "median", "worst", "samples"]);
}

pub fn startup() -> Result<()> {
    spread_header("Start-up");
    let used = Home::new();
    let help = (0..STARTS).map(|_| {
        let started = Instant::now();
        tokenpace(&used, "--help").map(|_| millis(started.elapsed()))
    });
    spread_row("`--help`, to exit", &help.collect::<Result<Vec<_>>>()?, "ms")?;

    let first_request = |home: &Home| -> Result<f64> {
        let simulator = Simulator::options().key("bench-key").record().start(vec![Model::new(MODEL)])?;
        let started = Instant::now();
        json(home, &format!("--url {} --key bench-key --model {MODEL} --ping-only", simulator.url()))?;
        Ok(millis(simulator.generations().first().ok_or("no request arrived")?.arrived - started))
    };
    let later = (0..STARTS).map(|_| first_request(&used)).collect::<Result<Vec<_>>>()?;
    spread_row("first request", &later, "ms")?;
    let first_ever = (0..STARTS).map(|_| first_request(&Home::new())).collect::<Result<Vec<_>>>()?;
    spread_row("first request, with no database yet", &first_ever, "ms")
}

fn stream_samples(run: &Value) -> impl Iterator<Item = &Value> {
    run["models"][0]["samples"].as_array().into_iter().flatten().filter(|sample| sample["probe"] == "stream")
}

pub fn first_token_row(name: &str, run: &Value, simulator: &Simulator) -> Result<()> {
    let truths = simulator.generations().into_iter().filter(|record| record.prompt.contains("meadows"));
    let errors = stream_samples(run).zip(truths);
    let errors = errors.filter_map(|(sample, record)| Some(sample["ttft_ms"].as_f64()? - millis(record.ttft()?)));
    spread_row(name, &errors.collect::<Vec<_>>(), "ms")
}

pub fn decode_rate_row(name: &str, run: &Value) -> Result<()> {
    let errors = stream_samples(run).filter_map(|sample| {
        let servers = sample["server_timing"]["decode_tokens_per_s"].as_f64()?;
        Some((sample["decode_tokens_per_s"].as_f64()? / servers - 1.0) * 100.0)
    });
    spread_row(name, &errors.collect::<Vec<_>>(), "%")
}

pub fn single_stream_simulator() -> Result<Simulator> {
    Trial { tokens: 20, ..Trial::of(1) }.simulator()
}

pub fn llama() -> Result<LlamaServer> {
    Ok(LlamaServer::start_with(None, 2).ok_or("llama-server is not installed; run scripts/test once")?)
}

pub fn accuracy() -> Result<()> {
    spread_header("A normal test, on the command line");
    let test = |url: String, model| {
        json(&Home::new(), &format!("--url {url} --model {model} --stream-only --iterations {ROUNDS} --max-tokens 64"))
    };
    let simulator = single_stream_simulator()?;
    first_token_row("first token, against the simulator", &test(simulator.url(), MODEL)?, &simulator)?;
    let llama = llama()?;
    decode_rate_row("decode rate, against llama-server", &test(llama.url(), LlamaServer::MODEL)?)
}

pub fn knee() -> Result<()> {
    let llama = llama()?;
    let (url, model) = (llama.url(), LlamaServer::MODEL);
    let sweep = json(
        &Home::new(),
        &format!("load --url {url} --model {model} --concurrency 1,2,3,4 --requests 12 --max-tokens 64"),
    )?;
    table::header("llama-server with two slots", ["streams", "first token, median", "tokens/s"]);
    for level in sweep["models"][0]["levels"].as_array().into_iter().flatten() {
        let figure = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
        let (ttft_ms, throughput) = (figure(&level["ttft_ms"]["p50"]), figure(&level["output_tokens_per_s"]));
        table::row([level["concurrency"].to_string(), format!("{ttft_ms:.0} ms"), format!("{throughput:.0}")]);
    }
    println!("\nKnee: {}", sweep["models"][0]["knee"]);
    Ok(())
}
