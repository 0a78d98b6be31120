//! The trace that the window has open. Its plans name the trace, and never carry the rows.

use super::{Trace, TraceFile, TracePart, file::MOST_BYTES};
use crate::LoadPlan;
use std::sync::{Arc, Mutex};
use tokenpace_base::{Error, Result, text};
use tokenpace_core::{Core, lock, upload};

static OPENED: Mutex<Option<Arc<TraceFile>>> = Mutex::new(None);

/// Gives the number of bytes that are worth handing over.
pub fn begin(core: &Core) -> Result<u32> {
    upload::begin(core).map(|()| MOST_BYTES as u32)
}

/// A file that cannot be read leaves the last one open.
pub fn read(name: &str) -> Result<()> {
    *lock(&OPENED) = Some(TraceFile::read(name, upload::take()?)?);
    Ok(())
}

pub fn take(part: TracePart) -> Result<Trace> {
    let file = lock(&OPENED).clone().ok_or_else(none_chosen)?;
    Trace::of(&file, part)
}

/// Gives a plan that came as JSON its rows back.
pub fn with_rows(plan: LoadPlan) -> Result<LoadPlan> {
    let trace = plan.trace.as_ref().map(|named| take(named.part)).transpose()?;
    if trace.as_ref().map(|it| &it.fingerprint) != plan.trace.as_ref().map(|it| &it.fingerprint) {
        return Err(none_chosen());
    }
    Ok(LoadPlan { trace, ..plan })
}

pub(crate) fn none_chosen() -> Error {
    Error::invalid(text!("Open a trace to replay.", "请先打开要回放的流量记录。"))
}
