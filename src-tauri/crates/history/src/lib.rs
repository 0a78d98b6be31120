//! Verdicts, past runs, trends, changes, and the exchange of history between computers.

pub mod calls;
mod changes;
mod demo;
mod edit;
mod exchange;
mod figure;
mod filter;
mod heat_map;
mod index;
mod list;
mod local_time;
mod review;
mod side_by_side;
mod task_figure;
mod trend;
mod trend_report;
mod verdict;
mod week;

pub use changes::{ChangeInWords, changes};
pub use demo::fill_demo_month;
pub use edit::{Deletion, delete_runs, delete_simulated, set_note, undo_deletion};
pub use exchange::{Exported, Imported, Origin, Parcel, export, export_to_file, import, own_location, read_export};
pub use figure::Figure;
pub use filter::{Choices, Filter, choices};
pub use heat_map::{WeekMap, heat_map};
pub use index::{catch_up, catch_up_showing};
pub use list::{RunPage, list_runs};
pub use local_time::moment;
pub use review::{Review, review};
pub use side_by_side::{SideBySide, side_by_side};
pub use task_figure::TaskFigure;
pub use trend::{Trend, trend};
pub use trend_report::trend_report;
pub use verdict::{
    Comparison, VERDICT_TOPIC, Verdict, VerdictMetric, VerdictOutcome, VerdictRecord, VerdictStanding, findings,
    start_comparison,
};
pub use week::{Outage, SLOT_MS, Slot, Swap, Week, weeks};

const MINUTE_MS: i64 = 60_000;
const HOUR_MS: i64 = 60 * MINUTE_MS;
const DAY_MS: i64 = 24 * HOUR_MS;
const WEEK_MS: i64 = 7 * DAY_MS;
