//! The flags that describe a monitor.

use crate::app::App;
use crate::confirm::with_consent;
use crate::model_flags::ModelFlags;
use crate::print;
use crate::prompt_flags::PromptFlags;
use crate::run_flags::TurnFlag;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use tokenpace_api::base::{Error, Result, text};
use tokenpace_api::core::{Core, KeyStore, ModelRef, Probes, Prompt, ProviderDraft, ProviderView, Settings};
use tokenpace_api::monitor::{Draft, Limits, Schedule, Spec, Task, WebhookChoice, daily_use, overview, save, view};

#[derive(clap::Args)]
pub struct Form {
    /// What to call it [default: its first model]
    /// zh: 名称 [默认：第一个模型的名称]
    #[arg(long)]
    name: Option<String>,
    /// 15m, 6h, daily, weekly, or five cron fields in local time [default: 1h]
    /// zh: 检查计划：15m、6h、daily、weekly，或按本地时间的五段 cron 表达式 [默认：1h]
    #[arg(long, visible_aliases = ["cron", "schedule"], value_name = "WHEN")]
    every: Option<String>,
    /// ping: alive or not; stream: speed too; full: a full grade, in 3 requests; agent: a small agent task, for the cache and tool calls; checkup: the cheap checks and the fingerprint [default: stream]
    /// zh: 每次检查的内容。ping：是否可用；stream：另测速度；full：用 3 个请求做完整评级；agent：小型智能体任务，检查缓存与工具调用；checkup：低成本的体检项目和指纹 [默认：stream]
    #[arg(long, value_parser = probes_parser())]
    probe: Option<Probe>,
    /// Rounds in a check [default: 1, or one for each of --prompts]
    /// zh: 每次检查的轮数 [默认：1，或 --prompts 中每条一轮]
    #[arg(long, value_name = "N")]
    iterations: Option<u32>,
    /// Replaces the stream probe's prompt
    /// zh: 替换流式探测的提示词
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    prompt: Option<String>,
    #[command(flatten)]
    prompts: PromptFlags,
    /// The cap on output tokens [default: 512]
    /// zh: 输出 token 上限 [默认：512]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// Seconds for each request [default: 60]
    /// zh: 每个请求的时限（秒）[默认：60]
    #[arg(long, value_name = "S")]
    timeout: Option<f64>,
    /// The most requests a day [default: twice the planned use, and 10]
    /// zh: 每天最多请求数 [默认：计划用量的两倍再加 10]
    #[arg(long, value_name = "N")]
    max_requests: Option<u32>,
    /// The most US dollars a day
    /// zh: 每天最多花费（美元）
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Alert when the answer takes longer to start: 2s, 800ms, or none
    /// zh: 首个回答超过此时长则提醒：2s、800ms，或 none（不限）
    #[arg(long, value_name = "TIME", value_parser = Limit::time)]
    max_first_answer: Option<Limit>,
    /// Alert when the whole reply takes longer: 20s, or none
    /// zh: 总耗时超过此时长则提醒：20s，或 none（不限）
    #[arg(long, value_name = "TIME", value_parser = Limit::time)]
    max_latency: Option<Limit>,
    /// Alert when decode speed is below this many tokens a second, or none
    /// zh: 解码速度（token/秒）低于此值则提醒，或 none（不限）
    #[arg(long, value_name = "N", value_parser = Limit::number)]
    min_speed: Option<Limit>,
    /// Post alerts to this URL of Slack, Discord, Telegram, Feishu, DingTalk, WeCom, ntfy or your own; it goes into the keyring, and `none` removes it
    /// zh: 把提醒发到此 URL，支持飞书、钉钉、企业微信、Slack、Discord、Telegram、ntfy 或自建服务；URL 会存入密钥环，填 `none` 则删除
    #[arg(long, value_name = "URL")]
    webhook: Option<String>,
    /// Post alerts to the URL in this environment variable of `monitor run`
    /// zh: 把提醒发到 `monitor run` 的此环境变量中的 URL
    #[arg(long, value_name = "NAME", conflicts_with = "webhook")]
    webhook_env: Option<String>,
    /// Show desktop notifications [default: true]
    /// zh: 在本机桌面通知 [默认：true]
    #[arg(long, value_name = "BOOL")]
    desktop: Option<bool>,
    /// Show the daily use, and save nothing
    /// zh: 只显示每日用量，不保存
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    turns: TurnFlag,
    #[command(flatten)]
    models: ModelFlags,
}

/// `None` takes a limit away.
#[derive(Clone, Copy)]
struct Limit(Option<f64>);

impl Limit {
    fn number(written: &str) -> Result<Self> {
        let number = || {
            written.trim().parse().map_err(|_| Error::invalid(text!("write a number, or none", "请输入数字或 none。")))
        };
        (written != "none").then(number).transpose().map(Self)
    }

    /// In seconds.
    fn time(written: &str) -> Result<Self> {
        let with_unit = |_| written.parse::<jiff::SignedDuration>().map(|time| Self(Some(time.as_secs_f64())));
        Self::number(written).or_else(with_unit).map_err(|_| {
            Error::invalid(text!("write a time such as 2s or 800ms, or none", "请输入 2s、800ms 这样的时长，或 none。"))
        })
    }
}

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(untagged)]
enum Probe {
    Test(Probes),
    Task(Task),
}

fn probes_parser() -> impl TypedValueParser<Value = Probe> {
    let names = PossibleValuesParser::new(["ping", "stream", "full", "agent", "checkup"]);
    names.try_map(|name| serde_json::from_value::<Probe>(name.into()))
}

impl Form {
    pub fn save(self, app: &App, old: Draft) -> Result<()> {
        let core = app.core()?;
        let mut spec = self.spec(core, old.spec)?;
        let daily = daily_use(core, &spec)?;
        if self.dry_run {
            return app.show(&daily, || print::line(&daily.sentence));
        }
        print::note(&daily.sentence);
        let per_model = spec.requests_per_model().saturating_mul(Schedule::parse(&spec.schedule)?.checks_per_day());
        self.models.confirm_requests(core, &spec.models, per_model.min(daily.request_cap))?;
        let mut added = Vec::new();
        spec.models = spec.models.into_iter().map(|model| lasting(core, model, &mut added)).collect::<Result<_>>()?;
        let webhook = match (self.webhook, self.webhook_env) {
            (Some(url), _) => (url != "none").then_some(WebhookChoice::Url { url, keep_in: KeyStore::Keyring }),
            (_, Some(name)) => Some(WebhookChoice::Variable { name }),
            _ => old.webhook,
        };
        let draft = Draft { id: old.id, spec, webhook };
        let saved = with_consent(self.models.yes, |agreed| save(core, draft.clone(), agreed));
        for provider in &added {
            match saved {
                Ok(_) => print::note(text!(
                    "Saved {} as the provider {}.",
                    "已将 {} 保存为服务商 {}。",
                    provider.url,
                    provider.id
                )),
                Err(_) => core.remove_provider(&provider.id)?,
            }
        }
        let saved = view(core, &saved?)?;
        app.show(&json!({ "monitor": saved, "daily_use": daily }), || {
            print::line(text!("Saved {}.", "已保存 {}。", saved.name))
        })?;
        super::list::note_if_idle(&overview(core)?);
        Ok(())
    }

    fn spec(&self, core: &Core, old: Spec) -> Result<Spec> {
        let old = match self.prompts.read(core)? {
            Some(prompts) => Spec { settings: old.settings.with_prompts(prompts), ..old },
            None => old,
        };
        let own_prompt = self.prompt.as_ref().map(|prompt| vec![Prompt::new(prompt)]);
        let keeps_models = !old.models.is_empty() && !self.models.is_given();
        let (probes, task) = match self.probe {
            None => (None, old.task),
            Some(Probe::Test(probes)) => (Some(probes), None),
            Some(Probe::Task(task)) => (None, Some(task)),
        };
        if task.is_some() && (self.max_tokens.is_some() || self.prompt.is_some() || self.iterations.is_some()) {
            return Err(Error::invalid(text!(
                "An agent task and a check-up bring their own requests; leave out --prompt, --max-tokens and --iterations.",
                "智能体任务和体检使用自带的请求；请去掉 --prompt、--max-tokens 和 --iterations。"
            )));
        }
        Ok(Spec {
            task,
            name: self.name.clone().unwrap_or(old.name),
            schedule: self.every.clone().unwrap_or(old.schedule),
            models: if keeps_models { old.models } else { self.models.choose(core)? },
            settings: Settings {
                probes: probes.unwrap_or(old.settings.probes),
                warmup: probes.map_or(old.settings.warmup, |probes| probes == Probes::Full),
                rounds: self.iterations.unwrap_or(old.settings.rounds),
                max_tokens: self.max_tokens.or(old.settings.max_tokens),
                timeout_s: self.timeout.or(old.settings.timeout_s),
                prompts: own_prompt.unwrap_or(old.settings.prompts),
                take_turns: self.turns.take_turns.unwrap_or(old.settings.take_turns),
                ..old.settings
            },
            daily_requests: self.max_requests.or(old.daily_requests),
            daily_dollars: self.max_cost.or(old.daily_dollars),
            desktop_alerts: self.desktop.unwrap_or(old.desktop_alerts),
            limits: Limits {
                max_first_answer_s: self.max_first_answer.map_or(old.limits.max_first_answer_s, |limit| limit.0),
                max_latency_s: self.max_latency.map_or(old.limits.max_latency_s, |limit| limit.0),
                min_tokens_per_s: self.min_speed.map_or(old.limits.min_tokens_per_s, |limit| limit.0),
            },
        })
    }
}

/// A provider given by flags ends with this process. One without a key is `added`; a key is stored only on request.
fn lasting(core: &Core, model: ModelRef, added: &mut Vec<ProviderView>) -> Result<ModelRef> {
    let Ok(given) = core.provider(&model.provider) else { return Ok(model) };
    if given.id == model.provider {
        return Ok(model);
    }
    let same = core.providers()?.into_iter().find(|saved| saved.url == given.url && saved.protocol == given.protocol);
    let provider = match same {
        Some(saved) => saved.id,
        None if core.access(&model.provider)?.endpoint.has_credentials() => {
            return Err(Error::invalid(text!(
                "A monitor needs its key later, and a key given here is not stored. Save the provider first with `tokenpace providers add`, then use --provider.",
                "监控以后还需要密钥，而这里提供的密钥不会保存。请先用 `tokenpace providers add` 保存服务商，再使用 --provider。"
            )));
        }
        None => {
            let draft = ProviderDraft {
                url: given.url,
                protocol: Some(given.protocol),
                preset: given.preset,
                ..Default::default()
            };
            let saved = core.save_provider(draft, false)?;
            added.push(saved.clone());
            saved.id
        }
    };
    Ok(ModelRef { provider, ..model })
}
