//! Quality suites, their checkers and baselines.
//!
//! A [`Source`] gives [`Case`]s. A run stores each model's [`Mark`]s, and an [`Evaluation`] shows them with their
//! cost and their [`Change`] since a [`Baseline`].

mod baseline;
mod brief;
mod builtin;
pub mod calls;
mod case;
mod change;
mod check;
mod demo;
mod evaluation;
mod frontier;
mod marking;
mod marks;
mod model_evaluation;
mod question;
mod reason;
mod record;
mod report;
mod routing;
mod row;
mod run;
mod scores;
mod settling;
mod source;
mod suites;
mod table;
mod tally;
mod trade_off;
mod verdict;

pub use baseline::{Baseline, BaselineOutline};
pub use brief::Brief;
pub use builtin::builtin_cases;
pub use case::{Case, Skill};
pub use change::{Change, Flip, Shift};
pub use check::{Answer, Check, Doubt, Fault, Judgement};
pub use evaluation::Evaluation;
pub use marks::{Mark, MarkOutcome};
pub use model_evaluation::ModelEvaluation;
pub use question::Question;
pub use report::{excerpt, findings};
pub use routing::{PassRate, PassRates, caveat};
pub use row::Row;
pub use run::{SuitePlan, start_suite};
pub use settling::settle_mark;
pub use source::Source;
pub use suites::{BUILTIN, SavedSuite, Suite, SuiteOutline, find_table, remove_suite, save_suite, suite, suites};
pub use table::{Line, MAX_ROWS, Sampling, Table};
pub use tally::Tally;
pub use trade_off::TradeOff;
