//! The flags that name an endpoint, and the key that goes with it.

use crate::print;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tokenpace_api::base::{Code, Error, Result, Text, text};
use tokenpace_api::core::{Core, KeyPlace, ProviderFlags, ProviderView};
use tokenpace_api::measure::{Address, Protocol};

const KEY_VARIABLE: &str = "TOKENPACE_API_KEY";

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Models")]
pub struct EndpointFlags {
    /// A preset or a saved provider: nim, gemini, openai, demo, …
    /// zh: 预设或已保存的服务商：nim、gemini、openai、demo 等
    #[arg(long, value_name = "P")]
    pub provider: Option<String>,
    /// Any endpoint; with --provider, that preset at another address. Give it again to race several
    /// zh: 任意端点；与 --provider 同用时，表示该预设的另一个地址。多次给出可同场比较
    #[arg(long, value_name = "U")]
    pub url: Vec<String>,
    /// The key, which is not stored; one for each --url [with --url, default: $TOKENPACE_API_KEY]
    /// zh: 密钥，不会保存；每个 --url 对应一个 [使用 --url 时默认：$TOKENPACE_API_KEY]
    #[arg(long, value_name = "K")]
    pub key: Vec<String>,
    /// What the endpoint speaks [default: the provider's, or chat]
    /// zh: 端点使用的协议 [默认：服务商的协议，或 chat]
    #[arg(long, value_name = "P", value_parser = protocol_parser())]
    pub protocol: Option<Protocol>,
}

pub fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    PossibleValuesParser::new(Protocol::ALL.map(Protocol::name)).try_map(|name| name.parse::<Protocol>())
}

impl EndpointFlags {
    pub fn is_given(&self) -> bool {
        self.provider.is_some() || !self.url.is_empty()
    }

    /// Gives the provider's id or handle, and says which key it uses.
    pub fn open(&self, core: &Core) -> Result<String> {
        if self.url.len() > 1 {
            return Err(Error::invalid(text!("This command takes one --url.", "此命令只接受一个 --url。")));
        }
        Ok(self.open_each(core)?.remove(0))
    }

    /// As [`Self::open`], for every `--url`. A key that was meant for one server never goes to another.
    pub fn open_each(&self, core: &Core) -> Result<Vec<String>> {
        if !self.is_given() {
            return Err(Error::invalid(text!(
                "Name the endpoint with --provider or --url; to try Tokenpace out, use --provider demo.",
                "请用 --provider 或 --url 指定端点；试用请使用 --provider demo。"
            )));
        }
        let origins = self.url.iter().map(|url| Ok(Address::parse(url, None)?.base.origin()));
        let is_one_server = origins.collect::<Result<Vec<_>>>()?.windows(2).all(|pair| pair[0] == pair[1]);
        let count = self.url.len().max(1);
        let is_shared_safely = is_one_server && self.key.len() == 1;
        if ![0, count].contains(&self.key.len()) && !is_shared_safely {
            return Err(Error::invalid(text!(
                "Give one --key for each --url, in their order; an empty one sends none.",
                "请按顺序为每个 --url 各提供一个 --key；留空表示不发送密钥。"
            )));
        }
        let open = |at| self.open_at(core, self.url.get(at), self.key.get(at).or(self.key.first()), is_one_server);
        (0..count).map(open).collect()
    }

    fn open_at(&self, core: &Core, url: Option<&String>, key: Option<&String>, is_alone: bool) -> Result<String> {
        let with_key = |key: Option<String>, from: &str| {
            let handle = core.provider_from_flags(ProviderFlags {
                provider: self.provider.clone(),
                url: url.cloned(),
                protocol: self.protocol,
                key: key.map(|key| (key, Text::verbatim(from))),
            })?;
            match core.access(&handle) {
                Ok(access) => Ok((access.key_from, handle)),
                // The call is right and the key unreadable, which a run records as not tested.
                Err(error) if error.code == Code::Keyring => Ok((None, handle)),
                Err(error) => Err(with_key_hint(core, &handle, error)),
            }
        };
        let opened: Result<_> = with_key(key.cloned(), "--key");
        let takes_variable = is_alone && url.is_some() && key.is_none_or(|key| key.trim().is_empty());
        let (key_from, handle) = match std::env::var(KEY_VARIABLE) {
            Ok(key) if takes_variable && !matches!(opened, Ok((Some(_), _))) => with_key(Some(key), KEY_VARIABLE)?,
            _ => opened?,
        };
        key_from.inspect(|place| print::note(text!("Using the key from {place}.", "密钥来源：{place}。")));
        Ok(handle)
    }
}

fn with_key_hint(core: &Core, handle: &str, error: Error) -> Error {
    match core.provider(handle).map(|provider| core.view(provider)) {
        Ok(ProviderView { key: KeyPlace::None, needs_key: true, id, .. }) => {
            let hint = text!("To save one: tokenpace keys set {id}", "保存密钥：tokenpace keys set {id}");
            Error { message: error.message.then(hint), ..error }
        }
        _ => error,
    }
}
