//! What a file seems to be, for telling someone who opened the wrong one.

use tokenpace_base::{Text, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Such as "PDF".
    Document(&'static str),
    Image,
    Packed,
    Parquet,
    Workbook,
    Database,
    Binary,
    WebPage,
    LfsPointer,
    /// Such as "Mooncake".
    Trace(&'static str),
    History,
    Run,
    BatchOutput,
    /// The providers of this tool.
    Providers(&'static str),
    OpenClaw,
    Curl,
    Keys,
    PromptfooConfig,
    Prompts,
    /// Settings or code in this language.
    Written(&'static str),
}

use FileKind::*;

const SIGNATURES: [(&[u8], FileKind); 11] = [
    (b"%PDF-", Document("PDF")),
    (b"{\\rtf", Document("RTF")),
    (b"\x89PNG", Image),
    (b"\xFF\xD8\xFF", Image),
    (b"GIF89a", Image),
    (b"\x1F\x8B", Packed),
    (b"\x28\xB5\x2F\xFD", Packed),
    (b"PAR1\x15", Parquet),
    (b"SQLite format 3\0", Database),
    (b"\xD0\xCF\x11\xE0", Workbook),
    (b"PK\x03\x04", Workbook),
];
/// The first whose names all stand in a JSON file.
const JSON_FIELDS: [(&[&str], FileKind); 13] = [
    (&["tokenpace_history"], History),
    (&["schema", "started_at"], Run),
    (&["input_length", "output_length"], Trace("Mooncake")),
    (&["custom_id", "response"], BatchOutput),
    (&["litellm_params"], Providers("LiteLLM")),
    (&["ANTHROPIC_BASE_URL"], Providers("Claude Code")),
    (&["ANTHROPIC_AUTH_TOKEN"], Providers("Claude Code")),
    (&["providers", "baseUrl"], OpenClaw),
    (&["env", "ANTHROPIC_API_KEY"], Providers("Claude Code")),
    (&["OPENAI_API_KEY"], Keys),
    (&["messages"], Prompts),
    (&["conversations"], Prompts),
    (&["prompt"], Prompts),
];
/// The first that starts a line.
const LINE_STARTS: [(&str, FileKind); 6] = [
    ("model_list:", Providers("LiteLLM")),
    ("[model_providers.", Providers("Codex")),
    ("ccswitch://", Providers("cc-switch")),
    ("[model_providers]", Providers("Codex")),
    ("openai_base_url", Providers("Codex")),
    ("-----BEGIN ", Keys),
];
/// How a file starts, where a later line could be a prompt.
const FIRST_WORDS: [(&str, FileKind); 5] = [
    ("version https://git-lfs", LfsPointer),
    ("curl -", Curl),
    ("curl http", Curl),
    ("<!doctype html", WebPage),
    ("<html", WebPage),
];
const ENDINGS: [(&str, FileKind); 13] = [
    ("docx", Document("Word")),
    ("doc", Document("Word")),
    ("zip", Packed),
    ("env", Keys),
    ("html", WebPage),
    ("yaml", Written("YAML")),
    ("yml", Written("YAML")),
    ("toml", Written("TOML")),
    ("ini", Written("INI")),
    ("xml", Written("XML")),
    ("py", Written("Python")),
    ("js", Written("JavaScript")),
    ("sh", Written("shell")),
];

impl FileKind {
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        let beginning = &bytes[..bytes.len().min(64 << 10)];
        Self::of_binary(name, beginning).or_else(|| Self::of_text(name, &String::from_utf8_lossy(beginning)))
    }

    /// By its first bytes, where it is not text.
    pub fn of_binary(name: &str, beginning: &[u8]) -> Option<Self> {
        // Even UTF-16 text has no four zero bytes in a row.
        let has_zeros = || beginning.windows(4).take(512).any(|four| four == [0; 4]);
        match SIGNATURES.iter().find(|(signature, _)| beginning.starts_with(signature)) {
            Some((_, Workbook)) => {
                by_ending(name).filter(|kind| matches!(kind, Document(_) | Packed)).or(Some(Workbook))
            }
            Some((_, kind)) => Some(*kind),
            None => has_zeros().then_some(Binary),
        }
    }

    /// By its first lines. Prose is of no kind.
    pub fn of_text(name: &str, beginning: &str) -> Option<Self> {
        let has_field = |field: &&str| beginning.contains(&format!("\"{field}\":"));
        let starts_line = |start: &str| beginning.lines().any(|line| line.trim_start().starts_with(start));
        let is_json = beginning.trim_start().starts_with(['{', '[']);
        let of_json = JSON_FIELDS.iter().find(|(fields, _)| is_json && fields.iter().all(has_field)).map(|it| it.1);
        let of_lines = || LINE_STARTS.iter().find(|(start, _)| starts_line(start)).map(|it| it.1);
        let header = beginning.lines().find(|line| !line.trim().is_empty()).unwrap_or_default().to_lowercase();
        let of_header = || FIRST_WORDS.iter().find(|(start, _)| header.trim_start().starts_with(start)).map(|it| it.1);
        of_json.or_else(of_lines).or_else(of_header).or_else(|| {
            if header.contains("contexttokens") && header.contains("generatedtokens") {
                Some(Trace("Azure"))
            } else if header.contains("timestamp") && header.contains("request tokens") {
                Some(Trace("BurstGPT"))
            } else if header.contains("__expected") || header.starts_with("prompt,") {
                Some(Prompts)
            } else if starts_line("prompts:") && starts_line("providers:") {
                Some(PromptfooConfig)
            } else if name.starts_with("openclaw.json") {
                Some(OpenClaw)
            } else if beginning.lines().any(sets_a_key) {
                Some(Keys)
            } else {
                by_ending(name)
            }
        })
    }

    /// Says what it is, and what takes it.
    pub fn seems(self) -> Text {
        match self {
            Document(format) => text!("It seems to be a {format} document.", "它似乎是 {format} 文档。"),
            Image => text!("It seems to be an image.", "它似乎是图片。"),
            Packed => text!("It seems to be a compressed file; unpack it first.", "它似乎是压缩文件；请先解压。"),
            Parquet => text!(
                "It seems to be a Parquet table; export it as JSON Lines.",
                "它似乎是 Parquet 表；请导出为 JSON Lines。"
            ),
            Workbook => text!("It seems to be a workbook.", "它似乎是工作簿。"),
            Database => text!("It seems to be an SQLite database.", "它似乎是 SQLite 数据库。"),
            Binary => text!("It is neither text nor a workbook.", "它既不是文本，也不是工作簿。"),
            WebPage => text!(
                "It seems to be a web page; if you downloaded it, take the raw file instead.",
                "它似乎是网页；如果是下载的，请改为下载原始文件。"
            ),
            LfsPointer => text!(
                "It seems to be a Git LFS pointer; get the file itself with `git lfs pull`.",
                "它似乎是 Git LFS 指针；请用 `git lfs pull` 获取文件本身。"
            ),
            Trace(form) => text!(
                "It seems to be a traffic trace in {form}'s form, which holds the lengths of prompts and not their text. Replay it under Load, or with `tokenpace load --trace`.",
                "它似乎是 {form} 格式的流量记录，其中只有提示词的长度，没有文本。请在“负载”中回放，或使用 `tokenpace load --trace`。"
            ),
            History => text!(
                "It seems to be a history export of Tokenpace's; import it under History, or with `tokenpace import`.",
                "它似乎是 Tokenpace 导出的历史；请在“历史”中导入，或使用 `tokenpace import`。"
            ),
            Run => text!("It seems to be the result of a Tokenpace run.", "它似乎是 Tokenpace 某次运行的结果。"),
            BatchOutput => text!(
                "It seems to be the output of an OpenAI batch, which holds replies and no prompts.",
                "它似乎是 OpenAI 批处理的输出，其中只有回复，没有提示词。"
            ),
            Providers(tool) => text!(
                "It seems to hold providers for {tool}; open it under Look on this computer, or with `tokenpace providers import`.",
                "它似乎是 {tool} 的服务商配置；请在“在本机查找”中打开，或使用 `tokenpace providers import`。"
            ),
            OpenClaw => text!(
                "It seems to be OpenClaw's config, which Look on this computer and `tokenpace providers import` find by themselves.",
                "它似乎是 OpenClaw 的配置；“在本机查找”和 `tokenpace providers import` 会自行找到它。"
            ),
            Curl => text!(
                "It seems to be a curl command; give it to Add a provider, or to `tokenpace providers add -`.",
                "它似乎是 curl 命令；请粘贴到“添加服务商”，或交给 `tokenpace providers add -`。"
            ),
            Keys => text!("It seems to be a file of keys.", "它似乎是存放密钥的文件。"),
            PromptfooConfig => text!(
                "It seems to be a promptfoo config; of promptfoo's files, Tokenpace reads the CSV of tests.",
                "它似乎是 promptfoo 的配置；Tokenpace 只读取 promptfoo 的测试 CSV。"
            ),
            Prompts => text!(
                "It seems to be a file of prompts; open it under Quality, or give it to --prompts or --suite.",
                "它似乎是提示词文件；请在“质量”中打开，或交给 --prompts 或 --suite。"
            ),
            Written(language) => text!("It seems to be a {language} file.", "它似乎是 {language} 文件。"),
        }
    }
}

fn by_ending(name: &str) -> Option<FileKind> {
    let (_, ending) = name.rsplit_once('.')?;
    ENDINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(ending)).map(|(_, kind)| *kind)
}

/// As `export MY_API_KEY=…` does, in any of the three shells.
fn sets_a_key(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("export ").trim_start_matches("set ").trim_start_matches("$env:");
    let name = line.split_once('=').map_or("", |(name, _)| name.trim_end());
    name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        && ["KEY", "TOKEN", "SECRET", "PASSWORD"].iter().any(|word| name.ends_with(word))
}
