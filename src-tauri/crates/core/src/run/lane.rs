use super::ModelRef;
use super::host::{Host, Rate};
use crate::{Access, Core, Provider};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use tokenpace_base::Result;
use tokenpace_measure::{Connection, Quirks};

const QUIRKS: &str = "quirks";

/// What a model's answers have taught, which holds until its provider is changed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Learned {
    #[serde(flatten)]
    quirks: Quirks,
    /// A hash of the provider's address, protocol and extra fields at the time.
    under: u64,
}

/// One model's part in a run.
pub struct Lane {
    pub index: usize,
    pub target: ModelRef,
    /// The error is why the model cannot be tested, such as a key that cannot be read.
    pub access: Result<Arc<Access>>,
    pub(super) host: Arc<Host>,
    pub(super) rate: Option<Rate>,
    pub(super) quirks: Cell<Quirks>,
    /// The model has answered under the provider's present settings, in this run or an earlier one.
    pub(super) has_answered: Cell<bool>,
    settings: u64,
    pub(super) cap_raised: Cell<bool>,
    /// The account's tokens a minute, once a raised cap has proved too large for them.
    pub(super) minute_tokens: Cell<Option<u32>>,
    pub(super) planned: Cell<u32>,
    pub(super) done: Cell<u32>,
    ended: Cell<bool>,
    connection: OnceCell<Connection>,
}

impl Lane {
    pub(super) fn new(
        core: &Core,
        index: usize,
        target: ModelRef,
        provider: &Provider,
        access: Result<Arc<Access>>,
        planned: u32,
    ) -> Self {
        let settings = json!([provider.url, provider.protocol, provider.extra_fields]).to_string();
        let settings = BuildHasherDefault::<DefaultHasher>::default().hash_one(settings);
        let learned: Option<Learned> = core.store().get(QUIRKS, &quirks_name(&target)).ok().flatten();
        let learned = learned.filter(|learned| learned.under == settings).map(|learned| learned.quirks);
        Self {
            index,
            host: core.0.hosts.get(provider),
            rate: Rate::of(provider, &target.model),
            quirks: Cell::new(learned.unwrap_or(provider.quirks())),
            has_answered: Cell::new(learned.is_some()),
            settings,
            cap_raised: Cell::new(false),
            minute_tokens: Cell::new(None),
            planned: Cell::new(planned),
            done: Cell::new(0),
            ended: Cell::new(false),
            connection: OnceCell::new(),
            target,
            access,
        }
    }

    /// Whether the model gets no further requests in this run.
    pub fn has_ended(&self) -> bool {
        self.ended.get()
    }

    pub fn end(&self) {
        self.ended.set(true);
        self.planned.set(self.done.get());
    }

    /// Counts a request that the plan did not foresee, for showing progress.
    pub fn plan_one_more(&self) {
        self.planned.set(self.planned.get() + u32::from(!self.has_ended()));
    }

    /// The changes to optional fields that this model is known to need.
    pub fn quirks(&self) -> Quirks {
        self.quirks.get()
    }

    /// Whether its server would load another model between two of this one's requests.
    pub fn loads_on_demand(&self) -> bool {
        self.host.loads_on_demand
    }

    pub(super) fn connection(&self) -> Result<&Connection> {
        if let Some(connection) = self.connection.get() {
            return Ok(connection);
        }
        let connection = Connection::new(&self.access.clone()?.endpoint);
        Ok(self.connection.get_or_init(|| connection))
    }

    pub(super) fn remembering_answer(&self, core: Core) -> impl FnOnce() -> Result<()> + use<> {
        self.has_answered.set(true);
        let (name, learned) = (quirks_name(&self.target), Learned { quirks: self.quirks(), under: self.settings });
        move || core.store().put(QUIRKS, &name, &learned)
    }
}

fn quirks_name(target: &ModelRef) -> String {
    format!("{}/{}", target.provider, target.model)
}
