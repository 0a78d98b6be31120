//! The least that a client can do and still read each token as it comes: it waits, reads, and parses nothing.

use super::{Result, stamps};
use nix::sys::epoll::{Epoll, EpollCreateFlags, EpollEvent, EpollFlags, EpollTimeout};
use std::{io::Write, net::TcpStream, time::Duration};

/// The first argument that makes this program that client.
pub const FLOOR: &str = "--floor";
/// As long as a prompt of 128 tokens.
const BODY_BYTES: usize = 800;

/// Takes the port, the streams and the requests.
pub fn run(arguments: &[String]) -> Result<()> {
    let (port, streams, requests): (u16, usize, usize) =
        (arguments[0].parse()?, arguments[1].parse()?, arguments[2].parse()?);
    let request =
        format!("POST /v1/chat/completions HTTP/1.1\r\ncontent-length: {BODY_BYTES}\r\n\r\n{}", " ".repeat(BODY_BYTES));
    let (epoll, mut sockets) = (Epoll::new(EpollCreateFlags::empty())?, Vec::new());
    for key in 0..streams {
        let mut socket = TcpStream::connect(("127.0.0.1", port))?;
        socket.set_nodelay(true)?;
        stamps::watch(&epoll, &socket, key, EpollFlags::EPOLLET)?;
        socket.write_all(request.as_bytes())?;
        sockets.push(socket);
        std::thread::sleep(Duration::from_micros(100));
    }
    let (mut events, mut room, mut ended) = (vec![EpollEvent::empty(); streams], vec![0; 1 << 16], 0);
    while ended < requests {
        let ready = epoll.wait(&mut events, EpollTimeout::NONE)?;
        for mut socket in events[..ready].iter().map(|event| &sockets[event.data() as usize]) {
            let (length, _) = stamps::read(socket, &mut room).unwrap_or_default();
            if room[..length].ends_with(b"0\r\n\r\n") {
                ended += 1;
                if streams + ended <= requests {
                    socket.write_all(request.as_bytes())?;
                }
            }
        }
    }
    Ok(())
}
