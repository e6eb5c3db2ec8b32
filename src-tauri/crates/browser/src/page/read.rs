//! The main content of a page as Markdown, the bytes of a PDF, and the facts about one element.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromiumoxide::cdp::browser_protocol::io::{CloseParams, ReadParams};
use chromiumoxide::cdp::browser_protocol::network::{LoadNetworkResourceOptions, LoadNetworkResourceParams};
use futures::FutureExt;
use futures::future::BoxFuture;
use htmd::options::{BulletListMarker, Options};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::turn::{Need, Turn};
use crate::view::ChildFrame;
use crate::{Context, Error, Rect, Result};

const LARGEST_PDF: usize = 100_000_000;
const DEEPEST_FRAME: usize = 3;

pub struct Reading {
    pub title: String,
    pub url: String,
    pub content: Content,
}

pub enum Content {
    /// `whole` is false when the page was too large to read to its end.
    Markdown {
        text: String,
        whole: bool,
    },
    Pdf(Vec<u8>),
}

#[derive(Debug, Deserialize)]
pub struct Inspection {
    pub label: String,
    pub tag: String,
    pub visible: bool,
    pub enabled: bool,
    pub focused: bool,
    /// `None` for what cannot be checked.
    pub checked: Option<bool>,
    pub value: String,
    pub text: String,
    pub options: Vec<String>,
    pub attributes: Vec<(String, String)>,
    pub(crate) number: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Html {
    url: String,
    title: String,
    kind: String,
    html: String,
    frames: Vec<ChildFrame>,
    cut_short: bool,
}

impl Context {
    /// Reads the main content, or one element. With `everything`, menus and banners are kept.
    pub async fn read(&self, target: Option<&str>, everything: bool) -> Result<Reading> {
        let turn = self.turn(Need::Page).await?;
        let element = turn.element_if(target).await?;
        let frame = element.as_ref().map_or(&turn.tab, |element| &element.frame);
        let within = element.as_ref().map(|element| element.local);
        let page = turn.html(frame, json!({ "within": within, "whole": everything, "backdrop": null }), 0).await?;
        let content = if page.kind == "application/pdf" {
            Content::Pdf(turn.guard(frame, turn.options.navigation_timeout, turn.fetch(frame, &page.url)).await?)
        } else {
            let text = tokio::task::spawn_blocking(move || markdown(&page.html)).await;
            let text =
                text.map_err(std::io::Error::other).flatten().map_err(|error| Error::Script(error.to_string()))?;
            Content::Markdown { text, whole: !page.cut_short }
        };
        Ok(Reading { title: page.title, url: page.url, content })
    }

    /// An element's facts, and where it is on the screen.
    pub async fn inspect(&self, target: &str) -> Result<(Inspection, Rect)> {
        let turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        Ok((turn.call_on(&element, "inspect", &[]).await?, turn.locate(&element).await?))
    }
}

impl Turn<'_> {
    /// A frame's content, with that of the frames in it put where `read.js` marked their places.
    fn html<'a>(&'a self, frame: &'a str, request: Value, depth: usize) -> BoxFuture<'a, Result<Html>> {
        async move {
            let mut page: Html = serde_json::from_value(self.walk(frame, "readContent", &request).await?)
                .map_err(|error| Error::Script(error.to_string()))?;
            for (index, child) in page.frames.iter().enumerate() {
                let request = json!({ "within": null, "whole": request["whole"], "backdrop": child.backdrop });
                let inner = match child.id.as_ref().filter(|_| depth < DEEPEST_FRAME) {
                    Some(id) => self.html(id, request, depth + 1).await.ok(),
                    None => None,
                };
                let inner =
                    inner.map_or_else(|| "<p>(a frame that could not be read)</p>".to_owned(), |inner| inner.html);
                page.html = page.html.replacen(&format!("<p>\u{fffc}{index}\u{fffc}</p>"), &inner, 1);
            }
            Ok(page)
        }
        .boxed()
    }

    /// Loads an address as the frame would, with its cookies.
    async fn fetch(&self, frame: &str, url: &str) -> Result<Vec<u8>> {
        let session = self.frame(frame)?.session;
        let request = LoadNetworkResourceParams {
            frame_id: Some(frame.to_owned().into()),
            ..LoadNetworkResourceParams::new(url, LoadNetworkResourceOptions::new(false, true))
        };
        let failed = |reason: &str| Error::Navigation { url: url.to_owned(), reason: reason.to_owned() };
        let resource = session.send(request).await?.resource;
        let stream =
            resource.stream.filter(|_| resource.success).ok_or_else(|| failed("the site would not send it again"))?;
        let mut bytes = Vec::new();
        let mut ended = false;
        while !ended && bytes.len() <= LARGEST_PDF {
            let chunk = session.send(ReadParams::new(stream.clone())).await?;
            ended = chunk.eof;
            match chunk.base64_encoded {
                Some(true) => {
                    BASE64_STANDARD.decode_vec(chunk.data, &mut bytes).map_err(|_| failed("it arrived damaged"))?
                }
                _ => bytes.extend(chunk.data.into_bytes()),
            }
        }
        session.post(CloseParams::new(stream));
        if ended { Ok(bytes) } else { Err(failed("it is over the limit of 100 MB")) }
    }
}

fn markdown(html: &str) -> std::io::Result<String> {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let text = htmd::HtmlToMarkdown::builder().options(options).build().convert(html)?;
    // Columns are padded to line up, which is dear and of no use to a reader who is not looking at them.
    let mut fenced = false;
    let lines = text.lines().map(|line| {
        fenced ^= line.trim_start().starts_with("```");
        match line.strip_prefix("| ").filter(|_| !fenced) {
            Some(rule) if rule.chars().all(|c| "-| ".contains(c)) && rule.contains('-') => {
                format!("|{}", "---|".repeat(rule.matches('|').count()))
            }
            Some(_) => unescape_words(line).split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "),
            None if fenced => line.to_owned(),
            None => unescape_words(line),
        }
    });
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// Outside code, `snake\_case` and `\[1\]` read better, and can be quoted, as the page wrote them.
fn unescape_words(line: &str) -> String {
    let pieces = line.split('`').enumerate().map(|(index, piece)| match index % 2 {
        0 if !piece.contains(r"\](") => piece.replace(r"\_", "_").replace(r"\[", "[").replace(r"\]", "]"),
        _ => piece.to_owned(),
    });
    pieces.collect::<Vec<_>>().join("`")
}
