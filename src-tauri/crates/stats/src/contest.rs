//! A comparison of several models in paired rounds, which may be looked at after each.

use crate::ERROR_RATE;
use crate::bet::CONVINCING;
use crate::duel::{Advantage, Duel};

/// Which way a figure improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Lower,
    Higher,
}

/// What one model did in one round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trial {
    Measured(f64),
    /// Loses to every model that answered.
    Failed,
    /// Says nothing about the model.
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Winner(usize),
    Tie(Vec<usize>),
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Running,
    Beaten { by: usize, round: usize },
    Withdrawn,
}

/// Models are known by their index. Equal models get a winner at most 5 % of the time, however many there are: each
/// way to a winner takes the mean wealth of all their bets, itself a fair bet, to 20.
#[derive(Clone, Debug)]
pub struct Contest {
    better: Better,
    rounds: usize,
    places: Vec<Place>,
    /// `duels[a][b]` is `a` against `b`.
    duels: Vec<Vec<Duel>>,
}

impl Contest {
    pub fn new(models: usize, better: Better) -> Self {
        let duels = vec![vec![Duel::default(); models]; models];
        Self { better, rounds: 0, places: vec![Place::Running; models], duels }
    }

    /// Takes a round with one trial per model, and drops the models that are now beaten.
    pub fn record(&mut self, trials: &[Trial]) {
        self.rounds += 1;
        let merits: Vec<_> =
            self.running().into_iter().filter_map(|model| Some((model, self.merit(trials[model])?))).collect();
        for (a, merit) in &merits {
            for (b, other) in &merits {
                // Two failures have no difference.
                if a != b && !(merit - other).is_nan() {
                    self.duels[*a][*b].record(merit - other);
                }
            }
        }
        while let Some((loser, by)) = self.clearest_loser() {
            self.places[loser] = Place::Beaten { by, round: self.rounds };
        }
        let running = self.running();
        if let Some(&by) = running.iter().find(|model| self.has_beaten_all(**model, &running)) {
            for loser in running.into_iter().filter(|model| *model != by) {
                self.places[loser] = Place::Beaten { by, round: self.rounds };
            }
        }
    }

    /// Takes out a model that can no longer be tested. It has not lost, so its leaving makes no winner.
    pub fn withdraw(&mut self, model: usize) {
        if self.places[model] == Place::Running {
            self.places[model] = Place::Withdrawn;
        }
    }

    pub fn rounds(&self) -> usize {
        self.rounds
    }

    pub fn place(&self, model: usize) -> Place {
        self.places[model]
    }

    /// The models that the next round needs.
    pub fn running(&self) -> Vec<usize> {
        (0..self.places.len()).filter(|model| self.places[*model] == Place::Running).collect()
    }

    pub fn decision(&self) -> Decision {
        let running = self.running();
        let has_beaten = |model, place: &Place| matches!(place, Place::Beaten { by, .. } if *by == model);
        match running[..] {
            [last] if self.places.iter().any(|place| has_beaten(last, place)) => Decision::Winner(last),
            [_, _, ..] if running.iter().all(|a| running.iter().all(|b| a == b || self.are_tied(*a, *b))) => {
                Decision::Tie(running)
            }
            _ => Decision::Open,
        }
    }

    /// All models, best first: those running by their form, then the beaten by how long they lasted.
    pub fn ranking(&self) -> Vec<usize> {
        let lasted = |model: usize| match self.places[model] {
            Place::Running => usize::MAX,
            Place::Beaten { round, .. } => round,
            Place::Withdrawn => 0,
        };
        let form: Vec<f64> = (0..self.places.len()).map(|model| self.form(model)).collect();
        let mut models: Vec<usize> = (0..self.places.len()).collect();
        models.sort_by(|a, b| lasted(*b).cmp(&lasted(*a)).then(form[*b].total_cmp(&form[*a])));
        models
    }

    /// How many times better `a` does than `b`.
    pub fn advantage(&self, a: usize, b: usize) -> Option<Advantage> {
        self.duels[a][b].advantage()
    }

    fn merit(&self, trial: Trial) -> Option<f64> {
        match (trial, self.better) {
            (Trial::Measured(value), Better::Higher) => Some(value.ln()),
            (Trial::Measured(value), Better::Lower) => Some(-value.ln()),
            (Trial::Failed, _) => Some(f64::NEG_INFINITY),
            (Trial::Skipped, _) => None,
        }
    }

    fn form(&self, model: usize) -> f64 {
        self.running().into_iter().filter_map(|rival| self.duels[model][rival].form()).sum()
    }

    fn are_tied(&self, a: usize, b: usize) -> bool {
        self.duels[a][b].not_far_ahead.is_convincing() && self.duels[b][a].not_far_ahead.is_convincing()
    }

    /// The mean wealth of all who bet against a model is itself a fair bet, which corrects for their number.
    fn evidence_against(&self, model: usize) -> f64 {
        let rivals = (0..self.places.len()).filter(|rival| *rival != model);
        rivals.map(|rival| self.duels[rival][model].ahead.wealth() / (self.places.len() - 1) as f64).sum()
    }

    /// Whether no group of rivals can be its equals. Among equals, the mean wealth over all ordered pairs is a fair
    /// bet, and the leader's own bets must carry that mean. The closest rivals make the hardest group of each size.
    fn has_beaten_all(&self, leader: usize, running: &[usize]) -> bool {
        let rivals = || running.iter().copied().filter(|rival| *rival != leader);
        let mut wealths: Vec<f64> = rivals().map(|rival| self.duels[leader][rival].ahead.wealth()).collect();
        wealths.sort_by(f64::total_cmp);
        let is_refuted =
            |count: usize| wealths[..count].iter().sum::<f64>() * ERROR_RATE >= (count * (count + 1)) as f64;
        (1..=wealths.len()).all(is_refuted) && !rivals().any(|rival| self.are_tied(leader, rival))
    }

    fn clearest_loser(&self) -> Option<(usize, usize)> {
        let running = self.running();
        let beaten_by = |model: usize| {
            let wealth = |rival: &usize| self.duels[*rival][model].ahead.wealth();
            let rivals = running.iter().copied().filter(|rival| wealth(rival) >= CONVINCING);
            rivals.filter(|rival| !self.are_tied(*rival, model)).max_by(|a, b| wealth(a).total_cmp(&wealth(b)))
        };
        (running.iter().copied())
            .filter(|model| self.evidence_against(*model) >= CONVINCING)
            .filter_map(|model| Some((model, beaten_by(model)?)))
            .max_by(|a, b| self.evidence_against(a.0).total_cmp(&self.evidence_against(b.0)))
    }
}
