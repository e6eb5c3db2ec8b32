//! Tools that move data in and out of a page: uploads, tables, spreadsheets and PDFs.

use std::path::PathBuf;

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::{Cell, Extraction, Pasted, Records, Sight};
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::act::scalar;
use super::report::{Failure, seen};
use super::{Call, DATA, Page, look};
use crate::words::{clip, count};

const MOST_ROWS: usize = 100_000;
const MOST_PAGES: usize = 500;
const PREVIEW_SIZE: usize = 2500;

/// Give files to the open file chooser, or to the one that `target` opens. No paths cancels it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Upload {
    #[serde(default)]
    pub(super) paths: Vec<String>,
    pub(super) target: Option<String>,
}

impl Upload {
    fn files(&self, page: &Page) -> Result<(Vec<PathBuf>, Vec<String>), Failure> {
        let files = self.paths.iter().map(|path| page.workspace.real_path(path)).collect::<Result<Vec<_>, _>>()?;
        let names =
            files.iter().filter_map(|file| file.file_name()).map(|name| name.to_string_lossy().into_owned()).collect();
        Ok((files, names))
    }
}

#[async_trait]
impl Call for Upload {
    const NAME: &'static str = "browser_file_upload";
    const GROUP: &'static str = DATA;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let (paths, files) = self.files(page)?;
        if files.is_empty() {
            return page.interact("Cancelling the file chooser");
        }
        let receiver = page.context.page_of(self.target.as_deref()).await?.and_then(|address| address.parse().ok());
        let summary = format!("Uploading {}", files.join(", "));
        let intent = Intent::new(Effect::Upload { page: receiver.or(page.url()), files }, summary);
        Ok(paths.iter().fold(intent, |intent, path| intent.showing("File", path.to_string_lossy())))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (files, names) = self.files(page)?;
        let outcome = page.context.upload(self.target.as_deref(), &files).await?;
        let done = if files.is_empty() {
            "Cancelled the file chooser".to_owned()
        } else {
            format!("Attached {}", names.join(", "))
        };
        page.report(Some(format!("{done}.")), done, outcome).await
    }
}

/// Save a table or repeated list as CSV, following its scrolling and its pages.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Extract {
    /// Anything in it; by default the page's largest
    target: Option<String>,
    filename: Option<String>,
    /// The next-page control, if it is not called Next or More
    next: Option<String>,
    max_rows: Option<usize>,
    max_pages: Option<usize>,
}

#[async_trait]
impl Call for Extract {
    const NAME: &'static str = "browser_extract";
    const GROUP: &'static str = DATA;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.interact("Collecting a table")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let file = page.workspace.output(self.filename.as_deref().unwrap_or("table"), "csv")?;
        let request = Extraction {
            target: self.target.as_deref(),
            next: self.next.as_deref(),
            most_rows: self.max_rows.unwrap_or(MOST_ROWS).clamp(1, MOST_ROWS),
            most_pages: self.max_pages.unwrap_or(50).clamp(1, MOST_PAGES),
        };
        let (Records { mut header, mut rows, pages, unfinished }, mut outcome) = page.context.extract(request).await?;
        header
            .iter_mut()
            .chain(rows.iter_mut().flatten())
            .for_each(|cell| *cell = page.accounts.redactor().redact(cell));
        let table: Vec<_> = Some(&header).filter(|header| !header.is_empty()).into_iter().chain(&rows).collect();
        page.workspace.write(&file, &errand_files::write::to_csv(table.iter().copied())?)?;

        page.note_after(|after| (after.file, after.cut_short) = (Some(file.clone()), unfinished.is_some()));

        let summary = format!("Collected {} from {}", count(rows.len(), "row"), count(pages, "page"));
        let mut lines = vec![format!("{summary} into {}.", page.workspace.folder().join(file).display())];
        lines.extend(unfinished.map(|reason| format!("There may be more. {reason}")));
        let mut room = PREVIEW_SIZE.min(page.page_size / 2);
        let preview = table.iter().map(|row| clip(&row.join(" | "), 400)).take_while(|row| {
            room = room.saturating_sub(row.len());
            room > 0
        });
        let preview: Vec<_> = preview.collect();
        let left_out = table.len() - preview.len();
        lines.extend(preview);
        lines.extend((left_out > 0).then(|| format!("(and {} more in the file)", count(left_out, "row"))));
        let page_changed = matches!(outcome.sight, Sight::NewPage(_));
        // The last page would only repeat the last rows.
        if let Sight::NewPage(text) | Sight::View(text) | Sight::Changes(text) = &mut outcome.sight {
            "(the list has moved on: browser_snapshot shows the page now)".clone_into(text);
        }
        Ok(ToolOutput { page_changed, ..page.report(Some(lines.join("\n")), summary, outcome).await? })
    }
}

/// Read a range, such as A1:C10, of a web spreadsheet.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadCells {
    range: String,
    /// The spreadsheet, if the page has several
    target: Option<String>,
}

#[async_trait]
impl Call for ReadCells {
    const NAME: &'static str = "browser_read_cells";
    const GROUP: &'static str = DATA;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.interact(format!("Reading the cells {}", clip(&self.range, 20)))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (from, to) = self.range.split_once(':').unwrap_or((&self.range, &self.range));
        let (from, to): (Cell, Cell) = (from.parse()?, to.parse()?);
        let rows = page.context.read_cells(self.target.as_deref(), from, to).await?;
        let first = Cell { column: from.column.min(to.column), row: from.row.min(to.row) };
        let (height, width) = (rows.len().max(1), rows.first().map_or(1, Vec::len));
        let last = Cell { column: first.column + width - 1, row: first.row + height - 1 };
        let short = last.row < from.row.max(to.row) || last.column < from.column.max(to.column);
        let edge = if short { ", where the sheet ends" } else { "" };
        let text = format!("{first}:{last}{edge}\n{}", list_cells(first.row, &rows));
        Ok(seen(text, format!("Read the cells {from}:{to}")))
    }
}

fn list_cells(first_row: usize, rows: &[Vec<String>]) -> String {
    let lines = rows.iter().zip(first_row + 1..).map(|(row, number)| format!("{number}: {}", Value::from(row.clone())));
    lines.collect::<Vec<_>>().join("\n")
}

/// Write rows into a web spreadsheet, with the first value at `start`, such as B2.
#[derive(Deserialize, JsonSchema)]
pub(super) struct WriteCells {
    start: String,
    #[schemars(with = "Vec<Vec<String>>")]
    rows: Vec<Vec<Value>>,
    /// Lets values that start with = be formulas
    #[serde(default)]
    formulas: bool,
    target: Option<String>,
}

#[async_trait]
impl Call for WriteCells {
    const NAME: &'static str = "browser_write_cells";
    const GROUP: &'static str = DATA;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let summary = format!("Writing {} at {}", count(self.rows.len(), "row"), clip(&self.start, 20));
        Ok(page.work().writing(true).intent(summary)?.showing("Rows", Value::from(self.rows.clone()).to_string()))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let start: Cell = self.start.split(':').next().unwrap_or_default().parse()?;
        let texts = |row: Vec<Value>| row.into_iter().map(|value| scalar(value).unwrap_or_default()).collect();
        let rows: Vec<Vec<String>> = self.rows.into_iter().map(texts).collect();
        if let Some(formula) = rows.iter().flatten().find(|cell| !self.formulas && cell.trim_start().starts_with('=')) {
            let advice = "Set `formulas` if it is meant as one, or put an apostrophe before it.";
            return Err(Failure::Told(format!("{:?} would run as a formula. {advice}", clip(formula, 60))));
        }
        let (Pasted { before, after }, mut outcome) =
            page.context.write_cells(self.target.as_deref(), start, &rows).await?;
        let summary = format!("Wrote {} at {start}", count(rows.len(), "row"));
        let mut lead = format!("{summary}.");
        if after != rows {
            let listed = clip(&list_cells(start.row, &after), 900);
            lead = format!("Pasted at {start}, but the range reads back differently, so check it:\n{listed}");
            // A formula may come to the value that was there.
            if after == before && !self.formulas {
                outcome.failure = Some(format!("The paste did not take. The range still holds:\n{listed}"));
            }
        }
        page.report(Some(lead), summary, outcome).await
    }
}

/// Save the page as a PDF.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SavePdf {
    filename: Option<String>,
}

#[async_trait]
impl Call for SavePdf {
    const NAME: &'static str = "browser_pdf_save";
    const GROUP: &'static str = DATA;

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Saving the page as a PDF")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let file = page.workspace.output(self.filename.as_deref().unwrap_or("page"), "pdf")?;
        page.workspace.write(&file, &page.context.pdf().await?)?;
        page.note_after(|after| after.file = Some(file.clone()));
        let text = format!("Saved as {}.", page.workspace.folder().join(file).display());
        Ok(ToolOutput { text, summary: "Saved the page as a PDF".to_owned(), ..ToolOutput::default() })
    }
}
