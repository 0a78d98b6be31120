//! Load and context sweeps, and the self-test.
//!
//! A [`LoadPlan`] gives a ladder of levels. For each, the driver sends requests on the thread that stamps arrivals,
//! and a collector on another thread turns them into a [`Level`] and stores them.

pub mod calls;
mod caveats;
mod charts;
mod collector;
mod driver;
mod guard;
mod ladder;
mod level;
mod live;
mod plan;
mod report;
mod result;
mod selftest;
mod session;
mod stakes;
mod starts;
mod sweep;
mod target;
mod verdict;
mod workload;

pub use ladder::{capacity, knee, next_level, plateau};
pub use level::{Distribution, ErrorKind, Level, Percentile};
pub use live::{Live, Moment, TOPIC};
pub use plan::{Arrivals, LoadPlan, PrefixCache, Sweep};
pub use report::findings;
pub use result::{LoadRun, ModelSweep, Sweeps};
pub use selftest::{Selftest, SelftestLevel, selftest};
pub use stakes::Stakes;
pub use starts::arrival_times;
pub use sweep::start;
pub use target::Target;
