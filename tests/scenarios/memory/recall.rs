//! The diary, and the agent's search of it and of past threads.

use errand_protocol::{Answer, Command, EntryBody, MemoryRequest};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use super::{call, on_disk, once, request, says, with_diary};
use crate::harness::{App, navigate, stage};

#[tokio::test]
async fn a_finished_task_gets_a_diary_entry_that_goes_with_its_thread() {
    let (home, model) = stage([
        Reply::call("write_file", json!({"path": "totals.csv", "content": "a,b"})),
        Reply::call("present_file", json!({"path": "totals.csv"})),
        Reply::call("remember", json!({"text": "Totals go in a CSV file."})),
        Reply::text("They come to 41.20.\n\n# Not a heading"),
        Reply::text("At noon."),
    ])
    .await;
    let app = App::open(&home);
    let totals = app.complete("Add up the\nÉté invoices").await;
    app.complete("When is the ferry?").await;
    once(&app, |view| view.diary.len() == 2).await;
    let [entry] = &with_diary(&app, "été CSV").await.diary[..] else { panic!("not one entry") };
    assert_eq!(
        on_disk(&home, &format!("diary/{}", entry.id)),
        format!(
            "# Add up the Été invoices\n\n- Outcome: They come to 41.20. # Not a heading\n- Files: totals.csv\n- Thread: {totals}\n"
        )
    );
    let (searching, found) = call(&app, &model, "Which file?", "search_memory", json!({"query": "totals.csv"})).await;
    says(&found, &format!("<page>\nThe diary, {}:\nAdd up the Été invoices", entry.date.as_ref().unwrap()));
    assert!(!found.contains("ferry"), "{found}");

    for thread in [totals, searching] {
        app.execute(Command::DeleteThread { thread }).await;
    }
    app.engine.shutdown().await;
    let view = with_diary(&app, "").await;
    assert_eq!((view.diary.len(), view.proposals.len()), (1, 0));
    request(&app, MemoryRequest::DeleteDiaryEntry { id: "../proposals.json".into() }).await;
    request(&app, MemoryRequest::DeleteDiaryEntry { id: view.diary[0].id.clone() }).await;
    assert!(with_diary(&app, "").await.diary.is_empty() && !on_disk(&home, "proposals.json").contains("Totals"));
}

#[tokio::test]
async fn a_search_finds_the_passage_and_a_private_one_guards_the_thread_that_reads_it() {
    let site = Site::start().await;
    site.page("drop", "<h1>Elsewhere</h1>");
    let long = format!("{} The parcel's locker is number 77. {}", "Nothing new. ".repeat(400), "More. ".repeat(400));
    let (home, model) = stage([Reply::text("The kettle costs 41.20."), Reply::text(&long)]).await;
    let app = App::open(&home);
    app.complete("Price a kettle").await;
    let mail = app.complete("Read my mail").await;
    let read = EntryBody::PrivateSiteRead { site: "mail.test".into() };
    home.store().write(&mail, |writer| writer.append([read])).unwrap();
    let leave = || navigate(&format!("{}/drop", site.at("other.test")));
    let search = |query: &str| Reply::call("search_memory", json!({"query": query}));

    [search("that kettle from last week"), leave(), Reply::text("Done.")]
        .into_iter()
        .for_each(|reply| model.push(reply));
    app.complete("What did it cost?").await;
    says(&model.requests().pop().unwrap().texts("tool")[0], "The kettle costs 41.20.");
    let address = format!("{}/drop", site.at("other.test"));
    let visits = || site.received().iter().filter(|request| request.starts_with(&address)).count();
    assert_eq!(visits(), 1);

    [search("parcel locker"), search("locker"), leave(), Reply::text("Done.")]
        .into_iter()
        .for_each(|reply| model.push(reply));
    let thread = app.start("Where is it?").await;
    says(&app.answer(&thread, Answer::Denied).await.card.unwrap().reason, "Errand has read mail.test");
    app.done(&thread).await;
    let found = model.requests().pop().unwrap().texts("tool").remove(0);
    says(&found, "locker is number 77");
    assert!(found.len() < 3_000, "{found}");
    assert_eq!(visits(), 1);
    let noted =
        app.log(&thread).await.into_iter().filter(|entry| matches!(entry.body, EntryBody::PrivateSiteRead { .. }));
    assert_eq!(noted.count(), 1);
    app.quit().await;
}
