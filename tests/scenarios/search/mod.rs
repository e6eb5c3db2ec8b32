//! Searching the web.

mod searx;

use std::collections::VecDeque;
use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use errand_protocol::{Command, SearchService, Secret};
use errand_tests::cli::Home;
use errand_tests::keyring::Keyring;
use errand_tests::site::Site;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::harness::Bench;

const RESULTS: &str = "<input value='anomaly-modal'><div id=links class=results>\
    <div class='result result--ad'><a class=result__a href='https://advert.example/'>Buy</a></div>\
    <div class='result web-result'><h2><a class=result__a href='//duckduckgo.com/l/?uddg=https%3A%2F%2Ftea.example%2Fa%3Fb%3D1%26c&amp;rut=9'>\
    Tea &amp; <b>cake</b></a></h2><a class=result__snippet>Served\n at <b>four</b>.</a></div>\
    <div class=result><a class=result__a href='javascript:go()'>No page</a></div>\
    <div class=result><a class=result__a href='https://direct.example/'>Direct</a></div></div>";
const CHALLENGE: &str = "<div class=anomaly-modal__title>Select all squares with a duck</div>";
const NOTHING: &str = "<div id=links class=results><div class=no-results>No results.</div></div>";

/// A service that gives these answers in turn.
async fn answering(answers: &[(u16, &str)]) -> Site {
    let answers = answers.iter().map(|(status, body)| (StatusCode::from_u16(*status).unwrap(), body.to_string()));
    let answers = Arc::new(Mutex::new(VecDeque::from_iter(answers)));
    Site::with_routes(Router::new().route("/find", get(async move || answers.lock().pop_front().unwrap()))).await
}

fn query(words: &str) -> Value {
    json!({"query": words})
}

#[tokio::test]
async fn duckduckgo_gives_real_addresses_and_a_challenge_is_not_an_empty_list() {
    let answers = [
        (202, CHALLENGE),
        (200, RESULTS),
        (200, CHALLENGE),
        (202, CHALLENGE),
        (503, ""),
        (200, "Wi-Fi"),
        (200, NOTHING),
    ];
    let site = answering(&answers).await;
    let bench = Bench::in_home(Home::new().with([("ERRAND_DUCKDUCKGO_URL", site.url("find"))])).await;

    let found = bench.done("web_search", query("tea & cake #1")).await;
    assert_eq!(
        found,
        "1. Tea & cake\nhttps://tea.example/a?b=1&c\nServed at four.\n2. Direct\nhttps://direct.example/"
    );
    assert!(site.received()[0].contains("/find?q=tea+%26+cake+%231 GET"));
    assert!(bench.refused("web_search", query("tea")).await.contains("DuckDuckGo answered with a bot challenge"));
    assert!(bench.refused("web_search", query("tea")).await.contains("DuckDuckGo is not available"));
    assert!(bench.done("web_search", query("tea")).await.contains("found nothing"));
    bench.refused("web_search", query(" ")).await;
    bench.home.change_settings(|settings| settings.safety.allowed_sites = vec!["tea.example".into()]);
    assert!(bench.refused("web_search", query("tea")).await.starts_with("Refused"));
    assert_eq!(site.received().len(), answers.len());
    bench.close().await;
}

#[tokio::test]
async fn brave_gets_its_key_from_the_keyring() {
    let Some(mut keyring) = Keyring::of_this_process() else { return };
    keyring.unlock();
    let results = json!({"web": {"results": [{"title": "Tea", "url": "https://tea.example/", "description": "It&#x27;s <strong>hot</strong>"}]}});
    let refusal = json!({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}});
    let site = answering(&[(200, &results.to_string()), (422, &refusal.to_string())]).await;
    let home = Home::new().with([("ERRAND_BRAVE_URL", site.url("find"))]);
    home.change_settings(|settings| settings.search.service = SearchService::Brave);
    let bench = Bench::in_home(home).await;

    assert!(bench.refused("web_search", query("tea")).await.contains("has no key"));
    bench.app.execute(Command::SaveSearchKey { key: Secret(" brave-canary ".into()) }).await;
    assert_eq!(bench.done("web_search", query("tea")).await, "1. Tea\nhttps://tea.example/\nIt's hot");
    assert!(site.received()[0].contains("\"x-subscription-token\": \"brave-canary\""));
    assert!(bench.refused("web_search", query("tea")).await.contains("refused the key"));
    bench.close().await;
}
