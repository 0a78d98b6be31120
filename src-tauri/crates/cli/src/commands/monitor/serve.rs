//! Runs the monitors without a window.

use super::list::in_words;
use crate::app::{App, Exit};
use crate::interrupt;
use crate::print::{self, time};
use jiff::Timestamp;
use serde_json::json;
use std::io::{Write, stdout};
use std::sync::mpsc;
use tokenpace_api::base::{Result, text};
use tokenpace_api::core::plain_json;
use tokenpace_api::monitor::{Halt, Health, Report, Scheduler, count_active};
use tokenpace_api::report::inert_json;

pub fn once(app: &App) -> Result<Exit> {
    let (sender, reports) = mpsc::channel();
    Scheduler::new(app.core()?, Timestamp::now, move |report| drop(sender.send(report))).run_due()?;
    let reports: Vec<Report> = reports.try_iter().collect();
    app.show(&json!({ "reports": reports }), || match reports.is_empty() {
        true => print::line(text!(
            "No check was due, or another Tokenpace took it.",
            "没有到期的检查，或已由另一个 Tokenpace 执行。"
        )),
        false => reports.iter().for_each(show),
    })?;
    let mut checks = reports.iter().flat_map(|report| &report.checks);
    Ok(Exit::Done.missed_if(checks.any(|check| check.finding.health == Health::Down || check.finding.is_past_limit)))
}

/// Under `--json`, each check is one line.
pub fn until_stopped(app: &App) -> Result<Exit> {
    let (core, halt, json) = (app.core()?, Halt::default(), app.json);
    let (stopping, stopped_core) = (halt.clone(), core.clone());
    interrupt::on_ctrl_c(move || stopping.now(&stopped_core));
    let active = count_active(core)?;
    print::note(text!(
        "Active monitors: {}. Changes are picked up as they are made; Ctrl-C stops.",
        "正在运行 {} 个监控。更改会即时生效；按 Ctrl-C 停止。",
        active
    ));
    let on_report = move |report: Report| match json {
        true => print::check(writeln!(stdout(), "{}", inert_json(&plain_json(&report).to_string()))),
        false => show(&report),
    };
    Scheduler::new(core, Timestamp::now, on_report).run(&halt, print::warning);
    Ok(Exit::Interrupted)
}

fn show(report: &Report) {
    let lead = format!("{}  {}", time(report.at), report.monitor);
    for check in &report.checks {
        print::line(text!("{lead}  {}: {}", "{lead}  {}：{}", check.name, in_words(&check.finding)));
    }
    report.alerts.iter().for_each(|alert| print::line(text!("{lead}  ALERT: {}", "{lead}  提醒：{}", alert.sentence)));
    report.problem.iter().for_each(|problem| print::warning(text!("{}: {problem}", "{}：{problem}", report.monitor)));
}
