//! A moment or a day, as people write it.

use jiff::civil::{Date, Time};
use jiff::{Span, Timestamp, ZonedDateTime};
use std::str::FromStr;
use tokenpace_api::base::{Error, text};

/// Unix milliseconds. A day ends at the next midnight, and a moment where it starts.
#[derive(Clone, Copy)]
pub struct When {
    pub start: i64,
    pub end: i64,
}

impl FromStr for When {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        Self::read(written.trim()).ok_or_else(|| {
            Error::invalid(text!(
                "write a time ago such as 7d or 12h, or today, 'yesterday 18:00' or 2027-01-03",
                "请写 7d、12h 这样的时长，或 今天、'昨天 18:00'、2027-01-03。"
            ))
        })
    }
}

impl When {
    fn read(written: &str) -> Option<Self> {
        let now = ZonedDateTime::now();
        let moment = |at: Timestamp| Self { start: at.as_millisecond(), end: at.as_millisecond() };
        if let Ok(at) = written.parse::<Timestamp>() {
            return Some(moment(at));
        } else if let Ok(ago) = written.parse::<Span>() {
            return Some(moment(now.checked_sub(ago.abs()).ok()?.timestamp()));
        }
        let (day, time) = match written.split_once([' ', 'T']) {
            Some((day, time)) => (day, Some(time.trim())),
            None if written.contains(':') => ("today", Some(written)),
            None => (written, None),
        };
        let day: Date = match day {
            "today" | "今天" => now.date(),
            "yesterday" | "昨天" => now.date().yesterday().ok()?,
            _ => day.parse().ok()?,
        };
        let at = |day: Date, time: Time| now.time_zone().to_timestamp(day.to_datetime(time)).ok();
        match time {
            Some(time) => at(day, format!("{time:0>5}").parse().ok()?).map(moment),
            None => {
                let [start, end] = [day, day.tomorrow().ok()?].map(|day| at(day, Time::midnight()));
                Some(Self { start: start?.as_millisecond(), end: end?.as_millisecond() })
            }
        }
    }
}
