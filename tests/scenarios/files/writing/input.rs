//! Markdown as models write it, text that must stay text, and requests that are refused.

use errand_tests::office::{convert, pdf_pages};
use errand_tests::site::Site;
use serde_json::json;

use super::{create, has, part};
use crate::harness::Bench;

#[tokio::test]
async fn untidy_tables_lose_no_cell() {
    let bench = Bench::open().await;
    for (content, csv) in [
        ("Prices:\n| A | B |\n|---|---|\n| 1 | 2 |\nThat is all.", "A,B\n1,2\n"),
        ("| A | B |\n|---|\n| 1 |\n| 1 | 2 | 3 |", "A,B,\n1,,\n1,2,3\n"),
        ("A | B\r\n--- | ---\r\na \\| b | `c|d`\r\n", "A,B\na | b,c|d\n"),
        ("```markdown\n| A |\n| one<br>two |\n| =1+1 |\n```", "A\n\"one\ntwo\"\n'=1+1\n"),
        (r"| A | B |\n|-|-|\n| **1** | <b>2</b> |", "A,B\n1,<b>2</b>\n"),
    ] {
        let (file, _) = create(&bench, "t.csv", content).await;
        assert_eq!(std::fs::read_to_string(file).unwrap().trim_start_matches('\u{feff}'), csv, "{content}");
    }
    bench.close().await;
}

#[tokio::test]
async fn markup_stays_text_and_nothing_is_fetched() {
    let (bench, site) = (Bench::open().await, Site::start().await);
    let image = site.url("pixel.png");
    let content = format!(
        "# A </style> \"title\"\n\n<img src=\"{image}\">\n\n![Logo]({image}) [run](javascript:alert(1)) \
         [open](file:///notes.txt) bell\u{7}&#8;s\n\n| <i>Name</i> |\n|-|\n| </w:t> & \u{b}\u{ffff}more |"
    );
    let mut files = Vec::new();
    for path in ["a.pdf", "b.docx", "c.pptx", "d.xlsx", "e.html"] {
        let (file, said) = create(&bench, path, &content).await;
        has(&said, &["not fetched"]);
        files.push(file);
    }
    for pdf in convert(&files[1..4], "pdf").await.iter().chain(&files[..1]) {
        has(&pdf_pages(pdf).await.concat(), &["<img src=", "bells", "<i>Name</i>", "</w:t> & more"]);
    }
    let html = std::fs::read_to_string(&files[4]).unwrap();
    assert_eq!((html.matches("</style>").count(), html.matches("<img").count()), (1, 0));
    for links in [html, part(&files[1], "word/_rels/document.xml.rels")] {
        assert!(links.contains(&image) && !links.contains("javascript:") && !links.contains("file:"));
    }
    assert_eq!(site.received(), [""; 0]);
    bench.close().await;
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_keeps_the_earlier_file() {
    let bench = Bench::open().await;
    bench.put("broken.png", "not an image");
    bench.put("long.csv", "A,B\n".repeat(10_002));
    bench.put("a.docx", "earlier");
    for (path, content, cause) in [
        ("a.docx", " \n", "is empty"),
        ("a.doc", "Text", "must end in .pdf"),
        ("a.xlsx", "a,b\n1,2", "has no table"),
        ("a.docx", "![](missing.png)", "no file at missing.png"),
        ("a.docx", "![](../other.png)", "outside"),
        ("a.docx", "![](broken.png)", "damaged"),
        ("a.docx", "![](long.csv)", "limit for .docx is 10000"),
        ("a.docx", "```chart\ntype: bar\n```", "has no table"),
        ("a.docx", "```chart\ny: Cost\n| A | B |\n| x | 1 |\n```", "It has: A, B"),
        ("a.docx", "```chart\n| A | B |\n| x | y |\n```", "plain numbers"),
        ("a.docx", &">".repeat(500), "nested"),
        ("a.xlsx", "| A |\n| =SUM(A1 |", "incomplete"),
        ("a.xlsx", "| A |\n| =WEBSERVICE(B1) |", "outside the workbook"),
    ] {
        has(
            &bench.refused("create_document", json!({"path": path, "content": content, "formulas": ["A"]})).await,
            &[cause],
        );
    }
    assert_eq!(std::fs::read_to_string(bench.folder.join("a.docx")).unwrap(), "earlier");
    bench.close().await;
}
