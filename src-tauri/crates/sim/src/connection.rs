//! Stamps requests and tokens at the socket, so that a busy simulator's own delays are not blamed on the client.

use crate::{Record, lock};
use std::{
    sync::{Arc, Mutex},
    time::Instant,
};
use tokenpace_socket::Observer;

/// What a socket shares with the requests on it.
pub(crate) struct Connection {
    pub number: u64,
    last_arrival: Mutex<Instant>,
    unwritten: Mutex<Vec<(Arc<Mutex<Record>>, usize)>>,
}

impl Connection {
    pub fn new(number: u64) -> Arc<Self> {
        Arc::new(Self { number, last_arrival: Mutex::new(Instant::now()), unwritten: Mutex::default() })
    }

    pub fn last_arrival(&self) -> Instant {
        *lock(&self.last_arrival)
    }

    /// These tokens go into the record with the time of the next write.
    pub fn will_write(&self, record: Arc<Mutex<Record>>, tokens: usize) {
        lock(&self.unwritten).push((record, tokens));
    }
}

impl Observer for Connection {
    fn arrived(&self, at: Instant) {
        *lock(&self.last_arrival) = at;
    }

    fn writing(&self) {
        let now = Instant::now();
        for (record, tokens) in lock(&self.unwritten).drain(..) {
            let mut record = lock(&record);
            record.first_token.get_or_insert(now);
            record.last_token = Some(now);
            record.tokens += tokens;
        }
    }
}
