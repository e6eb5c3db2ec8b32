//! Collects a table or a repeated list, across scrolling and pagination.

use std::collections::HashSet;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::act::Step;
use crate::turn::{Need, Turn};
use crate::{Click, Context, Error, Obstacle, Outcome, Result};

const TIME_LIMIT: Duration = Duration::from_secs(180);

pub struct Extraction<'a> {
    /// The table or list, or anything in or around it. By default, the largest on the page.
    pub target: Option<&'a str>,
    /// The control that shows the next rows, where it goes by an unusual name.
    pub next: Option<&'a str>,
    pub most_rows: usize,
    pub most_pages: usize,
}

#[derive(Default)]
pub struct Records {
    /// Empty for a table that has none.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub pages: usize,
    /// Why it stopped before the last row, if it did.
    pub unfinished: Option<String>,
}

#[derive(Deserialize)]
struct Batch {
    rows: Vec<Row>,
    selector: String,
}

#[derive(Deserialize)]
struct Row {
    /// Each cell's column name and text. A table's cells have no names.
    cells: Vec<(String, String)>,
    header: bool,
    /// Its distance from the top of its list.
    top: i64,
}

#[derive(Default)]
struct Collector {
    frame: String,
    selector: Option<String>,
    records: Records,
    /// A row that is redrawn comes back with the same text at the same place, unlike a true duplicate.
    on_this_page: HashSet<Placed>,
    on_earlier_pages: HashSet<Placed>,
    /// This page's rows that an earlier page had at the same place, each with the index at which it would go.
    repeats: Vec<(usize, Vec<String>)>,
    last_page_size: usize,
}

type Placed = (i64, Vec<String>);

#[derive(Deserialize)]
struct Next {
    control: u64,
    name: String,
    /// One that is far from the list more likely leads to another article.
    near: bool,
}

impl Context {
    pub async fn extract(&self, request: Extraction<'_>) -> Result<(Records, Outcome)> {
        let mut turn = self.turn(Need::Page).await?;
        let (mut frame, mut within, mut next_name) = (turn.tab.clone(), None, None::<String>);
        if let Some(target) = request.target {
            let element = turn.element(target).await?;
            (frame, within) = (element.frame, Some(element.local));
        }
        if let Some(next) = request.next {
            next_name = Some(turn.call_on(&turn.element(next).await?, "nameOf", &[]).await?);
        }
        let mut step = turn.begin(Some(&frame)).await?;
        step.draws = true;
        let first: Batch = turn.call(&frame, "readRecords", json!([{ "within": within, "selector": null }])).await?;
        let mut collector = Collector { frame, selector: Some(first.selector), ..Collector::default() };
        let collected = turn.collect(&mut collector, &request, next_name, &mut step).await;
        let mut records = collector.records;
        match collected {
            Err(error) if records.rows.is_empty() => return Err(error),
            Err(error) => records.unfinished = Some(error.to_string()),
            Ok(()) => {}
        }
        records.rows.truncate(request.most_rows);
        let width = records.header.len();
        records.rows.iter_mut().filter(|row| row.len() < width).for_each(|row| row.resize(width, String::new()));
        Ok((records, turn.finish(step).await?))
    }
}

impl Turn<'_> {
    async fn collect(
        &mut self,
        collector: &mut Collector,
        request: &Extraction<'_>,
        next: Option<String>,
        step: &mut Step,
    ) -> Result<()> {
        let give_up = Instant::now() + TIME_LIMIT;
        let frame = collector.frame.clone();
        let stop = |reason: String| Err(Error::Invalid(reason));
        loop {
            let before = collector.records.rows.len();
            self.read_rows(collector, true, step).await?;
            loop {
                if collector.records.rows.len() > request.most_rows {
                    collector.records.pages += 1;
                    return stop(format!("It reached the limit of {} rows.", request.most_rows));
                }
                if Instant::now() > give_up {
                    return stop(format!("It reached the limit of {} s.", TIME_LIMIT.as_secs()));
                }
                if !self.read_rows(collector, false, step).await? {
                    break;
                }
            }
            if collector.records.rows.len() == before {
                return Ok(());
            }
            collector.end_page();
            let Some(Next { control, name, near }) = self.call(&frame, "nextControl", json!([next])).await? else {
                return Ok(());
            };
            if !near && next.is_none() {
                return stop(format!("{name:?} is far from the list. If it turns the page, give it as `next`."));
            }
            if collector.records.pages >= request.most_pages {
                return stop(format!("It reached the limit of {} pages.", request.most_pages));
            }
            self.call::<()>(&frame, "beginAction", json!([])).await?;
            self.press_on(&self.element_in(frame.clone(), control).await?, Click::default()).await?;
            self.settle(step).await?;
        }
    }

    /// Scrolls to the start of the list or further along it, and takes the new rows. Returns whether it got anywhere.
    async fn read_rows(&mut self, collector: &mut Collector, from_start: bool, step: &mut Step) -> Result<bool> {
        let request = json!([{ "selector": collector.selector, "where": if from_start { "start" } else { "on" } }]);
        let moved: bool = self.call(&collector.frame, "scrollRecords", request).await?;
        if moved {
            self.settle(step).await?;
        }
        let request = json!([{ "within": null, "selector": collector.selector }]);
        let before = collector.records.rows.len();
        let batch = self.call::<Batch>(&collector.frame, "readRecords", request).await;
        let turned = from_start && collector.records.pages > 0;
        let astray = || Error::Invalid("The next page, which is open now, does not continue this list.".to_owned());
        match batch {
            Ok(batch) if turned && !collector.is_continued_by(&batch) => return Err(astray()),
            Err(Error::Obstructed { obstacle: Obstacle::NoList, .. }) if turned => return Err(astray()),
            batch => collector.add(batch?),
        }
        Ok(moved || collector.records.rows.len() > before)
    }
}

impl Collector {
    /// A table with other titles is another table.
    fn is_continued_by(&self, batch: &Batch) -> bool {
        let mut titles = batch.rows.iter().filter(|row| row.header).peekable();
        let same = |row: &Row| row.cells.iter().map(|(_, text)| text).eq(&self.records.header);
        self.records.header.is_empty() || titles.peek().is_none() || titles.any(same)
    }

    fn add(&mut self, mut batch: Batch) {
        let Records { header, rows, .. } = &mut self.records;
        // A list that recycles its nodes keeps them in no particular order.
        batch.rows.sort_by_key(|row| (!row.header, row.top));
        for Row { cells, header: is_header, top } in batch.rows {
            let mut row = Vec::new();
            for (position, (name, text)) in cells.into_iter().enumerate() {
                let column = match header.iter().position(|known| *known == name) {
                    _ if name.is_empty() => position,
                    Some(column) => column,
                    None => {
                        header.push(name);
                        header.len() - 1
                    }
                };
                row.resize(row.len().max(column + 1), String::new());
                row[column] = text;
            }
            if is_header && rows.is_empty() {
                *header = row;
            } else if row != *header && self.on_this_page.insert((top, row.clone())) {
                let placed = (top, row);
                match self.on_earlier_pages.contains(&placed) {
                    true => self.repeats.push((rows.len(), placed.1)),
                    false => rows.push(placed.1),
                }
            }
        }
    }

    /// Where most of the last page is still there, the list has only grown. Otherwise its repeats are true duplicates.
    fn end_page(&mut self) {
        let Records { header, rows, pages, .. } = &mut self.records;
        let grew = self.repeats.len() * 2 > self.last_page_size;
        for (index, row) in self.repeats.drain(..).rev().filter(|_| !grew) {
            // A table without header cells may repeat its titles in its first row.
            if !header.is_empty() || rows.first() != Some(&row) {
                rows.insert(index, row);
            }
        }
        self.last_page_size = self.on_this_page.len();
        self.on_earlier_pages.extend(self.on_this_page.drain());
        *pages += 1;
    }
}
