use crate::support::*;
use serde_json::json;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Script, Simulator, Weights};

fn one_word(sampling: Sampling) -> Request {
    Request { system: Some("Answer in one word.".into()), sampling, ..Request::new("Name a color.", 16) }
}

#[tokio::test]
async fn log_probabilities_are_asked_and_read_in_each_protocol_that_has_them() {
    let model = Model::new("m").weights(Weights { logprobs: true, ..Weights::default() });
    let server = Simulator::start(vec![model]).unwrap();
    let mut lists = Vec::new();
    for protocol in Protocol::ALL {
        let connection = Connection::new(&endpoint(&server.url(), protocol));
        let plain = send(&connection, "m", &one_word(Sampling::Plain), 60.0, None).await;
        assert!(plain.failure.is_none() && plain.reply.first_token.is_empty(), "{protocol}");
        let asked = send(&connection, "m", &one_word(Sampling::WithLogprobs), 60.0, None).await;
        assert_eq!(asked.reply.first_token.len(), if protocol == Protocol::Anthropic { 0 } else { 5 }, "{protocol}");
        lists.extend(Some(asked.reply.first_token).filter(|list| !list.is_empty()));
    }
    assert!(lists.iter().all(|list| *list == lists[0]), "{lists:?}");
}

#[tokio::test]
async fn the_users_own_sampling_fields_give_way_to_plain_sampling_only() {
    let server = Simulator::options().record().start(vec![Model::new("m")]).unwrap();
    let extra_fields = json!({"temperature": 0, "seed": 7, "user": "me"}).as_object().unwrap().clone();
    let endpoint = Endpoint::new(EndpointConfig { extra_fields, ..config(&server.url(), Protocol::Chat) }).unwrap();
    for sampling in [Sampling::Usual, Sampling::Plain] {
        send(&Connection::new(&endpoint), "m", &one_word(sampling), 60.0, None).await;
    }
    let fields = |record: &tokenpace_sim::Record| json!(["temperature", "seed", "user"].map(|name| &record.body[name]));
    assert_eq!(server.requests().iter().map(fields).collect::<Vec<_>>(), [json!([0, 7, "me"]), json!([1, null, "me"])]);
}

#[tokio::test]
async fn a_refusal_of_log_probabilities_ends_no_model() {
    for (status, message) in [
        (403, "You are not allowed to request logprobs from this model"),
        (400, "LogProbs is not supported in streaming mode"),
        (404, "No endpoints found for this model that support top_logprobs"),
    ] {
        let sample = ask_script(Script::json(status, &json!({"error": {"message": message}})), 60.0).await;
        assert!(matches!(sample.problem.as_deref(), Some(Problem::Refused { .. })), "{sample:?}");
    }
}

#[test]
fn only_the_first_tokens_are_read() {
    let later = json!({"content": [{"top_logprobs": [{"token": "b", "logprob": -1}]}]});
    let later = event(json!({"choices": [{"delta": {"content": "b"}, "logprobs": later}]}));
    assert_eq!(replay(Protocol::Chat, &[(0.0, content("a") + &later + DONE)]).reply.first_token, []);
    assert_eq!(replay(Protocol::Chat, &[(0.0, later + DONE)]).reply.first_token, [("b".to_owned(), -1.0)]);
}

#[test]
fn recorded_log_probabilities_are_read() {
    let Some(folder) = tokenpace_testkit::shared("recordings/logprobs") else { return };
    for (host, protocol) in [("cerebras", Protocol::Chat), ("deepseek", Protocol::Chat), ("ollama", Protocol::Ollama)] {
        let top = replay(protocol, &[(0.0, std::fs::read(folder.join(host)).unwrap())]).reply.first_token;
        assert!(top.len() == 2 && top[0].0 == "Hello" && top[1].1 < -7.0, "{host}: {top:?}");
    }
}
