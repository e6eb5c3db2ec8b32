//! `merge_pdfs` and `split_pdf`, with the results read by Poppler and qpdf.

use errand_tests::office::{output, pdf_pages};
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::sync::OnceCell;

use super::{assert_has, stored, written};
use crate::harness::Bench;

/// Two pages that inherit their size, turn and font. Each has a field of one form, and the first links by name to the second.
const FORM: &str = "%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/Names<</Dests<</Names[(far)[4 0 R/Fit]]>>>>/AcroForm<</Fields[7 0 R]>>>> endobj
2 0 obj <</Type/Pages/Count 2/Kids[3 0 R 4 0 R]/MediaBox[0 0 300 200]/Rotate 90
/Resources<</Font<</F#201<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 5 0 R/Annots[8 0 R<</Subtype/Link/Rect[0 0 9 9]/A<</S/GoTo/D(far)>>>>]>> endobj
4 0 obj <</Type/Page/Parent 2 0 R/Contents 6 0 R/Annots[9 0 R]>> endobj
5 0 obj <</Length 37>> stream
BT /F#201 9 Tf 20 90 Td (Front) Tj ET
endstream endobj
6 0 obj <</Length 37>> stream
BT /F#201 9 Tf 20 90 Td (Verso) Tj ET
endstream endobj
7 0 obj <</T(person)/Kids[8 0 R 9 0 R]>> endobj
8 0 obj <</Subtype/Widget/FT/Tx/T(town)/V(Lyon)/Parent 7 0 R/P 3 0 R/Rect[20 20 90 40]>> endobj
9 0 obj <</Subtype/Widget/FT/Tx/T(salary)/V(Private)/Parent 7 0 R/P 4 0 R/Rect[20 20 90 40]>> endobj
";

async fn with_pdfs() -> Bench {
    static REPORT: OnceCell<Vec<u8>> = OnceCell::const_new();
    let bench = Bench::open().await;
    bench.put("Résumé.pdf", REPORT.get_or_init(|| written("text", include_str!("sources/report.xml"), "pdf")).await);
    let starts = (1..=9).map(|id| format!("{:010} 00000 n \n", FORM.find(&format!("\n{id} 0 obj")).unwrap() + 1));
    let table = format!("xref\n0 10\n0000000000 65535 f \n{}", String::from_iter(starts));
    bench.put("form.pdf", format!("{FORM}{table}trailer <</Root 1 0 R/Size 10>>\nstartxref\n{}\n%%EOF", FORM.len()));
    bench
}

async fn run(bench: &Bench, program: &str, arguments: &[&str]) -> String {
    output(Command::new(program).args(arguments).current_dir(&bench.folder)).await
}

/// The first word of each page, of a file in which qpdf finds no fault.
async fn headings(bench: &Bench, path: &str) -> String {
    run(bench, "qpdf", &["--check", path]).await;
    let pages = pdf_pages(&bench.folder.join(path)).await;
    let known = ["Größe", "請求書", "Third", "Fourth", "Front", "Verso"];
    Vec::from_iter(pages.iter().map(|page| *known.iter().find(|word| page.contains(**word)).unwrap())).join(" ")
}

async fn structure(bench: &Bench, path: &str) -> Value {
    serde_json::from_str(&run(bench, "qpdf", &["--json=2", path]).await).unwrap()
}

fn bookmarks(items: &Value) -> String {
    let item = |item: &Value| {
        format!("{}@{}{}", item["title"].as_str().unwrap(), item["destpageposfrom1"], bookmarks(&item["kids"]))
    };
    let items = Vec::from_iter(items.as_array().unwrap().iter().map(item));
    if items.is_empty() { String::new() } else { format!("({})", items.join(" ")) }
}

/// The pages that links lead to, in order.
fn link_targets(pdf: &Value) -> Vec<usize> {
    let objects = &pdf["qpdf"][1];
    let resolve =
        |value: &Value| value.as_str().map_or(value.clone(), |id| objects[format!("obj:{id}")]["value"].clone());
    let pages = Vec::from_iter(pdf["pages"].as_array().unwrap().iter().map(|page| &page["object"]));
    let links = pages.iter().flat_map(|page| resolve(page)["/Annots"].as_array().cloned().unwrap_or_default());
    let places =
        links.map(|link| resolve(&link)).filter_map(|link| link.get("/Dest").or(link["/A"].get("/D")).cloned());
    places.map(|place| pages.iter().position(|page| **page == place[0]).unwrap() + 1).collect()
}

#[tokio::test]
async fn a_merge_keeps_pages_links_bookmarks_and_forms() {
    let bench = with_pdfs().await;
    let said =
        bench.done("merge_pdfs", json!({"paths": ["form.pdf", "Résumé.pdf", "form.pdf"], "output": "all"})).await;
    assert_has(&said, &["all.pdf (8 pages"]);
    assert_eq!(headings(&bench, "all.pdf").await, "Front Verso Größe 請求書 Third Fourth Front Verso");
    assert_eq!(pdf_pages(&bench.folder.join("all.pdf")).await[2..6], pdf_pages(&bench.folder.join("Résumé.pdf")).await);
    assert_has(&run(&bench, "pdfinfo", &["-f", "8", "-l", "8", "all.pdf"]).await, &["300 x 200", "rot:   90"]);
    assert_has(&run(&bench, "pdfinfo", &["-url", "all.pdf"]).await, &["https://example.com/terms"]);
    let pdf = structure(&bench, "all.pdf").await;
    assert_eq!(bookmarks(&pdf["outlines"]), "(form@1 Résumé@3(Größe@3 請求書@4(Third@5) Fourth@6) form@7)");
    assert_eq!(link_targets(&pdf), [2, 5, 8]);
    let fields = Vec::from_iter(pdf["acroform"]["fields"].as_array().unwrap().iter().map(|field| &field["fullname"]));
    assert_eq!(fields, ["person.town", "person.salary", "person 8.town", "person 8.salary"]);
    bench.close().await;
}

#[tokio::test]
async fn a_split_takes_the_pages_asked_for_and_nothing_of_the_others() {
    let bench = with_pdfs().await;
    bench.done("split_pdf", json!({"path": "Résumé.pdf", "pages": "Pages 3 – last; 1, 3", "output": "some.pdf"})).await;
    assert_eq!(headings(&bench, "some.pdf").await, "Third Fourth Größe");
    let pdf = structure(&bench, "some.pdf").await;
    assert_eq!(bookmarks(&pdf["outlines"]), "(Größe@3 請求書@1(Third@1) Fourth@2)");
    assert_eq!(link_targets(&pdf), [1]);
    assert!(!pdf.to_string().contains(r#""/Subtype":"/Image""#));

    bench.done("split_pdf", json!({"path": "Résumé.pdf", "pages": "-2 4-", "into": "file_per_range"})).await;
    assert_eq!(headings(&bench, "Résumé p1-2.pdf").await, "Größe 請求書");
    assert_eq!(headings(&bench, "Résumé p4.pdf").await, "Fourth");
    let pdf = structure(&bench, "Résumé p1-2.pdf").await;
    assert!(link_targets(&pdf).is_empty() && pdf.to_string().contains(r#""/Subtype":"/Image""#));

    assert_has(&bench.done("split_pdf", json!({"path": "form.pdf"})).await, &["form p1.pdf (1 page", "form p2.pdf"]);
    assert_eq!(headings(&bench, "form p1.pdf").await, "Front");
    let whole = String::from_utf8_lossy(&stored(&bench, "form p1.pdf")).into_owned();
    assert_has(&whole, &["Front", "Lyon", "Helvetica"]);
    assert!(!whole.contains("Verso") && !whole.contains("Private"), "{whole}");
    bench.close().await;
}

#[tokio::test]
async fn bad_ranges_and_bad_files_are_named_and_write_nothing() {
    let bench = with_pdfs().await;
    run(&bench, "qpdf", &["--encrypt", "secret", "owner", "256", "--", "Résumé.pdf", "locked.pdf"]).await;
    bench.put("cut.pdf", &stored(&bench, "Résumé.pdf")[..60]);
    let before = bench.done("list_files", json!({})).await;
    for (pages, cause) in [
        ("1, 5", "pages are 1 to 4"),
        ("0-2", "pages are 1 to 4"),
        ("3-2", "Write 2-3"),
        ("first two", "not a page or a range"),
        ("1-2-3", "not a page or a range"),
        (",", "like 1-3"),
    ] {
        let arguments = json!({"path": "Résumé.pdf", "pages": pages, "into": "file_per_page"});
        assert_has(&bench.refused("split_pdf", arguments).await, &[cause]);
    }
    for (other, cause) in [("locked.pdf", "password"), ("cut.pdf", "damaged"), ("none.pdf", "no file")] {
        let said = bench.refused("merge_pdfs", json!({"paths": ["form.pdf", other], "output": "all.pdf"})).await;
        assert_has(&said, &[other, cause]);
        assert_has(&bench.refused("split_pdf", json!({"path": other})).await, &[cause]);
    }
    assert_has(&bench.refused("merge_pdfs", json!({"paths": ["form.pdf"], "output": "all.pdf"})).await, &["from 2"]);
    assert_eq!(bench.done("list_files", json!({})).await, before);
    bench.close().await;
}
