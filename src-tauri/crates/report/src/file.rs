//! Files that the user names, which are replaced whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::store::DATABASE;

/// The system's own limit.
const MOST_LINKS: usize = 40;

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

/// Refuses the database and its journals, which a file written in their place would destroy.
pub fn spare_database(path: &Path) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    if !matches!(name.strip_prefix(DATABASE), Some("" | "-wal" | "-shm")) {
        return Ok(());
    }
    let file = path.display();
    Err(Error::invalid(text!(
        "{file} is Tokenpace's own database; choose another file.",
        "{file} 是 Tokenpace 自己的数据库；请选择其他文件。"
    )))
}

/// A file's next content. What was there stays until [`Draft::commit`]; a draft that is dropped leaves nothing behind.
pub struct Draft {
    file: File,
    /// Where it is written, and where it goes. A pipe or a device cannot be replaced, and is written through.
    move_to: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// For its owner's eyes alone.
    pub fn private(self) -> io::Result<Self> {
        #[cfg(unix)]
        if self.move_to.is_some() {
            self.file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        Ok(self)
    }

    pub fn new(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if is_stream(path, old.as_ref()) {
            return Ok(Self { file: OpenOptions::new().append(true).open(path)?, move_to: None });
        }
        let target = behind_links(path)?;
        if old.is_some() || path.to_string_lossy().ends_with(std::path::is_separator) {
            // A rename would get past a file that is read-only.
            OpenOptions::new().append(true).open(path)?;
        }
        // Made as any other file is, since a temporary one would be readable by its owner alone.
        let made = tempfile::Builder::new().make_in(target.with_file_name(""), |path| File::create_new(path))?;
        let (file, written) = made.into_parts();
        old.map(|old| file.set_permissions(old.permissions())).transpose()?;
        Ok(Self { file, move_to: Some((written, target)) })
    }

    pub fn commit(self) -> io::Result<()> {
        let Some((written, target)) = self.move_to else { return Ok(()) };
        self.file.sync_all()?;
        Ok(written.persist(target)?)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// `/dev/stdout` counts even where it leads to a file, which the shell holds open.
fn is_stream(path: &Path, found: Option<&fs::Metadata>) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    is_descriptor || found.is_some_and(|found| !found.is_file())
}

/// The file that a link stands for, even one that is not there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = target.read_link() else { return Ok(target) };
        target = target.with_file_name("").join(next);
    }
    path.canonicalize()
}

/// Finds out whether `write_file` would work, and leaves everything as it was.
pub fn check_file(path: &Path) -> Result<()> {
    spare_database(path)?;
    Draft::new(path).map(drop).map_err(|error| Error::invalid(unwritable(path, &error)))
}

pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    write_file_by(path, |file| Ok(file.write_all(content)))
}

/// `write`'s inner error is that of the file.
pub(crate) fn write_file_by(path: &Path, write: impl FnOnce(&mut Draft) -> Result<io::Result<()>>) -> Result<()> {
    spare_database(path)?;
    let unwritten = |error| Error::failed(unwritable(path, &error));
    let mut draft = Draft::new(path).map_err(unwritten)?;
    write(&mut draft)?.and_then(|()| draft.commit()).map_err(unwritten)
}
