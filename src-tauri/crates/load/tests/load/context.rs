use crate::*;
use tokenpace_core::Prompt;
use tokenpace_load::{PrefixCache, Sweep, Target};
use tokenpace_measure::count_tokens;
use tokenpace_sim::Script;
use tokenpace_testkit::LlamaServer;

#[test]
fn prompts_have_their_length_and_a_cold_cache() {
    let rig = Rig::new(model().prefill_ms(0.005).prefix_cache());
    let sweep = rig.sweep(LoadPlan { sweep: Sweep::Context, ..plan("1k 128k", 2) });
    let records = rig.simulator.generations();
    for (level, record) in sweep.levels.iter().zip([&records[0], &records[2]]) {
        assert!((f64::from(count_tokens(&record.prompt)) - level.level).abs() < 10.0);
        assert!(level.cached_tokens.unwrap() <= 1.0);
    }
    assert!(sweep.levels[1].ttft_ms.p50.unwrap() > 640.0);
    assert!(sweep.levels[1].prefill_tokens_per_s.unwrap() < 200_000.0);
    assert_eq!(sweep.knee, None);
}

#[test]
fn a_warm_cache_is_filled_first_and_no_two_prompts_are_equal() {
    let rig = Rig::new(model().prefix_cache());
    let cache = Some(PrefixCache::Warm);
    let plan = LoadPlan { sweep: Sweep::Context, cache, warm_up: true, ..plan("2k", 2) };
    assert_eq!(plan.workload().unwrap().count(), 4);
    let level = rig.level(plan);
    let stored = rig.core.run("latest").unwrap().models.remove(0).samples;
    assert_eq!(
        stored.iter().map(|sample| sample.round).collect::<Vec<_>>(),
        [0, 0, 1, 1],
        "the ping and the filling too"
    );
    assert!(level.cached_tokens.unwrap() > 0.99 * level.input_tokens.unwrap());
    let records = rig.simulator.generations();
    assert_eq!((records.len(), level.requests), (4, 2));
    assert_ne!(records[2].prompt, records[3].prompt);
    assert_eq!(level.prefill_tokens_per_s, None, "next to nothing was read");
}

#[test]
fn a_conversation_grows_by_its_own_answers() {
    let rig = Rig::new(model().prefix_cache());
    let sweep = rig.sweep(LoadPlan { sweep: Sweep::Conversation, input_tokens: Some(100), ..plan("3", 2) });
    let last = rig.simulator.generations().pop().unwrap();
    assert_eq!(last.earlier.len(), 4);
    assert!(last.earlier[1].starts_with("By the middle of June"));
    for pair in sweep.levels.windows(2) {
        assert!(pair[1].input_tokens.unwrap() > pair[0].input_tokens.unwrap() + 90.0);
        assert!(pair[1].cached_tokens >= pair[0].input_tokens);
        let prefilled = pair[1].prefill_tokens_per_s.unwrap() * pair[1].ttft_ms.p50.unwrap() / 1e3;
        assert!((64.0..150.0).contains(&prefilled), "only the new turn is read, not {prefilled} tokens");
    }
    assert_eq!(sweep.levels.len(), 3);
}

#[test]
fn the_users_prompts_are_used_in_turn_and_padded_alike() {
    let rig = Rig::new(model());
    let prompt =
        |system: Option<&str>, prompt: String| Prompt { system: system.map(Into::into), ..Prompt::new(prompt) };
    let prompts = vec![prompt(Some("Be brief."), "short".into()), prompt(None, "long ".repeat(30) + "end")];
    rig.sweep(LoadPlan { prompts, input_tokens: Some(500), ..plan("1", 3) });
    let records = rig.simulator.generations();
    assert!(records[0].system.ends_with("] Be brief.") && records[2].prompt.ends_with("short"));
    assert!(records[1].prompt.ends_with("end"));
    assert!(records.iter().all(|record| (470..510).contains(&record.prompt.split_whitespace().count())));
}

#[test]
fn a_prompt_past_the_context_ends_the_sweep_with_the_servers_words() {
    let refusal = serde_json::json!({"error": {"message": "the request exceeds the available context size"}});
    let rig =
        Rig::new(model().script(move |_, request| (request.prompt.len() > 8000).then(|| Script::json(400, &refusal))));
    let sweep = rig.sweep(LoadPlan { sweep: Sweep::Context, ..plan("1k,2k,4k", 2) });
    assert_eq!(sweep.levels.len(), 2);
    assert_eq!(sweep.levels[1].output_tokens_per_s, None);
    assert!(sweep.stopped.unwrap().en.contains("context size"));
}

/// Reads no more than 2,050 tokens of a prompt, and says nothing about it.
fn cutting() -> Rig {
    Rig::new(model().script(|_, request| {
        let counted = count_tokens(&request.prompt).min(2050);
        let usage = serde_json::json!({"prompt_tokens": counted, "completion_tokens": 1});
        let reply =
            serde_json::json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], "usage": usage});
        Script::sse().data(1, reply.to_string())
    }))
}

#[test]
fn levels_that_the_server_cut_leave_the_sentence_the_charts_and_the_capacity() {
    let target = Some(Target { percent: 95.0, ttft_ms: Some(60_000.0), tokens_per_s: None, latency_ms: None });
    let run = cutting().run(LoadPlan { sweep: Sweep::Context, target, ..plan("1k,2k,6k", 1) });
    let ModelSweep { sentence, notes, capacity, .. } = &run.sweeps.models[0];
    assert!(sentence.en.contains(" at 2000 prompt tokens.") && !sentence.en.contains("at 6000"), "{sentence}");
    assert!(sentence.en.ends_with("From 6000 prompt tokens on, the server cut the prompts short."), "{sentence}");
    assert!(notes.iter().any(|note| note.en.starts_with("At 6000 prompt tokens: The server read only 2050")));
    assert_eq!((*capacity, run.sweeps.charts()[0].series[0].points.len()), (Some(2000.0), 2));
}

#[test]
fn a_cut_prompt_of_ones_own_is_named_and_a_whole_one_is_not() {
    for (words, is_cut) in [(8400, true), (2000, false)] {
        let prompts = vec![Prompt::new("word ".repeat(words))];
        let sweep = cutting().sweep(LoadPlan { prompts, ..plan("1", 1) });
        assert_eq!(sweep.sentence.en.contains("cut the prompts short"), is_cut, "{}", sweep.sentence);
    }
}

#[test]
fn a_cache_is_called_warm_only_where_it_worked() {
    let talk = |model: Model| {
        let plan = LoadPlan { sweep: Sweep::Conversation, input_tokens: Some(300), ..plan("3", 1) };
        Rig::new(model.prefill_ms(1)).sweep(plan)
    };
    let names = |sweep: &ModelSweep, words: &str| sweep.notes.iter().any(|note| note.en.contains(words));
    let dead = talk(model());
    assert!(dead.sentence.en.ends_with("with no help from a cache.") && names(&dead, "did not work"), "{dead:?}");
    let silent = talk(model().without_usage());
    assert!(!silent.sentence.en.contains("cache") && names(&silent, "does not report cached tokens"), "{silent:?}");
    assert!(!names(&talk(model().prefix_cache()), "cache"));
}

#[test]
fn anthropics_protocol_is_asked_to_cache_what_will_come_again() {
    let mut rig = Rig::new(model());
    rig.model = model_at(&rig.core, rig.simulator.url() + "/v1/messages", "m");
    let marks = |plan: LoadPlan| {
        rig.sweep(plan);
        let body = rig.simulator.generations().pop().unwrap().request.body;
        let blocks = body["messages"].as_array().unwrap().last().unwrap()["content"].as_array().cloned();
        blocks.unwrap_or_default().iter().map(|block| block["cache_control"].is_object()).collect::<Vec<_>>()
    };
    assert_eq!(marks(LoadPlan { sweep: Sweep::Conversation, ..plan("2", 1) }), [true]);
    assert_eq!(marks(LoadPlan { cache: Some(PrefixCache::Warm), ..plan("1", 1) }), [true, false]);
    assert!(!marks(plan("1", 1)).contains(&true));
}

#[test]
fn llama_servers_prefix_cache_serves_a_warm_sweep_and_not_a_cold_one() {
    let Some(llama) = LlamaServer::start_with(None, 1) else { return };
    let mut rig = Rig::new(model());
    rig.model = model_at(&rig.core, llama.url(), LlamaServer::MODEL);
    let sweep = |sweep, levels, requests, cache| {
        rig.sweep(LoadPlan { sweep, cache, max_tokens: 4, warm_up: true, ..plan(levels, requests) })
    };
    let share = |level: &Level| level.cached_tokens.unwrap() / level.input_tokens.unwrap();
    let cold = sweep(Sweep::Context, "400", 2, None);
    let warm = sweep(Sweep::Context, "400", 2, Some(PrefixCache::Warm));
    let (cold_level, warm_level) = (&cold.levels[0], &warm.levels[0]);
    assert!(share(cold_level) < 0.15 && share(warm_level) > 0.9, "{cold:?} {warm:?}");
    assert!(2.0 * warm_level.ttft_ms.p50.unwrap() < cold_level.ttft_ms.p50.unwrap(), "{cold:?} {warm:?}");

    let talk = sweep(Sweep::Conversation, "2", 1, None);
    assert!(talk.levels[1].cached_tokens >= talk.levels[0].input_tokens, "{talk:?}");
    assert!(![cold, warm, talk].iter().flat_map(|sweep| &sweep.notes).any(|note| note.en.contains("cache")));
}
