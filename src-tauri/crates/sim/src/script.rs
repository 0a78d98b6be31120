//! A reply written out byte for byte.

use crate::millis;
use bytes::Bytes;
use serde_json::Value;
use std::time::Duration;

/// What happens after the last piece.
#[derive(Clone, Debug, Default)]
pub enum Ending {
    /// The body ends properly.
    #[default]
    Close,
    /// The connection breaks.
    Abort,
    /// The connection stays open and silent.
    Hang,
    /// These bytes follow for ever, this far apart.
    Repeat(Duration, Bytes),
}

/// A status, headers, timed pieces and an ending.
#[derive(Clone, Debug)]
pub struct Script {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) head_at: Duration,
    pub(crate) pieces: Vec<(Duration, Bytes)>,
    pub(crate) ending: Ending,
}

impl Script {
    /// This status, with no headers and an empty body.
    pub fn status(status: u16) -> Self {
        Self { status, headers: Vec::new(), head_at: Duration::ZERO, pieces: Vec::new(), ending: Ending::Close }
    }

    /// A 200 reply of server-sent events.
    pub fn sse() -> Self {
        Self::status(200).header("content-type", "text/event-stream")
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::status(status).header("content-type", "application/json").send(0, body.to_string())
    }

    /// Sends nothing for a day, not even headers.
    pub fn silence() -> Self {
        Self::sse().head_after_ms(86_400_000)
    }

    pub fn header(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.headers.push((name.into(), value.to_string()));
        self
    }

    /// Delays the status line and headers. Pieces are still timed from the request's arrival.
    pub fn head_after_ms(self, ms: impl Into<f64>) -> Self {
        Self { head_at: millis(ms), ..self }
    }

    /// Sends bytes this long after the previous piece, or after the request's arrival.
    pub fn send(mut self, after_ms: impl Into<f64>, bytes: impl AsRef<[u8]>) -> Self {
        let previous = self.pieces.last().map_or(Duration::ZERO, |(at, _)| *at);
        self.pieces.push((previous + millis(after_ms), Bytes::copy_from_slice(bytes.as_ref())));
        self
    }

    /// Sends one `data:` event.
    pub fn data(self, after_ms: impl Into<f64>, data: impl std::fmt::Display) -> Self {
        self.send(after_ms, format!("data: {data}\n\n"))
    }

    pub fn abort(self) -> Self {
        Self { ending: Ending::Abort, ..self }
    }

    pub fn hang(self) -> Self {
        Self { ending: Ending::Hang, ..self }
    }

    pub fn repeat(self, every_ms: impl Into<f64>, bytes: impl AsRef<[u8]>) -> Self {
        Self { ending: Ending::Repeat(millis(every_ms), Bytes::copy_from_slice(bytes.as_ref())), ..self }
    }
}
