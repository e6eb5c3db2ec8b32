//! A file of every type that the window previews. Those that can ask for something ask it of a listener.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use errand_tests::office::convert;

pub(super) const ORDERS: usize = 20_000;

/// It counts connections rather than requests, as a preconnect sends none.
pub(super) struct Listener {
    pub(super) url: String,
    connections: Arc<AtomicUsize>,
}

impl Listener {
    pub(super) fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let listener = Self { url: format!("http://{}", socket.local_addr().unwrap()), connections: Arc::default() };
        let connections = listener.connections.clone();
        std::thread::spawn(move || socket.incoming().for_each(|_| _ = connections.fetch_add(1, Ordering::SeqCst)));
        listener
    }

    /// How many there have been since this was last asked.
    pub(super) fn take_connections(&self) -> usize {
        self.connections.swap(0, Ordering::SeqCst)
    }
}

/// Fills a new folder, and returns it.
pub(super) async fn write(folder: PathBuf, listener: &Listener) -> PathBuf {
    std::fs::create_dir(&folder).unwrap();
    let put = |name: &str, content: &[u8]| std::fs::write(folder.join(name), content).unwrap();
    for source in Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/window/documents").read_dir().unwrap() {
        let source = source.unwrap();
        let text = std::fs::read_to_string(source.path()).unwrap().replace("LISTENER", &listener.url);
        put(source.file_name().to_str().unwrap(), text.as_bytes());
    }
    for (source, format) in
        [("report.fodt", "pdf"), ("report.fodt", "docx"), ("totals.fods", "xlsx"), ("talk.fodp", "pptx")]
    {
        convert(&[folder.join(source)], format).await;
    }

    let orders: String = (1..=ORDERS).map(|order| format!("{order};Customer {order};{order},50\r\n")).collect();
    put("orders.csv", &[b"Orders from Z\xfcrich\r\nOrder;Customer;Price\r\n", orders.as_bytes()].concat());
    put("data.json", br#"{"id":12345678901234567890123,"prices":[1.10,{}],"note":"a \"b\": {c, d}"}"#);
    put("cut.json", br#"{"prices": [1.10, "#);
    put(
        "sum.py",
        b"#!/usr/bin/env python3\n\ndef total(prices):\n    \"\"\"In cents.\"\"\"\n    return sum(prices) * 100\n",
    );
    put("long.log", (1..=100_000).map(|line| format!("Fetched page {line}\n")).collect::<String>().as_bytes());
    put("cut.docx", &std::fs::read(folder.join("report.docx")).unwrap()[..500]);
    put("disguised.pdf", b"#!/bin/sh\necho ran\n");
    put("unknown.bin", &[0, 1, 2, 3]);
    put("japanese.pdf", &pdf_without_fonts());
    folder
}

/// Its text, 東京, can be read only with a character map that the viewer brings. LibreOffice embeds every font.
fn pdf_without_fonts() -> Vec<u8> {
    let text = "BT /F 40 Tf 40 100 Td <938C8B9E> Tj ET";
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        &format!("<< /Length {} >>\nstream\n{text}\nendstream", text.len()),
        "<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [6 0 R] >>",
        "<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /FontDescriptor 7 0 R \
         /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>",
        "<< /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >>",
    ];
    let (mut pdf, mut places) = ("%PDF-1.4\n".to_owned(), "xref\n0 8\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        places += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{pdf}{places}trailer\n<< /Size 8 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", pdf.len()).into_bytes()
}
