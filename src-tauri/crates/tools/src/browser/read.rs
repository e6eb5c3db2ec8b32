//! The tool that reads a page or a PDF in parts.

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::Content;
use errand_files::{Heading, Parts};
use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{Failure, seen};
use super::{Call, Page, look};
use crate::words::{clip, count, quoted};

const PART_SIZE: usize = 9000;
const OUTLINE_SIZE: usize = 2000;

/// Read the main text of the page or PDF as Markdown, in parts. `section` starts at a heading or term; `all` keeps menus.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Read {
    part: Option<usize>,
    section: Option<String>,
    target: Option<String>,
    #[serde(default)]
    all: bool,
}

#[async_trait]
impl Call for Read {
    const NAME: &'static str = "browser_read";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Reading the page")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let reading = page.context.read(self.target.as_deref(), self.all).await?;
        let section = self.section.clone().filter(|section| !section.trim().is_empty());
        let split = tokio::task::spawn_blocking(move || split(reading.content, section.as_deref()));
        let (parts, whole) =
            split.await.map_err(|error| Failure::Told(format!("The page could not be read: {error}.")))??;
        let (number, total) = (self.part.unwrap_or(1), parts.texts.len());
        let text = number.checked_sub(1).and_then(|index| parts.texts.get(index));
        let text =
            text.ok_or_else(|| Failure::Told(format!("There is only {}, counted from 1.", count(total, "part"))))?;

        let from = self.section.as_ref().map(|section| format!(" from {}", quoted(section))).unwrap_or_default();
        let place = if total > 1 { format!("part {number} of {total}{from}") } else { from.trim().to_owned() };
        let header = [clip(&reading.title, 120), clip(&reading.url, 300), place.clone()];
        let mut blocks = vec![header.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" · ")];
        if total > 1 && number == 1 && self.section.is_none() && !parts.outline.is_empty() {
            blocks.push(outline(&parts.outline));
        }
        if !whole {
            blocks.push("(the page is too large to read to its end: browser_find reaches the rest)".to_owned());
        }
        blocks.push(if text.is_empty() { "(no main text: try `all`, or browser_snapshot)" } else { text }.to_owned());
        if number < total {
            let same = if self.section.is_some() { " with the same section" } else { "" };
            blocks.push(format!("(continues in part {}{same})", number + 1));
        }
        let name = if reading.title.is_empty() { "the page".to_owned() } else { quoted(&reading.title) };
        let summary = if place.is_empty() { format!("Read {name}") } else { format!("Read {name}, {place}") };
        Ok(seen(blocks.join("\n\n"), summary))
    }
}

/// The parts from a section on, and whether the content was read to its end.
fn split(content: Content, section: Option<&str>) -> Result<(Parts, bool), Failure> {
    let (text, whole) = match content {
        Content::Markdown { text, whole } => (text, whole),
        Content::Pdf(bytes) => (errand_files::read::pdf_text(&bytes)?, true),
    };
    let start = section.map_or(Some(0), |section| errand_files::section_start(&text, section)).ok_or_else(|| {
        let headings = outline(&Parts::new(&text, PART_SIZE).outline);
        Failure::Told(format!("No heading or line has those words.\n{headings}"))
    })?;
    Ok((Parts::new(&text[start..], PART_SIZE), whole))
}

/// The headings of each part, down to the deepest level that fits.
fn outline(headings: &[Heading]) -> String {
    let down_to = |level: usize| {
        let kept: Vec<_> = headings.iter().filter(|heading| heading.level <= level).collect();
        let parts = kept.chunk_by(|a, b| a.part == b.part).map(|part| {
            let titles: Vec<_> = part.iter().map(|heading| clip(&heading.title, 60)).collect();
            format!("\n{}: {}", part[0].part + 1, titles.join("; "))
        });
        (parts.collect::<String>(), kept.len() < headings.len())
    };
    let shallowest = headings.iter().map(|heading| heading.level).min().unwrap_or(1);
    let fitting = (shallowest + 1..=6).rev().map(down_to).find(|(text, _)| text.len() <= OUTLINE_SIZE);
    let (text, pruned) = fitting.unwrap_or_else(|| (down_to(shallowest + 1).0, true));
    let rest = if pruned { "\n(`section` also finds the headings left out here)" } else { "" };
    format!("Outline, by part:{}{rest}", clip(&text, OUTLINE_SIZE))
}
