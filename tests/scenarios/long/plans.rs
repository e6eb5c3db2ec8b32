//! The checklist, and "plan first".

use errand_protocol::{Answer, Command, ErrorCode, Outcome, QuestionKind, TaskMode, Todo, TodoStatus};
use errand_tests::model::{Gate, Reply};
use errand_tests::site::Site;
use serde_json::json;

use super::{start_in, told, write_file};
use crate::harness::{App, navigate, outcomes, stage};

fn todos(items: &[&str]) -> Vec<Todo> {
    items.iter().map(|item| Todo { content: item.to_string(), status: TodoStatus::Pending, parallel: false }).collect()
}

fn write_todos() -> Reply {
    let todos = json!([{"content": "Compare", "status": "in-progress", "parallel": true}, "Buy"]);
    Reply::call("write_todos", json!({"todos": todos}))
}

#[tokio::test]
async fn nothing_acts_until_the_person_has_approved_the_plan_as_they_edited_it() {
    let site = Site::start().await;
    let url = site.page("shop", "<p>Open</p>");
    let task = Reply::call("task", json!({"description": "Buy it"}));
    let (home, model) = stage([navigate(&url), task, write_todos(), navigate(&url), Reply::text("Done.")]).await;
    home.change_settings(|settings| settings.approve = errand_protocol::ApproveMode::All);
    let app = App::open(&home);
    let thread = start_in(TaskMode { plan_first: true, ..Default::default() }, &app, &url).await;

    let (_, question) = app.question(&thread).await;
    assert_eq!(question.kind, QuestionKind::Plan);
    assert!(question.text.ends_with("1. Compare (parallel) (in progress)\n2. Buy"), "{}", question.text);
    assert_eq!(site.received(), [""; 0]);
    let edit = |items| Command::EditPlan { thread: thread.clone(), todos: todos(items) };
    assert_eq!(app.refusal(edit(&[" "])).await.code, ErrorCode::InvalidInput);
    app.execute(edit(&["Ask the price", "Compare"])).await;
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;

    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Denied, Outcome::Denied, Outcome::Done, Outcome::Done]);
    assert!(model.requests()[3].last_text().ends_with("1. Ask the price\n2. Compare"));
    app.quit().await;
}

#[tokio::test]
async fn an_edit_during_the_run_overtakes_what_the_model_had_chosen() {
    let gate = Gate::new();
    let (home, model) = stage([write_todos(), write_file("bought.txt", "").held(&gate), Reply::text("Left it.")]).await;
    let app = App::open(&home);
    let thread = app.start("Shop").await;
    gate.reached().await;
    app.execute(Command::EditPlan { thread: thread.clone(), todos: todos(&["Only compare"]) }).await;
    gate.open();
    app.done(&thread).await;

    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Done, Outcome::Skipped]);
    assert!(model.requests()[2].last_text().ends_with("1. Only compare"));
    app.quit().await;
}

#[tokio::test]
async fn the_command_line_waits_for_a_plan_and_takes_changes_in_words() {
    let (home, model) = stage([write_todos(), write_todos(), write_file("a.txt", "a"), Reply::text("Done.")]).await;
    let waiting = home.run(&["run", "--json", "--plan-first", "Shop"]).await.expect_code(3).last_event();
    let thread = waiting["thread"].as_str().unwrap();
    assert!(home.run(&["resume", thread, "--approve", "all"]).await.expect_code(3).stderr.contains("2. Buy"));
    home.run(&["run", "--thread", thread, "Compare more shops"]).await.expect_code(3);
    assert!(home.run(&["run", "--thread", thread, "yes"]).await.expect_code(0).stderr.contains("Wrote a.txt"));
    assert!(told(&model.requests()[1]).contains("did not approve the plan"));
}
