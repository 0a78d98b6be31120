//! A primary and fallbacks from the endpoints' standings, for people, OpenClaw, LiteLLM and the audit's readers.

mod apply;
pub mod audit;
pub mod calls;
mod candidate;
mod checkups;
mod dearness;
mod export;
mod profile;
mod query;
mod races;
mod reasons;
mod round_trip;
mod route;
mod weakness;

pub use apply::{Checked, Preview, RouteOutcome, apply, preview};
pub use candidate::{Candidate, Role};
pub use checkups::{CheckupStanding, Fault, accept_finding, accepted_findings, checkup_warning};
pub use export::{Export, Format, export};
pub use profile::{DEFAULT_PROFILE, Profile, Weighed, profile, profiles, regrade, remove_profile, save_profile};
pub use query::Query;
pub use races::AgentStanding;
pub use round_trip::{AgentCheck, check_for_agent};
pub use route::{Route, route};
