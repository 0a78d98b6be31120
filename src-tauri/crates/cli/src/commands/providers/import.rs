//! `tokenpace providers import`: shows what other tools have, and adds what the user agrees to.

use crate::app::{App, Exit};
use crate::commands::keys::read_input;
use crate::confirm::{can_ask, confirm};
use crate::print;
use serde_json::json;
use std::io::{IsTerminal, stdin};
use std::path::Path;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::core::{Core, KeyStore, Offer, Offers, ProviderView};
use tokenpace_api::imports::{look, open, read};
use tokenpace_api::openclaw::Environment;

#[derive(clap::Args)]
pub struct Args {
    /// Settings of Claude Code, Codex or LiteLLM, or cc-switch's database or link; `-` reads standard input [default: look on this computer]
    /// zh: Claude Code、Codex 或 LiteLLM 的设置，或 cc-switch 的数据库、链接；`-` 表示从标准输入读取 [默认：在本机查找]
    file: Option<String>,
    /// Only those with these names
    /// zh: 只导入这些名称的服务商
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
    /// Add all that is shown, without asking for each
    /// zh: 添加显示的全部服务商，不逐个询问
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let Offers { offers, notes } = find(core, args.file.as_deref())?;
    notes.iter().for_each(print::warning);
    let offers = only(offers, &args.only)?;
    if !app.json && !offers.is_empty() {
        print::rows(
            [
                text!("Name", "名称"),
                text!("Found", "来源"),
                text!("Protocol", "协议"),
                text!("Models", "模型"),
                text!("Saved as", "已保存为"),
            ],
            offers.iter().map(row),
        );
    }
    let new: Vec<_> = offers.iter().filter(|offer| offer.saved_as.is_none()).collect();
    let asks_for_each = !args.yes && can_ask();
    if !asks_for_each {
        new.iter().for_each(|offer| print::note(offer.pair()));
        confirm(text!("Add these?", "是否添加这些服务商？"), args.yes || new.is_empty())?;
    }
    let (mut added, mut has_failed) = (Vec::new(), false);
    for offer in &new {
        if asks_for_each && confirm(text!("{} Add it?", "{}是否添加？", offer.pair()), false).is_err() {
            continue;
        }
        match core.accept(offer, KeyStore::Keyring, true) {
            Ok(saved) => added.push((saved, *offer)),
            Err(error) => {
                print::error(text!("{} was not added. {error}", "未能添加 {}。{error}", offer.name));
                has_failed = true;
            }
        }
    }
    let saved: Vec<_> = added.iter().map(|(saved, _)| saved.clone()).collect();
    app.show(&json!({"found": offers, "added": saved, "notes": notes}), || match (offers.len(), saved.len()) {
        (0, _) => print::line(text!("No provider was found.", "没有找到服务商。")),
        (_, 0) if new.is_empty() => {
            print::line(text!("Nothing new: all of these are saved.", "没有新的服务商：这些都已保存。"))
        }
        (_, 0) => print::line(text!("Nothing was added.", "未添加任何服务商。")),
        _ => {
            print::line("");
            super::list(&saved);
            print::note(text!(
                "Saved. To race them: tokenpace --models {}",
                "已保存。为它们测速：tokenpace --models {}",
                racers(core, &added)
            ));
        }
    })?;
    Ok(Exit::Done.missed_if(has_failed || (offers.is_empty() && args.file.is_some())))
}

fn find(core: &Core, file: Option<&str>) -> Result<Offers> {
    let environment = Environment::current();
    match file {
        None => look(core, &environment),
        Some("-") => {
            if stdin().is_terminal() {
                print::note(text!(
                    "Paste the settings or the links, then press Enter and Ctrl-D.",
                    "请粘贴设置或链接，然后按回车键和 Ctrl-D。"
                ));
            }
            read(core, &environment, None, read_input()?.as_bytes())
        }
        // A link holds its key, so it must not come back in a message as a file's name.
        Some(link) if link.contains("://") || link.contains("apiKey=") => {
            read(core, &environment, None, link.as_bytes())
        }
        Some(path) => open(core, &environment, Path::new(path)),
    }
}

fn only(offers: Vec<Offer>, names: &[String]) -> Result<Vec<Offer>> {
    let is_named = |offer: &Offer, name: &String| {
        [&offer.name.en, &offer.name.zh].iter().any(|it| it.to_lowercase() == name.trim().to_lowercase())
    };
    if let Some(name) = names.iter().find(|name| !offers.iter().any(|offer| is_named(offer, name))) {
        let found = Text::join(&offers.iter().map(|offer| offer.name.clone()).collect::<Vec<_>>(), &text!(", ", "、"));
        return Err(Error::invalid(text!(
            "None is named “{name}”; those found are: {found}.",
            "没有名为“{name}”的服务商；找到的有：{found}。"
        )));
    }
    Ok(offers.into_iter().filter(|offer| names.is_empty() || names.iter().any(|name| is_named(offer, name))).collect())
}

fn row(offer: &Offer) -> Vec<Text> {
    let Offer { name, found_in, protocol, models, saved_as, .. } = offer.clone();
    let rest = [protocol.to_string(), models.join(", "), saved_as.unwrap_or_default()].map(Text::verbatim);
    [name, found_in].into_iter().chain(rest).collect()
}

/// For a command that is pasted into a shell, so a model's id from a file goes in only if it is plain.
fn racers(core: &Core, added: &[(ProviderView, &Offer)]) -> String {
    let is_plain = |model: &&String| model.chars().all(|c| c.is_alphanumeric() || "-_./:@".contains(c));
    let racers = added.iter().flat_map(|(saved, offer)| match offer.models.len() {
        0 => vec![saved.id.clone()],
        // It may have joined a provider that names another model.
        1 if core.provider(&saved.id).is_ok_and(|it| it.typed_models == offer.models) => vec![saved.id.clone()],
        _ => offer.models.iter().filter(is_plain).map(|model| format!("{}/{model}", saved.id)).collect(),
    });
    racers.collect::<Vec<_>>().join(",")
}
