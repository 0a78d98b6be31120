//! Sends one level's requests. It runs on the thread that stamps arrivals, so it does nothing else.

use crate::{
    agents::AgentStep,
    guard::{Guard, PricedBudget, bill},
    plan::Step,
    prefetch::prefetching,
    prompts::Prompts,
    starts::Starts,
    timed::LevelClock,
};
use futures_util::{StreamExt, stream};
use std::{
    pin::pin,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
        mpsc::Sender,
    },
    time::{Duration, Instant},
};
use tokenpace_agent::Script;
use tokenpace_core::{ModelRef, lock};
use tokenpace_measure::{Call, CancellationToken, Capture, Connection, Endpoint, Exchange, LagWatch, Quirks, Request};
use tokio::{sync::Semaphore, task::JoinSet, time::sleep_until};

/// The first requests of a level keep their text, timeline and wire; the rest keep their figures.
pub(crate) const DETAILED_REQUESTS: u32 = 20;
const OPENED_AT_ONCE: usize = 32;
const LAG_CHECK: Duration = Duration::from_millis(25);

/// Where a sweep's requests go.
pub(crate) struct Destination {
    pub endpoint: Arc<Endpoint>,
    pub model: ModelRef,
    pub quirks: Quirks,
    pub timeout: Duration,
    pub stop: CancellationToken,
    pub lag: LagWatch,
    pub budget: Option<PricedBudget>,
    /// What its streams work through, where they are agents.
    pub script: Option<Arc<Script>>,
}

pub(crate) struct Finished {
    pub index: u32,
    pub exchange: Exchange,
    pub queue_ms: f64,
    /// Since the level began.
    pub ended: Duration,
    /// The requests that were open when this one started, itself included.
    pub in_flight: u32,
    pub step: Option<AgentStep>,
}

pub(crate) enum Observation {
    Finished(Box<Finished>),
    Lag(Duration),
}

/// What the driver shares with the thread that collects its results.
pub(crate) struct Traffic {
    pub step: Step,
    pub prompts: Arc<Mutex<Prompts>>,
    pub guard: Mutex<Guard>,
    pub in_flight: AtomicU32,
    pub clock: Option<LevelClock>,
}

impl Traffic {
    pub fn new(step: Step, prompts: Arc<Mutex<Prompts>>) -> Arc<Self> {
        let guard = Mutex::new(Guard::new(if step.rate.is_some() { 1 } else { step.concurrency }));
        Arc::new(Self { step, prompts, guard, in_flight: 0.into(), clock: step.lasts.map(LevelClock::new) })
    }

    fn note_wait_for_money(&self) {
        let (open, fewest) = (self.in_flight.load(Relaxed), &mut lock(&self.guard).fewest_funded);
        *fewest = Some(fewest.unwrap_or(open).min(open));
    }
}

pub(crate) struct Driver {
    destination: Arc<Destination>,
    pub traffic: Arc<Traffic>,
    observations: Sender<Observation>,
    began: OnceLock<Instant>,
    next_index: AtomicU32,
}

pub(crate) async fn drive(
    destination: Arc<Destination>,
    traffic: Arc<Traffic>,
    starts: Starts,
    observations: Sender<Observation>,
) {
    let step = traffic.step;
    let driver = Arc::new(Driver {
        destination,
        traffic,
        observations,
        began: OnceLock::new(),
        next_index: step.concurrency.into(),
    });
    let sending = async {
        let replayed = lock(&driver.traffic.prompts).replay.as_ref().map(|replay| replay.times(step.level));
        match (replayed, step.rate) {
            (Some(times), _) => driver.at_times(times).await,
            (None, Some(rate)) => driver.at_times(starts.at_rate(rate, step.requests)).await,
            (None, None) => driver.in_streams(starts).await,
        }
    };
    tokio::select! {
        () = sending => {}
        () = driver.watch_lag() => {}
    }
}

impl Driver {
    async fn in_streams(self: &Arc<Self>, starts: Starts) {
        let Step { concurrency, requests, .. } = self.traffic.step;
        let connections = (0..concurrency).map(|_| Connection::new(&self.destination.endpoint)).collect::<Vec<_>>();
        if starts.connect_ahead {
            let opening = stream::iter(&connections).for_each_concurrent(OPENED_AT_ONCE, Connection::open);
            self.destination.stop.run_until_cancelled(opening).await;
        }
        let began = *self.began.get_or_init(Instant::now);
        self.traffic.clock.iter().for_each(|clock| clock.open(began));
        let mut streams = JoinSet::new();
        for (mut index, connection) in (0..).zip(connections) {
            if !starts.spread.is_zero() && !self.wait_until(began + starts.spread * index / concurrency).await {
                break;
            }
            let driver = self.clone();
            streams.spawn(async move {
                if let Some(script) = &driver.destination.script {
                    driver.work(script, &connection, index).await;
                    return connection;
                }
                while index < requests && driver.may_go_on() {
                    driver.send(&connection, index, None).await;
                    index = driver.next_index.fetch_add(1, Relaxed);
                }
                // Closing it now would take time from the streams that are still measured.
                connection
            });
        }
        streams.join_all().await;
    }

    async fn at_times(self: &Arc<Self>, times: impl Iterator<Item = Duration>) {
        let concurrency = self.traffic.step.concurrency;
        let room = Arc::new(Semaphore::new(concurrency as usize));
        let idle = Arc::new(Mutex::new(Vec::new()));
        let began = *self.began.get_or_init(Instant::now);
        for (index, offset) in (0..).zip(times) {
            let planned = began + offset;
            let is_due = self.wait_until(planned).await;
            let Some(place) = room.clone().acquire_owned().await.ok().filter(|_| is_due && self.may_go_on()) else {
                break;
            };
            let connection = lock(&idle).pop().unwrap_or_else(|| Connection::new(&self.destination.endpoint));
            let (driver, idle) = (self.clone(), idle.clone());
            tokio::spawn(async move {
                driver.send(&connection, index, Some(planned)).await;
                lock(&idle).push(connection);
                drop(place);
            });
        }
        room.acquire_many(concurrency).await.ok();
    }

    /// False if the run is stopped first.
    async fn wait_until(&self, time: Instant) -> bool {
        time <= Instant::now() || self.destination.stop.run_until_cancelled(sleep_until(time.into())).await.is_some()
    }

    pub fn may_go_on(&self) -> bool {
        !self.destination.stop.is_cancelled()
            && lock(&self.traffic.guard).stop.is_none()
            && self.traffic.clock.as_ref().is_none_or(LevelClock::has_time)
    }

    async fn send(&self, connection: &Connection, index: u32, planned: Option<Instant>) {
        let request = lock(&self.traffic.prompts).request(index as usize);
        if let Some(finished) = self.exchange(connection, index, &request, planned).await {
            self.hand_over(finished);
        }
    }

    /// `None` where the request was not sent.
    pub async fn exchange(
        &self,
        connection: &Connection,
        index: u32,
        request: &Request,
        planned: Option<Instant>,
    ) -> Option<Box<Finished>> {
        let Destination { model, quirks, timeout, stop, lag, budget, .. } = &*self.destination;
        let mut reservation = None;
        if let Some(budget) = budget {
            match budget.reserve(request, || self.traffic.note_wait_for_money()).await {
                Ok(reserved) if self.may_go_on() => reservation = Some(reserved),
                Ok(_) => return None,
                Err(_) if stop.is_cancelled() => return None,
                Err(reason) => {
                    lock(&self.traffic.guard).stop = Some(reason);
                    return None;
                }
            }
        }
        let call = Call {
            model: &model.model,
            effort: model.effort.as_deref(),
            request,
            quirks: *quirks,
            timeout: *timeout,
            capture: if index < DETAILED_REQUESTS { Capture::Ends } else { Capture::Off },
            stop,
            lag,
        };
        self.traffic.clock.iter().for_each(LevelClock::note_start);
        let started = Instant::now();
        let in_flight = self.traffic.in_flight.fetch_add(1, Relaxed) + 1;
        let exchange = prefetching(pin!(connection.send(&call, None))).await;
        self.traffic.in_flight.fetch_sub(1, Relaxed);
        lock(&self.traffic.guard).observe(exchange.failure.as_ref());
        if let Some(reservation) = reservation {
            reservation.settle(&bill(&exchange));
        }

        // A late usage event or a lingering socket adds nothing to a level's length either.
        let last_token = exchange.reply.chunks.last().filter(|_| exchange.failure.is_none());
        let ended =
            exchange.left_at.zip(last_token).map(|(left, last)| left + Duration::from_secs_f64(last.at_ms / 1e3));
        let ended = ended.unwrap_or_else(Instant::now) - *self.began.get_or_init(Instant::now);
        // A long prompt also waits for its turn to be sent.
        let waited = planned.map(|planned| (exchange.left_at.unwrap_or(started) - planned).as_secs_f64() * 1e3);
        let queue_ms = waited.map_or(0.0, |ms| (ms - exchange.connect_ms.unwrap_or(0.0)).max(0.0));
        Some(Box::new(Finished { index, exchange, queue_ms, ended, in_flight, step: None }))
    }

    pub fn hand_over(&self, finished: Box<Finished>) {
        self.observations.send(Observation::Finished(finished)).ok();
    }

    async fn watch_lag(&self) {
        loop {
            let since = Instant::now();
            tokio::time::sleep(LAG_CHECK).await;
            if self.began.get().is_some_and(|began| *began <= since) {
                self.observations.send(Observation::Lag(self.destination.lag.worst_since(since))).ok();
            }
        }
    }
}
