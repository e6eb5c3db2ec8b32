//! The compact profile, and a model for each thread.

use errand_protocol::{Command, ModelChoice};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::{App, navigate, stage};

#[tokio::test]
async fn a_small_context_gets_a_short_prompt_few_tools_and_small_pages() {
    let site = Site::start().await;
    let url = site.url("docs/library/stdtypes.html");
    for (context, chosen, compact) in [("8192", None, true), ("8192", Some(false), false), ("200000", Some(true), true)]
    {
        let read = Reply::call("browser_read", json!({"part": 2}));
        let (home, model) = stage([navigate(&url), read, Reply::text("Read."), Reply::text("OWN: all")]).await;
        home.change_settings(|settings| settings.model.compact = chosen);
        home.with([("ERRAND_CONTEXT", context)]).run(&["run", "--research", &url]).await.expect_code(0);

        let requests = model.requests();
        let first = requests[0].body["tools"].to_string().len() + requests[0].body["messages"].to_string().len();
        assert_eq!((first <= 5_000, requests[0].tool_names().len() <= 10), (compact, compact), "{first} characters");
        let sizes = [1, 2].map(|step| requests[step].last_result().chars().count());
        assert!(sizes.iter().all(|size| (1_000..3_000).contains(size)), "{sizes:?}");
    }
}

#[tokio::test]
async fn a_failed_run_can_be_carried_on_with_another_model() {
    let (home, model) = stage([Reply::error(400, "No"), Reply::text("Done.")]).await;
    let app = App::open(&home);
    let thread = app.start("Go").await;
    app.ending(&thread).await;
    let other = ModelChoice { base_url: model.base_url(), name: "other".into() };
    app.execute(Command::Continue { thread: thread.clone(), model: Some(other) }).await;
    app.done(&thread).await;
    assert_eq!(model.requests()[1].body["model"], "other");
    app.quit().await;
}

#[tokio::test]
async fn a_thread_keeps_its_own_model_and_subagents_get_theirs() {
    let task = Reply::call("task", json!({"description": "Help"}));
    let (home, model) = stage([task].into_iter().chain(["Helped.", "Done.", "Again.", "New."].map(Reply::text))).await;
    let cheap = ModelChoice { base_url: String::new(), name: "cheap".into() };
    home.change_settings(|settings| settings.model.subagent = Some(cheap));
    let first = home.run(&["run", "--json", "--model", "grand", "Go"]).await.expect_code(0).last_event();
    home.run(&["run", "--thread", first["thread"].as_str().unwrap(), "More"]).await.expect_code(0);
    home.run(&["run", "Another"]).await.expect_code(0);

    let names: Vec<_> = model.requests().iter().map(|request| request.body["model"].clone()).collect();
    assert_eq!(names, ["grand", "cheap", "grand", "grand", "scripted"]);
}
