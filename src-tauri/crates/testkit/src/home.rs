//! An empty home for a child process, with none of the developer's keys, proxies or settings.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub struct Home {
    dir: TempDir,
    env: BTreeMap<String, OsString>,
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}

impl Home {
    /// It has no session bus, and so no keyring, until a [`crate::Keyring`] is started in it.
    pub fn new() -> Self {
        let mut home = Self { dir: tempfile::tempdir().unwrap(), env: BTreeMap::new() };
        for (name, folder) in [
            ("XDG_CACHE_HOME", ".cache"),
            ("XDG_CONFIG_HOME", ".config"),
            ("XDG_DATA_HOME", ".local/share"),
            ("XDG_RUNTIME_DIR", "run"),
        ] {
            let path = home.path().join(folder);
            fs::create_dir_all(&path).unwrap();
            #[cfg(unix)]
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
            home.set(name, path);
        }
        home.set("HOME", home.path().to_owned());
        home.set("TOKENPACE_HOME", home.data());
        home.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", home.bus().display()));
        home.set("PATH", "/usr/bin:/bin");
        // Windows opens no socket without it.
        home.env.extend(std::env::var_os("SystemRoot").map(|root| ("SystemRoot".into(), root)));
        home.set("LANG", "C.UTF-8");
        // macOS and Windows do not take the language from `LANG`.
        home.set("TOKENPACE_LANGUAGE", "en");
        // So that looking on this computer asks no server that the test did not start.
        home.set("TOKENPACE_LOCAL_SERVERS", "");
        // The window paints as it does for users, except for screenshots, which need the compositor.
        if std::env::var_os("TOKENPACE_SCREENSHOTS").is_none() {
            home.set("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
        }
        home
    }

    /// `HOME`, and the working folder of [`Home::command`].
    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    /// `TOKENPACE_HOME`.
    pub fn data(&self) -> PathBuf {
        self.path().join("tokenpace")
    }

    pub(crate) fn bus(&self) -> PathBuf {
        self.path().join("run/bus")
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    pub fn unset(&mut self, name: &str) {
        self.env.remove(name);
    }

    /// Puts a folder first on `PATH`.
    pub fn add_to_path(&mut self, dir: &Path) {
        self.set("PATH", format!("{}:{}", dir.display(), self.env["PATH"].display()));
    }

    /// The child's whole environment.
    pub fn env(&self) -> &BTreeMap<String, OsString> {
        &self.env
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(self.path()).stdin(Stdio::null());
        command
    }

    /// Writes a file under this home, with its folders.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }
}
