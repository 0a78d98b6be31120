//! Compares text as a reader would.

use super::{Judgement, require};
use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;
use std::sync::LazyLock;
use tokenpace_measure::text;

static EMPHASIS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*\*([^*\s](?:[^*\n]*[^*\s])?)\*\*|`([^`\n]+)`").expect("a valid pattern"));
static ANSWER_LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"answer\s*(?::|is\b:?)|答案\s*(?::|[是为]:?)|\\boxed\s*\{").expect("a valid pattern"));

/// Lower case, without full-width forms, invisible marks or typographic quotes. Line breaks stay.
pub(crate) fn fold(text: &str) -> String {
    let composed = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
    let plain = composed.chars().filter_map(|character| match character {
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '‐' | '–' | '−' => Some('-'),
        '\u{200b}' | '\u{feff}' | '\0' => None,
        other => Some(other),
    });
    plain.flat_map(char::to_lowercase).collect()
}

/// The text without a code fence around it, or emphasis in it.
pub(super) fn unwrapped(text: &str) -> String {
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let inner = fenced.map_or(text, |block| block.split_once('\n').map_or(block, |(_language, body)| body));
    EMPHASIS.replace_all(inner.trim(), "$1$2").into_owned()
}

pub(super) fn plain(text: &str) -> String {
    fold(&unwrapped(text))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `part` occurs other than inside a longer word or number.
fn stands_alone(text: &str, part: &str) -> bool {
    fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
        match (edge, beyond.next()) {
            (Some('0'..='9'), Some('.' | ',')) => beyond.next().is_some_and(|next| next.is_ascii_digit()),
            (Some('0'..='9'), Some(next)) => next.is_ascii_digit(),
            (Some('a'..='z'), Some(next)) => next.is_ascii_alphanumeric(),
            _ => false,
        }
    }
    text.match_indices(part).any(|(start, _)| {
        !runs_on(part.chars().next(), text[..start].chars().rev())
            && !runs_on(part.chars().next_back(), text[start + part.len()..].chars())
    })
}

pub(super) fn contains(answer: &str, expected: &str) -> bool {
    let expected = one_line(&fold(expected));
    // A number is compared as one, so that 1200 is in "1,200" and 4 is not in "-4". A code such as 007 is text.
    if let Some(number) =
        expected.parse::<f64>().ok().filter(|number| number.is_finite() && number.to_string() == expected)
    {
        return super::number::all_in(&plain(answer)).contains(&number);
    }
    // "no" is in "know" and "007" in "1007", but neither answer says so.
    let is_fragile =
        expected.len() <= 2 || expected.chars().all(|character| matches!(character, '0'..='9' | '.' | ','));
    [fold(answer), plain(answer)]
        .iter()
        .map(|form| one_line(form))
        .any(|form| if is_fragile { stands_alone(&form, &expected) } else { form.contains(&expected) })
}

pub(super) fn equals(answer: &str, expected: &str) -> bool {
    let bare = |text: &str| {
        let line = one_line(&plain(text));
        let wrapping = ['"', '\'', '*', '「', '」', ' '];
        let inner = line.trim_end_matches(['.', '。', '!']).trim_matches(wrapping).trim_end_matches(['.', '。', '!']);
        if inner.is_empty() { line } else { inner.to_owned() }
    };
    bare(answer) == bare(expected)
}

/// The line after the last "Answer:" or its like, in text that is already [`plain`].
pub(super) fn labelled_answer(text: &str) -> Option<&str> {
    let label = ANSWER_LABEL.find_iter(text).last()?;
    text[label.end()..].lines().find(|line| line.chars().any(char::is_alphanumeric))
}

pub(super) fn judge_pick(answer: &str, right: &str, wrong: &[String]) -> Judgement {
    let answer = plain(answer);
    let names = |text: &str, option: &str| stands_alone(&one_line(text), &fold(option));
    let options = || wrong.iter().map(String::as_str).chain([right]);
    // Working and explanations may name every option, so only the conclusion counts where there is one.
    let mut bare_lines = answer.lines().filter(|line| options().any(|option| equals(line, option)));
    let only_bare_line = bare_lines.next().filter(|line| bare_lines.all(|other| equals(other, line)));
    let last_line = answer.lines().next_back().filter(|line| options().any(|option| names(line, option)));
    let conclusion = labelled_answer(&answer).or(only_bare_line).or(last_line).unwrap_or(&answer);
    match wrong.iter().find(|option| names(conclusion, option)) {
        Some(other) if names(conclusion, right) => {
            Err(text!("It gave {other} as well as {right}.", "同时给出了 {other} 和 {right}。"))
        }
        Some(other) => Err(text!("It gave {other}, not {right}.", "给出的是 {other}，而不是 {right}。")),
        None => require(names(conclusion, right), || text!("It did not give {right}.", "没有给出 {right}。")),
    }
}
