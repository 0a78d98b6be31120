//! The failures of a request that reached no server, or lost it.

use crate::failure::Destination;
use crate::{Failure, Problem, host_and_port, is_nearby};
use std::error::Error;
use std::io::ErrorKind;

type AnyError = dyn Error + 'static;

impl Destination<'_> {
    pub fn unanswered(&self) -> Failure {
        Problem::Unanswered { host: self.host() }.into()
    }

    pub fn transport(&self, error: &reqwest::Error) -> Failure {
        // The outermost error holds the URL with its query, so only its sources are read.
        match error.source() {
            _ if error.is_timeout() => self.unanswered(),
            Some(source) if error.is_connect() => self.unconnected(source),
            Some(source) => self.interrupted(source),
            None => Problem::Cut { reason: String::new() }.into(),
        }
    }

    /// The body of a reply broke off.
    pub fn lost(&self, error: &AnyError) -> Failure {
        Problem::Cut { reason: self.reason(error) }.into()
    }

    /// A connection that was open failed.
    pub fn interrupted(&self, error: &AnyError) -> Failure {
        let reason = self.reason(error);
        if sources(error).any(|source| source.is::<ureq_proto::Error>()) {
            return Problem::NoHttp { host: self.host(), reason }.into();
        }
        Problem::Cut { reason }.into()
    }

    pub fn unconnected(&self, error: &AnyError) -> Failure {
        let kind = sources(error).filter_map(|source| source.downcast_ref()).last().map(std::io::Error::kind);
        let names = |words: &str| sources(error).any(|source| source.to_string().contains(words));
        let (host, reason) = (self.host(), self.reason(error));
        Failure::from(if kind == Some(ErrorKind::TimedOut) {
            Problem::Unanswered { host }
        } else if names("certificate") {
            Problem::Untrusted { host, reason }
        } else if names("corrupt message") {
            Problem::NoTls { host }
        } else if self.endpoint.is_proxied() {
            Problem::ProxyUnreachable { reason }
        } else if matches!(kind, Some(ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown))
            || (names("dns error") && !is_nearby(self.endpoint.base()))
        {
            Problem::HostNotFound { host, reason }
        } else {
            Problem::NothingAnswers { host, reason }
        })
    }

    fn host(&self) -> String {
        host_and_port(self.endpoint.base())
    }

    /// The innermost cause.
    fn reason(&self, error: &AnyError) -> String {
        self.quote(&sources(error).last().map(ToString::to_string).unwrap_or_default())
    }
}

fn sources(error: &AnyError) -> impl Iterator<Item = &AnyError> {
    std::iter::successors(Some(error), |source| (*source).source())
}
