//! Adding an export's runs to the history.

use super::origin::{Origin, Origins};
use super::parcel::{Parcel, Ready};
use crate::index::catch_up_from;
use serde::Serialize;
use std::collections::HashMap;
use tokenpace_base::{Result, Text, text};
use tokenpace_core::store::{Db, DbResult};
use tokenpace_core::{Change, Core};
use ts_rs::TS;

/// Runs stored in one transaction, so that a test in progress never waits long.
const BATCH: usize = 500;

#[derive(Debug, Serialize, TS)]
#[ts(rename = "HistoryImported")]
pub struct Imported {
    pub added: usize,
    /// Runs that were here already.
    pub skipped: usize,
    pub sentence: Text,
}

/// Adds the runs that are not here yet, or none if any line is wrong. `location` replaces the label in the file.
pub fn import(core: &Core, name: &str, bytes: &[u8], location: Option<&str>, origin: Origin) -> Result<Imported> {
    Parcel::read(name, bytes, location)?.import(core, origin)
}

impl Parcel {
    /// Fails with `NeedsConsent` where `origin` is `Ask`, and it cannot be told whether this computer measured the
    /// runs. It can then be tried again with the answer.
    pub fn import(&mut self, core: &Core, origin: Origin) -> Result<Imported> {
        let mut origins = Origins::new(core, origin)?;
        self.headers.iter().try_for_each(|(label, computer)| origins.settle(label, computer.as_deref()))?;
        for Ready { run, filing, .. } in &mut self.runs {
            let run = &mut run.outline;
            if origins.is_here(run) {
                (run.location, run.computer) = (None, None);
            }
            filing.iter_mut().for_each(|filing| filing.location.clone_from(&run.location));
        }
        let (mut added, mut filings) = (0, HashMap::new());
        for batch in self.runs.chunks_mut(BATCH) {
            for (outcome, ready) in core.store().write(|db| store_all(db, batch))?.into_iter().zip(batch) {
                added += usize::from(!matches!(outcome, Stored::Before));
                match outcome {
                    Stored::Anew(key) => filings.extend(ready.filing.take().map(|filing| (key, filing))),
                    // The same file may have had it earlier, under another label.
                    Stored::Back(key) => drop(filings.remove(&key)),
                    Stored::Before => {}
                }
            }
        }
        catch_up_from(core, filings, |_| {})?;
        core.announce_change(Change::Edit);
        let skipped = self.runs.len() - added;
        let mut sentence =
            text!("Runs added: {added}. Already here: {skipped}.", "新增 {added} 次运行，{skipped} 次已存在。");
        if added > 0 && self.runs.iter().all(|ready| ready.run.outline.location.is_some()) {
            sentence = sentence.then(text!(
                "They count as another computer's, and leave the route as it is.",
                "它们记为另一台计算机的运行，不影响线路。"
            ));
        }
        Ok(Imported { added, skipped, sentence })
    }
}

enum Stored {
    Before,
    /// It was deleted, or another computer's, and now has the new label unless it was measured here.
    Back(i64),
    Anew(i64),
}

fn store_all(db: &Db, batch: &[Ready]) -> DbResult<Vec<Stored>> {
    let store = |Ready { run, position, .. }: &Ready| match db.presence(&run.outline.id)? {
        Some(known) if !known.is_deleted && (known.is_from_here || run.outline.location.is_some()) => {
            Ok(Stored::Before)
        }
        Some(known) if db.relocate(&known, &run.outline)? => Ok(Stored::Back(known.key)),
        _ => db.import_run(run, *position).map(Stored::Anew),
    };
    batch.iter().map(store).collect()
}
