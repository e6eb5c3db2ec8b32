//! The zip of XML parts, and the relationships between them, that a DOCX or PPTX file is.

use std::collections::HashMap;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::picture::Picture;
use super::text::escape;
use crate::Error;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
pub(super) const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub(super) const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const OFFICE_TYPE: &str = "application/vnd.openxmlformats-officedocument";

/// Points in the unit of drawings.
pub(super) fn emu(points: f64) -> i64 {
    (points * 12_700.0).round() as i64
}

/// What one part refers to.
#[derive(Default)]
pub(super) struct Links {
    xml: String,
    ids: HashMap<String, usize>,
}

impl Links {
    /// Returns the id by which the part names `target`.
    pub(super) fn add(&mut self, kind: &str, target: &str) -> String {
        let next = self.ids.len() + 1;
        let id = *self.ids.entry(target.to_owned()).or_insert(next);
        if id == next {
            let mode = if kind == "hyperlink" { " TargetMode=\"External\"" } else { "" };
            let family =
                if kind.starts_with("metadata/") { &format!("{PACKAGE}/relationships") } else { RELATIONSHIPS };
            self.xml +=
                &format!("<Relationship Id=\"rId{id}\" Type=\"{family}/{kind}\" Target=\"{}\"{mode}/>", escape(target));
        }
        format!("rId{id}")
    }

    pub(super) fn to(kind: &str, target: &str) -> Self {
        let mut links = Self::default();
        links.add(kind, target);
        links
    }
}

#[derive(Default)]
pub(super) struct Package {
    parts: Vec<(String, Vec<u8>)>,
    types: String,
}

impl Package {
    /// `kind` is the end of the part's content type, such as `wordprocessingml.styles`.
    pub(super) fn xml(&mut self, name: &str, kind: &str, xml: &str, links: Links) {
        self.typed(name, &format!("{OFFICE_TYPE}.{kind}+xml"), format!("{DECLARATION}{xml}").into_bytes());
        let (folder, file) = name.rsplit_once('/').unwrap_or_default();
        self.links(&format!("{folder}/_rels/{file}.rels"), links);
    }

    /// Returns its path within `folder`.
    pub(super) fn picture(&mut self, folder: &str, picture: &Picture) -> String {
        let name = format!("media/image{}.{}", self.parts.len() + 1, picture.format);
        self.typed(&format!("{folder}/{name}"), &format!("image/{}", picture.format), picture.bytes.clone());
        name
    }

    pub(super) fn workbook(&mut self, name: &str, bytes: Vec<u8>) {
        self.typed(name, &format!("{OFFICE_TYPE}.spreadsheetml.sheet"), bytes);
    }

    fn typed(&mut self, name: &str, content_type: &str, bytes: Vec<u8>) {
        self.types += &format!("<Override PartName=\"/{name}\" ContentType=\"{content_type}\"/>");
        self.parts.push((name.to_owned(), bytes));
    }

    fn links(&mut self, name: &str, Links { xml, .. }: Links) {
        if !xml.is_empty() {
            let xml = format!("{DECLARATION}<Relationships xmlns=\"{PACKAGE}/relationships\">{xml}</Relationships>");
            self.parts.push((name.to_owned(), xml.into_bytes()));
        }
    }

    pub(super) fn finish(mut self, main: &str, title: &str) -> Result<Vec<u8>, Error> {
        let properties = format!(
            "{DECLARATION}<cp:coreProperties xmlns:cp=\"{PACKAGE}/metadata/core-properties\" \
             xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><dc:title>{}</dc:title></cp:coreProperties>",
            escape(title)
        );
        self.typed(
            "docProps/core.xml",
            "application/vnd.openxmlformats-package.core-properties+xml",
            properties.into(),
        );
        let mut links = Links::to("officeDocument", main);
        links.add("metadata/core-properties", "docProps/core.xml");
        self.links("_rels/.rels", links);
        let types = format!(
            "{DECLARATION}<Types xmlns=\"{PACKAGE}/content-types\"><Default Extension=\"rels\" \
             ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
             <Default Extension=\"xml\" ContentType=\"application/xml\"/>{}</Types>",
            self.types
        );
        // It is written first, for programs that tell a type by its first bytes.
        self.parts.push(("[Content_Types].xml".to_owned(), types.into_bytes()));
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in self.parts.iter().rev() {
            let packed = !name.ends_with(".xml") && !name.ends_with(".rels");
            let method = if packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            zip.start_file(name.as_str(), SimpleFileOptions::default().compression_method(method))
                .map_err(io::Error::other)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish().map_err(io::Error::other)?.into_inner())
    }
}
