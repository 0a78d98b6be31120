//! Turns a level's exchanges into figures, away from the thread that stamps arrivals.

use crate::{
    Level,
    driver::{DETAILED_REQUESTS, Destination, Finished, Observation, Traffic, drive},
    starts::Starts,
    tally::Tally,
};
use std::{
    sync::{
        Arc,
        atomic::Ordering::Relaxed,
        mpsc::{self, Receiver, TryRecvError},
    },
    time::{Duration, Instant},
};
use tokenpace_base::{Error, Result};
use tokenpace_core::{SampleDetail, lock};
use tokenpace_measure::{Probe, PromptCut, Sample, estimate_tokens};

/// Results are fetched at this pace, since waking this thread for each would cost the sender a system call.
const FETCH_EVERY: Duration = Duration::from_millis(20);
const REPORT_EVERY: Duration = Duration::from_millis(250);
const LARGEST_BATCH: usize = 512;

/// The requests that have ended since the last report, and the level so far.
pub(crate) struct Report {
    pub samples: Vec<(Sample, Option<SampleDetail>)>,
    pub level: Level,
    pub in_flight: u32,
    /// Of a timed level.
    pub time_left: Option<Duration>,
}

pub(crate) struct Collector {
    pub tally: Tally,
    pub round: u32,
    /// Its error stops the run.
    pub report: Box<dyn FnMut(Report) -> Result<()> + Send>,
}

impl Collector {
    pub async fn measure(
        self,
        destination: &Arc<Destination>,
        traffic: &Arc<Traffic>,
        starts: Starts,
    ) -> Result<Level> {
        let (sender, observations) = mpsc::channel();
        let (shared, stop) = (traffic.clone(), destination.stop.clone());
        let collecting = tokio::task::spawn_blocking(move || {
            let stop_unless_well = stop.drop_guard();
            self.collect(&observations, &shared).inspect(|_| drop(stop_unless_well.disarm()))
        });
        drive(destination.clone(), traffic.clone(), starts, sender).await;
        collecting.await.map_err(Error::crashed)?
    }

    fn collect(mut self, observations: &Receiver<Observation>, traffic: &Traffic) -> Result<Level> {
        let (mut samples, mut reported) = (Vec::new(), Instant::now());
        loop {
            let mut is_over = false;
            match observations.try_recv() {
                Ok(Observation::Finished(finished)) => samples.push(self.sample(*finished, traffic)),
                Ok(Observation::Lag(lag)) => self.tally.lag_ms.push(lag.as_secs_f64() * 1e3),
                Err(TryRecvError::Empty) => std::thread::sleep(FETCH_EVERY),
                Err(TryRecvError::Disconnected) => is_over = true,
            }
            if is_over || samples.len() >= LARGEST_BATCH || reported.elapsed() >= REPORT_EVERY {
                self.tally.note_funded(lock(&traffic.guard).fewest_funded);
                traffic.clock.iter().for_each(|clock| self.tally.note_time(clock, traffic.step.requests));
                let time_left = traffic.clock.as_ref().map(|clock| clock.left());
                let (level, in_flight) = (self.tally.level(), traffic.in_flight.load(Relaxed));
                (self.report)(Report {
                    samples: std::mem::take(&mut samples),
                    level: level.clone(),
                    in_flight,
                    time_left,
                })?;
                reported = Instant::now();
                if is_over {
                    return Ok(level);
                }
            }
        }
    }

    fn sample(&mut self, finished: Finished, traffic: &Traffic) -> (Sample, Option<SampleDetail>) {
        let Finished { index, exchange, queue_ms, ended, in_flight, step } = finished;
        let sent = step.map_or_else(|| lock(&traffic.prompts).length(index as usize), |step| step.sent);
        let prompt_cut = step.map_or_else(|| PromptCut::of(sent, exchange.usage.input?), |step| step.cut);
        let sent_tokens = exchange.sent_tokens.and(Some(sent));
        let sample = Sample { prompt_cut, sent_tokens, ..exchange.sample(Probe::Load, self.round) };
        if sample.is_ok() && traffic.step.is_turn {
            let answer = &exchange.reply.answer;
            let tokens = estimate_tokens(answer).min(sample.output_tokens.unwrap_or(u32::MAX));
            lock(&traffic.prompts).answered(index as usize, answer, tokens);
        }
        self.tally.add(&sample, queue_ms, ended, in_flight, step);
        self.tally.add_lengths(&sample, sent, lock(&traffic.prompts).fixed_reply(index as usize));
        if let Some(clock) = &traffic.clock {
            self.tally.add_overrun(&sample, 1.0 - clock.share_of(&exchange, ended));
        }
        (sample, (index < DETAILED_REQUESTS).then_some(SampleDetail { reply: exchange.reply, wire: exchange.wire }))
    }
}
