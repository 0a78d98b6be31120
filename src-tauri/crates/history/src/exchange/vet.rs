//! Nothing in a file is trusted: a run is checked before it is stored, and its grades are worked out anew.

use super::checked_location;
use crate::edit::LONGEST_NOTE;
use jiff::Timestamp;
use tokenpace_base::{Text, text};
use tokenpace_core::{DEMO, ModelRef, Run, RunState};

/// Advice walks through the rounds up to the last.
const MOST_ROUNDS: u32 = 1_000_000;

fn is_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

pub(super) fn vet_computer(id: Option<&str>) -> Result<(), Text> {
    if id.is_none_or(is_id) {
        Ok(())
    } else {
        Err(text!("The computer has no valid id.", "计算机没有有效的 ID。"))
    }
}

/// The error says what is wrong with the run.
pub(super) fn vet(run: &Run) -> Result<(), Text> {
    vet_computer(run.computer.as_deref())?;
    let is_name = |name: &str| (1..=4096).contains(&name.len()) && !name.contains(char::is_control);
    let is_model =
        |it: &ModelRef| is_name(&it.provider) && is_name(&it.model) && it.effort.as_deref().is_none_or(is_name);
    let problem = if !is_id(&run.id) {
        text!("The run has no valid id.", "这次运行没有有效的 ID。")
    } else if run.started_at <= Timestamp::UNIX_EPOCH {
        text!("The run's date is missing.", "这次运行的日期缺失。")
    } else if run.state == RunState::Running {
        text!("The run had not ended.", "这次运行尚未结束。")
    } else if run.models.is_empty() || !run.models.iter().all(|result| is_model(&result.target)) {
        text!("The run has no models, or one without a valid name.", "这次运行没有模型，或某个模型的名称无效。")
    } else if !run.simulated && run.models.iter().any(|result| result.target.provider == DEMO) {
        text!("The run used the demo, but is not marked as simulated.", "这次运行使用了演示模型，却未标记为模拟。")
    } else if run.models.iter().flat_map(|result| &result.samples).any(|sample| sample.round > MOST_ROUNDS) {
        text!("A sample has an impossibly large round.", "某个样本的轮次大得不可能。")
    } else if run.models.iter().any(|result| result.solved.is_some_and(|share| !(0.0..=1.0).contains(&share))) {
        text!("A share of solved cases is not from 0 to 1.", "某个通过率不在 0 到 1 之间。")
    } else if run.note.as_ref().is_some_and(|note| note.chars().count() > LONGEST_NOTE) {
        text!("The run's note is over {LONGEST_NOTE} characters.", "这次运行的备注超过 {LONGEST_NOTE} 个字符。")
    } else {
        run.location.as_deref().map(checked_location).transpose().map_err(|error| error.message)?;
        return run.settings.clone().checked().map(drop).map_err(|error| error.message);
    };
    Err(problem)
}
