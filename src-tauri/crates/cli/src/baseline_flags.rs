//! The flags that hold a run to an earlier one, and the end of a run that may have them.

use crate::app::App;
use crate::print;
use crate::run_flags::OutputFlags;
use tokenpace_api::base::Result;
use tokenpace_api::baseline::{Gate, Margin, Timings, Work, find};
use tokenpace_api::core::{Core, ModelRef, Run};
use tokenpace_api::report::Report;

#[derive(clap::Args)]
#[command(next_help_heading = "Baseline")]
pub struct BaselineFlags {
    /// Exit with 1 if it is shown to be slower than this run: an id, `pinned`, or a run's JSON file
    /// zh: 若证实比该次运行慢，则以退出码 1 结束：可填运行编号、`pinned` 或运行的 JSON 文件
    #[arg(long, value_name = "RUN")]
    baseline: Option<String>,
    /// How much worse than the baseline a figure may be, in percent [default: 20]
    /// zh: 允许比基线差多少，以百分比计 [默认：20]
    #[arg(long, value_name = "PERCENT", requires = "baseline")]
    margin: Option<Margin>,
    /// Pass although a model or a figure of the baseline is missing
    /// zh: 即使缺少基线中的某个模型或指标，也算通过
    #[arg(long, requires = "baseline")]
    allow_missing: bool,
}

pub struct Baseline {
    timings: Option<Timings>,
    margin: Margin,
    allow_missing: bool,
}

impl BaselineFlags {
    /// Call it before any request is spent.
    pub fn find(&self, core: &Core, work: Work, models: &[ModelRef]) -> Result<Baseline> {
        let found = self.baseline.as_ref().map(|it| find(core, it, Some(&Timings::planned(core, work, models))));
        Ok(Baseline {
            timings: found.transpose()?,
            margin: self.margin.unwrap_or_default(),
            allow_missing: self.allow_missing,
        })
    }
}

impl Baseline {
    /// Writes and prints the run's report, with the comparison in it. Gives whether the run fell short.
    pub fn conclude(self, app: &App, run: &Run, output: &OutputFlags) -> Result<bool> {
        self.conclude_by(app, run, output, |report| app.show_report(report))
    }

    pub fn conclude_by(
        self,
        app: &App,
        run: &Run,
        output: &OutputFlags,
        show: impl FnOnce(&Report) -> Result<()>,
    ) -> Result<bool> {
        let mut report = tokenpace_api::report(app.core()?, run)?;
        let judge = |baseline| Timings::of(run).map(|run| Gate::new(&baseline, &run, self.margin, self.allow_missing));
        let gate = self.timings.map(judge).transpose()?;
        gate.iter().for_each(|gate| gate.add_to(&mut report.findings));
        let written = output.write_report(&report);
        show(&report)?;
        let failed = gate.filter(Gate::has_failed).inspect(|gate| print::error(gate.sentence()));
        written.map(|()| failed.is_some())
    }
}
