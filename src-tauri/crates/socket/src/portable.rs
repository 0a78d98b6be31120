use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
    time::Instant,
};
use tokio::{
    io::{AsyncRead, ReadBuf},
    net::TcpStream,
};

/// This system has no stamps to ask for.
pub fn stamp_arrivals<Socket>(_socket: &Socket) {}

pub fn keep_little_unsent<Socket>(_socket: &Socket) {}

pub fn make_room_for(_files: u64) {}

pub fn poll_read(stream: &mut TcpStream, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<Instant>> {
    Pin::new(stream).poll_read(context, buffer).map_ok(|()| Instant::now())
}
