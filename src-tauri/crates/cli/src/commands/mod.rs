//! One file a command, each with its `Args` and its `run`.

use crate::app::{App, Exit};
use tokenpace_api::base::Result;

mod agent;
mod audit;
mod checkup;
mod compare;
mod completions;
mod eval;
mod exchange;
mod history;
mod keys;
mod load;
mod load_lengths;
mod models;
mod monitor;
mod prices;
mod providers;
mod route;
pub mod run;
mod selftest;
mod serve;
mod setup;
mod show;
mod skill;
mod suites;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Test models and grade them; the default, so `run` may be left out
    /// zh: 测试模型并评级；这是默认命令，`run` 可以省略
    Run(run::Args),
    /// Sample models in paired rounds until one wins or they tie
    /// zh: 成对地逐轮采样，直到分出胜负或判为平局
    Compare(compare::Args),
    /// Race models on an agent's tool loop: time, cache, tool calls and cost a task
    /// zh: 智能体竞速：比较工具循环中的耗时、缓存、工具调用和每个任务的费用
    Agent(agent::Args),
    /// Check for hidden prompts, padded counts, cut prompts and swapped models
    /// zh: 体检：检查隐藏提示词、虚报计数、截断提示词和偷换模型
    Checkup(checkup::Args),
    /// Find how much load a server carries, or how it slows with a long context
    /// zh: 负载测试：服务器能承受多大负载，长上下文时会慢多少
    Load(Box<load::Args>),
    /// Measure this computer's timing error against the simulator
    /// zh: 自检：用模拟器测量本机的计时误差
    Selftest(selftest::Args),
    /// Run a quality suite, and compare it with a baseline
    /// zh: 运行质量测试集，并与基线比较
    Eval(eval::Args),
    /// Keep your own suites and prompt sets, and pin baselines
    /// zh: 管理自定义测试集和提示词集，设置基线
    Suites(suites::Args),
    /// Show and set what models cost
    /// zh: 查看和设置模型的价格
    Prices(prices::Args),
    /// Check models on a schedule, and alert when one changes
    /// zh: 监控：定时检查模型，有变化时提醒
    Monitor(monitor::Args),
    /// Choose a primary and fallbacks from recent history, for OpenClaw or LiteLLM
    /// zh: 根据近期历史选出主力和备用模型，供 OpenClaw 或 LiteLLM 使用
    Route(route::Args),
    /// List stored runs, draw their trends, ask why it was slow, and compare two
    /// zh: 列出运行记录、查看趋势、追查变慢的原因，或比较两次运行
    History(history::Args),
    /// Show a stored run, or write it as Markdown, CSV, JSON, HTML, SVG or PNG
    /// zh: 显示一次运行，或写成 Markdown、CSV、JSON、HTML、SVG 或 PNG
    Show(show::Args),
    /// Write the history to a file, as a backup or for another computer
    /// zh: 把历史导出为文件，用作备份或供其他计算机使用
    Export(exchange::ExportArgs),
    /// Add the runs of an exported history
    /// zh: 导入已导出的历史
    Import(exchange::ImportArgs),
    /// List, add, change, test and find providers
    /// zh: 列出、添加、修改、测试和查找服务商
    Providers(providers::Args),
    /// Keep providers, prices, weights, sets and monitors in a file
    /// zh: 用文件保存服务商、价格、权重、组合和监控
    Setup(setup::Args),
    /// Keep keys in the system's keyring
    /// zh: 用系统的密钥环保管密钥
    Keys(keys::Args),
    /// List a provider's models
    /// zh: 列出服务商的模型
    Models(models::Args),
    /// Show every model's newest grade, with a primary and fallbacks
    /// zh: 路由审计：显示各模型最新的评级，以及主力和备用模型
    Audit,
    /// Serve the status page, the routing audit and Prometheus metrics over HTTP
    /// zh: 通过 HTTP 提供状态页、路由审计和 Prometheus 指标
    Serve(serve::Args),
    /// Let OpenClaw's agents run speed tests
    /// zh: 让 OpenClaw 的智能体能够测速
    Skill(skill::Args),
    /// Print a shell's completion script
    /// zh: 输出 shell 的补全脚本
    Completions(completions::Args),
}

impl Command {
    /// `definition` describes the whole command line.
    pub fn run(self, app: &App, definition: fn() -> clap::Command) -> Result<Exit> {
        match self {
            Self::Run(args) => run::run(args, app),
            Self::Compare(args) => compare::run(args, app),
            Self::Agent(args) => agent::run(args, app),
            Self::Checkup(args) => checkup::run(args, app),
            Self::Export(args) => exchange::export(args, app),
            Self::Import(args) => exchange::import(args, app),
            Self::Show(args) => show::run(args, app),
            Self::Providers(args) => providers::run(args, app),
            Self::Setup(args) => setup::run(args, app),
            Self::Keys(args) => keys::run(args, app),
            Self::Models(args) => models::run(args, app),
            Self::Load(args) => load::run(*args, app),
            Self::Selftest(args) => selftest::run(args, app),
            Self::Eval(args) => eval::run(args, app),
            Self::Suites(args) => suites::run(args, app),
            Self::Prices(args) => prices::run(args, app),
            Self::History(args) => history::run(args, app),
            Self::Audit => audit::run(app),
            Self::Monitor(args) => monitor::run(args, app),
            Self::Route(args) => route::run(args, app),
            Self::Serve(args) => serve::run(args, app),
            Self::Skill(args) => skill::run(args, app),
            Self::Completions(args) => completions::run(args, definition()),
        }
    }
}
