//! What a reply's headers say about rate limits and caches.

use jiff::{SignedDuration, Timestamp};
use reqwest::header::HeaderMap;
use serde_json::Value;
use std::time::Duration;

/// How many more requests the host will take before its window resets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub remaining: u32,
    pub resets_in: Duration,
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

pub(crate) fn allowance(headers: &HeaderMap) -> Option<Allowance> {
    let names = [
        "x-ratelimit-remaining-requests-minute",
        "x-ratelimit-remaining-req-minute",
        "x-ratelimit-remaining-requests",
        "anthropic-ratelimit-requests-remaining",
        "x-ratelimit-remaining",
    ];
    names.into_iter().find_map(|name| {
        let remaining = header(headers, name)?.parse().ok()?;
        let stated = header(headers, &name.replace("remaining", "reset")).and_then(wait_until);
        Some(Allowance { remaining, resets_in: stated.unwrap_or(Duration::from_secs(60)) })
    })
}

/// The longest wait that a refusal asks for: Azure has sent 0 ms beside 1 s.
pub(crate) fn retry_after(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let in_ms = header(headers, "retry-after-ms")
        .and_then(|ms| Duration::try_from_secs_f64(ms.parse::<f64>().ok()? / 1e3).ok());
    let details = error["details"].as_array().into_iter().flatten();
    let in_body = details.filter_map(|detail| detail["retryDelay"].as_str());
    let stated = header(headers, "retry-after").into_iter().chain(in_body).filter_map(wait_until).chain(in_ms).max();
    stated.or(allowance(headers).filter(|allowance| allowance.remaining == 0).map(|allowance| allowance.resets_in))
}

/// Reads seconds, a span such as `1m3.5s`, a Unix time in seconds or milliseconds, or a date.
fn wait_until(written: &str) -> Option<Duration> {
    let seconds_to = |time: Timestamp| time.duration_since(Timestamp::now()).as_secs_f64();
    let seconds = match written.parse::<f64>() {
        Ok(ms) if ms > 1e12 => seconds_to(Timestamp::from_millisecond(ms as i64).ok()?),
        Ok(unix) if unix > 1e9 => seconds_to(Timestamp::from_second(unix as i64).ok()?),
        Ok(seconds) => seconds,
        Err(_) => match written.parse::<SignedDuration>() {
            Ok(span) => span.as_secs_f64(),
            Err(_) => seconds_to(
                written.parse().ok().or(jiff::fmt::rfc2822::parse(written).ok().map(|date| date.timestamp()))?,
            ),
        },
    };
    Duration::try_from_secs_f64(seconds.max(0.0)).ok()
}

pub(crate) fn is_cache_hit(headers: &HeaderMap) -> bool {
    ["x-openrouter-cache-status", "cf-aig-cache-status", "x-portkey-cache-status", "helicone-cache"]
        .into_iter()
        .filter_map(|name| header(headers, name))
        .any(|status| status.to_ascii_uppercase().ends_with("HIT"))
}
