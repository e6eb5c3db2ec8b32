//! Tools that move between pages and tabs, and wait.

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

use super::report::{Failure, seen};
use super::{Call, PAGE, Page, look};
use crate::words::{clip, quoted};

const LONGEST_ADDRESS: usize = 8000;
const LONGEST_WAIT: f64 = 120.0;

/// Open a URL, or a path on the current site.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Navigate {
    url: String,
}

#[async_trait]
impl Call for Navigate {
    const NAME: &'static str = "browser_navigate";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        visit(&self.url, page)
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let url = address(&self.url, page.url())?;
        page.report(None, format!("Opened {}", place(&url)), page.context.navigate(&url).await?).await
    }
}

fn visit(written: &str, page: &Page) -> Result<Intent, Failure> {
    let url = address(written, page.url())?;
    Ok(Intent::new(Effect::Visit { url: url.clone() }, format!("Opening {}", place(&url))).showing("Address", url))
}

/// Reads an address as an address bar would, and a path as a link would.
pub(super) fn address(written: &str, current: Option<Url>) -> Result<Url, Failure> {
    let written = written.trim();
    let bad = |reason: &dyn std::fmt::Display| {
        Failure::Told(format!("{:?} is not an address: {reason}.", clip(written, 100)))
    };
    if written.len() > LONGEST_ADDRESS {
        return Err(bad(&format!("it is over {LONGEST_ADDRESS} characters long")));
    }
    if written.starts_with(['/', '#', '?', '.']) {
        let base = current.filter(Url::has_host).ok_or_else(|| bad(&"no site is open for it to be a path on"))?;
        return base.join(written).map_err(|error| bad(&error));
    }
    // In `localhost:3000`, what looks like a scheme is a host.
    let has_scheme = written.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.chars().all(|c| c.is_ascii_alphabetic() || c == '-') && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    if has_scheme {
        return Url::parse(written).map_err(|error| bad(&error));
    }
    let secure = Url::parse(&format!("https://{written}")).map_err(|error| bad(&error))?;
    let public =
        matches!(secure.host(), Some(Host::Domain(name)) if name.contains('.') && !name.ends_with(".localhost"));
    if public { Ok(secure) } else { Url::parse(&format!("http://{written}")).map_err(|error| bad(&error)) }
}

/// An address as a person would say it.
fn place(url: &Url) -> String {
    let Some(host) = url.host_str() else { return clip(url.as_str(), 60) };
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}{port}{}", host.trim_start_matches("www."), clip(url.path().trim_end_matches('/'), 50))
}

/// Go back to the previous page.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Back {}

#[async_trait]
impl Call for Back {
    const NAME: &'static str = "browser_navigate_back";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.interact("Going back")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        page.report(None, "Went back".to_owned(), page.context.back().await?).await
    }
}

/// Go forward again after going back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Forward {}

#[async_trait]
impl Call for Forward {
    const NAME: &'static str = "browser_navigate_forward";
    const GROUP: &'static str = PAGE;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.interact("Going forward")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        page.report(None, "Went forward".to_owned(), page.context.forward().await?).await
    }
}

/// Reload the page.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Reload {}

#[async_trait]
impl Call for Reload {
    const NAME: &'static str = "browser_reload";
    const GROUP: &'static str = PAGE;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        match page.context.came_from_form() {
            true => page.work().with_button("Send again", "").intent("Reloading the page, which sends its form again"),
            false => page.interact("Reloading the page"),
        }
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        page.report(None, "Reloaded the page".to_owned(), page.context.reload().await?).await
    }
}

/// List, open, select or close tabs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tabs {
    action: TabAction,
    index: Option<usize>,
    url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TabAction {
    List,
    New,
    Select,
    Close,
}

#[async_trait]
impl Call for Tabs {
    const NAME: &'static str = "browser_tabs";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        match (&self.action, &self.url) {
            (TabAction::List, _) => look("Listing the tabs"),
            (TabAction::New, Some(url)) => visit(url, page),
            (TabAction::New, None) => look("Opening a tab"),
            (TabAction::Select, _) => look("Switching tabs"),
            (TabAction::Close, _) => page.interact("Closing a tab"),
        }
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (summary, outcome) = match self.action {
            TabAction::List => return Ok(seen(list_tabs(page), "Listed the tabs".to_owned())),
            TabAction::New => {
                let url = self.url.map(|url| address(&url, page.url())).transpose()?;
                let summary =
                    url.as_ref().map_or("Opened a tab".to_owned(), |url| format!("Opened {} in a new tab", place(url)));
                (summary, page.context.open_tab(url.as_ref()).await?)
            }
            TabAction::Select => {
                let index =
                    self.index.ok_or_else(|| Failure::Told(format!("Give the tab's index.\n{}", list_tabs(page))))?;
                ("Switched tabs".to_owned(), page.context.select_tab(index).await?)
            }
            TabAction::Close => ("Closed a tab".to_owned(), page.context.close_tab(self.index).await?),
        };
        let current = page.context.status().borrow().tabs.iter().position(|tab| tab.current);
        let lead = current.filter(|_| outcome.notices.is_empty()).map(|index| format!("This is tab {index}."));
        page.report(lead, summary, outcome).await
    }
}

fn list_tabs(page: &Page) -> String {
    let tabs = page.context.status().borrow().tabs.clone();
    let lines = tabs.iter().enumerate().map(|(index, tab)| {
        format!(
            "{index}: {} · {}{}",
            clip(&tab.title, 80),
            clip(&tab.url, 200),
            if tab.current { " (current)" } else { "" }
        )
    });
    if tabs.is_empty() { "No tab is open.".to_owned() } else { lines.collect::<Vec<_>>().join("\n") }
}

/// Close the browser and its tabs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Close {}

#[async_trait]
impl Call for Close {
    const NAME: &'static str = "browser_close";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.interact("Closing the browser")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        page.accounts.close_browser().await;
        let (text, summary) = ("The browser is closed.".to_owned(), "Closed the browser".to_owned());
        Ok(ToolOutput { text, summary, page_changed: true, ..ToolOutput::default() })
    }
}

/// Wait for text to appear or go, or for `time` seconds.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct WaitFor {
    text: Option<String>,
    text_gone: Option<String>,
    time: Option<f64>,
}

impl WaitFor {
    fn condition(&self) -> Result<(errand_browser::WaitFor, String), Failure> {
        use errand_browser::WaitFor::{Text, TextGone, Time};
        if self.time.is_some_and(|time| !(0.0..=LONGEST_WAIT).contains(&time)) {
            return Err(Failure::Told(format!("`time` is in seconds, from 0 to {LONGEST_WAIT}.")));
        }
        let time = self.time.map(Duration::from_secs_f64);
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        match (given(&self.text), given(&self.text_gone), time) {
            (Some(text), ..) => Ok((Text(text.clone(), time), format!("for {}", quoted(&text)))),
            (_, Some(text), _) => Ok((TextGone(text.clone(), time), format!("for {} to go", quoted(&text)))),
            (.., Some(time)) => Ok((Time(time), format!("{} s", time.as_secs_f64()))),
            _ => Err(Failure::Told("Give `text`, `textGone` or `time`.".to_owned())),
        }
    }
}

#[async_trait]
impl Call for WaitFor {
    const NAME: &'static str = "browser_wait_for";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look(format!("Waiting {}", self.condition()?.1))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (condition, words) = self.condition()?;
        let outcome = page.context.wait_for(&condition).await?;
        page.noted(format!("Waited {words}."), format!("Waited {words}"), outcome).await
    }
}

/// Resize the screen, in pixels.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Resize {
    width: u32,
    height: u32,
}

#[async_trait]
impl Call for Resize {
    const NAME: &'static str = "browser_resize";
    const GROUP: &'static str = PAGE;

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Resizing the browser")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let done = format!("Resized the browser to {} by {}", self.width, self.height);
        page.acted(&done, page.context.resize(self.width, self.height).await?).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let current = Url::parse("https://shop.example/orders/7").ok();
        let cases = [
            (" shop.example/a?b=c:d ", "https://shop.example/a?b=c:d"),
            ("localhost:3000/x", "http://localhost:3000/x"),
            ("127.0.0.1:8080", "http://127.0.0.1:8080/"),
            ("/help#top", "https://shop.example/help#top"),
            ("HTTP://Shop.example", "http://shop.example/"),
            ("file:///etc/hosts", "file:///etc/hosts"),
        ];
        for (written, expected) in cases {
            assert_eq!(address(written, current.clone()).ok().as_ref().map(Url::as_str), Some(expected));
        }
        assert!(address("two words", current).is_err());
        assert!(address("/help", None).is_err());
    }
}
