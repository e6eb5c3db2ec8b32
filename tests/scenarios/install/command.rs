//! Shell completions, and the log.

use std::process::Stdio;

use errand_tests::cli::{Finished, Home};
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::portal::{self, CANARY, PASSWORD, USERNAME};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use super::log_of;
use crate::harness::navigate;

#[tokio::test]
async fn bash_completes_commands_and_values() {
    let home = Home::new();
    let script = home.run(&["completions", "bash"]).await.expect_code(0).stdout;
    std::fs::write(home.folder().join("errand.bash"), script).unwrap();
    for (typed, offered) in [("errand rou", "routine"), ("errand run --approve e", "every")] {
        let complete = r#"source errand.bash; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _errand errand "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let mut bash = std::process::Command::new("bash");
        let printed = bash.args(["-c", complete, "bash", typed]).current_dir(home.folder()).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap().trim(), offered);
    }
    assert!(home.run(&["completions", "dash"]).await.expect_code(2).stderr.contains("zsh"));
    assert!(!home.path().exists());
}

#[tokio::test]
async fn the_log_tells_what_happened_but_no_secret_and_no_words() {
    const KEY: &str = "sk-wombat-0123456789";
    let (keyring, site) = (Keyring::start(), portal::start().await);
    let model = ScriptedModel::play([
        navigate(&site.url("login?ticket=quokka")),
        Reply::call("browser_login", json!({})),
        Reply::call("browser_type", json!({"target": "#quokka", "text": "quokka"})),
        Reply::call("Quokka said", json!({})),
        Reply::error(503, "No quokka today"),
        Reply::error(400, &format!("Cannot read quokka with {KEY}")),
    ])
    .await;
    model.require_key(KEY);
    let home = Home::new().with(keyring.environment()).with(model.environment());

    let adding = ["login", "add", &site.origin("shop"), "--username", USERNAME];
    let mut login = home.command(&adding).stdin(Stdio::piped()).spawn().unwrap();
    login.stdin.take().unwrap().write_all(PASSWORD.as_bytes()).await.unwrap();
    Finished::of(login).await.expect_code(0);

    let logs = home.path().join("logs");
    std::fs::create_dir_all(&logs).unwrap();
    for day in 1..=20 {
        std::fs::write(logs.join(format!("errand.2020-01-{day:02}.log")), "").unwrap();
    }
    let task = format!("Look for the quokka at {}", site.origin("shop"));
    home.run(&["run", &task, "--approve", "all"]).await.expect_code(1);
    assert!(model.requests()[2].last_result().contains("Inbox of ada"));
    home.run(&["export", "quokka"]).await.expect_code(2);

    let log = log_of(&home.path());
    for told in [
        "called browser_login",
        "action Done",
        "action Failed",
        "asking the model again",
        "run Failed: ModelRejected",
        "(HTTP 400)",
        "failed: NotFound",
    ] {
        assert!(log.contains(told), "{told} is not in:\n{log}");
    }
    for private in [CANARY, KEY, USERNAME, "quokka", "inbox", "shop.localhost"] {
        assert!(!log.to_lowercase().contains(&private.to_lowercase()), "{private} is in:\n{log}");
    }
    assert!(logs.read_dir().unwrap().count() <= 14, "the oldest files go");
}
