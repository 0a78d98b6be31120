//! Sweeps against the simulator and llama-server, and the arithmetic behind them.

mod agents;
mod arithmetic;
mod contests;
mod context;
mod lengths;
mod limits;
mod links;
mod metrics;
mod plans;
mod sweeps;
mod trace_files;
mod traces;

use tempfile::TempDir;
use tokenpace_core::{Core, ModelRef, ProviderFlags, RunHandle};
use tokenpace_load::{Level, LoadPlan, LoadRun, ModelSweep};
use tokenpace_sim::{Model, Options, Record, Simulator};

/// A store, and a simulator with one model.
struct Rig {
    core: Core,
    simulator: Simulator,
    model: ModelRef,
    _home: TempDir,
}

fn model() -> Model {
    Model::new("m").interval_ms(5).tokens(12)
}

fn plan(levels: &str, requests: u32) -> LoadPlan {
    LoadPlan { levels: levels.into(), requests: Some(requests), warm_up: false, ..LoadPlan::default() }
}

fn model_at(core: &Core, url: String, name: &str) -> ModelRef {
    ModelRef::new(core.provider_from_flags(ProviderFlags { url: Some(url), ..ProviderFlags::default() }).unwrap(), name)
}

impl Rig {
    fn new(model: Model) -> Self {
        Self::with(Simulator::options(), model)
    }

    fn with(options: Options, model: Model) -> Self {
        let (home, simulator) = (TempDir::new().unwrap(), options.record().start(vec![model]).unwrap());
        let core = Core::open_at(home.path()).unwrap();
        Self { model: model_at(&core, simulator.url(), "m"), core, simulator, _home: home }
    }

    fn start(&self, plan: LoadPlan) -> RunHandle {
        tokenpace_load::start(&self.core, vec![self.model.clone()], plan, false).unwrap()
    }

    fn run(&self, plan: LoadPlan) -> LoadRun {
        LoadRun::of(&self.start(plan).wait().unwrap()).unwrap()
    }

    fn sweep(&self, plan: LoadPlan) -> ModelSweep {
        self.run(plan).sweeps.models.remove(0)
    }

    fn level(&self, plan: LoadPlan) -> Level {
        self.sweep(plan).levels.remove(0)
    }
}

fn most_at_once(records: &[Record]) -> usize {
    let open_at = |at| records.iter().filter(|record| record.arrived <= at && record.last_token > Some(at)).count();
    records.iter().map(|record| open_at(record.arrived)).max().unwrap()
}
