//! `record_finding`, outside research mode.

use errand_protocol::{ApproveMode, EntryBody, Finding};
use errand_tests::cli::Home;
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::Bench;

const SHOP: &str = "<h1>Tea</h1><p>The shop’s <b>“finest”</b> blend&nbsp;— see <a href='/list_(all)'>the list</a> — sold \
    1,200 tins in\n2026.</p><p>It is called <code>green_leaf*</code>. 绿茶产自杭州西湖。</p><label>Note <input></label>\
    <table><tr><th>Size<th>Stock<th>Price<tr><td>Small<td>1<td>350</table><p hidden>Hidden words sell more</p>\
    <p style='margin-top: 3000px'>Far below, tins are recycled.</p>";

async fn at_shop() -> (Bench, Site) {
    let (home, site) = (Home::new(), Site::start().await);
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let bench = Bench::in_home(home).await;
    bench.done("browser_navigate", json!({"url": site.page("tea", SHOP)})).await;
    (bench, site)
}

async fn findings(bench: &Bench) -> Vec<Finding> {
    let finding = |entry: errand_protocol::Entry| match entry.body {
        EntryBody::FindingRecorded(finding) => Some(finding),
        _ => None,
    };
    bench.app.log(&bench.thread).await.into_iter().filter_map(finding).collect()
}

#[tokio::test]
async fn a_quote_must_be_the_sources_own_words() {
    let (bench, site) = at_shop().await;
    bench.done("browser_type", json!({"target": "input", "text": "Typed words sell more"})).await;
    let faithful = [
        "the SHOP'S \"finest\"   blend - see the list",
        "see [the list](/list_(all)) — sold 1,200 tins in 2026.",
        "It is called `green_leaf*`",
        "产自杭州",
        "| Small | 1 | 350 |",
        "“Far below, tins are recycled…”",
    ];
    for (number, quote) in (1..).zip(faithful) {
        let recorded = bench.done("record_finding", json!({"claim": format!("Fact {number}"), "quote": quote})).await;
        assert_eq!(recorded, format!("Recorded as finding [{number}]."));
    }
    for quote in ["sold 1,300 tins", "200 tins", "sold 1,2", "Small 1350", "Hidden words sell more"] {
        let refusal = bench.refused("record_finding", json!({"claim": "Something else", "quote": quote})).await;
        assert!(refusal.contains("not in any page or file"), "{quote}: {refusal}");
        assert!(!quote.contains("tins") || refusal.contains("sold 1,200 tins in 2026"), "{refusal}");
    }

    let typed = json!({"claim": "They do", "quote": "Typed words sell more"});
    assert!(bench.refused("record_finding", typed).await.contains("your own typing"));

    let second = findings(&bench).await.remove(1);
    assert_eq!((second.address, second.title.as_str()), (site.url("tea"), "Shop"));
    assert_eq!(second.quote, "see the list — sold 1,200 tins in 2026");
    assert!(second.before.ends_with("“finest” blend — ") && second.after.starts_with(". It is called"));
    bench.close().await;
}

#[tokio::test]
async fn a_page_that_was_left_and_a_file_that_was_read_count_but_no_other() {
    let (bench, site) = at_shop().await;
    bench.done("browser_navigate", json!({"url": site.page("other", "<p>Coffee</p>")})).await;
    bench.put("attachments/terms.txt", "Returns are free for 30 days.");
    bench.done("write_file", json!({"path": "mine.txt", "content": "Shipping is free for ever."})).await;
    let finding = |quote: &str| json!({"claim": quote, "quote": quote});

    bench.done("record_finding", finding("sold 1,200 tins")).await;
    bench.refused("record_finding", finding("free for 30 days")).await;
    for path in ["attachments/terms.txt", "mine.txt"] {
        bench.done("read_file", json!({"path": path})).await;
    }
    bench.done("record_finding", finding("free for 30 days")).await;
    bench.refused("record_finding", finding("Shipping is free for ever")).await;
    assert_eq!(findings(&bench).await[1].address, "attachments/terms.txt");
    bench.close().await;
}

#[tokio::test]
async fn a_reordering_is_not_new_but_one_added_line_is() {
    let (bench, _site) = at_shop().await;
    let lines: Vec<_> = ["green", "black", "white", "red", "blue", "grey", "gold", "pink"]
        .map(|colour| format!("The {colour} tea comes in a {colour} tin"))
        .into();
    let reversed: Vec<_> = lines.iter().rev().cloned().collect();
    let finding = |claim: String| json!({"claim": claim, "quote": "sold 1,200 tins"});
    bench.done("record_finding", finding(lines.join("\n"))).await;

    for same in
        [reversed.join("\n"), reversed.join(", ").to_uppercase(), lines.join("\n").replacen("comes", "also comes", 1)]
    {
        assert!(bench.refused("record_finding", finding(same)).await.contains("repeats finding 1"));
    }
    bench.done("record_finding", finding(lines.join("\n") + "\nMint is sold loose")).await;
    for (claim, fault) in [(" … ", "is empty"), ("In my opinion it is the best", "your own view")] {
        assert!(bench.refused("record_finding", finding(claim.to_owned())).await.contains(fault));
    }
    bench.close().await;
}
