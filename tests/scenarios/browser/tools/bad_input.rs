//! Targets that cannot be used, and pages and browsers that break. Each is named, and the next action works.

use errand_tests::cli::eventually;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::visit::{Visit, ref_of, says};

const WORKS: &str = "<button id=works onclick=\"innerText = 'Worked'\">Work</button>";

async fn the_page_works(visit: &mut Visit) {
    says(&visit.click("#works").await, &["\"Worked\""]);
}

async fn impatient() -> Visit {
    Visit::start_with(|settings| settings.browser.action_timeout_seconds = 3).await
}

/// Kills those processes of this test's own browser whose command line fits, and waits until they are gone.
async fn kill(visit: &Visit, fits: impl Fn(&str) -> bool) {
    let home = &visit.mcp.home;
    let mut ids = home.browser_processes();
    ids.retain(|id| std::fs::read_to_string(format!("/proc/{id}/cmdline")).is_ok_and(|command| fits(&command)));
    assert!(!ids.is_empty());
    for id in &ids {
        kill_process(Pid::from_raw(id.cast_signed()).unwrap(), Signal::KILL).ok();
    }
    eventually("the processes to end", || home.browser_processes().iter().all(|id| !ids.contains(id)).then_some(()))
        .await;
}

#[tokio::test]
async fn an_unusable_target_is_refused_with_its_cause() {
    let mut visit = Visit::start().await;
    let page = format!(
        "<button id=gone>Gone</button> <button id=off disabled>Off</button> <button id=unseen hidden>Unseen</button>
        <div style='position: relative'><button id=under onclick=\"done('under')\">Under</button>
        <div style='position: absolute; inset: 0; background: white'>Subscribe now</div></div>{WORKS}"
    );
    let view = visit.show(&page).await;
    visit.value("gone.remove()").await;
    for (target, cause) in [
        (ref_of(&view, "Gone").as_str(), "stale"),
        ("#off", "disabled"),
        ("#unseen", "not visible"),
        ("#under", "covered by"),
        ("e9999", "e9999"),
        ("#absent", "#absent"),
        ("<<", "neither a ref nor"),
    ] {
        says(&visit.refused("click", json!({"target": target})).await, &[cause]);
    }
    says(&visit.refused("click", json!({})).await, &["target"]);
    the_page_works(&mut visit).await;
    assert_eq!(visit.site.reported(), [""; 0]);

    visit.show(&page).await;
    says(&visit.refused("click", json!({"target": ref_of(&view, "Work")})).await, &["stale"]);
    the_page_works(&mut visit).await;
}

#[tokio::test]
async fn an_endless_handler_or_timer_is_stopped() {
    let mut visit = impatient().await;
    for script in ["for (;;);", "setTimeout(() => { for (;;); })"] {
        visit.show(&format!("<button id=spin onclick='{script}'>Spin</button>{WORKS}")).await;
        says(&visit.refused("click", json!({"target": "#spin"})).await, &["script", "stopped"]);
        the_page_works(&mut visit).await;
    }
}

#[tokio::test]
async fn a_tab_that_hangs_again_and_again_is_never_passed_off_as_empty() {
    let mut visit = impatient().await;
    visit.show(&format!("<button id=spin onclick='setInterval(() => {{ for (;;); }})'>Spin</button>{WORKS}")).await;
    let first = visit.refused("click", json!({"target": "#spin"})).await;
    let second = visit.attempt("find", json!({"text": "Work"})).await.unwrap_or_else(|refusal| refusal);
    let named = ["button \"Work\"", "replaced", "stopped", "not responding"].iter().any(|words| second.contains(words));
    assert!(named || first.contains("replaced"), "{first}\nand then:\n{second}");
    visit.show(WORKS).await;
    the_page_works(&mut visit).await;
}

#[tokio::test]
async fn an_endless_script_at_load_or_in_a_frame_leaves_the_page_usable() {
    let mut visit = Visit::start_with(|settings| settings.browser.navigation_timeout_seconds = 10).await;
    let url = visit.site.page("spinning", &format!("<script>for (;;);</script>{WORKS}"));
    says(&visit.refused("navigate", json!({"url": url})).await, &["script", "stopped"]);
    the_page_works(&mut visit).await;

    let view =
        visit.show(&format!("<iframe src={{{{pay}}}}spinning></iframe>{}", WORKS.replace("Work<", "Own<"))).await;
    says(&view, &["frame pay.localhost", "button \"Own\""]);
    says(&visit.click(&ref_of(&view, "Own")).await, &["\"Worked\""]);
}

#[tokio::test]
async fn a_crashed_tab_and_a_killed_browser_are_named_and_replaced() {
    let mut visit = Visit::start().await;
    visit.show(WORKS).await;
    kill(&visit, |command| command.contains("--type=renderer")).await;
    says(&visit.refused("click", json!({"target": "#works"})).await, &["crashed"]);
    visit.open("page").await;
    the_page_works(&mut visit).await;

    kill(&visit, |command| !command.contains("--type=")).await;
    says(&visit.refused("snapshot", json!({})).await, &["browser ended"]);
    visit.open("page").await;
    the_page_works(&mut visit).await;
}

#[tokio::test]
async fn a_page_of_a_million_nodes_gets_bounded_answers() {
    let mut visit = Visit::start_with(|settings| {
        (settings.browser.action_timeout_seconds, settings.browser.navigation_timeout_seconds) = (60, 100);
    })
    .await;
    let fill = "list.innerHTML = `<div>${'<span>a</span>'.repeat(50)}</div>`.repeat(10000)";
    says(&visit.show(&format!("{WORKS}<div id=list></div><script>{fill}</script><p>The end")).await, &["below:"]);
    the_page_works(&mut visit).await;
    let found = visit.ok("find", json!({"text": "The end"})).await;
    assert!(found.contains("The end [e") || found.contains("too large"), "{found}");
    let read = visit.ok("read", json!({})).await;
    assert!(read.contains("aaaa") && (read.contains("part 1 of") || read.contains("too large")), "{read}");
    visit.show(WORKS).await;
    the_page_works(&mut visit).await;
}
