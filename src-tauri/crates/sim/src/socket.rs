//! Stamps requests and tokens at the socket, so that a busy simulator's own delays are not blamed on the client.

use crate::{Record, arrival, lock};
use std::{
    io,
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll, ready},
    time::Instant,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

/// What a socket shares with the requests on it.
pub(crate) struct Connection {
    pub number: u64,
    last_arrival: Mutex<Instant>,
    unwritten: Mutex<Vec<(Arc<Mutex<Record>>, usize)>>,
}

impl Connection {
    pub fn last_arrival(&self) -> Instant {
        *lock(&self.last_arrival)
    }

    /// These tokens go into the record with the time of the next write.
    pub fn will_write(&self, record: Arc<Mutex<Record>>, tokens: usize) {
        lock(&self.unwritten).push((record, tokens));
    }

    fn writing(&self) {
        let now = Instant::now();
        for (record, tokens) in lock(&self.unwritten).drain(..) {
            let mut record = lock(&record);
            record.first_token.get_or_insert(now);
            record.last_token = Some(now);
            record.tokens += tokens;
        }
    }
}

pub(crate) struct Socket {
    stream: TcpStream,
    pub connection: Arc<Connection>,
}

impl Socket {
    pub fn new(stream: TcpStream, number: u64) -> Self {
        stream.set_nodelay(true).ok();
        let connection = Connection { number, last_arrival: Mutex::new(Instant::now()), unwritten: Mutex::default() };
        Self { stream, connection: Arc::new(connection) }
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let socket = self.get_mut();
        *lock(&socket.connection.last_arrival) = ready!(arrival::poll_read(&mut socket.stream, context, buffer))?;
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.connection.writing();
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
