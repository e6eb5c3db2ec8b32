//! The offer to download a browser, and the settings for remote browsers and proxies, in the real window.

use errand_protocol::BrowserSource;
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::site::Site;
use errand_tests::window::Desktop;

use super::download::Mirror;
use super::relay::Relay;
use super::running::Chrome;
use crate::harness::{SHOP, navigate};

const CHOOSE_SOURCE: &str = "(source => { const list = document.querySelector('[data-section=browser] select'); \
    list.value = source; return list.dispatchEvent(new Event('change', {bubbles: true})) })";

#[tokio::test]
async fn a_browser_is_downloaded_and_then_a_remote_one_is_set_up() {
    let (mirror, site, keyring) = (Mirror::start().await, Site::start().await, Keyring::start());
    site.page("shop", SHOP);
    let model =
        ScriptedModel::play([navigate(&format!("{}/shop", site.at("shop.test"))), Reply::text("It is open.")]).await;
    let desktop = Desktop::start([model.environment(), keyring.environment(), mirror.environment().into()].concat());
    desktop.home.change_settings(|settings| settings.browser.executable = Some("/no/browser/here".to_owned()));
    let window = desktop.open().await;

    window.sees("main", "There is no browser at").await;
    window.photograph("browser-missing").await;
    window.click("Download Chrome for Testing").await;
    window.sees("main", "2 of 5 MB").await;
    window.holds("Math.round(document.querySelector('progress').position * 10) === 4").await;
    window.photograph("browser-downloading").await;
    mirror.rest.add_permits(1);
    window.holds("document.querySelector('button.example')").await;

    let chrome = Chrome::start("about:blank").await;
    let gateway = Relay::before(&chrome, &["x-key: numbatH3"]).await;
    window.click("Settings").await;
    window.click("Browser").await;
    window.sees("dialog", "does not update itself").await;
    window.photograph("settings-own").await;
    window.holds(&format!("{CHOOSE_SOURCE}('browserbase')")).await;
    window.sees("dialog", "Browserbase key").await;
    window.photograph("settings-browserbase").await;
    window.holds(&format!("{CHOOSE_SOURCE}('running')")).await;
    window.fill("Address", &format!("127.0.0.1:{}", gateway.port)).await;
    window.click("Try to connect").await;
    window.sees("dialog", "it refused the token or headers").await;
    window.click_on(".remote-browser summary").await;
    window.fill("Headers to send", "X-Key: numbatH3").await;
    window.click("Try to connect").await;
    window.sees(".success", "Chrome/").await;
    window.photograph_every_way("settings-running").await;
    window.click("Proxy").await;
    window.fill("Proxy for the model", &format!("http://ada:numbatP9@127.0.0.1:{}", gateway.port)).await;
    window.click("Save").await;
    window.no_longer_sees("body", "Proxy for the model").await;
    assert_eq!(desktop.home.store().read_settings().unwrap().browser.source, BrowserSource::Running);

    window.send("Open the shop").await;
    window.sees(".live-caption", &format!("Remote browser: 127.0.0.1:{}", gateway.port)).await;
    window.sees("main", "It is open.").await;
    window.photograph("live-remote").await;
    window.click("Settings").await;
    window.click("Proxy").await;
    window.sees("dialog", "Its password is in your system keyring").await;
    window.photograph("settings-proxy").await;
    window.click("Browser").await;
    window.sees("dialog", "Its token or headers are in your system keyring").await;
    window.photograph("settings-kept").await;
    window.quit().await;
    super::secrets::assert_nowhere("numbat", &desktop.home, &model);
}
