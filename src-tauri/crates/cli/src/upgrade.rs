//! Opens the user's data, and shows how far an upgrade of it has come.

use crate::{language, print};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use tokenpace_api::base::{Result, Text, text};
use tokenpace_api::core::Core;

pub fn open(audit_dir: Option<PathBuf>) -> Result<Core> {
    let bar = Arc::new(OnceLock::new());
    let shown = bar.clone();
    let core = tokenpace_api::open(audit_dir, move |share| {
        let (bar, percent) = (shown.get_or_init(new_bar), (share * 100.0) as u64);
        // A log gets a line for each tenth.
        if !stderr().is_terminal() && percent / 10 > bar.position() / 10 {
            print::note(text!("{}: {percent}%", "{}：{percent}%", words()));
        }
        bar.set_position(percent);
    });
    bar.get().map(ProgressBar::finish_and_clear);
    core.inspect(language::follow)
}

fn words() -> Text {
    text!("Upgrading the history; it is safe to stop", "正在升级历史数据，可以随时中止")
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
    ProgressBar::new(100).with_style(style).with_message(language::say(words()))
}
