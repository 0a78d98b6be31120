//! An HTTP connection, timed at its socket. Under load the measuring thread gets to a read late, and the
//! general HTTP client hides the socket that could say by how much.

use crate::dial::{AnyResult, Socket};
use crate::http1::{Http1, is_idle};
use crate::payload::Payload;
use crate::{Endpoint, LagWatch, uploads};
use hyper::body::{Body, Incoming};
use hyper::client::conn::http2;
use hyper::header::{ACCEPT, HeaderValue, PROXY_AUTHORIZATION};
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Poll, ready};
use std::time::{Duration, Instant};
use tokenpace_socket::Observer;
use url::{Position, Url};

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Common servers drop an idle connection after 5 s; using one as it closes would fail the request.
pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(4);
/// Lateness that the lag watch can miss between its ticks.
const UNSEEN_LAG: Duration = Duration::from_millis(12);

enum Sender {
    Http1(Box<dyn Socket>),
    Http2(http2::SendRequest<Payload>),
}

#[derive(Default)]
struct Moments {
    last_arrival: Mutex<Option<Instant>>,
    /// Set by the next write.
    departure: Mutex<Option<Arc<OnceLock<Instant>>>>,
}

impl Observer for Moments {
    fn arrived(&self, at: Instant) {
        if let Ok(mut last) = self.last_arrival.lock() {
            *last = last.max(Some(at));
        }
    }

    fn writing(&self) {
        if let Some(written) = self.departure.lock().ok().and_then(|mut departure| departure.take()) {
            written.get_or_init(Instant::now);
        }
    }
}

#[derive(Default)]
pub(crate) struct Link {
    /// `None` while it is closed or in use.
    sender: Mutex<Option<Sender>>,
    moments: Arc<Moments>,
}

impl Link {
    /// Gives the time that connecting took, or `None` if the link was open.
    pub async fn open(&self, endpoint: &Endpoint) -> AnyResult<Option<Duration>> {
        let is_fresh = self.last_arrival().is_some_and(|at| at.elapsed() < IDLE_TIMEOUT);
        self.sender().take_if(|sender| match sender {
            Sender::Http1(socket) => !is_fresh || !is_idle(socket),
            Sender::Http2(sender) => !is_fresh || sender.is_closed(),
        });
        if self.sender().is_some() {
            return Ok(None);
        }
        let began = Instant::now();
        let connected = tokio::time::timeout(CONNECT_TIMEOUT, Box::pin(self.connect(endpoint))).await;
        *self.sender() = Some(connected.map_err(std::io::Error::from)??);
        self.moments.arrived(Instant::now());
        Ok(Some(began.elapsed()))
    }

    async fn connect(&self, endpoint: &Endpoint) -> AnyResult<Sender> {
        let (socket, is_http2) = endpoint.dial(self.moments.clone()).await?;
        if !is_http2 {
            return Ok(Sender::Http1(socket));
        }
        let (sender, connection) = http2::handshake(TokioExecutor::new(), TokioIo::new(socket)).await?;
        tokio::spawn(connection);
        Ok(Sender::Http2(sender))
    }

    fn sender(&self) -> MutexGuard<'_, Option<Sender>> {
        self.sender.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `written` is set when the request leaves. A failure closes the link.
    pub async fn post(
        &self,
        endpoint: &Endpoint,
        url: &Url,
        mut body: Payload,
        written: Arc<OnceLock<Instant>>,
    ) -> AnyResult<Response<Reading>> {
        uploads::wait_for_turn(&mut body).await;
        let sender = self.sender().take().ok_or("the link is closed")?;
        let proxy = endpoint.forwarding_proxy();
        let mut request = Request::post(&url[..Position::AfterQuery]).body(body)?;
        request.headers_mut().clone_from(&endpoint.headers);
        request.headers_mut().entry(ACCEPT).or_insert(HeaderValue::from_static("*/*"));
        if let Some(login) = proxy.and_then(|proxy| proxy.basic_auth()) {
            request.headers_mut().entry(PROXY_AUTHORIZATION).or_insert(login.clone());
        }
        if let Ok(mut departure) = self.moments.departure.lock() {
            *departure = Some(written);
        }
        Ok(match sender {
            Sender::Http1(socket) => Http1::post(socket, request, proxy.is_some()).await?.map(Reading::Http1),
            Sender::Http2(mut sender) => {
                let response = sender.send_request(request).await?;
                *self.sender() = Some(Sender::Http2(sender));
                response.map(Reading::Http2)
            }
        })
    }

    /// Keeps the connection for the next request, if this one's body was read to its end.
    pub fn release(&self, reading: Reading) {
        if let Reading::Http1(http1) = reading {
            *self.sender() = http1.into_idle().map(Sender::Http1);
        }
    }

    fn last_arrival(&self) -> Option<Instant> {
        *self.moments.last_arrival.lock().ok()?
    }

    pub fn arrivals(&self, departure: Instant) -> Arrivals<'_> {
        Arrivals { link: self, previous: departure, previous_read: departure }
    }
}

/// A response's body, as it comes.
#[expect(clippy::large_enum_variant, reason = "a box would be more memory to touch for each token")]
pub(crate) enum Reading {
    Http1(Http1),
    Http2(Incoming),
}

impl Reading {
    /// Gives `take` the next bytes. False at the end.
    pub async fn next(&mut self, mut take: impl FnMut(&[u8])) -> AnyResult<bool> {
        poll_fn(|context| match self {
            Self::Http1(http1) => http1.poll_body(context, &mut take),
            Self::Http2(body) => {
                let frame = ready!(Pin::new(body).poll_frame(context)).transpose()?;
                // Only trailers are not data, and nothing follows them.
                Poll::Ready(Ok(frame.and_then(|frame| frame.into_data().ok()).inspect(|bytes| take(bytes)).is_some()))
            }
        })
        .await
    }
}

/// The arrival times of one reply's reads.
pub(crate) struct Arrivals<'a> {
    link: &'a Link,
    previous: Instant,
    previous_read: Instant,
}

impl Arrivals<'_> {
    /// A stamp is believed only as far as this thread was late or busy with earlier bytes: a packet that waited for
    /// a lost one has an early stamp, and the wall clock behind the stamps can be set.
    pub fn of_latest_read(&mut self, lag: &LagWatch) -> Instant {
        let now = Instant::now();
        let stamp = self.link.last_arrival().unwrap_or(now);
        let unexplained = now - stamp.max(self.previous_read);
        let doubt = match unexplained.saturating_sub(UNSEEN_LAG) {
            Duration::ZERO => Duration::ZERO,
            beyond => beyond.saturating_sub(lag.worst_since(stamp)),
        };
        (self.previous, self.previous_read) = (self.previous.max(stamp + doubt), now);
        self.previous
    }
}
