//! Where requests go, and with what credentials.

use crate::habits::as_budget;
use crate::payload::Payload;
use crate::protocol::Asked;
use crate::server::Family;
use crate::{Habits, Protocol, Redactor, is_loopback, take_login, tls};
use base64::{Engine, prelude::BASE64_STANDARD};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};
use std::sync::{Arc, OnceLock};
use tokenpace_base::{Error, Result, text};
use url::Url;

#[derive(Clone)]
pub struct EndpointConfig {
    pub base: Url,
    pub protocol: Protocol,
    pub key: Option<SecretString>,
    /// Replaces the protocol's header for the key.
    pub key_header: Option<String>,
    pub headers: Vec<(String, String)>,
    pub secret_headers: Vec<(String, SecretString)>,
    pub secret_query: Vec<(String, SecretString)>,
    /// Merged into each request; a null removes the field.
    pub extra_fields: Map<String, Value>,
    /// May hold a login.
    pub proxy: Option<SecretString>,
    pub ca_pem: Option<String>,
    pub habits: Habits,
}

impl EndpointConfig {
    pub fn new(base: Url, protocol: Protocol) -> Self {
        Self {
            base,
            protocol,
            key: None,
            key_header: None,
            headers: Vec::new(),
            secret_headers: Vec::new(),
            secret_query: Vec::new(),
            extra_fields: Map::new(),
            proxy: None,
            ca_pem: None,
            habits: Habits::default(),
        }
    }
}

/// A checked configuration, shared by all connections to one provider.
pub struct Endpoint {
    pub(crate) config: EndpointConfig,
    /// Secret values are marked sensitive.
    pub(crate) headers: HeaderMap,
    pub(crate) tls: Arc<rustls::ClientConfig>,
    pub(crate) proxy: Option<reqwest::Proxy>,
    /// The proxy that requests go through, the provider's or the system's.
    pub(crate) via: Option<Intercept>,
    /// What kind of server its replies showed it to be.
    pub(crate) family: OnceLock<Family>,
    redactor: Redactor,
}

impl Endpoint {
    pub fn new(config: EndpointConfig) -> Result<Arc<Self>> {
        let (proxy, proxy_password) = config.proxy.as_ref().map(proxy).transpose()?.unzip();
        let proxy_password = proxy_password.flatten();
        let named = config.secret_headers.iter().chain(&config.secret_query).map(|(_, value)| value);
        let secrets = config.key.iter().chain(named).map(|secret| secret.expose_secret().trim());
        let is_local = is_loopback(&config.base);
        Ok(Arc::new(Self {
            redactor: Redactor::new(secrets.chain(proxy_password.as_deref())),
            headers: headers(&config)?,
            tls: tls::config(config.ca_pem.as_deref(), is_local && config.base.scheme() == "http")?.into(),
            via: if is_local { None } else { via(&config)? },
            proxy: proxy.filter(|_| !is_local),
            family: OnceLock::new(),
            config,
        }))
    }

    pub fn base(&self) -> &Url {
        &self.config.base
    }

    pub fn protocol(&self) -> Protocol {
        self.config.protocol
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn has_credentials(&self) -> bool {
        self.headers.values().any(HeaderValue::is_sensitive) || !self.config.secret_query.is_empty()
    }

    pub(crate) fn is_proxied(&self) -> bool {
        self.via.is_some()
    }

    pub(crate) fn url_of<'a>(&'a self, path: &str, query: impl IntoIterator<Item = (&'a str, &'a str)>) -> Url {
        let mut url = self.config.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path.split('/'));
        }
        let secrets = self.config.secret_query.iter().map(|(name, value)| (name.as_str(), value.expose_secret()));
        for (name, value) in query.into_iter().chain(secrets) {
            url.query_pairs_mut().append_pair(name, value);
        }
        url
    }

    pub(crate) fn generation_url(&self, model: &str) -> Url {
        let dialect = self.protocol().dialect();
        self.url_of(&(dialect.path)(model), dialect.query)
    }

    /// With the names of the extra fields that were left out of it.
    pub(crate) fn body(&self, asked: &Asked) -> (Payload, Vec<String>) {
        let mut dropped = Vec::new();
        (Payload::of(asked.request, |request| self.fields(&Asked { request, ..*asked }, &mut dropped)), dropped)
    }

    fn fields(&self, asked: &Asked, dropped: &mut Vec<String>) -> Value {
        let effort = if asked.quirks.effort_as_budget { asked.effort.map(as_budget) } else { asked.effort };
        let mut body = (self.protocol().dialect().body)(&Asked { effort, ..*asked });
        if let Value::Object(fields) = &mut body {
            if let Some(effort) = effort.filter(|_| self.protocol() == Protocol::Chat) {
                self.config.habits.reasoning.set(fields, effort);
            }
            merge(fields, &self.config.extra_fields);
        }
        asked.request.sampling.ask(self.protocol(), !asked.quirks.no_temperature, &mut body);
        let mut leave_out = |object: Option<&mut Value>, name: &str| {
            let removed = object.and_then(|object| object.as_object_mut()?.shift_remove(name));
            dropped.extend(removed.map(|_| name.to_owned()));
        };
        if asked.quirks.no_temperature {
            leave_out(Some(&mut body), "temperature");
        }
        // Several choices would be counted as one reply, and timed as one.
        if body["n"].as_f64() > Some(1.0) {
            leave_out(Some(&mut body), "n");
        }
        if body["generationConfig"]["candidateCount"].as_f64() > Some(1.0) {
            leave_out(body.get_mut("generationConfig"), "candidateCount");
        }
        body
    }
}

/// The value of an `Authorization` header for a user name and password.
pub fn basic_auth(user: &str, password: &str) -> SecretString {
    format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))).into()
}

pub(crate) fn merge(into: &mut Map<String, Value>, extra: &Map<String, Value>) {
    for (name, value) in extra {
        match (into.get_mut(name), value) {
            (Some(Value::Object(inner)), Value::Object(more)) => merge(inner, more),
            (_, Value::Null) => drop(into.shift_remove(name)),
            _ => drop(into.insert(name.clone(), value.clone())),
        }
    }
}

fn via(config: &EndpointConfig) -> Result<Option<Intercept>> {
    let origin = config.base.origin().ascii_serialization().parse().unwrap_or_default();
    let Some(own) = &config.proxy else { return Ok(Matcher::from_system().intercept(&origin)) };
    // Parsing escapes what a URI may not hold, such as an `@` in a password.
    let own = Url::parse(own.expose_secret()).map_err(|_| unusable_proxy())?;
    Matcher::builder().all(own.as_str()).build_lossy().intercept(&origin).map(Some).ok_or_else(unusable_proxy)
}

fn proxy(written: &SecretString) -> Result<(reqwest::Proxy, Option<String>)> {
    let written = written.expose_secret();
    let url = Url::parse(written).ok().filter(|url| url.has_host());
    let known =
        url.filter(|url| matches!(url.scheme(), "http" | "https" | "socks5" | "socks5h" | "socks4" | "socks4a"));
    match (reqwest::Proxy::all(written), known) {
        (Ok(proxy), Some(mut url)) => Ok((proxy, take_login(&mut url).map(|(_, password)| password))),
        _ => Err(unusable_proxy()),
    }
}

fn unusable_proxy() -> Error {
    Error::invalid(text!(
        "The proxy's address cannot be used; write it like http://host:3128 or socks5://host:1080.",
        "无法使用该代理地址；请写成 http://host:3128 或 socks5://host:1080 的形式。"
    ))
}

fn headers(config: &EndpointConfig) -> Result<HeaderMap> {
    let dialect = config.protocol.dialect();
    let mut headers = HeaderMap::new();
    headers.insert(header::USER_AGENT, HeaderValue::from_static(concat!("tokenpace/", env!("CARGO_PKG_VERSION"))));
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    // Without this a server may choose to compress, which holds text back.
    headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    let mut insert = |name: &str, value: &str, is_secret: bool| {
        let parsed = HeaderName::try_from(name.trim()).map_err(|_| {
            Error::invalid(text!(
                "A header's name may hold only letters, digits and hyphens.",
                "请求头名称只能包含字母、数字和连字符。"
            ))
        })?;
        let printable = HeaderValue::try_from(value.trim()).ok().filter(|_| !is_secret || value.is_ascii());
        let mut value = printable.ok_or_else(|| {
            Error::invalid(text!(
                "The value for the header {parsed} holds a line break or another character that cannot be sent; copy it again.",
                "请求头 {parsed} 的值含有换行或其他无法发送的字符；请重新复制。"
            ))
        })?;
        value.set_sensitive(is_secret);
        headers.insert(parsed, value);
        Ok(())
    };
    dialect.headers.iter().try_for_each(|(name, value)| insert(name, value, false))?;
    if let Some(key) = &config.key {
        let name = config.key_header.as_deref().unwrap_or(dialect.key_header);
        let scheme = if name.eq_ignore_ascii_case("authorization") { "Bearer " } else { "" };
        insert(name, &format!("{scheme}{}", key.expose_secret().trim()), true)?;
    }
    config.headers.iter().try_for_each(|(name, value)| insert(name, value, false))?;
    config.secret_headers.iter().try_for_each(|(name, value)| insert(name, value.expose_secret(), true))?;
    Ok(headers)
}
