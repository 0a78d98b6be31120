//! A provider's settings as flags.

use crate::{commands::keys::read_key, endpoint_flags::protocol_parser};
use serde_json::Value;
use std::path::PathBuf;
use tokenpace_api::base::{Error, Result, text};
use tokenpace_api::core::{Core, DraftHeader, ProviderDraft, protocol_after};
use tokenpace_api::measure::Protocol;

#[derive(clap::Args)]
pub struct Fields {
    /// What to call it; a new provider's id is made from this
    /// zh: 名称；新服务商的 ID 由此生成
    #[arg(long)]
    name: Option<String>,
    /// Its address, in any usual form
    /// zh: 地址，常见写法均可
    #[arg(long, value_name = "U")]
    url: Option<String>,
    /// What it speaks
    /// zh: 使用的协议
    #[arg(long, value_name = "P", value_parser = protocol_parser())]
    protocol: Option<Protocol>,
    /// Read a key for the keyring from a hidden prompt or standard input
    /// zh: 从不回显的输入提示或标准输入读取密钥，并存入密钥环
    #[arg(long)]
    ask_key: bool,
    /// Read the key from this environment variable at each run
    /// zh: 每次运行时从此环境变量读取密钥
    #[arg(long, value_name = "VARIABLE", conflicts_with = "ask_key")]
    key_env: Option<String>,
    /// The header that takes the key, if not the protocol's own; an empty value removes it
    /// zh: 携带密钥的请求头（与协议默认的不同时填写）；留空则删除
    #[arg(long, value_name = "NAME")]
    key_header: Option<String>,
    /// Models to offer besides those that it lists
    /// zh: 服务商未列出、但也要使用的模型
    #[arg(long, visible_alias = "model", value_name = "A,B", value_delimiter = ',')]
    models: Vec<String>,
    /// An extra header; an empty value removes it
    /// zh: 附加请求头；值留空则删除
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// An extra header that is kept in the keyring
    /// zh: 保存在密钥环中的附加请求头
    #[arg(long, value_name = "NAME: VALUE")]
    secret_header: Vec<String>,
    /// An extra request field, whose value is JSON or text; an empty value removes it
    /// zh: 附加请求字段，值为 JSON 或文本；值留空则删除
    #[arg(long, value_name = "NAME=VALUE")]
    field: Vec<String>,
    /// An HTTP or SOCKS proxy; an empty value removes it
    /// zh: HTTP 或 SOCKS 代理；留空则删除
    #[arg(long, value_name = "U")]
    proxy: Option<String>,
    /// A PEM file of a certificate authority to trust
    /// zh: 要信任的自定义 CA（PEM 文件）
    #[arg(long, value_name = "F")]
    ca: Option<PathBuf>,
    /// The most requests a minute
    /// zh: 每分钟最多请求数
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// How many models may be asked at once
    /// zh: 最多同时请求多少个模型
    #[arg(long, value_name = "N")]
    parallel: Option<u32>,
    /// Agree to sending the key over plain HTTP, or to a changed address
    /// zh: 同意通过明文 HTTP 发送密钥，或把密钥发往更改后的地址
    #[arg(long, short)]
    pub yes: bool,
}

impl Fields {
    /// Without quotes, a header's value becomes the next argument, which must then be neither used nor repeated.
    pub fn check_quotes(&self) -> Result<()> {
        if self.header.iter().chain(&self.secret_header).any(|header| header.ends_with(':')) {
            return Err(Error::invalid(text!(
                "A header has no value; put both in quotes, as in --header 'NAME: VALUE'.",
                "请求头没有值；请把名称和值一起放在引号中，例如 --header 'NAME: VALUE'。"
            )));
        }
        Ok(())
    }

    /// Changes only what a flag names.
    pub fn apply(self, core: &Core, mut draft: ProviderDraft) -> Result<ProviderDraft> {
        for (headers, secret) in [(&self.header, false), (&self.secret_header, true)] {
            for header in headers {
                let (name, value) = pair(header, ':', "NAME: VALUE")?;
                draft.headers.retain(|earlier| !earlier.name.eq_ignore_ascii_case(name));
                draft.headers.extend(value.map(|value| DraftHeader {
                    name: name.into(),
                    value: Some(value.into()),
                    secret,
                }));
            }
        }
        for field in &self.field {
            match pair(field, '=', "NAME=VALUE")? {
                (name, Some(value)) => draft.extra_fields.insert(name.into(), json_or_text(name, value)?),
                (name, None) => draft.extra_fields.remove(name),
            };
        }
        let ca_pem = self.ca.map(|file| {
            let name = file.display();
            std::fs::read_to_string(&file)
                .map_err(|error| Error::invalid(text!("{name} cannot be read: {error}.", "无法读取 {name}：{error}。")))
        });
        let implied = self.url.as_ref().map_or(draft.protocol, |url| protocol_after(url, draft.protocol));
        Ok(ProviderDraft {
            ca_pem: ca_pem.transpose()?.or(draft.ca_pem),
            key: if self.ask_key {
                Some(read_key(core, text!("this provider", "此服务商"))?)
            } else {
                draft.key.filter(|_| self.key_env.is_none())
            },
            key_variable: self.key_env.or(draft.key_variable),
            name: self.name.unwrap_or(draft.name),
            url: self.url.unwrap_or(draft.url),
            protocol: self.protocol.or(implied),
            key_header: self.key_header.or(draft.key_header),
            typed_models: if self.models.is_empty() { draft.typed_models } else { self.models },
            proxy: self.proxy.or(draft.proxy),
            requests_per_minute: self.rate.or(draft.requests_per_minute),
            parallel: self.parallel.or(draft.parallel),
            ..draft
        })
    }
}

/// The error does not quote the flag, which may hold a secret.
fn pair<'a>(flag: &'a str, separator: char, form: &str) -> Result<(&'a str, Option<&'a str>)> {
    let (name, value) = flag
        .split_once(separator)
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or_else(|| Error::invalid(text!("Write each as “{form}”.", "请写成“{form}”的形式。")))?;
    Ok((name.trim(), Some(value.trim()).filter(|value| !value.is_empty())))
}

fn json_or_text(name: &str, value: &str) -> Result<Value> {
    serde_json::from_str(value).or_else(|error| match value.starts_with(['{', '[']) {
        true => Err(Error::invalid(text!(
            "The field “{name}” is not valid JSON: {error}.",
            "字段“{name}”不是有效的 JSON：{error}。"
        ))),
        false => Ok(value.into()),
    })
}
