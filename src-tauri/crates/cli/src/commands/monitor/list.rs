//! Monitors as the terminal shows them.

use crate::app::App;
use crate::print::{self, time};
use jiff::Timestamp;
use tokenpace_api::base::{Result, Text, Unit, text};
use tokenpace_api::monitor::{Finding, Health, Overview, State, Strip, View, overview, view};

const STRIP_CHECKS: usize = 24;
const SHOWN_ALERTS: usize = 3;

pub fn all(app: &App) -> Result<()> {
    let overview = overview(app.core()?)?;
    app.show(&overview, || match overview.monitors.is_empty() {
        true => print::line(text!(
            "No monitors yet. Try one: tokenpace monitor add --provider demo",
            "还没有监控。试试：tokenpace monitor add --provider demo"
        )),
        false => {
            for monitor in &overview.monitors {
                show(monitor);
                print::line("");
            }
            print::note(text!(
                "Checks, oldest first: + up, ! past a limit or faulty, ~ some failed, x down, . not tested, _ missed",
                "检查按从旧到新排列：+ 正常，! 超出限值或有问题，~ 部分失败，x 不可用，. 未测试，_ 错过"
            ));
        }
    })?;
    note_if_idle(&overview);
    Ok(())
}

pub fn one(app: &App, monitor: &str) -> Result<()> {
    let monitor = view(app.core()?, monitor)?;
    app.show(&monitor, || print::line(heading(&monitor)))
}

pub fn note_if_idle(overview: &Overview) {
    if !overview.running && overview.monitors.iter().any(|monitor| monitor.next_at.is_some()) {
        print::note(text!(
            "Nothing is running the monitors: open the window, or start `tokenpace monitor run`.",
            "当前没有程序在运行监控：请打开窗口，或启动 `tokenpace monitor run`。"
        ));
    }
}

fn heading(monitor: &View) -> Text {
    let state = match (monitor.state, monitor.next_at.filter(|next| *next > Timestamp::now())) {
        (State::Paused, _) => text!("paused", "已暂停"),
        (State::OutOfQuota, _) => text!("paused: the quota is spent", "已暂停：配额用完"),
        (State::Waiting, _) => text!("waiting for a run on the same host", "正在等待同一主机上的测试"),
        (State::Capped, Some(next)) => {
            text!("today's cap is reached; next check {}", "已达今日上限；下次检查 {}", time(next))
        }
        (State::Scheduled, Some(next)) => text!("next check {}", "下次检查 {}", time(next)),
        (State::Scheduled | State::Capped, None) => text!("due now", "现在应检查"),
    };
    let label = if monitor.simulated { text!(", simulated", "，模拟") } else { Text::default() };
    text!("{} ({}{label}): {}, {state}", "{}（{}{label}）：{}，{state}", monitor.name, monitor.id, monitor.schedule)
}

fn show(monitor: &View) {
    print::line(heading(monitor));
    let cap = monitor.spend_cap.as_ref().map(|cap| text!(" of {cap}", "，上限 {cap}")).unwrap_or_default();
    let webhook = monitor
        .webhook
        .as_ref()
        .map(|webhook| text!(" Webhook: {webhook}.", "Webhook：{webhook}。"))
        .unwrap_or_default();
    let (used, most, spend) = (monitor.today.requests, monitor.daily_requests, &monitor.spend_today);
    print::line(text!(
        "Today: {used} of {most} requests, spend {spend}{cap}.{webhook}",
        "今天：请求 {used}/{most} 个，花费 {spend}{cap}。{webhook}"
    ));
    if !monitor.limits.is_empty() {
        print::line(text!("Limits: {}.", "限值：{}。", Text::join(&monitor.limits, &text!(", ", "，"))));
    }
    print::rows(
        [text!("Model", "模型"), text!("Checks", "检查"), text!("Latest", "最近一次")],
        monitor.models.iter().map(row),
    );
    for alert in monitor.alerts.iter().take(SHOWN_ALERTS) {
        print::line(format_args!("{}  {}", time(alert.at), alert.sentence));
    }
    monitor.problems.iter().for_each(print::warning);
}

fn row(strip: &Strip) -> Vec<Text> {
    let mark = |finding: &Finding| match finding.health {
        Health::Up if finding.is_past_limit || finding.has_fault => '!',
        Health::Up => '+',
        Health::Shaky => '~',
        Health::Down => 'x',
        _ => '.',
    };
    let with_gap = |(check, missed): (&Finding, &usize)| format!("{}{}", mark(check), "_".repeat(*missed));
    let marks: String = strip.checks.iter().zip(&strip.missed).map(with_gap).collect();
    let checks = Text::verbatim(&marks[marks.len().saturating_sub(STRIP_CHECKS)..]);
    vec![
        Text::verbatim(&strip.name),
        checks,
        strip.checks.last().map_or_else(|| text!("not checked yet", "尚未检查"), in_words),
    ]
}

pub fn in_words(finding: &Finding) -> Text {
    let health = match finding.health {
        Health::Up if finding.is_past_limit => text!("past a limit", "超出限值"),
        Health::Up if finding.has_fault => text!("has a fault", "有问题"),
        Health::Up => text!("up", "正常"),
        Health::Shaky => text!("some requests failed", "部分请求失败"),
        Health::Down => text!("down", "不可用"),
        Health::Offline => text!("offline", "本机离线"),
        Health::OutOfQuota => text!("quota spent", "配额用完"),
        Health::Blocked => text!("cannot be checked", "无法检查"),
        Health::NotTested => text!("not tested", "未测试"),
    };
    let first_token =
        finding.ttft_ms.map(|ms| text!(", first token {}", "，首 token {}", Unit::Milliseconds.format(ms)));
    let speed = finding.tokens_per_s.map(|rate| text!(", {}", "，{}", Unit::TokensPerSecond.format(rate)));
    Text::join(&[health, first_token.unwrap_or_default(), speed.unwrap_or_default()], &Text::default())
}
