#![allow(unsafe_code, reason = "reads the kernel's stamp straight into an uninitialised buffer, with no allocation")]

#[path = "portable.rs"]
#[expect(dead_code, reason = "only its read is wanted here")]
mod portable;

use std::{
    io::{self, ErrorKind::WouldBlock},
    os::fd::AsRawFd,
    sync::LazyLock,
    task::{Context, Poll, ready},
    time::{Duration, Instant, SystemTime},
};
use tokio::{
    io::{Interest, ReadBuf},
    net::TcpStream,
};

/// Without stamps, Linux reads as macOS and Windows do.
static WANTS_STAMPS: LazyLock<bool> = LazyLock::new(|| std::env::var("TOKENPACE_KERNEL_STAMPS").as_deref() != Ok("0"));

/// The one control message that `SO_TIMESTAMPNS` adds.
#[repr(C)]
struct Control {
    header: libc::cmsghdr,
    time: libc::timespec,
}

/// A listener hands this on, so that bytes which come before their connection is accepted are stamped too.
pub fn stamp_arrivals(socket: &impl AsRawFd) {
    set(socket, libc::SOL_SOCKET, libc::SO_TIMESTAMPNS, (*WANTS_STAMPS).into());
}

/// A write then takes little more than the peer can, so a long prompt is not copied whole into the kernel.
pub fn keep_little_unsent(socket: &impl AsRawFd) {
    set(socket, libc::IPPROTO_TCP, libc::TCP_NOTSENT_LOWAT, 128 << 10);
}

/// Whenever the table of open files must grow, the thread stops for tens of milliseconds. It never shrinks.
pub fn make_room_for(files: u64) {
    if let Ok((pipe, _)) = io::pipe() {
        // SAFETY: the copy is ours alone, and closing the -1 of a failure does nothing.
        unsafe { libc::close(libc::fcntl(pipe.as_raw_fd(), libc::F_DUPFD_CLOEXEC, files as libc::c_int)) };
    }
}

fn set(socket: &impl AsRawFd, level: libc::c_int, option: libc::c_int, value: libc::c_int) {
    // SAFETY: the pointer is to as many readable bytes as are stated.
    unsafe { libc::setsockopt(socket.as_raw_fd(), level, option, (&raw const value).cast(), size_of_val(&value) as _) };
}

pub fn poll_read(stream: &mut TcpStream, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<Instant>> {
    if !*WANTS_STAMPS {
        return portable::poll_read(stream, context, buffer);
    }
    loop {
        ready!(stream.poll_read_ready(context))?;
        let mut arrival = None;
        let outcome = stream.try_io(Interest::READABLE, || {
            arrival = Some(receive(stream, buffer)?);
            // A read that leaves room has drained the socket. Saying so saves a second, empty one.
            if buffer.remaining() > 0 { Err(WouldBlock.into()) } else { Ok(()) }
        });
        match (arrival, outcome) {
            (Some(at), _) => return Poll::Ready(Ok(at)),
            (None, Err(error)) if error.kind() != WouldBlock => return Poll::Ready(Err(error)),
            (None, _) => {}
        }
    }
}

fn receive(stream: &TcpStream, buffer: &mut ReadBuf) -> io::Result<Instant> {
    // SAFETY: both are plain C structs, for which all zeroes is a valid value.
    let (mut message, mut control): (libc::msghdr, Control) = unsafe { std::mem::zeroed() };
    // SAFETY: the kernel only writes to it, so nothing is de-initialised.
    let room = unsafe { buffer.unfilled_mut() };
    let mut room = libc::iovec { iov_base: room.as_mut_ptr().cast(), iov_len: room.len() };
    (message.msg_iov, message.msg_iovlen) = (&raw mut room, 1);
    (message.msg_control, message.msg_controllen) = ((&raw mut control).cast(), size_of::<Control>() as _);
    // SAFETY: both buffers have the given sizes and outlive the call.
    let length = unsafe { libc::recvmsg(stream.as_raw_fd(), &mut message, 0) };
    let length = usize::try_from(length).map_err(|_| io::Error::last_os_error())?;
    // SAFETY: the kernel has written that many bytes.
    unsafe { buffer.assume_init(length) };
    buffer.advance(length);

    // The stamp is on the wall clock, so only its age is used.
    let stamp = SystemTime::UNIX_EPOCH + Duration::new(control.time.tv_sec as u64, control.time.tv_nsec as u32);
    let age = stamp.elapsed().ok().filter(|_| control.header.cmsg_type == libc::SCM_TIMESTAMPNS);
    let now = Instant::now();
    Ok(age.and_then(|age| now.checked_sub(age)).unwrap_or(now))
}
