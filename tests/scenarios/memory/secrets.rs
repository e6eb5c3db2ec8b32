//! No secret is written down, and plain talk of passwords still is.

use errand_memory::{Draft, Error, Place, scrub};
use errand_protocol::{Command, Credentials, Secret};
use errand_tests::model::Reply;
use errand_tests::portal;
use serde_json::json;

use super::{PREFERENCES, once, proposed, says, write_by_hand};
use crate::harness::{App, navigate, stage};

#[test]
fn what_looks_like_a_secret_is_refused_in_a_note_and_masked_elsewhere() {
    for (text, secret) in [
        ("My password is correct horse battery staple", "staple"),
        ("The password for shop.example is tulip.", "tulip"),
        ("Sign in as ada with password hunter2 and order tea", "hunter2"),
        ("**Password:** tulip", "tulip"),
        ("Change the password to \"blue moon\"", "moon"),
        ("PIN 4921", "4921"),
        ("CVV: 737", "737"),
        ("Enter the code 493021 on the next page", "493021"),
        ("The verification code was 493 021", "021"),
        ("API_KEY=abcdef", "abcdef"),
        ("Use sk-test-abcd1234efgh5678ijkl for it", "efgh"),
        ("The link is https://shop.example/reset/9f8e7d6c5b4a39281706f5e4", "9f8e"),
        ("Pay with 4111 1111 1111 1111 12/28", "4111"),
        ("Amex 3782-822463-10005", "822463"),
    ] {
        assert_eq!(Draft::new(Place::Tasks, text), Err(Error::Secret), "{text}");
        assert!(!scrub(text).contains(secret), "{}", scrub(text));
    }
    for text in [
        "The password field appears only after the email is sent.",
        "The password is asked for on a second page.",
        "A one-time code is required.",
        "Use the saved password to sign in.",
        "Ship to 12 Rue Haute, postal code 560001, phone +44 20 7946 0958.",
        "Order 4111111111111112 and invoice-2026-11-northwind-traders.pdf",
        "Search for Donaudampfschifffahrtsgesellschaft. Is it under Orders/Returns?",
    ] {
        assert_eq!(Draft::new(Place::Tasks, text).as_ref().map(Draft::text), Ok(text));
    }
    assert_eq!(
        scrub("See [it](https://ada:pw@shop.example/a?sid=1#x), shop.example/b?key=2. Or http://nas:81?t=3"),
        "See [it](https://shop.example/a), shop.example/b. Or http://nas:81"
    );
}

#[tokio::test]
async fn a_password_that_errand_knows_reaches_no_note_proposal_or_diary_entry() {
    const PASSWORD: &str = "marmalade";
    let site = portal::start().await;
    let (home, model) = stage([
        navigate(&format!("{}/login", site.origin("mail"))),
        Reply::call("request_credentials", json!({})),
        Reply::call("remember", json!({"text": format!("Type {PASSWORD} to get in")})),
        Reply::text(&format!("It took {PASSWORD}. See https://mail.example/inbox?session=77")),
    ])
    .await;
    model.answer_side_calls(Reply::text(&format!(
        "TASK: Try {PASSWORD}.\nTASK: The PIN is 4921.\nTASK: Sign in first."
    )));
    write_by_hand(&home, PREFERENCES, "- My password is tulip");
    let app = App::open(&home);
    let thread = app.start(&format!("Pay with 4111 1111 1111 1111 at {}", site.origin("mail"))).await;
    let (question, _) = app.question(&thread).await;
    let credentials =
        Credentials { username: "ada".into(), secret: Secret(PASSWORD.into()), save: false, stay_signed_in: false };
    app.execute(Command::ProvideCredentials { thread: thread.clone(), question, credentials }).await;
    app.done(&thread).await;

    let view = once(&app, |view| !view.proposals.is_empty()).await;
    let last = model.requests().pop().unwrap();
    says(&last.last_result(), "seems to hold a password");
    says(&last.texts("system")[0], "My password is ••••••");
    assert_eq!(proposed(&view), ["[Tasks] Sign in first."]);
    says(&view.diary[0].title, "Pay with •••••• at");
    assert_eq!(view.diary[0].details[0], "Outcome: It took ••••••. See https://mail.example/inbox");
    let digest = model.side_calls()[0].last_text();
    assert!([PASSWORD, "4111 ", "tulip", "session=77"].iter().all(|secret| !digest.contains(secret)), "{digest}");
    app.quit().await;
}
