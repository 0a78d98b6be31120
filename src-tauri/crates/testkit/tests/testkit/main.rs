use std::net::TcpStream;
use tokenpace_testkit::{Home, Keyring, KeyringState, LlamaServer, Ollama, wait_until};

fn listens(origin: &str) -> bool {
    TcpStream::connect(origin.trim_start_matches("http://")).is_ok()
}

#[test]
fn one_test_runs_both_servers_and_they_end_with_it() {
    let (Some(llama), Some(ollama)) = (LlamaServer::start(), Ollama::start()) else { return };
    let origins = [llama.origin(), ollama.origin()];
    assert!(origins.iter().all(|origin| listens(origin)));
    llama.kill();
    drop(ollama);
    wait_until("both ports to close", || !origins.iter().any(|origin| listens(origin)));
}

#[test]
fn the_keyring_is_in_the_state_asked_for() {
    for (state, expected) in [
        (KeyringState::Unlocked, "boolean false"),
        (KeyringState::Locked, "boolean true"),
        (KeyringState::Absent, "ServiceUnknown"),
    ] {
        let home = Home::new();
        let Some(_keyring) = Keyring::start(&home, state) else { return };
        let output = home
            .command("dbus-send")
            .args(["--session", "--print-reply", "--dest=org.freedesktop.secrets"])
            .args(["/org/freedesktop/secrets/collection/login", "org.freedesktop.DBus.Properties.Get"])
            .args(["string:org.freedesktop.Secret.Collection", "string:Locked"])
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(expected), "{state:?}: {said}");
    }
}

#[test]
fn a_child_inherits_nothing() {
    let home = Home::new();
    let printed = String::from_utf8(home.command("env").output().unwrap().stdout).unwrap();
    let names: Vec<_> = printed.lines().map(|line| line.split_once('=').unwrap().0).collect();
    assert_eq!(names, home.env().keys().collect::<Vec<_>>());
}
