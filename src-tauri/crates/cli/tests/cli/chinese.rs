//! What a reader of Chinese gets, and what a program gets beside them.

use crate::{KEY, Said, read, tokenpace};
use console::measure_text_width;
use serde_json::json;
use tokenpace_core::Core;
use tokenpace_sim::{Failure, Model, Simulator};
use tokenpace_testkit::Home;

/// Names, units and what is typed, which stay as they are in a Chinese sentence.
const KEPT: &str = "token ms tok Tokenpace OpenClaw Prometheus Webhook Ctrl lab demo chat none Demo en zh curl vLLM SGLang Mooncake Azure BurstGPT";
const KEPT_PHRASES: [&str; 3] = ["Claude Code", "The simulated model failed", "pass show nim"];

fn chinese_home() -> Home {
    let mut home = Home::new();
    home.set("TOKENPACE_LANGUAGE", "zh");
    home
}

fn is_chinese(text: &str) -> bool {
    text.chars().any(|character| ('\u{4E00}'..='\u{9FFF}').contains(&character))
}

/// The runs of ASCII outside quotes, up to any command that is to be typed.
fn ascii_runs(text: &str) -> Vec<String> {
    let text = KEPT_PHRASES.iter().fold(text.to_owned(), |text, phrase| text.replace(phrase, ""));
    let unquoted = text.split('“').map(|part| part.split_once('”').map_or(part, |(_, after)| after));
    let runs = unquoted.flat_map(|part| part.split(|c: char| !c.is_ascii() || c == '\n'));
    runs.map(|run| run.split("tokenpace ").next().unwrap().to_owned()).collect()
}

fn is_word(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic()) && word.chars().any(|c| c.is_ascii_lowercase())
}

/// Flags, ids, paths and abbreviations are no words, and neither is a flag's value.
fn english_in(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for run in ascii_runs(text) {
        let words: Vec<&str> = run
            .split([' ', '|'])
            .map(|word| word.trim_start_matches(['(', '[', '*']).trim_end_matches(|c| ".,:;?!)]*".contains(c)))
            .collect();
        let is_value = |at: usize| at > 0 && words[at - 1].starts_with("--");
        let is_left = |at: &usize| is_word(words[*at]) && !is_value(*at) && !KEPT.split(' ').any(|it| it == words[*at]);
        found.extend((0..words.len()).filter(is_left).map(|at| words[at].to_owned()));
    }
    found
}

/// Every page of help, with the command that it is of.
fn help_pages(home: &Home, command: &str, heading: &str) -> Vec<(String, String)> {
    let page = tokenpace(home, &format!("{command} --help")).exits(0).out;
    let listed = page.lines().skip_while(|line| *line != heading).skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let below =
        names.filter(|name| *name != "help").flat_map(|name| help_pages(home, &format!("{command} {name}"), heading));
    below.collect::<Vec<_>>().into_iter().chain([(command.into(), page)]).collect()
}

#[test]
fn every_command_and_flag_has_chinese_help() {
    let home = chinese_home();
    let pages = help_pages(&home, "", "命令：");
    assert!(pages.len() > 60, "{}", pages.len());
    let mut faults = Vec::new();
    for (command, page) in &pages {
        for line in page.lines().filter(|line| !line.is_empty() && !line.contains("tokenpace ")) {
            let is_continued = line.starts_with("       ");
            let description = line.rsplit("  ").next().unwrap();
            // What clap adds in brackets does not count as the flag's own help.
            let lacks_chinese = !is_continued && !is_chinese(description.split(" [").next().unwrap());
            let has_phrase =
                |run: &String| run.split(' ').collect::<Vec<_>>().windows(2).any(|it| it.iter().all(|it| is_word(it)));
            let has_english =
                ascii_runs(&description.replace("monitor run", "").replace("setup export", "")).iter().any(has_phrase);
            if lacks_chinese
                || description.starts_with('[') && !is_continued
                || has_english
                || measure_text_width(line) > 110
            {
                faults.push(format!("{command}: {line}"));
            }
        }
    }
    assert!(faults.is_empty(), "each needs a `/// zh:` line, or a row in HEADINGS:\n{}", faults.join("\n"));
    for call in ["help monitor add", "keys delete --help", "completions fish"] {
        let said = tokenpace(&home, call).exits(0).out;
        assert!(is_chinese(&said) && !said.contains("zh:") && !said.contains("Print help"), "{call}: {said}");
    }
    assert!(!home.data().exists(), "help opens no database");
    for (command, page) in help_pages(&Home::new(), "", "Commands:") {
        assert!(!is_chinese(&page) && !page.contains("zh:"), "{command}: {page}");
    }
}

#[test]
fn no_english_is_left_in_what_the_commands_say() {
    let model = |id| Model::new(id).first_token_ms(1).interval_ms(0).tokens(20).prefix_cache().price(3.0, 0.3, 15.0);
    let models = vec![model("甲"), model("乙"), model("坏").fail_every(1, Failure::Status(400))];
    let (mut home, server) = (chinese_home(), Simulator::options().key(KEY).start(models).unwrap());
    home.set("LAB_KEY", KEY);
    home.write("题目.csv", "prompt,expected\n法国的首都？,巴黎\n一加一？,2\n");
    home.write("流量.csv", "Timestamp,Request tokens,Response tokens\n0,300,20\n1,0,0\n2,900,40\n");
    let add = format!("providers add {} --name lab --key-env LAB_KEY", server.url());
    let calls = [
        "history",
        "monitor",
        "suites",
        "keys",
        "prices",
        "audit",
        "route",
        "history pin",
        "providers discover",
        "providers import",
        &add,
        "providers",
        "providers test lab --model 甲",
        "keys",
        "models lab",
        "prices set --model lab/甲 --input 1 --output 2",
        "--provider lab --all --iterations 1 --fail-under A --prompt-language zh",
        "show latest",
        "show latest --format markdown",
        "history pin latest",
        "--provider lab --models 甲,乙 --iterations 1 --baseline pinned --prompt-language zh",
        "history compare pinned latest",
        "history note latest 备注",
        "compare --provider lab --models 甲,乙 --max-rounds 8",
        "agent --provider lab --all --context 2k --steps 2 --tasks 1",
        "checkup --provider lab --models 甲 --context 2k",
        "load --provider lab --models 甲 --concurrency 1,2 --requests 2 --target-ttft 60",
        "load --provider lab --models 甲 --concurrency 1 --duration 1 --input-tokens 100-200 --output-tokens 10-20",
        "load --provider lab --models 甲 --trace 流量.csv --speedup 10,20",
        "load --provider lab --models 甲,乙 --agents 1,2 --context 2k --steps 2 --tasks 1",
        "suites add 题目.csv",
        "suites",
        "eval --suite 题目 --preview",
        "eval --suite 题目 --provider lab --models 甲,坏 --pin",
        "suites unpin latest",
        "suites remove 题目",
        "monitor add --provider lab --models 甲,坏 --name 值班 --max-first-answer 60s --max-cost 1 --desktop false",
        "monitor check 值班",
        "monitor",
        "monitor pause 值班",
        "history",
        "history trend",
        "history why --since 今天",
        "route",
        "route --weights agent",
        "audit",
        "serve -o 状态.html",
        "setup export 配置.toml",
        "setup apply 配置.toml",
        "monitor remove 值班",
        "export 历史.jsonl",
        "import 历史.jsonl",
        "history delete latest",
        "history delete latest --yes",
        "providers remove lab",
        "--provider lab",
        "--modles 甲",
        "--iterations 多",
        "--timeout",
        "--timeout 久",
        "--ping-only --stream-only",
        "--margin 30",
        "--prompt-language 法",
        "--fail-under Z",
        "--all history",
        "agent --context 长",
        "route --min-quality 101",
        "history --since 前年",
        "export --since 前年",
        "serve --bind 这里",
        "monitor add --max-latency 慢",
        "keys set",
        "import 不存在.jsonl",
        "setup apply .",
        "show 不存在",
        "sk-Secret-0123456789",
    ];
    let mut faults = Vec::new();
    for call in calls {
        let Said { out, err, .. } = tokenpace(&home, call);
        let said = out + &err;
        assert!(is_chinese(&said) && !said.contains("Secret"), "{call}: {said}");
        let left = said.lines().map(|line| (english_in(line), line)).filter(|(words, _)| !words.is_empty());
        faults.extend(left.map(|(words, line)| format!("{call}: {words:?} in {line}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(english_in("已保存 Saved. 3 failed --cache warm"), ["Saved", "failed"]);
}

#[test]
fn the_flag_outranks_the_variable_the_window_and_the_locale_in_turn() {
    let mut home = Home::new();
    let speaks_chinese = |home: &Home, flags: &str| {
        let [help, result] =
            ["history --help", "history"].map(|call| tokenpace(home, &format!("{call} {flags}")).exits(0).out);
        assert_eq!(is_chinese(&help), is_chinese(&result), "{help}{result}");
        is_chinese(&result)
    };
    let choose =
        |home: &Home, language| Core::open_at(&home.data()).unwrap().set_setting("language", &language).unwrap();
    home.unset("TOKENPACE_LANGUAGE");
    choose(&home, json!("zh"));
    assert!(speaks_chinese(&home, "") && !speaks_chinese(&home, "--language=en"));
    // As the first release left it: a setting without its copy.
    std::fs::remove_file(home.data().join("language")).unwrap();
    assert!(is_chinese(&tokenpace(&home, "history").out) && speaks_chinese(&home, ""));
    home.set("LANG", "zh_CN.UTF-8");
    choose(&home, json!("en"));
    assert!(!speaks_chinese(&home, ""));
    if cfg!(target_os = "linux") {
        choose(&home, json!(null));
        assert!(speaks_chinese(&home, ""));
    }
    home.set("TOKENPACE_LANGUAGE", "en_US");
    assert!(!speaks_chinese(&home, "") && speaks_chinese(&home, "--language zh"));
    home.set("TOKENPACE_LANGUAGE", "fr");
    assert!(tokenpace(&home, "history").exits(2).err.contains("TOKENPACE_LANGUAGE"));
}

#[test]
fn what_programs_read_is_the_same_in_both_languages() {
    let models = vec![Model::new("a").interval_ms(0), Model::new("b").fail_every(1, Failure::Status(400))];
    let (home, server) = (chinese_home(), Simulator::start(models).unwrap());
    let test = format!("--url {} --all --iterations 1", server.url());
    let said = tokenpace(&home, &format!("{test} --csv --json --audit-dir audit")).exits(0);
    assert!(is_chinese(&said.err) && said.err.contains("--language zh") && !is_chinese(&said.out), "{}", said.err);
    for file in ["throughput-report.md", "throughput-report.csv", "audit/model-benchmark-latest.json"] {
        assert!(!is_chinese(&read(&home, file)), "{file}");
    }
    for call in ["show --json", "show --format csv", "history --json", "providers --json", "prices --json", "export"] {
        let [en, zh] =
            ["en", "zh"].map(|language| tokenpace(&home, &format!("{call} --language {language}")).exits(0).out);
        // An export begins with the time of writing.
        assert!(
            en.lines().skip(usize::from(call == "export")).eq(zh.lines().skip(usize::from(call == "export"))),
            "{call}"
        );
    }
    tokenpace(&home, &format!("{test} --language zh")).exits(0);
    assert!(read(&home, "throughput-report.md").starts_with("# 模型吞吐量报告"));
    tokenpace(&home, &format!("{test} -o report.html")).exits(0);
    assert!(read(&home, "report.html").contains("模型吞吐量报告"));
    assert_eq!(tokenpace(&home, "--version").exits(0).out, tokenpace(&Home::new(), "--version").out);
    assert!(tokenpace(&home, "").exits(2).err.contains("用法："));
    tokenpace(&home, "--nonsense").exits(2);
}
