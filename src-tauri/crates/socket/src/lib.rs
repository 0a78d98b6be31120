//! A TCP stream that tells when its bytes arrived and left, however late the program gets round to them.
//! Linux says when bytes reached the kernel; elsewhere they arrive when they are read.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;

pub use platform::{make_room_for, stamp_arrivals};

use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Instant,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

pub trait Observer {
    /// The last of the bytes just read arrived at this time.
    fn arrived(&self, at: Instant);
    /// A write is about to be made.
    fn writing(&self);
}

pub struct Stamped<O> {
    stream: TcpStream,
    observer: Arc<O>,
}

impl<O> Stamped<O> {
    pub fn new(stream: TcpStream, observer: Arc<O>) -> Self {
        stamp_arrivals(&stream);
        platform::keep_little_unsent(&stream);
        stream.set_nodelay(true).ok();
        Self { stream, observer }
    }
}

impl<O: Observer> AsyncRead for Stamped<O> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let at = ready!(platform::poll_read(&mut self.stream, context, buffer))?;
        self.observer.arrived(at);
        Poll::Ready(Ok(()))
    }
}

impl<O: Observer> AsyncWrite for Stamped<O> {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.observer.writing();
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
