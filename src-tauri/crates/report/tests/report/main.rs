mod escaping;
mod figures;
#[cfg(unix)]
mod files;
mod long_runs;

use tempfile::TempDir;
use tokenpace_base::Language;
use tokenpace_charts::Look;
use tokenpace_core::{Core, ModelRef, ModelResult, Run, StoredSample};
use tokenpace_measure::Sample;
use tokenpace_report::{Findings, Format, Report};

fn open() -> (TempDir, Core) {
    let folder = tempfile::tempdir().unwrap();
    let core = Core::open_at(folder.path()).unwrap();
    (folder, core)
}

fn run_of(models: Vec<(&str, Vec<Sample>)>) -> Run {
    let result = |(name, samples): (&str, Vec<Sample>)| ModelResult {
        target: ModelRef::new("host", name),
        samples: samples.into_iter().map(|sample| StoredSample { id: 0, sample }).collect(),
        ..ModelResult::default()
    };
    let mut run = Run { models: models.into_iter().map(result).collect(), ..Run::default() };
    run.summarise();
    run
}

fn stream(round: u32, latency_ms: f64, tokens: u32) -> Sample {
    Sample {
        round,
        ttft_ms: Some(250.0),
        ttfa_ms: Some(250.0),
        latency_ms: Some(latency_ms),
        output_tokens: Some(tokens),
        tokens_per_s: Some(f64::from(tokens) / latency_ms * 1e3),
        ..Sample::default()
    }
}

fn render_with(core: &Core, run: &Run, findings: Findings, format: Format, language: Language) -> String {
    let report = Report { core, run, findings, caveat: None };
    String::from_utf8(report.render(format, &Look { language, ..Look::default() }).unwrap()).unwrap()
}

fn render(core: &Core, run: &Run, format: Format) -> String {
    render_with(core, run, Findings::default(), format, Language::En)
}
