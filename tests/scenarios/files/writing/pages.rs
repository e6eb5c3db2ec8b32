//! PDF, DOCX and PPTX.

use errand_tests::cli::Home;
use errand_tests::office::{convert, output, pdf_pages};
use regex::Regex;
use serde_json::json;
use tokio::process::Command;

use super::{REPORT, bench_with_photo, create, has, part};
use crate::harness::Bench;

fn wide_table() -> String {
    let row = |word: &str| (1..=12).map(|n| format!("| {word}{n} ")).collect::<String>() + "|\n";
    format!("\n## Everything\n{}{}", row("Heading"), row("Something"))
}

#[tokio::test]
async fn a_pdf_has_its_title_outline_tags_page_numbers_and_a_turned_page() {
    let bench = bench_with_photo().await;
    let content = REPORT.to_owned() + &wide_table();
    let said = bench.done("create_document", json!({"path": "a.PDF", "content": content, "locale": "en-US"})).await;
    let pdf = bench.folder.join("a.PDF");
    let pages = pdf_pages(&pdf).await;
    has(&said, &[&format!("{} pages", pages.len())]);
    has(&pages.concat(), &["Café Müller & Søn", "東京珈琲商事", "Spending and margin", "−€1,300.00", "Something12"]);
    assert!(
        pages
            .iter()
            .zip(1..)
            .all(|(page, number)| page.replace(' ', "").contains(&format!("{number}/{}", pages.len())))
    );
    let info = output(Command::new("pdfinfo").args(["-l", "9"]).arg(&pdf)).await.replace(' ', "");
    has(&info, &["Title:Supplierreview:firstquarter", "Tagged:yes", "1size:612x792", "size:792x612"]);
    let outline = output(Command::new("pdftohtml").args(["-xml", "-stdout", "-i"]).arg(&pdf)).await;
    has(&outline, &["<outline>", "Spending by month</item>"]);
    bench.close().await;
}

#[tokio::test]
async fn typesetting_needs_no_window_even_when_the_browser_is_set_to_show_one() {
    let home = Home::new();
    home.change_settings(|settings| settings.browser.visible = true);
    let bench = Bench::in_home(home).await;
    let (pdf, _) = create(&bench, "note.pdf", "Just one line.").await;
    has(&pdf_pages(&pdf).await[0], &["Just one line."]);
    bench.close().await;
}

#[tokio::test]
async fn a_word_document_has_real_structure() {
    let bench = bench_with_photo().await;
    let (docx, said) = create(&bench, "a.docx", &(REPORT.to_owned() + &wide_table())).await;
    has(&said, &["2 charts, 1 image"]);
    let read = std::fs::read_to_string(&convert(&[&docx], "fodt").await[0]).unwrap();
    let read = Regex::new(r"(?s)<office:binary-data>.*?</office:binary-data>|>\s+<").unwrap().replace_all(&read, "><");
    has(
        &read,
        &[
            "text:outline-level=\"2\">Summary</text:h>",
            "</text:p><text:list>",
            "xlink:href=\"https://example.com/prices?a=1&amp;b=2\"",
            "<svg:desc>The warehouse</svg:desc>",
            "<svg:desc>Spending and margin. Bar chart of Spending, Margin, from January to March.",
            "style:writing-mode=\"rl-tb\"",
            "style:print-orientation=\"landscape\"",
            "<text:page-number",
        ],
    );
    bench.close().await;
}

#[tokio::test]
async fn a_deck_has_layouts_notes_and_charts_and_loses_no_text_over_its_edge() {
    let bench = bench_with_photo().await;
    let bullets: String = (1..=30).map(|n| format!("- Point{n} {}\n", "and so on ".repeat(n))).collect();
    let essay: String = (1..=500).map(|n| format!("word{n} ")).collect();
    let content = format!(
        "{REPORT}\n# Appendix\n## Points\n{bullets}<!-- Go quickly. -->\n## Essay\n{essay}\n## Cell\n| A | B |\n|-|-|\n| x | {essay} |"
    );
    let (pptx, said) = create(&bench, "a.pptx", &content).await;
    let read = std::fs::read_to_string(&convert(&[&pptx], "fodp").await[0]).unwrap();
    has(&read, &["presentation:class=\"subtitle\"", "presentation:class=\"outline\"", "chart:class=\"chart:line\""]);
    let notes = Regex::new(r"(?s)<presentation:notes.*?</presentation:notes>").unwrap();
    has(
        &notes.find_iter(&read).map(|found| found.as_str()).collect::<String>(),
        &["February had a refund.", "Go quickly."],
    );
    has(&part(&pptx, "ppt/embeddings/chart1.xlsx"), &["xl/worksheets/sheet1.xml"]);

    let pdf = &convert(&[&pptx], "pdf").await[0];
    has(&said, &[&format!("{} slides", pdf_pages(pdf).await.len())]);
    // Only what lies above the slide's number is read.
    let area = ["-x", "0", "-y", "0", "-W", "960", "-H", "500"];
    let shown = output(Command::new("pdftotext").args(area).arg(pdf).arg("-")).await;
    let times = |word: String| shown.split_whitespace().filter(|shown| *shown == word).count();
    assert!((1..=500).all(|n| times(format!("word{n}")) == 2), "{shown}");
    assert!((1..=30).all(|n| times(format!("Point{n}")) == 1) && !shown.contains("refund"), "{shown}");
    bench.close().await;
}
