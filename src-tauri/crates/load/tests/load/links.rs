//! The connections of a sweep.

use crate::*;
use tokenpace_core::ProviderDraft;
use tokenpace_sim::{Failure, Script};

#[test]
fn tls_goes_over_http2_with_the_key_the_query_and_a_connection_a_stream() {
    let mut rig = Rig::with(Simulator::options().tls().key("secret-key"), model());
    let draft = ProviderDraft {
        url: rig.simulator.url() + "/v1?api-version=1",
        key: Some("secret-key".into()),
        ca_pem: rig.simulator.ca_pem().map(Into::into),
        ..ProviderDraft::default()
    };
    rig.model.provider = rig.core.add_temporary("secure", draft, None).unwrap();
    assert_eq!(rig.level(plan("3", 9)).ttft_ms.count, 9);
    let records = rig.simulator.generations();
    // The first connection asked for the metrics.
    assert!(
        records.iter().all(|record| record.http2 && record.connection <= 4 && record.path.ends_with("?api-version=1"))
    );
}

#[test]
fn an_untrusted_certificate_and_a_dead_server_are_named() {
    let untrusted = Rig::with(Simulator::options().tls(), model());
    assert!(untrusted.sweep(plan("1", 1)).sentence.en.contains("not trusted"));

    let mut dead = Rig::new(model());
    dead.simulator.stop();
    assert_eq!(dead.level(plan("2", 2)).errors_by_kind["connect_error"].count, 2);
}

#[test]
fn a_stream_goes_on_after_a_closed_a_hung_and_a_lingering_connection() {
    let reply = || {
        Script::sse()
            .data(1, r#"{"choices":[{"delta":{"content":"Hi"}}],"usage":{"completion_tokens":1}}"#)
            .data(0, "[DONE]")
    };
    let model =
        model().fail_when(|number, _| (number == 4).then_some(Failure::Hang)).script(move |number, _| match number {
            1 => Some(reply().header("connection", "close")),
            2 => Some(reply().hang()),
            3 => Some(Script::silence()),
            _ => None,
        });
    let rig = Rig::new(model);
    let level = rig.level(LoadPlan { timeout_s: 1.0, ..plan("1", 5) });
    assert_eq!((level.ttft_ms.count, level.errors_by_kind["timeout"].count), (3, 2));
    let records = rig.simulator.generations();
    assert_eq!(records.len(), 5);
    assert_eq!(records[0].header("host"), rig.simulator.url().strip_prefix("http://"));
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Simulator::options().record().start(vec![model()]).unwrap();
    let target = elsewhere.url() + "/v1/chat/completions";
    let rig = Rig::new(model().script(move |_, _| Script::status(307).header("location", &target)));
    assert_eq!(rig.level(plan("1", 1)).errors_by_kind["http_307"].count, 1);
    assert!(elsewhere.requests().is_empty());
}
