//! Arguments that ask for help, or that cannot be parsed.

use crate::app::Exit;
use crate::{help, language, print};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use console::Term;
use std::error::Error as _;
use std::io::{Write, stderr, stdout};
use std::num::{IntErrorKind, ParseFloatError, ParseIntError};
use tokenpace_api::base::{Error, Language, text};

const LONGEST_WORD: usize = 14;

pub fn tell(mut refusal: clap::Error) -> Exit {
    let hides_word = hide_stray_word(&mut refusal);
    let tip = text!(
        "it is not shown, as it may be a key; quote a value that holds spaces, as in --header 'NAME: VALUE'",
        "它可能是密钥，因此不显示；含空格的值请加引号，例如 --header 'NAME: VALUE'。"
    );
    if hides_word {
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.en.into()]));
    }
    let written = match (language::current(), refusal.kind()) {
        (Language::En, _) | (_, ErrorKind::DisplayVersion) => refusal.print(),
        (_, ErrorKind::DisplayHelp) => {
            let page = help::in_chinese(&refusal.render(), &Term::stdout(), console::colors_enabled());
            stdout().write_all(page.as_bytes())
        }
        (_, ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand) => {
            let page = help::in_chinese(&refusal.render(), &Term::stderr(), console::colors_enabled_stderr());
            stderr().write_all(page.as_bytes())
        }
        _ => {
            print::error(cause(&refusal) + &if hides_word { tip.zh } else { advice(&refusal) });
            print::note("查看用法请加 --help。");
            Ok(())
        }
    };
    if refusal.use_stderr() {
        return Exit::WrongCall;
    }
    print::check(written);
    Exit::Done
}

/// A stray word may be a key that lost its quotes, so only a flag or a plain word is repeated.
fn hide_stray_word(refusal: &mut clap::Error) -> bool {
    let place = match refusal.kind() {
        ErrorKind::UnknownArgument => ContextKind::InvalidArg,
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        _ => return false,
    };
    let is_plain = |word: &str| word.len() <= LONGEST_WORD && word.chars().all(|c| c.is_ascii_lowercase());
    let is_stray =
        matches!(refusal.get(place), Some(ContextValue::String(word)) if !word.starts_with('-') && !is_plain(word));
    if is_stray {
        refusal.insert(place, ContextValue::String("…".into()));
    }
    is_stray
}

fn part(refusal: &clap::Error, kind: ContextKind) -> String {
    match refusal.get(kind) {
        Some(ContextValue::Strings(several)) => several.join("、"),
        one => one.map(ToString::to_string).unwrap_or_default(),
    }
}

/// clap words its errors in English only, so the Chinese is made from their parts.
fn cause(refusal: &clap::Error) -> String {
    use ContextKind::{InvalidArg, InvalidSubcommand, InvalidValue, PriorArg};
    let [flag, value, command, earlier] =
        [InvalidArg, InvalidValue, InvalidSubcommand, PriorArg].map(|kind| part(refusal, kind));
    match refusal.kind() {
        ErrorKind::UnknownArgument => format!("无法识别参数“{flag}”。"),
        ErrorKind::InvalidSubcommand => format!("没有命令“{command}”。"),
        ErrorKind::MissingSubcommand => format!("{command} 后面需要一个命令。"),
        ErrorKind::MissingRequiredArgument => format!("缺少必需的参数：{flag}。"),
        ErrorKind::InvalidValue if value.is_empty() => format!("{flag} 需要一个值。"),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => format!("{flag} 不能是“{value}”。"),
        ErrorKind::TooManyValues => format!("{flag} 不接受多余的值“{value}”。"),
        ErrorKind::ArgumentConflict if earlier.is_empty() => format!("{flag}{command} 不能与其他参数同用。"),
        ErrorKind::ArgumentConflict if earlier == flag => format!("{flag} 只能使用一次。"),
        ErrorKind::ArgumentConflict => format!("{flag}{command} 不能与 {earlier} 同用。"),
        ErrorKind::InvalidUtf8 => "参数不是有效的 UTF-8 文本。".into(),
        _ => format!("参数 {flag} 的写法有误。"),
    }
}

fn advice(refusal: &clap::Error) -> String {
    use ContextKind::{SuggestedArg, SuggestedSubcommand, SuggestedValue, ValidSubcommand, ValidValue};
    let first = |kinds: &[ContextKind]| kinds.iter().map(|kind| part(refusal, *kind)).find(|it| !it.is_empty());
    let valid = first(&[ValidValue, ValidSubcommand]).map(|valid| format!("可选值：{valid}。"));
    let similar = first(&[SuggestedArg, SuggestedSubcommand, SuggestedValue]).map(|it| format!("是否想用 {it}？"));
    [refusal.source().map(wanted), valid, similar].into_iter().flatten().collect()
}

/// What a value's parser wanted.
fn wanted(problem: &(dyn std::error::Error + 'static)) -> String {
    if let Some(own) = problem.downcast_ref::<Error>() {
        own.message.zh.clone()
    } else if let Some(number) = problem.downcast_ref::<ParseIntError>() {
        if *number.kind() == IntErrorKind::PosOverflow { "这个数太大了。" } else { "请输入非负整数。" }.into()
    } else if problem.is::<ParseFloatError>() {
        "请输入数字。".into()
    } else if problem.is::<std::net::AddrParseError>() {
        "请输入 IP 地址，例如 127.0.0.1。".into()
    } else if problem.is::<jiff::Error>() {
        "请输入日期，例如 2027-01-03。".into()
    } else {
        // clap tells a number's range in words alone.
        let words = problem.to_string();
        let range = words.split_once(" is not in ").and_then(|(_, range)| range.split_once("..="));
        range.map_or_else(|| words.clone(), |(least, most)| format!("请输入 {least} 到 {most} 之间的整数。"))
    }
}
