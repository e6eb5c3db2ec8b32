//! A run's outputs that come from pages: values at named places, and tables.

use errand_files::write::to_csv;
use errand_protocol::{Reading, Row};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::finding::{MOST_PAGES, PATIENCE, POLL};
use super::mandate::Scope;
use super::{Halt, Replay};
use crate::format::{Collection, Place, Table};
use crate::place::Miss;
use crate::record::read_table;
use crate::rows;
use crate::template::Medium;
use crate::text::{count, number_in};

impl Replay {
    pub(super) async fn read(&mut self, place: &Place, optional: bool) -> Result<(), Halt> {
        let label = self.fill(&place.label, Medium::Pattern)?;
        let place = Place { column: self.fill(&place.column, Medium::Text)?, ..place.clone() };
        let (words, give_up) = (label.trim_matches('*'), Instant::now() + PATIENCE);
        loop {
            let lines = self.survey("surveyLines", json!({"words": words})).await?;
            match place.read(&label, &lines, &self.survey("surveyTiles", json!({"words": words})).await?) {
                Ok(text) => break self.note_reading(&place.name, &text),
                Err(Miss::Several(found)) if !optional => {
                    return Err(Halt::Broken(format!(
                        "“{words}” stands beside several values: {:.100}.",
                        found.join(", ")
                    )));
                }
                Err(_) if !optional && self.clear_notice().await? => {}
                Err(_) if optional || Instant::now() > give_up => {
                    return Err(Halt::Absent(format!("The page has no value beside “{words}”.")));
                }
                Err(_) => sleep(POLL).await,
            }
        }
        Ok(())
    }

    pub(super) fn note_reading(&mut self, name: &str, text: &str) {
        let text = self.gate.guard.redact(text);
        self.variables.named.insert(name.to_owned(), text.clone());
        let name =
            self.current.as_ref().map_or(name.to_owned(), |current| format!("{name} of {}", rows::title(&current.row)));
        let number = number_in(&text).filter(|_| !rows::is_date(&text));
        self.outputs.readings.push(Reading { name, text, number });
    }

    pub(super) async fn save_table(&mut self, table: &Table) -> Result<(), Halt> {
        let texts = |templates: &[String]| {
            templates.iter().map(|text| self.fill(text, Medium::Text)).collect::<Result<Vec<_>, _>>()
        };
        let (columns, totals, file) =
            (texts(&table.columns)?, texts(&table.totals)?, self.fill(&table.file, Medium::FileName)?);
        self.clear_notice().await?;
        let found: Vec<Value> = self.survey("surveyTables", json!({"columns": columns})).await?;
        let target = match &found[..] {
            [only] if !columns.is_empty() => only["ref"].clone(),
            [_, _, ..] if !columns.is_empty() => {
                return Err(Halt::Broken("Several tables have those columns.".to_owned()));
            }
            _ => Value::Null,
        };
        let limits = (table.max_rows, table.max_pages.unwrap_or(MOST_PAGES as u64));
        let arguments = json!({"target": target, "filename": file, "maxRows": limits.0, "maxPages": limits.1});
        let result = self.call(Scope::Aside, "browser_extract", arguments).await?;
        let after = result.output.trace.unwrap_or_default().after;
        let path = after.file.unwrap_or_default();
        let kept = self.cut(table, &path, &columns, &totals).and_then(|rows| {
            match after.cut_short && table.max_rows.or(table.max_pages).is_none() {
                true => Err(Halt::Broken(format!(
                    "Not all of its rows could be read. {}",
                    result.output.text.lines().nth(1).unwrap_or_default()
                ))),
                false => Ok(rows),
            }
        });
        // A table that is the wrong one must not be found by a later step.
        let rows = kept.inspect_err(|_| drop(self.workspace.remove(&path)))?;
        self.outputs.notes.push(format!("Collected {} into {file}.", count(rows, "row")));
        self.keep_file(&path);
        Ok(())
    }

    /// Makes the table that a model has collected this step's own. Columns that it lacks have been renamed, so it is
    /// kept whole, which the person sees in the change.
    pub(super) fn adopt_table(&mut self, table: &Table, collected: &str) -> Result<Table, Halt> {
        let unsaved = |error: errand_files::Error| Halt::Final(error.to_string());
        let path = self.workspace.output(&self.fill(&table.file, Medium::FileName)?, "csv").map_err(unsaved)?;
        let bytes = self.workspace.read(collected).map_err(unsaved)?;
        self.workspace.write(&path, &bytes).map_err(unsaved)?;
        let header = read_table(&path, &bytes).unwrap_or_default().0;
        let mut table = table.clone();
        if !table.columns.iter().all(|column| header.iter().any(|title| crate::text::same(title, column))) {
            table.columns = header.into_iter().filter(|title| !title.is_empty()).collect();
            table.totals.retain(|total| table.columns.contains(total));
        }
        self.cut(&table, &path, &table.columns, &table.totals)?;
        self.keep_file(&path);
        Ok(table)
    }

    /// Leaves just the wanted columns and rows in the file, and returns the number of rows.
    fn cut(&self, table: &Table, path: &str, columns: &[String], totals: &[String]) -> Result<usize, Halt> {
        let bytes = self.workspace.read(path).map_err(|error| Halt::Final(error.to_string()))?;
        let (header, lines) = read_table(path, &bytes).unwrap_or_default();
        if columns.is_empty() && table.conditions.is_empty() {
            return Ok(lines.len());
        }
        let titles = if columns.is_empty() { &header } else { columns };
        let has = |column: &&String| header.iter().any(|title| crate::text::same(title, column));
        if let Some(missing) = titles.iter().find(|column| !has(column)) {
            return Err(Halt::Absent(format!("The page has no table with a column “{missing}”.")));
        }
        let mut kept = Vec::new();
        for row in lines.into_iter().map(|line| header.iter().cloned().zip(line).collect::<Row>()) {
            // A table that is empty says so in a line of its own.
            if (rows::texts(&row).count() > 1 || header.len() < 3) && self.meets(&table.conditions, &row)? {
                kept.push(titles.iter().map(|column| rows::cell(&row, column).unwrap_or_default()).collect());
            }
        }
        let rows = kept.len();
        self.write_table(path, titles, kept, totals).map(|()| rows)
    }

    pub(super) fn save_collection(&mut self, collection: &Collection, lines: Vec<Vec<String>>) -> Result<(), Halt> {
        let path = self
            .workspace
            .output(&self.fill(&collection.file, Medium::FileName)?, "csv")
            .map_err(|error| Halt::Final(error.to_string()))?;
        let titles: Vec<_> = collection.columns.iter().map(|(title, _)| title.clone()).collect();
        let lines = lines.iter().map(|line| line.iter().map(|cell| self.gate.guard.redact(cell)).collect()).collect();
        self.write_table(&path, &titles, lines, &collection.totals)?;
        self.keep_file(&path);
        Ok(())
    }

    fn write_table(
        &self,
        path: &str,
        titles: &[String],
        mut lines: Vec<Vec<String>>,
        totals: &[String],
    ) -> Result<(), Halt> {
        if !totals.is_empty() {
            lines.push(rows::total_line(titles, &lines, totals).map_err(Halt::Final)?);
        }
        let written =
            to_csv([&titles.to_vec()].into_iter().chain(&lines)).and_then(|bytes| self.workspace.write(path, &bytes));
        written.map(drop).map_err(|error| Halt::Final(error.to_string()))
    }
}
