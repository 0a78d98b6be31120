//! What every task of a race says, made once and shared.

use crate::options::ASKED_TOKENS;
use crate::project::Project;
use crate::tools::{ASKED, tools};
use crate::{Options, Toolbox};
use serde_json::json;
use tokenpace_base::Result;
use tokenpace_measure::{Part, Request, Role, SharedText, Tool, Turn, count_tokens};

const INSTRUCTIONS: &str = "You are a coding agent, reviewing the project whose files follow. You work in steps. \
The user's message gives the first step, and the user's next step is added at the end of each tool result. \
In each step make exactly one call, of the tool that the step names, and say nothing else. \
Fill in every required argument, and write as much as the step asks for.\n\n";
const SURPLUS_CALL: &str = "Not run: make one call a step.";

pub struct Script {
    pub(crate) options: Options,
    pub(crate) tools: Vec<Tool>,
    pub(crate) toolbox: Toolbox,
    pub(crate) tool_tokens: u32,
    files: SharedText,
    /// What opens each step: the user's message, and then the results.
    cues: Vec<SharedText>,
}

impl Script {
    /// It blocks on the tokenizer.
    pub fn new(options: &Options) -> Result<Self> {
        options.check()?;
        let (tools, mut project) = (tools(), Project::new());
        let mut cues = vec![format!("Please review the project. {}", ask_for(1))];
        let frame = count_tokens(&format!("{INSTRUCTIONS}{}{}", json!(tools), cues[0]));
        let files = project.files(options.context.saturating_sub(frame));
        let result = |step| {
            let (opening, ask) = ("Done. The next file to review:\n\n", ask_for(step));
            let file = project.files(options.result_tokens() - count_tokens(opening) - count_tokens(&ask));
            format!("{opening}{file}\n{ask}")
        };
        cues.extend((2..=options.steps).map(result));
        let (files, cues) = (SharedText::new(files), cues.into_iter().map(SharedText::new).collect());
        let tool_tokens = count_tokens(&json!(tools).to_string());
        Ok(Self { options: options.clone(), toolbox: Toolbox::new(&tools)?, tools, tool_tokens, files, cues })
    }

    pub fn steps(&self) -> u32 {
        self.options.steps
    }

    /// A task's first request. Servers put either the tools or the system prompt first, so a fresh nonce leads both.
    pub fn opening(&self) -> Request {
        let nonce = format!("{:016x}", fastrand::u64(..));
        let mut tools = self.tools.clone();
        tools[0].description.insert_str(0, &format!("[{nonce}] "));
        Request {
            system: Some(format!("[{nonce}] {INSTRUCTIONS}")),
            shared_system: Some(self.files.clone()),
            tools,
            continues: true,
            cache_key: Some(nonce),
            ..Request::new(self.cues[0].as_str(), self.options.cap())
        }
    }

    /// Adds the model's reply, and what opens `step`: as a result, or after no call as the user's message.
    pub fn advance(&self, request: &mut Request, reply: Turn, step: u32) {
        let mut calls_left = reply.parts.iter().filter(|part| matches!(part, Part::ToolCall(_))).count();
        let mut next = if calls_left == 0 {
            Turn { role: Role::User, parts: Vec::new() }
        } else {
            reply.results(|_| {
                calls_left -= 1;
                if calls_left == 0 { String::new() } else { SURPLUS_CALL.into() }
            })
        };
        next.parts.push(Part::Shared(self.cues[step as usize - 1].clone()));
        request.turns.extend([reply, next]);
    }
}

fn ask_for(step: u32) -> String {
    let (tool, argument, subject) = ASKED[(step as usize - 1) % ASKED.len()];
    format!("Step {step}: call `{tool}` now. In `{argument}`, write about {ASKED_TOKENS} tokens on {subject}.")
}
