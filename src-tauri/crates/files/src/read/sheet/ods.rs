//! The sheets of an OpenDocument spreadsheet, which stores each cell's text as it is shown.
//!
//! calamine would drop that text, and spread repeated rows over a grid of gigabytes.

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::{Budget, Cells, Sheet};
use crate::Error;
use crate::read::Package;
use crate::read::kind::Ole;
use crate::read::package::damaged;

type Xml<'a> = quick_xml::Reader<&'a [u8]>;

pub(in crate::read) fn is_ods(package: &Package) -> bool {
    package.part("mimetype").is_some_and(|kind| kind.starts_with(b"application/vnd.oasis.opendocument.spreadsheet"))
}

pub(in crate::read) fn sheets(package: &Package) -> Result<Vec<Sheet>, Error> {
    let manifest = String::from_utf8_lossy(package.part("META-INF/manifest.xml").unwrap_or_default());
    if manifest.contains("encryption-data") {
        return Err(Ole::Encrypted.refusal());
    }
    let mut xml = Xml::from_reader(package.part("content.xml").ok_or_else(|| damaged("it has no content"))?);
    xml.config_mut().expand_empty_elements = true;
    let (mut budget, mut sheets) = (Budget::default(), Vec::new());
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                let cells = table(&mut xml, Cells::new(&mut budget))?;
                sheets.push(Sheet::of_workbook(&attribute(&tag, "table:name").unwrap_or_default(), cells, false));
            }
            Event::Eof => return Ok(sheets),
            _ => {}
        }
    }
}

fn table<'a>(xml: &mut Xml, mut cells: Cells<'a>) -> Result<Cells<'a>, Error> {
    let next = |after: u32, tag: &BytesStart, repeats: &str| {
        after..after.saturating_add(attribute(tag, repeats).and_then(|times| times.parse().ok()).unwrap_or(1).max(1))
    };
    let (mut rows, mut columns) = (0..0, 0..0);
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(tag) if tag.local_name().as_ref() == "table-row" => {
                (rows, columns) = (next(rows.end, &tag, "table:number-rows-repeated"), 0..0);
            }
            Event::Start(tag) if tag.local_name().as_ref().ends_with("table-cell") => {
                columns = next(columns.end, &tag, "table:number-columns-repeated");
                let text = cell_text(xml)?;
                for row in rows.clone().take_while(|_| !text.trim().is_empty() && !columns.is_empty()) {
                    columns.clone().try_for_each(|column| cells.put(row, column, &text))?;
                }
            }
            Event::End(tag) if tag.name().as_ref() == "table:table" => return Ok(cells),
            Event::Eof => return Err(damaged("it is cut short")),
            _ => {}
        }
    }
}

fn cell_text(xml: &mut Xml) -> Result<String, Error> {
    let mut text = String::new();
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(tag) => match tag.name().as_ref() {
                "text:p" | "text:line-break" => text.push('\n'),
                "text:s" | "text:tab" => text.push(' '),
                "office:annotation" => _ = xml.read_to_end(tag.name()).map_err(damaged)?,
                _ => {}
            },
            Event::Text(piece) => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(name) => {
                text.push_str(&quick_xml::escape::unescape(&format!("&{};", name.xml10_content())).unwrap_or_default());
            }
            Event::End(tag) if tag.local_name().as_ref().ends_with("table-cell") => return Ok(text),
            Event::Eof => return Err(damaged("it is cut short")),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
