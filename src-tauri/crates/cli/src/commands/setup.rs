use crate::app::{App, Exit};
use crate::confirm::{can_ask, confirm};
use crate::print;
use serde_json::json;
use std::path::PathBuf;
use tokenpace_api::base::{Code, Error, Result, Text, text};
use tokenpace_api::report::write_file;
use tokenpace_api::setup::{Change, Question, Setup, left_out};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace setup export tokenpace.toml
  tokenpace setup apply tokenpace.toml --yes")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write providers, prices, weights, sets and monitors as TOML, without keys
    /// zh: 把服务商、价格、权重、组合和监控写成 TOML，不含密钥
    Export {
        /// The file to write [default: standard output]
        /// zh: 要写入的文件 [默认：标准输出]
        file: Option<PathBuf>,
    },
    /// Show what a file would change, and then change all of it or nothing. What the file does not name stays
    /// zh: 显示文件将带来的更改，然后要么全部应用，要么全不应用。文件未提及的内容保持不变
    Apply(ApplyArgs),
}

#[derive(clap::Args)]
struct ApplyArgs {
    /// A file such as `setup export` writes
    /// zh: 配置文件，格式与 `setup export` 写出的相同
    file: PathBuf,
    /// Agree to the changes, but not to sending a key to a new address
    /// zh: 同意这些更改，但不包括把密钥发往新地址
    #[arg(long, short)]
    yes: bool,
    /// Agree that a saved key or a vendor's variable may go to these hosts
    /// zh: 同意把已保存的密钥或厂商环境变量中的密钥发往这些主机
    #[arg(long, value_name = "HOST,HOST", value_delimiter = ',')]
    send_keys_to: Vec<String>,
    /// Only show the changes
    /// zh: 只显示更改
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    match args.action {
        Action::Export { file } => export(file, app),
        Action::Apply(args) => apply(args, app),
    }?;
    Ok(Exit::Done)
}

fn export(file: Option<PathBuf>, app: &App) -> Result<()> {
    let setup = Setup::export(app.core()?)?;
    left_out(app.core()?)?.iter().for_each(print::note);
    match file {
        Some(file) => {
            write_file(&file, setup.to_toml()?.as_bytes())?;
            app.show(&setup.to_json(), || print::line(text!("Wrote {}.", "已写入 {}。", file.display())))
        }
        None if app.json => print::json(&setup.to_json()),
        // TOML escapes the other control characters itself.
        None => print::bytes(tokenpace_api::report::inert_json(&setup.to_toml()?).as_bytes()),
    }
}

fn apply(args: ApplyArgs, app: &App) -> Result<()> {
    let (setup, core) = (Setup::read(&args.file)?, app.core()?);
    let plan = setup.plan(core)?;
    for line in plan.changes.iter().flat_map(lines) {
        if app.json { print::note(line) } else { print::line(line) }
    }
    plan.warnings.iter().for_each(print::warning);
    let applies = !args.dry_run && !plan.changes.is_empty();
    if applies {
        plan.questions.iter().try_for_each(|question| ask(question, &args.send_keys_to))?;
        confirm(text!("Make these changes?", "是否应用这些更改？"), args.yes)?;
        setup.apply(core, &plan)?;
    } else {
        plan.questions
            .iter()
            .for_each(|question| print::warning(text!("It will ask: {}", "届时会询问：{}", question.sentence)));
    }
    let mut result = json!(plan);
    result["applied"] = applies.into();
    app.show(&result, || match plan.changes.len() {
        0 => print::line(text!("Nothing to change.", "没有需要更改的内容。")),
        count if applies => print::line(text!("Changes made: {count}.", "已应用 {count} 项更改。")),
        _ => print::line(text!("Nothing was changed.", "未作任何更改。")),
    })?;
    if applies {
        super::monitor::note_if_idle(&tokenpace_api::monitor::overview(core)?);
    }
    Ok(())
}

fn lines(change: &Change) -> Vec<Text> {
    let Change { section, name, is_new, fields } = change;
    let verb = if *is_new { text!("Add", "添加") } else { text!("Change", "修改") };
    let fields = fields.iter().map(|it| {
        let value =
            |side: &Option<String>| side.as_ref().map_or_else(|| text!("the default", "默认值"), Text::verbatim);
        let (field, before, after) = (&it.field, value(&it.before), value(&it.after));
        match is_new {
            true => text!("  {field} = {after}", "  {field} = {after}"),
            false => text!("  {field}: {before} → {after}", "  {field}：{before} → {after}"),
        }
    });
    let kind = match *section {
        "provider" => "服务商",
        "price" => "价格",
        "weights" => "权重",
        "set" => "组合",
        "monitor" => "监控",
        other => other,
    };
    [text!("{verb} {section} {name}", "{verb}{kind} {name}")].into_iter().chain(fields).collect()
}

fn ask(question: &Question, agreed: &[String]) -> Result<()> {
    let is_agreed = question.hosts.iter().all(|host| agreed.iter().any(|it| it.trim().eq_ignore_ascii_case(host)));
    if is_agreed || can_ask() {
        return confirm(&question.sentence, is_agreed);
    }
    let advice = text!(
        "Nothing was changed. To agree, add --send-keys-to {}.",
        "未作任何更改。同意请加 --send-keys-to {}。",
        question.hosts.join(",")
    );
    Err(Error::new(Code::NeedsConsent, question.sentence.clone().then(advice)))
}
