//! The real OpenClaw, offline and confined to a test's home.

use crate::locate::cached;
use crate::{Home, LlamaServer};
use serde_json::Value;
use std::path::PathBuf;

impl Home {
    /// Puts the real `openclaw` on this home's `PATH`.
    pub fn install_openclaw(&mut self) -> Option<()> {
        self.add_to_path(&cached("node")?.join("bin"));
        self.add_to_path(&cached("openclaw")?.join("node_modules/.bin"));
        for name in ["OPENCLAW_OFFLINE", "OPENCLAW_NO_AUTO_UPDATE", "DO_NOT_TRACK"] {
            self.set(name, "1");
        }
        Some(())
    }

    /// Writes a commented `openclaw.json` whose primary, `local/smol`, is at `url`, with its key in `LOCAL_KEY`.
    pub fn configure_openclaw(&mut self, url: &str) -> PathBuf {
        self.set("LOCAL_KEY", LlamaServer::KEY);
        let config = r#"{
  // Keep OpenClaw off the network.
  update: { checkOnStart: false },
  telemetry: { enabled: false },
  agents: { defaults: { model: { primary: "local/smol", fallbacks: [] } } },
  models: {
    mode: "replace",
    catalogRefresh: { enabled: false },
    providers: {
      local: {
        baseUrl: "URL",
        api: "openai-completions",
        apiKey: "${LOCAL_KEY}",
        models: [{ id: "smol", name: "smol", contextWindow: 2048, maxTokens: 64 }],
      },
    },
  },
}
"#;
        self.write(".openclaw/openclaw.json", config.replace("URL", url))
    }

    /// What `openclaw ARGUMENTS --json` prints. A call takes 2 to 8 s of CPU.
    pub fn openclaw_json(&self, arguments: &[&str]) -> Value {
        let output = self.command("openclaw").args(arguments).arg("--json").output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("openclaw {arguments:?} gave {output:?}"))
    }
}
