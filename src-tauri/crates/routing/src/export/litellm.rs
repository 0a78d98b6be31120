//! LiteLLM's `config.yaml`. Each value is written as JSON, which YAML reads, so no name can become syntax.

use super::Endpoint;
use serde_json::{Value, json};
use tokenpace_measure::Protocol;

pub(super) fn config(endpoints: &[Endpoint]) -> String {
    let name = |place| if place == 0 { "primary".into() } else { format!("fallback-{place}") };
    let mut lines = vec!["model_list:".to_owned()];
    for (place, endpoint) in endpoints.iter().enumerate() {
        lines.extend([format!("  - model_name: {}", name(place)), "    litellm_params:".into()]);
        let set = parameters(endpoint).into_iter().filter(|(_, value)| !value.is_null());
        lines.extend(set.map(|(key, value)| format!("      {key}: {value}")));
    }
    if endpoints.len() > 1 {
        let fallbacks = (1..endpoints.len()).map(name).collect::<Vec<_>>().join(", ");
        lines.push(format!("router_settings:\n  fallbacks:\n    - primary: [{fallbacks}]"));
    }
    lines.join("\n") + "\n"
}

fn parameters(endpoint: &Endpoint) -> [(&'static str, Value); 6] {
    let refer = |variable: &str| format!("os.environ/{variable}");
    let prefix = match endpoint.protocol {
        Protocol::Chat => "openai",
        Protocol::Responses => "openai/responses",
        Protocol::Anthropic => "anthropic",
        Protocol::Gemini => "gemini",
        Protocol::Ollama => "ollama_chat",
    };
    // Without one of its own, LiteLLM would send the vendor's key from its environment to this server.
    let key = endpoint.key_variable.as_deref().map_or_else(|| "none".into(), refer);
    let headers = Some(endpoint.all_headers(refer)).filter(|headers| !headers.is_empty());
    let effort = endpoint.effort_word();
    [
        ("model", json!(format!("{prefix}/{}", endpoint.model.model))),
        ("api_base", json!(endpoint.base_url())),
        ("api_key", json!(key)),
        ("extra_headers", json!(headers)),
        ("reasoning_effort", json!(effort)),
        // LiteLLM refuses an effort for a model that it does not know to reason.
        ("allowed_openai_params", json!(effort.map(|_| ["reasoning_effort"]))),
    ]
}
