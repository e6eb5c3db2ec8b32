//! What a file really is. Its first bytes decide, since downloads so often have the wrong extension.

use crate::{Error, extension};

/// How the container of Office 97 starts, which newer versions still use for a file with a password.
pub(super) const OLE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
/// Text under one of these names is not what it claims to be.
const BINARY: [&str; 11] = ["pdf", "docx", "doc", "pptx", "ppt", "odt", "png", "jpg", "jpeg", "gif", "webp"];
const TABLES: [&str; 7] = ["csv", "tsv", "tab", "xls", "xlsx", "xlsm", "ods"];

pub(super) enum Kind {
    Pdf,
    Zip,
    Xls,
    Html(String),
    Delimited(String),
    Plain(String),
}

impl Kind {
    pub(super) fn of(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let extension = extension(path);
        let (binary, table) = (BINARY.contains(&extension.as_str()), TABLES.contains(&extension.as_str()));
        if bytes.starts_with(b"%PDF-") || extension == "pdf" && bytes.windows(5).take(1024).any(|at| at == b"%PDF-") {
            return Ok(Self::Pdf);
        } else if bytes.starts_with(b"PK\x03\x04") {
            return Ok(Self::Zip);
        } else if bytes.starts_with(OLE) {
            return match Ole::of(bytes) {
                Ole::Workbook => Ok(Self::Xls),
                other => Err(other.refusal()),
            };
        }
        let misnamed = || {
            let cause = if bytes.is_empty() { "is empty" } else { "is damaged, or is of another kind" };
            Error::Refused(format!("The file is named .{extension}, but it {cause}. Get a new copy of it."))
        };
        let packed = binary || table && !["csv", "tsv", "tab"].contains(&extension.as_str());
        let text = super::decode(bytes).map_err(|error| if packed { misnamed() } else { error })?;
        let start = text.trim_start().chars().take(2000).collect::<String>().to_lowercase();
        let is_page =
            start.starts_with('<') && ["<html", "<!doctype html", "<table"].iter().any(|tag| start.contains(tag));
        Ok(match extension.as_str() {
            "html" | "htm" | "xhtml" => Self::Html(text),
            _ if is_page && (binary || table || extension.is_empty()) => Self::Html(text),
            _ if binary || packed && (start.is_empty() || start.starts_with('<')) => return Err(misnamed()),
            _ if table => Self::Delimited(text),
            _ => Self::Plain(text),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Ole {
    Encrypted,
    Document,
    Presentation,
    Workbook,
    Other,
}

impl Ole {
    /// By the names in its directory, whose entries start at multiples of 128 bytes.
    pub(super) fn of(bytes: &[u8]) -> Self {
        let streams = [
            ("EncryptedPackage\0", Self::Encrypted),
            ("WordDocument\0", Self::Document),
            ("PowerPoint Document\0", Self::Presentation),
            ("Workbook\0", Self::Workbook),
            ("Book\0", Self::Workbook),
        ];
        let listed = streams.into_iter().filter_map(|(name, kind)| {
            let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
            Some((bytes.chunks(128).position(|entry| entry.starts_with(&name))?, kind))
        });
        // What is embedded in a file is listed after its own stream.
        listed.min_by_key(|(place, _)| *place).map_or(Self::Other, |(_, kind)| kind)
    }

    pub(super) fn refusal(self) -> Error {
        let message = match self {
            Self::Encrypted => "The file is encrypted with a password. Ask for a copy that is saved without one.",
            Self::Document => "The file is in Word's old .doc format. Ask for a copy that is saved as DOCX.",
            Self::Presentation => "The file is in PowerPoint's old .ppt format. Ask for a copy that is saved as PPTX.",
            Self::Workbook => "The file is in Excel's old .xls format. Ask for a copy that is saved as XLSX.",
            Self::Other => "The file is damaged, encrypted or in an old Office format. Ask for a new copy of it.",
        };
        Error::Refused(message.to_owned())
    }
}
