//! Spreading over several browsers: running ones, and sessions of a stand-in for Browserbase.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Html;
use axum::routing::{get, post};
use axum::{Json, Router};
use errand_protocol::{Command, Response, RunStatus};
use errand_tests::cli::{Home, eventually};
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::site::Site;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Barrier;

use super::relay::Relay;
use super::running::Chrome;
use super::says;
use crate::harness::{App, navigate};

const KEY: &str = "bb_test_numbatK5";
const PROJECT: &str = "project-1";

/// It takes the requests of `sessions.create` and `sessions.update` in Browserbase's SDK.
#[derive(Default)]
struct Browserbase {
    /// The `connectUrl` of each browser that has no session.
    free: Vec<String>,
    running: Vec<(String, String)>,
    created: Vec<Value>,
}

type Shared = State<Arc<Mutex<Browserbase>>>;
type Answer = Result<Json<Value>, StatusCode>;

fn admit(headers: &HeaderMap, body: &Value) -> Result<(), StatusCode> {
    headers.get("x-bb-api-key").filter(|key| *key == KEY).ok_or(StatusCode::UNAUTHORIZED)?;
    if body["projectId"] == PROJECT { Ok(()) } else { Err(StatusCode::BAD_REQUEST) }
}

async fn create(State(service): Shared, headers: HeaderMap, Json(body): Json<Value>) -> Answer {
    admit(&headers, &body)?;
    let mut service = service.lock();
    let (id, url) = (format!("s{}", service.created.len()), service.free.pop().ok_or(StatusCode::TOO_MANY_REQUESTS)?);
    service.created.push(body);
    service.running.push((id.clone(), url.clone()));
    Ok(Json(json!({"id": id, "projectId": PROJECT, "status": "RUNNING", "connectUrl": url, "keepAlive": false})))
}

async fn update(State(service): Shared, Path(id): Path<String>, headers: HeaderMap, Json(body): Json<Value>) -> Answer {
    admit(&headers, &body)?;
    let mut service = service.lock();
    let at = service.running.iter().position(|(own, _)| *own == id).filter(|_| body["status"] == "REQUEST_RELEASE");
    let (_, url) = service.running.remove(at.ok_or(StatusCode::BAD_REQUEST)?);
    service.free.push(url);
    Ok(Json(json!({"id": id, "projectId": PROJECT, "status": "COMPLETED"})))
}

/// Given "Split", it has two subagents open a page that arrives only once both wait for it.
async fn model_for(site: &Site) -> ScriptedModel {
    let (together, alone) = (format!("{}/together", site.at("shop.test")), format!("{}/alone", site.at("shop.test")));
    ScriptedModel::decide(move |request| {
        let task = |name| json!({"description": name});
        match (request.texts("tool").last(), request.tool_names().contains(&"task")) {
            (Some(result), _) => Reply::text(result),
            (None, false) => navigate(&together),
            _ if request.texts("user").concat().contains("Split") => {
                Reply::call("task", task("One")).and_call("task", task("The other"))
            }
            _ => navigate(&alone),
        }
    })
    .await
}

#[tokio::test]
async fn subagents_and_batches_spread_over_running_browsers_and_over_sessions_that_are_released() {
    let (service, both) = (Arc::<Mutex<Browserbase>>::default(), Arc::new(Barrier::new(2)));
    let together = async move || {
        both.wait().await;
        Html("<p>Both are here</p>")
    };
    let api = Router::new().route("/v1/sessions", post(create)).route("/v1/sessions/{id}", post(update));
    let site = Site::with_routes(api.with_state(service.clone()).route("/together", get(together))).await;
    site.page("alone", "<p>One is here</p>");
    let (model, chromes) =
        (model_for(&site).await, tokio::join!(Chrome::start("about:blank"), Chrome::start("about:blank")));
    let gateways = [Relay::before(&chromes.0, &["numbatS"]).await, Relay::before(&chromes.1, &["numbatS"]).await];
    let sockets = [(&gateways[0], &chromes.0), (&gateways[1], &chromes.1)]
        .map(|(gateway, chrome)| format!("ws://127.0.0.1:{}{}?signingKey=numbatS", gateway.port, chrome.path));
    let connections = || gateways.each_ref().map(|gateway| gateway.passed().len());
    let last_results = || model.requests().pop().unwrap().texts("tool").concat();
    let home = Home::new().with(model.environment()).with([("ERRAND_CDP", sockets.join(", "))]);

    let app = App::open(&home);
    app.complete("Split this").await;
    assert_eq!(last_results().matches("Both are here").count(), 2, "{}", last_results());
    assert_eq!(connections(), [1, 1]);
    app.quit().await;
    super::save_routine(&home, &format!("{}/together?row={{row}}", site.at("shop.test")));
    std::fs::write(home.folder().join("rows.csv"), "row\n1\n2\n").unwrap();
    home.run(&["routine", "batch", "visit", "rows.csv", "--at-once", "2"]).await.expect_code(0);
    assert_eq!(connections(), [2, 2]);
    chromes.0.shows(&["about:blank"]).await;
    chromes.1.shows(&["about:blank"]).await;

    service.lock().free = sockets.into();
    let home =
        home.with([("ERRAND_CDP", "Browserbase"), ("BROWSERBASE_API_KEY", KEY), ("BROWSERBASE_PROJECT_ID", PROJECT)]);
    let home = home.with([("BROWSERBASE_BASE_URL", site.at("127.0.0.1"))]);
    let all_released =
        || eventually("every session to be released", || service.lock().running.is_empty().then_some(()));
    let app = App::open(&home);
    app.complete("Split this").await;
    assert_eq!(last_results().matches("Both are here").count(), 2, "{}", last_results());
    assert_eq!(connections(), [3, 3]);
    all_released().await;
    // A thread's own session does not wait until it has been idle for long.
    app.complete("Look").await;
    says(&last_results(), "One is here");
    all_released().await;
    let created = service.lock().created.clone();
    assert_eq!(created.len(), 3);
    for setting in ["solveCaptchas", "recordSession", "logSession"] {
        assert!(created.iter().all(|body| body["browserSettings"][setting] == false));
    }

    // One that cannot be connected to is released too.
    service.lock().free = vec![format!("ws://127.0.0.1:{}/?signingKey=numbatExpired", gateways[0].port)];
    let thread = app.start("Look").await;
    let (status, error) = app.ending(&thread).await;
    assert_eq!((status, service.lock().running.len()), (RunStatus::Failed, 0));
    says(&error.unwrap().cause, "could not connect to Browserbase");
    app.quit().await;

    let home = home.with([("BROWSERBASE_API_KEY", "bb_test_numbatOld")]);
    let app = App::open(&home);
    let Response::ReadSettings(view) = app.execute(Command::ReadSettings {}).await else { panic!() };
    says(&app.refusal(Command::TestBrowsers { settings: view.settings.browser }).await.cause, "it refused the key");
    app.quit().await;
    super::secrets::assert_nowhere("numbat", &home, &model);
}
