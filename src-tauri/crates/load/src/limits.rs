//! Checks of a sweep's size.

use tokenpace_base::{Error, Result, Text, text};

/// Files that the store, the resolver and the window may hold beside the streams.
const OTHER_FILES: u64 = 128;
/// A week.
pub(crate) const LONGEST_LEVEL_S: f64 = 604_800.0;

pub(crate) fn within(value: impl Into<f64>, least: f64, most: impl Into<f64>, what: Text) -> Result<()> {
    let (value, most, Text { en, zh }) = (value.into(), most.into(), what);
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(Error::invalid(text!(
            "{en} must be from {least} to {most}, not {value}.",
            "{zh}须在 {least} 到 {most} 之间，当前为 {value}。"
        ))),
    }
}

/// Raises the limit on open files as far as the system allows.
pub(crate) fn allow_sockets(sockets: u32) -> Result<()> {
    let needed = u64::from(sockets) + OTHER_FILES;
    // A stream that reconnects holds two for a moment.
    match rlimit::increase_nofile_limit(2 * needed) {
        Ok(limit) if limit < needed => Err(Error::invalid(text!(
            "This needs {needed} open files and the system allows {limit}; use fewer streams, or raise the hard limit (ulimit -Hn).",
            "需要打开 {needed} 个文件，但系统只允许 {limit} 个；请减少并发，或提高硬限制（ulimit -Hn）。"
        ))),
        _ => {
            tokenpace_socket::make_room_for(needed - 1);
            Ok(())
        }
    }
}
