//! A run as it is read from a file: without the summaries and the advice, which are worked out anew.

use jiff::Timestamp;
use serde::Deserialize;
use tokenpace_base::Text;
use tokenpace_core::{ModelRef, ModelResult, Run, RunKind, RunState, Service, Settings, StoredDetail, StoredSample};
use tokenpace_measure::{Sample, ServerFacts};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct IncomingRun {
    id: String,
    kind: RunKind,
    state: RunState,
    started_at: Timestamp,
    ended_at: Option<Timestamp>,
    simulated: bool,
    location: Option<String>,
    computer: Option<String>,
    monitor: Option<String>,
    note: Option<String>,
    error: Option<Text>,
    settings: Settings,
    models: Vec<IncomingResult>,
    detail: Option<StoredDetail>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct IncomingResult {
    provider: String,
    model: String,
    effort: Option<String>,
    provider_name: String,
    url: String,
    service: Option<Service>,
    retired: bool,
    server: Option<ServerFacts>,
    solved: Option<f64>,
    samples: Vec<Sample>,
}

// These name every field, so that a new one cannot be lost on its way in.
impl From<IncomingRun> for Run {
    fn from(it: IncomingRun) -> Self {
        let Self { schema, weights, warnings, advice, .. } = Self::default();
        Self {
            id: it.id,
            kind: it.kind,
            state: it.state,
            started_at: it.started_at,
            ended_at: it.ended_at,
            simulated: it.simulated,
            location: it.location,
            computer: it.computer,
            monitor: it.monitor,
            note: it.note,
            error: it.error,
            settings: it.settings,
            models: it.models.into_iter().map(Into::into).collect(),
            detail: it.detail,
            schema,
            weights,
            warnings,
            advice,
        }
    }
}

impl From<IncomingResult> for ModelResult {
    fn from(it: IncomingResult) -> Self {
        let Self { name, solved_lately, summary, .. } = Self::default();
        Self {
            target: ModelRef { provider: it.provider, model: it.model, effort: it.effort },
            provider_name: it.provider_name,
            url: it.url,
            service: it.service,
            retired: it.retired,
            server: it.server,
            solved: it.solved,
            samples: it.samples.into_iter().map(|sample| StoredSample { id: 0, sample }).collect(),
            name,
            solved_lately,
            summary,
        }
    }
}
