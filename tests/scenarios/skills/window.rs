//! The pages for skills and for MCP servers, in one session of the real window.

use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::window::Desktop;
use fantoccini::key::Key;
use serde_json::json;

use super::{own, put, shared, skill_text};
use crate::servers::everything;

const PAGE: &str = "[role=tabpanel]:not([hidden])";
const ALERT: &str = "[role=alert]";

#[tokio::test]
async fn skills_and_servers_are_managed_in_settings_and_used_in_a_thread() {
    let script = json!({"path": "scripts/total.py", "content": "import sys\n\nprint(sum(map(float, sys.argv[1:])))\n"});
    let proposal =
        json!({"name": "totals", "description": "Adds up.", "instructions": "1. Run it.", "files": [script]});
    let sum = Reply::call("mcp_demo_get-sum", json!({"a": 2, "b": 3}));
    let model = ScriptedModel::play([sum, Reply::call("propose_skill", proposal), Reply::text("It is 5.")]).await;
    let desktop = Desktop::start(model.environment());
    put(own(&desktop.home, "bills/SKILL.md"), "---\nname: bills\ndescription:\n---\n");
    put(shared(&desktop.home, "trains/SKILL.md"), skill_text("trains", "Finds <b>cheap</b> trains."));
    let window = desktop.open().await;

    window.click("Settings").await;
    window.click("Skills").await;
    window.sees(PAGE, "bills/SKILL.md, line 3").await;
    window.sees(PAGE, "Finds <b>cheap</b> trains.").await;
    window.click("Edit bills").await;
    window.click("Save skill").await;
    window.sees(ALERT, "line 3: The front matter has no description").await;
    window.audit("skill-editor").await;
    window.fill("SKILL.md", &skill_text("bills", "Pays the bills.").replace('\n', &Key::Enter)).await;
    window.click("Save skill").await;
    window.sees("[aria-label='Your own']", "Pays the bills.").await;
    window.no_longer_sees(PAGE, "Not loaded").await;
    window.click("Use trains").await;
    window.sees("[data-on=false]", "trains").await;
    window.click("Delete bills").await;
    window.click("Delete skill").await;
    window.sees(PAGE, "None yet.").await;

    window.click("MCP servers").await;
    window.click("Add servers").await;
    window.fill("Server JSON", r#""demo": {"type": "sse"}"#).await;
    window.click("Connect and add").await;
    window.sees(ALERT, "old SSE transport").await;
    window.fill("Server JSON", &json!({"demo": {"command": "node", "args": [everything()]}}).to_string()).await;
    window.click("Connect and add").await;
    window.sees(PAGE, "Connected").await;
    window.click_on(".server-tools summary").await;
    window.sees(PAGE, "get-sum").await;
    window.audit("servers").await;
    window.click("Done").await;

    window.send("Add 2 and 3, and keep the method").await;
    window.sees("main", "first use of get-sum").await;
    window.click("Approve").await;
    window.sees("main", "print(sum(map(float").await;
    window.click("Approve").await;
    window.sees("main", "It is 5.").await;
    assert!(own(&desktop.home, "totals/scripts/total.py").exists());
    assert!(!model.requests()[0].texts("system")[0].contains("trains"));

    window.click("Settings").await;
    window.click("MCP servers").await;
    window.click("Remove demo").await;
    window.click("Remove server").await;
    window.sees(PAGE, "No servers yet.").await;
}
