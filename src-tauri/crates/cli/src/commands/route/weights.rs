//! The weight profiles.

use crate::app::{App, Exit};
use crate::print;
use serde_json::json;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::core::plain_json;
use tokenpace_api::routing::{Weighed, profiles, remove_profile, save_profile};

#[derive(clap::Args)]
#[command(after_help = "Example:
  tokenpace route weights voice ttfa_ms=60 max_gap_ms=20 cost=20")]
pub struct Args {
    /// Keep the weights under this name
    /// zh: 以此名称保存权重
    #[arg(requires = "values")]
    name: Option<String>,
    /// A criterion that is left out weighs nothing
    /// zh: 各指标的权重；未列出的指标权重为 0
    #[arg(value_name = "CRITERION=WEIGHT", value_parser = parse_weight)]
    values: Vec<(Weighed, f64)>,
    /// Remove one of your own
    /// zh: 删除一组自定义权重
    #[arg(long, value_name = "NAME", conflicts_with = "name")]
    remove: Option<String>,
}

fn key(criterion: Weighed) -> String {
    plain_json(&criterion).as_str().unwrap_or_default().into()
}

fn parse_weight(written: &str) -> Result<(Weighed, f64)> {
    let parsed = written.split_once('=').and_then(|(name, weight)| {
        Some((Weighed::all().find(|criterion| key(*criterion) == name)?, weight.parse().ok()?))
    });
    parsed.ok_or_else(|| {
        let keys = Weighed::all().map(key).collect::<Vec<_>>().join(", ");
        Error::invalid(text!(
            "write it like ttfa_ms=20, with one of {keys}",
            "请写成 ttfa_ms=20 的形式，可用的指标有：{keys}。"
        ))
    })
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    args.remove.iter().try_for_each(|name| remove_profile(core, name))?;
    args.name.map(|name| save_profile(core, &name, &args.values.into_iter().collect())).transpose()?;
    let profiles = profiles(core)?;
    app.show(&json!({ "profiles": profiles }), || {
        let titles = [text!("Criterion", "指标"), text!("Meaning", "含义")]
            .into_iter()
            .chain(profiles.iter().map(|it| Text::verbatim(&it.name)));
        let row = |criterion: Weighed| {
            let weights = profiles.iter().map(|profile| Text::verbatim(profile.weights[&criterion].to_string()));
            [Text::verbatim(key(criterion)), criterion.label()].into_iter().chain(weights).collect()
        };
        print::rows(titles, Weighed::all().map(row));
    })?;
    Ok(Exit::Done)
}
