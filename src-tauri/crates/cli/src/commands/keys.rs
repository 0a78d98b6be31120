use crate::app::{App, Exit};
use crate::{confirm::with_consent, language::say, print};
use serde_json::json;
use std::fmt::Display;
use std::io::{IsTerminal, Read, stdin};
use tokenpace_api::base::{Code, Error, Result, Text, text};
use tokenpace_api::core::{Core, KeyPlace, KeyStore, ProviderDraft, ProviderView, presets};

const LONGEST_INPUT: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = say(text!("Examples:
  tokenpace keys set nim                     Asks for the key, and hides it
  pass show nim | tokenpace keys set nim
  tokenpace keys set nim --env MY_NIM_KEY    Where there is no keyring", "示例：
  tokenpace keys set nim                     提示输入密钥，且不回显
  pass show nim | tokenpace keys set nim
  tokenpace keys set nim --env MY_NIM_KEY    适用于没有密钥环的环境")))]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say where each provider's key is kept; a key is never shown
    /// zh: 显示各服务商密钥的保存位置；不会显示密钥本身
    List,
    /// Keep a key in the keyring, from a hidden prompt or standard input
    /// zh: 把密钥存入密钥环，密钥来自不回显的输入提示或标准输入
    Set {
        /// A preset or a saved provider
        /// zh: 预设或已保存的服务商
        provider: String,
        /// Read the key from this environment variable at each run instead
        /// zh: 改为每次运行时从此环境变量读取密钥
        #[arg(long, value_name = "VARIABLE")]
        env: Option<String>,
        /// Agree to sending it over plain HTTP
        /// zh: 同意通过明文 HTTP 发送密钥
        #[arg(long, short)]
        yes: bool,
        /// Caught here so that the refusal does not repeat it.
        #[arg(hide = true)]
        key: Option<String>,
    },
    /// Delete a provider's saved key
    /// zh: 删除服务商已保存的密钥
    #[command(visible_alias = "delete")]
    Remove {
        /// A saved provider
        /// zh: 已保存的服务商
        provider: String,
    },
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let saved = match args.action.unwrap_or(Action::List) {
        Action::List => return list(app),
        Action::Set { key: Some(_), .. } => {
            return Err(Error::invalid(text!(
                "A key on the command line stays in the shell's history; leave it out to be asked, or pipe it in.",
                "写在命令行里的密钥会留在 shell 历史中；请省略后按提示输入，或通过管道传入。"
            )));
        }
        Action::Set { provider, env, yes, .. } => {
            let draft = core.draft_of(&provider)?;
            let key = env.is_none().then(|| read_key(core, &draft.name)).transpose()?;
            let draft = ProviderDraft { key, key_variable: env, keep_in: KeyStore::Keyring, ..draft };
            save(core, &draft, yes)?
        }
        Action::Remove { provider } => {
            let draft = ProviderDraft {
                id: Some(provider.clone()),
                remove_key: true,
                key_variable: None,
                ..core.draft_of(&provider)?
            };
            core.save_provider(draft, false)?
        }
    };
    app.show(&saved, || {
        print::line(text!("The key for {} is now: {}.", "{} 的密钥现状：{}。", saved.id, place(&saved)))
    })?;
    Ok(Exit::Done)
}

pub fn save(core: &Core, draft: &ProviderDraft, yes: bool) -> Result<ProviderView> {
    with_consent(yes, |agreed| core.save_provider(draft.clone(), agreed)).map_err(|error| match error.code {
        Code::Keyring => without_keyring(error.message),
        _ => error,
    })
}

fn without_keyring(problem: Text) -> Error {
    let remedy = text!(
        "To use a variable: tokenpace keys set PROVIDER --env VARIABLE",
        "使用环境变量：tokenpace keys set PROVIDER --env VARIABLE"
    );
    Error::new(Code::Keyring, problem.then(remedy))
}

fn list(app: &App) -> Result<Exit> {
    let core = app.core()?;
    let mut providers: Vec<ProviderView> = core.providers()?.into_iter().filter(|view| !view.simulated).collect();
    for preset in presets() {
        let view = core.view(core.provider(&preset.id)?);
        if view.key != KeyPlace::None && providers.iter().all(|saved| saved.id != view.id) {
            providers.push(view);
        }
    }
    let keys: Vec<_> = providers.iter().map(|view| json!({ "provider": view.id, "place": view.key })).collect();
    app.show(&json!({ "keys": keys }), || match providers.is_empty() {
        true => print::line(text!(
            "No keys yet. Save one with: tokenpace keys set PROVIDER",
            "还没有密钥。保存密钥：tokenpace keys set 服务商"
        )),
        false => print::rows(
            [text!("Provider", "服务商"), text!("Key", "密钥")],
            providers.iter().map(|view| vec![Text::verbatim(&view.id), place(view)]),
        ),
    })?;
    Ok(Exit::Done)
}

pub fn place(provider: &ProviderView) -> Text {
    match &provider.key {
        KeyPlace::None if provider.needs_key => text!("missing", "缺少密钥"),
        KeyPlace::None => text!("none", "无密钥"),
        KeyPlace::Keyring => text!("in the keyring", "在密钥环中"),
        KeyPlace::Memory | KeyPlace::Forgotten => text!("in the window's memory only", "仅在窗口的内存中"),
        KeyPlace::Environment { variable, is_set: true } => text!("in ${variable}", "在 ${variable} 中"),
        KeyPlace::Environment { variable, is_set: false } => {
            text!("in ${variable}, which is not set", "在 ${variable} 中，但该变量未设置")
        }
    }
}

/// Does not ask for a key that it could not keep.
pub fn read_key(core: &Core, provider: impl Display) -> Result<String> {
    if let Some(problem) = core.keyring_problem() {
        return Err(without_keyring(problem));
    }
    let typed = match stdin().is_terminal() {
        true => rpassword::prompt_password(print::safe(text!(
            "Key for {provider} (hidden): ",
            "请输入密钥（{provider}，输入不会显示）："
        )))
        .map_err(unreadable)?,
        false => read_input()?,
    };
    match typed.trim_start_matches('\u{FEFF}').trim() {
        "" => Err(Error::invalid(text!("No key was given, so nothing changed.", "未提供密钥，因此未作更改。"))),
        key if key.contains('\n') => {
            Err(Error::invalid(text!("That is several lines; give the key alone.", "输入有多行；请只提供密钥。")))
        }
        key => Ok(key.into()),
    }
}

pub fn read_input() -> Result<String> {
    let input = std::io::read_to_string(stdin().take(LONGEST_INPUT + 1)).map_err(unreadable)?;
    match input.len() as u64 > LONGEST_INPUT {
        true => Err(Error::invalid(text!("The input is over the limit of 1 MiB.", "输入超过 1 MiB 的上限。"))),
        false => Ok(input),
    }
}

fn unreadable(error: std::io::Error) -> Error {
    Error::invalid(text!("The input cannot be read: {error}.", "无法读取输入：{error}。"))
}
