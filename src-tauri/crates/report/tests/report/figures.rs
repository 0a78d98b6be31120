use crate::{open, render, render_with, run_of, stream};
use serde_json::{Value, json};
use tokenpace_base::{Language, Text, Unit, text};
use tokenpace_charts::{Draw, Look};
use tokenpace_core::{ModelRef, Probes, Run, RunKind, Settings};
use tokenpace_measure::{Flag, Probe, Sample, Status, TokenSource};
use tokenpace_report::{Block, Cell, Column, Findings, Format, Table, calls, leaderboards, models_compared};
use tokenpace_sim::{Failure, Model};

fn failed(probe: Probe, round: u32, status: Status) -> Sample {
    Sample { probe, round, status, error: Some(text!("It broke.", "出错了。")), ..Sample::default() }
}

fn first_chart(run: &Run) -> Value {
    json!(models_compared(run)[0].draw(&Look::default()))
}

fn mixed() -> Run {
    let samples = vec![
        failed(Probe::Ping, 0, Status::Timeout),
        stream(1, 2000.0, 100),
        Sample { flags: vec![Flag::Retried], ..failed(Probe::Stream, 2, Status::Http(429)) },
        stream(2, 1000.0, 150),
        failed(Probe::Stream, 3, Status::Http(500)),
        Sample { probe: Probe::Quality, ..stream(1, 9000.0, 9) },
    ];
    run_of(vec![("a", samples), ("b", vec![failed(Probe::Stream, 1, Status::StreamCut)])])
}

#[test]
fn the_scripts_tables_describe_the_stream_probe_alone() {
    let (_folder, core) = open();
    let report = render(&core, &mixed(), Format::Markdown);
    let mut rest = report.as_str();
    for expected in [
        "# Model Throughput Report\n",
        "**Mode:** direct API (host)\n",
        "**Iterations:** 3\n",
        "## Summary\n\n| Model | Avg Tokens/s | Avg Latency(s) | Avg Output Tokens | Error Rate |",
        "| a | 100.0 | 1.500 | 125.0 | 33.3% |",
        "| b | – | – | – | 100.0% |",
        "## Detail\n\n### a\n\n| Iter | Latency(s) | Output Tokens | Tokens/s | Status |",
        "| 1 | 2.000 | 100 | 50.0 | ✅ |",
        "| 2 | 1.000 | 150 | 150.0 | ✅ |",
        "| 3 | – | – | – | http_500 |",
        "## Grades",
        "a: timeout (ping). It broke.",
        "a: http_429 (stream, tried again).",
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected} is missing or early in\n{report}")).1;
    }
}

#[test]
fn the_page_needs_no_emoji_font_and_has_no_empty_table() {
    let (_folder, core) = open();
    let run = run_of(vec![("a", vec![stream(1, 900.0, 9)]), ("gone", vec![failed(Probe::Ping, 0, Status::Http(404))])]);
    let page = render(&core, &run, Format::Html);
    assert!(page.contains("<td>OK</td>") && !page.contains('✅') && !page.contains("<h3>gone"));
    assert!(render(&core, &run, Format::Markdown).contains("### gone"));
}

#[test]
fn the_summary_names_the_rows_that_include_openclaws_start_up() {
    let (_folder, core) = open();
    let timed = Sample { token_source: Some(TokenSource::Estimate), ..stream(1, 7000.0, 9) };
    let run = run_of(vec![("a", vec![stream(1, 900.0, 9)]), ("b", vec![timed])]);
    assert!(render(&core, &run, Format::Markdown).contains("direct figures: b.\n\n## Detail"));
}

#[test]
fn the_csv_has_each_sample_under_the_jsons_names() {
    let ((_folder, core), run) = (open(), mixed());
    let json: Value = serde_json::from_str(&render(&core, &run, Format::Json)).unwrap();
    let csv = render(&core, &run, Format::Csv);
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 7);
    for (row, sample) in rows.iter().zip(json["models"][0]["samples"].as_array().unwrap()) {
        assert_eq!(row["latency_ms"].parse().ok(), sample["latency_ms"].as_f64());
        assert_eq!(sample["status"], row["status"]);
        assert_eq!(row["error"], sample["error"].as_str().unwrap_or_default());
    }
}

#[test]
fn simulated_results_say_so_in_every_format() {
    let ((_folder, core), run) = (open(), Run { simulated: true, ..mixed() });
    for format in [Format::Markdown, Format::Html, Format::Svg] {
        assert!(render(&core, &run, format).contains("simulated"));
    }
    assert!(render(&core, &run, Format::Csv).lines().skip(1).all(|row| row.ends_with(",true")));
}

#[test]
fn end_to_end_figures_stay_apart_from_direct_ones() {
    let indirect = Sample { token_source: Some(TokenSource::Estimate), ..stream(1, 7000.0, 70) };
    let ((_folder, core), run) =
        (open(), run_of(vec![("straight", vec![stream(1, 900.0, 90)]), ("detour", vec![indirect])]));
    let page = render(&core, &run, Format::Html);
    let charts: Vec<&str> = page.lines().filter(|line| line.starts_with("<figure")).collect();
    assert!(charts.iter().all(|chart| chart.contains("straight") != chart.contains("detour")));
    assert!(charts.iter().any(|chart| chart.contains("end to end") && chart.contains("detour")));
    assert!(render(&core, &run, Format::Markdown).contains("end-to-end through OpenClaw's command for detour"));
}

#[test]
fn a_kinds_findings_replace_the_standard_tables() {
    let ((_folder, core), run) = (open(), Run { kind: RunKind::Load, ..mixed() });
    let table = Table::new([text!("Level", "级别")], [vec![Text::verbatim("64")]]);
    let show = |format, language| {
        let blocks = vec![Block::Verdict(text!("It holds.", "能承受。")), Block::Table(table.clone())];
        render_with(
            &core,
            &run,
            Findings { blocks, csv: Some(table.clone().into()), json: Some(json!([64])), ..Findings::default() },
            format,
            language,
        )
    };
    let report = show(Format::Markdown, Language::En);
    assert!(report.contains("> It holds.") && report.contains("| 64 |") && !report.contains("## Summary"));
    assert!(show(Format::Html, Language::Zh).contains(r#"<p class="verdict">能承受。</p>"#));
    assert_eq!(
        (show(Format::Csv, Language::En), show(Format::Json, Language::En)),
        ("Level\n64\n".into(), "[\n  64\n]\n".into())
    );
}

#[test]
fn the_windows_charts_mark_a_real_freeze_and_lead_to_its_sample() {
    let (_folder, core) = open();
    core.demo_server().unwrap().set_model(Model::new("icy").tokens(40).freeze(20, 3000));
    let settings = Settings { probes: Probes::Stream, rounds: 1, warmup: false, ..Settings::default() };
    let run = core.start_test(vec![ModelRef::new("demo", "icy")], settings).unwrap().wait().unwrap();
    let look = json!({ "width": 700, "dark": false, "language": "en" });
    let call = |name, mut arguments| json!(calls::call(&core, name, &mut arguments).unwrap().unwrap());
    let sample = run.models[0].samples[0].id.to_string();

    let timeline = call("timeline_chart", json!({ "id": run.id, "model": 0, "look": look }));
    let spots = timeline["hotspots"].as_array().unwrap();
    let freezes: Vec<_> =
        spots.iter().filter(|spot| spot["label"]["en"].as_str().unwrap().contains("freeze")).collect();
    assert!(freezes.len() == 1 && freezes[0]["target"] == sample);

    let chart = first_chart(&run);
    let color = &call("model_colors", json!({ "names": ["demo/icy"] }))[0];
    assert!(
        chart["svg"].as_str().unwrap().contains(color.as_str().unwrap()) && chart["hotspots"][1]["target"] == sample
    );
}

#[test]
fn two_models_whose_names_give_one_colour_differ_in_a_run_as_the_window_shows_them() {
    let (_folder, core) = open();
    let call = |name, mut arguments| json!(calls::call(&core, name, &mut arguments).unwrap().unwrap());
    let own = |id: &String| call("model_colors", json!({ "names": [format!("demo/{id}")] }));
    let first = "m".to_owned();
    let ids = [(0..).map(|at| format!("m{at}")).find(|id| own(id) == own(&first)).unwrap(), first];
    ids.iter().for_each(|id| core.demo_server().unwrap().set_model(Model::new(id).tokens(5)));
    let settings = Settings { probes: Probes::Stream, rounds: 1, warmup: false, ..Settings::default() };
    let run = core.start_test(ids.iter().map(|id| ModelRef::new("demo", id)).collect(), settings).unwrap();
    let (run, look) = (run.wait().unwrap(), json!({ "width": 700, "dark": false, "language": "en" }));

    let names = ids.map(|id| format!("demo/{id}"));
    let colors = call("run_colors", json!({ "names": names }));
    let colors = names.map(|name| colors[name].as_str().unwrap().to_owned());
    let used =
        |chart: &serde_json::Value| colors.each_ref().map(|color| chart["svg"].as_str().unwrap().contains(color));
    assert_eq!(used(&first_chart(&run)), [true, true]);
    let timelines = [0, 1].map(|at| used(&call("timeline_chart", json!({ "id": run.id, "model": at, "look": look }))));
    assert_eq!(timelines, [[true, false], [false, true]]);
}

#[test]
fn one_freeze_in_three_shows_beside_the_median_pause() {
    let paused =
        |round, ms: f64| Sample { max_gap_ms: Some(ms), gap_count: Some((ms > 2e3).into()), ..stream(round, 4e3, 100) };
    let (_home, core) = open();
    let markdown = render(
        &core,
        &run_of(vec![("m", vec![paused(1, 70.0), paused(2, 2450.0), paused(3, 72.0)])]),
        Format::Markdown,
    );
    assert!(markdown.contains("72 ms (1 over 2 s)"), "{markdown}");
}

#[test]
fn the_window_and_the_reports_read_one_leaderboard_with_what_a_feature_adds() {
    let ping = Sample { probe: Probe::Ping, ..stream(0, 900.0, 9) };
    let mut run = run_of(vec![("m", vec![ping])]);
    run.settings.probes = Probes::Ping;
    let columns = vec![Column::new(text!("Cost", "费用"), [Cell::figure(Unit::Dollars, Some(0.5))])];
    let board = json!(leaderboards(&run, &columns)[0]);
    assert_eq!(board["figures"][0]["cells"][0]["value"], 250.0, "a ping is its first token");
    assert_eq!(board["figures"][1]["title"]["en"], "Cost");

    let findings = Findings { columns, ..Findings::default() };
    let markdown = render_with(&open().1, &run, findings, Format::Markdown, Language::En);
    assert!(markdown.contains("| Model | State | Ping | Cost |"), "{markdown}");
    assert!(markdown.contains("| m | Alive | 250 ms | $0.500 |"), "{markdown}");
}

#[test]
fn a_comparisons_verdict_comes_before_its_tables_and_charts() {
    let ((_folder, core), run) = (open(), Run { kind: RunKind::Compare, ..mixed() });
    for (format, later) in
        [(Format::Html, ["Rounds", "Grades", "<figure"]), (Format::Markdown, ["## Summary", "## Grades", "Rounds"])]
    {
        let standings = Table::new([text!("Rounds", "轮数")], []);
        let blocks = vec![Block::Verdict(text!("It is a tie.", "不分胜负。")), Block::Table(standings)];
        let report = render_with(&core, &run, Findings { blocks, ..Findings::default() }, format, Language::En);
        let places: Vec<_> = ["It is a tie."].iter().chain(&later).map(|part| report.find(part).unwrap()).collect();
        assert!(places.is_sorted() && report.matches("It is a tie.").count() == 1, "{places:?}");
    }
}

#[test]
fn what_qualifies_a_figure_is_in_every_report_for_people_and_a_long_one_is_whole() {
    let ((_folder, core), mut run) = (open(), mixed());
    let words: Vec<String> = (0..80).map(|number| format!("doubt{number}x")).collect();
    run.models[0].summary.notices = vec![Text::verbatim(words.join(" "))];
    for format in [Format::Markdown, Format::Html, Format::Svg] {
        let report = render(&core, &run, format);
        assert!(words.iter().all(|word| report.contains(word)), "{format:?}");
    }
}

#[test]
fn a_chinese_chart_or_page_names_a_status_in_chinese() {
    let (_folder, core) = open();
    core.demo_server().unwrap().set_model(Model::new("dies").fail_every(1, Failure::Cut));
    let settings = Settings { probes: Probes::Stream, rounds: 1, warmup: false, ..Settings::default() };
    let run = core.start_test(vec![ModelRef::new("demo", "dies")], settings).unwrap().wait().unwrap();
    let page = render_with(&core, &run, Findings::default(), Format::Html, Language::Zh);
    assert!(page.contains("<figure") && page.contains("回复中断") && !page.contains("stream_cut"), "{page}");
}
