//! A sweep as it is shown and printed.

use crate::{Level, LoadPlan};
use serde::{Deserialize, Serialize};
use tokenpace_base::Text;
use tokenpace_core::ModelRef;
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelSweep {
    #[serde(flatten)]
    pub model: ModelRef,
    pub name: String,
    /// In rising order.
    pub levels: Vec<Level>,
    /// The last level before requests clearly begin to wait; null if they never did.
    pub knee: Option<f64>,
    /// They waited even at the lowest level, which `knee` then is.
    pub knee_at_or_below: bool,
    /// The most load that met the target.
    pub capacity: Option<f64>,
    /// The most load that it was shown to carry: `capacity` with a target, and else up to the knee.
    pub carries: Option<f64>,
    /// Why the sweep ended before its last level.
    pub stopped: Option<Text>,
    pub sentence: Text,
    /// What qualifies the figures.
    pub notes: Vec<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Sweeps {
    pub sentence: Text,
    /// Of several models, the name of the one that carries the most beyond chance.
    pub winner: Option<String>,
    /// Whether `sentence` compares the models, and does not just repeat theirs.
    pub compared: bool,
    /// Without its prompts, which the run's settings hold.
    pub plan: LoadPlan,
    pub models: Vec<ModelSweep>,
}
