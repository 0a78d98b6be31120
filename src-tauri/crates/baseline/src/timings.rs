//! A run, reduced to what a comparison with another needs.

use crate::Work;
use crate::figure::Figure;
use tokenpace_base::{Text, text};
use tokenpace_core::{Core, DEMO, ModelRef};
use tokenpace_measure::ServerFacts;
use tokenpace_stats::Typical;

#[derive(Clone, Debug)]
pub struct Timings {
    pub id: String,
    pub(crate) simulated: bool,
    pub(crate) work: Work,
    pub(crate) models: Vec<ModelTimings>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ModelTimings {
    pub target: ModelRef,
    pub name: String,
    pub server: Option<ServerFacts>,
    /// A sweep has one for each level, and any other run one.
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub level: Option<f64>,
    pub has_failed: bool,
    pub figures: Vec<(Figure, Typical)>,
}

impl ModelTimings {
    pub fn has_figures(&self) -> bool {
        self.stages.iter().any(|stage| !stage.figures.is_empty())
    }
}

impl Timings {
    /// Of a run that is yet to start, so that a baseline can be refused before anything is spent.
    pub fn planned(core: &Core, work: Work, models: &[ModelRef]) -> Self {
        let model = |chosen: &ModelRef| {
            let provider = core.provider(&chosen.provider).map_or(chosen.provider.clone(), |provider| provider.id);
            ModelTimings { target: ModelRef { provider, ..chosen.clone() }, ..ModelTimings::default() }
        };
        let models: Vec<_> = models.iter().map(model).collect();
        Self { id: String::new(), simulated: models.iter().any(|it| it.target.provider == DEMO), work, models }
    }

    /// Why `later` cannot be held to this.
    pub(crate) fn mismatch(&self, later: &Self) -> Option<Text> {
        let twins = || later.models.iter().filter_map(|model| self.counterpart(model, later));
        let is_shared = |stage: &Stage| stage.level.is_none_or(|level| later.work.plans(level));
        if self.simulated != later.simulated {
            Some(text!("One run is simulated, and the other real.", "一次运行是模拟的，另一次是真实的。"))
        } else if let Some(mismatch) = self.work.mismatch(&later.work) {
            Some(mismatch)
        } else if twins().next().is_none() {
            Some(text!("The runs have no model in common.", "两次运行没有相同的模型。"))
        } else if !twins().flat_map(|twin| &twin.stages).any(|stage| is_shared(stage) && !stage.figures.is_empty()) {
            Some(text!(
                "The baseline has no timings of these models or levels; a sweep of release 0.1.0 keeps none.",
                "基线中没有这些模型或档位的计时；0.1.0 版的扫描不保留这些数据。"
            ))
        } else {
            None
        }
    }

    /// The same model, or the only one of its name at a provider that `later` does not test under that name.
    pub(crate) fn twin(&self, model: &ModelTimings, later: &Self) -> Option<&ModelTimings> {
        let is_left = |it: &&ModelTimings| later.models.iter().all(|other| other.target != it.target);
        let mut namesakes = self.models.iter().filter(|it| it.target.name() == model.target.name()).filter(is_left);
        let same = self.models.iter().find(|it| it.target == model.target);
        same.or_else(|| namesakes.next().filter(|_| namesakes.next().is_none()))
    }

    /// As `twin`, but two runs of one model each always compare: that is a swap.
    pub(crate) fn counterpart(&self, model: &ModelTimings, later: &Self) -> Option<&ModelTimings> {
        match (&self.models[..], later.models.len()) {
            ([only], 1) => Some(only),
            _ => self.twin(model, later),
        }
    }
}
