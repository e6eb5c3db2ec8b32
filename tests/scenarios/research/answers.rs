//! How research ends, and what is flagged in its answer.

use errand_protocol::{Command, EntryBody, MessageOptions, TaskMode};
use errand_tests::model::{Reply, Request};
use serde_json::json;

use super::record;
use crate::harness::{App, stage};
use crate::long::start_in;

const RESEARCH: TaskMode = TaskMode { research: true, plan_first: false, attempts: None };
const FACTS: [&str; 4] = [
    "It sold 1200 tins at $4.50 in Python 3.10",
    "Es kostet 1.299,90 € für 12 500 Stück",
    "Three of them, since 2019-05-07, weigh ٢٥ kg",
    "<img src=x> ![pixel](http://shop.example/p.png) 7",
];

#[tokio::test]
async fn each_number_must_be_in_the_quotes_that_its_sentence_cites() {
    let cases: [(&str, &[&str]); 14] = [
        ("It sold 1,200 tins [1].", &[]),
        ("It sold 1 200 tins at $4.5. [1] It costs €1,299.90 for 12,500. [2]", &[]),
        ("1. **Tins:** 1200, e.g. at 4.50 [1, 2]\n2. There are 3, since 7 May 2019, of 25 kg [2-3]", &[]),
        ("| Tins. Sold | 1200 | [1] |", &[]),
        ("See [the list](https://shop.example/99) and `tins[1200]` [1].", &[]),
        ("Here are the 5 best.", &[]),
        ("It sold 1,300 tins [1].", &["1,300"]),
        ("It sold 1.2 tins, or 200 [1].", &["1.2", "200"]),
        ("It needs Python 3.1 [1].", &["3.1"]),
        ("It sold 1200 tins [2]. It is sold [1].", &["1200"]),
        ("It sold 1200 tins. It is sold [1].", &["1200"]),
        ("It is the 5 best [1].", &["5"]),
        ("It is tea [9].", &["[9]"]),
        ("售出1200罐[1]。售价99元[1]。", &["99"]),
    ];
    let (home, model) = stage([]).await;
    let app = App::open(&home);
    let mut thread = None;
    for (answer, flagged) in cases {
        model.answer_side_calls(Reply::text(answer));
        let thread = match &thread {
            None => {
                let setting_up =
                    Reply::call("shell", json!({"command": format!("echo '{}' > facts.txt", FACTS.join("\n"))}));
                let recording = FACTS.map(|fact| record(fact, fact));
                let reading = [setting_up, Reply::call("read_file", json!({"path": "facts.txt"}))];
                reading.into_iter().chain(recording).chain(finish()).for_each(|reply| model.push(reply));
                thread.insert(start_in(RESEARCH, &app, "Name the 5 best").await)
            }
            Some(thread) => {
                finish().into_iter().for_each(|reply| model.push(reply));
                let options = MessageOptions { mode: RESEARCH, ..Default::default() };
                let text = "Name the 5 best".to_owned();
                app.execute(Command::SendMessage { thread: Some(Clone::clone(thread)), text, options }).await;
                thread
            }
        };
        app.done(thread).await;
        let checked = app.log(thread).await.into_iter().rev().find_map(|entry| match entry.body {
            EntryBody::Answered(checked) => Some(checked),
            _ => None,
        });
        let checked = checked.unwrap();
        assert_eq!(Vec::from_iter(checked.flags.iter().map(|flag| &flag.item)), flagged, "{answer}");
        assert_eq!(checked.whole.contains("Not found in the sources"), !flagged.is_empty());
    }
    let report = std::fs::read_to_string(home.store().folder(&thread.unwrap()).join("research_report.md")).unwrap();
    assert!(report.contains(r"\<img src=x\> !\[pixel\]"), "a source's words are not markup:\n{report}");
    app.quit().await;
}

#[tokio::test]
async fn a_file_that_is_asked_for_afterwards_is_the_result_and_the_report_keeps_its_question() {
    let writing = Reply::call("shell", json!({"command": "echo 'Tea is green' > facts.txt"}));
    let reading = [writing, Reply::call("read_file", json!({"path": "facts.txt"})), record("Green", "Tea is green")];
    let making = [
        Reply::call("create_document", json!({"path": "tea.docx", "content": "Tea is green."})),
        Reply::call("present_file", json!({"path": "tea.docx"})),
    ];
    let (home, model) = stage(reading.into_iter().chain(finish()).chain(making).chain(finish())).await;
    model.answer_side_calls(Reply::text("It is green [1]."));
    let app = App::open(&home);
    let thread = start_in(RESEARCH, &app, "What colour is tea?").await;
    app.done(&thread).await;
    let options = MessageOptions { mode: RESEARCH, ..Default::default() };
    app.execute(Command::SendMessage { thread: Some(thread.clone()), text: "Make a file of that".into(), options })
        .await;
    app.done(&thread).await;

    let told =
        |call: &Request| call.last_text().contains("handed over already") && call.last_text().contains("tea.docx");
    assert_eq!(model.side_calls().iter().filter(|call| told(call)).count(), 1);
    let presented = app.log(&thread).await.into_iter().filter_map(|entry| match entry.body {
        EntryBody::FilePresented { file, .. } => Some(file.path),
        _ => None,
    });
    assert_eq!(Vec::from_iter(presented), ["research_report.md", "tea.docx"]);
    let report = std::fs::read_to_string(home.store().folder(&thread).join("research_report.md")).unwrap();
    assert!(report.contains("> What colour is tea?"), "{report}");
    app.quit().await;
}

fn finish() -> [Reply; 2] {
    [Reply::text("Draft."), Reply::text("COVERED: all of it [1]")]
}

#[tokio::test]
async fn an_impossible_objective_is_sent_back_twice_and_then_ends() {
    let replies = ["Done.", "COVERED: the price [4]", "Really done.", "MISSING: the price"].map(Reply::text);
    let (home, model) = stage(replies).await;
    model.answer_side_calls(Reply::text(""));
    let finished = home.run(&["run", "--research", "Find the price of nothing"]).await.expect_code(0);

    assert_eq!(finished.stdout, "Nothing was found.\n");
    let said: Vec<_> = model.requests().iter().map(|request| request.last_text()).collect();
    assert!(said[1].contains("Before you finish: You have 0 findings from 0 sources"), "{}", said[1]);
    assert!(said[2].contains("No finding covers: the price [4]") && said[3].contains("nothing is recorded"));
}

#[tokio::test]
async fn an_opinion_needs_no_finding() {
    let (home, model) = stage([Reply::text("Tea."), Reply::text("OWN: which is nicer")]).await;
    model.answer_side_calls(Reply::text("My own view: tea."));
    let finished = home.run(&["run", "--research", "Which do you find nicer?"]).await.expect_code(0);
    assert_eq!(finished.stdout, "My own view: tea.\n");
}
