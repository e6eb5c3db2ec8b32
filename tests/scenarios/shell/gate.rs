//! The `shell` tool, as a model and a person meet it.

use errand_protocol::{Answer, EntryBody, Event, Outcome, RunStatus};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use super::{TREE, says, shell, tree_ended, tree_started};
use crate::harness::{App, Bench, next_matching, outcomes, stage};

#[tokio::test]
async fn a_result_gives_the_exit_code_and_the_output() {
    let bench = Bench::open().await;
    let result = bench.call("shell", json!({"command": "cat; echo out; echo err >&2; echo 1 > made.txt"})).await;
    assert_eq!((result.outcome, result.output.text.as_str()), (Outcome::Done, "Exit code 0.\nout\nerr"));
    assert!(result.output.untrusted);
    let listing = bench.done("list_files", json!({})).await;
    assert!(listing.contains("made.txt") && !listing.contains(".home"), "{listing}");

    for (arguments, told) in [
        (json!({"command": "printf 'no\\377'; exit 3"}), "Exit code 3.\nno\u{fffd}"),
        (json!({"command": "sleep 300", "timeout": 0.2}), "ended after 0.2 s"),
        (json!({"command": "yes é"}), "ended for printing over 16 MB"),
        (json!({"command": "sudo true"}), "Refused: This command would seek more privilege"),
        (json!({"command": " "}), "empty"),
        (json!({"command": "echo \0"}), "NUL"),
        (json!({"command": "#".repeat(100_001)}), "longer than"),
        (json!({"command": "true", "timeout": -1}), "more than 0"),
    ] {
        says(&bench.refused("shell", arguments).await, told);
    }

    let long = bench.done("shell", json!({"command": "seq 200000", "timeout": 1e300})).await;
    says(&long, "199999\n200000\n\nFrom its start:\n1\n2\n");
    let path = long.split("All of it is in ").nth(1).unwrap().split(',').next().unwrap();
    let saved = std::fs::read_to_string(bench.folder.join(path)).unwrap();
    assert!(saved.len() < 210_000 && saved.contains("left out") && saved.ends_with("\n200000"));
    bench.close().await;
}

#[tokio::test]
async fn the_network_is_given_only_to_an_approved_command() {
    let site = Site::start().await;
    let fetch = format!(
        "python3 -c 'import urllib.request as r; print(r.urlopen(\"{}/echo?text=reached\").read())'",
        site.at("127.0.0.1")
    );
    let online = || Reply::call("shell", json!({"command": fetch, "network": true}));
    let (home, model) = stage([shell(&fetch), online(), online(), Reply::text("Done.")]).await;
    let app = App::open(&home);
    let thread = app.start("Fetch it").await;

    let question = app.answer(&thread, Answer::Denied).await;
    says(&model.requests()[1].last_result(), "call again with network: true");
    let card = question.card.unwrap();
    says(&card.reason, "needs the network");
    assert_eq!((&card.values[0].value, question.always), (&fetch, None));

    app.question(&thread).await;
    assert!(site.received().is_empty());
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;
    says(&model.requests()[3].last_result(), "b'reached'");
    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Failed, Outcome::Denied, Outcome::Done]);
    app.quit().await;
}

#[tokio::test]
async fn output_is_shown_as_it_comes_and_stop_ends_everything() {
    let halting = "printf 'caf\\303'; sleep 0.3; printf '\\251\\n'; until [ -e seen ]; do sleep 0.05; done; seq 100000";
    let (home, _model) = stage([shell(halting), shell(&format!("{TREE}; sleep 300"))]).await;
    let app = App::open(&home);
    let mut events = app.engine.subscribe();
    let thread = app.start("Count").await;
    let folder = home.store().folder(&thread);
    let mut next_output = async || {
        next_matching(&mut events, |event| if let Event::Output { text, .. } = event { Some(text) } else { None }).await
    };
    assert_eq!(next_output().await, "café\n");
    assert!(!app.log(&thread).await.iter().any(|entry| matches!(entry.body, EntryBody::ActionFinished { .. })));

    std::fs::write(folder.join("seen"), "").unwrap();
    let mut shown = String::new();
    while !shown.contains("The rest is not shown") {
        shown += &next_output().await;
    }
    assert!(shown.starts_with("1\n2\n") && shown.len() < 101_000);

    tree_started(&folder).await;
    app.stop(&thread).await;
    assert_eq!(app.ending(&thread).await.0, RunStatus::Stopped);
    tree_ended(&folder).await;
    app.quit().await;
}
