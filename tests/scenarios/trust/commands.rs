//! Logins and approvals from the command line, on a terminal, and through an MCP client.

use std::process::Stdio;

use errand_tests::binaries::{built, in_tests};
use errand_tests::cli::{Finished, Home, PATIENCE};
use errand_tests::keyring::Keyring;
use errand_tests::model::Reply;
use errand_tests::portal::{self, CANARY, PASSWORD, USERNAME};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::world::{assert_no_secrets, says};
use crate::harness::{SHOP, click, navigate, stage};

async fn login(home: &Home, arguments: &str, input: &str) -> Finished {
    let mut child = home.command(&["login"]).args(arguments.split(' ')).stdin(Stdio::piped()).spawn().unwrap();
    // A command that wants no input may be gone already.
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.ok();
    Finished::of(child).await
}

#[tokio::test]
async fn logins_are_added_changed_imported_and_removed() {
    let (keyring, (home, model)) = (Keyring::start(), stage([]).await);
    let add = "add Shop.example/login --username ada";
    says(&login(&home, add, PASSWORD).await.expect_code(1).stderr, "no keyring is running");
    let home = home.with(keyring.environment());
    assert_eq!(login(&home, "list", "").await.expect_code(0).stdout, "");
    for (arguments, input) in
        [(add, ""), (add, "a\nb"), ("add ftp://a --username ada", "a"), (&format!("{add} --totp"), "a\n123")]
    {
        login(&home, arguments, input).await.expect_code(2);
    }
    login(&home, &format!("{add} --totp"), "old\r\nMZXW 6YTB OJRG C6TR\r\n").await.expect_code(0);
    login(&home, "edit shop.example --password --also id.shop.example", &format!("{PASSWORD}\n")).await.expect_code(0);
    let [secret] = &keyring.secrets()[..] else { panic!("not one secret") };
    assert!(secret.contains(CANARY) && secret.contains("MZXW6YTBOJRGC6TR"));

    let export = format!(
        "name;url;username;password\nShop;https://shop.example/;ada;{CANARY}2\nShop;shop.example;bo;b\nApp;android://a;bo;b\n"
    );
    std::fs::write(home.folder().join("export.csv"), export).unwrap();
    let report = login(&home, "import export.csv", "").await.expect_code(0).stdout;
    assert_eq!(
        report,
        "1 added, 1 updated, 0 unchanged.\nLine 4 was left out: the address is not that of a website.\n"
    );
    says(&login(&home, "import export.csv", "").await.stdout, "0 added, 0 updated, 2 unchanged.");
    let listed = "https://shop.example https://id.shop.example  ada  (one-time codes)\nhttps://shop.example  bo\n";
    assert_eq!(login(&home, "list", "").await.stdout, listed);
    assert_no_secrets(&model, &home.path());

    says(&login(&home, "remove shop.example", "").await.expect_code(2).stderr, "--username");
    login(&home, "remove shop.example --username ada", "").await.expect_code(0);
    assert_eq!(keyring.secrets(), [r#"{"password":"b"}"#]);
}

#[tokio::test]
async fn the_terminal_asks_for_a_login_unseen_and_shows_the_card() {
    let (keyring, site) = (Keyring::start(), portal::start().await);
    let pay = site.page("pay", &format!("<p>Total $41.20</p>{SHOP}"));
    let ask = Reply::call("request_credentials", json!({}));
    let (home, model) =
        stage([navigate(&site.url("login")), ask, navigate(&pay), click("Pay"), Reply::text("Paid.")]).await;
    let home = home.with(keyring.environment());
    // `script` gives its command a pseudo-terminal.
    let mut command = Command::new("script");
    command.args(["--quiet", "--return", "--command", &format!("\"$BINARY\" run 'Pay at {pay}'"), "/dev/null"]);
    command.env_clear().envs(home.variables()).env("BINARY", built("errand")).kill_on_drop(true);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keyboard, mut display, mut screen) =
        (child.stdin.take().unwrap(), child.stdout.take().unwrap(), Vec::new());
    for (prompt, typed) in
        [("Username: ", USERNAME), ("to cancel): ", PASSWORD), ("Save it", "yes"), ("Approve?", "always")]
    {
        while !String::from_utf8_lossy(&screen).contains(prompt) {
            assert!(
                tokio::time::timeout(PATIENCE, display.read_buf(&mut screen)).await.unwrap().unwrap() > 0,
                "{screen:?}"
            );
        }
        // The prompt is written just before the echo is turned off.
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        keyboard.write_all(format!("{typed}\n").as_bytes()).await.unwrap();
    }
    Finished::of(child).await.expect_code(0);
    let screen = String::from_utf8_lossy(&screen);
    assert!(screen.contains("Amounts shown: Total $41.20") && !screen.contains(CANARY), "{screen}");
    says(&model.requests()[2].last_result(), "Inbox of ada");
    assert_eq!((site.take_reported().await, home.store().permissions().unwrap().len()), (vec!["paid".to_owned()], 1));
    assert_no_secrets(&model, &home.path());
}

#[tokio::test]
async fn the_mcp_server_asks_by_elicitation() {
    let (site, home) = (portal::start().await, Home::new());
    site.page("shop", SHOP);
    let mut node = Command::new("node");
    node.arg(in_tests("mcp-elicitation.mjs")).arg(built("errand")).arg(format!("{}/shop", site.at("shop.test")));
    node.env_clear().envs(home.variables()).current_dir(home.folder()).kill_on_drop(true);
    let seen = Finished::of(node.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
        .await
        .expect_code(0)
        .last_event();
    assert_eq!(seen["refused"], json!([true, true, true, false, false, false]));
    assert_eq!(seen["messages"].as_array().unwrap().len(), 5);
    says(seen["messages"][0].as_str().unwrap(), "Clicking Pay. Errand asks before paying.");
    assert_eq!(site.take_reported().await, ["paid"; 3]);
}
