//! Help in the reader's language. A flag's or a command's doc comment has its Chinese on a line that starts `zh:`.

use crate::{language, wrap::wrap};
use clap::builder::StyledStr;
use clap::{Arg, Command};
use console::{Term, measure_text_width, strip_ansi_codes};
use tokenpace_api::base::Language;

pub const WIDEST: usize = 110;
/// However narrow the terminal, a description gets this many columns.
const LEAST_ROOM: usize = 20;

const HEADINGS: &[(&str, &str)] = &[
    ("Baseline", "基线"),
    ("Filters", "筛选"),
    ("Models", "模型"),
    ("Output", "输出"),
    ("Requests", "请求"),
    ("Sweep", "扫描"),
    ("Target", "目标"),
];

/// What clap writes of itself, and has no setting for.
const FRAME: &[(&str, &str)] = &[
    ("Print this message or the help of the given subcommand(s)", "显示本帮助，或某个命令的帮助"),
    ("Print help for the subcommand(s)", "要查看帮助的命令"),
    ("Print help", "显示帮助"),
    ("Print version", "显示版本"),
    ("Usage:", "用法："),
    ("Commands:", "命令："),
    ("Arguments:", "参数："),
    ("Options:", "选项："),
    ("Examples:", "示例："),
    ("Example:", "示例："),
    ("[OPTIONS]", "[选项]"),
    ("[COMMAND]", "[命令]"),
    ("<COMMAND>", "<命令>"),
    ("[default: ", "[默认："),
    ("[possible values: ", "[可选值："),
    ("[alias: ", "[别名："),
    ("[aliases: ", "[别名："),
    ("[env: ", "[环境变量："),
];

/// Keeps one language of each description. To start quickly, it enters only the subcommands that `is_wanted` names.
pub fn in_one_language(command: Command, is_wanted: &dyn Fn(&str) -> bool) -> Command {
    let below = |sub: Command| {
        let is_entered = sub.get_all_aliases().chain([sub.get_name()]).any(is_wanted);
        if is_entered { in_one_language(sub, is_wanted) } else { about_in_one_language(sub) }
    };
    let command = about_in_one_language(command).mut_args(flag_in_one_language).mut_subcommands(below);
    match language::current() {
        Language::En => command,
        // clap breaks lines only at spaces, so `in_chinese` does it.
        Language::Zh => command.term_width(0),
    }
}

fn about_in_one_language(command: Command) -> Command {
    match command.get_about().and_then(half) {
        Some(about) => command.about(about),
        None => command,
    }
}

fn flag_in_one_language(mut flag: Arg) -> Arg {
    if let Some(help) = flag.get_help().and_then(half) {
        flag = flag.help(help);
    }
    match HEADINGS.iter().find(|(en, _)| flag.get_help_heading() == Some(*en)) {
        Some(&(_, zh)) if language::current() == Language::Zh => flag.help_heading(zh),
        _ => flag,
    }
}

fn half(both: &StyledStr) -> Option<String> {
    let both = both.ansi().to_string();
    let (en, zh) = both.split_once(" zh: ")?;
    Some(if language::current() == Language::Zh { zh } else { en }.into())
}

/// What clap made, with its own words translated.
pub fn translated(made: &str) -> String {
    match language::current() {
        Language::En => made.into(),
        Language::Zh => FRAME.iter().fold(made.into(), |made: String, (en, zh)| made.replace(en, zh)),
    }
}

/// A page of help, to fit `terminal`.
pub fn in_chinese(help: &StyledStr, terminal: &Term, has_colours: bool) -> String {
    let width = terminal.size_checked().map_or(WIDEST, |(_, columns)| usize::from(columns).min(WIDEST));
    let fitted = |line: &str| {
        // A description is what follows the last gap. An example stays whole, to be copied.
        let (name, description) = line.split_at(line.rfind("  ").map_or(0, |gap| gap + 2));
        let indent = measure_text_width(name);
        match line.starts_with("  ") && line.contains("tokenpace ") {
            true => format!("{line}\n"),
            false => format!("{name}{}\n", wrap(description, width.saturating_sub(indent).max(LEAST_ROOM), indent)),
        }
    };
    let with_wide_colon = |page: String, (_, zh): &(&str, &str)| page.replace(&format!("{zh}:"), &format!("{zh}："));
    let page = HEADINGS.iter().fold(translated(&help.ansi().to_string()), with_wide_colon);
    let page: String = page.lines().map(fitted).collect();
    if has_colours { page } else { strip_ansi_codes(&page).into() }
}
