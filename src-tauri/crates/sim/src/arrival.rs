//! When bytes reached this computer. Linux says so; elsewhere it is when they were read.

use std::{
    io,
    task::{Context, Poll},
    time::Instant,
};
use tokio::{
    io::ReadBuf,
    net::{TcpSocket, TcpStream},
};

pub(crate) use platform::{enable, poll_read};

#[cfg(target_os = "linux")]
mod platform {
    use super::*;
    use std::{
        os::fd::AsRawFd,
        task::ready,
        time::{Duration, SystemTime},
    };

    /// The one control message that `SO_TIMESTAMPNS` adds.
    #[repr(C)]
    struct Control {
        header: libc::cmsghdr,
        time: libc::timespec,
    }

    /// Accepted sockets inherit this, so a request that was sent before it was accepted has a stamp too.
    pub fn enable(listener: &TcpSocket) {
        let on: libc::c_int = 1;
        let (value, size) = ((&raw const on).cast(), size_of_val(&on) as _);
        // SAFETY: `value` points at `size` readable bytes.
        unsafe { libc::setsockopt(listener.as_raw_fd(), libc::SOL_SOCKET, libc::SO_TIMESTAMPNS, value, size) };
    }

    pub fn poll_read(stream: &mut TcpStream, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<Instant>> {
        loop {
            ready!(stream.poll_read_ready(context))?;
            match stream.try_io(tokio::io::Interest::READABLE, || receive(stream, buffer)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                result => return Poll::Ready(result),
            }
        }
    }

    fn receive(stream: &TcpStream, buffer: &mut ReadBuf) -> io::Result<Instant> {
        // SAFETY: both are plain C structs, for which all zeroes is a valid value.
        let (mut message, mut control): (libc::msghdr, Control) = unsafe { std::mem::zeroed() };
        let mut space = io::IoSliceMut::new(buffer.initialize_unfilled());
        (message.msg_iov, message.msg_iovlen) = ((&raw mut space).cast(), 1);
        (message.msg_control, message.msg_controllen) = ((&raw mut control).cast(), size_of::<Control>() as _);
        // SAFETY: `IoSliceMut` has the layout of `iovec`, and both buffers outlive the call.
        let length = unsafe { libc::recvmsg(stream.as_raw_fd(), &mut message, 0) };
        buffer.advance(usize::try_from(length).map_err(|_| io::Error::last_os_error())?);

        let stamp = SystemTime::UNIX_EPOCH + Duration::new(control.time.tv_sec as u64, control.time.tv_nsec as u32);
        let waited = stamp.elapsed().ok().filter(|_| control.header.cmsg_type == libc::SCM_TIMESTAMPNS);
        let now = Instant::now();
        Ok(waited.and_then(|waited| now.checked_sub(waited)).unwrap_or(now))
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use super::*;
    use tokio::io::AsyncRead;

    pub fn enable(_listener: &TcpSocket) {}

    pub fn poll_read(stream: &mut TcpStream, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<Instant>> {
        std::pin::Pin::new(stream).poll_read(context, buffer).map_ok(|()| Instant::now())
    }
}
