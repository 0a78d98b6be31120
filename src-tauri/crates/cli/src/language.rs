//! The language that a person reads: `--language`, else `TOKENPACE_LANGUAGE`, else the window's.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::sync::{Mutex, OnceLock};
use tokenpace_api::base::{Error, Language, Result, Text, text};
use tokenpace_api::charts::Look;
use tokenpace_api::core::{Core, lock};

const VARIABLE: &str = "TOKENPACE_LANGUAGE";

static NAMED: OnceLock<Language> = OnceLock::new();
static USUAL: Mutex<Language> = Mutex::new(Language::En);

/// Comes before the arguments are parsed, as their help and their errors need it.
pub fn settle() -> Result<()> {
    let variable = std::env::var(VARIABLE).ok().filter(|value| !value.trim().is_empty());
    if let Some(named) = flag().or_else(|| Language::of_tag(variable.as_deref()?)) {
        NAMED.get_or_init(|| named);
        return Ok(());
    }
    *lock(&USUAL) = Core::usual_language();
    variable.map_or(Ok(()), |value| {
        Err(Error::invalid(text!(
            "{VARIABLE} is en or zh, not “{value}”.",
            "{VARIABLE} 应为 en 或 zh，而不是“{value}”。"
        )))
    })
}

fn flag() -> Option<Language> {
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let mut words = words.take_while(|word| word != "--");
    let flag = words.find(|word| word.split('=').next() == Some("--language"))?;
    Language::of_tag(&flag.split_once('=').map(|(_, value)| value.to_owned()).or_else(|| words.next())?)
}

/// Once the database is open, its setting counts, and no longer the copy.
pub fn follow(core: &Core) {
    *lock(&USUAL) = core.language();
}

pub fn current() -> Language {
    NAMED.get().copied().unwrap_or_else(|| *lock(&USUAL))
}

pub fn say(text: Text) -> String {
    text.get(current()).into()
}

pub fn look() -> Look {
    Look { language: current(), ..Look::default() }
}

pub fn parser() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(["en", "zh"]).map(|name| Language::of_tag(&name).unwrap_or_default())
}
