//! Tells a computer that is offline from providers that are down.

use std::collections::HashSet;
use tokenpace_core::{Lane, Run, Runner};
use tokenpace_measure::{Cause, Status, Url, is_nearby, text};

/// With the router up and the line down, names still resolve, and only the silence of several hosts at once tells.
/// The stored samples get that cause, so that nothing which reads them later blames the models.
pub async fn excuse_if_offline(runner: &Runner) {
    let asked_host = |lane: &Lane| {
        let host = remote_host(&lane.access.as_ref().ok()?.provider.url)?;
        let samples = runner.samples(lane);
        (!samples.is_empty() && samples.iter().all(|sample| sample.cause != Some(Cause::Key))).then_some(host)
    };
    let (asked, hosts): (Vec<_>, HashSet<_>) =
        runner.lanes.iter().filter_map(|lane| Some((lane, asked_host(lane)?))).unzip();
    let mut samples = asked.iter().flat_map(|lane| runner.samples(lane));
    if hosts.len() > 1 && samples.all(|sample| sample.status == Status::ConnectError) {
        let reason = text!(
            "No provider on the internet could be reached, so this computer seems to be offline.",
            "互联网上的服务商均无法连接，这台计算机似乎已离线。"
        );
        for lane in asked {
            runner.put_down_to(lane, Cause::Offline, &reason).await;
        }
    }
}

pub(crate) fn reached_the_internet(run: &Run) -> bool {
    run.models.iter().any(|result| remote_host(&result.url).is_some() && result.summary.alive == Some(true))
}

fn remote_host(url: &str) -> Option<String> {
    Some(Url::parse(url).ok().filter(|url| !is_nearby(url))?.host_str()?.into())
}
