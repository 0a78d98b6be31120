//! From a provider to an endpoint with its key. A key that was found goes only to its own origin, or to loopback.

use super::Provider;
use super::tidy::filled;
use crate::Core;
use crate::secrets::{KeyStore, Secrets};
use std::sync::Arc;
use tokenpace_base::{Code, Error, Result, Text, text};
use tokenpace_measure::{Endpoint, EndpointConfig, Habits, Protocol, Quirks, Url, is_loopback, is_nearby};

const HOSTED_PARALLEL: u32 = 8;

/// A provider that is ready for requests.
pub struct Access {
    pub provider: Provider,
    pub endpoint: Arc<Endpoint>,
    /// Where the key came from, to follow "key from".
    pub key_from: Option<Text>,
}

impl Provider {
    /// How many models may be asked at once without measuring our own queue.
    pub fn parallel(&self) -> u32 {
        self.parallel.unwrap_or(if self.is_hosted() { HOSTED_PARALLEL } else { 1 })
    }

    /// A vendor's service, or the demo's likeness of one.
    pub fn is_hosted(&self) -> bool {
        self.is_simulated() || self.preset().is_some_and(|preset| !preset.local)
    }

    /// Whether switching models makes the server load one, so that each should be tested in one go.
    pub fn loads_on_demand(&self) -> bool {
        match self.preset() {
            Some(preset) => preset.loads_on_demand,
            None => self.protocol == Protocol::Ollama,
        }
    }

    pub(crate) fn quirks(&self) -> Quirks {
        self.preset().map_or(Quirks::default(), |preset| Quirks {
            completion_cap: preset.completion_cap,
            no_stream_options: preset.no_stream_options,
            ..Quirks::default()
        })
    }

    fn habits(&self, base: &Url) -> Habits {
        self.preset().map_or(Habits::default(), |preset| Habits {
            reasoning: preset.reasoning.clone(),
            bare_404_is_model: preset.bare_404_is_model && base.path().trim_matches('/') == preset.path(),
        })
    }
}

pub(super) fn variable_value(name: &str) -> Option<String> {
    filled(std::env::var(name).ok())
}

/// The first of the preset's variables that is set, if its key may go to this provider's address.
pub(super) fn vendor_variable(provider: &Provider) -> Option<&'static str> {
    let base = provider.base().ok()?;
    let preset = provider.preset().filter(|preset| preset.is_at(&base) || is_loopback(&base))?;
    preset.all_variables().map(String::as_str).find(|name| variable_value(name).is_some())
}

/// The variable that outranks a saved key: the one that the user chose, or else the scripts', if it is set.
pub(super) fn outranking_variable(provider: &Provider) -> Option<&str> {
    let of_scripts = provider.preset().and_then(|preset| preset.script_variable.as_deref());
    provider.key_variable.as_deref().or(vendor_variable(provider).filter(|found| Some(*found) == of_scripts))
}

impl Core {
    /// May wait for the keyring, so call it before any clock starts.
    pub fn access(&self, id: &str) -> Result<Access> {
        self.refuse_if_staged()?;
        let mut provider = self.provider(id)?;
        if provider.is_simulated() {
            provider.url = format!("{}/v1", self.demo_server()?.url());
        }
        let (secrets, key_from) = match self.0.temporaries.get(id) {
            Some(temporary) => (temporary.secrets, temporary.key_from),
            None => self.find_secrets(&provider)?,
        };
        Access::new(provider, &secrets, key_from)
    }

    /// The chosen variable, or else the scripts' variable, the saved key, and the vendor's variable, in that order.
    pub(super) fn find_secrets(&self, provider: &Provider) -> Result<(Secrets, Option<Text>)> {
        let outranking = outranking_variable(provider);
        let holds_more = provider.has_secret_query || !provider.secret_headers.is_empty() || provider.proxy.is_some();
        let holds_key_alone = provider.has_key && !holds_more;
        let saved = match self.saved_secrets(provider, outranking.is_some() && holds_key_alone) {
            Err(_) if vendor_variable(provider).is_some() && holds_key_alone => Secrets::default(),
            saved => saved?,
        };
        let place = provider.vault.as_ref().map(|vault| match vault.store {
            KeyStore::Keyring => text!("the keyring", "密钥环"),
            KeyStore::Memory => text!("memory", "内存"),
        });
        with_variable(provider, saved, place, outranking)
    }

    fn saved_secrets(&self, provider: &Provider, needless: bool) -> Result<Secrets> {
        let Some(vault) = provider.vault.as_ref().filter(|_| !needless) else { return Ok(Secrets::default()) };
        let origin = provider.base()?.origin().ascii_serialization();
        let Text { en, zh } = provider.shown_name();
        self.0.vaults.read(vault)?.filter(|secrets| secrets.origin == origin).ok_or_else(|| {
            Error::new(
                Code::Keyring,
                match vault.store {
                    KeyStore::Memory => text!(
                        "The key for {en} was held in memory only, and is gone; enter it again.",
                        "{zh} 的密钥只保存在内存中，现已丢失；请重新输入。"
                    ),
                    KeyStore::Keyring => text!(
                        "The keyring has no key for {en} at this address; enter it again.",
                        "密钥环中没有 {zh} 在此地址的密钥；请重新输入。"
                    ),
                },
            )
        })
    }
}

/// Takes the key from the `outranking` variable or, where `secrets` hold none, from the vendor's.
/// Also says where the key is from, which is otherwise `place`.
pub(super) fn with_variable(
    provider: &Provider,
    secrets: Secrets,
    place: Option<Text>,
    outranking: Option<&str>,
) -> Result<(Secrets, Option<Text>)> {
    let Some(variable) = outranking.or(vendor_variable(provider).filter(|_| !secrets.hold_a_key())) else {
        let place = place.filter(|_| secrets.key.is_some());
        return Ok((secrets, place));
    };
    let key = variable_value(variable).ok_or_else(|| {
        Error::invalid(text!(
            "The environment variable {variable} is not set; set it before starting Tokenpace, or save the key.",
            "环境变量 {variable} 未设置；请在启动 Tokenpace 前设置，或直接保存密钥。"
        ))
    })?;
    Ok((Secrets { key: Some(key), ..secrets }, Some(Text::verbatim(variable))))
}

impl Access {
    pub(super) fn new(provider: Provider, secrets: &Secrets, key_from: Option<Text>) -> Result<Self> {
        let base = provider.base()?;
        if let Some(preset) =
            provider.preset().filter(|preset| !secrets.travel() && preset.is_at(&base) && !is_nearby(&base))
        {
            let Text { en, zh } = &preset.name;
            let variable = preset.all_variables().next().map_or("", String::as_str);
            return Err(Error::invalid(text!(
                "There is no key for {en}; save one for this provider, or set {variable}.",
                "没有 {zh} 的密钥；请为该服务商保存密钥，或设置 {variable}。"
            )));
        }
        Ok(Self { endpoint: endpoint(&provider, base, secrets)?, provider, key_from })
    }
}

/// Finds what is wrong with headers, a proxy or a CA before it is saved.
pub(super) fn check_endpoint(provider: &Provider, secrets: &Secrets) -> Result<()> {
    endpoint(provider, provider.base()?, secrets).map(drop)
}

fn endpoint(provider: &Provider, base: Url, secrets: &Secrets) -> Result<Arc<Endpoint>> {
    let secret_pairs =
        |pairs: &[(String, String)]| pairs.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect();
    Endpoint::new(EndpointConfig {
        habits: provider.habits(&base),
        base,
        protocol: provider.protocol,
        key: secrets.key.as_deref().map(Into::into),
        key_header: provider.key_header.clone().or_else(|| provider.preset()?.key_header.clone()),
        headers: provider.headers.clone(),
        secret_headers: secret_pairs(&secrets.headers),
        secret_query: secret_pairs(&secrets.query),
        extra_fields: provider.extra_fields.clone(),
        proxy: secrets.proxy.as_deref().or(provider.proxy.as_deref()).map(Into::into),
        ca_pem: provider.ca_pem.clone(),
    })
}
