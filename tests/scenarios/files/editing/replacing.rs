//! `replace_text`, on documents and presentations that LibreOffice wrote and reads back.

use errand_tests::office::{convert, pdf_pages};
use serde_json::{Value, json};

use super::{assert_has, deck, differing, patch, stored, unzip, written, xml, zipped};
use crate::harness::Bench;

const CLIENT: &str = "Müller & <Söhne> $1";
/// A word cut up by the spelling check, a bookmark and tracked changes, then a control bound to the document's title.
const AS_WORD_SPLITS: &str = r#"<w:body><w:p><w:r><w:t xml:space="preserve">Signed by {</w:t></w:r>
<w:proofErr w:type="spellStart"/><w:r><w:rPr><w:i/></w:rPr><w:lastRenderedPageBreak/><w:t>{cl</w:t></w:r>
<w:bookmarkStart w:id="90" w:name="_GoBack"/><w:bookmarkEnd w:id="90"/><w:r><w:t/></w:r>
<w:del w:id="91" w:author="A"><w:r><w:delText>xx</w:delText></w:r></w:del>
<w:ins w:id="92" w:author="A"><w:r><w:t>ie</w:t></w:r></w:ins><w:r><w:t>nt}} today</w:t></w:r></w:p>
<w:sdt><w:sdtPr><w:showingPlcHdr/><w:dataBinding w:xpath="/title" w:storeItemID="{0}"/></w:sdtPr>
<w:sdtContent><w:p><w:r><w:t>Title for {{client}}</w:t></w:r></w:p></w:sdtContent></w:sdt>"#;

fn call(path: &str, pairs: &[(&str, &str)]) -> Value {
    json!({"path": path, "replacements": Vec::from_iter(pairs.iter().map(|(old, new)| json!({"old": old, "new": new})))})
}

#[tokio::test]
async fn text_is_replaced_wherever_it_stands_and_nothing_else_changes() {
    let bench = Bench::open().await;
    let mut letter = unzip(&written("text", include_str!("sources/letter.xml"), "docx").await);
    patch(&mut letter, "word/document.xml", "<w:body>", AS_WORD_SPLITS);
    bench.put("letter.docx", zipped(&letter));
    bench.put("deck.pptx", deck().await);

    let (client, address) = (("{{client}}", CLIENT), ("{{address}}", "1 Rue Haute\r\nParis"));
    let others =
        [("cat", "dog"), ("dog", "cat"), ("catalogue", "list"), ("buyer's cafe\u{301}", "shop"), ("請求書", "見積書")];
    let pairs =
        [&[client, address, ("مرحبا", "شكرا"), ("Old\ttabbed\nlines", "One"), ("Absent", "")], &others[..]].concat();
    let said = bench.done("replace_text", call("letter.docx", &pairs)).await;
    assert_has(&said, &["Changed 16 places", "“{{client}}” ×8", "Not found: “Absent”."]);
    let mut to_copy = call("deck.pptx", &[client, address]);
    to_copy["output"] = json!("offer");
    assert_has(&bench.done("replace_text", to_copy).await, &["Changed 4 places in offer.pptx"]);
    assert_eq!(stored(&bench, "deck.pptx"), deck().await);

    let changed = unzip(&stored(&bench, "letter.docx"));
    assert_eq!(
        differing(&letter, &changed),
        ["word/document.xml", "word/footer1.xml", "word/footnotes.xml", "word/header1.xml"]
    );
    let body = xml(&changed, "word/document.xml");
    assert_has(
        body,
        &[r#"<w:b/></w:rPr><w:t xml:space="preserve">Müller &amp;"#, "<w:sdtPr></w:sdtPr>", "_GoBack", "شكرا"],
    );
    assert!(!body.contains("{{"), "{body}");
    let (before, after) = (unzip(deck().await), unzip(&stored(&bench, "offer.pptx")));
    assert_eq!(
        differing(&before, &after),
        ["ppt/notesSlides/notesSlide1.xml", "ppt/slides/slide1.xml", "ppt/slides/slide2.xml"]
    );
    assert_has(xml(&after, "ppt/notesSlides/notesSlide1.xml"), &["Thank Müller"]);

    let pdfs = convert(&["letter.docx", "offer.pptx"].map(|name| bench.folder.join(name)), "pdf").await;
    let mut shown = String::new();
    for pdf in pdfs {
        for line in pdf_pages(&pdf).await.concat().lines().filter(|line| !line.trim().is_empty()) {
            shown += &(Vec::from_iter(line.split_whitespace()).join(" ") + "\n");
        }
    }
    for lead in [
        "Header of",
        "Footer of",
        "Dear",
        "Note on",
        "Cell of",
        "Box of",
        "Signed by",
        "Title for",
        "Offer for",
        "Prices of",
    ] {
        assert_has(&shown, &[&format!("{lead} {CLIENT}")]);
    }
    assert_has(&shown, &["The dog chased the cat in the list.", "The shop:", "見積書", "One end"]);
    assert_eq!(shown.matches("1 Rue Haute\nParis\n").count(), 2, "{shown}");
    bench.close().await;
}

#[tokio::test]
async fn a_replacement_that_cannot_be_made_leaves_the_file_as_it_was() {
    let (bench, deck) = (Bench::open().await, deck().await);
    bench.put("deck.pptx", deck);
    bench.put("cut.pptx", &deck[..deck.len() / 2]);
    let mut converting = call("deck.pptx", &[("Tea", "Chai")]);
    converting["output"] = json!("deck.pdf");
    for (arguments, cause) in [
        (call("deck.pptx", &[("tea", "Chai")]), "Not found: “tea”"),
        (call("deck.pptx", &[("Tea", "Chai"), ("", "x")]), "from 1 to 5000 characters"),
        (call("deck.pptx", &[("Tea", "Chai"), ("Tea", "Mate")]), "given twice"),
        (call("deck.pptx", &[("Tea", "\u{1}")]), "control character"),
        (call("deck.pptx", &[]), "from 1 to 200"),
        (call("cut.pptx", &[("Tea", "Chai")]), "damaged"),
        (converting, "ends in .pptx"),
    ] {
        assert_has(&bench.refused("replace_text", arguments).await, &[cause]);
    }
    let cells = json!({"path": "deck.pptx", "cells": [{"cell": "A1", "value": 1}]});
    assert_has(&bench.refused("set_cells", cells).await, &["use replace_text"]);
    assert_eq!(stored(&bench, "deck.pptx"), deck);
    bench.close().await;
}
