//! The tool that reads a page or a PDF in parts.

use async_trait::async_trait;
use errand_agent::{Intent, Source, ToolOutput};
use errand_browser::{Content, Context};
use errand_files::Parts;
use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{Failure, seen};
use super::{Call, Page, look};
use crate::words::{clip, quoted};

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
        let (size, from_start) = (page.page_size, self.section.is_none() && self.target.is_none());
        let split = tokio::task::spawn_blocking(move || split(reading.content, self.section.as_deref(), size));
        let (parts, note) =
            split.await.map_err(|error| Failure::Told(format!("The page could not be read: {error}.")))??;
        let number = self.part.unwrap_or(1);
        let text = parts.show(number, &[&clip(&reading.title, 120), &clip(&reading.url, 300)], note)?;
        let name = if reading.title.is_empty() { "the page".to_owned() } else { quoted(&reading.title) };
        let place = parts.place(number).map(|place| format!(", {place}")).unwrap_or_default();
        let part = from_start.then_some((number, parts.texts.len()));
        let source = Source { address: reading.url, title: reading.title, text: parts.texts.join("\n"), part };
        Ok(ToolOutput { source: Some(source), ..seen(text, format!("Read {name}{place}")) })
    }
}

/// All the text of the current page, menus included.
pub async fn whole_text(context: &Context) -> Option<Source> {
    context.url().filter(|_| !context.was_taken())?;
    let reading = context.read(None, true).await.ok()?;
    let text = match reading.content {
        Content::Markdown { text, .. } => text,
        Content::Pdf(bytes) => {
            tokio::task::spawn_blocking(move || errand_files::read::pdf_text(&bytes)).await.ok()?.ok()?
        }
    };
    Some(Source { address: reading.url, title: reading.title, text, part: None })
}

/// The parts from a section on, and what to say if they are not all that there is to read.
fn split(content: Content, section: Option<&str>, size: usize) -> Result<(Parts, Option<&'static str>), Failure> {
    let (text, whole) = match content {
        Content::Markdown { text, whole } => (text, whole),
        Content::Pdf(bytes) => (errand_files::read::pdf_text(&bytes)?, true),
    };
    let cut = (!whole).then_some("(the page is too large to read to its end: browser_find reaches the rest)");
    let empty = text.trim().is_empty().then_some("(no main text: try `all`, or browser_snapshot)");
    Ok((Parts::for_model(&text, true, section, size)?, cut.or(empty)))
}
