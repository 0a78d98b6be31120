//! Tauri's context macro needs the output folder that a build script gets.

fn main() {}
