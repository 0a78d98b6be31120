//! The window's calls for sweeps and the self-test.

use crate::columns::Columns;
use crate::trace::opened;
use crate::{Level, Live, LoadPlan, LoadRun, Percentile, Selftest, Sweep, SweepEstimate, Trace, TracePart};
use tokenpace_base::Text;
use tokenpace_charts::{Chart, Draw, Lines, Look};
use tokenpace_core::{ModelRef, RunKind, RunOutline};
use tokenpace_report::Column;

const RECENT_SWEEPS: u32 = 8;

fn draw(charts: Vec<Lines>, look: Look) -> Vec<Chart> {
    charts.iter().map(|chart| chart.draw(&look)).collect()
}

tokenpace_core::calls! { |core|
    default_load_plan() -> LoadPlan = Ok(LoadPlan::default());
    usual_load_levels(sweep: Sweep, search: bool) -> String =
        Ok(LoadPlan { sweep, search, ..LoadPlan::default() }.usual_levels().into());
    begin_trace_file() -> u32 = opened::begin(core);
    read_trace_file(name: String) -> () = opened::read(&name);
    take_trace(part: TracePart) -> Trace = opened::take(part);
    describe_trace(trace: Trace) -> Text = Ok(trace.describe());
    estimate_load(models: Vec<ModelRef>, plan: LoadPlan) -> SweepEstimate =
        SweepEstimate::of(core, &models, &opened::with_rows(plan)?);
    start_load(models: Vec<ModelRef>, plan: LoadPlan, agreed: bool) -> String =
        crate::start(core, models, opened::with_rows(plan)?, agreed).map(|run| run.id);
    load_run(id: String) -> LoadRun = LoadRun::read(core, &id);
    level_columns(plan: LoadPlan, levels: Vec<Level>, percentile: Option<Percentile>) -> Vec<Column> =
        Ok(Columns { plan: &plan, levels: &levels }.in_brief(percentile));
    load_charts(id: String, look: Look) -> Vec<Chart> = LoadRun::read(core, &id).map(|run| draw(run.sweeps.charts(), look));
    live_load_charts(live: Live, look: Look) -> Vec<Chart> = Ok(draw(live.charts(), look));
    load_runs() -> Vec<RunOutline> = core.runs_of_kind(RunKind::Load, RECENT_SWEEPS);
    selftest() -> Selftest = crate::selftest("");
}
