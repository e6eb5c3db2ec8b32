//! The text of PDFs, in every script, and those that are locked or built to run away.

use errand_files::read;
use errand_protocol::ApproveMode;
use errand_tests::cli::Home;
use errand_tests::office::convert;
use errand_tests::site::Site;
use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use serde_json::json;

use super::{says, text_of};
use crate::harness::Bench;

const LINES: [&str; 7] = [
    "Crème brûlée at the affluent office, Žluťoučký.",
    "東京の請求書 你好世界",
    "He said مرحبا بالعالم to us.",
    "हिन्दी किताब",
    "السلام عليكم، المبلغ 1,250.50 درهم (شامل الضريبة) من Errand Ltd اليوم.",
    "مُحَمَّد لا يعمل",
    "שלום עולם 2024",
];

fn page() -> String {
    let lines =
        LINES.iter().enumerate().map(|(at, line)| format!("<p dir={}>{line}</p>", if at < 4 { "ltr" } else { "rtl" }));
    let table = "<table width=100%><tr><td>Tea</td><td>4.20</td></tr></table>";
    format!(
        "<!doctype html><html><meta charset=utf-8><body><h1>Scripts</h1>{}{table}</body></html>",
        lines.collect::<String>()
    )
}

#[tokio::test]
async fn what_chromium_prints_reads_in_logical_order() {
    let home = Home::new();
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let (bench, site) = (Bench::in_home(home).await, Site::start().await);
    bench.done("browser_navigate", json!({"url": site.page("scripts", &page())})).await;
    bench.done("browser_pdf_save", json!({"filename": "scripts"})).await;
    let text = bench.done("read_file", json!({"path": "outputs/scripts.pdf"})).await;
    says(&text, &LINES);
    says(&text, &["## Page 1", "Tea\t4.20"]);
    bench.close().await;
}

#[tokio::test]
async fn what_libreoffice_exports_reads_unless_it_needs_a_password() {
    let folder = tempfile::tempdir().unwrap();
    let source = [folder.path().join("scripts.html")];
    std::fs::write(&source[0], page()).unwrap();
    let export = |switch: &str, password: &str| {
        let options =
            json!({switch: {"type": "boolean", "value": "true"}, password: {"type": "string", "value": "pw"}});
        format!("pdf:writer_web_pdf_Export:{options}")
    };
    let restricted = &convert(&source, &export("RestrictPermissions", "PermissionPassword")).await[0];
    says(&String::from_utf8_lossy(&std::fs::read(restricted).unwrap()), &["/Encrypt"]);
    says(&text_of(restricted), &LINES);

    let locked = std::fs::read(&convert(&source, &export("EncryptFile", "DocumentOpenPassword")).await[0]).unwrap();
    says(&refusal(&locked), &["password"]);
}

/// One page that draws `content` with the font `/F`, and can draw the forms `/X0`, `/X1` and so on.
fn drawn(content: &str, forms: &[String], change: impl FnOnce(&mut Dictionary, &mut Dictionary)) -> Vec<u8> {
    let mut document = Document::with_version("1.5");
    let (root, mut named) = (document.new_object_id(), Dictionary::new());
    for (index, form) in forms.iter().enumerate() {
        let form = Stream::new(dictionary! {"Subtype" => "Form"}, form.clone().into_bytes());
        named.set(format!("X{index}"), document.add_object(form));
    }
    let font = dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica"};
    let resources = dictionary! {"Font" => dictionary! {"F" => font}, "XObject" => named};
    let content = document.add_object(Stream::new(Dictionary::new(), content.into()));
    let (id, mut page) =
        (document.new_object_id(), dictionary! {"Type" => "Page", "Parent" => root, "Contents" => content});
    let mut tree = dictionary! {"Type" => "Pages", "Kids" => vec![id.into()], "Count" => 1, "Resources" => resources};
    change(&mut tree, &mut page);
    document.objects.extend([(root, tree.into()), (id, page.into())]);
    let catalog = document.add_object(dictionary! {"Type" => "Catalog", "Pages" => root});
    document.trailer.set("Root", catalog);
    document.compress();
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    read::text("file.pdf", bytes).unwrap_err().to_string()
}

#[test]
fn figures_join_their_labels_and_a_form_gives_its_entries() {
    let labels = "BT /F 10 Tf 14 TL 50 700 Td [(Net) -300 (sum)] TJ (Tax) ' ET /X0 Do";
    let figures = "1 0 0 1 300 0 cm BT /F 10 Tf 0 700 Td (40.00) Tj 0 -14 Td (1.20) Tj ET /X0 Do".to_owned();
    let file = drawn(labels, &[figures], |tree, page| {
        tree.set("Count", i64::MAX);
        let field = dictionary! {"T" => Object::string_literal("City"), "V" => lopdf::text_string("Zürich")};
        page.set("Annots", vec![field.into()]);
    });
    assert_eq!(read::text("bill", &file).unwrap(), "## Page 1\n\nNet sum\t40.00\nTax\t1.20\nField City: Zürich");
}

#[test]
fn a_scan_is_named_and_what_never_ends_is_refused() {
    says(&refusal(&drawn("0 0 9 9 re f", &[], |_, _| {})), &["scan"]);
    let looped = drawn("", &[], |tree, page| tree.set("Kids", vec![page.get(b"Parent").unwrap().clone()]));
    says(&read::pdf(&looped).unwrap_err().to_string(), &["leads back into itself"]);
    let multiplying: Vec<_> = (1..15).map(|next| format!("/X{next} Do ").repeat(9)).collect();
    says(&refusal(&drawn("/X0 Do", &multiplying, |_, _| {})), &["expands"]);

    let squeeze = |bytes: &[u8]| {
        let mut stream = Stream::new(Dictionary::new(), bytes.to_vec());
        stream.compress().unwrap();
        stream.content
    };
    let by_hand = |objects: &[u8]| [b"%PDF-1.5\n", objects, b"trailer <</Root 1 0 R>>\nstartxref\n0\n%%EOF"].concat();
    let twice = squeeze(&squeeze(&vec![b' '; 31_000_000]));
    for kind in ["ObjStm", "XObject"] {
        let head = format!("1 0 obj\n<</Type/{kind}/Filter[/FlateDecode/FlateDecode]/Length {}>>stream\n", twice.len());
        says(&refusal(&by_hand(&[head.as_bytes(), &twice, b"\nendstream\nendobj\n"].concat())), &["expands"]);
    }
    let chained = (1..20_000).map(|id| format!("{id} 0 obj\n<</Length {} 0 R>>stream\n\nendstream\nendobj\n", id + 1));
    says(&refusal(&by_hand(chained.collect::<String>().as_bytes())), &["damaged"]);

    // The first object's length is said to be inside the next object, that inside the next, and so on.
    let first = "%PDF-1.5\n1 0 obj\n<</Length 2 0 R>>stream\n\nendstream\nendobj\n";
    let inside = (3..300_001_u32).flat_map(|next| [&[2], &next.to_be_bytes()[..], &[0]].concat());
    let table: Vec<u8> = [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 9, 0].into_iter().chain(inside).collect();
    let head =
        format!("{first}300000 0 obj\n<</Type/XRef/Size 300000/W[1 4 1]/Root 1 0 R/Length {}>>stream\n", table.len());
    let tail = format!("\nendstream\nendobj\nstartxref\n{}\n%%EOF", first.len());
    says(&refusal(&[head.as_bytes(), &table, tail.as_bytes()].concat()), &["damaged"]);
}
