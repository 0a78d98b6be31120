//! A user's data, made by the command line against the simulator. The past is noisy copies of such runs.

use super::Timings;
use super::stopwatch::{Lap, time};
use crate::Result;
use crate::linux::product;
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tokenpace_core::{Core, Run, new_run_id};
use tokenpace_sim::{Model, Reply, Request, Simulator, Trick};
use tokenpace_testkit::Home;

const HOURS_A_MONTH: i64 = 30 * 24;
/// As many as a monitor shows.
const STRIP_CHECKS: i64 = 48;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Size {
    /// A month of history, 200 models listed, a test of 20, a suite of 200 cases, a sweep of 500 requests, a monitor,
    /// and an agent race and a check-up of 5.
    Usual,
    /// Ten times each of those.
    Tenfold,
    /// The usual size, with a million samples of history, which take 2.5 GB.
    Million,
}

pub struct Fixture {
    pub home: Home,
    core: Core,
    /// Words in a step, and the runs that they stand for.
    ids: Vec<(&'static str, String)>,
    times: u64,
    _server: Simulator,
}

impl Fixture {
    /// Also gives the time that each kind of run took, the simulator's included.
    pub fn set(size: Size) -> Result<(Self, Timings)> {
        let (months, times) = match size {
            Size::Usual => (1, 1),
            Size::Tenfold => (10, 10),
            Size::Million => (85, 1),
        };
        let (home, server) = (Home::new(), Simulator::start((0..200 * times).map(all_rounder).collect())?);
        let url = server.url();
        let mut scene = Self { core: Core::open_at(&home.data())?, home, ids: Vec::new(), times, _server: server };
        scene.time(&format!("providers add {url} --name Lab --parallel 32"))?;
        for spare in 1..=3 * times {
            scene.time(&format!("providers add {url} --name Spare-{spare}"))?;
        }
        for number in 0..5 {
            scene.time(&format!("prices set --model lab/{} --input 1 --output {}", name(number), 5 - number))?;
        }
        scene.home.write("orders.csv", suite(200 * times));
        scene.time("suites add orders.csv")?;
        let monitor = scene.add_monitors(times)?.remove(0);
        scene.add_past(months)?;

        let (test, few, requests) = (first(20 * times), first(5), 100 * times);
        let mut timings = Timings::new();
        for (word, what, command) in [
            ("COMPARISON", "a comparison", format!("compare {}", first(2))),
            ("EARLIER", "a test", format!("run {test} --yes")),
            ("TEST", "the same again", format!("run {test} --yes")),
            ("", "a suite", format!("eval --suite orders {few} --yes --pin")),
            ("SUITE", "a suite against its baseline", format!("eval --suite orders {few} --yes --baseline pinned")),
            (
                "SWEEP",
                "a sweep",
                format!("load {} --concurrency 4,8,16,32,64 --requests {requests} --max-tokens 32 --yes", first(1)),
            ),
            ("RACE", "an agent race", format!("agent {} --yes", first(5 * times))),
            ("CHECKUP", "a check-up", format!("checkup {} --yes", first(5 * times))),
            // Last, since a trend shows the lines that were measured most recently, and these are the longest.
            ("", "a monitor's check", format!("monitor check {monitor}")),
        ] {
            timings.push((format!("running {what}"), vec![scene.time(&command)?]));
            scene.ids.extend((!word.is_empty()).then_some((word, scene.core.runs(1)?.remove(0).id)));
        }
        Ok((scene, timings))
    }

    pub fn fill_in(&self, step: &str) -> String {
        self.ids.iter().fold(step.into(), |step, (word, id)| step.replace(word, id))
    }

    pub fn time(&self, command: &str) -> Result<Lap> {
        time(&self.home, &self.fill_in(command))
    }

    /// A history of one sweep, with the fixture's requests twenty times over. Gives their number too.
    pub fn long_sweep(&self) -> Result<(Home, usize)> {
        let (home, mut sweep) = (Home::new(), self.core.run(&self.fill_in("SWEEP"))?);
        let (samples, requests) = (&mut sweep.models[0].samples, 10_000 * self.times as usize);
        *samples = samples.iter().cycle().take(requests).cloned().collect();
        Core::open_at(&home.data())?.store().write(|store| store.insert_run(&sweep))?;
        Ok((home, requests))
    }

    pub fn samples(&self) -> Result<i64> {
        Ok(self.core.store().read(|store| store.query_row("SELECT count(*) FROM samples", [], |row| row.get(0)))?)
    }

    /// Each has ten models, and full strips. Gives their ids.
    fn add_monitors(&self, count: u64) -> Result<Vec<String>> {
        let add = |_| {
            let added = product::json(&self.home, &format!("monitor add {} --desktop false", first(10)))?;
            let id = added["monitor"]["id"].as_str().ok_or("no monitor was added")?;
            self.time(&format!("monitor check {id}"))?;
            fill_strips(&self.core, id)?;
            Ok(id.to_owned())
        };
        (0..count).map(add).collect()
    }

    /// A check of 10 models each hour, a test of 20 each day, and each week the built-in suite, a race and a check-up of 5.
    fn add_past(&self, months: i64) -> Result<()> {
        let check = self.core.run("latest")?;
        let run = |command: String| self.time(&command).and_then(|_| Ok(self.core.run("latest")?));
        let mut habits = vec![(1, check), (24, run(first(20))?)];
        for weekly in ["eval --seed 1", "agent", "checkup"] {
            habits.push((7 * 24, run(format!("{weekly} {} --yes", first(5)))?));
        }
        // The originals go, so that runs are stored in the order of their times.
        let originals: Vec<_> = self.core.runs(u32::MAX)?.into_iter().map(|run| run.id).collect();
        tokenpace_history::delete_runs(&self.core, &originals)?;
        let mut rng = Rng::with_seed(1);
        for month in (0..months).rev() {
            self.core.store().write(|store| {
                for hours in (1..=HOURS_A_MONTH).rev().map(|hour| month * HOURS_A_MONTH + hour) {
                    for (_, original) in habits.iter().filter(|(every, _)| hours % every == 0) {
                        store.insert_run(&noisy_copy(original, hours, &mut rng))?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(tokenpace_history::catch_up(&self.core)?)
    }
}

/// With copies of the monitor's one check.
pub fn fill_strips(core: &Core, id: &str) -> Result<()> {
    let mut log: Value = core.store().get("monitor-log", id)?.ok_or("the check left no log")?;
    for track in log["tracks"].as_array_mut().into_iter().flatten() {
        let copy = |hours| {
            let mut check = track["checks"][0].clone();
            (check["run"], check["at"]) = (Value::Null, json!(hours_ago(hours)));
            check
        };
        track["checks"] = (0..STRIP_CHECKS).rev().map(copy).collect();
    }
    core.store().put("monitor-log", id, &log)?;
    Ok(())
}

fn hours_ago(hours: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(hours)
}

/// Each model has a slow fortnight in turn, so that there are changes to find.
pub fn noisy_copy(original: &Run, hours: i64, rng: &mut Rng) -> Run {
    let at = hours_ago(hours);
    let mut run = Run { id: new_run_id(at), started_at: at, ended_at: Some(at), ..original.clone() };
    for (lane, result) in (0..).zip(&mut run.models) {
        for sample in result.samples.iter_mut().map(|stored| &mut stored.sample) {
            let slowdown = (1.0 + rng.f64() / 2.0) * if hours / (14 * 24) % 10 == lane { 2.5 } else { 1.0 };
            for time in [&mut sample.ttft_ms, &mut sample.ttfa_ms, &mut sample.latency_ms] {
                *time = time.map(|ms| ms * slowdown);
            }
            sample.decode_tokens_per_s = sample.decode_tokens_per_s.map(|rate| rate / slowdown);
            sample.started_at = at;
        }
    }
    run.summarise();
    run
}

fn name(number: u64) -> String {
    format!("model-{number:04}")
}

/// The flags that choose the first models.
pub fn first(count: u64) -> String {
    format!("--provider lab --models {}", (0..count).map(name).collect::<Vec<_>>().join(","))
}

pub fn model(number: u64) -> Model {
    let answer = move |request: &Request| {
        let order: u64 = request.prompt.strip_prefix("Order ")?.split(' ').next()?.parse().ok()?;
        let crates = order * 12 + u64::from(order.is_multiple_of(number + 3));
        Some(Reply::from(format!("Each pallet holds twelve crates, and none was sent back, so the total is {crates}.")))
    };
    Model::new(name(number))
        .first_token_ms(3 + number as u32 % 20)
        .interval_ms(0.3)
        .jitter(0.2, number)
        .reply_first(answer)
}

/// It takes part in agent races and check-ups too, which find fault with the fifth.
fn all_rounder(number: u64) -> Model {
    let model = model(number).prefix_cache().template(10..=10).reader(1.0);
    if number == 4 { model.trick(Trick::HiddenPrompt(440)) } else { model }
}

fn suite(cases: u64) -> String {
    let row = |order| {
        let story = "The customer wrote twice about the delivery, and the depot confirmed that nothing was sent back.";
        format!(
            "\"Order {order} is for {order} pallets of twelve crates. {story} How many crates?\",{},number\n",
            order * 12
        )
    };
    "prompt,expected,check\n".to_owned() + &(1..=cases).map(row).collect::<String>()
}
