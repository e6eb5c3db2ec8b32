//! Research in the real window.

use errand_tests::cli::eventually;
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;
use errand_tests::window::Desktop;
use fantoccini::key::Key;
use serde_json::json;

use super::record;

const CHAT: &str = "[role=log]";
const PASSAGE: &str = "[role=dialog][aria-label='Finding 1']";
const FLAGS: &str = "[aria-label='Not found in the sources']";
const QUOTE: &str = "it sold 1,200 tins of <green> tea";

#[tokio::test]
async fn a_citation_opens_its_passage_and_an_invented_number_is_flagged() {
    let site = Site::start().await;
    let page = site.page("tea", "<p>In its first year it sold 1,200 tins of &lt;green&gt; tea, mostly by post.");
    let model = ScriptedModel::play([
        Reply::call("browser_navigate", json!({"url": page})),
        record("The shop sold 1,200 tins", QUOTE),
        Reply::text("My first draft."),
        Reply::text("COVERED: the sales [1]"),
    ])
    .await;
    let writing = Gate::new();
    let mut answer = Some(Reply::text("It sold 1200 tins [1]. It has 37 shops [1]. It is old [9].").held(&writing));
    model.answer_side_calls(Reply::with(move |seen| {
        let is_final = seen.texts("system").concat().contains("numbered findings");
        if is_final { answer.take().unwrap() } else { Reply::text("Tea sales") }
    }));
    let desktop = Desktop::start(model.environment());
    desktop.home.change_settings(|settings| settings.reflect = false);
    let window = desktop.open().await;

    window.click("Research").await;
    window.audit("research-composer").await;
    window.send(&format!("How much tea did {page} sell?")).await;
    writing.reached().await;
    window.sees("main", "Writing the answer from the findings").await;
    window.sees(CHAT, "Matching the objective to its findings").await;
    assert_eq!(window.text_of(".reply").await, "", "a draft shows");
    writing.open();

    window.sees(FLAGS, "37 is not in the quotes that its sentence cites").await;
    window.sees(FLAGS, "[9] is not a recorded finding").await;
    window.sees(CHAT, "research_report.md").await;
    assert_eq!(window.text_of(".reply mark").await, "37\n37");
    assert_eq!(window.text_of(".reply > .markdown [data-broken=true]").await, "[9]");
    window.audit("research-answer").await;

    window.click_on(".reply [aria-label='Finding 1']").await;
    window.sees(&format!("{PASSAGE} mark"), QUOTE).await;
    for words in ["Shop", "In its first year", "mostly by post"] {
        window.sees(PASSAGE, words).await;
    }
    window.audit("research-passage").await;
    window.press(&Key::Escape.to_string()).await;
    window.holds("document.activeElement.matches('.citation[aria-expanded=false]')").await;
    window.press(&Key::Enter.to_string()).await;
    window.holds(&format!("document.activeElement.href === {page:?}")).await;
    window.press(&Key::Escape.to_string()).await;

    let exported = desktop.home.folder().join("tea.html");
    window.click_on(".thread-open").await;
    window.click_on(".thread-menu").await;
    window.click("Export as a page").await;
    desktop.answer_dialog("Save as", &exported).await;
    let read = || std::fs::read_to_string(&exported).ok().filter(|page| page.ends_with("</html>\n"));
    let export = eventually("the export", read).await;
    for part in ["It has 37 shops", "Not found in the sources", "<mark>it sold 1,200 tins of &lt;green&gt; tea</mark>"]
    {
        assert!(export.contains(part), "{part} is missing from:\n{export}");
    }
    assert!(!export.contains("My first draft") && !export.contains("COVERED"), "{export}");
}
