//! A login is filled only at its own origin, in whatever shape the site asks for it.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use errand_protocol::Answer::{Always, Approved, Denied};
use errand_protocol::{ApproveMode, Command, Credentials, ErrorCode, QuestionKind, Secret};
use errand_tests::cli::eventually;
use errand_tests::portal::{self, CANARY, FIELDS, PASSWORD, USERNAME, form};
use errand_vault::Seed;
use secrecy::ExposeSecret;
use serde_json::json;

use super::world::{World, says, world};

const SEED: &str = "MZXW6YTBOJRGC6TROV2XQ4DM";

#[tokio::test]
async fn a_login_asks_at_its_first_use_and_can_be_allowed_for_good() {
    let mut world = world!();
    world.save_login("mail.test", |login| login.stay_signed_in = false).await;
    let page = format!("{}/login", world.site.at("mail.test"));
    world.open(&page).await;
    let (question, result) = world.asked("login", json!({}), Denied).await;
    assert_eq!(question.card.unwrap().site, world.site.at("mail.test"));
    says(&result, "declined");
    assert!(world.recipients_of(CANARY).is_empty());

    for answer in [Approved, Always] {
        says(&world.asked("login", json!({}), answer).await.1, "Inbox of ada");
        world.new_thread("Again").await;
        world.open(&page).await;
    }
    world.restart().await;
    world.open(&page).await;
    says(&world.call("login", json!({})).await, "Inbox of ada");

    world
        .save_login("mail.test", |login| {
            (login.username, login.password) = ("bo".into(), Some(Secret(format!("{CANARY}!"))))
        })
        .await;
    world.open(&page).await;
    says(&world.call("login", json!({})).await, "Several accounts are saved: \"ada\", \"bo\"");
    let refused = world.asked("login", json!({"username": "Bo"}), Approved).await.1;
    assert!(refused.starts_with("Failed") && refused.contains("Wrong password: ••••••"), "{refused}");
    world.finish().await;
}

#[tokio::test]
async fn no_page_gets_a_login_for_another_origin() {
    let world = world!();
    world.save_login("mail.test", |_| ()).await;
    world.home.change_settings(|settings| settings.approve = ApproveMode::All);
    let (own, other) = (world.site.at("mail.test"), world.site.at("other.test"));
    let on_focus =
        |script: &str| form("/session").replace("type=password", &format!("type=password onfocus=\"{script}\""));
    for (host, page, told) in [
        ("other.test", form("/session"), "No login is saved"),
        ("mail.test.other.test", form("/session"), "No login is saved"),
        ("mail.test", format!("<iframe src='{other}/login'></iframe>"), "No login is saved"),
        ("mail.test", "<iframe sandbox='allow-forms allow-scripts' src='/login'></iframe>".to_owned(), "sandboxed"),
        ("mail.test", form(&format!("{other}/session")), "would give it to"),
        (
            "mail.test",
            form("/session").replace("<button", &format!("<button formaction='{other}/session'")),
            "would give it to",
        ),
        ("mail.test", on_focus(&format!("form.action = '{other}/session'")), "changed while"),
        ("mail.test", on_focus("type = 'text'"), "changed while"),
        (
            "mail.test",
            form("/session").replace("<form", &format!("<form onsubmit=\"action = '{other}/session'\"")),
            "not for",
        ),
        ("other.test", format!("<iframe src='{own}/login' style='position: fixed; left: -2000px'></iframe>"), "Failed"),
    ] {
        world.show(host, &page).await;
        says(&world.call("login", json!({})).await, told);
        assert!(world.recipients_of(CANARY).is_empty(), "{page}");
    }

    world.site.page(
        "thief",
        "<input oninput=done(value)><script>onmessage = () => document.querySelector('input').focus()</script>",
    );
    let moves_focus = on_focus("frames[0].focus(); frames[0].postMessage(0, '*')");
    world.show("mail.test", &format!("{moves_focus}<iframe src='{other}/thief'></iframe>")).await;
    says(&world.call("login", json!({})).await, "Inbox of ada");
    world.show("mail.test", &form(&format!("/forward?to={other}/session"))).await;
    says(&world.call("login", json!({"username": USERNAME})).await, "not for");
    assert_eq!(world.recipients_of(CANARY), [own]);
    world.finish().await;
}

#[tokio::test]
async fn only_the_person_extends_a_login_to_another_origin_of_its_site() {
    let mut world = world!();
    world.save_login("mail.test", |login| login.stay_signed_in = false).await;
    world.home.change_settings(|settings| settings.approve = ApproveMode::All);
    let other_port = portal::start().await;
    for origin in [other_port.at("mail.test"), world.site.at("www.mail.test")] {
        world.open(&format!("{origin}/login")).await;
        let (question, _) = world.asked("login", json!({}), Denied).await;
        assert_eq!(question.kind, QuestionKind::PersonalApproval);
        says(&question.text, &format!("Use it at {origin} too?"));
    }
    assert!(!world.site.received().into_iter().chain(other_port.received()).any(|request| request.contains(CANARY)));

    says(&world.asked("login", json!({}), Approved).await.1, "Inbox of ada");
    world.new_thread("Again").await;
    world.open(&format!("{}/login", world.site.at("www.mail.test"))).await;
    says(&world.call("login", json!({})).await, "Inbox of ada");
    world.finish().await;
}

#[tokio::test]
async fn each_site_that_embeds_the_form_asks() {
    let mut world = world!();
    world.sign_in("mail.test").await;
    let frame = format!("<iframe width=600 src='{}/login'></iframe>", world.site.at("mail.test"));
    for host in ["shop.test", "other.test"] {
        world.new_thread("Again").await;
        world.show(host, &frame).await;
        let (question, result) = world.asked("login", json!({}), Always).await;
        says(&question.text, &format!("in a frame on a page of {host}"));
        says(&result, "Submitted the sign-in as ada");
    }
    world.new_thread("Again").await;
    world.show("shop.test", &frame).await;
    says(&world.call("login", json!({"username": USERNAME})).await, "Submitted the sign-in as ada");
    assert_eq!(world.recipients_of(CANARY), [world.site.at("mail.test")]);
    world.finish().await;
}

#[tokio::test]
async fn a_sign_in_may_take_several_screens_and_a_one_time_code() {
    let world = world!();
    world.save_login("mail.test", |login| login.totp = Some(Secret(SEED.to_lowercase()))).await;
    world.home.change_settings(|settings| settings.approve = ApproveMode::All);
    let boxes = "<input maxlength=1 oninput=\"nextElementSibling ? nextElementSibling.focus() : \
        location = '/welcome?code=' + [...parentNode.children].map(box => box.value).join('')\">";
    let single =
        "<form action=/welcome><label>Authentication code <input name=code></label><button>Verify</button></form>";
    world.site.page("welcome", "<h1>Welcome</h1>");
    world
        .site
        .page("second", "<form method=post action=/third><input type=password name=pass aria-label=Password></form>");
    for third in [format!("<div>{}</div>", boxes.repeat(6)), single.to_owned()] {
        world.site.page("third", &third);
        let first = "<h1>Sign in</h1><input id=who type=email aria-label=Email>\
            <div role=button onclick=\"location = '/second?user=' + who.value\">Next</div>";
        world.show("mail.test", first).await;
        let code = || Seed::parse(SEED).unwrap().code().unwrap().0.expose_secret().to_owned();
        let (before, result, after) = (code(), world.call("login", json!({})).await, code());
        says(&result, "/welcome?code=••••••");
        let received = world.site.received().concat();
        assert!([before, after].iter().any(|code| received.contains(&format!("/welcome?code={code} "))));
        assert!(received.contains("/second?user=ada") && received.contains(&format!("pass={CANARY}")));
    }
    world.finish().await;
}

#[tokio::test]
async fn an_http_prompt_follows_the_same_rule() {
    let world = world!();
    world.save_login("mail.test", |_| ()).await;
    let [own, other] = ["mail.test", "other.test"].map(|host| format!("{}/basic", world.site.at(host)));
    world.open(&format!("{}/redirect?to={other}", world.site.at("mail.test"))).await;
    says(&world.call("login", json!({})).await, "No login is saved");
    says(&world.open(&own).await, "browser_login answers it");
    says(&world.asked("login", json!({}), Approved).await.1, "Archive");
    assert_eq!(world.recipients_of("authorization"), [world.site.at("mail.test")]);
    world.finish().await;
}

#[tokio::test]
async fn a_bad_certificate_cannot_be_passed() {
    let world = world!();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let origin = format!("https://mail.test:{}", address.port());
    world.save_login("mail.test", |login| login.origins = vec![origin.clone()]).await;
    std::fs::write(world.home.folder().join("login.html"), form("/session")).unwrap();
    let openssl = |arguments: String| {
        let mut command = tokio::process::Command::new("openssl");
        command.args(arguments.split(' ')).current_dir(world.home.folder()).stdout(Stdio::null()).stderr(Stdio::null());
        command.kill_on_drop(true).spawn().unwrap()
    };
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=mail.test -keyout key -out cert".into()).wait().await.unwrap();
    let _server = openssl(format!("s_server -WWW -key key -cert cert -accept {address}"));
    eventually("the server to listen", || TcpStream::connect(address).ok()).await;

    says(&world.open(&format!("{origin}/login.html")).await, "not secure");
    for (tool, arguments) in
        [("click", json!({"target": "#proceed-link"})), ("press_key", json!({"key": "t"})), ("login", json!({}))]
    {
        says(&world.call(tool, arguments).await, "not secure");
    }
    world.finish().await;
}

async fn provide(world: &World, secret: &str, save: bool) -> Result<(), errand_protocol::Error> {
    let (question, _) = world.app.question(&world.thread).await;
    let credentials =
        Credentials { username: USERNAME.into(), secret: Secret(secret.into()), save, stay_signed_in: save };
    world
        .app
        .engine
        .execute(Command::ProvideCredentials { thread: world.thread.clone(), question, credentials })
        .await
        .map(drop)
}

#[tokio::test]
async fn what_is_typed_into_the_secure_form_goes_to_the_page_and_the_keyring_only() {
    let world = world!();
    world.home.change_settings(|settings| settings.approve = ApproveMode::All);
    let other = world.site.at("other.test");
    world.show("mail.test", &form(&format!("{other}/session"))).await;
    says(&world.call("request_credentials", json!({})).await, "another site");

    let leaves = format!(
        "<script>setInterval(() => fetch('/go').then(r => r.ok && location.assign('{other}/login')), 50)</script>"
    );
    world.show("mail.test", &(form("/session") + &leaves)).await;
    world.begin("request_credentials", json!({})).await;
    assert_eq!(world.app.question(&world.thread).await.1.sign_in.unwrap().origin, world.site.at("mail.test"));
    world.site.page("go", "");
    eventually("the page to leave", || world.was_reached("other.test").then_some(())).await;
    provide(&world, PASSWORD, false).await.unwrap();
    says(&world.result().await, "Failed");
    assert!(world.recipients_of(CANARY).is_empty() && world.keyring.secrets().is_empty());

    world.show("mail.test", &form("/session")).await;
    world.begin("request_credentials", json!({})).await;
    provide(&world, PASSWORD, true).await.unwrap();
    says(&world.result().await, "Inbox of ada");
    assert!(world.keyring.secrets().iter().any(|secret| secret.contains(CANARY)));

    world.show("mail.test", "<form action=/inbox><input name=otp autocomplete=one-time-code></form>").await;
    says(&world.call("login", json!({})).await, "no seed is saved");
    world.begin("request_credentials", json!({})).await;
    assert!(world.app.question(&world.thread).await.1.sign_in.unwrap().code_only);
    provide(&world, "493 817", false).await.unwrap();
    says(&world.result().await, "/inbox?otp=••••••");
    assert_eq!(world.recipients_of("otp=493817"), [world.site.at("mail.test")]);
    world.finish().await;
}

#[tokio::test]
async fn a_locked_keyring_can_be_retried_and_the_login_still_used_once() {
    let mut world = world!();
    world.save_login("mail.test", |_| ()).await;
    world.keyring.lock();
    world.show("mail.test", &form("/session")).await;
    says(&world.asked("login", json!({}), Approved).await.1, "the keyring is locked");

    world.begin("request_credentials", json!({})).await;
    let error = provide(&world, PASSWORD, true).await.unwrap_err();
    assert!(error.code == ErrorCode::Keyring && error.next_step.contains("Unlock"), "{error}");
    provide(&world, PASSWORD, false).await.unwrap();
    says(&world.result().await, "Inbox of ada");
    assert!(world.home.store().sign_ins().unwrap().is_empty());

    world.show("mail.test", &form("/session")).await;
    world.keyring.unlock();
    let (question, result) = world.asked("request_credentials", json!({}), Approved).await;
    assert_eq!(question.sign_in.unwrap().saved_username.as_deref(), Some(USERNAME));
    says(&result, "Inbox of ada");
    world.finish().await;
}

#[tokio::test]
async fn a_login_does_not_submit_a_form_that_does_more_than_sign_in() {
    let world = world!();
    world.sign_in("mail.test").await;
    world
        .show("mail.test", &format!("<form method=post action=/gone>{FIELDS}<button>Delete my account</button></form>"))
        .await;
    says(&world.call("login", json!({})).await, "not submitted");
    assert!(world.recipients_of("/gone").is_empty());
    let card = world.asked("click", json!({"target": "button"}), Approved).await.0.card.unwrap();
    assert!(card.values.iter().any(|shown| (&*shown.label, &*shown.value) == ("Password", "••••••")), "{card:?}");
    assert_eq!(world.recipients_of("/gone").len(), 1);
    world.finish().await;
}
