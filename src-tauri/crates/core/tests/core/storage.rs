use crate::support::*;
use std::fs;
use tokenpace_base::Code;
use tokenpace_core::*;
use tokenpace_sim::Model;

#[test]
fn a_damaged_or_newer_database_is_refused_untouched() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("tokenpace.db");
    let refused = |words: &str| {
        let before = fs::read(&path).unwrap();
        let error = Core::open_at(home.path()).err().unwrap();
        assert!(error.code == Code::Storage && error.message.en.contains(words), "{error}");
        assert_eq!(fs::read(&path).unwrap(), before);
    };
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    refused("newer Tokenpace");
    fs::write(&path, "not a database, but somebody's all the same".repeat(50)).unwrap();
    refused("damaged");
}

#[test]
fn a_full_database_ends_the_run_and_loses_nothing() {
    let bench = Bench::new(vec![Model::new("m")]);
    let earlier = bench.run(&["m"], streams(1));
    let limit = |pages: i64| bench.core.store().write(|db| db.pragma_update(None, "max_page_count", pages)).unwrap();
    limit(1);
    let run = bench.run(&["m"], streams(200));
    assert_eq!(run.state, RunState::Interrupted);
    assert!(run.error.unwrap().en.contains("free some space") && (1..200).contains(&run.models[0].samples.len()));
    limit(1 << 30);
    assert_eq!(bench.core.run(&earlier.id).unwrap(), earlier);
    assert_eq!(bench.core.run(&run.id).unwrap().state, RunState::Interrupted);
}

#[test]
fn a_run_that_no_process_holds_reads_as_interrupted() {
    let bench = Bench::new(vec![Model::new("m")]);
    let finished = bench.run(&["m"], streams(2));
    let abandoned = Run { id: "abandoned".into(), state: RunState::Running, ..finished.clone() };
    bench.core.store().write(|transaction| transaction.insert_run(&abandoned)).unwrap();
    let found = Core::open_at(bench.home.path()).unwrap().run("aband").unwrap();
    assert_eq!((found.state, &found.models[0].summary), (RunState::Interrupted, &finished.models[0].summary));
}

#[test]
fn many_first_starts_at_once_share_one_database() {
    let home = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for index in 0..8 {
            let home = home.path();
            scope.spawn(move || Core::open_at(home).unwrap().store().put("mark", &index.to_string(), &index).unwrap());
        }
    });
    assert_eq!(Core::open_at(home.path()).unwrap().store().all::<u32>("mark").unwrap().len(), 8);
}

#[test]
fn runs_of_one_kind_are_found_behind_newer_ones() {
    let bench = Bench::new(vec![]);
    for (second, kind) in (0..).zip([RunKind::Load, RunKind::Load, RunKind::Load, RunKind::Monitor]) {
        let started_at = jiff::Timestamp::from_second(second).unwrap();
        let run = Run { id: second.to_string(), kind, started_at, simulated: second == 1, ..Run::default() };
        bench.core.store().write(|transaction| transaction.insert_run(&run)).unwrap();
    }
    let found = bench.core.runs_of_kind(RunKind::Load, 2).unwrap();
    assert_eq!(found.iter().map(|run| run.id.as_str()).collect::<Vec<_>>(), ["2", "1"]);
}

#[test]
fn an_abandoned_run_of_any_kind_keeps_its_detail_and_samples() {
    let bench = Bench::new(vec![]);
    let detail: StoredDetail = serde_json::from_str(r#"{"so_far": 1}"#).unwrap();
    for kind in [RunKind::Test, RunKind::Compare, RunKind::Monitor, RunKind::Load, RunKind::Quality] {
        let models = vec![ModelResult { samples: vec![StoredSample::default()], ..ModelResult::default() }];
        let run = Run { id: format!("{kind:?}"), kind, state: RunState::Running, models, ..Run::default() };
        bench.core.store().write(|db| db.insert_run(&Run { detail: Some(detail.clone()), ..run.clone() })).unwrap();
        let closed = bench.core.run(&run.id).unwrap();
        assert_eq!(
            (closed.state, closed.detail.as_ref(), closed.models[0].samples.len()),
            (RunState::Interrupted, Some(&detail), 1),
            "{kind:?}"
        );
    }
}

#[test]
fn a_reader_does_not_wait_for_a_writer() {
    let bench = Bench::new(vec![]);
    let store = bench.core.store();
    store.put("mark", "one", &1).unwrap();
    let seen = store.write(|db| {
        db.put("mark", "one", &2)?;
        Ok(std::thread::scope(|scope| scope.spawn(|| store.get::<u32>("mark", "one").unwrap()).join().unwrap()))
    });
    assert_eq!((seen.unwrap(), store.get("mark", "one").unwrap()), (Some(1), Some(2)));
}

#[test]
fn a_sample_of_200_chunks_takes_at_most_3_kb_with_its_timeline_and_bodies() {
    // Words drawn at random from the manual compress worse than a model's prose.
    let manual = fs::read_to_string(tokenpace_testkit::repository().join("docs/numbers.md")).unwrap();
    let words: Vec<String> =
        manual.split(' ').filter(|it| it.chars().all(|c| c.is_ascii_lowercase())).map(Into::into).collect();
    let prose = move |_: &_| (0..200).map(|_| format!(" {}", fastrand::choice(&words).unwrap())).collect::<String>();
    let bench = Bench::new(vec![Model::new("m").first_token_ms(1).interval_ms(0.5).jitter(0.5, 1).reply(prose)]);
    let bytes = || {
        let size = "SELECT (page_count - freelist_count) * page_size
                    FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        bench.core.store().read(|db| db.query_row(size, [], |row| row.get::<_, u32>(0))).unwrap()
    };
    let (before, run) = (bytes(), bench.run(&["m"], streams(40)));
    let (each, last) = ((bytes() - before) / 40, run.models[0].samples.last().unwrap());
    let detail = bench.core.sample_detail(last.id).unwrap();
    assert!(detail.reply.chunks.len() >= 170 && detail.wire.unwrap().response_body.len() > 6000);
    assert_eq!(detail.reply.chunks.last().map(|chunk| chunk.at_ms), last.latency_ms);
    println!("{each} bytes for {} chunks", detail.reply.chunks.len());
    assert!(each <= 3000, "{each} bytes");
}

#[test]
fn any_timeline_reads_back_exactly() {
    use tokenpace_measure::{Chunk, ChunkKind, Reply};
    let (bench, mut rng) = (Bench::new(vec![]), fastrand::Rng::with_seed(1));
    for case in 0..100 {
        let chunk = |_| Chunk {
            at_ms: if case % 4 == 0 { rng.f64() * 1e4 } else { f64::from(rng.u32(..)) / 1e3 },
            chars: rng.u32(..),
            kind: [ChunkKind::Answer, ChunkKind::Reasoning, ChunkKind::Tool][rng.usize(..3)],
        };
        let reply = Reply { answer: "草\0".into(), chunks: (0..case).map(chunk).collect(), ..Reply::default() };
        let models = vec![ModelResult { samples: vec![StoredSample::default()], ..ModelResult::default() }];
        let run = Run { id: format!("run-{case:02}"), models, ..Run::default() };
        bench
            .core
            .store()
            .write(|db| db.import_run(&store::PackedRun::of(&run, vec![Some(reply.clone())])?, 0))
            .unwrap();
        let id = bench.core.run(&run.id).unwrap().models[0].samples[0].id;
        assert_eq!(bench.core.sample_detail(id).unwrap().reply, reply);
    }
}
