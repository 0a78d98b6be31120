//! The flags of `tokenpace load` that set the lengths of requests and of levels, or take both from a trace.

use crate::print;
use std::path::PathBuf;
use tokenpace_api::base::{Error, Result, text};
use tokenpace_api::load::{Lengths, LoadPlan, Sweep, Trace, TraceFile, TracePart};

#[derive(clap::Args)]
pub struct LengthFlags {
    /// Replay a Mooncake, Azure or BurstGPT trace; --requests or --duration takes only its start
    /// zh: 回放 Mooncake、Azure 或 BurstGPT 流量记录；--requests 或 --duration 可只取开头部分
    #[arg(long, value_name = "FILE", group = "other_sweep", help_heading = "Sweep",
        conflicts_with_all = ["burst", "prompt", "prompts", "output_tokens"])]
    trace: Option<PathBuf>,
    /// How many times faster the trace is replayed, level by level [default: 1]
    /// zh: 流量记录的回放倍速，逐档测量 [默认：1]
    #[arg(long, value_name = "1,2,4", requires = "trace", help_heading = "Sweep")]
    speedup: Option<String>,
    /// Seconds for which a level starts requests; with --trace, the seconds of it to take
    /// zh: 每档持续发起请求的秒数；与 --trace 同用时，为所取的记录时长
    #[arg(long, value_name = "S", help_heading = "Sweep")]
    duration: Option<f64>,
    /// Pad each prompt to about this length, or to one drawn from a range; cut a trace's to it [default: none; 500 a turn]
    /// zh: 把每个提示词填充到约此长度，或从范围中抽取的长度；流量记录的提示词则截短到此长度 [默认：不填充；每轮 500]
    #[arg(long, value_name = "N|A-B", help_heading = "Requests")]
    input_tokens: Option<Lengths>,
    /// Make each reply this long, or of a length drawn from a range, where the server allows it
    /// zh: 在服务器允许时，使每条回复达到此长度，或从范围中抽取的长度
    #[arg(long, value_name = "N|A-B", conflicts_with = "max_tokens", help_heading = "Requests")]
    output_tokens: Option<Lengths>,
}

impl LengthFlags {
    /// `max_tokens` is the cap that the user gave, if any.
    pub fn apply(&self, plan: LoadPlan, max_tokens: Option<u32>, streams: Option<&str>) -> Result<LoadPlan> {
        let (input_tokens, least_input_tokens) = self.input_tokens.map(|it| (it.most, it.least)).unzip();
        let least_input_tokens = least_input_tokens.flatten();
        let Some(path) = &self.trace else {
            return Ok(LoadPlan {
                duration_s: self.duration,
                input_tokens,
                least_input_tokens,
                max_tokens: self.output_tokens.map_or(plan.max_tokens, |it| it.most),
                least_output_tokens: self.output_tokens.and_then(|it| it.least),
                fixed_replies: self.output_tokens.is_some(),
                ..plan
            });
        };
        if least_input_tokens.is_some() {
            return Err(Error::invalid(text!(
                "With --trace, --input-tokens takes one number: the length that prompts are cut to.",
                "与 --trace 同用时，--input-tokens 只接受一个数：提示词截短到的长度。"
            )));
        }
        let part = TracePart {
            first_requests: plan.requests,
            first_seconds: self.duration,
            longest_prompt: input_tokens,
            longest_reply: max_tokens,
        };
        let trace = Trace::of(&TraceFile::open(path)?, part)?;
        print::note(trace.describe());
        Ok(LoadPlan {
            sweep: Sweep::Trace,
            levels: self.speedup.clone().unwrap_or_default(),
            requests: None,
            concurrency: streams.map(super::load::one_number).transpose()?,
            trace: Some(trace),
            ..plan
        })
    }
}
