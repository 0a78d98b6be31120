//! Opens the stamped socket to an endpoint, straight or through its proxy, with TLS on top where that is due.

use crate::Endpoint;
use hyper::Uri;
use hyper::header::{HeaderMap, USER_AGENT};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV4, SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::Intercept;
use hyper_util::rt::TokioIo;
use rustls::{ClientConfig, pki_types::ServerName};
use std::error::Error;
use std::future::ready;
use std::pin::Pin;
use std::sync::Arc;
use tokenpace_socket::{Observer, Stamped};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tower::{Service, ServiceExt, service_fn};

pub(crate) type AnyResult<T> = Result<T, Box<dyn Error + Send + Sync>>;
type Tunnelling = Pin<Box<dyn Future<Output = AnyResult<TokioIo<Box<dyn Socket>>>> + Send>>;

pub(crate) trait Socket: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Socket for T {}

impl Endpoint {
    /// The proxy that is sent whole requests, where others are asked for a tunnel.
    pub(crate) fn forwarding_proxy(&self) -> Option<&Intercept> {
        let is_http = |proxy: &&Intercept| matches!(proxy.uri().scheme_str(), Some("http" | "https"));
        self.via.as_ref().filter(is_http).filter(|_| self.base().scheme() == "http")
    }

    /// Also says whether HTTP/2 was agreed on.
    pub(crate) async fn dial(
        &self,
        observer: Arc<impl Observer + Send + Sync + 'static>,
    ) -> AnyResult<(Box<dyn Socket>, bool)> {
        let (host, port) = (self.base().host_str().unwrap_or_default(), self.base().port_or_known_default());
        let target: Uri = format!("{}://{host}:{}", self.base().scheme(), port.unwrap_or_default()).parse()?;
        let mut connector = HttpConnector::new();
        connector.enforce_http(false);
        let first_hop = self.via.as_ref().map_or(Ok(target.clone()), address_of)?;
        let stream = connector.oneshot(first_hop).await?.into_inner();
        let mut socket: Box<dyn Socket> = Box::new(Stamped::new(stream, observer));
        if let Some(proxy) = &self.via {
            if proxy.uri().scheme_str() == Some("https") {
                let mut tls = ClientConfig::clone(&self.tls);
                tls.alpn_protocols.clear();
                socket = Box::new(secure(socket, proxy.uri(), tls.into()).await?);
            }
            if self.forwarding_proxy().is_none() {
                let leaves_names_to_us = matches!(proxy.uri().scheme_str(), Some("socks4" | "socks5"));
                let target = if leaves_names_to_us { resolved(&target).await? } else { target.clone() };
                socket = self.tunnel(socket, proxy, target).await?.into_inner();
            }
        }
        if target.scheme_str() != Some("https") {
            return Ok((socket, false));
        }
        let socket = secure(socket, &target, self.tls.clone()).await?;
        let is_http2 = socket.get_ref().1.alpn_protocol() == Some(b"h2");
        Ok((Box::new(socket), is_http2))
    }

    fn tunnel(&self, socket: Box<dyn Socket>, proxy: &Intercept, target: Uri) -> Tunnelling {
        let mut socket = Some(TokioIo::new(socket));
        let opened = service_fn(move |_: Uri| ready(socket.take().ok_or(std::io::Error::other("asked twice"))));
        let address = proxy.uri().clone();
        match proxy.uri().scheme_str() {
            Some("socks4" | "socks4a") => Box::pin(SocksV4::new(address, opened).map_err(Box::from).call(target)),
            Some("socks5" | "socks5h") => {
                let mut socks = SocksV5::new(address, opened);
                if let Some((user, password)) = proxy.raw_auth() {
                    socks = socks.with_auth(user.into(), password.into());
                }
                Box::pin(socks.map_err(Box::from).call(target))
            }
            _ => {
                let agent = self.headers.get(USER_AGENT).map(|agent| (USER_AGENT, agent.clone()));
                let mut tunnel = Tunnel::new(address, opened).with_headers(HeaderMap::from_iter(agent));
                if let Some(login) = proxy.basic_auth() {
                    tunnel = tunnel.with_auth(login.clone());
                }
                Box::pin(tunnel.map_err(Box::from).call(target))
            }
        }
    }
}

/// The connector would take port 80 for a SOCKS proxy that names none.
fn address_of(proxy: &Intercept) -> AnyResult<Uri> {
    let uri = proxy.uri();
    Ok(match (uri.scheme_str(), uri.host(), uri.port()) {
        (Some(scheme), Some(host), None) if scheme.starts_with("socks") => format!("{scheme}://{host}:1080").parse()?,
        _ => uri.clone(),
    })
}

fn bare_host(uri: &Uri) -> &str {
    uri.host().unwrap_or_default().trim_matches(['[', ']'])
}

/// To IPv4 if it can be, since SOCKS4 knows nothing else.
async fn resolved(target: &Uri) -> AnyResult<Uri> {
    let found = tokio::net::lookup_host((bare_host(target), target.port_u16().unwrap_or_default())).await?;
    let address = found.min_by_key(|address| address.is_ipv6()).ok_or("the name has no address")?;
    Ok(format!("{}://{address}", target.scheme_str().unwrap_or_default()).parse()?)
}

async fn secure(socket: Box<dyn Socket>, peer: &Uri, tls: Arc<ClientConfig>) -> AnyResult<TlsStream<Box<dyn Socket>>> {
    let name = ServerName::try_from(bare_host(peer).to_owned())?;
    Ok(TlsConnector::from(tls).connect(name, socket).await?)
}
