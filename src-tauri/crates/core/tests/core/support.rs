use tempfile::TempDir;
use tokenpace_core::*;
use tokenpace_measure::{Flag, Status};
use tokenpace_sim::{Model, Simulator};

pub struct Bench {
    pub core: Core,
    pub server: Simulator,
    pub home: TempDir,
}

pub fn draft(url: &str) -> ProviderDraft {
    ProviderDraft { name: "local".into(), url: url.into(), keep_in: KeyStore::Memory, ..ProviderDraft::default() }
}

pub fn pings() -> Settings {
    Settings { probes: Probes::Ping, ..Settings::default() }
}

pub fn streams(rounds: u32) -> Settings {
    Settings { probes: Probes::Stream, rounds, warmup: false, ..Settings::default() }
}

impl Bench {
    pub fn new(models: Vec<Model>) -> Self {
        Self::with(Simulator::options().record().start(models).unwrap(), |_| {})
    }

    /// The server is saved as the provider `local`.
    pub fn with(server: Simulator, change: impl FnOnce(&mut ProviderDraft)) -> Self {
        let home = tempfile::tempdir().unwrap();
        let core = Core::open_at(home.path()).unwrap();
        let mut draft = draft(&server.url());
        change(&mut draft);
        core.save_provider(draft, false).unwrap();
        Self { core, server, home }
    }

    pub fn start(&self, models: &[impl AsRef<str>], settings: Settings) -> RunHandle {
        self.core
            .start_test(models.iter().map(|model| ModelRef::new("local", model.as_ref())).collect(), settings)
            .unwrap()
    }

    pub fn run(&self, models: &[impl AsRef<str>], settings: Settings) -> Run {
        self.start(models, settings).wait().unwrap()
    }

    /// Every byte that Tokenpace has written.
    pub fn stored(&self) -> String {
        let files =
            std::fs::read_dir(self.home.path()).unwrap().filter_map(|entry| std::fs::read(entry.unwrap().path()).ok());
        files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
    }
}

pub fn attempts(result: &ModelResult) -> Vec<(Status, bool)> {
    result.samples.iter().map(|sample| (sample.status, sample.has(Flag::Retried))).collect()
}
