//! Tools that look at a page: its view, a search of it, its picture and one element's facts.

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::{Found, Overlay, Picture, Point, Query, Shot};
use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{Failure, seen, spoken};
use super::{Call, PAGE, Page, look};
use crate::words::quoted;

const MOST_MATCHES: usize = 100;

/// See the screen again, or with `target` all of one element.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Snapshot {
    target: Option<String>,
}

#[async_trait]
impl Call for Snapshot {
    const NAME: &'static str = "browser_snapshot";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Looking at the page")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let outcome = page.context.snapshot(self.target.as_deref()).await?;
        page.report(None, "Looked at the page".to_owned(), outcome).await
    }
}

/// Search the whole page, on screen or not, for `text` or a `regex`. Each match gets a ref.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Find {
    text: Option<String>,
    regex: Option<String>,
    max_results: Option<usize>,
}

impl Find {
    fn query(&self) -> Result<(Query, String), Failure> {
        match (self.text.as_ref().filter(|text| !text.is_empty()), &self.regex) {
            (Some(text), _) => Ok((Query::Text(text.clone()), quoted(text))),
            (_, Some(pattern)) => Ok((Query::Pattern(pattern.clone()), quoted(pattern))),
            _ => Err(Failure::Told("Give `text` or `regex`.".to_owned())),
        }
    }
}

#[async_trait]
impl Call for Find {
    const NAME: &'static str = "browser_find";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look(format!("Searching the page for {}", self.query()?.1))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (query, words) = self.query()?;
        let most = self.max_results.unwrap_or(12).clamp(1, MOST_MATCHES);
        let Found { text, matches, more, folded, whole } = page.context.find(&query, most).await?;
        let source = page.source(&text);
        let lines = [
            if matches == 0 { "Nothing visible on the page matches.".to_owned() } else { text },
            if more > 0 {
                format!("(up to {more} more: search more exactly, or raise maxResults)")
            } else {
                String::new()
            },
            if folded > 0 {
                format!("({folded} in parts that are not displayed: open sections, tabs or menus)")
            } else {
                String::new()
            },
            if whole { String::new() } else { "(the page is too large to search to its end)".to_owned() },
        ];
        let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
        Ok(ToolOutput { source, ..seen(lines.join("\n"), format!("Searched the page for {words}")) })
    }
}

/// Scroll the page, or the area at `target`, by `screens` (1). With only a target, bring it to the top.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Scroll {
    direction: Option<Direction>,
    screens: Option<f64>,
    #[serde(alias = "ref")]
    target: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Down,
    Up,
    Left,
    Right,
}

#[async_trait]
impl Call for Scroll {
    const NAME: &'static str = "browser_scroll";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Scrolling")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let screens = self.screens.unwrap_or(1.0).abs();
        let (done, x, y) = match self.direction {
            None if self.target.is_some() && self.screens.is_none() => ("Scrolled to {}", 0.0, 0.0),
            None | Some(Direction::Down) => ("Scrolled down", 0.0, screens),
            Some(Direction::Up) => ("Scrolled up", 0.0, -screens),
            Some(Direction::Left) => ("Scrolled left", -screens, 0.0),
            Some(Direction::Right) => ("Scrolled right", screens, 0.0),
        };
        page.acted(done, page.context.scroll(self.target.as_deref(), Point { x, y }).await?).await
    }
}

/// A picture of the screen with refs drawn on it, or of one element or the full page. `filename` also saves it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Screenshot {
    target: Option<String>,
    #[serde(default)]
    full_page: bool,
    /// false leaves out the refs
    marks: Option<bool>,
    filename: Option<String>,
}

#[async_trait]
impl Call for Screenshot {
    const NAME: &'static str = "browser_take_screenshot";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Taking a screenshot")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let file = self.filename.map(|name| page.workspace.output(&name, "jpg")).transpose()?;
        // A picture that is kept is for a person, who has no use for refs.
        let overlay = if self.marks.unwrap_or(file.is_none()) { Overlay::Marks } else { Overlay::None };
        let shot = match &self.target {
            Some(target) => Shot::Element(target, overlay),
            None if self.full_page => Shot::FullPage,
            None => Shot::Screen(overlay),
        };
        let mut output = pictured(page.context.screenshot(shot).await?);
        if let Some((file, jpeg)) = file.zip(output.image.as_ref()) {
            page.workspace.write(&file, jpeg)?;
            page.note_after(|after| after.file = Some(file.clone()));
            output.text += &format!("\nSaved as {}.", page.workspace.folder().join(file).display());
        }
        Ok(output)
    }
}

pub(super) fn pictured(picture: Picture) -> ToolOutput {
    let Picture { jpeg, header, region, controls_above, controls_below, cut } = picture;
    let text = format!(
        "{header}\nThe picture is {:.0}x{:.0}, with its corner at {:.0},{:.0}{}. Controls off screen: {controls_above} above, {controls_below} below.",
        region.width(),
        region.height(),
        region.left,
        region.top,
        if cut { ", and the page goes on below it" } else { "" },
    );
    ToolOutput { image: Some(jpeg), ..seen(text, "Took a screenshot".to_owned()) }
}

/// An element's state, place, whole text or value, options and attributes.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Inspect {
    #[serde(alias = "ref")]
    target: String,
}

#[async_trait]
impl Call for Inspect {
    const NAME: &'static str = "browser_inspect";
    const GROUP: &'static str = PAGE;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        look(format!("Inspecting {}", page.name(&self.target).await?))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (facts, bounds) = page.context.inspect(&self.target).await?;
        let mut lines = vec![
            format!("{} (tag: {})", facts.label, facts.tag),
            format!("visible: {}, enabled: {}, focused: {}", facts.visible, facts.enabled, facts.focused),
            bounds.to_string(),
        ];
        lines.extend(facts.checked.map(|checked| format!("checked: {checked}")));
        let texts = [("value", facts.value), ("text", facts.text), ("options", facts.options.join(", "))];
        lines.extend(texts.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("{name}: {text:?}")));
        lines.extend(facts.attributes.iter().map(|(name, value)| format!("@{name}={value:?}")));
        Ok(seen(lines.join("\n"), format!("Inspected {}", spoken(&facts.label))))
    }
}
