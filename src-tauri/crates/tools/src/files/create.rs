//! The tool that makes a document from Markdown.

use std::sync::Arc;

use errand_agent::{AnyTool, EVERYDAY, Intent, ToolOutput};
use errand_browser::Browser;
use errand_files::write::{Request, Typesetter, create};
use errand_files::{Error, size_in_words};
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::runtime::Handle;

use super::{Call, Files, name_of, offer};

const MOST_WARNINGS: usize = 12;

pub(super) fn tools(files: &Arc<Files>) -> Vec<AnyTool> {
    vec![offer::<Create>(files)]
}

/// Make a .pdf, .docx, .pptx, .xlsx, .csv or .html from Markdown. ![](path) includes an image, or a CSV or XLSX as a
/// table; a line `| Total | | =SUM |` under that adds a column up. A ```chart block with `type: bar|line` and `title:` lines charts the table in or after it. Slides: one
/// per ## heading; a `Notes:` line is speaker notes.
#[derive(Deserialize, JsonSchema)]
struct Create {
    path: String,
    content: String,
    /// XLSX cells or columns where = is a formula: D, Sheet!B9. The header is row 1
    #[serde(default)]
    formulas: Vec<String>,
    /// Such as en-US
    locale: Option<String>,
}

impl Call for Create {
    const NAME: &'static str = "create_document";
    const GROUP: &'static str = EVERYDAY;

    fn describe(&self) -> Intent {
        Intent::new(Effect::Write, format!("Creating {}", name_of(&self.path))).showing("Content", &self.content)
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let request = Request {
            path: &self.path,
            markdown: &self.content,
            formulas: &self.formulas,
            locale: self.locale.as_deref(),
        };
        let (made, warnings) = create(&request, &files.workspace, &Chromium(&files.browser))?;
        let file = files.workspace.write(&self.path, &made.bytes)?;
        let mut lines = vec![format!("Created {} ({}), {}.", file.path, size_in_words(file.size), made.contents)];
        lines.extend(warnings.iter().take(MOST_WARNINGS).cloned());
        lines
            .extend((warnings.len() > MOST_WARNINGS).then(|| format!("(and {} more)", warnings.len() - MOST_WARNINGS)));
        let summary = format!("Created {}", name_of(&file.path));
        // The names of sheets and columns may come from a page.
        Ok(ToolOutput { text: lines.join("\n"), summary, untrusted: true, ..ToolOutput::default() })
    }
}

struct Chromium<'a>(&'a Browser);

impl Typesetter for Chromium<'_> {
    fn pdf(&self, html: &str) -> Result<Vec<u8>, Error> {
        wait_for(self.0.typeset(html))
    }

    fn png(&self, html: &str, width: u32, height: u32) -> Result<Vec<u8>, Error> {
        wait_for(self.0.rasterise(html, width, height))
    }
}

fn wait_for(work: impl Future<Output = errand_browser::Result<Vec<u8>>>) -> Result<Vec<u8>, Error> {
    let failed =
        |error| Error::Refused(format!("The document could not be typeset. {error} Try again, or make an HTML file."));
    Handle::current().block_on(work).map_err(failed)
}
