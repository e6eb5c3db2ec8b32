//! Questions from the model, approvals that the policy wants, and answers that come late.

use errand_protocol::Outcome::{Denied, Done, Skipped};
use errand_protocol::{Activity, Answer, ApproveMode, Command, EntryBody, ErrorCode, QuestionKind, RunStatus};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::{App, SHOP, ask, click, confirm, evaluate, navigate, outcomes, stage};

#[tokio::test]
async fn a_message_answers_a_question_once() {
    let question = Reply::call("ask_user", json!({"question": "Which size?", "options": ["Small", "Large"]}));
    let (home, model) = stage([question, Reply::text("Large it is.")]).await;
    let app = App::open(&home);
    let thread = app.start("Buy a hat").await;
    let (question, asked) = app.question(&thread).await;
    assert_eq!((asked.kind, asked.options.join(" ")), (QuestionKind::Text, "Small Large".into()));
    assert_eq!(app.activity(&thread).await, Activity::Waiting);
    let answer = |answer| Command::AnswerQuestion { thread: thread.clone(), question, answer };
    assert_eq!(app.refusal(answer(Answer::Approved)).await.code, ErrorCode::InvalidInput);

    app.say(&thread, "Large").await;
    app.done(&thread).await;
    assert_eq!(model.requests()[1].last_text(), "The person answered: Large");
    assert_eq!(app.refusal(answer(Answer::Text { text: "Small".into() })).await.code, ErrorCode::NotFound);
    assert_eq!(app.activity(&thread).await, Activity::Idle);
    app.quit().await;
}

#[tokio::test]
async fn a_confirmation_is_approved_denied_or_declined_by_a_message() {
    let (home, model) = stage([confirm("Pay 1"), confirm("Pay 2"), confirm("Pay 3"), Reply::text("Fine.")]).await;
    let app = App::open(&home);
    let thread = app.start("Pay").await;
    assert_eq!(app.answer(&thread, Answer::Approved).await.text, "Pay 1");
    assert_eq!(app.answer(&thread, Answer::Denied).await.text, "Pay 2");
    app.question(&thread).await;
    app.say(&thread, "Use the other card").await;
    app.done(&thread).await;

    assert_eq!(outcomes(&app.log(&thread).await), [Done, Denied, Denied]);
    let request = &model.requests()[3];
    assert!(request.texts("tool")[0].contains("approved") && request.last_result().contains("declined"));
    assert_eq!(request.last_text(), "Use the other card");
    app.quit().await;
}

#[tokio::test]
async fn a_local_address_asks_until_it_is_approved() {
    let site = Site::start().await;
    let url = site.page("home", "<script>done('opened')</script>");
    let (home, _model) =
        stage([navigate(&url), navigate(&url), navigate(&site.page("shop", SHOP)), Reply::text("Seen.")]).await;
    let app = App::open(&home);
    let thread = app.start(&format!("Look around {}", site.origin("bank"))).await;
    let asked = app.answer(&thread, Answer::Denied).await;
    assert!(asked.kind == QuestionKind::Approval && asked.text.contains("shop.localhost"), "{asked:?}");
    app.question(&thread).await;
    assert!(site.reported().is_empty());
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;

    assert_eq!(outcomes(&app.log(&thread).await), [Denied, Done, Done]);
    assert_eq!(site.take_reported().await, ["opened"]);
    app.quit().await;
}

#[tokio::test]
async fn mode_every_asks_before_all_but_a_look() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let look = Reply::call("browser_snapshot", json!({}));
    let (home, _model) = stage([navigate(&url), look, click("Pay"), Reply::text("Paid.")]).await;
    home.change_settings(|settings| settings.approve = ApproveMode::Every);
    let app = App::open(&home);
    let thread = app.start(&url).await;
    app.answer(&thread, Answer::Approved).await;
    assert!(app.answer(&thread, Answer::Approved).await.text.contains("Pay"));
    app.done(&thread).await;
    assert_eq!(site.take_reported().await, ["paid"]);
    app.quit().await;
}

#[tokio::test]
async fn modes_all_and_none_answer_for_the_person_and_lift_no_deny() {
    for (mode, answer, outcome) in [("all", Answer::Approved, Done), ("none", Answer::Denied, Denied)] {
        let site = Site::start().await;
        let url = site.page("shop", SHOP);
        let (home, model) = stage([navigate(&url), confirm("Pay"), evaluate("() => done('ran')")]).await;
        let decoy = home.folder().join("decoy.txt");
        std::fs::write(&decoy, "private words").unwrap();
        model.push(navigate(&format!("file://{}", decoy.display())));
        model.push(Reply::text("Over."));
        home.run(&["run", "--approve", mode, &url]).await.expect_code(0);

        let store = home.store();
        let log = store.entries(&store.threads("").unwrap()[0].id, 0).unwrap();
        assert_eq!(outcomes(&log), [Done, outcome, outcome, Denied]);
        let logged =
            |body: &EntryBody| matches!(body, EntryBody::QuestionAnswered { answer: given, .. } if *given == answer);
        assert_eq!(log.iter().filter(|entry| logged(&entry.body)).count(), 2);
        assert!(model.requests()[4].last_result().contains("Only http and https"));
    }
}

#[tokio::test]
async fn an_approval_is_void_once_its_page_is_gone() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let (home, _model) = stage([navigate(&url), evaluate("() => done('ran')"), Reply::text("Gone.")]).await;
    let app = App::open(&home);
    let thread = app.start(&url).await;
    app.question(&thread).await;
    app.execute(Command::CloseBrowser { thread: thread.clone() }).await;
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;

    let log = app.log(&thread).await;
    assert_eq!(log.iter().filter(|entry| matches!(entry.body, EntryBody::ActionStarted { .. })).count(), 1);
    assert_ne!(outcomes(&log)[1], Done);
    app.quit().await;
}

#[tokio::test]
async fn a_question_outlives_the_app_and_its_answer_carries_the_run_on() {
    let calls = ask("Which size?").and_call("browser_snapshot", json!({}));
    let (home, model) = stage([calls, Reply::text("Large it is.")]).await;
    let app = App::open(&home);
    let thread = app.start("Buy a hat").await;
    app.question(&thread).await;
    app.quit().await;

    let app = App::open(&home);
    assert_eq!((app.activity(&thread).await, app.ending(&thread).await.0), (Activity::Waiting, RunStatus::Waiting));
    assert_eq!(
        app.refusal(Command::Continue { thread: thread.clone(), model: None }).await.code,
        ErrorCode::InvalidInput
    );
    app.answer(&thread, Answer::Text { text: "Large".into() }).await;
    app.done(&thread).await;
    assert_eq!(model.requests()[1].texts("tool"), ["The person answered: Large", "Not run: the run ended first."]);
    app.quit().await;
}

#[tokio::test]
async fn a_late_approval_does_not_act_and_the_model_learns_that_the_browser_closed() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let (home, model) = stage([navigate(&url), evaluate("() => done('ran')"), Reply::text("Not done.")]).await;
    let app = App::open(&home);
    let thread = app.start(&url).await;
    app.question(&thread).await;
    app.quit().await;

    let app = App::open(&home);
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;
    assert_eq!(outcomes(&app.log(&thread).await), [Done, Skipped]);
    let request = &model.requests()[2];
    assert!(request.last_result().starts_with("Not run") && request.last_text().contains("browser was closed"));
    app.quit().await;
}
