//! Large bodies take turns. A thousand at once would each be slowed by the others, which would count as the
//! server's time, and would keep this thread from reading. The wait for a turn is before a request's clock starts.

use crate::payload::Payload;
use bytes::{Buf, Bytes};
use std::{sync::Arc, time::Duration};
use tokio::sync::{Semaphore, oneshot};

/// Writing more than this takes long enough to keep other streams waiting.
const LARGE_BODY: usize = 32 << 10;
const AT_ONCE: usize = 2;
/// A slow line, or a server that does not read, holds the others up no longer.
const LONGEST_TURN: Duration = Duration::from_millis(10);

thread_local! {
    static TURNS: Arc<Semaphore> = Arc::new(Semaphore::new(AT_ONCE));
}

/// Dropped when it has been written.
struct LastPiece {
    bytes: Bytes,
    _written: oneshot::Sender<()>,
}

impl AsRef<[u8]> for LastPiece {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub(crate) async fn wait_for_turn(body: &mut Payload) {
    if body.remaining() <= LARGE_BODY {
        return;
    }
    let turn = TURNS.with(Arc::clone).acquire_owned().await;
    // Whatever has arrived meanwhile is read first.
    tokio::task::yield_now().await;
    let (_written, written) = oneshot::channel();
    if let Some(last) = body.last_piece() {
        *last = Bytes::from_owner(LastPiece { bytes: last.clone(), _written });
    }
    tokio::spawn(async move {
        tokio::time::timeout(LONGEST_TURN, written).await.ok();
        drop(turn);
    });
}
