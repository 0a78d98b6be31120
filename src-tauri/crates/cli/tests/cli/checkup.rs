use crate::baselines::model;
use crate::{KEY, each, read, serve, tokenpace};
use tokenpace_sim::Simulator;
use tokenpace_testkit::Home;

#[test]
fn the_demos_relay_is_found_out_and_its_vendor_is_not() {
    let home = Home::new();
    let said = tokenpace(&home, "checkup --provider demo --context 12k --json -o report.html").exits(1);
    assert!(said.err.contains("requests a model") && said.err.contains("the demo is free"), "{}", said.err);
    let models = &said.json()["models"];
    assert_eq!(each(models, "model"), ["vendor", "dishonest-relay"]);
    let faults = |model: usize| -> Vec<&str> {
        let faults = models[model]["findings"].as_array().unwrap().iter().filter(|it| it["outcome"] == "fault");
        faults.map(|finding| finding["check"].as_str().unwrap()).collect()
    };
    assert_eq!((faults(0), faults(1)), (vec![], vec!["hidden_prompt", "output_count", "context", "cache", "cap"]));
    assert!(models[1]["findings"][0]["sentence"].as_str().unwrap().starts_with("About 460 tokens"));
    assert!(read(&home, "report.html").contains("Evidence for dishonest-relay"));
    assert!(tokenpace(&home, "history").exits(0).out.contains("dishonest-relay has 5 faults"));
}

#[test]
fn only_the_chosen_checks_run_and_a_wrong_call_spends_nothing() {
    let (home, server) = (Home::new(), serve(&["a"]));
    let checkup = |flags| tokenpace(&home, &format!("checkup --url {} --key {KEY} --models a {flags}", server.url()));
    for (flags, cause) in [
        ("--only hidden", "hidden_prompt"),
        ("--context lots", "such as 20000"),
        ("--context 5", "from 1000"),
        ("--max-cost 1", "needs the price"),
        ("--reference nobody/a", "names no provider"),
    ] {
        let said = checkup(flags).exits(2);
        assert!(said.err.contains(cause), "{flags}: {}", said.err);
    }
    assert!(checkup("--preview").exits(0).out.contains("at most 43"));
    assert!(server.generations().is_empty());

    let said = checkup("--only cap,input_count -o report.html").exits(0);
    assert!(said.out.contains("No fault found.") && !said.out.contains("Streaming"), "{}", said.out);
    assert_eq!(server.generations().len(), 6);
    assert!(!read(&home, "report.html").contains(KEY));
}

#[test]
fn a_checkup_that_could_check_nothing_does_not_pass() {
    let (home, server) = (Home::new(), Simulator::start(vec![model("a", 0)]).unwrap());
    tokenpace(&home, &format!("providers add {} --name lab", server.url())).exits(0);
    let said = tokenpace(&home, "checkup --models lab/a --only identity --reference lab/gone").exits(1);
    assert!(said.out.contains("Nothing could be checked."), "{}", said.out);
}
