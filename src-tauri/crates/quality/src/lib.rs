//! Quality suites, their checkers and baselines.

mod builtin;
mod case;
mod check;
mod row;
mod table;

pub use builtin::builtin_cases;
pub use case::{Case, Skill};
pub use check::{Answer, Check};
pub use row::Row;
pub use table::{Line, MAX_ROWS, Table};
