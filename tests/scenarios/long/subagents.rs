//! Subagents.

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, header};
use axum::response::Html;
use axum::routing::get;
use errand_protocol::{Answer, Command, EntryBody, Outcome, Response, RunStatus};
use errand_tests::cli::Home;
use errand_tests::model::{Gate, Reply, Request, ScriptedModel};
use errand_tests::site::Site;
use serde_json::json;
use tokio::sync::Barrier;

use super::{count, told, write_file};
use crate::harness::{App, ask, navigate, outcomes};

fn tasks(descriptions: &[&str]) -> Reply {
    descriptions.iter().fold(Reply::default(), |reply, text| reply.and_call("task", json!({"description": text})))
}

/// `main` and `subagent` are given how many results they have had, and a subagent its task's first word.
async fn team(
    main: impl Fn(usize) -> Reply + Send + 'static,
    subagent: impl Fn(&str, usize, &Request) -> Reply + Send + 'static,
) -> (Home, ScriptedModel) {
    let model = ScriptedModel::decide(move |request| match request.tool_names().contains(&"task") {
        true => main(request.texts("tool").len()),
        false => subagent(told(request).split_whitespace().next().unwrap(), request.texts("tool").len(), request),
    })
    .await;
    (Home::new().with(model.environment()), model)
}

#[tokio::test]
async fn three_work_at_once_with_their_own_cookies_and_one_asks_the_person() {
    // No page arrives until all three are being waited for.
    let together = Arc::new(Barrier::new(3));
    let enter = async move |Path(name): Path<String>| {
        together.wait().await;
        ([(header::SET_COOKIE, format!("who={name}; Path=/"))], Html("<p>Welcome</p>"))
    };
    let cookies = async |headers: HeaderMap| Html(format!("<p>Cookies: {:?}</p>", headers[header::COOKIE]));
    let site =
        Site::with_routes(Router::new().route("/enter/{name}", get(enter)).route("/cookies", get(cookies))).await;
    let origin = site.origin("shop");
    let (home, model) = team(
        |results| if results == 0 { tasks(&["red shop", "green shop", "blue shop"]) } else { Reply::text("Compared.") },
        move |name, results, request| match (name, results) {
            (_, 0) => navigate(&format!("{origin}/enter/{name}")),
            (_, 1) => navigate(&format!("{origin}/cookies")),
            ("green", 2) => ask("Which size?"),
            _ => Reply::text(&format!("{name} saw: {}", request.texts("tool")[1..].join(" "))),
        },
    )
    .await;
    let app = App::open(&home);
    let thread = app.start(&format!("Compare the shops at {}", site.origin("shop"))).await;

    let (_, question) = app.question(&thread).await;
    assert_eq!(question.asker.as_ref().unwrap().title, "green shop");
    let tabs = async || match app.execute(Command::ReadBrowser { thread: question.browser(&thread) }).await {
        Response::ReadBrowser(browser) => browser.tabs,
        other => panic!("{other:?}"),
    };
    assert!(tabs().await[0].url.ends_with("/cookies"));
    app.answer(&thread, Answer::Text { text: "Large".into() }).await;
    app.done(&thread).await;

    let results = model.requests().last().unwrap().texts("tool").join("\n");
    for (number, name) in (1..).zip(["red", "green", "blue"]) {
        let result =
            std::fs::read_to_string(home.store().folder(&thread).join(format!("subagents/{number}.md"))).unwrap();
        assert!(result.starts_with(name) && result.contains(&format!("Cookies: \"who={name}\"")), "{result}");
        assert_eq!(result.contains("The person answered: Large"), name == "green");
        assert!(results.contains(&format!("subagents/{number}.md")) && results.contains(&format!("{name} saw")));
    }
    assert!(tabs().await.is_empty(), "its browser closes with it");
    assert!(model.requests()[1..4].iter().all(|request| !told(request).contains("Compare")));
    app.quit().await;
}

#[tokio::test]
async fn one_fails_and_the_rest_wait_their_turn_and_finish() {
    let (home, _model) = team(
        |results| if results == 0 { tasks(&["bad one", "good one", "fine one"]) } else { Reply::text("Two of three.") },
        |name, _, _| if name == "bad" { Reply::error(400, "Out of ideas") } else { Reply::text("Done.") },
    )
    .await;
    home.change_settings(|settings| settings.max_subagents = 1);
    let app = App::open(&home);
    let log = app.log(&app.complete("Split it").await).await;

    assert_eq!(outcomes(&log), [Outcome::Failed, Outcome::Done, Outcome::Done]);
    let turns = log.iter().filter_map(|entry| match entry.body.unwrapped() {
        (agent, EntryBody::RunStarted { .. } | EntryBody::RunFinished { .. }) => agent,
        _ => None,
    });
    assert_eq!(Vec::from_iter(turns), [1, 1, 2, 2, 3, 3]);
    app.quit().await;
}

#[tokio::test]
async fn a_task_grants_no_site_and_the_persons_words_reach_those_at_work() {
    let (site, gate) = (Site::start().await, Gate::new());
    let (url, held) = (site.page("inner", "<p>Private</p>"), gate.clone());
    let description = format!("open {url}");
    let (home, model) = team(
        move |results| {
            if results == 0 { tasks(&[&description, "wait here", "queue up"]) } else { Reply::text("Over.") }
        },
        move |name, results, request| match (name, results) {
            ("open", 0) => navigate(&url),
            ("wait", 0) if !told(request).contains("Leave") => write_file("late.txt", "").held(&held),
            _ => Reply::text("Left."),
        },
    )
    .await;
    home.change_settings(|settings| settings.max_subagents = 2);
    let app = App::open(&home);
    let thread = app.start("Look around").await;
    assert!(app.question(&thread).await.1.text.contains("you have not named it"));
    gate.reached().await;
    app.say(&thread, "Leave it all").await;
    gate.open();
    app.done(&thread).await;

    assert_eq!(site.received(), [""; 0]);
    assert!(!home.store().folder(&thread).join("late.txt").exists());
    assert_eq!(model.requests().iter().filter(|request| request.last_text().contains("Leave it all")).count(), 4);
    app.quit().await;
}

#[tokio::test]
async fn they_share_the_budget_and_can_be_carried_on_after_it() {
    let (home, model) = team(
        |results| match results {
            0 => tasks(&["one", "two"]),
            2 => Reply::call("task", json!({"description": "Finish now", "agent": 2})),
            _ => Reply::text("Over."),
        },
        |name, results, request| match told(request).contains("Finish now") {
            true => Reply::text(&format!("{name} wrote {results}")),
            false => write_file(&format!("{name}{results}.txt"), ""),
        },
    )
    .await;
    let paused = home.run(&["run", "--json", "--max-steps", "9", "Write for ever"]).await.expect_code(3).last_event();
    assert_eq!((paused["status"].as_str(), model.requests().len()), (Some("limited"), 9));

    let resumed = home.run(&["resume", paused["thread"].as_str().unwrap()]).await.expect_code(0);
    assert!(resumed.stderr.contains("[two] - Got its task"), "{}", resumed.stderr);
    let result = model.requests().last().unwrap().last_result();
    assert!(result.contains("two wrote") && !result.contains("wrote 0"), "{result}");
}

#[tokio::test]
async fn stop_ends_them_all() {
    let gates = [Gate::new(), Gate::new()];
    let held = gates.clone();
    let (home, _model) = team(
        |results| if results == 0 { tasks(&["one", "two"]) } else { Reply::text("Stopped, I see.") },
        move |name, _, _| Reply::text("Never.").held(&held[usize::from(name == "two")]),
    )
    .await;
    let app = App::open(&home);
    let thread = app.start("Split it").await;
    for gate in &gates {
        gate.reached().await;
    }
    app.stop(&thread).await;

    let log = app.log(&thread).await;
    assert_eq!(outcomes(&log), [Outcome::Stopped; 2]);
    assert_eq!(
        count(&log, |body| matches!(body.unwrapped().1, EntryBody::RunFinished { status: RunStatus::Stopped, .. })),
        3
    );
    app.execute(Command::Continue { thread: thread.clone(), model: None }).await;
    app.done(&thread).await;
    app.quit().await;
}

#[tokio::test]
async fn a_question_outlives_the_command_that_asked_it() {
    let (home, model) = team(
        |results| match results {
            0 => tasks(&["size"]),
            1 => Reply::call("task", json!({"description": "Go on", "agent": 1})),
            _ => Reply::text("Over."),
        },
        |_, results, request| if results == 0 { ask("Which size?") } else { Reply::text(&request.last_result()) },
    )
    .await;
    let waiting = home.run(&["run", "--json", "Order"]).await.expect_code(3);
    assert!(waiting.stderr.contains("[size] Which size?"), "{}", waiting.stderr);
    home.run(&["run", "--thread", waiting.last_event()["thread"].as_str().unwrap(), "Large"]).await.expect_code(0);
    assert!(model.requests().last().unwrap().last_result().contains("The person answered: Large"));
}
