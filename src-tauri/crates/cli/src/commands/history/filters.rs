//! The flags that choose a part of the history.

use super::time::When;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeSet;
use strum::VariantArray;
use tokenpace_api::base::{Error, Result, text};
use tokenpace_api::core::{Core, DEMO, RunKind, RunOutline, plain_json};
use tokenpace_api::history::{Filter, choices, list_runs};

const MOST_NAMED: usize = 12;

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// Only this provider's models
    /// zh: 只看此服务商的模型
    #[arg(long, value_name = "P")]
    provider: Option<String>,
    /// Only this model: its name, a part of it, or provider/model
    /// zh: 只看此模型：名称、名称的一部分，或 服务商/模型
    #[arg(long, value_name = "M")]
    model: Option<String>,
    /// From then on, in local time: 7d, 12h, today, 'yesterday 18:00', 2027-01-03
    /// zh: 起始时间（本地时间）：7d、12h、今天、'昨天 18:00'、2027-01-03
    #[arg(long, value_name = "WHEN")]
    since: Option<When>,
    /// Up to then; a day counts whole
    /// zh: 截止时间；只写日期则包含当天全天
    #[arg(long, value_name = "WHEN")]
    until: Option<When>,
    /// The demo's runs, which never mix with real ones [default: where there are no others]
    /// zh: 演示的模拟运行，它们不会与真实运行混在一起 [没有真实运行时的默认值]
    #[arg(long)]
    simulated: bool,
}

#[derive(clap::Args)]
pub struct RunFilters {
    #[command(flatten)]
    filters: Filters,
    /// Only runs of this kind
    /// zh: 只看此类型的运行
    #[arg(long, help_heading = "Filters", value_parser = one_of(RunKind::VARIANTS.iter().copied()))]
    kind: Option<RunKind>,
}

/// By the names that JSON gives them.
pub fn one_of<T>(all: impl Iterator<Item = T>) -> impl TypedValueParser<Value = T>
where
    T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static,
{
    // The parser keeps its names for as long as the process runs.
    let names = all.filter_map(|one| Some(&*plain_json(&one).as_str()?.to_owned().leak()));
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

impl Filters {
    pub fn resolve(&self, core: &Core) -> Result<Filter> {
        let (from, to) = (self.since.map(|when| when.start), self.until.map(|when| when.end));
        if from.zip(to).is_some_and(|(from, to)| from >= to) {
            return Err(Error::invalid(text!("--since must come before --until.", "--since 必须早于 --until。")));
        }
        let known = choices(core)?;
        let names_demo =
            self.provider.as_deref().or(self.model.as_deref().and_then(|it| Some(it.split_once('/')?.0))) == Some(DEMO);
        let simulated = self.simulated || names_demo || (known.real.is_none() && known.simulated.is_some());
        let stock = if simulated { known.simulated } else { known.real }.map(|stock| stock.models).unwrap_or_default();
        let mut filter = Filter { simulated, from, to, ..Filter::default() };
        if let Some(wanted) = &self.provider {
            let name = core.provider(wanted).map_or(wanted.clone(), |provider| core.view(provider).slug);
            filter.provider = Some(one_named(&name, stock.keys().map(String::as_str).collect())?.into());
        }
        if let Some(wanted) = &self.model {
            let whole =
                wanted.split_once('/').filter(|(at, model)| stock.get(*at).is_some_and(|it| it.contains(*model)));
            let (provider, model) = match whole.filter(|_| filter.provider.is_none()) {
                Some((provider, model)) => (Some(provider.into()), model),
                None => {
                    let offers = stock.iter().filter(|(at, _)| filter.provider.as_ref().is_none_or(|only| only == *at));
                    let models = offers.flat_map(|(_, models)| models).map(String::as_str).collect();
                    (filter.provider.clone(), one_named(wanted, models)?)
                }
            };
            (filter.provider, filter.model) = (provider, Some(model.into()));
        }
        Ok(filter)
    }
}

/// An exact name wins; else a part of just one finds it.
fn one_named<'a>(wanted: &str, names: BTreeSet<&'a str>) -> Result<&'a str> {
    let lower = wanted.to_lowercase();
    let holders: Vec<&str> = names.iter().copied().filter(|name| name.to_lowercase().contains(&lower)).collect();
    let list = |names: Vec<&str>| names.into_iter().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match (names.get(wanted), &holders[..]) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) if names.is_empty() => Err(Error::not_found(text!("The history is empty.", "历史为空。"))),
        (None, []) => Err(Error::not_found(text!(
            "The history has no “{wanted}”; it has {0}.",
            "历史中没有“{wanted}”；现有：{0}。",
            list(names.iter().copied().collect())
        ))),
        _ => Err(Error::invalid(text!("“{wanted}” could be {0}.", "“{wanted}”可能是：{0}。", list(holders.clone())))),
    }
}

impl RunFilters {
    pub fn is_given(&self) -> bool {
        let Filters { provider, model, since, until, simulated } = &self.filters;
        self.kind.is_some() || provider.is_some() || model.is_some() || since.or(*until).is_some() || *simulated
    }

    /// Newest first.
    pub fn runs(&self, core: &Core, most: usize) -> Result<Vec<RunOutline>> {
        let (filter, mut runs, mut start) = (self.filters.resolve(core)?, Vec::new(), None);
        loop {
            let page = list_runs(core, &filter, self.kind, start)?;
            runs.extend(page.runs);
            start = page.older;
            if start.is_none() || runs.len() >= most {
                runs.truncate(most);
                return Ok(runs);
            }
        }
    }
}
