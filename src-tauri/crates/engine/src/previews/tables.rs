//! Keeps the last table that was previewed, so that scrolling does not read its file again.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use errand_files::Workspace;
use errand_files::read::{self, Sheet};
use errand_protocol::{ColumnPreview, Error, FileInfo, PreviewContent, SheetPreview};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::files::blocking;
use crate::text::clip;

/// In bytes. A file up to this size is read whole as quickly as the window can draw it.
const SMALL_FILE: u64 = 200_000;
/// Enough to tell the header and the numeric columns as a whole reading would.
const START_ROWS: usize = 250;
const FIRST_ROWS: usize = 100;
const MOST_ROWS_AT_ONCE: usize = 1_000;
const MOST_COLUMNS: usize = 500;
const LONGEST_CELL: usize = 1_000;

type Parse = Arc<OnceCell<Arc<Vec<Sheet>>>>;

#[derive(Default)]
pub(crate) struct Tables(Mutex<Option<Kept>>);

struct Kept {
    folder: PathBuf,
    file: FileInfo,
    parse: Parse,
}

impl Tables {
    pub(super) async fn preview(&self, workspace: Workspace, file: &FileInfo) -> Result<PreviewContent, Error> {
        let partial = file.size > SMALL_FILE && self.kept(&workspace, file).is_none();
        let sheets = if partial {
            self.keep(&workspace, file);
            let path = file.path.clone();
            Arc::new(blocking(move || read::first_rows(&path, &workspace.read(&path)?, START_ROWS)).await?)
        } else {
            self.whole(workspace, file).await?
        };
        Ok(PreviewContent::Table { sheets: sheets.iter().map(outline).collect(), partial })
    }

    /// There are none past the end, which is where a file that has just shrunk leaves the window.
    pub(super) async fn rows(
        &self,
        workspace: Workspace,
        file: &FileInfo,
        sheet: u32,
        wanted: Range<u32>,
    ) -> Result<Vec<Vec<String>>, Error> {
        let sheets = self.whole(workspace, file).await?;
        let wanted = wanted.start as usize..wanted.end as usize;
        Ok(sheets.get(sheet as usize).map(|sheet| rows_of(sheet, wanted)).unwrap_or_default())
    }

    async fn whole(&self, workspace: Workspace, file: &FileInfo) -> Result<Arc<Vec<Sheet>>, Error> {
        let parse = self.kept(&workspace, file).unwrap_or_else(|| self.keep(&workspace, file));
        let path = file.path.clone();
        let read = || blocking(move || read::sheets(&path, &workspace.read(&path)?).map(Arc::new));
        parse.get_or_try_init(read).await.cloned()
    }

    fn kept(&self, workspace: &Workspace, file: &FileInfo) -> Option<Parse> {
        let kept = self.0.lock();
        kept.as_ref()
            .filter(|kept| kept.folder == workspace.folder() && kept.file == *file)
            .map(|kept| kept.parse.clone())
    }

    fn keep(&self, workspace: &Workspace, file: &FileInfo) -> Parse {
        let parse = Parse::default();
        *self.0.lock() = Some(Kept { folder: workspace.folder().to_owned(), file: file.clone(), parse: parse.clone() });
        parse
    }
}

fn outline(sheet: &Sheet) -> SheetPreview {
    let columns = sheet.header.iter().zip(&sheet.numeric).take(MOST_COLUMNS);
    SheetPreview {
        name: sheet.name.clone(),
        hidden: sheet.hidden,
        title: sheet.preamble.iter().map(|line| clipped(line)).collect(),
        columns: columns.map(|(name, &numeric)| ColumnPreview { name: clipped(name), numeric }).collect(),
        columns_left_out: sheet.header.len().saturating_sub(MOST_COLUMNS) as u32,
        row_count: sheet.rows.len() as u32,
        first_rows: rows_of(sheet, 0..FIRST_ROWS),
    }
}

fn rows_of(sheet: &Sheet, wanted: Range<usize>) -> Vec<Vec<String>> {
    let row = |index| {
        let cells = sheet.rows.get(index)?.into_iter().take(MOST_COLUMNS).map(clipped);
        Some([sheet.rows.number(index).to_string()].into_iter().chain(cells).collect())
    };
    wanted.take(MOST_ROWS_AT_ONCE).map_while(row).collect()
}

fn clipped(text: &str) -> String {
    clip(text, LONGEST_CELL)
}
