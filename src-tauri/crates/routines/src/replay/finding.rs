//! Looks for a step's target on the page: waiting for it, past a cookie notice, and on the later pages of a list.

use std::time::Duration;

use errand_protocol::Row;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::mandate::Scope;
use super::{Halt, Replay};
use crate::format::Target;
use crate::locate::{Candidate, Miss};
use crate::template::Medium;
use crate::{Step, rows};

/// Each action has waited for what it set off, so this is only for what arrives by itself.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
pub(super) const POLL: Duration = Duration::from_millis(100);
pub(super) const MOST_PAGES: usize = 500;

/// Whether a failed call's first line says that its target could not be reached.
pub(super) fn is_obstructed(cause: &str) -> bool {
    [" is covered by ", " is not visible", " is disabled", " is stale: "].iter().any(|words| cause.contains(words))
}

impl Replay {
    pub(super) async fn survey<T: DeserializeOwned>(&self, function: &str, request: Value) -> Result<Vec<T>, Halt> {
        let found = self.context.survey(function, request).await.map_err(|error| Halt::Broken(error.to_string()))?;
        Ok(found.into_iter().filter_map(|item| serde_json::from_value(item).ok()).collect())
    }

    pub(super) fn filled(&self, target: &Target) -> Result<Target, Halt> {
        let mut target = target.clone();
        let worded = [&mut target.name, &mut target.label, &mut target.section, &mut target.column];
        for text in worded.into_iter().chain(target.row.values_mut()) {
            *text = self.fill(text, Medium::Pattern)?;
        }
        for text in target.attributes.values_mut() {
            *text = self.fill(text, Medium::Address)?;
        }
        Ok(target)
    }

    pub(super) fn fill(&self, template: &str, medium: Medium) -> Result<String, Halt> {
        self.variables.fill(template, medium).map_err(Halt::Broken)
    }

    /// Unless the target is in it, a cookie notice that can be declined is declined first.
    pub(super) async fn candidates(&mut self, target: &Target) -> Result<Vec<Candidate>, Halt> {
        let candidates: Vec<Candidate> = self.survey("surveyControls", target.survey_request()).await?;
        let is_way_out =
            |own: &Candidate| candidates.iter().any(|way| way.notice.is_some() && way.reference == own.reference);
        if !candidates.iter().any(|own| own.notice.is_none() && is_way_out(own))
            && self.answer_notice(&candidates, &["declines"]).await?
        {
            return self.survey("surveyControls", target.survey_request()).await;
        }
        Ok(candidates)
    }

    /// For a notice that is in the way. Returns whether there was one.
    pub(super) async fn clear_notice(&mut self) -> Result<bool, Halt> {
        let nothing = json!({"roles": [], "words": [], "attributes": {}, "in_rows": false, "row_words": []});
        let ways: Vec<Candidate> = self.survey("surveyControls", nothing).await?;
        self.answer_notice(&ways, &["declines", "closes", "accepts"]).await
    }

    async fn answer_notice(&mut self, candidates: &[Candidate], ways: &[&str]) -> Result<bool, Halt> {
        let way =
            ways.iter().find_map(|way| candidates.iter().find(|candidate| candidate.notice.as_deref() == Some(way)));
        let Some(way) = way.filter(|way| !self.notices_answered.contains(&way.reference)) else { return Ok(false) };
        self.notices_answered.push(way.reference.clone());
        match self.call(Scope::Aside, "browser_click", json!({"target": way.reference})).await {
            Ok(_) => Ok(true),
            Err(Halt::Broken(_)) => Ok(false),
            Err(halt) => Err(halt),
        }
    }

    /// A search that turns pages in vain ends where it began, which is where a repair or the next step must start.
    pub(super) async fn locate(&mut self, step: &Step, target: &Target) -> Result<Candidate, Halt> {
        let (start, mut pages) = (self.context.url(), Vec::new());
        let found = self.search(step, target, &mut pages).await;
        if matches!(found, Err(Halt::Absent(_))) && !pages.is_empty() {
            self.return_to(start).await?;
        }
        found
    }

    async fn search(&mut self, step: &Step, target: &Target, pages: &mut Vec<Vec<String>>) -> Result<Candidate, Halt> {
        let target = self.filled(target)?;
        let mut give_up = Instant::now() + PATIENCE;
        let names_row = !target.in_row && !target.row.is_empty();
        let row = Vec::from_iter(target.row.values().map(|text| text.trim_matches('*'))).join(", ");
        let absent = Halt::Absent(match names_row {
            true => format!("No row with that control says “{row}”."),
            false => format!("The page has no such {}.", target.role),
        });
        loop {
            let candidates = self.candidates(&target).await?;
            match target.choose(&candidates, self.current.as_ref(), step.consequence.is_some()) {
                Ok(chosen) => return Ok(chosen.clone()),
                Err(Miss::Doubt(cause)) => return Err(Halt::Broken(cause)),
                Err(Miss::OtherRows) if !target.in_row => {
                    let last = candidates.iter().rev().find_map(|candidate| candidate.element.row.as_ref());
                    if !self.turn_to_new_page(last, pages).await? {
                        return Err(absent);
                    }
                    give_up = Instant::now() + PATIENCE;
                }
                Err(_) if !step.optional && self.clear_notice().await? => {}
                Err(_) if step.optional || self.is_asked_to_sign_in().await => return Err(absent),
                // On a whole page of a list, no row may have a control such as Pay.
                Err(_) if names_row && self.turn_to_new_page(None, pages).await? => {
                    give_up = Instant::now() + PATIENCE;
                }
                Err(_) if Instant::now() > give_up => return Err(absent),
                Err(_) => sleep(POLL).await,
            }
        }
    }

    /// `pages` has the text of those that were turned before, since a pager may lead round in a circle.
    async fn turn_to_new_page(&mut self, row: Option<&Row>, pages: &mut Vec<Vec<String>>) -> Result<bool, Halt> {
        let shown = self.lines().await?;
        let turned = pages.len() < MOST_PAGES && !pages.contains(&shown) && self.turn_page(row).await?;
        pages.extend(turned.then_some(shown));
        Ok(turned)
    }

    pub(super) async fn lines(&self) -> Result<Vec<String>, Halt> {
        self.survey("surveyLines", json!({"words": ""})).await
    }

    /// Brings up the next rows of the list that has this one. Returns whether there was a way to.
    pub(super) async fn turn_page(&mut self, row: Option<&Row>) -> Result<bool, Halt> {
        let cells = row.map(rows::identity).unwrap_or_default();
        let ways: Vec<Value> = self.survey("surveyPager", json!({"cells": cells})).await?;
        let Some(way) = ways.first() else { return Ok(false) };
        let tool = if way["scrolls"] == true { "browser_scroll" } else { "browser_click" };
        self.call(Scope::Aside, tool, json!({"target": way["ref"]})).await.map(|_| true)
    }

    pub(super) async fn is_asked_to_sign_in(&self) -> bool {
        self.context.url().is_some()
            && matches!(self.context.sign_in_form().await, Ok(Some(form)) if form.asks.password)
    }
}
