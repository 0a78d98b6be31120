//! Cuts a body into events, however its bytes are split.
//!
//! Servers mix server-sent events, JSON lines and bare multi-line JSON (Gemini's errors) in one body, and some
//! leave out the blank line, so a strict parser of any one form drops events or stamps them late.
//! Behind a proxy that drops its query, Gemini streams one JSON array instead.

use std::mem;

pub const LARGEST_EVENT: usize = 8 << 20;

pub(crate) trait Reader {
    /// Takes an event's text. False where it is the start of a JSON value that goes on in the next line.
    fn event(&mut self, data: &str, is_server_sent: bool) -> bool;
    /// An event that ended before its JSON did.
    fn broken_event(&mut self);
    /// The text of an event that the framing itself labels as an error.
    fn error_event(&mut self, data: &str);
}

#[derive(Default)]
pub(crate) struct Framer {
    partial_line: Vec<u8>,
    partial_event: String,
    event_is_server_sent: bool,
    event_is_error: bool,
    after_carriage_return: bool,
    has_begun: bool,
    array: Option<Array>,
}

impl Framer {
    /// False once an event is past the limit.
    pub fn push(&mut self, mut bytes: &[u8], reader: &mut impl Reader) -> bool {
        if !self.has_begun
            && let Some(first) = bytes.trim_ascii_start().first()
        {
            (self.has_begun, self.array) = (true, (*first == b'[').then(Array::default));
        }
        if let Some(array) = &mut self.array {
            return bytes.iter().all(|byte| array.push(*byte, reader));
        }
        while let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) {
            let ends_crlf = self.after_carriage_return && end == 0 && bytes[0] == b'\n';
            self.after_carriage_return = bytes[end] == b'\r';
            if !self.fits(end) {
                return false;
            } else if !self.partial_line.is_empty() {
                let mut line = mem::take(&mut self.partial_line);
                line.extend_from_slice(&bytes[..end]);
                self.line(&line, reader);
            } else if !ends_crlf {
                self.line(&bytes[..end], reader);
            }
            bytes = &bytes[end + 1..];
        }
        self.after_carriage_return &= bytes.is_empty();
        self.partial_line.extend_from_slice(bytes);
        self.fits(0)
    }

    /// Reads what is left when the body ends. An unfinished event is dropped: the stream was cut.
    pub fn finish(&mut self, reader: &mut impl Reader) {
        let line = mem::take(&mut self.partial_line);
        if !line.is_empty() {
            self.line(&line, reader);
        }
        self.flush(reader);
    }

    fn fits(&self, more: usize) -> bool {
        self.partial_line.len() + self.partial_event.len() + more <= LARGEST_EVENT
    }

    fn line(&mut self, line: &[u8], reader: &mut impl Reader) {
        // Checking is many times quicker than converting.
        let line = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
        let line = line.trim_start_matches('\u{feff}').trim();
        let (data, is_server_sent) = line.strip_prefix("data:").map_or((line, false), |data| (data.trim_start(), true));
        if line.is_empty() {
            if self.event_is_server_sent && !self.flush(reader) {
                reader.broken_event();
            }
            self.event_is_error = false;
        } else if self.partial_event.is_empty() {
            if let Some(name) = line.strip_prefix("event:") {
                self.event_is_error = name.trim_start() == "error";
            } else if let Some(error) = line.strip_prefix("error: ").filter(|error| error.starts_with("{\"")) {
                // Older llama.cpp builds put `error:` in the place of `data:`.
                reader.error_event(error);
            } else if (is_server_sent || data.starts_with('{')) && !self.pass_on(data, is_server_sent, reader) {
                self.partial_event.push_str(data);
                self.event_is_server_sent = is_server_sent;
            }
        } else if is_server_sent == self.event_is_server_sent {
            self.partial_event.push('\n');
            self.partial_event.push_str(data);
        }
    }

    fn flush(&mut self, reader: &mut impl Reader) -> bool {
        let event = mem::take(&mut self.partial_event);
        event.is_empty() || self.pass_on(&event, self.event_is_server_sent, reader)
    }

    fn pass_on(&self, data: &str, is_server_sent: bool, reader: &mut impl Reader) -> bool {
        let is_whole = reader.event(data, is_server_sent);
        if is_whole && self.event_is_error {
            reader.error_event(data);
        }
        is_whole
    }
}

/// The objects of a JSON array, each an event from the moment that its last brace arrives.
#[derive(Default)]
struct Array {
    object: Vec<u8>,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Array {
    /// False once an object is past the limit.
    fn push(&mut self, byte: u8, reader: &mut impl Reader) -> bool {
        match byte {
            _ if self.depth == 0 && byte != b'{' => return true,
            _ if mem::take(&mut self.escaped) => {}
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.escaped = byte == b'\\',
            b'{' => self.depth += 1,
            b'}' => self.depth -= 1,
            _ => {}
        }
        self.object.push(byte);
        if self.depth == 0 {
            reader.event(&String::from_utf8_lossy(&mem::take(&mut self.object)), false);
        }
        self.object.len() <= LARGEST_EVENT
    }
}
