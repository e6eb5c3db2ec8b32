//! The window for someone with no mouse. The other window tests audit each screen as they come to it.

use errand_tests::model::no_local_servers;
use errand_tests::window::{Desktop, Window};
use fantoccini::key::Key;

use super::CHAT;

const BARRIERS: &str = "document.querySelector('main').insertAdjacentHTML('afterbegin', `<button id=bare>
    <svg width=9 height=9></svg></button><p id=pale>Pale</p><b id=mouse>Mouse</b><button id=far>Far</button>`),
    pale.style.color = 'var(--line-strong)', mouse.style.cursor = 'pointer', far.style = 'position: fixed; left: 200vw'";

async fn choose(window: &Window, name: &str) {
    window.tab_to(name).await;
    window.strike(Key::Enter).await;
}

#[tokio::test]
async fn the_keyboard_alone_runs_and_schedules_the_sample_and_visits_every_setting() {
    let desktop = Desktop::start(no_local_servers());
    let window = desktop.open().await;
    window.sees("main", "No model yet?").await;
    choose(&window, "Run the sample").await;
    window.sees("[aria-label='File preview']", "PS-1016").await;
    window.sees(CHAT, "Orders.xlsx").await;
    choose(&window, "Open the routine").await;
    window.sees("[aria-label=Schedule]", "Set a schedule").await;
    choose(&window, "Set a schedule").await;
    choose(&window, "Save schedule").await;
    window.sees("[aria-label=Schedule]", "Next run").await;
    choose(&window, "More").await;
    window.holds("document.activeElement.role === 'menuitem'").await;
    window.strike(Key::End).await;
    window.holds("document.activeElement.innerText.trim() === 'Remove'").await;
    window.strike(Key::Enter).await;
    window.sees("dialog", "Remove this routine?").await;
    window.audit("remove").await;
    window.strike(Key::Escape).await;
    window.holds("document.activeElement.ariaLabel === 'More'").await;

    choose(&window, "Settings").await;
    window.sees("dialog", "Appearance").await;
    window.tab_to("Model").await;
    for section in window.text_of("dialog [role=tab]").await.lines().map(str::trim).filter(|name| !name.is_empty()) {
        window.sees("dialog [role=tab][aria-selected=true]", section).await;
        window.audit(&format!("settings-{}", section.to_lowercase().replace(' ', "-"))).await;
        window.strike(Key::Down).await;
    }
    window.strike(Key::Escape).await;
    window.holds("document.activeElement.innerText.startsWith('Settings')").await;

    window.holds(BARRIERS).await;
    let found = window.barriers().await.join("\n");
    for kind in ["button-name", "color-contrast", "out of the keyboard's reach", "cut off"] {
        assert!(found.contains(kind), "the audit misses {kind:?}:\n{found}");
    }
}
