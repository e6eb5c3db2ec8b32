//! Sign-in forms as sites really build them.

use errand_protocol::{ApproveMode, Secret};
use errand_tests::portal::{CANARY, FIELDS};
use serde_json::json;

use super::world::{says, world};

const FORM: &str = "<form method=post action=/session>";
const BUTTON: &str = "<button>Sign in</button></form>";
/// For pages with no form to submit.
const SEND: &str = "<script>const read = name => document.querySelector(`[name=${name}]`).value;
    const send = (user = read('user'), ms = 0) => fetch(`/session?ms=${ms}`,
      { method: 'POST', body: new URLSearchParams({ user, pass: read('pass') }) }).then(() => location = '/inbox')</script>";

#[tokio::test]
async fn the_right_form_is_filled_and_its_own_button_pressed() {
    let world = world!();
    world
        .save_login("mail.test", |login| {
            (login.totp, login.stay_signed_in) = (Some(Secret("MZXW6YTBOJRGC6TR".into())), false)
        })
        .await;
    world.home.change_settings(|settings| settings.approve = ApproveMode::All);
    let sign_up = |heading, button| {
        format!("<h2>{heading}</h2><form method=post action=/wrong>{FIELDS}<button>{button}</button></form>")
    };
    let second_screen =
        "document.body.innerHTML = `<input name=pass type=password><button onclick=send('${user}')>Sign in</button>`";
    for page in [
        format!("{}<h2>Returning</h2>{FORM}{FIELDS}{BUTTON}", sign_up("Shop", "Register")),
        format!("{}<h2>Kunde</h2>{FORM}{FIELDS}<button>Weiter</button></form>", sign_up("Neu hier?", "Weiter")),
        format!(
            "{FORM}<input name=q><button formaction=/wrong>Go</button><main>{FIELDS}<button>Log in</button></main></form>"
        ),
        format!(
            "{FORM}{}{BUTTON}",
            FIELDS.replace("type=password", "type=password readonly onfocus='readOnly = false'")
        ),
        format!(
            "{FORM}{}<button id=go disabled>Sign in</button></form>",
            FIELDS.replace("type=password", "type=password onblur='go.disabled = false'")
        ),
        format!(
            "<button form=f>Sign in</button><form id=f method=post action=/session>{FIELDS}</form><a href=''>Sign in</a>"
        ),
        format!("{FORM}{FIELDS}<label>Company code <input name=company value=ACME pattern=ACME></label>{BUTTON}"),
        format!("{SEND}<div>{FIELDS}<a href=/wrong>Forgot it?</a><div onclick=send()>Log in</div></div>"),
        format!("{SEND}<div>{FIELDS}<button onclick=\"send(undefined, 6000); disabled = true\">Sign in</button></div>"),
        format!(
            "{SEND}<h1>Welcome back</h1><input name=user type=email><button onclick=\"const user = read('user'); \
             document.body.innerText = 'Loading'; setTimeout(() => {second_screen}, 2500)\">Continue</button>"
        ),
    ] {
        world.show("mail.test", &page).await;
        let (sent, result) = (world.site.received().len(), world.call("login", json!({})).await);
        assert!(!result.starts_with("Failed") && result.contains("Inbox of ada"), "{page}\n{result}");
        assert!(world.site.received()[sent..].concat().contains(&format!("user=ada&pass={CANARY}")), "{page}");
    }
    for (page, told) in [
        (sign_up("Create your account", "Continue"), "no sign-in form"),
        (
            "<h1>Our newsletter</h1><form action=/wrong><input type=email><button>Continue</button></form>".to_owned(),
            "no sign-in form",
        ),
        (
            "<form action=/wrong>We sent you a text message. <input autocomplete=one-time-code></form>".to_owned(),
            "has sent to the person",
        ),
        (format!("{FORM}{FIELDS}<input name=captcha required>{BUTTON}"), "still asks for one"),
    ] {
        world.show("mail.test", &page).await;
        says(&world.call("login", json!({})).await, told);
    }
    assert!(!world.site.received().iter().any(|request| request.split(' ').next().unwrap().contains("/wrong")));
    world.finish().await;
}
