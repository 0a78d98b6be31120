use crate::*;
use std::sync::{Arc, OnceLock, Weak};
use tokenpace_core::ProviderDraft;
use tokenpace_load::{Engine, Reading, ServerLoad};
use tokenpace_sim::Script;
use tokenpace_testkit::LlamaServer;

fn vllm(running: usize, waiting: usize, kv_cache: f64) -> String {
    format!(
        "# TYPE vllm:num_requests_running gauge\n\
         vllm:num_requests_running{{engine=\"0\",model_name=\"m\"}} {running}.0\n\
         vllm:num_requests_running{{engine=\"0\",model_name=\"m2\"}} 70.0\n\
         vllm:num_requests_waiting{{engine=\"0\",model_name=\"m\"}} {waiting}.0\n\
         vllm:num_requests_waiting_by_reason{{engine=\"0\",model_name=\"m\",reason=\"capacity\"}} {waiting}.0\n\
         vllm:kv_cache_usage_perc{{engine=\"0\",model_name=\"m\"}} {kv_cache}\n"
    )
}

fn sglang(running: usize, waiting: usize, kv_cache: f64) -> String {
    let of_rank = |rank| {
        let labels = format!("{{engine_type=\"unified\",model_name=\"m\",pp_rank=\"0\",tp_rank=\"{rank}\"}}");
        format!(
            "sglang:num_running_reqs{labels} {running}\nsglang:num_queue_reqs{labels} {waiting}\n\
             sglang:token_usage{labels} {kv_cache}\n"
        )
    };
    of_rank(0) + &of_rank(1)
}

fn gauges(page: &str, model: &str) -> Option<(f64, f64, Option<f64>)> {
    Reading::of(page, model).map(|reading| (reading.running, reading.waiting, reading.kv_cache_share))
}

#[test]
fn each_servers_names_are_read_and_replicas_add_up_where_ranks_do_not() {
    let second_engine = vllm(3, 1, 0.25).replace("engine=\"0\"", "engine=\"1\"");
    let by_priority =
        |priority, running| sglang(running, 1, 0.5).replace("{e", &format!("{{priority=\"{priority}\",e"));
    for page in [
        vllm(4, 1, 0.5),
        vllm(4, 1, 0.5).replace("kv_cache_usage", "gpu_cache_usage").replace('\n', "\r\n"),
        vllm(1, 0, 0.5) + &second_engine,
        sglang(4, 1, 0.5),
        sglang(4, 1, 0.5).replace("sglang:", "sglang_"),
        by_priority("", 4) + &by_priority("2", 3),
        "llamacpp:requests_processing 4 1700000000\nllamacpp:requests_deferred 1\nllamacpp:kv_cache_usage_ratio 5e-1"
            .into(),
    ] {
        assert_eq!(gauges(&page, "m"), Some((4.0, 1.0, Some(0.5))), "{page}");
    }
    let odd_name = vllm(4, 1, 0.5).replace("\"m\"", r#""a \"b\"}, c\\d""#);
    assert_eq!(gauges(&odd_name, r#"a "b"}, c\d"#), Some((4.0, 1.0, Some(0.5))));
}

#[test]
fn nothing_is_read_rather_than_a_wrong_figure() {
    assert_eq!(gauges(&vllm(4, 1, 0.5), "other"), None);
    assert_eq!(gauges(&vllm(4, 1, 55.0), "m"), Some((4.0, 1.0, None)));
    for page in [
        "<!doctype html><title>vllm:num_requests_running 3</title>".into(),
        "process_open_fds 12".into(),
        vllm(4, 1, 0.5).replace("4.0", "NaN"),
        vllm(4, 1, 0.5).replace("4.0", "-1"),
        vllm(4, 1, 0.5) + &sglang(1, 1, 0.1),
    ] {
        assert_eq!(gauges(&page, "m"), None, "{page}");
    }
    let (page, mut random) = (vllm(4, 1, 0.5), fastrand::Rng::with_seed(3));
    for _ in 0..2000 {
        let mut broken = page.clone();
        broken.insert(random.usize(..page.len()), ['"', '\\', '{', '}', '\n', '=', '字'][random.usize(..7)]);
        assert!(gauges(&broken, "m").is_none_or(|(_, waiting, _)| waiting == 1.0), "{broken}");
    }
}

#[test]
fn counters_give_a_levels_own_share_and_an_idle_server_gives_nothing() {
    let counting = |hits: u32, queries: u32| {
        let counters = format!(
            "vllm:prefix_cache_hits_total{{model_name=\"m\"}} {hits}\nvllm:prefix_cache_queries_total{{model_name=\"m\"}} {queries}\n\
             vllm:prompt_tokens_total{{model_name=\"m\"}} 7\nvllm:num_preemptions_total{{model_name=\"m\"}} {}",
            hits / 100
        );
        Reading::of(&(vllm(2, 0, 0.1) + &counters), "m").unwrap()
    };
    let (before, after) = (counting(900, 1000), counting(1100, 1800));
    let counted = |around| ServerLoad::of(&[before; 2], Some(around)).map(|it| (it.prefix_hit_share, it.preemptions));
    assert_eq!(counted((before, after)), Some((Some(0.25), Some(2))));
    assert_eq!(counted((before, before)), Some((None, Some(0))));
    assert_eq!(counted((after, before)), Some((None, None)), "a restart");
    assert_eq!(ServerLoad::of(&[Reading { running: 0.0, ..before }; 5], None), None);
}

/// Sweeps a server of two slots, whose page is made from the requests that it has open.
fn sweep_behind(draft: ProviderDraft, page: fn(usize) -> Script) -> (ModelSweep, Vec<Record>) {
    let own = Arc::new(OnceLock::<Weak<Simulator>>::new());
    let server = own.clone();
    let options = Simulator::options().slots(2).record().other_paths(move |_| {
        let records = server.get().and_then(Weak::upgrade).map(|it| it.generations()).unwrap_or_default();
        page(records.iter().filter(|record| record.ended.is_none()).count())
    });
    let simulator = Arc::new(options.start(vec![model().first_token_ms(300)]).unwrap());
    own.set(Arc::downgrade(&simulator)).unwrap();
    let home = TempDir::new().unwrap();
    let core = Core::open_at(home.path()).unwrap();
    core.save_provider(ProviderDraft { name: "lab".into(), url: simulator.url(), ..draft }, true).unwrap();
    let run = tokenpace_load::start(&core, vec![ModelRef::new("lab", "m")], plan("2,6", 10), true).unwrap();
    let sweep = LoadRun::of(&run.wait().unwrap()).unwrap().sweeps.models.remove(0);
    (sweep, simulator.requests().into_iter().filter(|record| record.method == "GET").collect())
}

fn text(page: String) -> Script {
    Script::status(200).header("content-type", "text/plain").send(0, page)
}

#[test]
fn the_verdict_says_why_the_knee_is_there() {
    type Page = fn(usize) -> Script;
    let cases: [(Page, Engine, &str); 3] = [
        (
            |open| text(vllm(open.min(2), open.saturating_sub(2), 0.2)),
            Engine::Vllm,
            "Requests wait for a free slot: at 6 streams the server ran 2 while 4 waited, with 20% of its KV cache in use.",
        ),
        (
            |open| text(sglang(open.min(2), open.saturating_sub(2), 0.8)),
            Engine::Sglang,
            "The server's KV cache is full",
        ),
        (|open| text(vllm(open.min(2), 0, 0.2)), Engine::Vllm, "The server has no queue"),
    ];
    for (page, engine, reason) in cases {
        let (sweep, _) = sweep_behind(ProviderDraft::default(), page);
        let servers: Vec<_> = sweep.levels.iter().flat_map(|level| &level.server).collect();
        assert_eq!(servers.iter().map(|server| (server.engine, server.running)).collect::<Vec<_>>(), [(engine, 2); 2]);
        assert!(sweep.sentence.en.contains(reason) || sweep.levels[1].client_limited, "{}", sweep.sentence);
    }
}

#[test]
fn a_server_without_metrics_is_asked_once_and_a_vendor_never() {
    let (sweep, asked) = sweep_behind(ProviderDraft::default(), |_| text("<html>Sign in</html>".into()));
    assert!(sweep.levels.iter().all(|level| level.server.is_none()));
    assert_eq!(asked.len(), 1);

    let vendor = ProviderDraft { preset: Some("openai".into()), ..ProviderDraft::default() };
    let (sweep, asked) = sweep_behind(vendor, |_| text(vllm(1, 1, 0.1)));
    assert_eq!((sweep.levels.len(), asked.len()), (2, 0));
}

#[test]
fn a_redirect_from_the_metrics_is_not_followed() {
    let elsewhere = Simulator::options().record().start(vec![]).unwrap();
    let location = elsewhere.url();
    let rig = Rig::with(
        Simulator::options().other_paths(move |_| Script::status(307).header("location", &location)),
        model(),
    );
    assert_eq!((rig.level(plan("1", 1)).server, elsewhere.requests().len()), (None, 0));
}

#[test]
fn llama_server_shows_its_slots_and_its_queue() {
    let Some(llama) = LlamaServer::start_with(None, 2) else { return };
    let home = TempDir::new().unwrap();
    let core = Core::open_at(home.path()).unwrap();
    let plan = LoadPlan { max_tokens: 16, timeout_s: 900.0, ..plan("4", 10) };
    let run = tokenpace_load::start(&core, vec![model_at(&core, llama.url(), LlamaServer::MODEL)], plan, false);
    let level = LoadRun::of(&run.unwrap().wait().unwrap()).unwrap().sweeps.models.remove(0).levels.remove(0);
    let server = level.server.unwrap();
    assert_eq!(
        (server.engine, server.slots, server.waiting, server.kv_cache_share),
        (Engine::LlamaCpp, Some(2), 2, None)
    );
}
