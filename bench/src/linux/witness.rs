//! A chat server that shares no code with Tokenpace, reads no prompt, and knows each request's true times.

use super::{Result, stamps, trial::Trial};
use nix::sys::epoll::{Epoll, EpollCreateFlags, EpollEvent, EpollFlags};
use nix::sys::socket::{Backlog, listen};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

const LISTENER: usize = u32::MAX as usize;
/// A read has the time of its last byte, so the first one of a request is kept short.
const FIRST_READ: usize = 2048;
const FIRST_TOKEN: Duration = Duration::from_millis(200);
const OPENING: &str = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n";
const MODELS: &str = r#"{"object":"list","data":[{"id":"known","object":"model"}]}"#;

/// Milliseconds from the arrival of a request's first byte.
#[derive(Clone, Copy, Default)]
pub struct Truth {
    pub upload_ms: Option<f64>,
    pub ttft_ms: f64,
    pub latency_ms: f64,
}

pub struct Witness {
    pub port: u16,
    running: Arc<()>,
    thread: JoinHandle<std::io::Result<Vec<Truth>>>,
}

struct Client {
    socket: TcpStream,
    head: Vec<u8>,
    /// `None` until the head is whole.
    body_left: Option<usize>,
    arrived: SystemTime,
    number: usize,
    tokens_sent: usize,
}

struct Server {
    trial: Trial,
    clients: Vec<Option<Client>>,
    due: BinaryHeap<Reverse<(SystemTime, usize)>>,
    truths: Vec<Truth>,
    room: Vec<u8>,
}

impl Witness {
    pub fn start(trial: Trial) -> Result<Self> {
        let (listener, epoll) = (TcpListener::bind("127.0.0.1:0")?, Epoll::new(EpollCreateFlags::EPOLL_CLOEXEC)?);
        listen(&listener, Backlog::MAXCONN)?;
        listener.set_nonblocking(true)?;
        stamps::watch(&epoll, &listener, LISTENER, EpollFlags::empty())?;
        let (port, running) = (listener.local_addr()?.port(), Arc::new(()));
        let server =
            Server { trial, clients: Vec::new(), due: BinaryHeap::new(), truths: Vec::new(), room: vec![0; 1 << 18] };
        let wanted = Arc::downgrade(&running);
        Ok(Self { port, running, thread: std::thread::spawn(move || server.serve(&listener, &epoll, &wanted)) })
    }

    /// By the request's number, which is its reply's first word, and its `prompt_tokens` less [`Trial::longest_prompt`].
    pub fn stop(self) -> Result<Vec<Truth>> {
        drop(self.running);
        Ok(self.thread.join().map_err(|_| "the server panicked")??)
    }
}

impl Server {
    fn serve(mut self, listener: &TcpListener, epoll: &Epoll, wanted: &Weak<()>) -> std::io::Result<Vec<Truth>> {
        let mut events = [EpollEvent::empty(); 16];
        while wanted.strong_count() > 0 {
            let now = SystemTime::now();
            while let Some(Reverse((due, key))) = self.due.peek().copied().filter(|next| next.0.0 <= now) {
                self.due.pop();
                self.write_token(key, due);
            }
            let is_behind = self.due.peek().is_some_and(|next| next.0.0 + Duration::from_millis(1) < SystemTime::now());
            let ready = epoll.wait(&mut events, u8::from(!is_behind)).unwrap_or(0);
            for key in events[..ready].iter().map(|event| event.data() as usize) {
                if key != LISTENER && self.read(key).is_err() {
                    self.clients[key] = None;
                }
                while key == LISTENER
                    && let Ok((socket, _)) = listener.accept()
                {
                    socket.set_nodelay(true)?;
                    stamps::watch(epoll, &socket, self.clients.len(), EpollFlags::empty())?;
                    let client =
                        Client { socket, head: Vec::new(), body_left: None, arrived: now, number: 0, tokens_sent: 0 };
                    self.clients.push(Some(client));
                }
            }
        }
        Ok(self.truths)
    }

    fn read(&mut self, key: usize) -> Result<()> {
        let client = self.clients[key].as_mut().ok_or("closed")?;
        let room = if client.body_left.is_none() { &mut self.room[..FIRST_READ] } else { &mut self.room };
        let (length, Some(stamp)) = stamps::read(&client.socket, room)? else { return Err("closed".into()) };
        let body_left = match client.body_left {
            Some(left) => left.saturating_sub(length),
            None => {
                if client.head.is_empty() {
                    client.arrived = stamp;
                }
                client.head.extend_from_slice(&room[..length]);
                let Some(end) = client.head.windows(4).position(|bytes| bytes == b"\r\n\r\n") else { return Ok(()) };
                let head = String::from_utf8_lossy(&client.head[..end]).to_lowercase();
                let stated = head.lines().find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok());
                stated.unwrap_or(0_usize).saturating_sub(client.head.len() - end - 4)
            }
        };
        client.body_left = Some(body_left).filter(|left| *left > 0);
        if body_left > 0 {
            return Ok(());
        }
        let head = std::mem::take(&mut client.head);
        let path = String::from_utf8_lossy(head.split(|byte| *byte == b' ').nth(1).unwrap_or_default());
        if !path.ends_with("/chat/completions") {
            let status = if path.ends_with("/models") || path == "/health" { "200 OK" } else { "404 Not Found" };
            let reply = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{MODELS}", MODELS.len());
            return Ok(client.socket.write_all(reply.as_bytes())?);
        }
        (client.number, client.tokens_sent) = (self.truths.len(), 0);
        self.truths.push(Truth { upload_ms: Some(client.ms_until(stamp)), ..Truth::default() });
        self.due.push(Reverse((stamp + FIRST_TOKEN, key)));
        Ok(client.socket.write_all(OPENING.as_bytes())?)
    }

    fn write_token(&mut self, key: usize, due: SystemTime) {
        let Some(client) = &mut self.clients[key] else { return };
        let (number, tokens) = (client.number, self.trial.tokens);
        client.tokens_sent += 1;
        // Some peers take an early role event for the first token, and it is their timing that is compared here.
        let mut bytes = match client.tokens_sent {
            1 => choice(number, &format!(r#"{{"role":"assistant","content":"{number}"}}"#), "null"),
            _ => choice(number, r#"{"content":" meadow"}"#, "null"),
        };
        if client.tokens_sent == tokens {
            let input = self.trial.longest_prompt() + number;
            let usage = format!(
                r#""choices":[],"usage":{{"prompt_tokens":{input},"completion_tokens":{tokens},"total_tokens":{}}}"#,
                input + tokens
            );
            bytes +=
                &[&choice(number, "{}", r#""stop""#), &event(number, &usage), &data("[DONE]"), "0\r\n\r\n"].concat();
        } else {
            self.due.push(Reverse((due + Duration::from_secs_f64(self.trial.interval_ms / 1e3), key)));
        }
        let truth = &mut self.truths[number];
        truth.latency_ms = client.ms_until(SystemTime::now());
        client.socket.write_all(bytes.as_bytes()).ok();
        if client.tokens_sent == 1 {
            truth.ttft_ms = truth.latency_ms;
        }
    }
}

impl Client {
    fn ms_until(&self, time: SystemTime) -> f64 {
        time.duration_since(self.arrived).unwrap_or_default().as_secs_f64() * 1e3
    }
}

fn choice(number: usize, delta: &str, finish: &str) -> String {
    event(number, &format!(r#""choices":[{{"index":0,"delta":{delta},"logprobs":null,"finish_reason":{finish}}}]"#))
}

fn event(number: usize, fields: &str) -> String {
    data(&format!(
        r#"{{"id":"chatcmpl-{number:032x}","object":"chat.completion.chunk","created":1800000000,"model":"known",{fields}}}"#
    ))
}

fn data(text: &str) -> String {
    format!("{:x}\r\ndata: {text}\n\n\r\n", text.len() + 8)
}
