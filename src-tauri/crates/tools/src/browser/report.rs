//! Puts what the browser did, or could not do, into words for the model and for the person.

use errand_agent::{Source, ToolError, ToolOutput};
use errand_browser::{Error, Nearby, Notice, Obstacle, Outcome, Overlay, Shot, Sight};

use super::Page;

pub(super) enum Failure {
    Browser(Error),
    /// Already a whole message, with its cause and next step.
    Told(String),
    NoLogin,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Browser(error)
    }
}

impl From<errand_files::Error> for Failure {
    fn from(error: errand_files::Error) -> Self {
        Self::Told(error.to_string())
    }
}

impl From<errand_protocol::Error> for Failure {
    fn from(error: errand_protocol::Error) -> Self {
        Self::Told(error.to_string())
    }
}

impl Failure {
    pub(super) fn explain(self, page: &Page) -> ToolError {
        let error = match self {
            Self::Told(message) => return ToolError::Recoverable(message),
            Self::NoLogin => {
                return ToolError::Premature {
                    cause: "No login is saved for this site",
                    next_step: page.way_to_type_it(),
                };
            }
            Self::Browser(error) => error,
        };
        let look_again = if page.visual {
            "Take a new screenshot."
        } else {
            "Use browser_snapshot or browser_find for current refs."
        };
        let next_step = match &error {
            Error::NoBrowser
            | Error::NotABrowser(_)
            | Error::Launch(_)
            | Error::ProfileInUse
            | Error::Unreachable(_) => {
                return ToolError::Fatal(super::to_protocol(&error));
            }
            Error::BrowserEnded | Error::Crashed(_) | Error::Hung(_) => {
                return ToolError::BrowserLost(format!("{error} Navigate to the page again."));
            }
            Error::LinkLost(_) => {
                let advice = "Navigating connects again. Check how things stand before repeating anything.";
                return ToolError::BrowserLost(format!("{error} {advice}"));
            }
            Error::ScriptStopped => "Look at the page again, reload it, or go elsewhere.",
            Error::Unresponsive => "Try again, or navigate elsewhere.",
            Error::Navigation { .. } => "Check the address, or try another.",
            Error::Unapproved(_) => "Look at the page, then click that control itself to ask them.",
            Error::DialogOpen(_) => "Answer it with browser_handle_dialog.",
            Error::PageChanged | Error::Stale { .. } | Error::NoSuchTarget(_) => look_again,
            Error::Obstructed { obstacle, .. } => match obstacle {
                Obstacle::Covered(_) => "Close or answer that first.",
                Obstacle::Disabled => "Something else on the page must be done first.",
                Obstacle::Hidden => "Open or hover over what holds it first.",
                Obstacle::Moving => "Wait, then try again.",
                Obstacle::ReadOnly => "Click it and use the picker that opens.",
                Obstacle::NotEditable => "Choose a text field, or send keys with browser_press_key.",
                Obstacle::NoList => "Give the ref of something in it, or use browser_read.",
                Obstacle::Stale(_) => look_again,
                Obstacle::Format(_) | Obstacle::NoOption(_) | Obstacle::OneOption => "",
            },
            Error::Invalid(_) | Error::Script(_) | Error::Protocol(_) => "",
        };
        ToolError::Recoverable(format!("{error} {next_step}").trim_end().to_owned())
    }
}

impl Page {
    /// Reports an action. `done` is its sentence, in which `{}` stands for the target.
    pub(super) async fn acted(&self, done: &str, outcome: Outcome) -> Result<ToolOutput, Failure> {
        let lead = format!("{}.", done.replacen("{}", &outcome.target, 1));
        self.report(Some(lead), done.replacen("{}", &spoken(&outcome.target), 1), outcome).await
    }

    /// Reports something that is not meant to change the page, so that no change needs no remark.
    pub(super) async fn noted(
        &self,
        lead: String,
        summary: String,
        mut outcome: Outcome,
    ) -> Result<ToolOutput, Failure> {
        if let Sight::Unchanged { .. } = outcome.sight {
            outcome.sight = Sight::Changes(String::new());
        }
        self.report(Some(lead), summary, outcome).await
    }

    /// Reports an outcome. The model is told `lead`, where the page alone would not say what was done.
    pub(super) async fn report(
        &self,
        lead: Option<String>,
        summary: String,
        outcome: Outcome,
    ) -> Result<ToolOutput, Failure> {
        self.note_outcome(&outcome);
        let Outcome { failure, notices, sight, .. } = outcome;
        let mut lines: Vec<String> =
            failure.clone().or(lead.filter(|_| !notices.contains(&Notice::AtEnd))).into_iter().collect();
        lines.extend(notices.iter().map(|notice| self.notice(notice)));
        let page_changed = matches!(sight, Sight::NewPage(_) | Sight::Dialog(_) | Sight::Closed);
        let fruitless = matches!(sight, Sight::Unchanged { restyled: false, .. }) && notices.is_empty();
        let visible = !matches!(sight, Sight::Dialog(_) | Sight::Closed);
        let source = match &sight {
            // The first line is the page's title and address, which may echo the caller's own words.
            Sight::NewPage(view) | Sight::View(view) => view.split_once('\n').and_then(|(_, lines)| self.source(lines)),
            Sight::Changes(lines) => self.source(lines),
            _ => None,
        };
        match sight {
            Sight::NewPage(_) | Sight::View(_) | Sight::Changes(_) if self.visual => {}
            Sight::NewPage(text) | Sight::View(text) | Sight::Changes(text) => {
                lines.extend(Some(text).filter(|text| !text.is_empty()))
            }
            Sight::Unchanged { .. } if !notices.is_empty() || failure.is_some() => {}
            Sight::Unchanged { restyled: true, .. } => {
                lines.push("The page reacted, but no text or control changed.".to_owned())
            }
            Sight::Unchanged { nearest, .. } => lines.push(self.nothing_changed(&nearest)),
            Sight::Dialog(dialog) => {
                lines.push(format!("The page opened {dialog}. Answer it with browser_handle_dialog."))
            }
            Sight::Closed => lines.push("No tab is open now.".to_owned()),
        }
        if failure.is_some() {
            return Err(Failure::Told(lines.join("\n")));
        }
        // The action is done, so a picture that fails must not make it look otherwise.
        let picture = match self.visual && visible {
            true => self.context.screenshot(Shot::Screen(Overlay::Rulers)).await.ok(),
            false => None,
        };
        lines.extend(picture.iter().map(|picture| picture.header.clone()));
        let image = picture.map(|picture| picture.jpeg);
        Ok(ToolOutput {
            text: lines.join("\n"),
            summary,
            image,
            untrusted: true,
            page_changed,
            visible,
            fruitless,
            source,
            trace: None,
            records: Vec::new(),
        })
    }

    /// Lines of the current page, as something to quote.
    pub(super) fn source(&self, lines: &str) -> Option<Source> {
        let tab = self.context.status().borrow().tabs.iter().find(|tab| tab.current).cloned()?;
        Some(Source { address: tab.url, title: tab.title, text: lines.to_owned(), part: None })
    }

    fn nothing_changed(&self, nearest: &[Nearby]) -> String {
        if nearest.is_empty() {
            return "No text or control changed.".to_owned();
        }
        let line = |Nearby { label, reference, centre }: &Nearby| match self.visual {
            true => format!("\n  {label} at {:.0},{:.0}", centre.x, centre.y),
            false => format!("\n  {label} [{reference}]"),
        };
        format!("No text or control changed. The nearest controls:{}", nearest.iter().map(line).collect::<String>())
    }

    fn notice(&self, notice: &Notice) -> String {
        match notice {
            Notice::Message(message) => message.clone(),
            Notice::FileChooser { multiple } => {
                format!(
                    "A chooser for {} opened. Answer it with browser_file_upload.",
                    if *multiple { "files" } else { "one file" }
                )
            }
            Notice::Downloaded { path, bytes } => format!("Downloaded {} ({bytes} bytes).", path.display()),
            Notice::Downloading { name } => format!("Still downloading {name}."),
            Notice::DownloadFailed { name, reason } => format!("The download of {name} failed: {reason}."),
            Notice::TabOpened { index, current: true } => format!("Tab {index} opened and is now current."),
            Notice::TabOpened { index, current: false } => format!("Tab {index} opened in the background."),
            Notice::TabClosed { index } => format!("That tab has closed. Tab {index} is now current."),
            Notice::TabReplaced { url } => format!("The tab had hung or crashed on {url}, and was replaced."),
            Notice::BrowserRestarted => "The browser had ended and was started afresh, with no sign-ins.".to_owned(),
            Notice::AtEnd => "Nothing scrolled: there is no more that way.".to_owned(),
            Notice::StillLoading => "The page is still loading something; browser_wait_for can wait for it.".to_owned(),
            Notice::HttpSignIn => "The site asks for a sign-in. browser_login answers it.".to_owned(),
            Notice::Pdf if self.visual => "This is a PDF.".to_owned(),
            Notice::Pdf => "This is a PDF. browser_read gives its text.".to_owned(),
        }
    }
}

/// The answer of a tool that only looks.
pub(super) fn seen(text: String, summary: String) -> ToolOutput {
    ToolOutput { text, summary, untrusted: true, ..ToolOutput::default() }
}

/// Turns `button "Save"` into `Save`.
pub(super) fn spoken(label: &str) -> String {
    match label.find('"').and_then(|at| serde_json::from_str(&label[at..]).ok()) {
        Some(name) => name,
        None if label.is_empty() || label.starts_with('<') => "the page".to_owned(),
        None => format!("the {}", label.trim_start_matches("the ")),
    }
}
