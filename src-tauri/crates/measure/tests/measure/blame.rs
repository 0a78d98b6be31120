//! Only what the endpoint did counts against it.

use crate::support::*;
use serde_json::json;
use tokenpace_measure::*;
use tokenpace_sim::{Model, Script, Simulator};

fn outcome(sample: Sample) -> Outcome {
    Summary::of("m", &[sample]).outcome
}

#[tokio::test]
async fn a_proxys_refused_login_names_the_proxy() {
    let proxy = scripted(Script::status(407).send(0, "<html>Proxy Authentication Required</html>"));
    // The name is only ever passed to the proxy, which answers itself.
    let config =
        EndpointConfig { proxy: Some(proxy.url().into()), ..config("http://models.invalid/v1", Protocol::Chat) };
    let sample = sample(&ask(&Endpoint::new(config).unwrap(), 60.0).await);
    says(&sample, "The proxy wants a login");
    assert_eq!((sample.cause, outcome(sample)), (Some(Cause::Offline), Outcome::NotTested));
}

#[tokio::test]
async fn exactly_the_given_self_signed_certificate_is_trusted() {
    let start = || Simulator::options().self_signed().start(vec![Model::new("m").tokens(2)]).unwrap();
    let (own, other) = (start(), start());
    let ask_with_own = async |server: &Simulator| {
        let config = EndpointConfig { ca_pem: own.ca_pem().map(Into::into), ..config(&server.url(), Protocol::Chat) };
        sample(&ask(&Endpoint::new(config).unwrap(), 60.0).await)
    };
    assert_eq!(ask_with_own(&own).await.status, Status::Ok);
    let refused = ask_with_own(&other).await;
    says(&refused, "is not trusted");
    assert_eq!(outcome(refused), Outcome::NotTested);
}

#[tokio::test]
async fn a_prompt_past_the_context_ends_a_test_but_no_suite() {
    let refusals = [
        json!({"error": {"message": "request (5000 tokens) exceeds the available context size (4096 tokens)"}}),
        json!({"error": {"message": "Please reduce the length", "code": "context_length_exceeded"}}),
        json!({"error": {"message": "prompt is too long: 210000 tokens > 200000 maximum"}}),
    ];
    for refusal in refusals {
        let server = scripted(Script::json(400, &refusal));
        let exchange = ask(&endpoint(&server.url(), Protocol::Chat), 60.0).await;
        says(&sample(&exchange), "the model's context size");
        assert_eq!(outcome(sample(&exchange)), Outcome::NotTested);
        assert!(!exchange.sample(Probe::Case, 1).ends_model());
    }
}

#[tokio::test]
async fn a_refusal_is_the_users_only_if_it_names_their_field() {
    let extra_fields = json!({"top_k": -3, "provider": {}}).as_object().unwrap().clone();
    for (said, expected) in [("top_k must be positive", Outcome::NotTested), ("The provider failed", Outcome::Graded)] {
        let server = scripted(Script::json(400, &json!({"error": said})));
        let config = EndpointConfig { extra_fields: extra_fields.clone(), ..config(&server.url(), Protocol::Chat) };
        assert_eq!(outcome(sample(&ask(&Endpoint::new(config).unwrap(), 60.0).await)), expected, "{said}");
    }
}

#[test]
fn the_unspecified_address_is_this_computer() {
    for host in ["[::]", "0.0.0.0", "[::ffff:0.0.0.0]", "[::1]"] {
        assert!(is_loopback(&Address::parse(&format!("{host}:8080"), None).unwrap().base), "{host}");
    }
}

#[tokio::test]
async fn a_long_stall_of_our_own_is_no_freeze_and_hides_no_error() {
    let endings = [(DONE.to_owned(), Status::Cancelled), (event(json!({"error": "it broke"})), Status::ApiError)];
    for (ending, expected) in endings {
        let server = scripted(Script::sse().send(0, content("One")).send(100, content(" two") + &ending));
        let connection = Connection::new(&endpoint(&server.url(), Protocol::Chat));
        let mut stall = Some(std::time::Duration::from_millis(2200));
        let mut slow_reader = |_: LiveText<'_>| stall.take().into_iter().for_each(std::thread::sleep);
        let exchange = send(&connection, "m", &Request::new("Hi", 64), 60.0, Some(&mut slow_reader)).await;
        assert_eq!(sample(&exchange).status, expected);
    }
}

#[tokio::test]
async fn llama_server_names_its_context_and_its_count_is_believed() {
    let Some(llama) = tokenpace_testkit::LlamaServer::start_with(None, 1) else { return };
    // Sampling at random, so small a model can spend half its tokens on what never arrives as text.
    let extra_fields = json!({"temperature": 0}).as_object().unwrap().clone();
    let greedy = tokenpace_measure::EndpointConfig { extra_fields, ..config(&llama.url(), Protocol::Chat) };
    let connection = Connection::new(&tokenpace_measure::Endpoint::new(greedy).unwrap());
    let ask = async |prompt: String| sample(&send(&connection, "smol", &Request::new(prompt, 80), 120.0, None).await);
    says(&ask(" word".repeat(3000)).await, "the model's context size");
    for prompt in [stream_prompt().en, stream_prompt().zh] {
        let sample = ask(prompt).await;
        assert!(sample.is_ok() && sample.surplus_tokens.is_none(), "{sample:?}");
    }
}
