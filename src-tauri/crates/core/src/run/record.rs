//! A run as it is stored and shown.

use super::{Detail, HeadlineFrom, Probes, RunKind, Settings, StoredDetail};
use crate::Service;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::ops::Deref;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_measure::{
    Advice, Candidate, Contender, Reply, Sample, ServerFacts, Summary, Wire, advise, advise_on_check,
};
use ts_rs::TS;

const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ModelRef {
    pub provider: String,
    pub model: String,
    /// Reasoning effort: `none`, `minimal`, `low`, `medium`, `high`, or a budget of tokens.
    #[serde(default)]
    pub effort: Option<String>,
}

impl ModelRef {
    pub fn new(provider: impl Into<String>, model: impl Into<String>) -> Self {
        Self { provider: provider.into(), model: model.into(), effort: None }
    }

    /// The model with its effort, as in `gpt-5 (low)`.
    pub fn name(&self) -> String {
        self.effort.as_ref().map_or_else(|| self.model.clone(), |effort| format!("{} ({effort})", self.model))
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.provider, self.name())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Running,
    #[default]
    Finished,
    Stopped,
    /// Its process died, or it met an error of our own.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Run {
    pub schema: u32,
    pub id: String,
    pub kind: RunKind,
    pub state: RunState,
    #[ts(type = "string")]
    pub started_at: Timestamp,
    #[ts(type = "string | null")]
    pub ended_at: Option<Timestamp>,
    pub simulated: bool,
    /// Where an imported run was measured.
    pub location: Option<String>,
    /// The id of the computer that measured it, where that is another and its export said so.
    pub computer: Option<String>,
    /// The id of the monitor whose check it is.
    pub monitor: Option<String>,
    pub note: Option<String>,
    /// The name of the weights that it was regraded by; not stored.
    #[serde(skip_deserializing)]
    pub weights: Option<Text>,
    /// Why the run itself broke off.
    pub error: Option<Text>,
    /// What went wrong after it, such as a file that could not be written; not stored.
    pub warnings: Vec<Text>,
    pub settings: Settings,
    pub advice: Advice,
    pub models: Vec<ModelResult>,
    /// What its kind adds; [`Run::detail`] decodes it.
    #[ts(skip)]
    pub detail: Option<StoredDetail>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelResult {
    #[serde(flatten)]
    pub target: ModelRef,
    /// The model, with its provider where the run has several.
    #[serde(default)]
    pub name: String,
    /// What the provider is called today.
    #[serde(default)]
    pub provider_name: String,
    #[serde(default)]
    pub url: String,
    /// Null in the first release's exports.
    #[serde(default)]
    pub service: Option<Service>,
    /// Its provider was removed since, or leads elsewhere now.
    #[serde(default)]
    pub retired: bool,
    /// What its server said of itself and of the model, after the run.
    #[serde(default)]
    pub server: Option<ServerFacts>,
    /// The share of its suite that the model solved.
    #[serde(default)]
    pub solved: Option<f64>,
    /// The same of its newest suite, by its standing, so that the advice leaves out what is known to be broken.
    #[serde(skip)]
    pub solved_lately: Option<f64>,
    #[serde(flatten)]
    pub summary: Summary,
    #[serde(default)]
    pub samples: Vec<StoredSample>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct StoredSample {
    /// Finds its `SampleDetail` in this database.
    #[serde(default)]
    pub id: i64,
    #[serde(flatten)]
    pub sample: Sample,
}

impl Deref for StoredSample {
    type Target = Sample;

    fn deref(&self) -> &Sample {
        &self.sample
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SampleDetail {
    pub reply: Reply,
    pub wire: Option<Wire>,
}

/// Readable, in order of time, and unique across computers.
pub fn new_run_id(started_at: Timestamp) -> String {
    format!("{}-{:08x}", started_at.strftime("%Y%m%d-%H%M%S"), fastrand::u32(..))
}

impl Default for Run {
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            id: String::new(),
            kind: RunKind::default(),
            state: RunState::default(),
            started_at: Timestamp::default(),
            ended_at: None,
            simulated: false,
            location: None,
            computer: None,
            monitor: None,
            note: None,
            weights: None,
            error: None,
            warnings: Vec::new(),
            settings: Settings::default(),
            advice: Advice::default(),
            models: Vec::new(),
            detail: None,
        }
    }
}

impl ModelResult {
    /// As `provider/model`, under today's name of the provider.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.provider_name(), self.target.name())
    }

    pub fn provider_name(&self) -> &str {
        if self.provider_name.is_empty() { &self.target.provider } else { &self.provider_name }
    }

    /// Whether both are of one endpoint, whatever it was called.
    pub fn is_same_endpoint(&self, other: &Self) -> bool {
        (&self.service, &self.target.model, &self.target.effort)
            == (&other.service, &other.target.model, &other.target.effort)
    }

    fn contender(&self) -> Contender<'_> {
        let contender = match &self.service {
            Some(service) => service.contender(&self.target.model, &self.summary),
            None => Contender::new(&self.summary, &self.target.model, &self.target.provider),
        };
        Contender { solved: self.solved_lately, ..contender }
    }

    pub fn plain_samples(&self) -> Vec<Sample> {
        self.samples.iter().map(|stored| stored.sample.clone()).collect()
    }

    pub(super) fn summarise(&mut self, kind: RunKind, settings: &Settings) {
        let (model, samples) = (&self.target.model, self.plain_samples());
        self.summary = if settings.end_to_end {
            Summary::of(model, &samples).end_to_end()
        } else if settings.probes != Probes::Ping && kind.policy().graded {
            Summary::of_graded_run(model, &samples)
        } else {
            Summary::of(model, &samples)
        };
    }
}

impl Run {
    /// Works out the summaries and the advice from the samples.
    pub fn summarise(&mut self) {
        self.models.iter_mut().for_each(|result| result.summarise(self.kind, &self.settings));
        super::efforts::note_idle_efforts(&mut self.models);
        self.advise();
    }

    /// Works out the models' names and the advice from the summaries.
    pub fn advise(&mut self) {
        let one_provider = self.has_one_provider();
        for result in &mut self.models {
            result.name = if one_provider { result.target.name() } else { result.full_name() };
        }
        // Only advice on which graded model to use looks at samples.
        let is_choice = self.kind.policy().headline != HeadlineFrom::HeadCount;
        let samples =
            |it: &ModelResult| if is_choice && it.summary.grade.is_some() { it.plain_samples() } else { Vec::new() };
        let samples: Vec<Vec<Sample>> = self.models.iter().map(samples).collect();
        let candidates = self.models.iter().zip(&samples);
        let candidates: Vec<_> = candidates
            .map(|(result, samples)| Candidate { name: result.name.clone(), contender: result.contender(), samples })
            .collect();
        self.advice = match self.kind.policy().headline {
            HeadlineFrom::HeadCount => advise_on_check(&candidates),
            HeadlineFrom::Advice | HeadlineFrom::Detail => advise(&candidates),
        };
    }

    pub fn without_samples(&self) -> Self {
        let bare = |it: &ModelResult| ModelResult {
            target: it.target.clone(),
            name: it.name.clone(),
            provider_name: it.provider_name.clone(),
            url: it.url.clone(),
            service: it.service.clone(),
            server: it.server.clone(),
            summary: it.summary.clone(),
            samples: Vec::new(),
            ..*it
        };
        Self {
            id: self.id.clone(),
            location: self.location.clone(),
            computer: self.computer.clone(),
            monitor: self.monitor.clone(),
            note: self.note.clone(),
            weights: self.weights.clone(),
            error: self.error.clone(),
            warnings: self.warnings.clone(),
            settings: self.settings.clone(),
            advice: self.advice.clone(),
            models: self.models.iter().map(bare).collect(),
            detail: self.detail.clone(),
            ..*self
        }
    }

    /// Two providers that race at one service are two accounts, even where neither is saved.
    pub(crate) fn part_accounts(&mut self) {
        let mut holders = HashMap::new();
        for ModelResult { target, service, provider_name, .. } in &mut self.models {
            if let Some(service) = service
                && *holders.entry(service.clone()).or_insert_with(|| target.provider.clone()) != target.provider
            {
                service.account.clone_from(&target.provider);
                provider_name.clone_from(&target.provider);
            }
        }
    }

    pub(crate) fn has_one_provider(&self) -> bool {
        self.models.iter().all(|result| result.target.provider == self.models[0].target.provider)
    }

    /// `None` where the run ended before it had one.
    pub fn detail<D: Detail>(&self) -> Result<Option<D>> {
        if self.kind != D::KIND {
            return Err(Error::not_found(text!(
                "The run {} is of another kind; the history gives each run's kind.",
                "运行 {} 属于其他类型；历史中列有每次运行的类型。",
                self.id
            )));
        }
        self.detail.as_ref().map(|detail| detail.decode(&self.id)).transpose()
    }
}
