use crate::{open, result_row, run_one_round, save_provider};
use serde_json::json;
use tokenpace_sim::{Failure, Model, Simulator};
use tokenpace_testkit::Home;

#[test]
fn each_failure_gives_its_cause_and_remedy_while_the_other_models_finish() {
    let models = vec![Model::new("sound"), Model::new("dies").fail_every(1, Failure::Cut)];
    let server = Simulator::start(models).unwrap();
    let locked = Simulator::options().key("right-key").start(vec![Model::new("guarded")]).unwrap();
    let mut gone = Simulator::start(Vec::new()).unwrap();
    gone.stop();
    let home = Home::new();
    let Some(window) = open(&home) else { return };
    for draft in [
        json!({ "name": "Lab", "url": server.url(), "typed_models": ["unknown"] }),
        json!({ "name": "Locked", "url": locked.url(), "key": "wrong-key", "keep_in": "memory", "typed_models": ["guarded"] }),
        json!({ "name": "Astray", "url": format!("{}/nowhere", server.url()), "typed_models": ["misplaced"] }),
        json!({ "name": "Gone", "url": gone.url(), "typed_models": ["unreachable"] }),
    ] {
        save_provider(&window, draft.clone());
        window.click(&format!("All of {}", draft["name"].as_str().unwrap()));
    }
    run_one_round(&window);

    assert!(result_row(&window, "lab/sound").contains("Primary"));
    window.screenshots("result-failures");
    for (model, cause, remedy) in [
        ("locked/guarded", "refused the key", "check the key"),
        ("astray/misplaced", "no API at this URL", "/v1"),
        ("gone/unreachable", "Nothing answers", "check the URL"),
        ("lab/unknown", "has no model", "check the name"),
        ("lab/dies", "closed before the reply ended", "check that the server"),
    ] {
        let row = result_row(&window, model);
        assert!(row.contains(cause) && row.contains(remedy), "{row}");
    }
}
