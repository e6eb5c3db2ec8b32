//! Which files may be handed to the person's own programs. Any of them may have come from a site or the model.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Some desktops choose the program by a file's first bytes, so those must agree with its name.
const SIGNED: [(&[&str], &[u8]); 7] = [
    (&["pdf"], b"%PDF"),
    (&["docx", "xlsx", "pptx", "odt", "ods", "odp", "zip"], b"PK"),
    (&["png"], b"\x89PNG"),
    (&["jpg", "jpeg"], b"\xff\xd8\xff"),
    (&["gif"], b"GIF8"),
    (&["webp"], b"RIFF"),
    (&["bmp"], b"BM"),
];
const PLAIN_TEXT: [&str; 6] = ["txt", "md", "csv", "tsv", "json", "log"];
const PROGRAM_STARTS: [&[u8]; 5] = [b"#!", b"\x7fELF", b"MZ\x90", b"PK\x03", b"<"];
const PROGRAM_MARKS: [&str; 4] = ["[desktop entry]", "<html", "<script", "<svg"];
const SNIFFED_BYTES: u64 = 4096;

/// Why the file must not be opened, as the end of a sentence.
pub(crate) fn objection(file: &Path) -> Option<&'static str> {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut start = Vec::new();
    if File::open(file).and_then(|file| file.take(SNIFFED_BYTES).read_to_end(&mut start)).is_err() {
        return Some("it cannot be read");
    }
    let is_as_named = match SIGNED.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())) {
        Some((_, signature)) => start.starts_with(signature),
        None if PLAIN_TEXT.contains(&extension.as_str()) => !looks_like_a_program(&start),
        None => return Some("a file of this type could run a program or a script"),
    };
    if !is_as_named {
        return Some("its content is not what its name says");
    }
    is_executable(file).then_some("it is marked as a program")
}

fn looks_like_a_program(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start).to_lowercase();
    PROGRAM_STARTS.iter().any(|mark| start.trim_ascii_start().starts_with(mark))
        || PROGRAM_MARKS.iter().any(|mark| text.contains(mark))
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}
