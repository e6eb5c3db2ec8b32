//! `errand export`, in both formats.

use errand_protocol::{Activity, Command, Entry, EntryBody, ThreadSummary};
use errand_tests::cli::{Home, eventually};
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;
use regex::Regex;
use serde_json::json;

const ANSWER: &str = "The **steel** kettle is cheapest, at [the shop](https://shop.example/?a=1&b=\"2\").\n\n\
    | Kettle | Price |\n|---|---|\n| Steel | 24 |\n\n\
    <script>alert(1)</script>\n\n\
    ![A chart](https://shop.example/chart.png) <img src=x onerror=alert(2)> [A trap](javascript:alert(3))";

#[tokio::test]
async fn a_thread_is_exported_as_its_whole_log_or_as_a_page_that_runs_and_loads_nothing() {
    let site = Site::start().await;
    let shop = site.page("shop", "<title>Shop</title><h1>Kettles</h1><p>Steel: 24 &lt;iframe&gt;");
    let pictured = Gate::new();
    let todos = |status| json!({"todos": [{"content": "Price the <kettles>", "status": status}]});
    let model = ScriptedModel::play([
        Reply::call("write_todos", todos("in_progress")),
        Reply::call("task", json!({"title": "Kettle <shop>", "description": "Read the prices."})),
        Reply::call("browser_navigate", json!({"url": shop})),
        Reply::text("Steel costs 24.").held(&pictured),
        Reply::call("request_confirmation", json!({"action": "Keep the <prices>"})),
        Reply::call("write_file", json!({"path": "prices.md", "content": "Steel: 24"})),
        Reply::call("present_file", json!({"path": "prices.md"})),
        Reply::call("write_todos", todos("completed")),
        Reply::text(ANSWER),
    ])
    .await;
    model.answer_side_calls(Reply::text("MET: The <cheapest> is named.\nVERDICT: PASS"));
    let home = Home::new().with(model.environment());
    let (store, task) = (home.store(), format!("Which </title> kettle is cheapest at {shop}?"));
    let arguments = ["run", &task, "--json", "--approve", "all", "--ralph", "2"];
    let open_once_pictured = async {
        pictured.reached().await;
        let thread = store.threads("").unwrap().remove(0).id;
        let is_picture = |entry: &Entry| matches!(entry.body.unwrapped().1, EntryBody::ScreenshotTaken { .. });
        eventually("a screenshot", || store.entries(&thread, 0).unwrap().into_iter().find(is_picture)).await;
        pictured.open();
        thread
    };
    let (ran, thread) = tokio::join!(home.run(&arguments), open_once_pictured);
    ran.expect_code(0);

    let engine = home.engine();
    model.push(Reply::text("A withdrawn answer"));
    home.run(&["run", "A withdrawn message", "--thread", &thread.0]).await.expect_code(0);
    let is_message = |entry: &Entry| matches!(entry.body, EntryBody::UserMessage { .. });
    let seq = store.entries(&thread, 0).unwrap().into_iter().rfind(is_message).unwrap().seq;
    model.push(Reply::text("You are welcome."));
    engine
        .execute(Command::EditMessage { thread: thread.clone(), seq, text: "Thanks".to_owned(), model: None })
        .await
        .unwrap();
    let is_over = || model.requests().len() == 11 && store.summary(&thread).unwrap().activity == Activity::Idle;
    eventually("the run to end", || is_over().then_some(())).await;
    engine.shutdown().await;

    let lines = home.run(&["export", &thread.0]).await.expect_code(0).stdout;
    let (summary, entries) = lines.split_once('\n').unwrap();
    assert_eq!(serde_json::from_str::<ThreadSummary>(summary).unwrap().id, thread);
    let entries: Vec<Entry> = entries.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(entries, store.entries(&thread, 0).unwrap());
    assert!(lines.contains("A withdrawn answer"));

    home.run(&["export", &thread.0, "-o", "thread.html"]).await.expect_code(0);
    let page = std::fs::read_to_string(home.folder().join("thread.html")).unwrap();
    assert_eq!(page, home.run(&["export", &thread.0, "--format", "html"]).await.expect_code(0).stdout);
    if let Some(folder) = std::env::var_os("SCREENSHOTS") {
        std::fs::write(std::path::Path::new(&folder).join("export.html"), &page).unwrap();
    }
    let mut rest = page.split_once("<main>").unwrap().1;
    for part in [
        "Which &lt;/title&gt; kettle",
        "Plan: 1 of 1 done",
        "Price the &lt;kettles&gt;",
        "Subagent: Kettle &lt;shop&gt;",
        "Read the prices.",
        "Steel: 24 &lt;iframe&gt;",
        "src=\"data:image/jpeg;base64,/9j/",
        "Steel costs 24.",
        "Keep the &lt;prices&gt;",
        "Approved",
        "<bdi>prices.md</bdi>",
        "<strong>steel</strong>",
        "<td>24</td>",
        "&lt;script&gt;alert(1)",
        "<a href=\"https://shop.example/chart.png\">A chart</a>",
        "A trap",
        "Attempt 1 of 2 passed its review",
        "The &lt;cheapest&gt; is named.",
        "You are welcome.",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place, in:\n{rest}")).1;
    }
    for absent in ["withdrawn", "<script", "<iframe", "javascript:", "url(", "Updated the plan"] {
        assert!(!page.contains(absent), "the page holds {absent:?}");
    }
    assert_eq!(page.matches("</title>").count(), 1);
    let pictures = Regex::new("<img[^>]*>").unwrap();
    assert!(pictures.find_iter(&page).all(|picture| picture.as_str().contains("src=\"data:")));
}
