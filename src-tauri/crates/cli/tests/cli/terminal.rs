//! What a person at a terminal sees while a test runs.

use crate::{command, tokenpace};
use console::{measure_text_width, strip_ansi_codes};
use nix::pty::{Winsize, openpty};
use std::fs::File;
use std::io::{Read, Write};
use tokenpace_sim::{Failure, Model, Simulator};
use tokenpace_testkit::{Home, Signal, send_signal};

const COLUMNS: u16 = 80;
const LONG_NAME: &str = "a-vendor-with-a-long-name/and-a-family/模型-14b";

/// The side that reads what is shown, and the side that a program writes to.
fn terminal() -> (File, File) {
    let sides = openpty(&Winsize { ws_row: 24, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
    // Unlike the originals, copies are not inherited by the programs that other tests start.
    [sides.master, sides.slave].map(|side| File::from(side.try_clone().unwrap())).into()
}

/// Everything written until the second request hangs in view, and then after Ctrl-C.
fn watched(home: &Home) -> String {
    let server = Simulator::start(vec![Model::new(LONG_NAME).fail_every(2, Failure::Hang)]).unwrap();
    let (mut screen, program) = terminal();
    let mut child = command(home, &format!("--url {} --models {LONG_NAME}", server.url()))
        .env("TERM", "xterm-256color")
        .stdout(program.try_clone().unwrap())
        .stderr(program)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    let mut read_until = |words: &str| {
        while !String::from_utf8_lossy(&shown).contains(words) {
            let mut piece = [0; 4096];
            let count = screen.read(&mut piece).unwrap_or(0);
            assert!(count > 0, "no “{words}” in {}", String::from_utf8_lossy(&shown));
            shown.extend(&piece[..count]);
        }
    };
    read_until("waiting ");
    send_signal(&child, Signal::SIGINT);
    read_until("report.html");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    String::from_utf8_lossy(&shown).into()
}

#[test]
fn a_terminal_gets_a_live_table_that_fits_it() {
    let shown = watched(&Home::new());
    let plain = strip_ansi_codes(&shown);
    assert!(plain.contains("1/7 requests") && !plain.contains("[1/7]") && plain.contains("stopped early"), "{plain}");
    // Lines are padded to the terminal's width instead of being ended.
    let row = &plain[..plain.find("waiting ").unwrap()];
    let row = format!("{}waiting 10.0 s", &row[row.rfind('…').unwrap()..]);
    assert!(row.contains("模型-14b"), "{row}");
    assert!(measure_text_width(&row) <= COLUMNS.into());
    assert!(shown.contains("\x1b[0m"));
}

#[test]
fn no_color_keeps_the_table_and_drops_its_styles() {
    let mut home = Home::new();
    home.set("NO_COLOR", "1");
    assert!(!watched(&home).contains("\x1b[0m"));
}

/// The lines that a call shows, where `typed` waits as its input.
fn shown(home: &Home, line: &str, typed: &str) -> Vec<String> {
    let (mut screen, program) = terminal();
    screen.write_all(typed.as_bytes()).unwrap();
    let [input, output] = [(); 2].map(|()| program.try_clone().unwrap());
    let mut child = command(home, line).stdin(input).stdout(output).stderr(program).spawn().unwrap();
    let mut shown = Vec::new();
    // The end of a terminal's output is an error.
    screen.read_to_end(&mut shown).ok();
    assert!(child.wait().unwrap().success(), "{line}");
    strip_ansi_codes(&String::from_utf8(shown).unwrap()).lines().map(String::from).collect()
}

#[test]
fn chinese_fits_a_terminal_in_straight_columns_and_answers_a_question() {
    let (mut home, server) = (Home::new(), Simulator::start(vec![Model::new("甲").interval_ms(0)]).unwrap());
    home.set("TOKENPACE_LANGUAGE", "zh");
    tokenpace(&home, &format!("--url {} --iterations 1", server.url())).exits(0);
    for call in ["show", "history", "route", "audit", "monitor add --help"] {
        for line in shown(&home, call, "") {
            assert!(measure_text_width(&line) <= COLUMNS.into(), "{call}: {line}");
            assert!(!line.trim_start().starts_with(['，', '。', '）', '；']), "{call}: {line}");
        }
    }
    let table = shown(&home, "providers", "");
    let column = |line: &str, cell| measure_text_width(&line[..line.find(cell).unwrap()]);
    assert_eq!(column(&table[0], "协议"), column(&table[1], "chat"));
    assert!(shown(&home, "history delete latest", "是\n").concat().contains("已删除 1 次运行"));
}
