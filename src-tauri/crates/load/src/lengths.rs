//! Lengths that are drawn from a range.

use crate::{LoadPlan, trace::mix};
use std::str::FromStr;
use tokenpace_base::{Error, read_size, text};

/// Multiples of these two fill a square evenly. So even a short level has the range's mean, and levels compare.
const STRIDES: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// One length in tokens, or a range of them, as typed: `500`, `500-2000` or `1k..8k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lengths {
    pub least: Option<u32>,
    pub most: u32,
}

impl FromStr for Lengths {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let length = |word: &str| {
            let tokens = (read_size(word.trim())? * 1e6).round() / 1e6;
            (tokens.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&tokens)).then_some(tokens as u32)
        };
        let lengths = match typed.split_once("..").or(typed.split_once(['-', '–', '~', ':'])) {
            Some((least, most)) => {
                length(least).zip(length(most)).map(|(least, most)| Self { least: Some(least), most })
            }
            None => length(typed).map(|most| Self { least: None, most }),
        };
        lengths.ok_or_else(|| {
            Error::invalid(text!(
                "Write a number of tokens like 500, or a range like 500-2k.",
                "请写成 500 这样的 token 数，或 500-2k 这样的范围。"
            ))
        })
    }
}

/// A request's draws depend on the seed and its place in its level alone, so every model and level gets the same.
#[derive(Clone, Copy)]
pub(crate) struct Draws {
    least: [Option<u32>; 2],
    origins: [f64; 2],
}

impl Draws {
    pub fn of(plan: &LoadPlan) -> Self {
        let origins = [0, 1].map(|which| mix(plan.seed.into(), which) as f64 / u64::MAX as f64);
        Self { least: [plan.least_input_tokens, plan.least_output_tokens], origins }
    }

    pub fn prompt(&self, index: usize, most: u32) -> u32 {
        self.draw(0, index, most)
    }

    pub fn reply(&self, index: usize, most: u32) -> u32 {
        self.draw(1, index, most)
    }

    fn draw(&self, which: usize, index: usize, most: u32) -> u32 {
        let least = self.least[which].unwrap_or(most).min(most);
        let share = (self.origins[which] + index as f64 * STRIDES[which]).fract();
        least + (share * f64::from(most - least + 1)) as u32
    }
}
