//! An agent that gets nowhere.

use errand_protocol::Answer;
use errand_tests::cli::Home;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::site::Site;

use crate::harness::{App, click, navigate, stage};

#[tokio::test]
async fn a_repeated_action_is_pointed_out_and_at_last_put_to_the_person() {
    let site = Site::start().await;
    let url = site.page("stuck", "<button>Next</button>");
    let address = url.clone();
    let model = ScriptedModel::decide(move |request| match request.last_result() {
        result if result.contains("The person answered: Give up") => Reply::text("Given up."),
        result if result.is_empty() => navigate(&address),
        _ => click("Next"),
    })
    .await;
    let home = Home::new().with(model.environment());
    let app = App::open(&home);
    let thread = app.start(&url).await;
    let question = app.answer(&thread, Answer::Text { text: "Give up".into() }).await;
    app.done(&thread).await;

    assert!(question.text.contains("7 steps brought nothing new. The last was “Clicked Next”"), "{}", question.text);
    let results = model.requests().last().unwrap().texts("tool");
    let advised: Vec<_> = results.iter().map(|result| result.contains("</page>\n(You have done this before")).collect();
    assert_eq!(advised, [false, false, true, true, true, true, true, true, false]);
    app.quit().await;
}

#[tokio::test]
async fn going_round_in_circles_is_noticed_and_progress_is_not() {
    let site = Site::start().await;
    let (one, two) = (site.page("one", "<a href=two>Two</a>"), site.page("two", "<a href=one>One</a>"));
    let counter = site.page("count", "<button onclick='this.nextSibling.textContent++'>More</button><b>0</b>");
    let circles = [&one, &two, &one, &two, &counter].map(|url| navigate(url));
    let (home, model) =
        stage(circles.into_iter().chain((0..9).map(|_| click("More"))).chain([Reply::text("Ok.")])).await;
    home.run(&["run", &one]).await.expect_code(0);

    let results = model.requests().last().unwrap().texts("tool");
    let advised = (0..).zip(results).filter(|(_, result)| result.contains("nothing new"));
    assert_eq!(Vec::from_iter(advised.map(|(step, _)| step)), [3]);
}
