//! Tools for a page's scripts: running one, and reading what they logged.

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::ConsoleLevel;
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{Failure, seen};
use super::{Call, PAGE, Page, look};

const LATEST_MESSAGES: usize = 100;

/// Run JavaScript in the page: `() => …`, or `(element) => …` with a target. A last resort.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Evaluate {
    function: String,
    #[serde(alias = "ref")]
    target: Option<String>,
}

#[async_trait]
impl Call for Evaluate {
    const NAME: &'static str = "browser_evaluate";
    const GROUP: &'static str = PAGE;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        if page.context.exposes_secret().await? {
            let refusal = "Refused: a password or code was filled into an open page, or shows on this one, and a script \
                could read it. Use the other tools, or open another page.";
            return Err(Failure::Told(refusal.to_owned()));
        }
        let holder = page.context.page_of(self.target.as_deref()).await?.filter(|_| self.target.is_some());
        let place = holder.and_then(|address| address.parse().ok()).or(page.url());
        // Finding out means running it, and what it throws or how long it takes would tell of a signed-in page.
        let reads_only = !place.as_ref().is_some_and(|place| page.accounts.is_signed_in(place))
            && page.context.read_by_script(&self.function, self.target.as_deref()).await?.is_some();
        let effect = Effect::Script { page: place, reads_only };
        Ok(Intent::new(effect, "Running a script in the page").showing("Script", &self.function))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (target, summary) = (self.target.as_deref(), "Ran a script in the page".to_owned());
        Ok(if let Some(Effect::Script { reads_only: false, .. }) = page.take_judged() {
            let (value, outcome) = page.context.evaluate(&self.function, target).await?;
            page.noted(format!("Result: {value}"), summary, outcome).await?
        } else {
            let acts = || Failure::Told("The script would change the page after all. Call it again.".to_owned());
            seen(
                format!("Result: {}", page.context.read_by_script(&self.function, target).await?.ok_or_else(acts)?),
                summary,
            )
        })
    }
}

/// What the page has logged to its console, at `level` (info) or more severe.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Console {
    level: Option<Level>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Info,
    Debug,
}

#[async_trait]
impl Call for Console {
    const NAME: &'static str = "browser_console_messages";
    const GROUP: &'static str = PAGE;

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Reading the page's console")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let mildest = match self.level.unwrap_or(Level::Info) {
            Level::Error => ConsoleLevel::Error,
            Level::Warning => ConsoleLevel::Warning,
            Level::Info => ConsoleLevel::Info,
            Level::Debug => ConsoleLevel::Debug,
        };
        let mut messages = page.context.console().await?;
        messages.retain(|message| message.level <= mildest);
        let earlier = messages.len().saturating_sub(LATEST_MESSAGES);
        let mut lines: Vec<_> =
            (earlier > 0).then(|| format!("({earlier} earlier messages: raise `level`)")).into_iter().collect();
        lines.extend(messages[earlier..].iter().map(|message| format!("{:?}: {}", message.level, message.text)));
        let text = if lines.is_empty() { "The console is empty.".to_owned() } else { lines.join("\n") };
        Ok(seen(text, "Read the page's console".to_owned()))
    }
}
