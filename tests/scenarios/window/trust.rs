//! The secure form, an approval, a takeover and the Logins page, in the real window.

use errand_tests::cli::eventually;
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::portal::{self, CANARY, PASSWORD, USERNAME};
use errand_tests::window::Desktop;
use fantoccini::key::Key;
use serde_json::json;

use super::{CHAT, LIVE_VIEW};
use crate::harness::{click, navigate};
use crate::trust::assert_no_secrets;

const CHECKOUT: &str = "<h1>Checkout</h1><form onsubmit=\"event.preventDefault(); done('ordered')\">\
    <label>Deliver to <input value='12 Harbour Road'></label><p>Total $41.20</p><button>Place order</button></form>";
const PUZZLE: &str = "<input style='position: fixed; inset: 0; width: 100%; height: 100%; font-size: 60px' \
    onkeydown=\"if (event.key == 'Enter') { done(value); location = '/inbox' }\">";

#[tokio::test]
async fn the_person_signs_in_approves_and_takes_over() {
    let (keyring, site) = (Keyring::start(), portal::start().await);
    let model = ScriptedModel::play([
        navigate(&site.url("login")),
        Reply::call("request_credentials", json!({})),
        navigate(&site.page("checkout", CHECKOUT)),
        click("Place order"),
        navigate(&site.page("puzzle", PUZZLE)),
        Reply::call("request_takeover", json!({"reason": "The site wants to know that you are a person."})),
        Reply::text("The lamp is ordered."),
    ])
    .await;
    let desktop = Desktop::start(model.environment().into_iter().chain(keyring.environment()));
    let notifications = desktop.home.folder().join("notifications");
    let _monitor = keyring.watch_notifications(&notifications);
    let window = desktop.open().await;

    window.send(&format!("Order the lamp at {}", site.origin("shop"))).await;
    window.sees("form[aria-label='Sign in']", "shop.localhost").await;
    let notified =
        || std::fs::read_to_string(&notifications).unwrap().contains("Errand needs you: Order the lamp").then_some(());
    eventually("a notification", notified).await;
    window.audit("sign-in").await;
    window.fill("Username", USERNAME).await;
    window.fill("Password", PASSWORD).await;
    window.click("Sign in").await;

    for shown in ["Place order", "12 Harbour Road", "Total $41.20"] {
        window.sees("[aria-label=Permission]", shown).await;
    }
    window.holds("document.querySelector('[aria-label=Permission] img').naturalWidth > 0").await;
    window.audit("permission").await;
    assert!(model.requests()[2].last_result().contains("Inbox of ada") && site.reported().is_empty());
    window.click("Always allow ordering on this site").await;
    window.sees(CHAT, "you are a person").await;
    assert_eq!(site.take_reported().await, ["ordered"]);

    window.click("Take over").await;
    window.sees(LIVE_VIEW, "You are in control").await;
    window.audit("takeover").await;
    window.click_on(".page-surface").await;
    window.press(&format!("Numbat 7{}", Key::Enter)).await;
    assert_eq!(site.take_reported().await, ["Numbat 7"]);
    window.holds("document.querySelector('[aria-label=Address]').value.endsWith('/inbox')").await;
    window.click("Hand back").await;
    window.sees(CHAT, "The lamp is ordered.").await;
    let last = model.requests().pop().unwrap();
    assert!(last.last_text().contains("Inbox of ada") && !last.body.to_string().contains("Numbat"));

    window.click("Logins").await;
    window.sees("dialog", USERNAME).await;
    window.click("Sign out").await;
    eventually("the sign-in to go", || desktop.home.store().sign_ins().unwrap().is_empty().then_some(())).await;
    window.click("Add login").await;
    window.audit("add-login").await;
    for (label, text) in [("Site address", "mail.test"), ("Username", "bo"), ("Password", CANARY)] {
        window.fill(label, text).await;
    }
    window.click("Save login").await;
    window.sees("dialog", "mail.test").await;
    assert_eq!(keyring.secrets().iter().filter(|secret| secret.contains(CANARY)).count(), 2);
    window.click("Approvals").await;
    window.sees("dialog", "Ordering on shop.localhost").await;
    window.click("Revoke").await;
    eventually("the permission to go", || desktop.home.store().permissions().unwrap().is_empty().then_some(())).await;
    window.quit().await;
    assert_no_secrets(&model, &desktop.home.path());
}
