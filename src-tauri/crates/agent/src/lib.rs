//! The agent race: tool loops over a long, cached prefix.
//!
//! A [`Script`] gives each task's conversation, and [`run_task`] its [`Trace`] of steps. A model's trace and price give
//! its [`Facts`], which [`rank`] puts in order. A [`Race`] is a stored run with all of that worked out.

mod cache;
pub mod calls;
mod charts;
mod columns;
mod conversation;
mod ending;
mod estimate;
mod facts;
mod lead;
mod options;
mod project;
mod race;
mod ranking;
mod reasons;
mod record;
mod report;
mod run;
mod script;
mod sentence;
mod task;
mod toolbox;
mod tools;

pub use cache::Cache;
pub use conversation::Conversation;
pub use ending::Ending;
pub use estimate::{Forecast, estimate, forecast};
pub use facts::{Facts, Fault, TaskTime};
pub use options::{ASKED_TOKENS, Options, hour_worth};
pub use race::{Entrant, Race, rerank};
pub use ranking::{Place, rank};
pub use reasons::why_behind;
pub use record::{Bill, Record, Step, Trace};
pub use report::findings;
pub use run::{run_on, start_race};
pub use script::Script;
pub use task::run_task;
pub use toolbox::{Call, CallCounts, Toolbox};
