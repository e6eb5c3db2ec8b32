//! Whether what must be true after a step is so.

use std::time::Duration;

use errand_agent::CallResult;
use errand_protocol::Aftereffect;
use serde_json::json;
use tokio::time::{Instant, sleep};
use url::Url;

use super::finding::{PATIENCE, POLL};
use super::mandate::Scope;
use super::{Halt, Replay};
use crate::Step;
use crate::format::Check;
use crate::place::{headings_in, lines_in};
use crate::template::Medium;
use crate::text::{fits, fits_exactly, mentions};

const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);

impl Check {
    pub(super) fn names_a_page(&self) -> bool {
        self.path.is_some() || self.heading.is_some()
    }
}

impl Replay {
    pub(super) async fn verify(&mut self, step: &Step, result: &CallResult) -> Result<(), Halt> {
        let mut after = result.output.trace.clone().unwrap_or_default().after;
        let began = Instant::now();
        // A page tells of a download only in answer to a call.
        while step.then.download
            && after.downloads.is_empty()
            && began.elapsed() < if after.downloading { LONGEST_DOWNLOAD } else { PATIENCE }
        {
            let waited = self.call(Scope::Aside, "browser_wait_for", json!({"time": 1})).await?;
            after = waited.output.trace.unwrap_or_default().after;
        }
        loop {
            match self.unmet(&step.then, &after, &result.output.text).await? {
                None => return Ok(()),
                Some(cause) if began.elapsed() > PATIENCE || self.is_asked_to_sign_in().await => {
                    return Err(Halt::Broken(cause));
                }
                Some(_) => sleep(POLL).await,
            }
        }
    }

    /// `told` is the call's own result, which may have a message that has gone since.
    pub(super) async fn unmet(&self, check: &Check, after: &Aftereffect, told: &str) -> Result<Option<String>, Halt> {
        let filled = |template: &Option<String>, medium| {
            template.as_ref().map(|template| self.fill(template, medium)).transpose()
        };
        let (path, heading, shows) = (
            filled(&check.path, Medium::Address)?,
            filled(&check.heading, Medium::Pattern)?,
            filled(&check.shows, Medium::Pattern)?,
        );
        let simple = [
            (check.download && after.downloads.is_empty(), "No file was downloaded."),
            (check.dialog && !after.dialog, "The page did not ask its question."),
            (!check.dialog && after.dialog, "The page asked a question that it did not ask before."),
            (check.change && !after.changed, "Nothing changed on the page."),
        ];
        if let Some((_, cause)) = simple.iter().find(|(fails, _)| *fails) {
            return Ok(Some((*cause).to_owned()));
        }
        let here = self
            .context
            .url()
            .and_then(|address| Url::parse(&address).ok())
            .map(|url| url.path().to_owned())
            .unwrap_or_default();
        let is_at_path =
            path.as_ref().is_some_and(|path| fits_exactly(path.trim_end_matches('/'), here.trim_end_matches('/')));
        let has_heading = heading.as_ref().is_some_and(|heading| headings_in(told).any(|shown| fits(heading, shown)));
        if check.names_a_page() && !is_at_path && !has_heading {
            let expected =
                heading.map(|heading| format!("“{}”", heading.trim_matches('*'))).or(path).unwrap_or_default();
            return Ok(Some(format!("It led to {here}, which is not {expected}.")));
        }
        let Some(shows) = shows else { return Ok(None) };
        let has_words = |lines: &[String]| lines.iter().any(|line| mentions(line, &shows));
        // The first line says what was done, in words that may be the control's.
        let is_shown = has_words(lines_in(told).get(1..).unwrap_or_default()) || has_words(&self.lines().await?);
        Ok((!is_shown).then(|| format!("The page does not say “{shows}”.")))
    }
}
