//! Builds the web view's files, so that `cargo run` and `cargo install` alone give a working app.

use std::fs;
use std::process::Command;

const INPUTS: [&str; 5] =
    ["ui/src", "ui/index.html", "ui/vite.config.ts", "ui/package-lock.json", "src-tauri/capabilities"];

fn main() {
    for input in INPUTS {
        println!("cargo:rerun-if-changed={input}");
    }
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
        npm(&["ci", "--include=dev"]);
    }
    if !tauri_build::is_dev() {
        npm(&["run", "build"]);
    }
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json");
    tauri_build::try_build(attributes).expect("the Tauri configuration is valid");
    // Tauri leaves schemas for editors beside Cargo.toml; the build reads its own copies.
    fs::remove_dir_all("gen").ok();
}

fn npm(arguments: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .current_dir("ui")
        .status()
        .expect("the window is built with npm: install Node.js 20.19 or newer");
    assert!(status.success(), "`npm {}` failed in ui/", arguments.join(" "));
}
