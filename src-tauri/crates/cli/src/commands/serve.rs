use super::monitor::serve::until_stopped;
use crate::app::{App, Exit};
use crate::{interrupt, language, print};
use serde_json::json;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::mpsc;
use tokenpace_api::base::{Result, text};
use tokenpace_api::overview::status_page;
use tokenpace_api::report::write_file;
use tokenpace_api::routing::audit::{DEFAULT_PORT, Server};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace serve --monitors
  tokenpace serve --output status.html")]
pub struct Args {
    /// The port; 0 takes a free one
    /// zh: 端口；0 表示任选一个空闲端口
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on; any but loopback needs a token
    /// zh: 监听地址；回环地址以外的地址需要令牌
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Requests must send it as `Authorization: Bearer T`; a browser asks for it as the password
    /// zh: 访问令牌，请求须以 `Authorization: Bearer T` 发送；浏览器会把它当作密码询问
    #[arg(long, value_name = "T", env = "TOKENPACE_SERVE_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// Run the monitors too
    /// zh: 同时运行监控
    #[arg(long)]
    monitors: bool,
    /// Write the status page to this file, and serve nothing
    /// zh: 把状态页写入此文件，不启动服务
    #[arg(long, short, value_name = "F", conflicts_with_all = ["port", "bind", "monitors"])]
    output: Option<PathBuf>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    if let Some(file) = args.output {
        write_file(&file, status_page(app.core()?, language::current())?.as_bytes())?;
        app.show(&json!({ "file": file.to_string_lossy() }), || print::wrote(&file))?;
        return Ok(Exit::Done);
    }
    let (stop, stopped) = mpsc::channel();
    interrupt::on_ctrl_c(move || stop.send(()).unwrap_or_default());
    let server = Server::start(app.core()?, (args.bind, args.port).into(), args.token, status_page)?;
    let (status, audit, metrics) = (server.status_url(), server.audit_url(), server.metrics_url());
    app.show(&json!({ "url": audit, "metrics_url": metrics, "status_url": status }), || {
        print::line(text!("Status page:   {status}", "状态页：    {status}"));
        print::line(text!("Routing audit: {audit}", "路由审计：  {audit}"));
        print::line(text!("Prometheus:    {metrics}", "Prometheus：{metrics}"));
        print::note(text!("Serving until Ctrl-C.", "正在提供服务，按 Ctrl-C 停止。"));
    })?;
    if args.monitors && !interrupt::happened() {
        return until_stopped(app);
    }
    stopped.recv().ok();
    Ok(Exit::Interrupted)
}
