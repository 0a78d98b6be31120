//! What a run will cost, before it starts.

use crate::prices::shown_name;
use crate::{PriceSource, Prices, Tariff, Tokens, dollars};
use serde::Serialize;
use std::collections::HashMap;
use tokenpace_base::{Result, Text, text};
use tokenpace_core::{Batch, Core, ModelRef, Workload};
use tokenpace_measure::{Part, Request, estimate_tokens};
use ts_rs::TS;

/// A chat template's markers, and a nonce.
const FRAMING_TOKENS: u32 = 20;
const NAMED_MODELS: usize = 3;

impl Tokens {
    /// A request's size if its reply runs to the cap.
    pub fn at_cap(request: &Request) -> Self {
        // Code and JSON have few spaces, so counting words alone would make them look small.
        let size = |text: &str| estimate_tokens(text).max(text.len() as u32 / 4);
        let tools = request
            .tools
            .iter()
            .map(|tool| size(&tool.description) + size(&tool.parameters.to_string()) + FRAMING_TOKENS);
        let input = tools.chain([request.estimated_tokens()]).fold(FRAMING_TOKENS, u32::saturating_add);
        let is_cached =
            request.cache_key.is_some() || request.turns.iter().any(|turn| turn.parts.contains(&Part::CacheMark));
        Self { input, cache_write: if is_cached { input } else { 0 }, output: request.cap, ..Self::default() }
    }
}

/// Requests of one size.
#[derive(Clone, Copy, Debug)]
pub struct BatchSize {
    pub count: u32,
    pub at_cap: Tokens,
    pub likely_output: u32,
}

/// Each batch's size, by its longest prompt.
pub fn sizes(workload: &Workload) -> Vec<BatchSize> {
    // Batches share their requests, which may be long.
    let mut longest = HashMap::new();
    let size = |batch: &Batch| {
        let plain = *longest.entry(batch.requests.as_ptr()).or_insert_with(|| {
            batch.requests.iter().map(Tokens::at_cap).max_by_key(|tokens| tokens.input).unwrap_or_default()
        });
        let new = plain.input.max(batch.padded_to.unwrap_or(0));
        let input = new.saturating_add(batch.earlier_turns.saturating_mul(new.saturating_add(plain.output)));
        let likely_output = batch.likely_output.min(plain.output);
        BatchSize { count: batch.count, at_cap: Tokens { input, ..plain }, likely_output }
    };
    workload.batches.iter().map(size).collect()
}

/// The sums cover the models that have a price, and are `None` if none has.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "CostEstimate")]
pub struct Estimate {
    pub likely: Option<f64>,
    /// If every reply runs to its cap.
    pub at_cap: Option<f64>,
    /// The models without a price, as `provider/model`.
    pub unpriced: Vec<String>,
    pub sentence: Text,
}

pub fn estimate(core: &Core, models: &[ModelRef], workload: &Workload) -> Result<Estimate> {
    let sizes = sizes(workload);
    let total = |tariff: &Tariff, output: fn(&BatchSize) -> u32| -> f64 {
        let each = |size: &BatchSize| tariff.of(Tokens { output: output(size), ..size.at_cap });
        sizes.iter().map(|size| f64::from(size.count) * each(size)).sum()
    };
    let cost = |tariff: &Tariff| (total(tariff, |size| size.likely_output), total(tariff, |size| size.at_cap.output));
    estimate_by(core, models, cost, &text!("if every reply runs to the cap", "若每条回复都达到上限"))
}

/// `cost` gives what a model is likely to cost, and what it costs in the case that `at_worst` names.
pub fn estimate_by(
    core: &Core,
    models: &[ModelRef],
    cost: impl Fn(&Tariff) -> (f64, f64),
    at_worst: &Text,
) -> Result<Estimate> {
    let (mut prices, mut tariffs, mut unpriced) = (Prices::new(core), Vec::new(), Vec::new());
    for model in models {
        match prices.of(model)? {
            Some(tariff) => tariffs.push(tariff),
            None => unpriced.push(shown_name(core, model)?),
        }
    }
    let (likely, at_cap) = tariffs.iter().map(cost).reduce(|a, b| (a.0 + b.0, a.1 + b.1)).unzip();
    let known = match likely.zip(at_cap).filter(|(_, at_cap)| *at_cap > 0.0).map(|(a, b)| (dollars(a), dollars(b))) {
        Some((likely, _)) if tariffs.iter().any(|tariff| tariff.source == PriceSource::Simulated) => {
            Some(text!("About {likely} at made-up prices; the demo is free.", "按虚构价格约 {likely}；演示不收费。"))
        }
        Some((likely, at_cap)) if likely == at_cap => Some(text!("About {likely}.", "约 {likely}。")),
        Some((likely, at_cap)) => {
            let Text { en, zh } = at_worst;
            Some(text!("About {likely}, or {at_cap} {en}.", "约 {likely}；{zh}则为 {at_cap}。"))
        }
        None => unpriced.is_empty().then(|| text!("No charge.", "不收费。")),
    };
    let unknown = (!unpriced.is_empty()).then(|| {
        let Text { en, zh } = match unpriced.len() {
            ..=NAMED_MODELS => text!("{}", "{} ", unpriced.join(", ")),
            count => text!("{count} models", "{count} 个模型"),
        };
        match known {
            Some(_) => text!("That leaves out {en}, with no known price.", "不含 {zh}的费用，其价格未知。"),
            None => text!("Cost unknown: no price for {en}.", "费用未知：没有 {zh}的价格。"),
        }
    });
    let sentence = known.into_iter().chain(unknown).reduce(Text::then).unwrap_or_default();
    Ok(Estimate { likely, at_cap, unpriced, sentence })
}
