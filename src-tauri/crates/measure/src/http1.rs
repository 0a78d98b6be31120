//! HTTP/1 in the request's own task, through one buffer that all of a thread's streams share.
//! With a thousand streams, a token's cost is mostly the memory that it touches, and a general client touches much.

use crate::dial::{AnyResult, Socket};
use crate::payload::Payload;
use bytes::Buf;
use hyper::header::{CONTENT_LENGTH, EXPECT, TRANSFER_ENCODING};
use hyper::{Request, Response};
use std::cell::RefCell;
use std::future::poll_fn;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use ureq_proto::client::state::{RecvBody, RecvResponse};
use ureq_proto::client::{Call, RecvBodyResult, RecvResponseResult, SendRequestResult};

const READ_BYTES: usize = 32 << 10;
/// Of a head, or of a line between a body's chunks.
const LONGEST_HEAD: usize = 128 << 10;
/// A prompt of many blocks has hundreds of pieces.
const PIECES_A_WRITE: usize = 256;

thread_local! {
    /// For what a socket gives, and for the same without its framing.
    static ROOM: RefCell<[Vec<u8>; 2]> = RefCell::new([vec![0; READ_BYTES], vec![0; READ_BYTES + LONGEST_HEAD]]);
}

/// One request and its response. Dropping it closes the connection.
pub(crate) struct Http1 {
    socket: Box<dyn Socket>,
    /// `None` once it has left, or cannot.
    unsent: Option<Payload>,
    /// Bytes that came with the head, or are the start of a chunk's line.
    unparsed: Vec<u8>,
    /// Whether those may hold some of the body.
    is_behind: bool,
    /// `None` once the body has ended.
    body: Option<Call<RecvBody>>,
    must_close: bool,
}

/// A server has nothing to say between requests, except by closing.
pub(crate) fn is_idle(socket: &mut Box<dyn Socket>) -> bool {
    Pin::new(socket).poll_read(&mut Context::from_waker(Waker::noop()), &mut ReadBuf::new(&mut [0])).is_pending()
}

impl Http1 {
    /// The response may begin while the request is still leaving, as a refusal of a long prompt does.
    pub async fn post(socket: Box<dyn Socket>, request: Request<Payload>, to_proxy: bool) -> AnyResult<Response<Self>> {
        let (mut call, unsent) = with_head(request, to_proxy)?;
        let mut this =
            Self { socket, unsent: Some(unsent), unparsed: Vec::new(), is_behind: true, body: None, must_close: false };
        let response = loop {
            let (used, response) = call.try_response(&this.unparsed, false)?;
            this.unparsed.drain(..used);
            match response {
                Some(response) => break response,
                None if used > 0 => {}
                None => poll_fn(|context| this.poll_head(context)).await?,
            }
        };
        match call.proceed() {
            Some(RecvResponseResult::RecvBody(call)) => this.body = Some(call),
            Some(RecvResponseResult::Cleanup(call)) => this.must_close |= call.must_close_connection(),
            _ => this.must_close = true,
        }
        Ok(response.map(|()| this))
    }

    fn poll_head(&mut self, context: &mut Context) -> Poll<AnyResult<()>> {
        ROOM.with_borrow_mut(|[room, _]| match ready!(self.poll_receive(context, room))? {
            [] => Poll::Ready(Err("the connection closed before a response".into())),
            bytes => Poll::Ready(self.keep(bytes)),
        })
    }

    /// Gives `take` the body's next bytes. False at its end.
    pub fn poll_body(&mut self, context: &mut Context, take: &mut impl FnMut(&[u8])) -> Poll<AnyResult<bool>> {
        ROOM.with_borrow_mut(|[room, plain]| {
            while self.body.is_some() {
                let mut bytes: &[u8] = &[];
                if !std::mem::take(&mut self.is_behind) {
                    bytes = ready!(self.poll_receive(context, room))?;
                    if bytes.is_empty() {
                        self.must_close = true;
                        let is_whole = self.body.take().is_some_and(|it| it.can_proceed() || it.is_ended_chunked());
                        return Poll::Ready(if is_whole { Ok(false) } else { Err("the connection closed".into()) });
                    }
                }
                let length = self.unframe(bytes, plain)?;
                if length > 0 {
                    take(&plain[..length]);
                    return Poll::Ready(Ok(true));
                }
            }
            Poll::Ready(Ok(false))
        })
    }

    /// The socket, if the body has ended and another request may follow.
    pub fn into_idle(self) -> Option<Box<dyn Socket>> {
        let is_done = self.body.is_none() && self.unsent.is_none() && self.unparsed.is_empty();
        (is_done && !self.must_close).then_some(self.socket)
    }

    fn unframe(&mut self, bytes: &[u8], plain: &mut [u8]) -> AnyResult<usize> {
        let mut joined = std::mem::take(&mut self.unparsed);
        if !joined.is_empty() {
            joined.extend_from_slice(bytes);
        }
        let bytes = if joined.is_empty() { bytes } else { &joined };
        let Some(call) = &mut self.body else { return Ok(0) };
        let (used, length) = call.read(bytes, plain)?;
        let has_ended = call.can_proceed() && call.body_mode() != ureq_proto::BodyMode::CloseDelimited;
        if has_ended {
            let next = self.body.take().and_then(|call| call.proceed());
            self.must_close |= !matches!(next, Some(RecvBodyResult::Cleanup(call)) if !call.must_close_connection());
        }
        self.keep(&bytes[used..])?;
        Ok(length)
    }

    fn keep(&mut self, bytes: &[u8]) -> AnyResult<()> {
        self.unparsed.extend_from_slice(bytes);
        if self.unparsed.len() > LONGEST_HEAD { Err(ureq_proto::Error::HttpParseTooManyHeaders.into()) } else { Ok(()) }
    }

    fn poll_receive<'a>(&mut self, context: &mut Context, room: &'a mut [u8]) -> Poll<io::Result<&'a [u8]>> {
        // A write fails when the server has closed, and what it said first is the better error.
        if let Some(Poll::Ready(sent)) = self.unsent.as_mut().map(|it| poll_send(&mut self.socket, it, context)) {
            (self.unsent, self.must_close) = (None, self.must_close || sent.is_err());
        }
        let mut buffer = ReadBuf::new(room);
        ready!(Pin::new(&mut self.socket).poll_read(context, &mut buffer))?;
        let length = buffer.filled().len();
        Poll::Ready(Ok(&room[..length]))
    }
}

fn poll_send(socket: &mut Box<dyn Socket>, unsent: &mut Payload, context: &mut Context) -> Poll<io::Result<()>> {
    while unsent.has_remaining() {
        let slices: Vec<IoSlice> = unsent.pieces().take(PIECES_A_WRITE).map(|piece| IoSlice::new(piece)).collect();
        match ready!(Pin::new(&mut *socket).poll_write_vectored(context, &slices))? {
            0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
            written => unsent.advance(written),
        }
    }
    Pin::new(socket).poll_flush(context)
}

/// All that is to be written, and the parser of the answer.
fn with_head(request: Request<Payload>, to_proxy: bool) -> AnyResult<(Call<RecvResponse>, Payload)> {
    let (mut head, body) = request.into_parts();
    head.headers.insert(CONTENT_LENGTH, body.remaining().into());
    head.headers.remove(TRANSFER_ENCODING);
    // The body never waits for leave, which would be timed too.
    head.headers.remove(EXPECT);
    let mut call = Call::new(Request::from_parts(head, ()))?;
    call.absolute_form(to_proxy);
    let mut call = call.proceed();
    let head = ROOM.with_borrow_mut(|[_, room]| call.write(room).map(|length| room[..length].to_vec()))?;
    let Some(SendRequestResult::SendBody(mut call)) = call.proceed()? else {
        return Err("the provider's headers are too long".into());
    };
    call.consume_direct_write(body.remaining())?;
    Ok((call.proceed().ok_or("the body has no length")?, body.after(head.into())))
}
