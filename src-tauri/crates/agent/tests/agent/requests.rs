//! What a task sends.

use crate::{Lab, honest, short};
use serde_json::json;
use tokenpace_agent::{Call, Options, Script, Toolbox};
use tokenpace_measure::{CallPart, Part, Role, ToolCall, Turn, count_tokens};

#[test]
fn a_task_has_the_size_that_was_asked_for() {
    for context in [1500, 8000, 100_000] {
        let request = Script::new(&Options { context, ..Options::default() }).unwrap().opening();
        let text = format!(
            "{}{}{}{}",
            json!(request.tools),
            request.system.unwrap(),
            request.shared_system.unwrap().as_str(),
            request.turns[0].text()
        );
        let tokens = count_tokens(&text);
        assert!(tokens.abs_diff(context) <= 40 + context / 50, "{tokens} for {context}");
        assert_eq!(request.tools.len(), 12);
    }
    let script = Script::new(&Options::default()).unwrap();
    let mut request = script.opening();
    script.advance(&mut request, Turn::assistant("No."), 2);
    assert!(count_tokens(&request.turns[2].text()).abs_diff(900) < 70);
}

#[test]
fn each_task_starts_cold_and_then_only_grows() {
    let lab = Lab::new(vec![honest("a"), honest("b")]);
    lab.race(Options { tasks: 2, ..short() });
    let mut tasks = std::collections::BTreeMap::<String, Vec<_>>::new();
    for record in lab.server.generations() {
        let nonce = &record.system[..18];
        assert!(record.tools[0].description.starts_with(nonce));
        tasks.entry(nonce.into()).or_default().push(record.body.clone());
    }
    assert_eq!(tasks.values().map(Vec::len).collect::<Vec<_>>(), [4; 4]);
    for pair in tasks.values().flat_map(|bodies| bodies.windows(2)) {
        let [before, after] = [0, 1].map(|at| pair[at]["messages"].as_array().unwrap());
        assert!(after.len() == before.len() + 2 && after.starts_with(before) && pair[0]["tools"] == pair[1]["tools"]);
    }
}

#[test]
fn several_calls_each_get_a_result_and_the_material_once() {
    let script = Script::new(&short()).unwrap();
    let mut request = script.opening();
    let call = |id: &str| Part::ToolCall(CallPart { id: id.into(), call: ToolCall::default() });
    script.advance(&mut request, Turn { role: Role::Assistant, parts: vec![call("one"), call("two")] }, 2);
    let [Part::ToolResult(first), Part::ToolResult(last), Part::Shared(cue)] = &request.turns[2].parts[..] else {
        panic!()
    };
    assert!(
        first.call_id == "one"
            && first.content.len() < 50
            && last.content.is_empty()
            && cue.as_str().contains("Step 2")
    );
}

#[test]
fn a_call_is_valid_only_with_an_offered_tool_and_arguments_that_fit() {
    let toolbox = Toolbox::new(&Script::new(&short()).unwrap().opening().tools).unwrap();
    let call = |name: &str, arguments: &str| ToolCall { name: name.into(), arguments: arguments.into() };
    let valid = call("run_tests", r#"{"suite": "unit"}"#);
    for (calls, expected) in [
        (vec![valid.clone()], Call::Valid),
        (vec![], Call::Missing),
        (vec![call("Run_tests", "{}")], Call::UnknownTool),
        (vec![call("run_tests", r#"{"suite": "unit"}{}"#)], Call::NotJson),
        (vec![call("run_tests", r#"{"suite": "all"}"#)], Call::OffSchema),
        (vec![call("run_tests", r#""{\"suite\": \"unit\"}""#)], Call::OffSchema),
        (vec![valid, call("read_file", "{}")], Call::OffSchema),
    ] {
        assert_eq!(toolbox.judge(&calls), expected, "{calls:?}");
    }
}

#[test]
fn a_size_out_of_range_is_refused_by_name() {
    for (options, name) in [
        (Options { context: 100, ..short() }, "context"),
        (Options { context: u32::MAX, ..short() }, "context"),
        (Options { steps: 1, ..short() }, "steps"),
        (Options { tasks: 0, ..short() }, "tasks"),
        (Options { hour_worth: f64::NAN, ..short() }, "hour"),
        (Options { max_cost: Some(-1.0), ..short() }, "cap in money"),
        (Options { max_tokens: Some(0), ..short() }, "output tokens"),
        (Options { timeout_s: Some(0.0), ..short() }, "time limit"),
    ] {
        assert!(options.check().unwrap_err().message.en.contains(name), "{options:?}");
    }
}
