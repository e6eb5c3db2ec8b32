//! History, failed navigations, tabs, popups, waiting, resizing and closing.

use serde_json::json;

use super::visit::{Visit, closed_port, omits, says};

const SECOND: &str = "<script>document.title = 'Second'</script><h1>Second page</h1>\
    <button onclick='window.close()'>Close</button>";

#[tokio::test]
async fn back_forward_and_reload_answer_with_the_page() {
    let mut visit = Visit::start().await;
    visit.site.page("second", SECOND);
    visit
        .show(
            "<h1>First page</h1><a href=second>On</a> <p id=step></p>
            <button onclick=\"history.pushState(1, '', '?step'); step.innerText = 'Step two'\">Step</button>
            <script>onpopstate = () => step.innerText = history.state ? 'Step two' : 'Step one'</script>",
        )
        .await;
    says(&visit.refused("navigate_back", json!({})).await, &["no earlier page"]);
    says(&visit.click("a").await, &["/second", "Second page"]);
    says(&visit.ok("navigate_back", json!({})).await, &["/page", "First page"]);
    says(&visit.ok("navigate_forward", json!({})).await, &["Second page"]);
    says(&visit.refused("navigate_forward", json!({})).await, &["no later page"]);
    visit.site.page("second", "<h1>Second edition</h1>");
    says(&visit.ok("reload", json!({})).await, &["Second edition"]);

    visit.ok("navigate_back", json!({})).await;
    says(&visit.click("button").await, &["?step", "Step two"]);
    says(&visit.ok("navigate_back", json!({})).await, &["Step one"]);
}

#[tokio::test]
async fn an_error_status_or_a_closed_port_is_a_failed_navigation() {
    let mut visit = Visit::start().await;
    for status in ["403", "404", "500"] {
        let refusal = visit.refused("navigate", json!({"url": visit.site.url(&format!("status/{status}"))})).await;
        says(&refusal, &[&format!("answered {status}"), "Something went wrong"]);
    }
    says(&visit.refused("reload", json!({})).await, &["answered 500"]);
    let closed = closed_port();
    says(&visit.refused("navigate", json!({"url": closed})).await, &["refused the connection"]);

    // A frame or an image that fails is not the page failing.
    let links = format!(
        "<a id=busy href=/status/503>Busy</a> <a id=closed href={closed}>Closed</a> <iframe src=/status/404></iframe>
        <img src=/status/500> <form method=post action=/status/422><button>Send</button></form>"
    );
    for (target, cause) in
        [("#busy", "answered 503"), ("button", "answered 422"), ("#closed", "refused the connection")]
    {
        visit.show(&links).await;
        says(&visit.refused("click", json!({"target": target})).await, &[cause]);
    }
    says(&visit.ok("navigate_back", json!({})).await, &["link \"Busy\""]);
}

#[tokio::test]
async fn tabs_and_popups_are_reported_listed_switched_and_closed() {
    let mut visit = Visit::start().await;
    visit.site.page("second", SECOND);
    visit
        .show(
            "<h1>First page</h1><a href=second target=_blank>Tab</a>
            <button onclick=\"window.open('{{pay}}second', 'pay', 'width=400,height=300')\">Popup</button>",
        )
        .await;
    says(&visit.click("button").await, &["Tab 1 opened", "pay.localhost", "Second page"]);
    says(&visit.click("button").await, &["closed", "First page"]);

    says(&visit.click("a").await, &["Tab 1 opened", "Second page"]);
    says(&visit.ok("tabs", json!({"action": "new", "url": "/echo?text=Third"})).await, &["Third"]);
    says(&visit.ok("tabs", json!({"action": "select", "index": 0})).await, &["First page"]);
    let list = visit.ok("tabs", json!({"action": "list"})).await;
    says(&list, &["/page (current)", "\n1: Second · ", "\n2: "]);
    says(&visit.refused("tabs", json!({"action": "select", "index": 3})).await, &["no tab 3"]);
    visit.ok("tabs", json!({"action": "close", "index": 1})).await;
    let list = visit.ok("tabs", json!({"action": "list"})).await;
    says(&list, &["/page (current)", "Third"]);
    omits(&list, &["Second"]);
}

#[tokio::test]
async fn waiting_resizing_and_closing() {
    let mut visit = Visit::start().await;
    visit
        .show(
            "<p id=state>Working</p><p hidden>Shipped</p><button>Menu</button>
            <style>@media (min-width: 600px) { button { display: none } }</style>",
        )
        .await;
    says(&visit.refused("wait_for", json!({"text": "Shipped", "time": 0.3})).await, &["has not appeared"]);
    says(&visit.refused("wait_for", json!({"textGone": "Working", "time": 0.3})).await, &["still there"]);
    visit.value("void setTimeout(() => state.innerText = 'Packed', 1500)").await;
    visit.ok("wait_for", json!({"text": "Packed"})).await;
    assert_eq!(visit.value("state.innerText").await, "Packed");
    visit.value("void setTimeout(() => state.hidden = true, 1500)").await;
    visit.ok("wait_for", json!({"textGone": "Packed"})).await;
    assert_eq!(visit.value("state.hidden").await, true);
    says(&visit.refused("wait_for", json!({"time": 9999})).await, &["120"]);

    says(&visit.ok("resize", json!({"width": 500, "height": 400})).await, &["button \"Menu\""]);
    assert_eq!(visit.value("[innerWidth, innerHeight]").await, json!([500, 400]));
    says(&visit.refused("resize", json!({"width": 0, "height": 400})).await, &["from 200"]);

    assert_eq!(visit.value("(document.cookie = 'user=ada', document.cookie)").await, "user=ada");
    visit.ok("close", json!({})).await;
    says(&visit.ok("tabs", json!({"action": "list"})).await, &["No tab"]);
    visit.open("page").await;
    assert_eq!(visit.value("document.cookie").await, "");
}
