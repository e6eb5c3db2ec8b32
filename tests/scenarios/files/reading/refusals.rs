//! Files that cannot be read get a message that names the cause, and the next call works.

use serde_json::json;

use super::{office_file, says, zipped};
use crate::harness::Bench;

/// The start of an Office 97 container that lists one stream.
fn container(stream: &str) -> Vec<u8> {
    let mut bytes = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec();
    bytes.resize(640, 0);
    bytes.extend(stream.encode_utf16().flat_map(u16::to_le_bytes));
    bytes.resize(1024, 0);
    bytes
}

fn document(body: &str) -> Vec<u8> {
    office_file(&[("word/document.xml", &format!("<document><body>{body}</body></document>"))])
}

#[tokio::test]
async fn each_is_refused_by_its_cause() {
    let good = document("<p><r><t>Still here</t></r></p>");
    let names: Vec<_> = (0..10_001).map(|part| format!("{part}/")).collect();
    let repeated = "<table:table><table:table-row table:number-rows-repeated='1000000'>\
        <table:table-cell table:number-columns-repeated='16000'>WORDS</table:table-cell></table:table-row></table:table>";
    let repeated = repeated.replace("WORDS", &"long".repeat(5_000));
    let cases: [(&str, Vec<u8>, &str); 16] = [
        ("cut.docx", good[..good.len() / 2].into(), "damaged"),
        ("empty.xlsx", Vec::new(), "is empty"),
        ("noise.pdf", vec![0; 99], "named .pdf"),
        ("cut.pdf", b"%PDF-1.7\n1 0 obj\n<<".into(), "damaged"),
        ("locked.xlsx", container("EncryptedPackage"), "password"),
        ("old.doc", container("WordDocument"), "saved as DOCX"),
        ("old.pptx", container("PowerPoint Document"), "saved as PPTX"),
        ("broken.xls", container("Workbook"), "saved as XLSX"),
        ("archive.zip", zipped(&[("a.txt", "a")]), "zip archive"),
        ("program", b"\x7fELF\0\0\0".into(), "binary data"),
        ("tangled.docx", document("<p></r>"), "damaged"),
        ("deep.docx", document(&"<sdt>".repeat(100_000)), "levels deep"),
        ("deep.html", "<div>".repeat(100_000).into(), "levels deep"),
        ("many.pptx", zipped(&Vec::from_iter(names.iter().map(|name| (name.as_str(), "")))), "10001 parts"),
        ("endless.docx", document(&" ".repeat(31_000_000)), "expands"),
        (
            "endless.ods",
            zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &repeated)]),
            "expands",
        ),
    ];
    let bench = Bench::open().await;
    for (name, bytes, cause) in &cases {
        bench.put(name, bytes);
        says(&format!("{name}: {}", bench.refused("read_file", json!({"path": name})).await), &[cause]);
    }
    says(&errand_files::read::package(&cases[11].1).err().unwrap().to_string(), &["levels deep"]);
    std::fs::File::create(bench.folder.join("huge.csv")).unwrap().set_len(200_100_000).unwrap();
    says(&bench.refused("read_file", json!({"path": "huge.csv"})).await, &["the limit is 200 MB"]);

    bench.put("good.docx", good);
    bench.put("nested.html", format!("{}Still here", "<blockquote>".repeat(250)));
    for path in ["good.docx", "nested.html"] {
        says(&bench.done("read_file", json!({"path": path})).await, &["Still here"]);
    }
    bench.close().await;
}
