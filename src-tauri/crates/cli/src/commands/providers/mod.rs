mod fields;
mod import;
mod trial;

use super::keys::{self, place, read_input};
use crate::app::{App, Exit};
use crate::confirm::confirm;
use crate::{language::say, print};
use fields::Fields;
use serde_json::json;
use std::io::{IsTerminal, stdin};
use std::path::Path;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::core::{Core, KeyPlace, Preset, ProviderDraft, ProviderView, presets, read_pasted};

#[derive(clap::Args)]
#[command(after_help = say(text!("Examples:
  tokenpace providers add groq --ask-key
  tokenpace providers add http://192.168.1.20:8080 --name home --parallel 2
  tokenpace providers add -                  Then paste a curl command
  tokenpace providers import                 From Claude Code, Codex, cc-switch and OpenClaw
  tokenpace providers test home --raw", "示例：
  tokenpace providers add groq --ask-key
  tokenpace providers add http://192.168.1.20:8080 --name home --parallel 2
  tokenpace providers add -                  然后粘贴 curl 命令
  tokenpace providers import                 从 Claude Code、Codex、cc-switch 和 OpenClaw 导入
  tokenpace providers test home --raw")))]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the saved providers
    /// zh: 列出已保存的服务商
    List,
    /// List the presets, which --provider takes without saving
    /// zh: 列出预设，它们无需保存即可用于 --provider
    Presets,
    /// Save a provider
    /// zh: 添加服务商
    Add {
        /// A preset, a URL or a curl command; `-` reads it from standard input
        /// zh: 预设、URL 或 curl 命令；`-` 表示从标准输入读取
        #[arg(required_unless_present = "url")]
        source: Option<String>,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change a saved provider
    /// zh: 修改已保存的服务商
    Edit {
        /// A saved provider
        /// zh: 已保存的服务商
        provider: String,
        #[command(flatten)]
        fields: Fields,
    },
    /// Delete a provider and its key; its history stays
    /// zh: 删除服务商及其密钥；它的历史记录会保留
    Remove {
        /// A saved provider
        /// zh: 已保存的服务商
        provider: String,
        /// Do not ask before deleting a key
        /// zh: 删除密钥前不询问
        #[arg(long, short)]
        yes: bool,
    },
    /// Make one real, tiny request
    /// zh: 发送一个很小的真实请求
    Test(trial::Args),
    /// Add providers from Claude Code, Codex, cc-switch, LiteLLM or OpenClaw, and what `discover` finds
    /// zh: 从 Claude Code、Codex、cc-switch、LiteLLM 或 OpenClaw 导入服务商，也包括 `discover` 找到的
    Import(import::Args),
    /// Look for local servers on their usual ports, and for keys in the environment
    /// zh: 在常用端口上查找本机服务器，并在环境变量中查找密钥
    Discover {
        /// Save all that is found
        /// zh: 保存找到的全部服务商
        #[arg(long)]
        add: bool,
    },
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    match args.action.unwrap_or(Action::List) {
        Action::List => {
            let providers = core.providers()?;
            app.show(&json!({ "providers": providers }), || {
                list(&providers);
                print::note(text!(
                    "Presets need no saving; list them with: tokenpace providers presets",
                    "预设无需保存即可使用；列出预设：tokenpace providers presets"
                ));
            })?;
        }
        Action::Presets => app.show(&json!({ "presets": presets() }), || {
            let row = |preset: &Preset| {
                let variable = preset.all_variables().next().cloned().unwrap_or_default();
                let key_url = Text::verbatim(preset.key_url.clone().unwrap_or_default());
                vec![Text::verbatim(&preset.id), preset.name.clone(), Text::verbatim(variable), key_url]
            };
            print::rows(
                [
                    text!("Preset", "预设"),
                    text!("Name", "名称"),
                    text!("Key variable", "密钥变量"),
                    text!("Get a key at", "获取密钥"),
                ],
                presets().iter().map(row),
            );
        })?,
        Action::Add { source, fields } => {
            // Only a command brings headers that an empty value could remove.
            if source.as_ref().is_some_and(|source| source != "-" && !source.contains(char::is_whitespace)) {
                fields.check_quotes()?;
            }
            save(app, draft_from(core, source)?, fields)?
        }
        Action::Edit { provider, fields } => {
            let draft = core.draft_of(&provider).or_else(|unknown| fields.check_quotes().and(Err(unknown)))?;
            save(app, ProviderDraft { id: Some(provider), ..draft }, fields)?
        }
        Action::Remove { provider, yes } => {
            let has_key = core.provider(&provider).is_ok_and(|saved| saved.has_key);
            confirm(
                text!("Delete {provider} and its saved key?", "是否删除 {provider} 及其已保存的密钥？"),
                yes || !has_key,
            )?;
            core.remove_provider(&provider)?;
            app.show(&json!({ "removed": provider }), || {
                print::line(text!("Removed {provider}. Its history stays.", "已删除 {provider}。它的历史记录会保留。"))
            })?;
        }
        Action::Test(args) => return trial::run(args, app),
        Action::Import(args) => return import::run(args, app),
        Action::Discover { add } => discover(app, add)?,
    }
    Ok(Exit::Done)
}

fn list(providers: &[ProviderView]) {
    let row = |view: &ProviderView| {
        let url = if view.simulated { text!("simulated", "模拟") } else { Text::verbatim(&view.url) };
        vec![Text::verbatim(&view.id), view.name.clone(), url, Text::verbatim(view.protocol.name()), place(view)]
    };
    print::rows(
        [
            text!("Provider", "服务商"),
            text!("Name", "名称"),
            text!("Address", "地址"),
            text!("Protocol", "协议"),
            text!("Key", "密钥"),
        ],
        providers.iter().map(row),
    );
}

fn draft_from(core: &Core, source: Option<String>) -> Result<ProviderDraft> {
    let pasted = match source {
        None => return Ok(ProviderDraft::default()),
        Some(dash) if dash == "-" => {
            if stdin().is_terminal() {
                print::note(text!(
                    "Paste a curl command, then press Enter and Ctrl-D.",
                    "请粘贴 curl 命令，然后按回车键和 Ctrl-D。"
                ));
            }
            read_input()?
        }
        Some(source) => source,
    };
    if let Some(preset) = Preset::named(pasted.trim()) {
        return Ok(ProviderDraft { preset: Some(preset.id.clone()), ..ProviderDraft::default() });
    } else if Path::new(&pasted).is_file() {
        return Err(Error::invalid(text!(
            "That is a file; to read a curl command or a URL from it: tokenpace providers add - < FILE",
            "这是一个文件；要从中读取 curl 命令或 URL，请用：tokenpace providers add - < FILE"
        )));
    } else if !pasted.contains(['.', ':', '/', ' ']) && pasted != "localhost" {
        core.provider(&pasted)?;
        return Err(Error::invalid(text!(
            "“{pasted}” exists already; change it with: tokenpace providers edit {pasted}",
            "“{pasted}”已存在；修改请用：tokenpace providers edit {pasted}"
        )));
    }
    let pasted = read_pasted(&pasted)?;
    pasted.notes.iter().for_each(print::warning);
    Ok(pasted.draft)
}

fn save(app: &App, draft: ProviderDraft, fields: Fields) -> Result<()> {
    let (core, yes) = (app.core()?, fields.yes);
    let draft = fields.apply(core, draft)?;
    let saved = keys::save(core, &draft, yes)?;
    app.show(&saved, || {
        list(std::slice::from_ref(&saved));
        let next = if saved.needs_key && saved.key == KeyPlace::None { "keys set" } else { "providers test" };
        print::note(text!("Saved. Next: tokenpace {next} {}", "已保存。下一步：tokenpace {next} {}", saved.id));
    })
}

fn discover(app: &App, add: bool) -> Result<()> {
    let core = app.core()?;
    let found = core.discover()?;
    let added = found.iter().filter(|_| add).map(|found| core.save_provider(found.draft.clone(), false));
    let added = added.collect::<Result<Vec<_>>>()?;
    app.show(&json!({ "found": found, "added": added }), || {
        if found.is_empty() {
            print::line(text!(
                "Nothing new: no local server answers on its usual port, and no key is in the environment.",
                "没有新发现：常用端口上没有本机服务器响应，环境变量中也没有密钥。"
            ));
        } else if add {
            list(&added);
        } else {
            print::rows(
                [text!("Provider", "服务商"), text!("Found", "来源")],
                found.iter().map(|it| vec![Text::verbatim(&it.draft.name), it.description.clone()]),
            );
            print::note(text!(
                "Save them with: tokenpace providers discover --add",
                "保存它们：tokenpace providers discover --add"
            ));
        }
    })
}
