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
/// A remark in brackets, which LaTeX's are not, or the number of a list's item.
static ASIDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)(^|[^\\])\([^()\n]*\)|^ *[0-9]{1,2}[.)] +\b").expect("a valid pattern"));
static THEREFORE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r", so |therefore|所以|因此").expect("a valid pattern"));

/// The line after the last "Answer:" or its like.
pub(super) fn labelled(text: &str) -> Option<&str> {
    let label = LABEL.captures_iter(text).filter(|label| label.name("checking").is_none()).last()?;
    text[label.get_match().end()..].lines().find(|line| line.chars().any(char::is_alphanumeric))
}

/// The text without its asides, as long as the rest still `answers`.
pub(super) fn without_asides(text: &str, answers: impl Fn(&str) -> bool) -> Cow<'_, str> {
    Some(ASIDE.replace_all(text, "$1 ")).filter(|rest| answers(rest)).unwrap_or(Cow::Borrowed(text))
}

/// A line without its asides and what leads up to a "so", as long as the rest still `answers`.
pub(super) fn gist(line: &str, answers: impl Fn(&str) -> bool) -> String {
    let line = without_asides(line, &answers);
    THEREFORE.split(&line).last().filter(|rest| answers(rest)).unwrap_or(&line).to_owned()
}
