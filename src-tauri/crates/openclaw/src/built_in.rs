//! The providers that OpenClaw knows without an entry in its config.

use crate::config::side_file;
use crate::{Environment, ModelRef};
use std::fs;

pub struct BuiltIn {
    pub id: &'static str,
    pub base_url: &'static str,
    pub api: &'static str,
    pub key_variables: &'static [&'static str],
}

const fn row(
    id: &'static str,
    base_url: &'static str,
    api: &'static str,
    key_variables: &'static [&'static str],
) -> BuiltIn {
    BuiltIn { id, base_url, api, key_variables }
}

pub const CHAT: &str = "openai-completions";

/// OpenClaw's ids, addresses and variables, which differ here and there from those of our presets.
pub const BUILT_INS: &[BuiltIn] = &[
    row("anthropic", "https://api.anthropic.com", "anthropic-messages", &["ANTHROPIC_API_KEY"]),
    row("cerebras", "https://api.cerebras.ai/v1", CHAT, &["CEREBRAS_API_KEY"]),
    row("deepseek", "https://api.deepseek.com", CHAT, &["DEEPSEEK_API_KEY"]),
    row("fireworks", "https://api.fireworks.ai/inference/v1", CHAT, &["FIREWORKS_API_KEY"]),
    row(
        "google",
        "https://generativelanguage.googleapis.com/v1beta",
        "google-generative-ai",
        &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    ),
    row("groq", "https://api.groq.com/openai/v1", CHAT, &["GROQ_API_KEY"]),
    row("huggingface", "https://router.huggingface.co/v1", CHAT, &["HUGGINGFACE_HUB_TOKEN", "HF_TOKEN"]),
    row("lmstudio", "http://localhost:1234/v1", CHAT, &["LM_API_TOKEN"]),
    row("minimax", "https://api.minimax.io/anthropic", "anthropic-messages", &["MINIMAX_API_KEY"]),
    row("mistral", "https://api.mistral.ai/v1", CHAT, &["MISTRAL_API_KEY"]),
    row("moonshot", "https://api.moonshot.ai/v1", CHAT, &["MOONSHOT_API_KEY"]),
    row("nvidia", "https://integrate.api.nvidia.com/v1", CHAT, &["NVIDIA_API_KEY"]),
    row("ollama", "http://127.0.0.1:11434", "ollama", &["OLLAMA_API_KEY"]),
    row("ollama-cloud", "https://ollama.com", "ollama", &["OLLAMA_API_KEY"]),
    row("openai", "https://api.openai.com/v1", "openai-responses", &["OPENAI_API_KEY"]),
    row("openrouter", "https://openrouter.ai/api/v1", CHAT, &["OPENROUTER_API_KEY"]),
    row("together", "https://api.together.xyz/v1", CHAT, &["TOGETHER_API_KEY"]),
    row("vllm", "http://127.0.0.1:8000/v1", CHAT, &["VLLM_API_KEY"]),
    row("xai", "https://api.x.ai/v1", "openai-responses", &["XAI_API_KEY"]),
    row("zai", "https://api.z.ai/api/paas/v4", CHAT, &["ZAI_API_KEY", "Z_AI_API_KEY"]),
];

pub fn find(provider: &str) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|built_in| built_in.id == provider)
}

/// The id that OpenClaw sends. Its plugins accept short names that the provider itself would refuse.
pub fn wire_id(environment: &Environment, ModelRef { provider, model }: &ModelRef) -> String {
    if matches!(provider.as_str(), "nvidia" | "openrouter") && !model.contains('/') {
        return format!("{provider}/{model}");
    }
    let renamed = || {
        let launcher = fs::canonicalize(environment.program()?).ok()?;
        let plugin = launcher.with_file_name("dist/extensions").join(find(provider)?.id);
        let manifest = side_file(&plugin.join("openclaw.plugin.json"));
        manifest["modelIdNormalization"]["providers"][provider]["aliases"][model].as_str().map(str::to_owned)
    };
    renamed().unwrap_or_else(|| model.clone())
}
