//! The flags that choose models, shared by every command that sends requests.

use crate::{confirm::confirm, endpoint_flags::EndpointFlags, print};
use tokenpace_api::base::{Error, Result, text};
use tokenpace_api::core::{Core, DEMO, ModelList, ModelRef, check_model_name};
use tokenpace_api::openclaw::{Auto, Environment, Wanted};

const MOST_REQUESTS_UNASKED: u64 = 200;
const NOT_WITH_OPENCLAW: [&str; 5] = ["provider", "url", "key", "protocol", "effort"];
const SUGGESTED_MODELS: usize = 8;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Models")]
pub struct ModelFlags {
    #[command(flatten)]
    pub endpoint: EndpointFlags,
    /// OpenClaw's model, with no key; --model provider/model names another, --all takes all in its config
    /// zh: 测试 OpenClaw 的模型，无需密钥；用 --model 服务商/模型 指定其他模型，用 --all 测试其配置中的全部模型
    #[arg(long, conflicts_with_all = NOT_WITH_OPENCLAW)]
    pub auto: bool,
    /// As --auto, but timed end to end through OpenClaw's own command
    /// zh: 同 --auto，但通过 OpenClaw 自己的命令做端到端计时
    #[arg(long, conflicts_with_all = NOT_WITH_OPENCLAW)]
    pub via_cli: bool,
    /// Ids, or short names with --provider; without it or --url, provider/model, or a provider that has one model
    /// zh: 模型 ID，与 --provider 同用时可写简称；没有 --provider 和 --url 时，写 服务商/模型，或只有一个模型的服务商
    #[arg(long, visible_alias = "model", value_name = "A,B", value_delimiter = ',')]
    pub models: Vec<String>,
    /// Every chat model that the provider lists
    /// zh: 服务商列出的全部对话模型
    #[arg(long, conflicts_with = "models")]
    pub all: bool,
    /// Reasoning effort, such as low or high; several race each other
    /// zh: 推理强度，例如 low 或 high；给出多个则同场比较
    #[arg(long, value_name = "E,F", value_delimiter = ',')]
    pub effort: Vec<String>,
    /// Agree to what would be asked, such as many paid requests
    /// zh: 直接同意需要确认的事项，例如发送大量付费请求
    #[arg(long, short)]
    pub yes: bool,
}

impl ModelFlags {
    pub fn is_given(&self) -> bool {
        let names_models = self.all || !self.models.is_empty() || !self.effort.is_empty();
        self.endpoint.is_given() || self.auto || self.via_cli || names_models
    }

    fn names(&self) -> Vec<String> {
        self.models.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
    }

    /// The plan for OpenClaw's models, if the flags ask for those.
    pub fn openclaw(&self, core: &Core) -> Result<Option<Auto>> {
        let wanted = Wanted { names: self.names(), all: self.all, via_cli: self.via_cli };
        (self.auto || self.via_cli).then(|| Auto::plan(core, &Environment::current(), &wanted)).transpose()
    }

    /// For a command whose demo has models of its own, each with a fault to find.
    pub fn choose_with_demo(&self, core: &Core, demo: fn() -> Vec<ModelRef>) -> Result<Vec<ModelRef>> {
        let is_whole_demo = self.endpoint.provider.as_deref() == Some(DEMO) && self.models.is_empty();
        if is_whole_demo { Ok(demo()) } else { self.choose(core) }
    }

    pub fn choose(&self, core: &Core) -> Result<Vec<ModelRef>> {
        if let Some(auto) = self.openclaw(core)? {
            return auto.direct_only();
        }
        let names = self.names();
        let models = if self.endpoint.is_given() || names.is_empty() {
            self.at_endpoints(core, &names)?
        } else if !self.endpoint.key.is_empty() || self.endpoint.protocol.is_some() {
            return Err(Error::invalid(text!(
                "--key and --protocol need --url or --provider.",
                "--key 和 --protocol 需要与 --url 或 --provider 一起使用。"
            )));
        } else {
            names.iter().map(|name| self.named(core, name)).collect::<Result<Vec<_>>>()?.concat()
        };
        let at_each_effort = |model: ModelRef| match self.effort.is_empty() {
            true => vec![model],
            false => {
                self.effort.iter().map(|effort| ModelRef { effort: Some(effort.clone()), ..model.clone() }).collect()
            }
        };
        Ok(models.into_iter().flat_map(at_each_effort).collect())
    }

    /// Asks before many requests to providers that may charge.
    pub fn confirm_requests(&self, core: &Core, models: &[ModelRef], requests_per_model: u32) -> Result<()> {
        let charged = models.iter().filter(|model| core.provider(&model.provider).is_ok_and(|it| it.may_charge()));
        let requests = charged.count() as u64 * u64::from(requests_per_model);
        let question = text!(
            "This sends {requests} requests to a provider that may charge for them. Go ahead?",
            "这将向可能收费的服务商发送 {requests} 个请求。是否继续？"
        );
        confirm(question, self.yes || requests <= MOST_REQUESTS_UNASKED)
    }

    fn at_endpoints(&self, core: &Core, names: &[String]) -> Result<Vec<ModelRef>> {
        let providers = self.endpoint.open_each(core)?;
        // Of several addresses, each takes the models that it lists, and those that none lists.
        let list = |provider: &String| core.list_models(provider).map(|list| list.chat_models()).unwrap_or_default();
        let lists: Vec<_> = providers.iter().filter(|_| providers.len() > 1 && names.len() > 1).map(list).collect();
        let mut models = Vec::new();
        for (at, provider) in providers.iter().enumerate() {
            let is_here = |name: &&String| lists.iter().all(|list| !list.contains(name)) || lists[at].contains(name);
            let here: Vec<_> = names.iter().filter(is_here).cloned().collect();
            let here = if here.is_empty() { names.to_vec() } else { here };
            let ids = match &self.endpoint.provider {
                _ if names.is_empty() => self.listed(core, provider)?,
                Some(_) => resolved(core, provider, &here)?,
                None => here,
            };
            models.extend(ids.into_iter().map(|id| ModelRef::new(provider, id)));
        }
        Ok(models)
    }

    /// `provider/model`, or a provider alone.
    fn named(&self, core: &Core, name: &str) -> Result<Vec<ModelRef>> {
        if core.provider(name).is_err() {
            return Ok(vec![with_provider(core, name)?]);
        }
        Ok(self.listed(core, name)?.into_iter().map(|id| ModelRef::new(name, id)).collect())
    }

    /// Without `--all`, only where there is nothing to choose.
    fn listed(&self, core: &Core, provider: &str) -> Result<Vec<String>> {
        let typed = core.provider(provider)?.typed_models;
        let ids = if typed.len() == 1 && !self.all { typed } else { chat_models(core, provider)? };
        if ids.is_empty() {
            return Err(Error::failed(text!(
                "The provider lists no chat model; name one with --models.",
                "该服务商没有列出对话模型；请用 --models 指定。"
            )));
        } else if self.all || ids.len() == 1 || provider == DEMO {
            return Ok(ids);
        }
        let (count, some) = (ids.len(), ids[..ids.len().min(SUGGESTED_MODELS)].join(", "));
        let id = core.provider(provider)?.id;
        Err(Error::invalid(text!(
            "Choose with --models, or take all {count} with --all. The provider {id} has, for instance: {some}.",
            "请用 --models 选择，或用 --all 测试全部 {count} 个。服务商 {id} 的模型例如：{some}。"
        )))
    }
}

/// A provider that is down lists nothing, and its models must be tried all the same for the audit to say so.
fn chat_models(core: &Core, provider: &str) -> Result<Vec<String>> {
    let usable = |list: ModelList| {
        if let Some(problem) = list.listed.iter().find_map(|model| check_model_name(&model.id).err()) {
            print::warning(text!("Not every listed model is taken. {problem}", "部分列出的模型未被采用。{problem}"));
        }
        list.chat_models()
    };
    core.list_models(provider).map(usable).or_else(|error| {
        let problem = text!("The models could not be listed.", "无法列出模型。").then(error.message);
        let known = core.known_models(provider)?.chat_models();
        if known.is_empty() {
            return Err(Error::failed(problem));
        }
        print::warning(problem.then(text!("Going by the models known from before.", "改用之前已知的模型。")));
        Ok(known)
    })
}

/// Asks for the listing unless every name is a known id. A server need not have one, so names may stand as given.
fn resolved(core: &Core, provider: &str, names: &[String]) -> Result<Vec<String>> {
    let known = core.known_models(provider)?;
    let ids = known.chat_models();
    let list: ModelList =
        if names.iter().all(|name| ids.contains(name)) { known } else { core.list_models(provider).unwrap_or(known) };
    names.iter().map(|name| list.resolve(name)).collect()
}

pub fn with_provider(core: &Core, name: &str) -> Result<ModelRef> {
    let (provider, model) =
        name.split_once('/').filter(|(provider, _)| core.provider(provider).is_ok()).ok_or_else(|| {
            Error::invalid(text!(
                "“{name}” names no provider; add --provider or --url, or write it as provider/model.",
                "“{name}”未指明服务商；请加上 --provider 或 --url，或写成 服务商/模型。"
            ))
        })?;
    Ok(ModelRef::new(provider, resolved(core, provider, &[model.into()])?.remove(0)))
}
