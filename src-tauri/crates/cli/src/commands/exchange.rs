//! `export` and `import`.

use crate::app::{App, Exit};
use crate::confirm::{can_ask, confirm};
use crate::print;
use jiff::{civil::Date, tz::TimeZone};
use std::path::PathBuf;
use tokenpace_api::base::{Code, Result, text};
use tokenpace_api::history::{self, Origin};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The file to write, such as office.jsonl [default: standard output]
    /// zh: 要写入的文件，例如 office.jsonl [默认：标准输出]
    file: Option<PathBuf>,
    /// The same as FILE
    /// zh: 同 FILE
    #[arg(long, short, value_name = "F", conflicts_with = "file")]
    output: Option<PathBuf>,
    /// This computer's label on the others, such as office; it is remembered
    /// zh: 本机在其他计算机上显示的位置名称，例如“办公室”；会被记住
    #[arg(long, value_name = "L")]
    location: Option<String>,
    /// Only runs from this day on
    /// zh: 只导出这一天及之后的运行
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<Date>,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A file that `export` wrote
    /// zh: 由 `export` 导出的文件
    file: PathBuf,
    /// Replaces the label in the file
    /// zh: 替换文件中的位置名称
    #[arg(long, value_name = "L")]
    location: Option<String>,
    /// The file is a backup: its runs count as this computer's
    /// zh: 该文件是备份：其中的运行算作本机的
    #[arg(long, conflicts_with = "elsewhere")]
    own: bool,
    /// Its runs are another computer's [default, where nobody can be asked]
    /// zh: 其中的运行来自另一台计算机 [无法询问时的默认值]
    #[arg(long)]
    elsewhere: bool,
}

pub fn export(args: ExportArgs, app: &App) -> Result<Exit> {
    let (core, location) = (app.core()?, args.location.as_deref());
    let since = args.since.and_then(|day| TimeZone::system().to_timestamp(day.into()).ok());
    let Some(file) = args.file.or(args.output) else {
        return history::export(core, location, since, std::io::stdout().lock()).map(|_| Exit::Done);
    };
    let exported = history::export_to_file(core, location, since, &file)?;
    app.show(&exported, || {
        print::line(text!(
            "Runs written to {}: {}. The file holds their prompts and replies.",
            "已写入 {}，共 {} 次运行。文件中含有它们的提示词和回复。",
            file.display(),
            exported.runs
        ));
        if exported.unreadable > 0 {
            print::note(text!(
                "Damaged runs left out: {}. `tokenpace history` names them.",
                "已略过 {} 次损坏的运行，`tokenpace history` 会列出它们。",
                exported.unreadable
            ));
        }
        if exported.location.is_none() {
            print::note(text!(
                "Without --location, another computer labels them with the file's name.",
                "未指定 --location，其他计算机会用文件名标记这些运行。"
            ));
        }
    })?;
    Ok(Exit::Done)
}

pub fn import(args: ImportArgs, app: &App) -> Result<Exit> {
    let (core, mut parcel) = (app.core()?, history::read_export(&args.file, args.location.as_deref())?);
    let mut import = |origin| parcel.import(core, origin);
    let origin = match (args.own, args.elsewhere) {
        (true, _) => Origin::Here,
        (_, true) => Origin::Elsewhere,
        _ if can_ask() => Origin::Ask,
        _ => Origin::Presume,
    };
    let imported = match import(origin) {
        Err(question) if question.code == Code::NeedsConsent => {
            import(if confirm(question, false).is_ok() { Origin::Here } else { Origin::Elsewhere })
        }
        imported => imported,
    }?;
    app.show(&imported, || print::line(&imported.sentence))?;
    Ok(Exit::Done)
}
