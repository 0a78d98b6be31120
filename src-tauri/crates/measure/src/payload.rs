//! A request's body as pieces, so that shared text goes from its one copy to the socket.

use crate::{Part, Request, SharedText, Turn};
use bytes::{Buf, Bytes};
use http_body::{Body, Frame, SizeHint};
use serde_json::Value;
use std::{
    collections::VecDeque,
    convert::Infallible,
    pin::Pin,
    sync::LazyLock,
    task::{Context, Poll},
};

/// Stands on both sides of a shared text's number. It is random, so that no prompt or reply holds it.
static MARK: LazyLock<String> = LazyLock::new(|| format!("<{:032x}>", fastrand::u128(..)));

#[derive(Clone)]
pub(crate) struct Payload(VecDeque<Bytes>);

impl Payload {
    /// `write` gets the request with a stand-in for each shared text, so protocols know nothing of sharing.
    pub fn of(request: &Request, write: impl FnOnce(&Request) -> Value) -> Self {
        if request.shared_system.is_none() && !request.turns.iter().flat_map(|turn| &turn.parts).any(is_shared) {
            return Self([write(request).to_string().into()].into());
        }
        let (mut outline, mut shared) = (request.clone(), Vec::new());
        if let Some(text) = outline.shared_system.take() {
            outline.system.get_or_insert_default().push_str(&mark(text, &mut shared));
        }
        outline.turns.iter_mut().for_each(|turn| stand_in(turn, &mut shared));
        let json = write(&outline).to_string();
        let piece = |(at, piece): (usize, &str)| match piece.parse().ok().and_then(|it: usize| shared.get(it)) {
            Some(text) if at % 2 == 1 => text.escaped.clone(),
            _ => Bytes::copy_from_slice(piece.as_bytes()),
        };
        Self(json.split(&*MARK).enumerate().map(piece).filter(|piece| !piece.is_empty()).collect())
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Bytes> {
        self.0.iter()
    }

    pub fn last_piece(&mut self) -> Option<&mut Bytes> {
        self.0.back_mut()
    }

    pub fn after(mut self, head: Bytes) -> Self {
        self.0.push_front(head);
        self
    }
}

impl Buf for Payload {
    fn remaining(&self) -> usize {
        self.pieces().map(Bytes::len).sum()
    }

    fn chunk(&self) -> &[u8] {
        self.0.front().map_or(&[], |piece| piece)
    }

    fn advance(&mut self, mut bytes: usize) {
        while let Some(piece) = self.0.front_mut() {
            if bytes < piece.len() {
                return piece.advance(bytes);
            }
            bytes -= piece.len();
            self.0.pop_front();
        }
    }
}

fn is_shared(part: &Part) -> bool {
    matches!(part, Part::Shared(_))
}

fn mark(text: SharedText, shared: &mut Vec<SharedText>) -> String {
    shared.push(text);
    format!("{0}{1}{0}", *MARK, shared.len() - 1)
}

fn stand_in(turn: &mut Turn, shared: &mut Vec<SharedText>) {
    if !turn.parts.iter().any(is_shared) {
        return;
    }
    for part in std::mem::take(&mut turn.parts) {
        let part = match part {
            Part::Shared(text) if text.escaped.is_empty() => continue,
            Part::Shared(text) => match turn.parts.last_mut() {
                Some(Part::ToolResult(result)) => {
                    result.content.push_str(&mark(text, shared));
                    continue;
                }
                _ => Part::Text(mark(text, shared)),
            },
            part => part,
        };
        match (turn.parts.last_mut(), part) {
            (Some(Part::Text(before)), Part::Text(text)) => before.push_str(&text),
            (_, part) => turn.parts.push(part),
        }
    }
}

impl Body for Payload {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        Poll::Ready(self.0.pop_front().map(|piece| Ok(Frame::data(piece))))
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.remaining() as u64)
    }
}
