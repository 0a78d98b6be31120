//! A row's values, however they are spelled.

use crate::plan::LONGEST_PROMPT;
use jiff::{Timestamp, civil::DateTime};
use tokenpace_base::{Text, text};

const LONGEST_QUOTE: usize = 40;
/// Beyond this, a time has lost its fractions.
const LATEST: f64 = 1e15;

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub column: &'a str,
    pub text: &'a str,
    /// As in a table that is parted by semicolons.
    pub has_decimal_comma: bool,
}

impl Cell<'_> {
    pub fn tokens(self) -> Result<u32, Text> {
        let is_count = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(LONGEST_PROMPT)).contains(number);
        self.number(true).filter(is_count).map(|count| count as u32).ok_or_else(|| {
            self.is_not(text!("a whole number from 0 to {LONGEST_PROMPT}", "0 到 {LONGEST_PROMPT} 之间的整数"))
        })
    }

    /// A time in `unit`s.
    pub fn offset(self, unit: fn() -> Text) -> Result<f64, Text> {
        self.number(false).filter(|number| number.abs() < LATEST).ok_or_else(|| self.is_not(unit()))
    }

    /// Unix seconds. A time without a zone is taken as UTC, which leaves the gaps as they are written.
    pub fn date(self) -> Result<f64, Text> {
        let read = |text: &str| {
            let has_zone = text.get(10..).is_some_and(|time| time.contains(['+', '-', 'Z', 'z']));
            if has_zone {
                text.parse::<Timestamp>().ok().map(Timestamp::as_duration)
            } else {
                text.parse::<DateTime>()
                    .ok()
                    .map(|time| time.duration_since(jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0)))
            }
        };
        let tidied = || self.text.trim_end_matches(" UTC").replace('/', "-").replace(" +", "+").replace(" -", "-");
        // A spreadsheet that drops the seconds would turn each minute's traffic into one burst.
        let has_seconds = self.text.split(['+', 'Z']).next().is_some_and(|time| time.matches(':').count() >= 2);
        let since_1970 = read(self.text).or_else(|| read(&tidied())).filter(|_| has_seconds);
        since_1970.map(|since| since.as_secs_f64()).ok_or_else(|| {
            self.is_not(text!("a time like 2023-11-16 18:17:03.979", "形如 2023-11-16 18:17:03.979 的时间"))
        })
    }

    fn number(self, is_whole: bool) -> Option<f64> {
        let (decimal, grouping) = if self.has_decimal_comma { (',', '.') } else { ('.', ',') };
        let may_be_grouped = self.has_decimal_comma && is_whole;
        if let Some(plain) = self.text.parse().ok().filter(|_| !may_be_grouped) {
            return Some(plain);
        }
        let (whole, fraction) = self.text.split_once(decimal).unwrap_or((self.text, "0"));
        let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        let is_grouped =
            groups[1..].iter().all(|group| group.len() == 3) && matches!(groups[0].parse(), Ok(0..1000_u32));
        let digits = if is_grouped { format!("{}.{fraction}", groups.concat()) } else { self.text.replace(',', ".") };
        digits.parse().ok()
    }

    fn is_not(self, wanted: Text) -> Text {
        let column = self.column;
        let value: String = self.text.chars().take(LONGEST_QUOTE).collect();
        if value.is_empty() {
            return text!("{column} is missing; it must be {wanted}.", "缺少 {column}；它应为{wanted}。");
        }
        text!("{column} is {value:?}, which is not {wanted}.", "{column} 的值 {value:?} 不是{wanted}。")
    }
}
