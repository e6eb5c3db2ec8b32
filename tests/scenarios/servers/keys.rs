//! A server's keys go to the keyring and to that server, and nowhere else.

use std::path::Path;
use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode, Uri};
use errand_protocol::{ApproveMode, ErrorCode, ServersRequest};
use errand_tests::cli::Home;
use errand_tests::keyring::Keyring;
use parking_lot::Mutex;
use serde_json::json;

use super::{add, everything, has, request, results, unruly};
use crate::harness::{App, stage};

const KEY: &str = "tulip-harbour-42";

fn is_on_disk(path: &Path) -> bool {
    match path.read_dir() {
        Ok(entries) => entries.flatten().any(|entry| is_on_disk(&entry.path())),
        Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains(KEY),
    }
}

#[tokio::test]
async fn keys_are_kept_in_the_keyring_and_masked_and_errands_own_are_not_inherited() {
    let Some(mut keyring) = Keyring::of_this_process() else { return };
    let (home, model) = stage([]).await;
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let (app, mut odd) = (App::open(&home), unruly(&home, ""));
    odd["env"] = json!({"NOTES_KEY": KEY, "MODE": "production"});
    assert_eq!(add(&app, json!({"odd": odd})).await.unwrap_err().code, ErrorCode::Keyring);
    assert_eq!(request(&app, ServersRequest::Read).await.unwrap(), []);

    keyring.unlock();
    let demo = json!({"command": "node", "args": [everything(), "stdio", "--token", KEY], "env": odd["env"]});
    let view = add(&app, json!({"demo": demo, "odd": odd})).await.unwrap();
    assert!(view[0].summary.ends_with("--token ••••••") && view[0].value_names == ["MODE", "NOTES_KEY"], "{view:?}");
    assert!(!json!(view).to_string().contains(KEY));
    assert_eq!(keyring.secrets().iter().filter(|secret| secret.contains(KEY)).count(), 2);
    app.quit().await;

    std::fs::write(home.folder().join("notes.broken"), "").unwrap();
    let app = App::open(&home);
    let [variables, failure] =
        results(&app, &model, [("mcp_demo_get-env", json!({})), ("mcp_odd_greet", json!({}))]).await;
    has(&variables, r#""NOTES_KEY": "••••••""#);
    has(&variables, r#""MODE": "production""#);
    assert!(variables.contains("PATH") && !variables.contains("DBUS_SESSION") && !variables.contains("IS_RERUN"));
    has(&failure, "The key •••••• has expired");
    has(&json!(request(&app, ServersRequest::Read).await.unwrap()).to_string(), "The key •••••• has expired");
    assert!(!is_on_disk(&home.path()) && !model.requests().last().unwrap().body.to_string().contains(KEY));

    for name in ["demo", "odd"] {
        request(&app, ServersRequest::Remove { name: name.into() }).await.unwrap();
    }
    assert!(!keyring.secrets().concat().contains(KEY));
    app.quit().await;
}

#[tokio::test]
async fn headers_go_to_the_given_address_and_follow_no_redirect() {
    let (seen, listener) =
        (Arc::new(Mutex::new(Vec::new())), tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
    let (origin, record) = (format!("http://{}", listener.local_addr().unwrap()), seen.clone());
    let answer = move |uri: Uri, headers: HeaderMap| async move {
        record.lock().push(format!("{uri} {}", headers["authorization"].to_str().unwrap()));
        let status = if uri == "/moved" { StatusCode::TEMPORARY_REDIRECT } else { StatusCode::UNAUTHORIZED };
        (status, [("location", "/elsewhere")])
    };
    tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(answer)).await });
    let home = Home::new();
    let app = App::open(&home);
    for (path, words) in [("moved", "redirects"), ("locked", "refused to let Errand in"), ("sse", "old SSE transport")]
    {
        let web = json!({"url": format!("{origin}/{path}"), "headers": {"Authorization": format!("Bearer {KEY}")}});
        has(&add(&app, json!({"web": web})).await.unwrap_err().to_string(), words);
    }
    assert_eq!(*seen.lock(), ["moved", "locked", "sse"].map(|path| format!("/{path} Bearer {KEY}")));
    app.quit().await;
}
