//! Exactly what was sent and received, without secrets.

use crate::payload::Payload;
use crate::{Endpoint, Redactor};
use reqwest::header::{HeaderMap, HeaderValue};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How much of an exchange is kept to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    Off,
    /// The start and the end of each body, which is what a stored sample keeps.
    Ends,
    Whole,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Wire {
    pub url: String,
    pub request_headers: Vec<(String, String)>,
    pub request_body: String,
    /// The request as a command that takes the key from `TOKENPACE_API_KEY`; `None` where the body was not kept whole.
    pub curl: Option<String>,
    pub status: Option<u16>,
    pub response_headers: Vec<(String, String)>,
    /// A line `[… N bytes …]` stands for what was left out.
    pub response_body: String,
}

const HIDDEN: &str = "********";
const TAIL_BYTES: usize = 2 << 10;

/// The start and the end of a body.
pub(crate) struct Excerpt {
    head: Vec<u8>,
    head_limit: usize,
    tail: Vec<u8>,
    tail_limit: usize,
    total: usize,
}

impl Excerpt {
    pub fn new(capture: Capture) -> Self {
        let (head_limit, tail_limit) = match capture {
            // Enough to tell a web page from an API.
            Capture::Off => (256, 0),
            Capture::Ends => (6 << 10, TAIL_BYTES),
            Capture::Whole => (1 << 20, TAIL_BYTES),
        };
        Self { head: Vec::new(), head_limit, tail: Vec::new(), tail_limit, total: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len();
        let (head, rest) = bytes.split_at(bytes.len().min(self.head_limit - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(self.tail_limit)..]);
        self.tail.drain(..self.tail.len().saturating_sub(self.tail_limit));
    }

    fn is_whole(&self) -> bool {
        self.head.len() + self.tail.len() == self.total
    }

    pub fn text(&self, redactor: &Redactor) -> String {
        if self.is_whole() {
            return redactor.in_error(&String::from_utf8_lossy(&[&self.head[..], &self.tail].concat())).into_owned();
        }
        // Neither cut may leave part of a secret behind, and no secret spans a line.
        let (head, tail) = (String::from_utf8_lossy(&self.head), String::from_utf8_lossy(&self.tail));
        let (head, tail) =
            (redactor.in_error(&head), redactor.in_error(tail.split_once('\n').map_or("", |(_, rest)| rest)));
        let head = redactor.settled(&head);
        format!("{head}\n[… {} bytes …]\n{tail}", self.total.saturating_sub(head.len() + tail.len()))
    }
}

impl Wire {
    pub(crate) fn of_request(endpoint: &Endpoint, model: &str, body: &Payload, capture: Capture) -> Self {
        let mut url = endpoint.generation_url(model);
        let is_secret = |name: &str| endpoint.config.secret_query.iter().any(|(secret, _)| secret == name);
        let pairs: Vec<_> = url.query_pairs().into_owned().collect();
        if !pairs.is_empty() {
            let shown = pairs.iter().map(|(name, value)| (name, if is_secret(name) { HIDDEN } else { value }));
            url.query_pairs_mut().clear().extend_pairs(shown);
        }
        let mut excerpt = Excerpt::new(capture);
        body.pieces().for_each(|piece| excerpt.push(piece));
        let mut wire = Self {
            url: endpoint.redactor().in_reply(url.as_str()).into_owned(),
            request_headers: shown_headers(&endpoint.headers, endpoint.redactor()),
            request_body: excerpt.text(endpoint.redactor()),
            ..Self::default()
        };
        wire.curl = excerpt.is_whole().then(|| wire.as_curl(endpoint));
        wire
    }

    fn as_curl(&self, endpoint: &Endpoint) -> String {
        let quote = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
        let key_header = endpoint.config.key_header.as_deref().unwrap_or(endpoint.protocol().key_header());
        let mut lines = vec![format!("curl --no-buffer {}", quote(&self.url))];
        for (name, value) in self.request_headers.iter().filter(|(name, _)| name != "user-agent") {
            let holds_key = endpoint.config.key.is_some() && name.eq_ignore_ascii_case(key_header);
            lines.push(match value.strip_suffix(HIDDEN).filter(|_| holds_key) {
                Some(scheme) => format!("-H {}\"$TOKENPACE_API_KEY\"", quote(&format!("{name}: {scheme}"))),
                None => format!("-H {}", quote(&format!("{name}: {value}"))),
            });
        }
        lines.push(format!("--data-raw {}", quote(&self.request_body)));
        lines.join(" \\\n  ")
    }
}

pub(crate) fn shown_headers(headers: &HeaderMap, redactor: &Redactor) -> Vec<(String, String)> {
    let shown = |name: &str, value: &HeaderValue| match value.is_sensitive() || name == "set-cookie" {
        true if value.as_bytes().starts_with(b"Bearer ") => format!("Bearer {HIDDEN}"),
        true => HIDDEN.into(),
        false => redactor.in_error(&String::from_utf8_lossy(value.as_bytes())).into_owned(),
    };
    headers
        .iter()
        .map(|(name, value)| (redactor.in_reply(name.as_str()).into_owned(), shown(name.as_str(), value)))
        .collect()
}
