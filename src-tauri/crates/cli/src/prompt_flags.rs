//! The flags that take the user's own file of prompts or cases.

use crate::print;
use clap::builder::RangedU64ValueParser;
use tokenpace_api::base::Result;
use tokenpace_api::core::{Core, Prompt};
use tokenpace_api::quality::{MAX_ROWS, Sampling, Table, find_table};

#[derive(clap::Args, Clone, Default)]
pub struct PromptFlags {
    /// A saved suite or a file, used in turn: plain text, messages, an OpenAI batch, ShareGPT, or a table
    /// zh: 已保存的测试集或文件，其中的提示词轮流使用：纯文本、消息列表、OpenAI 批处理、ShareGPT 或表格
    #[arg(long, value_name = "SET", conflicts_with = "prompt", help_heading = "Requests")]
    prompts: Option<String>,
    /// Draw N of --prompts at random [default: all, or 1000 of a very large file]
    /// zh: 从 --prompts 中随机抽取 N 条 [默认：全部；文件很大时取 1000 条]
    #[arg(long, value_name = "N", requires = "prompts", value_parser = sample_parser(), help_heading = "Requests")]
    sample: Option<usize>,
    /// Fixes what is drawn at random [default: 1]
    /// zh: 随机种子，用于固定抽取结果 [默认：1]
    #[arg(long, value_name = "N", requires = "prompts", help_heading = "Requests")]
    pub seed: Option<u32>,
}

pub fn sample_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=MAX_ROWS as u64)
}

impl PromptFlags {
    /// `None` without `--prompts`.
    pub fn read(&self, core: &Core) -> Result<Option<Vec<Prompt>>> {
        let Some(set) = &self.prompts else { return Ok(None) };
        let sampling = Sampling { size: self.sample, seed: self.seed, ..Sampling::PROMPTS };
        find_table(core, set, sampling).inspect(say_what_was_read)?.into_prompts().map(Some)
    }
}

pub fn say_what_was_read(table: &Table) {
    table.summary.iter().chain(&table.notes).for_each(print::note);
}
