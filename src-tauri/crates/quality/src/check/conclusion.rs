//! Finds the part of a reply that is its answer, among working and remarks. All text here is already plain.

use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?xm) (?<checking> (?:check|verify)(?:ing)? \s \w+ \s )? answer \s* (?: : | is\b:? )
          | ^ [\#\x20]* (?:final\s)? answer \x20* $ | 答案 \s* (?: : | [是为]:? ) | \\boxed \s* \{",
    )
    .expect("a valid pattern")
});
static ASIDE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\([^()\n]*\)").expect("a valid pattern"));
static THEREFORE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r", so |therefore|所以|因此").expect("a valid pattern"));

/// The line after the last "Answer:" or its like.
pub(super) fn labelled(text: &str) -> Option<&str> {
    let label = LABEL.captures_iter(text).filter(|label| label.name("checking").is_none()).last()?;
    text[label.get_match().end()..].lines().find(|line| line.chars().any(char::is_alphanumeric))
}

/// A line without its remarks in brackets and what leads up to a "so", as long as the rest still `answers`.
pub(super) fn gist(line: &str, answers: impl Fn(&str) -> bool) -> String {
    let line = Some(ASIDE.replace_all(line, " ")).filter(|rest| answers(rest)).unwrap_or(Cow::Borrowed(line));
    THEREFORE.split(&line).last().filter(|rest| answers(rest)).unwrap_or(&line).to_owned()
}
