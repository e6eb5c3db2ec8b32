//! Ralph mode.

use errand_protocol::{Answer, ApproveMode, EntryBody, QuestionKind, ReviewVerdict, TaskMode};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use super::{start_in, told, write_file};
use crate::harness::{App, SHOP, click, navigate, stage};

fn attempts(most: u32) -> TaskMode {
    TaskMode { attempts: Some(most), ..Default::default() }
}

#[tokio::test]
async fn an_attempt_that_fails_its_review_is_followed_by_a_clean_one_that_passes() {
    let present = || Reply::call("present_file", json!({"path": "prices.txt"}));
    let (home, model) = stage([
        write_file("prices.txt", "tea 3.10").and_text("A private musing"),
        present(),
        Reply::text("Both prices are in the file."),
        write_file("prices.txt", "tea 3.10, coffee 4.20"),
        Reply::text("Now both are."),
    ])
    .await;
    model.answer_side_calls(Reply::with(|request| match request.last_text().contains("coffee 4.20") {
        true => Reply::text("MET: tea\nMET: coffee\nMissing: none.\n**Verdict:** Pass"),
        false => Reply::text("- **MET:** tea, 3.10\n- **MISSING:** coffee is not in the file\nVERDICT: FAIL"),
    }));
    let finished = home.run(&["run", "--ralph", "3", "List the prices of tea and coffee"]).await.expect_code(0);

    assert_eq!(finished.stdout, "Now both are.\n");
    assert!(finished.stderr.contains("Attempt 1 of 3 failed its review.\n  Missing: coffee is not in the file"));
    assert!(finished.stderr.contains("Attempt 2 of 3 passed its review.") && finished.stderr.contains("File: "));
    let (review, second) = (&model.side_calls()[0], &model.requests()[3]);
    assert!(review.last_text().contains("tea 3.10") && !review.last_text().contains("musing"));
    assert_eq!(second.messages().len(), 2, "the system text and one opening");
    for kept in ["List the prices", "attempt 2 of 3", "MISSING: coffee is not in the file", "prices.txt"] {
        assert!(told(second).contains(kept), "{kept}");
    }
    assert!(!told(second).contains("Both prices"));
}

#[tokio::test]
async fn only_a_plain_pass_ends_it_early_and_no_review_fails_the_run() {
    use ReviewVerdict::{Failed, Passed, Unclear};
    for (review, verdicts) in [
        (Reply::text("What a nice day"), &[Unclear, Unclear][..]),
        (Reply::text("MISSING: the total\nVERDICT: PASS"), &[Failed, Failed]),
        (Reply::text("PASS"), &[Passed]),
        (Reply::error(400, "No"), &[Unclear]),
    ] {
        let (home, model) = stage([Reply::text("One."), Reply::text("Two.")]).await;
        model.answer_side_calls(review);
        let app = App::open(&home);
        let thread = start_in(attempts(2), &app, "Try").await;
        app.done(&thread).await;
        let verdict = |entry: errand_protocol::Entry| match entry.body {
            EntryBody::Reviewed(review) => Some(review.verdict),
            _ => None,
        };
        assert_eq!(Vec::from_iter(app.log(&thread).await.into_iter().filter_map(verdict)), verdicts);
        app.quit().await;
    }
}

#[tokio::test]
async fn a_later_attempt_does_not_pay_again_without_the_person() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let attempt = || [navigate(&url), click("Pay"), Reply::text("Paid.")];
    let (home, model) = stage([attempt(), attempt()].concat()).await;
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    model.answer_side_calls(Reply::text("VERDICT: FAIL"));
    let app = App::open(&home);
    let thread = start_in(attempts(2), &app, &url).await;

    let question = app.answer(&thread, Answer::Denied).await;
    app.done(&thread).await;
    assert_eq!(question.kind, QuestionKind::PersonalApproval);
    assert!(question.text.contains("An earlier attempt has done this already: “Clicked Pay”"), "{}", question.text);
    assert_eq!(site.take_reported().await, ["paid"]);
    app.quit().await;
}
