//! Debian's searx, with one engine that points at a site of the test's own.

use std::collections::HashMap;
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use axum::extract::Query;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use errand_tests::cli::{Home, eventually};
use errand_tests::site::Site;
use serde_json::json;

use super::query;
use crate::harness::Bench;

#[tokio::test]
async fn a_real_searx_gives_results_nothing_or_its_engines_failure() {
    let engine = async |Query(asked): Query<HashMap<String, String>>| match asked["q"].as_str() {
        "grüner Tee" => {
            Ok(Json(json!([{"name": "Green tea", "link": "https://tea.example/green", "about": "Steep it."}])))
        }
        "nothing" => Ok(Json(json!([]))),
        _ => Err(StatusCode::INTERNAL_SERVER_ERROR),
    };
    let site = Site::with_routes(Router::new().route("/engine", get(engine))).await;
    let (home, address) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let settings = json!({
        "general": {"debug": false, "instance_name": "test"},
        "brand": {},
        "search": {"safe_search": 0, "autocomplete": "", "default_lang": "en", "ban_time_on_fail": 0, "max_ban_time_on_fail": 0},
        "server": {"port": address.port(), "bind_address": "127.0.0.1", "secret_key": "test", "base_url": false, "image_proxy": false},
        "ui": {"static_path": "/usr/share/python3-searx/static", "templates_path": "/usr/share/python3-searx/templates", "default_theme": "oscar", "default_locale": ""},
        "outgoing": {"request_timeout": 15.0},
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://127.0.0.1:1/"},
        "default_doi_resolver": "none",
        "engines": [{
            "name": "local", "engine": "json_engine", "shortcut": "l", "categories": "general", "enable_http": true,
            "search_url": site.at("127.0.0.1") + "/engine?q={query}",
            "url_query": "link", "title_query": "name", "content_query": "about",
        }],
    });
    let path = home.folder().join("searx.yml");
    std::fs::write(&path, settings.to_string()).unwrap();
    let mut searx = tokio::process::Command::new("/usr/bin/searx-run");
    searx.env_clear().env("SEARX_SETTINGS_PATH", path).stdout(Stdio::null()).stderr(Stdio::null());
    let _server = searx.kill_on_drop(true).spawn().unwrap();
    eventually("searx to listen", || TcpStream::connect(address).ok()).await;
    let bench = Bench::in_home(home.with([("ERRAND_SEARCH_URL", format!("http://{address}/search?q=old"))])).await;

    assert_eq!(
        bench.done("web_search", query("grüner Tee")).await,
        "1. Green tea\nhttps://tea.example/green\nSteep it."
    );
    assert!(bench.done("web_search", query("nothing")).await.contains("found nothing"));
    assert!(
        bench
            .refused("web_search", query("broken"))
            .await
            .contains("SearXNG is not available: its engines failed (local")
    );
    bench.close().await;
}
