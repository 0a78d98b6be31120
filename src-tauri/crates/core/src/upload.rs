//! The file that the window is handing over. It comes in pieces, so that neither side holds a large one whole.

use crate::{Core, lock};
use base64::{Engine, prelude::BASE64_STANDARD};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Mutex;
use tokenpace_base::{Error, Result, text};

static UPLOAD: Mutex<Option<File>> = Mutex::new(None);

/// The file has no name on disk, so it cannot be left behind.
pub fn begin(core: &Core) -> Result<()> {
    *lock(&UPLOAD) = Some(tempfile::tempfile_in(core.home()).map_err(failed)?);
    Ok(())
}

pub(crate) fn add(base64: &str) -> Result<()> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|cause| failed(io::Error::other(cause)))?;
    lock(&UPLOAD).as_mut().ok_or_else(not_begun)?.write_all(&bytes).map_err(failed)
}

pub fn take() -> Result<File> {
    let mut file = lock(&UPLOAD).take().ok_or_else(not_begun)?;
    file.rewind().map_err(failed)?;
    Ok(file)
}

fn not_begun() -> Error {
    failed(io::ErrorKind::NotFound.into())
}

fn failed(cause: io::Error) -> Error {
    Error::failed(text!("The file cannot be taken in: {cause}.", "无法接收文件：{cause}。"))
}
