//! Searching a page, and reading it or a PDF as Markdown.

use expect_test::expect;
use serde_json::json;

use super::visit::{Visit, capture, file_in, omits, ref_of, says};

const WARRANTY: &str = "<p>Two years of warranty, order EF-5.</p><button onclick=\"done('extended')\">Extend</button>";
const UNSEEN: [&str; 4] = ["Hidden attribute", "Transparent words", "White on white", "Far off screen"];

#[tokio::test]
async fn find_searches_all_that_a_person_could_see() {
    let mut visit = Visit::start().await;
    visit.site.page("warranty", WARRANTY);
    omits(&visit.load("article").await, &["AB-1042"]);

    says(&visit.ok("find", json!({"text": "WEEKLY, as the"})).await, &["Dust it weekly, as the guide says. [e"]);
    says(&visit.ok("find", json!({"text": "(2 *"})).await, &["lamp.dim(2 * 3) [e"]);
    for text in UNSEEN {
        says(&visit.ok("find", json!({"text": text})).await, &["Nothing visible"]);
    }
    let orders = visit.ok("find", json!({"regex": r"[A-Z]{2}-\d+"})).await;
    says(&orders, &["AB-1042", "frame pay.localhost", "EF-5"]);
    says(&visit.ok("find", json!({"text": "order", "maxResults": 1})).await, &["more"]);
    let refusal = visit.refused("find", json!({"regex": "("})).await;
    says(&refusal, &["Unterminated group"]);
    omits(&refusal, &["<anonymous>"]);

    let in_frame = visit.ok("find", json!({"text": "Extend"})).await;
    visit.click(&ref_of(&in_frame, "Extend")).await;
    assert_eq!(visit.site.take_reported().await, ["extended"]);
    says(&visit.ok("scroll", json!({"target": ref_of(&orders, "AB-1042")})).await, &["on their way"]);
}

#[tokio::test]
async fn read_gives_the_main_content_without_menus_or_hidden_text() {
    let mut visit = Visit::start().await;
    visit.site.page("warranty", WARRANTY);
    visit.load("article").await;
    expect![[r#"
        Shop · http://shop.localhost:PORT/article

        # Caring for a lamp

        Dust it **weekly**, as [the guide](/guide?page=2) says.

        ## Bulbs

        1. Switch it off
        2. Wait
           - Ten minutes

        | Bulb | Watts |
        |---|---|
        | Warm \| soft | 40 |

        ```
        lamp.on()
          lamp.dim(2 * 3)
        ```

        Two years of warranty, order EF-5.

        Extend 

        Order AB-1042 and order CD-77 are on their way."#]]
    .assert_eq(&visit.ok("read", json!({})).await);

    let all = visit.ok("read", json!({"all": true})).await;
    says(&all, &["[Shop menu](/shop)", "We use cookies", "Imprint"]);
    omits(&all, &UNSEEN);
    let table = visit.ok("read", json!({"target": "table"})).await;
    says(&table, &["| Bulb | Watts |"]);
    omits(&table, &["Dust it"]);
}

#[tokio::test]
async fn parts_keep_every_code_block_and_table_row_whole() {
    let mut visit = Visit::start().await;
    let code = |n: usize| (0..60).map(|line| format!("step({n}, {line})  # one of many\n\n")).collect::<String>();
    let blocks: String = (0..12).map(|n| format!("<h2>Listing {n}</h2><pre>{}</pre>", code(n))).collect();
    let rows: String = (0..600).map(|n| format!("<tr><td>Row {n}<td>some words to fill the row<td>end {n}")).collect();
    visit.show(&format!("<main>{blocks}<table><tr><th>Name<th>Words<th>End{rows}</table></main>")).await;

    let total: usize = capture(&visit.ok("read", json!({})).await, r"part 1 of (\d+)").parse().unwrap();
    let mut parts = Vec::new();
    for part in 1..=total {
        let text = visit.ok("read", json!({"part": part})).await;
        assert_eq!(text.contains(&format!("continues in part {}", part + 1)), part < total);
        assert_eq!(text.matches("```").count() % 2, 0, "{text}");
        assert_eq!(text.contains("| Row "), text.contains("| Name | Words | End |"), "{text}");
        parts.push(text);
    }
    let rows = (0..600).map(|n| format!("| Row {n} | some words to fill the row | end {n} |"));
    for whole in (0..12).map(|n| code(n).trim().to_owned()).chain(rows) {
        assert_eq!(parts.iter().filter(|part| part.contains(&whole)).count(), 1, "{whole}");
    }
    says(&visit.refused("read", json!({"part": total + 1})).await, &[&format!("{total} parts")]);
}

#[tokio::test]
async fn the_manual_is_read_by_its_outline() {
    let mut visit = Visit::start().await;
    visit.open("docs/library/stdtypes.html").await;
    let first = visit.ok("read", json!({})).await;
    says(&first, &["# Built-in Types", "(/docs/library/functions.html#repr)"]);
    omits(&first, &["Report a Bug", "Previous topic", "¶"]);
    let part: usize = capture(&first, r"(?m)^(\d+): .*Memory Views").parse().unwrap();
    says(&visit.ok("read", json!({"part": part})).await, &["# Memory Views"]);

    let section = visit.ok("read", json!({"section": "mapping types"})).await;
    let start = section.lines().skip(1).find(|line| !line.is_empty()).unwrap();
    says(start, &["## Mapping Types"]);
    says(&visit.refused("read", json!({"section": "Knitting"})).await, &["No heading", "Numeric Types"]);
}

#[tokio::test]
async fn a_page_saved_as_a_pdf_reads_back_and_a_corrupt_one_is_refused() {
    let mut visit = Visit::start().await;
    visit.show("<h1>Invoice 1042</h1><p style='break-before: page'>The total is 41.20 euros.").await;
    let pdf = std::fs::read(file_in(&visit.ok("pdf_save", json!({"filename": "invoice"})).await)).unwrap();
    says(&visit.refused("pdf_save", json!({"filename": "../invoice"})).await, &["../invoice"]);
    visit.site.file("corrupt.pdf", "application/pdf", pdf[..pdf.len() / 3].to_vec());
    visit.site.file("invoice.pdf", "application/pdf", pdf);

    says(&visit.open("corrupt.pdf").await, &["PDF"]);
    says(&visit.refused("read", json!({})).await, &["PDF"]);
    says(&visit.open("invoice.pdf").await, &["PDF", "browser_read"]);
    says(&visit.ok("read", json!({})).await, &["Invoice 1042", "The total is 41.20 euros."]);
}
