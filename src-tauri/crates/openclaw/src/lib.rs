//! OpenClaw's config and command, and auto mode.

mod built_in;
mod change;
pub mod command;
mod config;
mod credentials;
mod edit;
mod environment;
mod process_tree;
mod route;
pub mod skill;

pub use change::{Applied, Change};
pub use config::{Config, ModelRef, Selection};
pub use credentials::Key;
pub use environment::Environment;
pub use route::Direct;
