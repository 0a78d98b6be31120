//! Reads a model's queue and cache from the Prometheus text of llama.cpp, vLLM or SGLang.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use ts_rs::TS;

/// SGLang's processes that share one batch each report all of it.
const RANKS: [&str; 4] = ["tp_rank", "pp_rank", "moe_ep_rank", "attn_cp_rank"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LoadEngine")]
pub enum Engine {
    LlamaCpp,
    Vllm,
    Sglang,
}

/// An engine's names for each figure, the newest first.
struct Names {
    engine: Engine,
    prefix: &'static str,
    running: &'static str,
    waiting: &'static str,
    kv_cache: &'static [&'static str],
    preemptions: &'static [&'static str],
    /// Counters of the prompt tokens that the prefix cache held, and of all of them.
    prefix_cache: &'static [(&'static str, &'static str)],
}

const ENGINES: [Names; 3] = [
    Names {
        engine: Engine::LlamaCpp,
        prefix: "llamacpp",
        running: "requests_processing",
        waiting: "requests_deferred",
        // Only older builds have it.
        kv_cache: &["kv_cache_usage_ratio"],
        preemptions: &[],
        prefix_cache: &[],
    },
    Names {
        engine: Engine::Vllm,
        prefix: "vllm",
        running: "num_requests_running",
        waiting: "num_requests_waiting",
        // From 0 to 1, despite their names.
        kv_cache: &["kv_cache_usage_perc", "gpu_cache_usage_perc"],
        preemptions: &["num_preemptions_total"],
        prefix_cache: &[
            ("prompt_tokens_cached_total", "prompt_tokens_total"),
            ("prefix_cache_hits_total", "prefix_cache_queries_total"),
            ("gpu_prefix_cache_hits_total", "gpu_prefix_cache_queries_total"),
        ],
    },
    Names {
        engine: Engine::Sglang,
        prefix: "sglang",
        running: "num_running_reqs",
        waiting: "num_queue_reqs",
        kv_cache: &["token_usage"],
        preemptions: &["num_retracted_requests_total"],
        prefix_cache: &[("cached_tokens_total", "prompt_tokens_total")],
    },
];

/// What a server said of one model at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub engine: Engine,
    pub running: f64,
    pub waiting: f64,
    /// Of the fullest replica.
    pub kv_cache_share: Option<f64>,
    /// Since the server started. A counter may be missing until it first counts.
    pub preemptions: Option<f64>,
    pub cached_tokens: Option<f64>,
    pub prompt_tokens: Option<f64>,
}

impl Reading {
    /// `None` unless the page has this model's running and waiting requests, from one kind of server.
    pub fn of(page: &str, model: &str) -> Option<Self> {
        let mut readings = ENGINES.iter().filter_map(|names| names.read(page, model));
        readings.next().filter(|_| readings.next().is_none())
    }
}

impl Names {
    fn read(&self, page: &str, model: &str) -> Option<Reading> {
        // Gateways write the colon as an underscore.
        let own = page.lines().filter_map(|line| line.trim().strip_prefix(self.prefix)?.strip_prefix([':', '_']));
        let lines: Vec<&str> = own.collect();
        let by_replica = |name: &str| replicas(&lines, name, model);
        let sum = |name: &str| by_replica(name)?.into_values().reduce(|a, b| a + b);
        let fullest = |name: &str| by_replica(name)?.into_values().reduce(f64::max);
        let prefix_cache = self.prefix_cache.iter().find(|(cached, _)| sum(cached).is_some());
        let prefix_cache = prefix_cache.or(self.prefix_cache.first());
        Some(Reading {
            engine: self.engine,
            running: sum(self.running)?,
            waiting: sum(self.waiting)?,
            kv_cache_share: self.kv_cache.iter().find_map(|name| fullest(name)).filter(|share| *share <= 1.0),
            preemptions: self.preemptions.iter().find_map(|name| sum(name)),
            cached_tokens: prefix_cache.and_then(|(cached, _)| sum(cached)),
            prompt_tokens: prefix_cache.and_then(|(_, all)| sum(all)),
        })
    }
}

type Labels<'a> = BTreeMap<&'a str, String>;

/// One metric of the model. `None` where a line of it cannot be read, as the rest would add up to too little.
fn replicas<'a>(lines: &[&'a str], name: &str, model: &str) -> Option<BTreeMap<Labels<'a>, f64>> {
    let mut replicas = BTreeMap::new();
    for rest in lines.iter().filter_map(|line| line.strip_prefix(name)).filter(|it| it.starts_with(['{', ' ', '\t'])) {
        let (mut labels, rest) = labels(rest.trim_start())?;
        let named = labels.get("model_name").or(labels.get("model"));
        // SGLang's total has an empty priority, and stands beside its parts.
        let is_part = labels.get("priority").is_some_and(|priority| !priority.is_empty());
        if is_part || named.is_some_and(|named| named != model) {
            continue;
        }
        let value: f64 = rest.split_whitespace().next()?.parse().ok().filter(|it| (0.0..f64::INFINITY).contains(it))?;
        labels.retain(|label, _| !RANKS.contains(label));
        replicas.entry(labels).and_modify(|most: &mut f64| *most = most.max(value)).or_insert(value);
    }
    Some(replicas)
}

/// The labels that `text` may start with, and what follows them.
fn labels(text: &str) -> Option<(Labels<'_>, &str)> {
    let mut labels = Labels::new();
    let Some(mut rest) = text.strip_prefix('{') else { return Some((labels, text)) };
    loop {
        rest = rest.trim_start_matches([',', ' ']);
        if let Some(after) = rest.strip_prefix('}') {
            return Some((labels, after));
        }
        let (name, quoted) = rest.split_once('=').filter(|(name, _)| !name.contains(['{', '}', '"', ',']))?;
        let (mut characters, mut value) = (quoted.trim_start().strip_prefix('"')?.chars(), String::new());
        loop {
            match characters.next()? {
                '"' => break,
                '\\' => value.push(characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })?),
                plain => value.push(plain),
            }
        }
        labels.insert(name.trim(), value);
        rest = characters.as_str();
    }
}
