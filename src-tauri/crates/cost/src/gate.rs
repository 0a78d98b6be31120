//! What a request needs before it leaves: the caller's leave, and money under the cap.

use crate::{Budget, Tariff, Tokens};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use tokenpace_core::{Lane, Measured, ModelRef, Runner};
use tokenpace_measure::{Probe, Request, Sample};

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    may_send: &'a dyn Fn() -> bool,
    cap: Option<&'a SpendingCap>,
}

pub struct SpendingCap {
    pub budget: Budget,
    /// By each lane's target.
    pub tariffs: HashMap<ModelRef, Tariff>,
}

/// One request, with the runner's own retries of it.
#[derive(Default)]
pub struct Sent {
    /// The attempts that were made again.
    pub earlier: Vec<Sample>,
    /// `None` where it was not sent, or not again.
    pub measured: Option<Measured>,
    /// The last attempt's cap on output tokens, which the runner raises for a model that reasons.
    pub output_cap: u32,
    pub was_denied: bool,
}

impl<'a> Gate<'a> {
    /// `may_send` is asked last before each attempt, so it can count those that leave.
    pub fn new(may_send: &'a dyn Fn() -> bool) -> Self {
        Self { may_send, cap: None }
    }

    pub fn open() -> Self {
        Self::new(&|| true)
    }

    /// Without a cap, it keeps the one that it has.
    pub fn within(self, cap: Option<&'a SpendingCap>) -> Self {
        Self { cap: cap.or(self.cap), ..self }
    }

    /// Sets money aside for each attempt, and books its cost as it ends. `most` is what an attempt may be counted as.
    pub async fn send(
        &self,
        runner: &Runner,
        lane: &Lane,
        (probe, round): (Probe, u32),
        request: &Request,
        most: &dyn Fn(&Request) -> Tokens,
    ) -> Sent {
        if lane.has_ended() {
            return Sent::default();
        }
        let money = self.cap.and_then(|cap| Some((&cap.budget, cap.tariffs.get(&lane.target)?)));
        // Waits for what other lanes give back. The attempt itself cannot wait, and takes this money over.
        let held = RefCell::new(None);
        if let Some((budget, tariff)) = money {
            match runner.stop.run_until_cancelled(budget.wait_to_reserve(tariff, most(request))).await {
                Some(Some(reservation)) => *held.borrow_mut() = Some(reservation),
                outcome => return Sent { was_denied: outcome.is_some(), ..Sent::default() },
            }
        }
        let (attempts, output_cap, was_denied) = (RefCell::new(Vec::new()), Cell::new(request.cap), Cell::new(false));
        let may_send = |attempt: &Request| {
            drop(held.take());
            let reservation = money.map(|(budget, tariff)| budget.reserve(tariff, most(attempt)));
            let may = !matches!(reservation, Some(None)) && (self.may_send)();
            *held.borrow_mut() = reservation.flatten().filter(|_| may);
            output_cap.set(attempt.cap);
            was_denied.set(!may);
            may
        };
        let ended = |sample: &Sample| {
            if let Some(reservation) = held.take() {
                reservation.settle(sample);
            }
            attempts.borrow_mut().push(sample.clone());
        };
        let measured = Box::pin(runner.ask_while(lane, probe, round, request, &may_send, &ended)).await;
        let mut earlier = attempts.take();
        earlier.truncate(earlier.len().saturating_sub(usize::from(measured.is_some())));
        Sent { earlier, measured, output_cap: output_cap.get(), was_denied: was_denied.get() }
    }
}
