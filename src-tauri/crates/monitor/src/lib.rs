//! Tests on a schedule, and their alerts.
//!
//! A [`Scheduler`] claims a monitor's due slot and runs its check. Each model's [`Finding`] joins its past, where a
//! change becomes an [`Alert`].

mod alert;
mod allowance;
pub mod calls;
mod check;
mod daily_use;
mod finding;
mod hosts;
mod log;
mod manage;
mod monitor;
mod offline;
mod schedule;
mod scheduler;
mod slot;
mod store;
mod view;
mod watch;
mod webhook;

pub use alert::{Alert, AlertKind};
pub use daily_use::{DailyUse, daily_use};
pub use finding::{Finding, Health, findings};
pub use manage::{Draft, check_now, draft_of, pause, remove, resume, save};
pub use monitor::{Spec, Used};
pub use offline::excuse_if_offline;
pub use schedule::Schedule;
pub use scheduler::{Halt, Scheduler, changes_monitors};
pub use slot::{ModelCheck, Report};
pub use view::{HAS_TRAY, Overview, State, Strip, View, count_active, overview, view};
pub use watch::Watch;
pub use webhook::{WebhookChoice, try_webhook};
