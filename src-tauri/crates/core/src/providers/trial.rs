//! The Test button: a real, tiny request, since model lists often accept any key.

use super::access::{outranking_variable, with_variable};
use super::editing::Prepared;
use super::tidy::{filled, tidy};
use super::{Access, DEMO, Preset, ProviderDraft};
use crate::run::{HANGING_PING, adaptation};
use crate::{Core, block_on};
use futures_util::stream::{FuturesUnordered, StreamExt};
use serde::Serialize;
use std::time::Duration;
use tokenpace_base::{Error, Result, Text, Unit, text};
use tokenpace_measure::{Call, CancellationToken, Capture, Cause, Connection, LagWatch, PING_CAP, Probe, Request};
use tokenpace_measure::{ListedModel, Problem, Sample, Status, Summary, Wire, ping_prompt};
use ts_rs::TS;

const TIMEOUT: Duration = Duration::from_secs(30);
/// Listings name models that an account cannot use, so the first one is not always enough.
const MOST_MODELS_TRIED: usize = 12;
const MOST_TRIED_ALIKE: usize = 2;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Trial {
    pub ok: bool,
    pub sentence: Text,
    pub model: String,
    pub key_from: Option<Text>,
    pub sample: Sample,
    pub wire: Wire,
}

impl Core {
    /// Without a model, tries a typed-in one or listed ones until one answers.
    pub fn try_provider(&self, id: &str, model: Option<&str>) -> Result<Trial> {
        block_on(self.access(id)?.trial(model))
    }

    /// Tries a draft without saving it; consent is asked as for saving.
    pub fn try_draft(&self, draft: ProviderDraft, model: Option<&str>, agreed: bool) -> Result<Trial> {
        if draft.id.as_deref() == Some(DEMO) {
            return self.try_provider(DEMO, model);
        }
        // A key that was just typed is the one to try; otherwise it is the one that a run would use.
        let is_typed = filled(draft.key.as_ref()).is_some();
        let Prepared { provider, secrets, .. } = self.prepare(draft, agreed)?;
        let outranking = outranking_variable(&provider).filter(|_| !is_typed);
        let (secrets, key_from) = with_variable(&provider, secrets, None, outranking)?;
        block_on(Access::new(provider, &secrets, key_from)?.trial(model))
    }
}

impl Access {
    async fn trial(&self, model: Option<&str>) -> Result<Trial> {
        if let Some(model) = filled(model).or(self.provider.typed_models.first().cloned()) {
            return Ok(self.ping(model).await);
        }
        let mut untried = likeliest_first(self.listed_models().await?, self.provider.preset()).into_iter();
        // Any other server may be loading the model, and a second request would make it load another.
        let is_hosted = self.provider.parallel() > 1;
        let (mut under_way, mut failed) = (FuturesUnordered::new(), Vec::new());
        loop {
            under_way.extend(untried.next().map(|model| self.ping(model)));
            let tried = tokio::select! {
                tried = under_way.next() => tried,
                () = tokio::time::sleep(HANGING_PING), if is_hosted && untried.len() > 0 => continue,
            };
            let Some(tried) = tried else { return most_telling(failed) };
            if tried.ok || fails_every_model(&tried.sample) || (tried.sample.status == Status::Timeout && !is_hosted) {
                return Ok(tried);
            }
            failed.push(tried);
        }
    }

    async fn ping(&self, model: String) -> Trial {
        let connection = Connection::new(&self.endpoint);
        let mut call = Call {
            model: &model,
            effort: None,
            request: &Request::new(ping_prompt().en, PING_CAP).with_nonce(),
            quirks: self.provider.quirks(),
            timeout: TIMEOUT,
            capture: Capture::Whole,
            stop: &CancellationToken::new(),
            lag: &LagWatch::start(),
        };
        let mut exchange = connection.send(&call, None).await;
        if let Some(quirks) = exchange.failure.as_ref().and_then(|failure| adaptation(failure, call.quirks)) {
            call.quirks = quirks;
            exchange = connection.send(&call, None).await;
        }
        let sample = exchange.sample(Probe::Ping, 0);
        let works = match sample.ttft_ms.map(|ms| Unit::Milliseconds.format(ms)) {
            Some(wait) => {
                text!("It works: {model} began to answer in {wait}.", "连接正常：{model} 在 {wait} 后开始回答。")
            }
            None => text!("It works: {model} answered.", "连接正常：{model} 已回应。"),
        };
        let notices = Summary::of(&model, std::slice::from_ref(&sample)).notices;
        Trial {
            ok: sample.is_ok(),
            sentence: sample.error.clone().unwrap_or_else(|| notices.into_iter().fold(works, Text::then)),
            key_from: self.key_from.clone(),
            wire: exchange.wire.unwrap_or_default(),
            model,
            sample,
        }
    }
}

/// A few chat models for each of the preset's names, the plainest first; then those with a price; then the rest.
fn likeliest_first(mut listed: Vec<ListedModel>, preset: Option<&Preset>) -> Vec<String> {
    listed.retain(|model| model.chat);
    listed.sort_by_key(|model| model.price.is_none());
    let ids = || listed.iter().map(|model| model.id.clone());
    let known = preset.into_iter().flat_map(|preset| &preset.try_first).flat_map(|part| {
        let mut alike: Vec<_> = ids().filter(|id| id.contains(part)).collect();
        alike.sort_by_key(String::len);
        alike.into_iter().take(MOST_TRIED_ALIKE)
    });
    tidy(known.chain(ids())).into_iter().take(MOST_MODELS_TRIED).collect()
}

/// Credit, rate limits and regions can differ from model to model.
fn fails_every_model(sample: &Sample) -> bool {
    let is_region = matches!(sample.problem.as_deref(), Some(Problem::RegionRefused { .. }));
    sample.status == Status::ConnectError || (matches!(sample.cause, Some(Cause::Key | Cause::Offline)) && !is_region)
}

/// What the user can mend comes first, and a model that is only missing last.
fn most_telling(failed: Vec<Trial>) -> Result<Trial> {
    let count = failed.len();
    let rank = |trial: &Trial| (!trial.sample.is_users_side(), trial.sample.cause == Some(Cause::MissingModel));
    let mut trial = failed.into_iter().min_by_key(rank).ok_or_else(|| {
        Error::not_found(text!(
            "The provider lists no chat model; type a model's name in to test it.",
            "该服务商没有列出对话模型；请手动输入模型名称后再测试。"
        ))
    })?;
    if count > 1 {
        trial.sentence = text!("None of the {count} models tried gave an answer.", "已尝试 {count} 个模型，均未作答。")
            .then(trial.sentence);
    }
    Ok(trial)
}
