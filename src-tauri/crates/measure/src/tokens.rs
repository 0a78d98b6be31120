//! Token counts of our own, for servers that give none and for comparing models with different tokenizers.

use std::sync::OnceLock;
use tiktoken_rs::CoreBPE;

/// Merging is quadratic in the length of a word, so text without spaces is counted in pieces.
const PIECE_BYTES: usize = 2048;

/// The o200k vocabulary. It takes tens of megabytes, so it loads on first use and goes with its owner.
#[derive(Default)]
pub struct Tokenizer(OnceLock<CoreBPE>);

impl Tokenizer {
    /// Blocks while loading: keep it off the thread that stamps arrivals.
    pub fn count(&self, mut text: &str) -> u32 {
        let mut tokens = 0;
        while !text.is_empty() {
            let vocabulary = self.0.get_or_init(|| tiktoken_rs::o200k_base().expect("the vocabulary is built in"));
            let limit = text.floor_char_boundary(PIECE_BYTES);
            let word_start = text[..limit].rfind(' ').filter(|&at| at > 0 && limit < text.len());
            let (piece, rest) = text.split_at(word_start.unwrap_or(limit));
            tokens += vocabulary.count_ordinary(piece) as u32;
            text = rest;
        }
        tokens
    }
}

/// Words / 0.75, plus characters / 1.5 for scripts that are written without spaces.
pub fn estimate_tokens(text: &str) -> u32 {
    let is_ideograph = |character: char| matches!(character, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let ideographs = text.chars().filter(|&character| is_ideograph(character)).count();
    let words = text.split(|c: char| c.is_whitespace() || is_ideograph(c)).filter(|word| !word.is_empty()).count();
    (words as f64 / 0.75 + ideographs as f64 / 1.5).round() as u32
}
