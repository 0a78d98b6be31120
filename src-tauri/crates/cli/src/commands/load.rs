//! `tokenpace load`: a sweep over concurrency, request rate, prompt length, a conversation's turns or agents.

use super::load_lengths::LengthFlags;
use crate::app::{App, Exit};
use crate::baseline_flags::BaselineFlags;
use crate::prompt_flags::PromptFlags;
use crate::run_flags::tokens;
use crate::{confirm::with_consent, follow::watch, interrupt, model_flags::ModelFlags, print, run_flags::OutputFlags};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Deserialize;
use tokenpace_api::base::{Error, Result, Text, Unit, text};
use tokenpace_api::baseline::Work;
use tokenpace_api::core::{Core, Event, Prompt, RunState};
use tokenpace_api::load::{AgentTask, Arrivals, Level, Live, LoadPlan, LoadRun, PrefixCache, Sweep, TOPIC, Target};
use tokenpace_api::report::figure;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace load --provider demo --model quick --concurrency 1,8,64
  tokenpace load --url localhost:8000 --target-ttft 1 --target-speed 20 --search
  tokenpace load --url localhost:8000 --agents 1,2,4,8
  tokenpace load --provider ollama --model qwen3 --context 1k,8k,32k
  tokenpace load --url localhost:8000 --trace traffic.jsonl --duration 300 --speedup 1,2,4")]
// It fixes the lengths that are drawn too.
#[command(mut_arg("seed", |seed| seed.requires(clap::builder::Resettable::Reset)))]
pub struct Args {
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    sweep: SweepFlags,
    #[command(flatten)]
    lengths: LengthFlags,
    #[command(flatten)]
    requests: RequestFlags,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    baseline: BaselineFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sweep")]
struct SweepFlags {
    /// Streams at once, level by level [default: 1,2,4,8,16]; with another sweep, one number
    /// zh: 各档位的并发数 [默认：1,2,4,8,16]；按其他维度扫描时只填一个数
    #[arg(long, value_name = "1,8,64")]
    concurrency: Option<String>,
    /// Sweep over requests a second
    /// zh: 按每秒请求数扫描
    #[arg(long, value_name = "1,2,4", group = "other_sweep")]
    rate: Option<String>,
    /// Sweep over the prompt's length in tokens; with --agents, a task's first request [default: 20k]
    /// zh: 按提示词长度（token）扫描；与 --agents 同用时为任务首个请求的长度 [默认：20k]
    #[arg(long, value_name = "1k,32k,128k", conflicts_with_all = ["rate", "turns", "trace"])]
    context: Option<String>,
    /// Hold a conversation of this many turns
    /// zh: 进行这么多轮的对话
    #[arg(long, value_name = "N", group = "other_sweep")]
    turns: Option<String>,
    /// Sweep over agents at once, each working through the agent race's task
    /// zh: 按同时工作的智能体数扫描，每个都执行智能体竞速的任务
    #[arg(long, value_name = "1,2,4,8", group = "other_sweep", conflicts_with = "concurrency")]
    agents: Option<String>,
    /// Tool calls in an agent's task [default: 8]
    /// zh: 智能体每个任务的工具调用次数 [默认：8]
    #[arg(long, value_name = "N")]
    steps: Option<u32>,
    /// Tasks for each agent at each level [default: 1; 2 for an agent alone]
    /// zh: 每档中每个智能体的任务数 [默认：1；只有一个智能体时为 2]
    #[arg(long, value_name = "N")]
    tasks: Option<u32>,
    /// Requests a level [default: 4 a stream and at least 20; 20 s of a rate; 3 of a length]
    /// zh: 每档请求数 [默认：每路并发 4 个，至少 20 个；按速率扫描时为 20 秒的量；按长度扫描时为 3 个]
    #[arg(long, value_name = "N")]
    requests: Option<u32>,
    /// The gaps between requests at a rate [default: poisson]
    /// zh: 按速率发送时的请求间隔：随机（poisson）或固定（constant）[默认：poisson]
    #[arg(long, requires = "rate", value_parser = PossibleValuesParser::new(["poisson", "constant"])
        .map(|name| if name == "poisson" { Arrivals::Poisson } else { Arrivals::Constant }))]
    arrivals: Option<Arrivals>,
    /// Start all streams at the same moment
    /// zh: 所有并发请求在同一时刻开始
    #[arg(long, conflicts_with = "rate")]
    burst: bool,
    /// Send the model no request but the measured ones
    /// zh: 不预热，只向模型发送要测量的请求
    #[arg(long)]
    no_warmup: bool,
    /// Stop before spending more than this many US dollars
    /// zh: 花费上限（美元），超出之前即停止
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Requests")]
struct RequestFlags {
    /// Your own prompt
    /// zh: 自定义提示词
    #[arg(long, alias = "test-prompt", value_name = "T", allow_hyphen_values = true)]
    prompt: Option<String>,
    #[command(flatten)]
    prompts: PromptFlags,
    /// The cap on output tokens [default: 256; with --agents, 2048; with --trace, none]
    /// zh: 输出 token 上限 [默认：256；使用 --agents 时为 2048；使用 --trace 时不限]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// Seconds a request [default: 120; with --agents, 220 at a context of 20k]
    /// zh: 每个请求的时限（秒）[默认：120；与 --agents 同用且上下文为 20k 时为 220]
    #[arg(long, value_name = "S")]
    timeout: Option<f64>,
    /// The server's prefix cache [default: cold; warm with --turns and --trace]
    /// zh: 服务器的前缀缓存：冷（cold）或热（warm）[默认：cold；使用 --turns 和 --trace 时为 warm]
    #[arg(long, value_parser = PossibleValuesParser::new(["cold", "warm"])
        .map(|name| if name == "warm" { PrefixCache::Warm } else { PrefixCache::Cold }))]
    cache: Option<PrefixCache>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Target")]
struct TargetFlags {
    /// Requests must start within this many seconds
    /// zh: 请求须在这么多秒内开始输出
    #[arg(long, value_name = "S")]
    target_ttft: Option<f64>,
    /// Requests must stream this many tokens a second
    /// zh: 请求须达到的最低速度（token/秒）
    #[arg(long, value_name = "N")]
    target_speed: Option<f64>,
    /// Requests must end within this many seconds
    /// zh: 请求须在这么多秒内结束
    #[arg(long, value_name = "S")]
    target_latency: Option<f64>,
    /// The share of requests that must do so [default: 95]
    /// zh: 须达标的请求占比（%）[默认：95]
    #[arg(long, value_name = "P")]
    target_percent: Option<f64>,
    /// Find the most load that meets the target
    /// zh: 找出仍能达标的最大负载
    #[arg(long)]
    search: bool,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let plan = args.plan(core)?;
    plan.ladder()?;
    args.output.check()?;
    let models = args.models.choose(core)?;
    let baseline = args.baseline.find(core, Work::sweep(&plan), &models)?;
    let start = || {
        with_consent(args.models.yes, |agreed| tokenpace_api::load::start(core, models.clone(), plan.clone(), agreed))
    };
    let run = watch(app, start, progress())?;
    // A sweep leaves its samples in the store.
    let stored =
        (args.output.output.is_some() || args.output.csv).then(|| tokenpace_api::stored_for(core, &run.id, None, None));
    let whole = stored.as_ref().and_then(|stored| stored.as_ref().ok());
    let is_slower = baseline.conclude(app, whole.unwrap_or(&run), &args.output)?;
    stored.transpose()?;
    Ok(match run.state {
        RunState::Stopped if interrupt::happened() => Exit::Interrupted,
        state => Exit::Done.missed_if(is_slower || state != RunState::Finished || !LoadRun::of(&run)?.passed()),
    })
}

impl Args {
    fn plan(&self, core: &Core) -> Result<LoadPlan> {
        let Self { sweep: flags, requests, target, .. } = self;
        let others = [
            (Sweep::Agents, &flags.agents),
            (Sweep::Rate, &flags.rate),
            (Sweep::Context, &flags.context),
            (Sweep::Conversation, &flags.turns),
        ];
        let (sweep, levels, concurrency) = match others.into_iter().find(|(_, levels)| levels.is_some()) {
            Some((sweep, levels)) => (sweep, levels, flags.concurrency.as_deref().map(one_number).transpose()?),
            None => (Sweep::Concurrency, &flags.concurrency, None),
        };
        let usual = LoadPlan::default();
        let plan = LoadPlan {
            sweep,
            levels: levels.clone().unwrap_or_default(),
            requests: flags.requests,
            concurrency,
            arrivals: flags.arrivals.unwrap_or_default(),
            seed: requests.prompts.seed.unwrap_or(usual.seed),
            prompts: requests.prompts.read(core)?.unwrap_or_else(|| requests.prompt.iter().map(Prompt::new).collect()),
            max_tokens: requests.max_tokens.unwrap_or(usual.max_tokens),
            timeout_s: requests.timeout.unwrap_or(usual.timeout_s),
            cache: requests.cache,
            burst: flags.burst,
            warm_up: !flags.no_warmup,
            target: target.target(),
            search: target.search,
            max_cost: flags.max_cost,
            task: self.task()?,
            ..usual
        };
        self.lengths.apply(plan, requests.max_tokens, flags.concurrency.as_deref())
    }

    fn task(&self) -> Result<AgentTask> {
        let (Self { sweep: flags, requests, .. }, usual) = (self, AgentTask::default());
        if flags.agents.is_none() {
            let stray = text!("--steps and --tasks go with --agents.", "--steps 和 --tasks 须与 --agents 同用。");
            return if flags.steps.or(flags.tasks).is_some() { Err(Error::invalid(stray)) } else { Ok(usual) };
        }
        let one_size = |typed: &str| {
            let is_list = typed.split(',').skip(1).any(|group| group.len() != 3 || group.parse::<u32>().is_err());
            tokens(typed).ok().filter(|_| !is_list).ok_or_else(|| {
                Error::invalid(text!(
                    "With --agents, --context takes one size, such as 20k, not {typed:?}.",
                    "与 --agents 同用时，--context 只接受一个长度，如 20k，而不是 {typed:?}。"
                ))
            })
        };
        Ok(AgentTask {
            context: flags.context.as_deref().map_or(Ok(usual.context), one_size)?,
            steps: flags.steps.unwrap_or(usual.steps),
            tasks: flags.tasks,
            max_tokens: requests.max_tokens,
            timeout_s: requests.timeout,
        })
    }
}

impl TargetFlags {
    fn target(&self) -> Option<Target> {
        self.target_ttft.or(self.target_speed).or(self.target_latency).or(self.target_percent).map(|_| Target {
            percent: self.target_percent.unwrap_or(95.0),
            ttft_ms: self.target_ttft.map(|seconds| seconds * 1e3),
            tokens_per_s: self.target_speed,
            latency_ms: self.target_latency.map(|seconds| seconds * 1e3),
        })
    }
}

pub fn one_number(typed: &str) -> Result<u32> {
    typed.trim().parse().map_err(|_| {
        Error::invalid(text!(
            "With another sweep, --concurrency takes one whole number, not {typed:?}.",
            "与其他扫描同用时，--concurrency 只接受一个整数，而不是 {typed:?}。"
        ))
    })
}

/// A bar for the level under way, and a line for each that has ended.
fn progress() -> impl FnMut(Option<&Event>) {
    let style = ProgressStyle::with_template("{bar:24.blue/dim} {pos}/{len} {wide_msg}")
        .map(|style| style.progress_chars("━─"));
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or(ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    let mut announced = None;
    move |event| {
        let Some(Event::Feature { topic, data, .. }) = event else { return };
        let Some(Live { sweeps, lane, level, seconds_left, .. }) =
            Live::deserialize(data).ok().filter(|_| topic == TOPIC)
        else {
            return;
        };
        let line = text!(
            "{} at {}: {}",
            "{}，{}：{}",
            sweeps.models[lane].name,
            sweeps.plan.sweep.describe(level.level),
            outcome(&level)
        );
        let (done, planned) = match level.planned_s.zip(seconds_left) {
            Some((seconds, left)) => ((seconds - left) as u64, seconds as u64),
            None => (level.requests.into(), level.planned_requests.into()),
        };
        bar.set_length(planned);
        bar.set_position(done);
        bar.set_message(print::safe(&line));
        if level.requests == level.planned_requests
            && announced.replace((lane, level.round)) != Some((lane, level.round))
        {
            bar.suspend(|| print::note(line));
        }
    }
}

fn outcome(level: &Level) -> Text {
    let (wait, speed) =
        (figure(Unit::Milliseconds, level.ttft_ms.p50), figure(Unit::TokensPerSecond, level.output_tokens_per_s));
    text!("first token {wait}, {speed}, {} failed", "首 token {wait}，{speed}，{} 个失败", level.errors)
}
