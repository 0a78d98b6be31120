mod form;
mod list;
pub mod serve;

pub use list::note_if_idle;

use crate::app::{App, Exit};
use crate::print;
use serde_json::json;
use tokenpace_api::base::{Result, text};
use tokenpace_api::monitor::{Draft, WebhookChoice, check_now, draft_of, pause, remove, resume, try_webhook, view};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace monitor add --provider nim --models ministral-14b
  tokenpace monitor add --models nim/a,gemini/b --every 15m --webhook-env ALERT_URL
  tokenpace monitor run")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the monitors with their recent checks; the default
    /// zh: 列出监控及其最近的检查（默认）
    List,
    /// Save a test on a schedule; by default one short request per model an hour
    /// zh: 新建监控；默认每小时向每个模型发送一个短请求
    Add(form::Form),
    /// Change what the flags name, and keep the rest
    /// zh: 修改选项指定的内容，其余保持不变
    Edit {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        form: form::Form,
    },
    /// Stop checking until resumed
    /// zh: 暂停检查，直到恢复
    Pause(Which),
    /// Check again, models with spent quota too
    /// zh: 恢复检查，包括配额用完的模型
    Resume(Which),
    /// Remove a monitor; its checks stay in the history
    /// zh: 删除监控；它的检查记录会保留在历史中
    Remove(Which),
    /// Check now, along with whatever else is due
    /// zh: 立即检查，并执行其他到期的检查
    Check(Which),
    /// Send a test message to a monitor's webhook
    /// zh: 向监控的 Webhook 发送测试消息
    TestWebhook(Which),
    /// Run the monitors without the window, until Ctrl-C
    /// zh: 不打开窗口运行监控，按 Ctrl-C 停止
    Run {
        /// Run what is due and exit, with 1 if a model is down or past a limit
        /// zh: 执行到期的检查后退出；有模型不可用或超出限值时，退出码为 1
        #[arg(long)]
        once: bool,
    },
}

#[derive(clap::Args)]
struct Which {
    /// A monitor's name or id
    /// zh: 监控的名称或 ID
    monitor: String,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    match args.action.unwrap_or(Action::List) {
        Action::List => list::all(app)?,
        Action::Add(form) => form.save(app, Draft::default())?,
        Action::Edit { which, form } => form.save(app, draft_of(core, &which.monitor)?)?,
        Action::Pause(Which { monitor }) => pause(core, &monitor).and_then(|()| list::one(app, &monitor))?,
        Action::Resume(Which { monitor }) => resume(core, &monitor).and_then(|()| list::one(app, &monitor))?,
        Action::Remove(Which { monitor }) => {
            let gone = view(core, &monitor)?;
            remove(core, &gone.id)?;
            let words = text!(
                "Removed {}; its checks stay in the history.",
                "已删除 {}；它的检查记录会保留在历史中。",
                gone.name
            );
            app.show(&json!({ "removed": gone.id }), || print::line(words))?;
        }
        Action::TestWebhook(Which { monitor }) => {
            try_webhook(core, WebhookChoice::SameAs { monitor }, false)?;
            app.show(&json!({ "sent": true }), || {
                print::line(text!("The webhook took the test message.", "Webhook 已收到测试消息。"))
            })?;
        }
        Action::Check(Which { monitor }) => return check_now(core, &monitor).and_then(|()| serve::once(app)),
        Action::Run { once: true } => return serve::once(app),
        Action::Run { once: false } => return serve::until_stopped(app),
    }
    Ok(Exit::Done)
}
