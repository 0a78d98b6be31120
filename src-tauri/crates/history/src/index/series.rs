//! A series holds the results that were measured alike, and so may be drawn as one line.

use rusqlite::Connection;
use std::collections::HashMap;
use tokenpace_agent::{Options, Record};
use tokenpace_base::{Language, Text, text};
use tokenpace_core::store::{Db, DbResult};
use tokenpace_core::{KnownEndpoint, Probes, Prompt, Run, Settings};

const AGENT_TASK: &str = "agent-";
const EXCERPT_CHARS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub key: i64,
    pub endpoint: KnownEndpoint,
    pub conditions: Conditions,
    pub served_model: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Conditions {
    /// Empty for this computer.
    pub location: String,
    pub prompt: PromptId,
    pub cap: u32,
    pub end_to_end: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PromptId {
    pub id: String,
    /// Of the first of the user's own prompts, and their number; or an agent task's context and steps.
    pub(super) excerpt: String,
    pub(super) count: u32,
}

impl PromptId {
    pub fn of(settings: &Settings) -> Self {
        let built_in = |id: &str| Self { id: id.into(), excerpt: String::new(), count: 0 };
        match (settings.prompts.first(), settings.language) {
            _ if settings.probes == Probes::Ping => built_in("ping"),
            (None, Language::En) => built_in("standard"),
            (None, Language::Zh) => built_in("standard-zh"),
            (Some(first), _) => {
                let words = first.prompt.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
                let mut excerpt: String = words.take(EXCERPT_CHARS + 1).collect();
                if excerpt.chars().count() > EXCERPT_CHARS {
                    excerpt = excerpt.chars().take(EXCERPT_CHARS).chain(['…']).collect();
                }
                let id = Prompt::fingerprint(&settings.prompts).unwrap_or_default();
                Self { id, excerpt, count: settings.prompts.len() as u32 }
            }
        }
    }

    /// Agent tasks of another context or length make another line.
    pub fn of_run(run: &Run, race: Option<&Record>) -> Self {
        let Some(Options { context, steps, .. }) = race.map(|race| &race.options) else {
            return Self::of(&run.settings);
        };
        Self { id: format!("{AGENT_TASK}{context}-{steps}"), excerpt: context.to_string(), count: *steps }
    }

    pub fn label(&self) -> Text {
        let (excerpt, more) = (&self.excerpt, self.count.saturating_sub(1));
        match self.id.as_str() {
            "ping" => text!("pings", "连通性检查"),
            "standard" => text!("standard prompt", "标准提示词"),
            "standard-zh" => text!("standard prompt in Chinese", "中文标准提示词"),
            id if id.starts_with(AGENT_TASK) => {
                text!("agent task, {0} steps on {excerpt} tokens", "智能体任务，{0} 步，{excerpt} 个 token", self.count)
            }
            _ if more == 0 => Text::verbatim(format!("“{excerpt}”")),
            _ => text!("“{excerpt}” and {more} more", "“{excerpt}”及另外 {more} 条"),
        }
    }
}

impl Series {
    pub fn color_key(&self) -> String {
        self.endpoint.target.full_name()
    }

    /// Its model, and whatever tells it from the others in `among`.
    pub fn name(&self, among: &[Series]) -> Text {
        let (endpoint, own) = (&self.endpoint, &self.conditions);
        let twins = || among.iter().filter(|other| other.endpoint.name() == endpoint.name());
        let differs = |differ: &dyn Fn(&Series) -> bool| twins().any(differ);
        let differs_here = |differ: &dyn Fn(&KnownEndpoint) -> bool| {
            differs(&|other| other.conditions.location == own.location && differ(&other.endpoint))
        };
        let one_provider = among.iter().all(|it| it.endpoint.provider_name == endpoint.provider_name);
        let model = if one_provider { endpoint.target.name() } else { endpoint.name() };
        let (service, cap) = (&endpoint.service, own.cap);
        let served = self
            .served_model
            .as_ref()
            .filter(|_| differs(&|other| other.served_model.is_some() && other.served_model != self.served_model));
        let computer = endpoint.computer.as_ref().filter(|_| differs_here(&|it| it.computer != endpoint.computer));
        let parts = [
            Some(Text::verbatim(if own.location.is_empty() { model } else { format!("{model} @ {}", own.location) })),
            computer.map(|id| text!("computer {id:.4}", "计算机 {id:.4}")),
            differs_here(&|it| it.service.address != service.address)
                .then(|| Text::verbatim(service.address.rsplit("://").next().unwrap_or_default())),
            differs_here(&|it| it.service.protocol != service.protocol)
                .then(|| Text::verbatim(service.protocol.name())),
            (!service.fields.is_empty() && differs_here(&|it| it.service.fields != service.fields))
                .then(|| text!("extra fields {:.4}", "附加字段 {:.4}", service.fields)),
            differs(&|other| other.conditions.prompt != own.prompt).then(|| own.prompt.label()),
            differs(&|other| other.conditions.cap != cap).then(|| text!("cap {cap}", "上限 {cap}")),
            served.map(|served| text!("served as {served}", "实际模型 {served}")),
            own.end_to_end.then(|| text!("end to end", "端到端")),
        ];
        Text::join(&parts.into_iter().flatten().collect::<Vec<_>>(), &Text::verbatim(" · "))
    }
}

/// The most recently measured first.
pub(crate) fn all_series(db: &Db) -> DbResult<Vec<Series>> {
    let endpoints: HashMap<_, _> = db.endpoints(&db.names()?)?.into_iter().map(|it| (it.key, it)).collect();
    let mut query = db.prepare_cached(
        "SELECT key, endpoint, location, prompt, excerpt, prompts, cap, end_to_end, served_model
         FROM series ORDER BY last_at DESC, key",
    )?;
    let series = query.query_map([], |row| {
        let prompt = PromptId { id: row.get(3)?, excerpt: row.get(4)?, count: row.get(5)? };
        let conditions = Conditions { location: row.get(2)?, prompt, cap: row.get(6)?, end_to_end: row.get(7)? };
        let (key, served_model) = (row.get(0)?, row.get(8)?);
        Ok(endpoints.get(&row.get(1)?).cloned().map(|endpoint| Series { key, endpoint, conditions, served_model }))
    })?;
    series.filter_map(Result::transpose).collect()
}

pub(super) fn forget_if_empty(db: &Connection, series: i64) -> DbResult<()> {
    let forget = "DELETE FROM series WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM series_runs WHERE series = ?1)";
    db.prepare_cached(forget)?.execute([series]).map(drop)
}
