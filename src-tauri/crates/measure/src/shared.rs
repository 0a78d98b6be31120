//! Long text that many requests send. It is escaped and measured once, and no request copies it.

use crate::tokens::roughly_count;
use bytes::Bytes;
use std::{ops::Range, sync::Arc};

/// Each is one token, with its space, in any common vocabulary. So a length needs no tokenizer.
const WORDS: [&str; 48] = [
    "time", "year", "people", "way", "day", "man", "thing", "life", "child", "world", "school", "state", "family",
    "group", "country", "hand", "part", "place", "case", "week", "company", "system", "question", "work", "number",
    "night", "point", "home", "water", "room", "mother", "area", "money", "story", "fact", "month", "book", "eye",
    "job", "side", "kind", "head", "house", "friend", "father", "power", "hour", "game",
];

/// Cheap to clone. On the wire it makes one string with the text parts beside it, or a tool result before it.
#[derive(Clone, Debug)]
pub struct SharedText {
    whole: Arc<str>,
    range: Range<usize>,
    /// As it stands between the quotes of a JSON string.
    pub(crate) escaped: Bytes,
    pub(crate) rough_tokens: u32,
}

impl SharedText {
    /// Takes time in proportion to the text.
    pub fn new(text: String) -> Self {
        let quoted = Bytes::from(serde_json::Value::from(text.as_str()).to_string());
        let escaped = quoted.slice(1..quoted.len() - 1);
        Self { escaped, rough_tokens: roughly_count(&text), range: 0..text.len(), whole: text.into() }
    }

    pub fn as_str(&self) -> &str {
        &self.whole[self.range.clone()]
    }
}

impl PartialEq for SharedText {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

/// Common words in a random order, each a token with the space before it.
#[derive(Clone)]
pub struct Filler {
    text: Arc<str>,
    /// The same bytes, since none needs escaping.
    escaped: Bytes,
    /// Where each word starts, and where the last one ends.
    starts: Arc<[u32]>,
}

impl Filler {
    pub fn new(words: u32) -> Self {
        let (mut text, mut starts) = (String::new(), vec![0]);
        for _ in 0..words {
            text.extend([" ", WORDS[fastrand::usize(..WORDS.len())]]);
            starts.push(text.len() as u32);
        }
        let text = Arc::<str>::from(text);
        Self { escaped: Bytes::from_owner(Arc::<[u8]>::from(text.clone())), text, starts: starts.into() }
    }

    /// `count` words, from the word at `from` on. They must lie within the filler.
    pub fn words(&self, from: u32, count: u32) -> SharedText {
        let range = self.starts[from as usize] as usize..self.starts[(from + count) as usize] as usize;
        SharedText { whole: self.text.clone(), escaped: self.escaped.slice(range.clone()), range, rough_tokens: count }
    }
}
