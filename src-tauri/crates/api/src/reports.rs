//! A run's report, with what the feature that made the run adds to it.

use std::path::PathBuf;
use tokenpace_charts::Look;
use tokenpace_core::{Core, Run, RunKind};
use tokenpace_measure::{Language, Result};
use tokenpace_report::{Findings, Format, Report, write_file};

pub fn report<'a>(core: &'a Core, run: &'a Run) -> Result<Report<'a>> {
    let findings = match run.kind {
        RunKind::Test | RunKind::Monitor => Findings::default(),
        RunKind::Compare => Findings::default(),
        RunKind::Load => Findings::default(),
        RunKind::Quality => Findings::default(),
    };
    Ok(Report { core, run, findings })
}

fn render(core: &Core, id: &str, format: Format, look: &Look) -> Result<Vec<u8>> {
    report(core, &core.run(id)?)?.render(format, look)
}

tokenpace_core::calls! { |core|
    export_run(id: String, format: Format, look: Look, save_to: PathBuf) -> () =
        write_file(&save_to, &render(core, &id, format, &look)?);
    run_as_text(id: String, format: Format, language: Language) -> String =
        Ok(String::from_utf8_lossy(&render(core, &id, format, &Look { language, ..Look::default() })?).into());
}
