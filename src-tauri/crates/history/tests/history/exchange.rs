use crate::scene::{FAILED, Fixture, run};
use serde_json::{Value, json};
use tokenpace_base::Code;
use tokenpace_core::{ModelRef, Run, Settings};
use tokenpace_history::{Filter, Origin, delete_runs, export, export_to_file, import};
use tokenpace_measure::Grade;
use tokenpace_sim::Model;

fn exported(scene: &Fixture, location: &str) -> String {
    let mut bytes = Vec::new();
    export(&scene.core, Some(location), None, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn office() -> String {
    exported(
        &Fixture::with([Run { note: Some("午餐".into()), ..run(0, "m", &[100.0, FAILED]) }, run(1, "m", &[300.0])]),
        "office",
    )
}

fn add(scene: &Fixture, file: impl AsRef<[u8]>) -> (usize, usize) {
    import(&scene.core, "file.jsonl", file.as_ref(), None, Origin::Presume)
        .map(|imported| (imported.added, imported.skipped))
        .unwrap()
}

#[test]
fn histories_merge_under_their_labels_and_only_once() {
    let (home, file) = (Fixture::with([run(5, "m", &[700.0])]), office());
    assert_eq!([add(&home, &file), add(&home, &file)], [(2, 0), (0, 2)]);
    assert_eq!(home.lines(), [("m".into(), vec![Some(700.0)]), ("m @ office".into(), vec![Some(100.0), Some(300.0)])]);

    let third = Fixture::new();
    assert_eq!(add(&third, exported(&home, "home")), (3, 0));
    let at = |location: &str| third.listed(&Filter { location: Some(location.into()), ..Filter::default() }).len();
    assert_eq!([at("office"), at("home"), at("")], [2, 1, 0]);
}

#[test]
fn a_backup_restores_runs_as_this_computers_own() {
    let scene = Fixture::with([run(0, "m", &[100.0])]);
    let (before, path) = (scene.core.run("latest").unwrap(), scene.folder.path().join("backup.jsonl"));
    export_to_file(&scene.core, Some("home"), None, &path).unwrap();
    delete_runs(&scene.core, std::slice::from_ref(&before.id)).unwrap();
    assert_eq!(add(&scene, std::fs::read(&path).unwrap()), (1, 0));

    let fresh = Fixture::new();
    import(&fresh.core, "backup", &std::fs::read(&path).unwrap(), None, Origin::Here).unwrap();
    assert_eq!([scene.core.run("latest").unwrap(), fresh.core.run("latest").unwrap()], [before.clone(), before]);
}

#[test]
fn deleting_and_importing_again_corrects_a_label() {
    let (scene, file) = (Fixture::new(), office());
    add(&scene, &file);
    let ids: Vec<_> = scene.core.runs(2).unwrap().into_iter().map(|run| run.id).collect();
    delete_runs(&scene.core, &ids).unwrap();
    import(&scene.core, "file.jsonl", file.as_bytes(), Some("lab"), Origin::Presume).unwrap();
    assert_eq!(scene.lines(), [("m @ lab".into(), vec![Some(100.0), Some(300.0)])]);
}

#[cfg(unix)]
#[test]
fn an_export_writes_through_a_link() {
    let scene = Fixture::with([run(0, "m", &[100.0])]);
    let [link, target] = ["link", "target"].map(|name| scene.folder.path().join(name));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    export_to_file(&scene.core, None, None, &link).unwrap();
    assert!(link.is_symlink() && std::fs::read_to_string(target).unwrap().lines().count() == 2);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let file = office();
    let pretty: String =
        file.lines().map(|line| format!("{:#}\n", serde_json::from_str::<Value>(line).unwrap())).collect();
    let utf16: Vec<u8> = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        format!("\u{feff}{}", file.replace('\n', "\r\n\r\n")).into_bytes(),
        pretty.into_bytes(),
        utf16,
        file.repeat(2).into_bytes(),
    ] {
        let scene = Fixture::new();
        assert_eq!(add(&scene, variant).0, 2);
        assert_eq!(scene.core.runs(2).unwrap()[1].note.as_deref(), Some("午餐"));
    }
}

#[test]
fn a_bad_file_is_explained_and_adds_nothing() {
    let (scene, file) = (Fixture::new(), office());
    for (content, cause) in [
        ("model,ttft\na,1\n".into(), "is not an exported history"),
        (String::new(), "is not an exported history"),
        (file[..file.len() - 40].into(), "line 3: The file is cut short"),
        (file.replace("\"ttft_ms\":300.0", "\"ttft_ms\":\"fast\""), "line 3: It is damaged"),
        (file.replace("\"id\":\"2026", "\"id\":\"../2026"), "line 2: The run has no valid id"),
        (file.replace("\"host\"", "\"demo\""), "not marked as simulated"),
        (file.replace("history\":1", "history\":2"), "A newer Tokenpace"),
    ] {
        let error = import(&scene.core, "file.jsonl", content.as_bytes(), None, Origin::Presume).unwrap_err();
        assert!(error.code == Code::Invalid && error.message.en.contains(cause), "{error}");
    }
    let mut other_encoding = file.clone().into_bytes();
    other_encoding[file.find('午').unwrap()] = 0xFF;
    assert!(
        import(&scene.core, "file.jsonl", &other_encoding, None, Origin::Presume)
            .unwrap_err()
            .message
            .en
            .contains("not UTF-8")
    );
    assert!(scene.core.runs(1).unwrap().is_empty());
}

/// Over two megabytes, which are read in several pieces.
fn long_history() -> (Fixture, String) {
    let noted = |hour| Run { note: Some("午".repeat(400)), ..run(hour, "m", &[100.0 + hour as f64; 90]) };
    let scene = Fixture::with((0..50).map(noted));
    let file = exported(&scene, "office");
    assert!(file.len() > 2 << 20);
    (scene, file)
}

#[test]
fn a_long_history_keeps_its_order_and_its_trends() {
    let (there, file) = long_history();
    let pretty = file.lines().map(|line| format!("{:#}\r\n", serde_json::from_str::<Value>(line).unwrap()));
    for variant in [file.clone(), pretty.collect()] {
        let here = Fixture::new();
        assert_eq!(import(&here.core, "backup", variant.as_bytes(), None, Origin::Here).unwrap().added, 50);
        assert!(exported(&here, "office").lines().skip(1).eq(file.lines().skip(1)));
        assert_eq!(here.lines(), there.lines());
    }
}

#[test]
fn a_wrong_line_late_in_a_long_file_is_named_and_nothing_is_added() {
    let (scene, (_, file)) = (Fixture::new(), long_history());
    for (line, right, wrong, cause) in [
        (49, "\"round\":", "\"round\":-", "line 49: It is damaged"),
        (51, "\"finished\"", "\"running\"", "line 51: The run had not ended"),
        (1, "\"computer\":\"", "\"computer\":\"../", "line 1: The computer has no valid id"),
    ] {
        let spoil =
            |(at, text): (usize, &str)| if at == line { text.replace(right, wrong) } else { text.into() } + "\n";
        let content: String = (1..).zip(file.lines()).map(spoil).collect();
        let error = import(&scene.core, "file.jsonl", content.as_bytes(), None, Origin::Presume).unwrap_err();
        assert!(error.message.en.contains(cause) && !error.message.en.contains("at line"), "{error}");
    }
    assert!(scene.core.runs(1).unwrap().is_empty());
}

#[test]
fn replies_are_stored_as_on_the_computer_that_measured_them() {
    let (there, here) = (Fixture::new(), Fixture::new());
    let models = ["a", "b"].map(|id| {
        there
            .core
            .demo_server()
            .unwrap()
            .set_model(Model::new(id).first_token_ms(1).reply(move |_| format!("{id}\u{9b}")));
        ModelRef::new("demo", id)
    });
    there.core.start_test(models.into(), Settings { rounds: 1, ..Settings::default() }).unwrap().wait().unwrap();
    let file = exported(&there, "office");
    assert!(!file.contains('\u{9b}'), "a terminal obeys it");
    add(&here, file);
    let stored = |scene: &Fixture| {
        let samples = scene.core.run("latest").unwrap().models.into_iter().flat_map(|result| result.samples);
        json!(samples.map(|it| (scene.core.sample_detail(it.id).unwrap().reply, it.sample)).collect::<Vec<_>>())
            .to_string()
    };
    assert!(stored(&there).contains("b\u{9b}"));
    assert_eq!(stored(&here), stored(&there));
}

#[test]
fn grades_are_worked_out_from_the_samples_and_not_believed() {
    let scene = Fixture::new();
    add(
        &scene,
        exported(&Fixture::with([run(0, "m", &[FAILED])]), "office").replace("\"grade\":\"F\"", "\"grade\":\"A\""),
    );
    assert_eq!(scene.core.run("latest").unwrap().models[0].summary.grade, Some(Grade::F));
}

fn spoil(value: &mut Value, rng: &mut fastrand::Rng) {
    let mut children: Vec<&mut Value> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    // Most of the way down, since the samples lie deep.
    children.sort_by_key(|child| std::cmp::Reverse(child.to_string().len()));
    if !children.is_empty() && rng.u8(..12) > 0 {
        let reach = if rng.bool() { 1 } else { children.len() };
        return spoil(children.swap_remove(rng.usize(..reach)), rng);
    }
    let odd = json!([
        null,
        0,
        -1,
        1e308,
        4_294_967_295_u32,
        0.5,
        true,
        "",
        "\u{1b}[2J",
        "running",
        "load",
        [],
        {},
        "9999-01-01T00:00:00Z"
    ]);
    *value = rng.choice(odd.as_array().unwrap()).unwrap().clone();
}

#[test]
fn fuzzed_files_are_refused_whole_or_imported_usable() {
    let (scene, file, mut rng) = (Fixture::new(), office(), fastrand::Rng::with_seed(7));
    let mut refused = 0;
    for case in 0..600 {
        let file = file.replace("\"id\":\"2026", &format!("\"id\":\"{case}-2026"));
        let mut lines: Vec<Value> = file.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        spoil(&mut lines[rng.usize(1..3)], &mut rng);
        let mut bytes = lines.iter().map(|line| format!("{line}\n")).collect::<String>().into_bytes();
        if case % 4 == 0 {
            let at = rng.usize(..bytes.len());
            bytes.splice(at..(at + rng.usize(..3)).min(bytes.len()), [rng.u8(..)]);
        }
        let newest = || {
            scene
                .core
                .store()
                .read(|store| store.query_row("SELECT count(*) FROM runs", [], |row| row.get::<_, u32>(0)))
                .unwrap()
        };
        let before = newest();
        if let Err(error) = import(&scene.core, "fuzz", &bytes, None, Origin::Presume) {
            assert_eq!((error.code, newest()), (Code::Invalid, before), "case {case}: {error}");
            refused += 1;
        }
    }
    assert!((50..550).contains(&refused), "{refused} refused");
    assert!(scene.lines().iter().flat_map(|(_, values)| values).flatten().all(|value| (0.0..1e12).contains(value)));
    let stored = scene.core.runs(u32::MAX).unwrap().len();
    assert_eq!(add(&Fixture::new(), exported(&scene, "fuzzed")), (stored, 0));
}

#[test]
fn an_export_never_replaces_the_database() {
    let scene = Fixture::with([run(0, "m", &[500.0])]);
    let database = scene.folder.path().join(".").join("tokenpace.db");
    let refusal = tokenpace_history::export_to_file(&scene.core, None, None, &database).unwrap_err();
    assert!(refusal.message.en.contains("own database"));
}
