//! Report files.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;
use tokenpace_measure::{Error, Result, Text, text};

fn unwritable(path: &Path, error: &io::Error) -> Text {
    let file = path.display();
    match error.kind() {
        ErrorKind::NotFound => text!(
            "{file} cannot be written, as its folder does not exist; create it, or choose another place.",
            "无法写入 {file}：所在文件夹不存在；请先创建，或另选位置。"
        ),
        _ => {
            text!("{file} cannot be written: {error}; choose another place.", "无法写入 {file}：{error}；请另选位置。")
        }
    }
}

/// Finds out whether `write_file` would work, and leaves everything as it was.
pub fn check_file(path: &Path) -> Result<()> {
    let is_new = path.symlink_metadata().is_err();
    let opened = OpenOptions::new().append(true).create(true).open(path).map(drop);
    opened
        .and_then(|()| if is_new { fs::remove_file(path) } else { Ok(()) })
        .map_err(|error| Error::invalid(unwritable(path, &error)))
}

pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    fs::write(path, content).map_err(|error| Error::failed(unwritable(path, &error)))
}
