//! Load and context sweeps, and the self-test.
//!
//! A [`LoadPlan`] gives a ladder of levels. For each, the driver sends requests on the thread that stamps arrivals,
//! and a collector on another thread turns them into a [`Level`] and stores them.

mod agent_level;
mod agents;
pub mod calls;
mod carried;
mod caveats;
mod charts;
mod collector;
mod columns;
mod contest;
mod distribution;
mod driver;
mod estimate;
mod fidelity;
mod guard;
mod ladder;
mod lengths;
mod level;
mod limits;
mod live;
mod plan;
mod prefetch;
mod prometheus;
mod prompts;
mod record;
mod report;
mod result;
mod run;
mod selftest;
mod server_figures;
mod server_load;
mod server_watch;
mod session;
mod shape;
mod starts;
mod stop;
mod sweep;
mod tally;
mod target;
mod timed;
mod trace;
mod typed;
mod verdict;

pub use agent_level::AgentFigures;
pub use agents::AgentTask;
pub use contest::Contest;
pub use distribution::{Distribution, Percentile};
pub use estimate::SweepEstimate;
pub use ladder::{capacity, is_saturated_at_lowest, knee, next_level, plateau};
pub use lengths::Lengths;
pub use level::{ErrorKind, Level};
pub use live::{Live, Moment, TOPIC};
pub use plan::{Arrivals, LoadPlan, PrefixCache, Sweep};
pub use prometheus::{Engine, Reading};
pub use record::SweepRecord;
pub use report::findings;
pub use result::{ModelSweep, Sweeps};
pub use run::LoadRun;
pub use selftest::{Selftest, SelftestLevel, selftest};
pub use server_load::ServerLoad;
pub use starts::arrival_times;
pub use sweep::start;
pub use target::Target;
pub use trace::{Trace, TraceFile, TraceForm, TracePart};
