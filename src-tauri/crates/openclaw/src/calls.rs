//! The window's calls for OpenClaw.

use crate::skill::{self, InstalledSkill};
use crate::{Auto, Environment, Overview, Wanted, adopt, overview};
use tokenpace_core::{KeyStore, ProviderView, Settings};

tokenpace_core::calls! { |core|
    has_openclaw() -> bool = Ok(Environment::current().has_openclaw());
    openclaw_overview() -> Overview = overview(core, &Environment::current());
    start_openclaw_test(names: Vec<String>, via_cli: bool, settings: Settings) -> String =
        Auto::plan(core, &Environment::current(), &Wanted { names, all: false, via_cli })?
            .start(core, settings)
            .map(|run| run.id);
    adopt_openclaw_provider(provider: String, keep_in: KeyStore, agreed: bool) -> ProviderView =
        adopt(core, &Environment::current(), &provider, keep_in, agreed);
    install_skill() -> InstalledSkill = skill::install(&Environment::current());
}
