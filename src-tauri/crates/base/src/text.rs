//! Sentences for people, in both of the product's languages.

use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::fmt;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    En,
    Zh,
}

thread_local! {
    static DISPLAYED: Cell<Language> = const { Cell::new(Language::En) };
}

/// Puts back the language that was displayed before it.
#[must_use]
pub struct Displayed(Language);

impl Language {
    /// From a tag or a locale's name, such as `zh`, `zh-CN` or `en_US.UTF-8`.
    pub fn of_tag(tag: &str) -> Option<Self> {
        match tag.trim().split(['-', '_', '.']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::En),
            "zh" => Some(Self::Zh),
            _ => None,
        }
    }

    /// While the result is kept, this thread displays each [`Text`] in this language, and not in English.
    pub fn display(self) -> Displayed {
        Displayed(DISPLAYED.replace(self))
    }
}

impl Drop for Displayed {
    fn drop(&mut self) {
        DISPLAYED.set(self.0);
    }
}

/// Holds both languages, so that each reader gets their own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Text {
    pub en: String,
    pub zh: String,
}

/// Formats a [`Text`]: `text!("{n} failed", "{n} 个失败")`. Further arguments serve both languages, and one that is
/// a `Text` or an error comes in the language of each half.
#[macro_export]
macro_rules! text {
    ($en:literal, $zh:literal $(, $($argument:tt)*)?) => {
        $crate::Text {
            en: {
                let _half = $crate::Language::En.display();
                format!($en $(, $($argument)*)?)
            },
            zh: {
                let _half = $crate::Language::Zh.display();
                format!($zh $(, $($argument)*)?)
            },
        }
    };
}

impl Text {
    /// A name or a server's own words, which read the same in every language.
    pub fn verbatim(words: impl Into<String>) -> Self {
        let en = words.into();
        Self { zh: en.clone(), en }
    }

    /// Builds a sentence from parts that are themselves translated.
    pub fn by_language(build: impl Fn(Language) -> String) -> Self {
        let half = |language: Language| {
            let _half = language.display();
            build(language)
        };
        Self { en: half(Language::En), zh: half(Language::Zh) }
    }

    pub fn join(parts: &[Text], separator: &Text) -> Self {
        Self::by_language(|language| {
            parts.iter().map(|part| part.get(language)).collect::<Vec<_>>().join(separator.get(language))
        })
    }

    /// This sentence, followed by another.
    pub fn then(self, next: Text) -> Self {
        Self { en: format!("{} {}", self.en, next.en), zh: self.zh + &next.zh }
    }

    /// A label as it reads inside a sentence: its first word loses its capital, unless that is a name such as JSON.
    pub fn in_sentence(mut self) -> Self {
        let is_name = self.en.chars().take_while(|c| c.is_alphabetic()).skip(1).any(char::is_uppercase);
        if let Some(initial) = self.en.get_mut(..1).filter(|_| !is_name) {
            initial.make_ascii_lowercase();
        }
        self
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Zh => &self.zh,
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.get(DISPLAYED.get()))
    }
}
