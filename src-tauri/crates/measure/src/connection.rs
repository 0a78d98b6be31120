//! One worker's connection, and the two moments that the HTTP client hides: connected, and request written.

use crate::link::Link;
use crate::{Endpoint, EndpointConfig, Error, Protocol, Result, is_loopback, text};
use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};
use tower::Service;
use url::Url;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Common servers drop an idle connection after 5 s; using one as it closes would fail the request.
pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// Serves one request at a time, so that the time spent connecting belongs to that request.
/// It is timed at its socket unless a proxy stands between.
pub struct Connection {
    endpoint: Arc<Endpoint>,
    client: reqwest::Client,
    link: Option<Link>,
    connecting: Arc<Mutex<Option<Duration>>>,
}

impl Connection {
    pub fn new(endpoint: &Arc<Endpoint>) -> Result<Self> {
        let connecting = Arc::<Mutex<Option<Duration>>>::default();
        let took = connecting.clone();
        let timing = tower::layer::layer_fn(move |inner| TimedConnector { inner, took: took.clone() });
        let client = client(endpoint, reqwest::Client::builder().connector_layer(timing))?;
        Ok(Self { endpoint: endpoint.clone(), client, link: Link::to(endpoint), connecting })
    }

    pub fn endpoint(&self) -> &Arc<Endpoint> {
        &self.endpoint
    }

    /// One more connection, for one of many streams, which shares what it can with this one.
    pub fn for_load(&self) -> Result<Self> {
        match Link::to(&self.endpoint) {
            None => Self::new(&self.endpoint),
            link => Ok(Self {
                endpoint: self.endpoint.clone(),
                client: self.client.clone(),
                link,
                connecting: Arc::default(),
            }),
        }
    }

    /// Connects a load connection ahead of its first request, which will meet and report whatever goes wrong here.
    pub async fn open(&self) {
        self.open_link().await;
    }

    pub(crate) async fn open_link(&self) -> Option<&Link> {
        let link = self.link.as_ref()?;
        let took = link.open(&self.endpoint).await.ok()?;
        *self.connecting.lock().ok()? = took;
        Some(link)
    }

    pub(crate) fn get(&self, url: Url) -> reqwest::RequestBuilder {
        self.client.get(url).headers(self.endpoint.headers.clone())
    }

    /// `written` is set when the request goes onto an open connection.
    pub(crate) fn post(&self, url: Url, body: Bytes, written: Arc<OnceLock<Instant>>) -> reqwest::RequestBuilder {
        let body = reqwest::Body::wrap(StampedBody { body: Some(body), written });
        self.client.post(url).headers(self.endpoint.headers.clone()).body(body)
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
    client(&*Endpoint::new(EndpointConfig::new(url.clone(), Protocol::default()))?, reqwest::Client::builder())
}

fn client(endpoint: &Endpoint, builder: reqwest::ClientBuilder) -> Result<reqwest::Client> {
    let builder = builder
        .tls_backend_preconfigured(endpoint.tls.clone())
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

struct StampedBody {
    body: Option<Bytes>,
    written: Arc<OnceLock<Instant>>,
}

impl Body for StampedBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.written.get_or_init(Instant::now);
        Poll::Ready(self.body.take().map(|body| Ok(Frame::data(body))))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.body.as_ref().map_or(0, |body| body.len() as u64))
    }
}

#[derive(Clone)]
struct TimedConnector<S> {
    inner: S,
    took: Arc<Mutex<Option<Duration>>>,
}

impl<S: Service<R, Future: Send + 'static>, R> Service<R> for TimedConnector<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<S::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: R) -> Self::Future {
        let (began, took, connecting) = (Instant::now(), self.took.clone(), self.inner.call(request));
        Box::pin(async move {
            let connection = connecting.await?;
            if let Ok(mut took) = took.lock() {
                *took = Some(began.elapsed());
            }
            Ok(connection)
        })
    }
}
