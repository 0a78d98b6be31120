//! One worker's connection, and the general HTTP client for all that is not timed.

use crate::failure::Destination;
use crate::link::{CONNECT_TIMEOUT, IDLE_TIMEOUT, Link, Reading};
use crate::payload::Payload;
use crate::{Endpoint, EndpointConfig, Failure, Protocol, is_loopback};
use hyper::Response;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use tokenpace_base::{Error, Result, text};
use url::Url;

/// Serves one request at a time, so that the time spent connecting belongs to that request.
pub struct Connection {
    endpoint: Arc<Endpoint>,
    pub(crate) link: Link,
    connecting: Mutex<Option<Duration>>,
}

impl Connection {
    pub fn new(endpoint: &Arc<Endpoint>) -> Self {
        Self { endpoint: endpoint.clone(), link: Link::default(), connecting: Mutex::default() }
    }

    pub(crate) fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Connects ahead of the first request, which will meet and report whatever goes wrong here.
    pub async fn open(&self) {
        self.link.open(&self.endpoint).await.ok();
    }

    /// `written` is set when the request goes onto an open connection.
    pub(crate) async fn post(
        &self,
        destination: &Destination<'_>,
        body: Payload,
        written: Arc<OnceLock<Instant>>,
    ) -> Result<Response<Reading>, Failure> {
        let took = self.link.open(&self.endpoint).await.map_err(|error| destination.unconnected(&*error))?;
        if let Ok(mut connecting) = self.connecting.lock() {
            *connecting = took;
        }
        let url = self.endpoint.generation_url(destination.model);
        self.link.post(&self.endpoint, &url, body, written).await.map_err(|error| destination.interrupted(&*error))
    }

    pub(crate) fn has_just_connected(&self) -> bool {
        self.connecting.lock().is_ok_and(|took| took.is_some())
    }

    /// How long the newest connection took to open; `None` if none was opened since the last call.
    pub(crate) fn take_connect_time(&self) -> Option<Duration> {
        self.connecting.lock().ok()?.take()
    }
}

/// A client for an address that is no model's, such as a webhook. It follows no redirect either.
pub fn web_client(url: &Url) -> Result<reqwest::Client> {
    client(&*Endpoint::new(EndpointConfig::new(url.clone(), Protocol::default()))?)
}

pub(crate) fn client(endpoint: &Endpoint) -> Result<reqwest::Client> {
    let builder = reqwest::Client::builder()
        .tls_backend_preconfigured(rustls::ClientConfig::clone(&endpoint.tls))
        // A redirect would carry the key to wherever it points.
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(IDLE_TIMEOUT);
    let builder = match &endpoint.proxy {
        Some(proxy) => builder.proxy(proxy.clone()),
        None if is_loopback(endpoint.base()) => builder.no_proxy(),
        None => builder,
    };
    builder.build().map_err(|error| {
        Error::failed(text!("The HTTP client cannot be set up: {error}.", "无法初始化 HTTP 客户端：{error}。"))
    })
}
