//! Tells the kinds of refusal apart. Providers agree on neither statuses nor codes, so their words are read too.

use crate::Cause;

const KEY: [&str; 6] = [
    "api_key_invalid",
    "invalid_api_key",
    "api key not valid",
    "incorrect api key",
    "invalid api key",
    "authentication_error",
];
const QUOTA: [&str; 10] = [
    "insufficient_quota",
    "insufficient balance",
    "insufficient credit",
    "credit balance",
    "available credits",
    "arrearage",
    "余额不足",
    "per day",
    "per-day",
    "perday",
];
const NO_SUCH: [&str; 12] = [
    "not found",
    "not_found",
    "not exist",
    "unknown",
    "invalid model",
    "invalid_model",
    "not a valid",
    "no such",
    "decommissioned",
    "no endpoints",
    "access to model",
    "不存在",
];

/// `said` is the whole error in lower case.
pub(crate) fn cause(code: Option<u16>, said: &str, model: &str) -> Option<Cause> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    let quoted_model =
        ["'", "`", "\\\""].iter().any(|quote| said.contains(&format!("{quote}{}", model.to_lowercase())));
    // NIM calls a model a function, and Azure a deployment. A listing has no model to miss.
    let about_model = !model.is_empty() && (quoted_model || says(&["model", "function", "deployment", "模型"]));
    let about_route = says(&["no route", "invalid url", "cannot post", "endpoint not found"]);
    let about_field = says(&["parameter", "field", "argument\\\"", "argument '", "extra_forbidden"]);
    match code {
        Some(402) => Some(Cause::Quota),
        Some(400..500) | None if says(&QUOTA) => Some(Cause::Quota),
        Some(401 | 407) => Some(Cause::Key),
        Some(400..500) | None if says(&KEY) => Some(Cause::Key),
        Some(429) => Some(Cause::RateLimit),
        // The model is there, and only lacks a feature.
        Some(400 | 404 | 422) if says(&["support tool", "tool use", "tool calling", "function calling"]) => None,
        Some(403 | 404) if about_model && !about_route => Some(Cause::MissingModel),
        Some(410) if !model.is_empty() => Some(Cause::MissingModel),
        Some(403) => Some(Cause::Key),
        Some(404 | 405) => Some(Cause::WrongUrl),
        Some(400 | 422) | None if about_model && says(&NO_SUCH) && !about_field => Some(Cause::MissingModel),
        Some(503) if says(&["loading"]) => Some(Cause::Loading),
        None if says(&["rate_limit"]) => Some(Cause::RateLimit),
        _ => None,
    }
}
