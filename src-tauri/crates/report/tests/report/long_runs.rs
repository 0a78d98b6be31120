use crate::{open, render, render_with, run_of, stream};
use serde_json::{Value, json};
use std::io::{ErrorKind, Write};
use tokenpace_base::{Language, text};
use tokenpace_charts::Look;
use tokenpace_core::{Core, Run, RunKind};
use tokenpace_measure::{Probe, Sample, Status};
use tokenpace_report::{Findings, Format, Report, json_text, run_to_report};

/// Of two models, with failures and two upstreams among 300 requests each.
fn stored_sweep(core: &Core) -> Run {
    let sample = |number: u32| Sample {
        probe: Probe::Load,
        status: if number % 100 == 7 { Status::Http(500) } else { Status::Ok },
        upstream: Some(if number == 250 { "rare\u{9b}host" } else { "usual" }.into()),
        ..stream(1 + number / 100, 1000.0 + f64::from(number), 50)
    };
    let models = ["a", "b"].map(|name| (name, (0..300).map(sample).collect()));
    let run = Run { id: "sweep".into(), kind: RunKind::Load, ..run_of(models.into()) };
    core.store().write(|db| db.insert_run(&run)).unwrap();
    core.run("sweep").unwrap()
}

#[test]
fn a_sweep_is_reported_alike_without_holding_its_samples() {
    let (_folder, core) = open();
    let whole = stored_sweep(&core);
    for (format, held) in [(Format::Csv, 0), (Format::Markdown, 5), (Format::Html, 5)] {
        let run = run_to_report(&core, "sweep", Some(format)).unwrap();
        assert_eq!(run.models[1].samples.len(), held);
        assert_eq!(render(&core, &run, format), render(&core, &whole, format));
    }
    assert_eq!(render(&core, &whole, Format::Csv).lines().count(), 601);
    let remarks = render(&core, &whole, Format::Markdown);
    assert!(remarks.contains("http_500 (load ×3)") && remarks.contains("rare host, usual"), "{remarks}");
}

#[test]
fn json_written_piece_by_piece_is_that_of_the_whole() {
    let (_folder, core) = open();
    let run = stored_sweep(&core);
    assert_eq!(render(&core, &run, Format::Json), json_text(&run));

    let findings = Findings {
        json: Some(json!({ "models": [{ "cases": [] }, { "cases": [] }] })),
        cases: Some(Box::new(|lane, case| (case < 2 * lane).then(|| json!(text!("case {case}", "用例 {case}"))))),
        ..Findings::default()
    };
    let json: Value = render_with(&core, &run, findings, Format::Json, Language::En).parse().unwrap();
    assert_eq!(json, json!({ "models": [{ "cases": [] }, { "cases": ["case 0", "case 1"] }] }));
}

#[test]
fn a_reader_that_has_gone_is_told_from_other_trouble() {
    struct Gone;
    impl Write for Gone {
        fn write(&mut self, _: &[u8]) -> std::io::Result<usize> {
            Err(ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let (_folder, core) = open();
    let report = Report { core: &core, run: &stored_sweep(&core), findings: Findings::default(), caveat: None };
    for format in [Format::Csv, Format::Json, Format::Markdown] {
        let written = report.write(format, &Look::default(), &mut Gone).unwrap();
        assert_eq!(written.unwrap_err().kind(), ErrorKind::BrokenPipe);
    }
}
