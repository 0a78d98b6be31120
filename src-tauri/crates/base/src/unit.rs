//! Figures with their units. `ui/src/lib/format.ts` follows the same rules, and `tests/units.json` holds both to them.

use crate::{Text, text};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Stands for a figure that was not measured.
pub const DASH: &str = "–";
const MOST_DECIMALS: usize = 9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    Number,
    /// A number of things, which gets whole ticks.
    Count,
    /// Shown in seconds from one second on.
    Milliseconds,
    TokensPerSecond,
    CharsPerSecond,
    /// From 0 to 1, shown as a percentage.
    Share,
    /// From 0 to 100.
    Score,
    Dollars,
    /// Unix time in milliseconds, shown in the local time zone.
    Time,
}

impl Unit {
    /// A figure to about three digits, with its unit.
    pub fn format(self, value: f64) -> Text {
        if !value.is_finite() {
            return Text::verbatim(DASH);
        }
        let size = value.abs();
        let figure = match self {
            Self::Time => return Text::verbatim(local_time(value).strftime("%Y-%m-%d %H:%M").to_string()),
            Self::Share => return Text::verbatim(format!("{}%", percentage(value))),
            Self::Dollars if size < 0.9995 => return Text::verbatim(format!("${}", three_digits(value))),
            Self::Dollars => return Text::verbatim(format!("${}", fixed(value, 2))),
            Self::Count | Self::Score => trimmed(value, 1),
            Self::Milliseconds if size < 999.5 => fixed(value, usize::from(size > 0.0 && size < 9.95)),
            Self::Milliseconds => three_digits(value / 1e3),
            Self::Number | Self::TokensPerSecond | Self::CharsPerSecond => three_digits(value),
        };
        match self.symbol(value) {
            Some(symbol) => Text::by_language(|language| format!("{figure} {}", symbol.get(language))),
            None => Text::verbatim(figure),
        }
    }

    /// What values are divided by to read in `symbol`, where the largest of them is `largest`.
    pub fn divisor(self, largest: f64) -> f64 {
        match self {
            Self::Milliseconds if largest.abs() >= 999.5 => 1000.0,
            Self::Share => 0.01,
            _ => 1.0,
        }
    }

    pub fn symbol(self, largest: f64) -> Option<Text> {
        Some(match self {
            Self::Number | Self::Count | Self::Score | Self::Time => return None,
            Self::Milliseconds if self.divisor(largest) > 1.0 => Text::verbatim("s"),
            Self::Milliseconds => Text::verbatim("ms"),
            Self::TokensPerSecond => Text::verbatim("tok/s"),
            Self::CharsPerSecond => text!("chars/s", "字符/s"),
            Self::Share => Text::verbatim("%"),
            Self::Dollars => text!("USD", "美元"),
        })
    }
}

/// Rounds a half away from zero, and sets thousands apart from 10,000 on.
fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    let rounded = (value.abs() * scale).round() / scale;
    let mut digits = format!("{rounded:.decimals$}");
    if rounded >= 1e4 {
        let whole = digits.find('.').unwrap_or(digits.len());
        (1..=(whole - 1) / 3).for_each(|group| digits.insert(whole - 3 * group, ','));
    }
    if value < 0.0 && rounded > 0.0 { format!("-{digits}") } else { digits }
}

fn trimmed(value: f64, most_decimals: usize) -> String {
    fixed(value, most_decimals).trim_end_matches('0').trim_end_matches('.').into()
}

fn three_digits(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    fixed(value, (2.0 - (value.abs() * 1.0005).log10().floor()).clamp(0.0, MOST_DECIMALS as f64) as usize)
}

/// Takes the decimals that it needs, so that a few never read as none, nor most as all.
fn percentage(share: f64) -> String {
    let is_exact = share == 0.0 || share == 1.0;
    let mut candidates = (1..=MOST_DECIMALS).map(|decimals| trimmed(share * 100.0, decimals));
    candidates.find(|figure| is_exact || (figure != "0" && figure != "100")).unwrap_or_else(|| fixed(share * 100.0, 0))
}

/// Unix milliseconds on the user's clock.
pub fn local_time(unix_ms: f64) -> ZonedDateTime {
    Timestamp::from_millisecond(unix_ms as i64).unwrap_or_default().to_zoned_datetime(TimeZone::system())
}

/// A number as people write a size: `8000`, `8k` or `1.5M`.
pub fn read_size(written: &str) -> Option<f64> {
    let scaled = |(suffixes, scale): ([char; 2], f64)| Some((written.strip_suffix(suffixes)?, scale));
    let (digits, scale) = [(['k', 'K'], 1e3), (['m', 'M'], 1e6)].into_iter().find_map(scaled).unwrap_or((written, 1.0));
    digits.parse::<f64>().ok().map(|number| number * scale).filter(|size| size.is_finite())
}
