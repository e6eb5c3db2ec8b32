//! What may go to a remote browser, and where the secrets for reaching one are kept.

use errand_protocol::{Answer, BrowserSource, Command, Guarded, KeySource, LoginDraft, Response, Secret, Settings};
use errand_tests::cli::Home;
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::portal::{self, PASSWORD, USERNAME};
use serde_json::json;

use super::relay::Relay;
use super::running::Chrome;
use super::says;
use crate::harness::{App, navigate, stage};

pub(super) fn assert_nowhere(secret: &str, home: &Home, model: &ScriptedModel) {
    let found = std::process::Command::new("grep").args(["-ral", secret]).arg(home.path()).output().unwrap();
    assert_eq!(found.status.code(), Some(1), "{found:?}");
    assert!(model.requests().iter().all(|request| !request.body.to_string().contains(secret)));
}

pub(super) fn saving_login(origin: &str) -> Command {
    let (origins, password) = (vec![origin.to_owned()], Some(Secret(PASSWORD.to_owned())));
    let username = USERNAME.to_owned();
    Command::SaveLogin { login: LoginDraft { id: None, origins, username, password, totp: None, stay_signed_in: true } }
}

async fn save(app: &App, change: impl FnOnce(&mut Settings)) -> Settings {
    let Response::ReadSettings(view) = app.execute(Command::ReadSettings {}).await else { panic!() };
    let mut settings = view.settings;
    change(&mut settings);
    let saved = app.execute(Command::SaveSettings { settings, key: KeySource::Current }).await;
    let Response::SaveSettings(view) = saved else { panic!() };
    view.settings
}

#[tokio::test]
async fn a_login_or_a_kept_sign_in_goes_to_a_remote_browser_only_after_a_yes() {
    let Some(mut keyring) = Keyring::of_this_process() else { return };
    keyring.unlock();
    let (site, chrome) = (portal::start().await, Chrome::start("about:blank").await);
    let gateway = Relay::before(&chrome, &["token=numbatT7", "authorization: Bearer numbatH3"]).await;
    let (home, model) = stage([]).await;
    let home = home.with(keyring.environment());
    let (app, mail) = (App::open(&home), site.at("mail.test"));
    let play = |replies: Vec<Reply>| replies.into_iter().chain([Reply::text("Done.")]).for_each(|it| model.push(it));
    let (open, sign_in) = (|path| navigate(&format!("{mail}/{path}")), || Reply::call("browser_login", json!({})));
    let results = || model.requests().pop().unwrap().texts("tool");
    app.execute(saving_login(&mail)).await;

    let typed = Guarded {
        text: format!(" http://127.0.0.1:{}/?token=numbatT7 ", gateway.port),
        headers: vec!["Authorization: Bearer numbatH3".to_owned(), String::new()],
        kept: None,
    };
    let saved = save(&app, |settings| {
        (settings.browser.source, settings.browser.remotes) = (BrowserSource::Running, vec![typed, Guarded::default()]);
        settings.browser.browserbase_key.text = "numbatK5".to_owned();
        settings.model.proxy.text = format!("ada:numbatP9@127.0.0.1:{}", gateway.port);
    })
    .await;
    assert!(!json!(saved).to_string().contains("numbat"));
    assert_eq!(saved.browser.remotes[0].text, format!("http://127.0.0.1:{}", gateway.port));
    assert_eq!(save(&app, |_| ()).await, saved);
    let kept = || keyring.secrets().iter().filter(|secret| secret.contains("numbat")).count();
    assert_eq!(kept(), 3);

    play(vec![open("login"), sign_in(), Reply::call("request_credentials", json!({})), sign_in()]);
    let thread = app.start("Sign in at mail.test").await;
    let warning = format!("remote browser 127.0.0.1:{}", gateway.port);
    says(&app.answer(&thread, Answer::Denied).await.text, &warning);
    says(&app.answer(&thread, Answer::Denied).await.text, &warning);
    app.question(&thread).await;
    assert!(site.received().iter().all(|request| !request.contains("/session")));
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;
    says(&results()[3], "Inbox of ada");

    // The site is named, which would be enough for Errand's own browser.
    play(vec![open("inbox"), sign_in()]);
    let thread = app.start("Read my mail at mail.test").await;
    says(&app.answer(&thread, Answer::Always).await.text, "Your sign-in for mail.test would go to the remote browser");
    app.done(&thread).await;
    ["Signed out", "browser_login asks for it"].iter().for_each(|words| says(&results()[0], words));
    says(&results()[1], "Inbox of ada");

    play(vec![open("inbox")]);
    let thread = app.complete("Read my mail at mail.test").await;
    says(&results()[0], "Inbox of ada");
    says(&app.refusal(Command::OpenRealWindow { thread }).await.cause, "No window can be opened");

    save(&app, |settings| {
        (settings.browser.source, settings.browser.remotes) = (BrowserSource::Own, Vec::new());
        (settings.browser.browserbase_key, settings.model.proxy) = Default::default();
    })
    .await;
    assert_eq!(kept(), 0);
    app.quit().await;
    assert_nowhere("numbat", &home, &model);
    crate::trust::assert_no_secrets(&model, &home.path());
}
