use crate::*;
use std::collections::BTreeMap;
use tokenpace_core::ProviderDraft;
use tokenpace_cost::{Price, set_price};
use tokenpace_load::{AgentFigures, AgentTask, Distribution, PrefixCache, Sweep, SweepEstimate, Target, knee};
use tokenpace_load::{Reading, ServerLoad};
use tokenpace_measure::Protocol;
use tokenpace_sim::{Cache, Failure};

fn agent_model() -> Model {
    Model::new("m").interval_ms(0.2).prefix_cache()
}

fn agents(levels: &str) -> LoadPlan {
    let task = AgentTask { context: 3000, steps: 4, ..AgentTask::default() };
    LoadPlan { sweep: Sweep::Agents, levels: levels.into(), task, warm_up: false, ..LoadPlan::default() }
}

#[test]
fn each_agent_grows_a_conversation_of_its_own_and_one_alone_is_always_measured() {
    let rig = Rig::new(agent_model());
    let plan = agents("3");
    let most = SweepEstimate::of(&rig.core, std::slice::from_ref(&rig.model), &plan).unwrap();
    let sweep = rig.sweep(plan);
    let records = rig.simulator.generations();
    let mut tasks = BTreeMap::<&str, Vec<&Record>>::new();
    records.iter().for_each(|record| tasks.entry(&record.system[..18]).or_default().push(record));
    assert_eq!((tasks.len(), most.requests, most.streams), (5, 20, 3));
    for steps in tasks.values() {
        assert!(steps.len() == 4 && steps[0].cached_tokens < 100);
        assert!(steps.windows(2).all(|pair| pair[1].cached_tokens + 10 > pair[0].input_tokens));
        let roles = steps[3].body["messages"].as_array().unwrap().iter().map(|message| &message["role"]);
        assert_eq!(roles.filter(|role| *role == "tool").count(), 3);
    }
    assert!(records.iter().map(|record| record.input_tokens as u64).sum::<u64>() < most.input_tokens);

    let tasks_done = |level: &Level| (level.level, level.agents.as_ref().unwrap().task_ms.count);
    assert_eq!(sweep.levels.iter().map(tasks_done).collect::<Vec<_>>(), [(1.0, 2), (3.0, 3)]);
    let (level, figures) = (&sweep.levels[1], sweep.levels[1].agents.as_ref().unwrap());
    assert!((figures.task_ms.mean.unwrap() - 4.0 * level.latency_ms.mean.unwrap()).abs() < 1e-6);
    assert_eq!((figures.cold_ttft_ms.count, figures.warm_ttft_ms.count), (3, 9));
}

#[test]
fn agents_finish_their_tasks_from_a_warm_cache_over_every_protocol() {
    let mut rig = Rig::new(agent_model());
    for protocol in Protocol::ALL {
        let draft = ProviderDraft { url: rig.simulator.url(), protocol: Some(protocol), ..ProviderDraft::default() };
        rig.model.provider = rig.core.add_temporary(&protocol.to_string(), draft, None).unwrap();
        let level = rig.level(LoadPlan { warm_up: true, ..agents("1") });
        let figures = level.agents.unwrap();
        assert_eq!((level.errors, level.prompt_cut, figures.task_ms.count), (0, None, 2), "{protocol}");
        assert!(figures.cached_share > Some(0.6) || protocol == Protocol::Ollama, "{protocol}: {figures:?}");
    }
}

#[test]
fn a_server_carries_as_many_agents_as_it_has_slots() {
    let rig = Rig::with(Simulator::options().slots(2), agent_model().first_token_ms(300));
    let sweep = rig.sweep(agents("2,5"));
    assert_eq!((sweep.knee, sweep.carries), (Some(2.0), Some(2.0)), "{}", sweep.sentence);
    for words in ["It carries 2 agents at once, where a task takes ", "; with 5, a task", "the cache still works"] {
        assert!(sweep.sentence.en.contains(words), "{}", sweep.sentence);
    }
}

#[test]
fn a_server_carries_as_many_agents_as_its_cache_holds() {
    let model = |cache| agent_model().first_token_ms(250).prefill_ms(0.15).cache(cache).cache_holds(2);
    for (cache, reason) in [
        (Cache::Honest, "The prefix cache cannot hold the contexts of 6 agents"),
        (Cache::Unreported, "does not show whether for a slot or for want of cache"),
    ] {
        let task = AgentTask { context: 6000, steps: 3, tasks: Some(1), ..AgentTask::default() };
        let sweep = Rig::new(model(cache)).sweep(LoadPlan { task, ..agents("2,6") });
        assert_eq!(sweep.carries, Some(2.0), "{}", sweep.sentence);
        assert!(sweep.sentence.en.contains(reason), "{}", sweep.sentence);
    }
}

#[test]
fn a_search_holds_the_warm_steps_to_the_target() {
    let rig = Rig::new(agent_model().first_token_ms(300).prefill_ms(0.1).cache_holds(3));
    // A cold step takes 2.3 s, and a warm one 0.4 s.
    let target = Some(Target { percent: 95.0, ttft_ms: Some(1800.0), tokens_per_s: None, latency_ms: None });
    let task = AgentTask { steps: 2, tasks: Some(1), ..AgentTask::default() };
    let sweep = rig.sweep(LoadPlan { target, search: true, task, ..agents("4") });
    assert_eq!((sweep.carries, sweep.levels.len()), (Some(3.0), 4), "{}", sweep.sentence);
    assert!(sweep.sentence.en.contains("after a task's first step, 95% start within"), "{}", sweep.sentence);
}

#[test]
fn a_server_on_which_no_task_ends_carries_no_agent() {
    for (model, reason) in [
        (agent_model().context(4500), "outgrows the server's context"),
        (agent_model().cuts_at(1000), "outgrows the server's context"),
        (agent_model().refuses_tool_results(), "Most requests failed"),
    ] {
        let run = Rig::new(model).run(agents("2,4"));
        let ModelSweep { sentence, levels, carries, .. } = &run.sweeps.models[0];
        assert!(sentence.en.starts_with("No agent finished its task.") && sentence.en.contains(reason), "{sentence}");
        assert_eq!((levels.len(), *carries, run.passed()), (1, None, false));
    }
}

#[test]
fn a_failed_step_is_tried_again_and_its_task_has_no_time() {
    let rig = Rig::new(agent_model().fail_when(|number, _| (number == 2).then_some(Failure::Status(500))));
    let level = rig.level(agents("1"));
    let records = rig.simulator.generations();
    assert_eq!(records[1].body, records[2].body);
    assert_eq!((level.requests, level.errors, level.agents.unwrap().task_ms.count), (8, 1, 1));
}

#[test]
fn agents_keep_to_the_spending_cap() {
    let rig = Rig::new(agent_model().price(10.0, 10.0, 10.0));
    set_price(&rig.core, &rig.model, Some(Price { input: 10.0, output: 10.0, ..Price::default() })).unwrap();
    let sweep = rig.sweep(LoadPlan { max_cost: Some(0.7), ..agents("4") });
    assert!((0.35..=0.7).contains(&rig.simulator.bill("m")), "{}", rig.simulator.bill("m"));
    assert!(sweep.stopped.unwrap().en.contains("spending cap"));
    assert_eq!(sweep.carries, Some(1.0), "{}", sweep.sentence);
}

#[test]
fn what_agents_cannot_use_is_refused() {
    let task = |task| LoadPlan { task, ..agents("2") };
    for (plan, reason) in [
        (agents("0"), "number of agents"),
        (agents(","), "number of levels"),
        (LoadPlan { requests: Some(9), ..agents("2") }, "more tasks or steps"),
        (LoadPlan { input_tokens: Some(900), ..agents("2") }, "a task of their own"),
        (LoadPlan { cache: Some(PrefixCache::Cold), ..agents("2") }, "cannot be kept cold"),
        (task(AgentTask { steps: 0, ..AgentTask::default() }), "from 2 to 50 steps"),
        (task(AgentTask { context: 10, ..AgentTask::default() }), "context must be"),
    ] {
        let message = plan.ladder().unwrap_err().message.en;
        assert!(message.contains(reason), "{message}");
    }
}

/// A server that serves so many requests at once, in order of arrival, and remembers so many conversations.
struct Server {
    slots: usize,
    holds: usize,
    cold_ms: f64,
    /// Of every first token.
    delay_ms: f64,
    writing_ms: f64,
}

impl Server {
    const STEPS: usize = 8;

    fn level(&self, agents: usize, random: &mut fastrand::Rng) -> Level {
        let soonest = |times: &[f64]| (0..times.len()).min_by(|a, b| times[*a].total_cmp(&times[*b])).unwrap();
        let (mut asks_at, mut done) = (vec![0.0_f64; agents], vec![0; agents]);
        let (mut free_at, mut held) = (vec![0.0_f64; self.slots], Vec::new());
        let (mut waits, mut latencies) = (vec![Vec::new(); Self::STEPS], Vec::new());
        for _ in 0..agents * Self::STEPS {
            let (agent, slot) = (soonest(&asks_at), soonest(&free_at));
            let is_warm = held.contains(&agent);
            held.retain(|other| *other != agent);
            held.insert(0, agent);
            held.truncate(self.holds);
            let mut varied = |ms: f64| ms * (0.9 + 0.2 * random.f64());
            let first_at = asks_at[agent].max(free_at[slot])
                + self.delay_ms
                + varied(self.cold_ms / if is_warm { 20.0 } else { 1.0 });
            free_at[slot] = first_at + varied(self.writing_ms);
            waits[done[agent]].push(first_at - asks_at[agent]);
            latencies.push(free_at[slot] - asks_at[agent]);
            done[agent] += 1;
            asks_at[agent] = if done[agent] < Self::STEPS { free_at[slot] } else { f64::INFINITY };
        }
        let mut means: Vec<f64> = waits[1..].iter_mut().filter_map(|step| Distribution::of(step).mean).collect();
        Level {
            level: agents as f64,
            requests: latencies.len() as u32,
            ttft_ms: Distribution::of(&mut waits.concat()),
            latency_ms: Distribution::of(&mut latencies),
            time_per_token_ms: Distribution::of(&mut vec![self.writing_ms / 200.0; latencies.len()]),
            agents: Some(AgentFigures {
                usual_wait_ms: Distribution::of(&mut means).p50,
                warm_ttft_ms: Distribution::of(&mut waits[1..].concat()),
                ..AgentFigures::default()
            }),
            ..Level::default()
        }
    }
}

#[test]
fn by_time_alone_the_knee_is_the_slots_or_the_cache_whichever_is_less() {
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..300 {
        let (limit, writing_ms) = (random.usize(2..=7), 2000.0 + 6000.0 * random.f64());
        let (slots, holds) = if random.bool() { (limit, 64) } else { (64, limit) };
        let server =
            Server { slots, holds, delay_ms: 0.0, cold_ms: writing_ms * (0.3 + 1.5 * random.f64()), writing_ms };
        let levels = [1, limit, limit + 1, 2 * limit].map(|agents| server.level(agents, &mut random));
        let case = format!("{slots} slots, {holds} held, {:.0} + {writing_ms:.0} ms", server.cold_ms);
        assert_eq!((knee(&levels), knee(&levels[..2])), (Some(limit as f64), None), "{case}");
    }
}

#[test]
fn one_agent_too_many_shows_behind_a_long_steady_delay_and_in_the_servers_own_queue() {
    let (server, mut random) = (
        Server { slots: 4, holds: 64, delay_ms: 3000.0, cold_ms: 900.0, writing_ms: 900.0 },
        fastrand::Rng::with_seed(1),
    );
    assert_eq!(knee(&[1, 4, 5].map(|agents| server.level(agents, &mut random))), Some(4.0));

    let mut levels = [1, 30, 31].map(|agents| Server { slots: 30, ..server }.level(agents, &mut random));
    assert_eq!(knee(&levels), None, "a thirtieth slower");
    let reading = Reading::of("llamacpp:requests_processing 30\nllamacpp:requests_deferred 1", "m").unwrap();
    levels[2].server = ServerLoad::of(&[reading; 2], None);
    assert_eq!(knee(&levels), Some(30.0));
}

#[test]
fn a_server_that_turns_the_surplus_away_does_not_carry_it() {
    let (server, mut random) = (
        Server { slots: 64, holds: 64, delay_ms: 0.0, cold_ms: 900.0, writing_ms: 900.0 },
        fastrand::Rng::with_seed(1),
    );
    let mut knee_with = |errors| {
        knee(
            &[(1, 0), (4, 0), (5, errors)]
                .map(|(agents, errors)| Level { errors, ..server.level(agents, &mut random) }),
        )
    };
    assert_eq!((knee_with(8), knee_with(1)), (Some(4.0), None));
}
