//! Picks options, from the browser's own menus and from lists that a page draws itself.

use serde::Deserialize;
use serde_json::json;

use super::aim::Purpose;
use super::{Chord, Click, Step};
use crate::turn::{Element, FieldKind, Need, Turn};
use crate::{Context, Error, Obstacle, Outcome, Result};

/// A long list draws its options only as it is scrolled.
const MOST_SCROLLS: usize = 60;

#[derive(Deserialize)]
struct Search {
    option: Option<u64>,
    selected: bool,
    offered: String,
    scrolled: bool,
}

impl Context {
    /// Each value is an option's label or, failing that, its value.
    pub async fn select(&self, target: &str, values: &[String]) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        let mut step = turn.begin_on(&element).await?;
        turn.choose(&element, values, &mut step).await?;
        turn.finish(step).await
    }
}

impl Turn<'_> {
    pub(super) async fn choose(&mut self, element: &Element, values: &[String], step: &mut Step) -> Result<()> {
        if element.kind == FieldKind::Select {
            return self.choose_native(element, values, step).await;
        }
        for value in values {
            let search = self.open_to(element, value, step).await?;
            let Some(option) = search.option else {
                self.send_keys(&self.session()?, &[Chord::plain("Escape")]).await?;
                let offered = if search.offered.is_empty() { "nothing".to_owned() } else { search.offered };
                return Err(Error::from(Obstacle::NoOption(offered)).about(&element.label));
            };
            // In a list of several choices, a second click would undo the first.
            if !search.selected {
                let option = self.element_in(element.frame.clone(), option).await?;
                self.press_on(&option, Click::default()).await?;
                self.settle(step).await?;
            }
        }
        Ok(())
    }

    async fn choose_native(&mut self, element: &Element, values: &[String], step: &mut Step) -> Result<()> {
        self.aim(element, Purpose::Use).await?;
        step.settled = false;
        let chosen: Vec<String> = match self.call_on(element, "selectNative", &[json!(values)]).await {
            Err(Error::DialogOpen(_) | Error::PageChanged) => return Ok(()),
            chosen => chosen?,
        };
        let document = self.frame(&element.frame).map(|frame| frame.document);
        self.settle(step).await?;
        if self.frame(&element.frame).map(|frame| frame.document) == document
            && let Ok(Some(now)) = self.call_on::<Option<Vec<String>>>(element, "selectedLabels", &[]).await
            && chosen.iter().any(|label| !now.contains(label))
        {
            step.failure = Some(format!("The choice did not take: {} shows {:?}.", element.label, now.join(", ")));
        }
        Ok(())
    }

    /// Opens, filters and scrolls a list until it shows the value or has nothing more to show.
    async fn open_to(&mut self, element: &Element, value: &str, step: &mut Step) -> Result<Search> {
        let mut search: Search = self.call_on(element, "findOption", &[json!(value), json!(false)]).await?;
        if search.option.is_some() {
            return Ok(search);
        }
        if search.offered.is_empty() {
            self.press_on(element, Click::default()).await?;
            self.settle(step).await?;
        }
        let mut filtered = false;
        for _ in 0..MOST_SCROLLS {
            let next: Search = self.call_on(element, "findOption", &[json!(value), json!(true)]).await?;
            // Filtering for a value that is not there empties the list.
            search = if filtered { Search { offered: search.offered, ..next } } else { next };
            let filters = !filtered && self.focused().await?.is_some_and(|focused| focused.kind == FieldKind::Line);
            if search.option.is_some() || !(search.scrolled || filters) {
                break;
            }
            if filters {
                filtered = true;
                let keys: Vec<_> = [Chord::shortcut("a")]
                    .into_iter()
                    .chain(value.chars().filter(|c| !c.is_control()).map(Chord::typed))
                    .collect();
                self.send_keys(&self.session()?, &keys).await?;
            }
            step.draws = true;
            self.settle(step).await?;
        }
        Ok(search)
    }
}
