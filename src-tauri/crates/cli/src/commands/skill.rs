use crate::app::{App, Exit};
use crate::print;
use serde_json::json;
use tokenpace_api::base::{Result, text};
use tokenpace_api::openclaw::{Environment, skill};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Put the skill where all of OpenClaw's agents find it
    /// zh: 把技能安装到 OpenClaw 的所有智能体都能找到的位置
    Install,
    /// Print SKILL.md, for another agent or folder
    /// zh: 输出 SKILL.md，供其他智能体或文件夹使用
    Show,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    match args.action {
        Action::Show => app.show(&json!({ "skill": skill::SKILL }), || print::lines(skill::SKILL))?,
        Action::Install => {
            let installed = skill::install(&Environment::current())?;
            app.show(&installed, || {
                print::line(text!("Installed {}", "已安装 {}", installed.path.display()));
                if let Some(backup) = &installed.backup {
                    print::line(text!("The earlier copy is now {}", "原有的副本已移到 {}", backup.display()));
                }
            })?;
            installed.warning.inspect(|warning| print::warning(warning));
        }
    }
    Ok(Exit::Done)
}
