//! The tools that change an existing document.

use std::path::Path;
use std::sync::Arc;

use errand_agent::{AnyTool, Intent, ToolOutput};
use errand_files::edit::{self, Content, Split};
use errand_files::{Error, extension, size_in_words};
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Call, Files, name_of, offer};
use crate::words::{clip, count, quoted};

const DOCUMENTS: &str = "documents";
const MOST_NAMED: usize = 20;

pub(super) fn tools(files: &Arc<Files>) -> Vec<AnyTool> {
    vec![offer::<Merge>(files), offer::<Extract>(files), offer::<Replace>(files), offer::<SetCells>(files)]
}

/// Join PDFs, in order.
#[derive(Deserialize, JsonSchema)]
struct Merge {
    paths: Vec<String>,
    output: String,
}

impl Call for Merge {
    const NAME: &'static str = "merge_pdfs";
    const GROUP: &'static str = DOCUMENTS;

    fn describe(&self) -> Intent {
        let sentence = format!("Merging {} into {}", count(self.paths.len(), "PDF"), name_of(&self.output));
        Intent::new(Effect::Write, sentence).showing("Files", self.paths.join("\n"))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let output = ending_in("pdf", &self.output)?;
        let (bytes, pages) = edit::merge_pdfs(&self.paths, |path| files.workspace.read(path))?;
        let file = files.workspace.write(&output, &bytes)?;
        let text = format!("Wrote {} ({}, {}).", file.path, count(pages, "page"), size_in_words(file.size));
        let summary = format!("Merged {} into {}", count(self.paths.len(), "PDF"), name_of(&file.path));
        Ok(ToolOutput { text, summary, ..ToolOutput::default() })
    }
}

/// Copy a PDF's `pages`, such as "1-3, 7, 9-", into new files. With no `pages`, each page gets a file.
#[derive(Deserialize, JsonSchema)]
struct Extract {
    path: String,
    #[schemars(with = "Option<String>")]
    pages: Option<Value>,
    into: Option<Grouping>,
    output: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
enum Grouping {
    #[serde(rename = "one_file")]
    Together,
    #[serde(rename = "file_per_range")]
    ByRange,
    #[serde(rename = "file_per_page")]
    ByPage,
}

impl Call for Extract {
    const NAME: &'static str = "split_pdf";
    const GROUP: &'static str = DOCUMENTS;

    fn describe(&self) -> Intent {
        Intent::new(Effect::Write, format!("Splitting {}", name_of(&self.path)))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let pages = self.pages.as_ref().map(text_of);
        let pages = given(&pages);
        let split = match self.into {
            Some(Grouping::ByRange) => Split::ByRange,
            Some(Grouping::Together) => Split::Together,
            None if pages.is_some() => Split::Together,
            None | Some(Grouping::ByPage) => Split::ByPage,
        };
        let output = given(&self.output).map(|output| ending_in("pdf", output)).transpose()?;
        let pieces = edit::split_pdf(&files.workspace.read(&self.path)?, pages.unwrap_or("1-"), split)?;
        let stem = Path::new(output.as_deref().unwrap_or(self.path.trim())).with_extension("");
        let mut lines = Vec::new();
        for piece in &pieces {
            let labelled = format!("{} p{:.40}.pdf", stem.display(), piece.label);
            let file = files
                .workspace
                .write(output.as_ref().filter(|_| pieces.len() == 1).unwrap_or(&labelled), &piece.bytes)?;
            lines.push(format!("Wrote {} ({}, {}).", file.path, count(piece.pages, "page"), size_in_words(file.size)));
        }
        if lines.len() > MOST_NAMED {
            lines.splice(
                MOST_NAMED - 1..pieces.len() - 1,
                [format!("({} more, named alike)", pieces.len() - MOST_NAMED)],
            );
        }
        let summary = format!("Split {} into {}", name_of(&self.path), count(pieces.len(), "file"));
        Ok(ToolOutput { text: lines.join("\n"), summary, ..ToolOutput::default() })
    }
}

/// Replace text throughout a DOCX or PPTX, keeping its formatting. It is changed in place unless `output` is given.
#[derive(Deserialize, JsonSchema)]
struct Replace {
    path: String,
    replacements: Vec<Replacement>,
    output: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Replacement {
    #[serde(alias = "find")]
    old: String,
    #[serde(alias = "replace")]
    new: String,
}

impl Call for Replace {
    const NAME: &'static str = "replace_text";
    const GROUP: &'static str = DOCUMENTS;

    fn describe(&self) -> Intent {
        let lines: Vec<_> = self.replacements.iter().map(|Replacement { old, new }| format!("{old} → {new}")).collect();
        Intent::new(Effect::Write, format!("Replacing text in {}", name_of(&self.path)))
            .showing("Text", lines.join("\n"))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let pairs: Vec<_> = self.replacements.iter().map(|pair| (pair.old.as_str(), pair.new.as_str())).collect();
        let output = destination(&self.path, &self.output)?;
        let edit::Replaced { bytes, places } = edit::replace_text(&files.workspace.read(&self.path)?, &pairs)?;
        let (found, missing): (Vec<_>, Vec<_>) = pairs.iter().zip(&places).partition(|(_, places)| **places > 0);
        let missing = Vec::from_iter(missing.iter().map(|((old, _), _)| quoted(old))).join(", ");
        let missing = (!missing.is_empty()).then(|| {
            format!(
                "Not found: {missing}. Letter case counts, and a match lies within one paragraph, without Markdown."
            )
        });
        if found.is_empty() {
            return Err(Error::Refused(format!("Nothing was changed. {}", missing.unwrap_or_default())));
        }
        let file = files.workspace.write(&output, &bytes)?;
        let total = count(places.iter().sum(), "place");
        let each = Vec::from_iter(found.iter().map(|((old, _), places)| format!("{} ×{places}", quoted(old))));
        let done = format!("Changed {total} in {}: {}.", file.path, each.join(", "));
        let text = Vec::from_iter([done].into_iter().chain(missing)).join("\n");
        Ok(ToolOutput { text, summary: format!("Changed {total} in {}", name_of(&file.path)), ..ToolOutput::default() })
    }
}

/// Set cells in an XLSX, keeping the rest. It is changed in place unless `output` is given.
#[derive(Deserialize, JsonSchema)]
struct SetCells {
    path: String,
    cells: Vec<Cell>,
    sheet: Option<String>,
    output: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Cell {
    /// Such as B2.
    cell: String,
    /// Text, a number, true, false, 2026-01-31, or "" to clear. Never a formula.
    #[serde(default, deserialize_with = "even_null")]
    #[schemars(with = "Option<String>")]
    value: Option<Value>,
    /// Instead of a value: =SUM(B2:B9)
    formula: Option<String>,
}

/// A null clears a cell, but a value that was forgotten must not.
fn even_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

impl Cell {
    fn content(&self) -> Result<Content, Error> {
        match (given(&self.formula), &self.value) {
            (Some(formula), value) if value.iter().all(|it| text_of(it).is_empty()) => {
                Ok(Content::Formula(formula.into()))
            }
            // A whole number may be an id with more digits than a cell keeps.
            (None, Some(Value::Number(number))) if number.is_f64() => {
                Ok(Content::Number(number.as_f64().unwrap_or_default()))
            }
            (None, Some(value)) if !value.is_array() && !value.is_object() => Ok(Content::Typed(text_of(value))),
            _ => Err(Error::Refused(format!("Give {:.40} either one `value` or a `formula`.", self.cell))),
        }
    }
}

impl Call for SetCells {
    const NAME: &'static str = "set_cells";
    const GROUP: &'static str = DOCUMENTS;

    fn describe(&self) -> Intent {
        let line = |Cell { cell, value, formula }: &Cell| match given(formula) {
            Some(formula) => format!("{cell}: the formula {formula}"),
            None => format!("{cell}: {}", clip(&value.as_ref().map(text_of).unwrap_or_default(), 200)),
        };
        let sentence = format!("Setting {} in {}", count(self.cells.len(), "cell"), name_of(&self.path));
        Intent::new(Effect::Write, sentence).showing("Cells", Vec::from_iter(self.cells.iter().map(line)).join("\n"))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let cells = self.cells.iter().map(|cell| Ok((cell.cell.as_str(), cell.content()?)));
        let (cells, output) = (cells.collect::<Result<Vec<_>, Error>>()?, destination(&self.path, &self.output)?);
        let set = edit::set_cells(&files.workspace.read(&self.path)?, given(&self.sheet), &cells)?;
        let file = files.workspace.write(&output, &set.bytes)?;
        let (total, sheets) = (count(cells.len(), "cell"), Vec::from_iter(set.sheets.iter().map(|name| quoted(name))));
        let mut text = format!("Set {total} on {} in {}.", sheets.join(", "), file.path);
        if set.pending > 0 {
            text += &format!(
                " {} will have no result until a spreadsheet program opens it.",
                count(set.pending, "formula")
            );
        }
        if cells.iter().any(|(_, content)| matches!(content, Content::Typed(text) if text.starts_with('='))) {
            text += " A `value` that starts with = was kept as text. For a formula, use `formula`.";
        }
        Ok(ToolOutput { text, summary: format!("Set {total} in {}", name_of(&file.path)), ..ToolOutput::default() })
    }
}

/// Models send an empty string for an argument that they mean to leave out.
fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(text_of)).join(","),
        other => other.to_string(),
    }
}

fn destination(path: &str, output: &Option<String>) -> Result<String, Error> {
    given(output).map_or(Ok(path.to_owned()), |output| ending_in(&extension(path.trim()), output))
}

/// These tools do not convert, so another extension would name a broken file.
fn ending_in(wanted: &str, output: &str) -> Result<String, Error> {
    match extension(output.trim()) {
        has if has == wanted => Ok(output.to_owned()),
        has if has.is_empty() && !name_of(output).is_empty() => Ok(format!("{}.{wanted}", output.trim())),
        _ => Err(Error::Refused(format!("`output` must be a file name that ends in .{wanted}."))),
    }
}
