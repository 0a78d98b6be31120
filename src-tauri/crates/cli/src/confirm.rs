//! Asking before something that costs or cannot be undone.

use crate::print;
use std::fmt::Display;
use std::io::{IsTerminal, stderr, stdin};
use tokenpace_api::base::{Code, Error, Result, text};

pub fn can_ask() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// Passes with `--yes`, or where someone at the terminal agrees.
pub fn confirm(question: impl Display, yes: bool) -> Result<()> {
    if yes {
        return Ok(());
    } else if !can_ask() {
        return Err(Error::new(
            Code::NeedsConsent,
            text!("{question} Add --yes to agree.", "{question}同意请加 --yes。"),
        ));
    }
    eprint!("{} [y/N] ", print::safe(question));
    let answer = stdin().lines().next().and_then(|line| line.ok()).unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" | "ｙ" | "是" | "是的" | "好" | "确认" | "继续" => Ok(()),
        _ => Err(Error::new(Code::NeedsConsent, text!("Nothing was done.", "未执行任何操作。"))),
    }
}

/// Makes a call that takes `agreed`, and asks its question if it has one.
pub fn with_consent<T>(yes: bool, call: impl Fn(bool) -> Result<T>) -> Result<T> {
    match call(yes) {
        Err(error) if error.code == Code::NeedsConsent => confirm(&error, false).and_then(|()| call(true)),
        result => result,
    }
}
