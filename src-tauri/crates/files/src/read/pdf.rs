//! The text of a PDF, as Markdown with a heading for each page.

use crate::Error;

pub fn pdf_text(bytes: &[u8]) -> Result<String, Error> {
    // The library panics on much that it does not understand.
    let pages = std::panic::catch_unwind(|| pdf_extract::extract_text_from_mem_by_pages(bytes))
        .map_err(|_| unreadable("it is damaged or uses an unusual encoding"))?
        .map_err(|error| unreadable(&format!("it is damaged or encrypted ({error})")))?;
    if pages.iter().all(|page| page.trim().is_empty()) {
        return Err(unreadable("it holds no text, so it may be a scan"));
    }
    let pages = pages.iter().zip(1..).map(|(text, number)| {
        let lines: Vec<_> =
            text.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        format!("## Page {number}\n\n{}", lines.join("\n"))
    });
    Ok(pages.collect::<Vec<_>>().join("\n\n"))
}

fn unreadable(reason: &str) -> Error {
    Error::Refused(format!("The PDF cannot be read: {reason}."))
}

pub fn pdf(bytes: &[u8]) -> Result<lopdf::Document, Error> {
    let document = super::contained(|| lopdf::Document::load_mem(bytes).map_err(super::package::damaged))?;
    if document.is_encrypted() {
        return Err(super::kind::Ole::Encrypted.refusal());
    }
    Ok(document)
}
