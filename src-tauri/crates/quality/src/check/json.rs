//! Judges JSON in an answer and in the arguments of a tool call.

use super::words::equals;
use super::{Judgement, require};
use jsonschema::Validator;
use serde_json::Value;
use tokenpace_measure::{Text, Tool, ToolCall, text};

pub(crate) fn compile_schema(schema: &Value) -> Result<Validator, Text> {
    jsonschema::validator_for(schema)
        .map_err(|cause| text!("The JSON schema is not valid: {cause}.", "JSON Schema 无效：{cause}。"))
}

/// The whole answer, a fenced block, or the outermost brackets. Never an inner part of broken JSON.
fn find(answer: &str) -> Option<Value> {
    let fenced = answer.split("```").skip(1).step_by(2).map(|block| block.trim_start_matches(char::is_alphabetic));
    // An object outside any list comes first, since prose may cite a source as [1].
    let first = answer.find(['{', '[']);
    let object = answer.find('{').filter(|start| answer[..*start].rfind('[') <= answer[..*start].rfind(']'));
    let bracketed = [object, first].into_iter().flatten().filter_map(|start| {
        let closer = if answer[start..].starts_with('{') { '}' } else { ']' };
        answer.get(start..=answer.rfind(closer)?)
    });
    [answer].into_iter().chain(fenced).chain(bracketed).find_map(|candidate| serde_json::from_str(candidate).ok())
}

pub(super) fn judge_text(schema: &Value, values: Option<&Value>, answer: &str) -> Judgement {
    let found = find(answer).ok_or_else(|| text!("The answer holds no valid JSON.", "回答中没有有效的 JSON。"))?;
    judge_value(schema, values, &found)
}

pub(super) fn judge_call(tool: &Tool, arguments: &Value, calls: &[ToolCall]) -> Judgement {
    let wanted = &tool.name;
    let call = match calls {
        [] => return Err(text!("It called no tool; {wanted} was needed.", "没有调用工具，应调用 {wanted}。")),
        [call] => call,
        _ => return Err(text!("It made {} calls; one was needed.", "调用了 {} 次工具，只需一次。", calls.len())),
    };
    let called = &call.name;
    require(called == wanted, || text!("It called {called}, not {wanted}.", "调用的是 {called}，而不是 {wanted}。"))?;
    let given = serde_json::from_str(&call.arguments)
        .map_err(|_| text!("The call's arguments are not valid JSON.", "调用参数不是有效的 JSON。"))?;
    judge_value(&tool.parameters, Some(arguments), &given)
}

fn judge_value(schema: &Value, values: Option<&Value>, given: &Value) -> Judgement {
    if let Err(error) = compile_schema(schema)?.validate(given) {
        let (place, cause) = (format!("${}", error.instance_path()), error.masked_with("the value"));
        return Err(text!(
            "The JSON breaks the schema at {place}: {cause}.",
            "JSON 在 {place} 处不符合 Schema：{cause}。"
        ));
    }
    values.map_or(Ok(()), |values| holds(values, given, "$"))
}

fn holds(expected: &Value, given: &Value, place: &str) -> Judgement {
    let is_same = match (expected, given) {
        (Value::Object(fields), Value::Object(_)) => {
            return fields.iter().try_for_each(|(key, field)| holds(field, &given[key], &format!("{place}/{key}")));
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            let mut pairs = items.iter().zip(others).enumerate();
            return pairs.try_for_each(|(index, (item, other))| holds(item, other, &format!("{place}/{index}")));
        }
        (Value::String(expected), Value::String(given)) => equals(given, expected),
        (Value::Number(expected), Value::Number(given)) => expected.as_f64() == given.as_f64(),
        _ => expected == given,
    };
    require(is_same, || text!("{place} is {given}, not {expected}.", "{place} 的值是 {given}，而不是 {expected}。"))
}
