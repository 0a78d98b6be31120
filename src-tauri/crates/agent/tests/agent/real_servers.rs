//! llama.cpp and Ollama themselves. Their small model calls no tool, so each task goes on as after a miss.

use serde_json::json;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;
use tokenpace_agent::{Cache, Fault, Options, Race, run_on};
use tokenpace_core::{Core, ModelRef, Plan, ProviderDraft, RunKind};
use tokenpace_measure::Protocol;
use tokenpace_testkit::{LlamaServer, Ollama};

fn tiny() -> Options {
    Options { context: 1500, steps: 2, tasks: 1, max_tokens: Some(16), timeout_s: Some(900.0), ..Options::default() }
}

fn race(provider: ProviderDraft, model: &str, options: Options, before_each: impl Fn() + Send + 'static) -> Race {
    let home = TempDir::new().unwrap();
    let core = Core::open_at(home.path()).unwrap();
    core.save_provider(ProviderDraft { name: "real".into(), ..provider }, true).unwrap();
    let plan = Plan::new(RunKind::Agent, vec![ModelRef::new("real", model)], options.settings());
    let work = async move |runner: &_| {
        let may_send = || {
            before_each();
            true
        };
        run_on(runner, &options, &tokenpace_cost::Gate::new(&may_send)).await
    };
    Race::of(&core, &core.start(plan, work).unwrap().wait().unwrap()).unwrap()
}

#[test]
fn cached_tokens_and_the_warm_first_token_agree_with_llama_servers_own_figures() {
    let Some(llama) = LlamaServer::start_with_context(4096) else { return };
    for protocol in [Protocol::Chat, Protocol::Responses, Protocol::Anthropic] {
        let (read, totals) = (llama.prompt_totals(), Arc::new(Mutex::new(Vec::new())));
        let (provider, noted) =
            (ProviderDraft { url: llama.url(), protocol: Some(protocol), ..Default::default() }, totals.clone());
        let race = race(provider, LlamaServer::MODEL, tiny(), move || noted.lock().unwrap().push(read()));
        let (model, mut totals) = (&race.models[0], totals.lock().unwrap());
        totals.push(llama.prompt_totals()());
        assert!(model.facts.cached_share > Some(0.3) && totals.len() == 3, "{protocol}: {:?}", model.trace);

        for (step, around) in model.trace.steps.iter().zip(totals.windows(2)) {
            let (bill, (tokens, ms)) = (step.bills[0], (around[1].0 - around[0].0, around[1].1 - around[0].1));
            println!("{protocol}: {bill:?} in {:?} ms; the server read {tokens} in {ms} ms", step.first_token_ms);
            assert_eq!(f64::from(bill.input - bill.cached.unwrap_or(0)), tokens, "{protocol}");
            // The server's clock leaves out its reading of the request, and a first token may be held back.
            assert!((0.98..1.5).contains(&(step.first_token_ms.unwrap() / ms)), "{protocol}");
        }
        assert_eq!(model.facts.warm_ttft_ms, model.trace.steps[1].first_token_ms);
    }
}

#[test]
fn ollamas_cache_is_recognised_by_time_and_its_cut_prompt_is_named() {
    let Some(ollama) = Ollama::start_with_tools() else { return };
    let provider = |context: u32| ProviderDraft {
        url: ollama.origin(),
        protocol: Some(Protocol::Ollama),
        extra_fields: json!({"options": {"num_ctx": context}}).as_object().unwrap().clone(),
        ..Default::default()
    };
    let facts = race(provider(4096), Ollama::MODEL, tiny(), || ()).models.remove(0).facts;
    println!("{facts:?}");
    assert_eq!((facts.cache, facts.cached_share, facts.whole_tasks), (Some(Cache::QuickerOnly), None, 1));
    assert!(!facts.problems.contains(&Fault::CacheUnused) && !facts.problems.contains(&Fault::ContextTooSmall));

    let cut = race(provider(512), Ollama::MODEL, Options { context: 4000, ..tiny() }, || ());
    assert_eq!(cut.models[0].facts.problems, [Fault::ContextTooSmall]);
    assert!(cut.sentence.en.contains("It cut a prompt of about 4000 tokens to 5"), "{}", cut.sentence);
}
