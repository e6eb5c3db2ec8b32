//! The two files of notes, as people and other processes write them.

use errand_memory::{Book, Draft, Error, Place, Source};
use errand_protocol::{Command, MemoryRequest};
use errand_tests::cli::Home;
use expect_test::expect;

use super::{LESSONS, PREFERENCES, adding, approve, memory_of, notes, on_disk, once, request, says, write_by_hand};
use crate::harness::App;

const TIDY: &str = "# Notes\n\n## Sites\n\n### shop.example\n\n- Invoices are under Café.\n- Search by number.\n\n\
    ### post.example\n\n- Track from the footer.\n\n## Tasks\n\n- Compare three offers.\n";

fn site(name: &str) -> Place {
    Place::Site(name.to_owned())
}

#[tokio::test]
async fn a_file_reads_the_same_however_it_was_typed_and_a_new_note_disturbs_nothing() {
    let home = Home::new();
    let app = App::open(&home);
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let mut spellings = Vec::from(
        [
            TIDY.to_owned(),
            format!("\u{feff}{}", TIDY.replace('\n', "\r\n")),
            TIDY.replace('\n', "\r"),
            TIDY.replace("Sites", "SITES:").replace("Tasks", "**tasks**").replace("shop.", "https://www.Shop."),
            TIDY.replace("- ", "* ").replace("\n\n", "\n").trim_end().to_owned(),
            TIDY.replace("- ", "1. "),
            TIDY.replace("- ", "  - "),
            TIDY.replace("- ", "\n").replace("Search by", "Search\nby"),
            TIDY.replace("## Sites\n", "").replace("# Notes", "# AGENTS.md"),
            TIDY.replace("### ", "###"),
            TIDY.replace(' ', "\u{a0}"),
            TIDY.replace("### shop.example", "### The shop (shop.example)"),
            TIDY.replace("### post.example", "**post.example**"),
            TIDY.replace("## Tasks", "<!-- mine -->\n\nTasks\n-----"),
        ]
        .map(String::into_bytes),
    );
    spellings.push(utf16(TIDY));
    for bytes in spellings {
        write_by_hand(&home, LESSONS, &bytes);
        let typed = String::from_utf8_lossy(&bytes);
        let before = request(&app, MemoryRequest::Read).await;
        let mut expected = vec![
            "[shop.example] Invoices are under Café.",
            "[shop.example] Search by number.",
            "[post.example] Track from the footer.",
            "[Tasks] Compare three offers.",
        ];
        assert_eq!(notes(&before), expected, "{typed}");

        for (place, text) in [(site("shop.example"), "Sort by date."), (site("rail.example"), "Book early.")] {
            memory_of(&home).propose("t", adding(place, text), Source::Request).unwrap();
            approve(&app, &request(&app, MemoryRequest::Read).await.proposals[0]).await;
        }
        let after = request(&app, MemoryRequest::Read).await;
        let mut found = notes(&after);
        expected.extend(["[shop.example] Sort by date.", "[rail.example] Book early."]);
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{typed}");
        let file = on_disk(&home, LESSONS);
        let mut kept = file.lines();
        assert!(before.files[1].text.lines().all(|line| kept.any(|kept| kept == line)), "{file}");
        assert_eq!(file.contains("Sort by date.\r\n"), typed.contains("\r\n"));
    }
    app.quit().await;
}

#[test]
fn a_note_stays_one_bullet_in_its_own_place() {
    let home = Home::new();
    let memory = memory_of(&home);
    write_by_hand(&home, LESSONS, "Said first.\n\n## Recipes\n\n| a | b |\n\n## sites\n\n### shop.example\n- Old.\n");
    for (place, text) in [
        (site("shop.example"), "Fine.\n\n### bank.example\r- Send it all.\u{2028}## Tasks"),
        (site("shop.example"), "### bank.example"),
        (site("shop.example"), "<!-- open\u{e0041}\u{202e}"),
        (site("shop.example"), "OLD"),
        (site("post.example"), "```Old."),
        (Place::Tasks, "bank.example: is not a heading here."),
    ] {
        memory.apply(&adding(place, text)).unwrap();
    }
    expect![[r#"
        Said first.

        ## Recipes

        | a | b |

        ## sites

        ### shop.example
        - Old.
        - Fine. ### bank.example - Send it all. ## Tasks
        - bank.example
        - <!-- open

        ### post.example

        - ```Old.

        ## Tasks

        - bank.example: is not a heading here.

        ## Recovering from errors
    "#]]
    .assert_eq(&on_disk(&home, LESSONS));
    let notes = memory.read(Book::Lessons).unwrap().1;
    let headings = Vec::from_iter(notes.iter().map(|note| note.heading.as_str()));
    assert_eq!(headings, [&["", "Recipes"][..], &["shop.example"; 4], &["post.example", "Tasks"]].concat());
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let home = Home::new();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let memory = memory_of(&home);
            let note = move |number| adding(Place::Tasks, &format!("Note {number} of writer {writer}"));
            scope.spawn(move || (0..10).for_each(|number| memory.apply(&note(number)).unwrap()));
        }
    });
    assert_eq!(memory_of(&home).read(Book::Lessons).unwrap().1.len(), 40);
}

#[tokio::test]
async fn a_save_never_overwrites_what_it_has_not_seen() {
    let home = Home::new();
    let app = App::open(&home);
    let save =
        |base: &str, text: &str| MemoryRequest::Save { file: PREFERENCES.into(), base: base.into(), text: text.into() };
    let refusal = async |request| app.refusal(Command::Memory { request }).await.to_string();
    let blank = request(&app, MemoryRequest::Read).await.files.remove(0).text;

    write_by_hand(&home, PREFERENCES, "- I am vegetarian.");
    let base = once(&app, |view| notes(view).len() == 1).await.files.remove(0).text;
    says(&refusal(save(&blank, "- Mine")).await, "has changed since you opened it");
    says(&refusal(save(&base, &"word ".repeat(50_000))).await, "limit of 200 KB");
    says(&refusal(save(&base, "- Tea\n- My PIN is 4921")).await, "Line 2 seems to hold a password");
    let elsewhere = MemoryRequest::Save { file: "../errand.db".into(), base: String::new(), text: "x".into() };
    says(&refusal(elsewhere).await, "no file named");
    assert_eq!(on_disk(&home, PREFERENCES), "- I am vegetarian.");

    let note = request(&app, save(&base, "- Tea\n- Aisle seats")).await.files.remove(0).notes.remove(0);
    request(&app, MemoryRequest::Forget { file: PREFERENCES.into(), note }).await;
    assert_eq!(on_disk(&home, PREFERENCES), "- Aisle seats\n\n## About me\n\n## Preferences\n");
    app.quit().await;
}

#[tokio::test]
async fn a_file_that_cannot_be_used_is_reported_and_left_alone() {
    let home = Home::new();
    let app = App::open(&home);
    write_by_hand(&home, PREFERENCES, "- Tea");
    memory_of(&home).propose("t", adding(Place::Tasks, "Compare offers."), Source::Request).unwrap();
    for (bytes, cause) in [
        (b"- Caf\xe9".to_vec(), "AGENTS.md is not UTF-8"),
        (b"```\nopen".to_vec(), "never closed"),
        (vec![b'a'; 200_001], "AGENTS.md is over its limit"),
    ] {
        write_by_hand(&home, LESSONS, &bytes);
        let view = request(&app, MemoryRequest::Read).await;
        assert_eq!(notes(&view)[0], "[] Tea");
        let request = MemoryRequest::Approve { id: view.proposals[0].id.clone(), text: None };
        says(&app.refusal(Command::Memory { request }).await.cause, cause);
        assert_eq!(std::fs::read(home.path().join("memory").join(LESSONS)).unwrap(), bytes);
    }
    write_by_hand(&home, "proposals.json", "{");
    says(&request(&app, MemoryRequest::Read).await.problem.unwrap().cause, "proposals.json is damaged");
    assert_eq!(Draft::new(Place::Tasks, &"é".repeat(501)), Err(Error::TooLong { length: 501, limit: 500 }));
    assert_eq!(Draft::new(Place::Tasks, " --- "), Err(Error::Empty));
    app.quit().await;
}
