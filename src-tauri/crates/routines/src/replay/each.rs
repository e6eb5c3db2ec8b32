//! Takes steps for each matching row of a list, on all its pages, and for no row twice.
//!
//! The list is read afresh for every row, since acting on one may change it, remove it or reorder the rest.

use std::sync::LazyLock;

use errand_protocol::Row;
use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::finding::MOST_PAGES;
use super::mandate::Scope;
use super::{Halt, Replay};
use crate::format::{Condition, Each};
use crate::locate::Miss;
use crate::rows::{self, Listed};
use crate::template::Medium;
use crate::text::{count, pattern};

const MOST_ROWS: usize = 5_000;

#[derive(Deserialize)]
struct ShownTable {
    rows: Vec<Row>,
}

#[derive(Default)]
struct Progress {
    done: Vec<Listed>,
    /// Every row that has been on show, whether it matched or not.
    met: Vec<Listed>,
    /// The matching rows that have no control to work.
    passed_over: Vec<Row>,
    collected: Vec<Vec<String>>,
}

impl Listed {
    fn is_among(&self, others: &[Self]) -> bool {
        let leads_alike = |other: &Self| self.destination == other.destination || self.row != other.row;
        others.iter().any(|other| self.continues(&other.row) && leads_alike(other))
    }
}

impl Replay {
    pub(super) async fn repeat(&mut self, each: &mut Each) -> Result<(), Halt> {
        let mut progress = Progress::default();
        let ended = self.go_through(each, &mut progress).await;
        (self.current, self.variables.row) = (None, None);
        let Progress { done, passed_over, collected, .. } = progress;
        let rule = self.fill(&each.rule(), Medium::Text)?.replacen("each row", "", 1).replace(", on every page", "");
        self.outputs.notes.extend(
            (ended.is_ok() || !done.is_empty()).then(|| format!("Went through {}{rule}.", count(done.len(), "row"))),
        );
        if !passed_over.is_empty() {
            let titles = Vec::from_iter(passed_over.iter().take(10).map(rows::title)).join(", ");
            let control = each.row_target().map(|target| target.name.clone()).unwrap_or_default();
            self.outputs
                .notes
                .push(format!("Passed over {} with no “{control}”: {titles}.", count(passed_over.len(), "row")));
        }
        match ended {
            // Starting over would do some rows twice.
            Err(Halt::Absent(cause) | Halt::Broken(cause)) if !done.is_empty() => Err(Halt::Final(cause)),
            ended => ended.and_then(|()| {
                each.collect.as_ref().map_or(Ok(()), |collection| self.save_collection(collection, collected))
            }),
        }
    }

    async fn go_through(&mut self, each: &mut Each, progress: &mut Progress) -> Result<(), Halt> {
        let (mut pages, mut has_returned) = (Vec::new(), false);
        loop {
            let address = self.context.url();
            let shown = self.rows_of(each, progress).await?;
            let fresh: Vec<_> = shown.iter().filter(|listed| !listed.is_among(&progress.met)).cloned().collect();
            // Rows move up as others leave. More new ones than that mean that the list has lost its filter.
            if std::mem::take(&mut has_returned) && fresh.len() > progress.done.len() {
                return Err(Halt::Final("The list was not the same on coming back to it.".to_owned()));
            }
            progress.met.extend(fresh);
            let mut next = None;
            for listed in shown.iter().filter(|listed| !listed.is_among(&progress.done)) {
                if next.is_none() && self.meets(&each.conditions, &listed.row)? {
                    next = Some(listed.clone());
                }
            }
            if let Some(listed) = next {
                self.take_row(each, listed, progress).await?;
                has_returned = self.return_to(address).await?;
                pages.clear();
            } else if !each.all_pages
                || pages.contains(&shown) && !shown.is_empty()
                || !self.turn_page(shown.last().map(|last| &last.row)).await?
            {
                return Ok(());
            } else if pages.len() == MOST_PAGES {
                return Err(Halt::Final(format!("The list has more than {MOST_PAGES} pages.")));
            } else {
                pages.push(shown);
            }
        }
    }

    async fn take_row(&mut self, each: &mut Each, listed: Listed, progress: &mut Progress) -> Result<(), Halt> {
        if progress.done.len() == MOST_ROWS {
            return Err(Halt::Final(format!("More than {MOST_ROWS} rows match.")));
        }
        (self.variables.row, self.current) = (Some(listed.row.clone()), Some(listed.clone()));
        self.take_all(&mut each.steps).await?;
        progress.done.push(listed);
        if let Some(collection) = &each.collect {
            let line = collection.columns.iter().map(|(_, template)| self.fill(template, Medium::Text));
            progress.collected.push(line.collect::<Result<_, _>>()?);
        }
        Ok(())
    }

    pub(super) fn meets(&self, conditions: &[Condition], row: &Row) -> Result<bool, Halt> {
        for condition in conditions {
            let value = self.fill(&condition.value, Medium::Pattern)?;
            let condition = Condition { column: self.fill(&condition.column, Medium::Text)?, ..condition.clone() };
            if !condition.holds(row, &value, self.today).map_err(Halt::Final)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The rows on show that hold the steps' target. None at all is right only if the list is seen to have none.
    async fn rows_of(&mut self, each: &Each, progress: &mut Progress) -> Result<Vec<Listed>, Halt> {
        static EMPTY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i)^\W*(there are |you have )?(no|0) \w+|nothing (was )?(found|here|to)|^\W*(keine?|aucune?|ningún|nessun)\b",
            )
        });
        let target =
            self.filled(each.row_target().ok_or_else(|| Halt::Final("It has no step for a row.".to_owned()))?)?;
        let candidates = self.candidates(&target).await?;
        let holders = target
            .holders(&candidates)
            .map_err(|miss| Halt::Broken(if let Miss::Doubt(cause) = miss { cause } else { String::new() }))?;
        let held: Vec<_> = holders.iter().map(|holder| holder.listed()).collect();
        let tables: Vec<ShownTable> = match each.columns.is_empty() {
            true => Vec::new(),
            false => self.survey("surveyRows", json!({"columns": each.columns})).await?,
        };
        let all = tables.iter().flat_map(|table| &table.rows).map(|row| Listed { row: row.clone(), destination: None });
        let mut lacking = Vec::new();
        for listed in all.filter(|listed| !held.iter().any(|holder| holder.row == listed.row)) {
            let is_done = progress.done.iter().any(|done| listed.continues(&done.row));
            if !is_done && self.meets(&each.conditions, &listed.row)? {
                lacking.push(listed);
            }
        }
        // A control that only some rows ever have, such as Pay, may be missing from all. Any other has changed.
        if held.is_empty() && progress.met.is_empty() && !each.sparse && !lacking.is_empty() {
            return Ok(lacking);
        }
        let unnoted: Vec<_> = lacking
            .into_iter()
            .map(|listed| listed.row)
            .filter(|row| !each.sparse && !progress.passed_over.contains(row))
            .collect();
        progress.passed_over.extend(unnoted);
        if held.is_empty() && tables.is_empty() && progress.met.is_empty() {
            let lines = self.lines().await?;
            if !lines.iter().any(|line| line.len() < 120 && EMPTY.is_match(line)) {
                return Err(Halt::Absent(format!(
                    "The page has no list with {}.",
                    target.in_words().replace(" in that row", "")
                )));
            }
        }
        Ok(held)
    }

    /// Returns whether the steps had left the list.
    pub(super) async fn return_to(&mut self, address: Option<String>) -> Result<bool, Halt> {
        let Some(address) = address.filter(|address| Some(address) != self.context.url().as_ref()) else {
            return Ok(false);
        };
        self.call(Scope::Aside, "browser_navigate", json!({"url": address})).await.map(|_| true)
    }
}
