//! A response body that keeps to a timetable. Times count from one origin, so lateness never adds up.

use crate::{Ending, Record, Script, connection::Connection, lock};
use bytes::Bytes;
use http_body::Frame;
use std::{
    io,
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};
use tokio::{sync::OwnedSemaphorePermit, time::Sleep};

/// Time for what was written to leave before the connection breaks.
const BEFORE_ABORT: Duration = Duration::from_millis(10);

pub(crate) struct Piece {
    pub at: Duration,
    pub bytes: Bytes,
    pub tokens: usize,
}

/// A whole response. Its pieces are made as they fall due.
pub(crate) struct Timetable {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub head_at: Duration,
    pub pieces: Box<dyn Iterator<Item = Piece> + Send>,
    pub ending: Ending,
}

impl From<Script> for Timetable {
    fn from(Script { status, headers, head_at, pieces, ending }: Script) -> Self {
        let pieces = Box::new(pieces.into_iter().map(|(at, bytes)| Piece { at, bytes, tokens: 1 }));
        Self { status, headers, head_at, pieces, ending }
    }
}

/// Notes the end of a request however it comes, a client that hangs up included.
pub(crate) struct Recorder {
    pub record: Option<Arc<Mutex<Record>>>,
    pub connection: Arc<Connection>,
}

impl Recorder {
    fn will_write(&self, tokens: usize) {
        if let Some(record) = &self.record {
            self.connection.will_write(record.clone(), tokens);
        }
    }

    pub fn note(&self, change: impl FnOnce(&mut Record)) {
        if let Some(record) = &self.record {
            change(&mut lock(record));
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.note(|record| record.ended = Some(Instant::now()));
    }
}

pub(crate) struct PacedBody {
    timetable: Timetable,
    origin: Instant,
    next: Option<Piece>,
    last_at: Duration,
    abort_at: Option<Duration>,
    timer: Pin<Box<Sleep>>,
    recorder: Recorder,
    _slot: Option<OwnedSemaphorePermit>,
}

impl PacedBody {
    pub fn new(timetable: Timetable, origin: Instant, recorder: Recorder, slot: Option<OwnedSemaphorePermit>) -> Self {
        let timer = Box::pin(tokio::time::sleep_until(origin.into()));
        Self { timetable, origin, next: None, last_at: Duration::ZERO, abort_at: None, timer, recorder, _slot: slot }
    }

    fn poll_until(&mut self, at: Duration, context: &mut Context) -> Poll<()> {
        let due = self.origin + at;
        if Instant::now() >= due {
            return Poll::Ready(());
        }
        self.timer.as_mut().reset(due.into());
        self.timer.as_mut().poll(context)
    }
}

impl http_body::Body for PacedBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let body = self.get_mut();
        let piece = match (body.next.take().or_else(|| body.timetable.pieces.next()), &body.timetable.ending) {
            (Some(piece), _) => piece,
            (None, Ending::Close) => return Poll::Ready(None),
            (None, Ending::Hang) => return Poll::Pending,
            (None, Ending::Repeat(every, bytes)) => {
                Piece { at: body.last_at + *every, bytes: bytes.clone(), tokens: 1 }
            }
            (None, Ending::Abort) => {
                let at = *body.abort_at.get_or_insert(body.origin.elapsed() + BEFORE_ABORT);
                ready!(body.poll_until(at, context));
                return Poll::Ready(Some(Err(io::ErrorKind::ConnectionAborted.into())));
            }
        };
        if body.poll_until(piece.at, context).is_pending() {
            body.next = Some(piece);
            return Poll::Pending;
        }
        body.last_at = piece.at;
        if piece.tokens > 0 {
            body.recorder.will_write(piece.tokens);
        }
        Poll::Ready(Some(Ok(Frame::data(piece.bytes))))
    }
}
