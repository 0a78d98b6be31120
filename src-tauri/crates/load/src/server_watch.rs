//! Reads the server's metrics while a level runs, away from the thread that stamps arrivals.

use crate::{Reading, ServerLoad};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokenpace_core::{Access, block_on};
use tokenpace_measure::{CancellationToken, Endpoint};
use tokio::time::{sleep, timeout};

/// An idle server answers at once. llama.cpp at work answers only between two batches, however long they take.
const PATIENCE: Duration = Duration::from_secs(3);
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A short level still gets several readings, and a long one is hardly disturbed.
const PAUSES_SO_FAR: u32 = 8;

#[derive(Clone)]
pub(crate) struct ServerWatch {
    endpoint: Arc<Endpoint>,
    model: String,
    stop: CancellationToken,
}

impl ServerWatch {
    /// `None` for a server without metrics of this model, which is not asked again. A vendor is not asked at all.
    pub async fn find(access: &Access, model: &str, stop: &CancellationToken) -> Option<Self> {
        if access.provider.is_hosted() {
            return None;
        }
        let watch = Self { endpoint: access.endpoint.clone(), model: model.into(), stop: stop.clone() };
        watch.at_rest().await.map(|_| watch)
    }

    pub async fn during<T>(&self, level: impl Future<Output = T>) -> (T, Option<ServerLoad>) {
        let (before, ended, watch) = (self.at_rest().await, CancellationToken::new(), self.clone());
        let end_of_level = ended.clone().drop_guard();
        let reading = tokio::task::spawn_blocking(move || {
            let mut readings = Vec::new();
            block_on(async { Ok(ended.run_until_cancelled(watch.keep_reading(&mut readings)).await) }).ok();
            readings
        });
        let outcome = level.await;
        drop(end_of_level);
        let readings = reading.await.unwrap_or_default();
        (outcome, ServerLoad::of(&readings, before.zip(self.at_rest().await)))
    }

    async fn keep_reading(&self, readings: &mut Vec<Reading>) {
        let began = Instant::now();
        loop {
            sleep((began.elapsed() / PAUSES_SO_FAR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
            readings.extend(self.read().await);
        }
    }

    /// Between levels, when nothing is being timed.
    async fn at_rest(&self) -> Option<Reading> {
        self.stop.run_until_cancelled(timeout(PATIENCE, self.read())).await?.ok()?
    }

    async fn read(&self) -> Option<Reading> {
        Reading::of(&self.endpoint.metrics_page(&self.model).await?, &self.model)
    }
}
