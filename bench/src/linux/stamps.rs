//! The bare system calls of a stamped read, written apart from Tokenpace's so that they can judge it.

use nix::sys::epoll::{Epoll, EpollEvent, EpollFlags};
use nix::sys::socket::{ControlMessageOwned, MsgFlags, recvmsg, setsockopt, sockopt};
use nix::sys::time::TimeSpec;
use std::io::IoSliceMut;
use std::net::TcpStream;
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, SystemTime};

pub fn watch(epoll: &Epoll, socket: &impl AsFd, key: usize, flags: EpollFlags) -> nix::Result<()> {
    setsockopt(socket, sockopt::ReceiveTimestampns, &true)?;
    epoll.add(socket, EpollEvent::new(EpollFlags::EPOLLIN | flags, key as u64))
}

/// How many bytes were read, and when the last of them reached the kernel.
pub fn read(socket: &TcpStream, room: &mut [u8]) -> nix::Result<(usize, Option<SystemTime>)> {
    let (mut room, mut control) = ([IoSliceMut::new(room)], [0; nix::sys::socket::cmsg_space::<TimeSpec>()]);
    let message = recvmsg::<()>(socket.as_raw_fd(), &mut room, Some(&mut control), MsgFlags::MSG_DONTWAIT)?;
    let stamp = message.cmsgs()?.find_map(|control| match control {
        ControlMessageOwned::ScmTimestampns(time) => Some(SystemTime::UNIX_EPOCH + Duration::from(time)),
        _ => None,
    });
    Ok((message.bytes, stamp))
}
