//! What a self-hosted server says of itself and of a model. Only one whose replies gave its kind away is asked
//! for its facts.

use crate::connection::client;
use crate::{Endpoint, Protocol, Url, is_nearby};
use reqwest::Client;
use reqwest::header::HeaderMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokenpace_base::{Text, text};
use ts_rs::TS;

const LONGEST_FACT: usize = 120;
/// Ollama sends no header of its own, and signs each chunk of OpenAI's protocol with this.
const OLLAMAS_MARK: &[u8] = b"\"fp_ollama\"";
const DIGEST_CHARS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ServerFacts {
    pub software: String,
    pub version: Option<String>,
    /// The model's file, repository or digest.
    pub weights: Option<String>,
    pub quantisation: Option<String>,
    /// What one request may use, as the model is loaded.
    pub context_tokens: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Family {
    LlamaCpp,
    Ollama,
    /// vLLM and SGLang, but also gateways.
    Python,
    /// LM Studio, but also gateways.
    Node,
}

impl ServerFacts {
    /// Such as "llama.cpp b9222, a.gguf, Q8_0, context of 4096 tokens".
    pub fn describe(&self) -> Text {
        let software = [Some(&self.software), self.version.as_ref()].into_iter().flatten().cloned().collect::<Vec<_>>();
        let names = [Some(software.join(" ")), self.weights.clone(), self.quantisation.clone()];
        let context = self.context_tokens.map(|tokens| text!("context of {tokens} tokens", "上下文 {tokens} token"));
        let parts: Vec<Text> = names.into_iter().flatten().map(Text::verbatim).chain(context).collect();
        Text::join(&parts, &text!(", ", "，"))
    }

    /// A sentence, where something that both runs were told differs.
    pub fn change(model: &str, before: Option<&Self>, after: Option<&Self>) -> Option<Text> {
        let (before, after) = (before?, after?);
        let [earlier, later] = [before, after].map(|it| {
            let context = it.context_tokens.map(|tokens| tokens.to_string());
            [Some(it.software.clone()), it.version.clone(), it.weights.clone(), it.quantisation.clone(), context]
        });
        let differs = earlier.iter().zip(&later).any(|(was, is)| was.is_some() && is.is_some() && was != is);
        let (was, is) = (before.describe(), after.describe());
        differs.then(|| Text {
            en: format!("{model} ran on {}; then on {}.", was.en, is.en),
            zh: format!("{model} 先运行于 {}；后运行于 {}。", was.zh, is.zh),
        })
    }
}

impl Endpoint {
    /// Takes the headers of a reply that succeeded.
    pub(crate) fn notice_headers(&self, headers: &HeaderMap) {
        let says = |name: &str, value: &str| headers.get(name).is_some_and(|said| said == value);
        let family = if says("server", "llama.cpp") {
            Family::LlamaCpp
        } else if self.protocol() == Protocol::Ollama {
            Family::Ollama
        } else if says("server", "uvicorn") || says("server", "granian") {
            Family::Python
        } else if says("x-powered-by", "Express") && is_nearby(self.base()) {
            Family::Node
        } else {
            return;
        };
        self.family.get_or_init(|| family);
    }

    pub(crate) fn notice_first_read(&self, bytes: &[u8]) {
        if memchr::memmem::find(bytes, OLLAMAS_MARK).is_some() {
            self.family.get_or_init(|| Family::Ollama);
        }
    }

    /// One for each of the models. It loads no model, and has no time limit of its own.
    pub async fn server_facts(&self, models: &[&str]) -> Option<Vec<ServerFacts>> {
        let family = *self.family.get()?;
        let asking = Asking { endpoint: self, client: client(self).ok()? };
        match family {
            Family::LlamaCpp => asking.llama_cpp(models).await,
            Family::Ollama => asking.ollama(models).await,
            Family::Python => asking.python(models).await,
            Family::Node => asking.lm_studio(models).await,
        }
    }

    /// The text at `/metrics`. It loads no model, and has no time limit of its own.
    pub async fn metrics_page(&self, model: &str) -> Option<String> {
        // The connection is not kept, as an idle one holds one of llama.cpp's few threads.
        let client = client(self).ok()?;
        // llama.cpp needs the name where it serves several models, and the others ignore it.
        let url = self.url_from_root("metrics", &[("model", model), ("autoload", "false")]);
        self.page_text(client.get(url)).await.ok()
    }

    /// A reverse proxy may have put the server's root below its own.
    fn url_from_root(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut url = self.url_of("", query.iter().copied());
        let root = self.base().path().trim_end_matches('/').trim_end_matches("/v1");
        url.set_path(&format!("{root}/{path}"));
        url
    }
}

struct Asking<'a> {
    endpoint: &'a Endpoint,
    client: Client,
}

impl Asking<'_> {
    async fn get(&self, path: &str, query: &[(&str, &str)]) -> Option<Value> {
        self.endpoint.page(self.client.get(self.endpoint.url_from_root(path, query))).await.ok()
    }

    fn word(&self, said: &Value) -> Option<String> {
        let said = self.endpoint.redactor().in_reply(said.as_str()?.trim());
        Some(said.chars().filter(|c| !c.is_control()).take(LONGEST_FACT).collect()).filter(|_| !said.is_empty())
    }

    /// A repository stays whole. A path loses its folders, which name the user.
    fn weights(&self, said: &Value) -> Option<String> {
        let path = said.as_str()?.trim_end_matches('/');
        let is_repository =
            path.matches('/').count() == 1 && !path.starts_with(['/', '.', '~']) && !path.ends_with(".gguf");
        self.word(&if is_repository { path } else { path.rsplit(['/', '\\']).next()? }.into())
    }

    async fn llama_cpp(&self, models: &[&str]) -> Option<Vec<ServerFacts>> {
        let mut all = Vec::new();
        for model in models {
            // A server of several models refuses one that is not loaded now.
            let props = self.get("props", &[("model", model), ("autoload", "false")]).await.unwrap_or_default();
            let weights = self.weights(&props["model_path"]);
            all.push(ServerFacts {
                software: "llama.cpp".into(),
                version: self.word(&props["build_info"]),
                quantisation: self.word(&props["model_ftype"]).or_else(|| quantisation_in(weights.as_deref()?)),
                context_tokens: tokens(&props["default_generation_settings"]["n_ctx"]),
                weights,
            });
        }
        Some(all)
    }

    async fn ollama(&self, models: &[&str]) -> Option<Vec<ServerFacts>> {
        let version = self.word(&self.get("api/version", &[]).await?["version"])?;
        let stored = self.get("api/tags", &[]).await.unwrap_or_default();
        let loaded = self.get("api/ps", &[]).await.unwrap_or_default();
        let facts = |model: &&str| {
            let name = if model.contains(':') { model.to_string() } else { format!("{model}:latest") };
            let [stored, loaded] = [&stored, &loaded].map(|list| entry(&list["models"], "name", &name));
            ServerFacts {
                software: "Ollama".into(),
                version: Some(version.clone()),
                weights: self.word(&stored["digest"]).map(|digest| digest.chars().take(DIGEST_CHARS).collect()),
                quantisation: self.word(&stored["details"]["quantization_level"]),
                context_tokens: tokens(&loaded["context_length"]),
            }
        };
        Some(models.iter().map(facts).collect())
    }

    async fn python(&self, models: &[&str]) -> Option<Vec<ServerFacts>> {
        let listed = self.get("v1/models", &[]).await?;
        let (software, about) = match listed["data"][0]["owned_by"].as_str()? {
            "vllm" => ("vLLM", self.get("version", &[]).await),
            "sglang" => match self.get("server_info", &[]).await {
                None => ("SGLang", self.get("get_server_info", &[]).await),
                about => ("SGLang", about),
            },
            _ => return None,
        };
        let about = about.unwrap_or_default();
        let facts = |model: &&str| {
            let listed = entry(&listed["data"], "id", model);
            let weights = self.weights(&about["model_path"]).or_else(|| self.weights(&listed["root"]));
            ServerFacts {
                software: software.into(),
                version: self.word(&about["version"]),
                quantisation: self.word(&about["quantization"]).or_else(|| quantisation_in(weights.as_deref()?)),
                context_tokens: tokens(&listed["max_model_len"]),
                weights,
            }
        };
        Some(models.iter().map(facts).collect())
    }

    async fn lm_studio(&self, models: &[&str]) -> Option<Vec<ServerFacts>> {
        let listed = self.get("api/v0/models", &[]).await?;
        let facts = |model: &&str| {
            let listed = entry(&listed["data"], "id", model);
            ServerFacts {
                software: "LM Studio".into(),
                quantisation: self.word(&listed["quantization"]),
                context_tokens: tokens(&listed["loaded_context_length"]),
                ..ServerFacts::default()
            }
        };
        listed["data"][0].get("compatibility_type").map(|_| models.iter().map(facts).collect())
    }
}

fn entry<'a>(list: &'a Value, field: &str, name: &str) -> &'a Value {
    let is_named = |entry: &&Value| entry[field].as_str().is_some_and(|its| its.eq_ignore_ascii_case(name));
    list.as_array().and_then(|entries| entries.iter().find(is_named)).unwrap_or(&Value::Null)
}

fn tokens(said: &Value) -> Option<u32> {
    said.as_u64()?.try_into().ok().filter(|tokens| *tokens > 0)
}

/// By the custom of naming weights, as in `Qwen3-8B-Q4_K_M.gguf` or `Qwen3-8B-AWQ`.
fn quantisation_in(name: &str) -> Option<String> {
    const METHODS: [&str; 8] = ["F16", "BF16", "F32", "FP8", "MXFP4", "NVFP4", "AWQ", "GPTQ"];
    let is_ggufs = |word: &str| {
        let bits = word.trim_start_matches(['I', 'T']).strip_prefix('Q');
        bits.is_some_and(|bits| matches!(bits.as_bytes(), [b'1'..=b'8'] | [b'1'..=b'8', b'_', ..]))
    };
    name.to_uppercase().rsplit(['-', '.', '/']).find(|word| METHODS.contains(word) || is_ggufs(word)).map(Into::into)
}
