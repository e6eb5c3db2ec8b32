//! The workbook that says what came of each row.

use std::path::{Path, PathBuf};

use errand_files::Workspace;
use errand_files::write::to_xlsx;
use errand_protocol::{Batch, BatchRow, Error, RowState};

use crate::Engine;
use crate::files::blocking;

/// In the home.
const FOLDER: &str = "results";
/// In characters, each of which may count twice towards Excel's limit.
const LONGEST_CELL: usize = 16_000;

impl Engine {
    /// A batch has one sheet, which is written anew each time. A folder that cannot be written to is passed over.
    pub(super) async fn write_results(&self, batch: &mut Batch) -> Result<(), Error> {
        let chosen = self.routine(&batch.routine).ok().and_then(|routine| routine.folder);
        let output = self.0.configuration.settings().ok().and_then(|settings| settings.output_folder);
        let folders: Vec<_> = chosen.into_iter().chain(output).map(PathBuf::from).collect();
        let (home, of) = (self.0.store.home().join(FOLDER), batch.clone());
        let path = blocking(move || {
            let bytes = workbook(&of)?;
            let name = format!("{} results.xlsx", Path::new(&of.file).file_stem().unwrap_or_default().display());
            let replace = |path: &Path| {
                let (folder, name) = path.parent().zip(path.file_name())?;
                Workspace::new(folder.to_owned()).write(name.to_str()?, &bytes).ok().map(|_| path.to_owned())
            };
            let add = |folder: &Path| {
                // If it is neither there nor can be made, the next line says so.
                let _ = std::fs::create_dir(folder);
                Workspace::new(folder.to_owned()).add(".", &name, &mut &bytes[..]).map(|file| folder.join(file.path))
            };
            let earlier = of.results.as_deref().map(Path::new).filter(|path| path.is_file()).and_then(replace);
            earlier.or_else(|| folders.iter().find_map(|folder| add(folder).ok())).map_or_else(|| add(&home), Ok)
        });
        batch.results = Some(path.await?.to_string_lossy().into_owned());
        self.0.store.write_batch(batch)
    }
}

fn workbook(Batch { columns, rows, .. }: &Batch) -> Result<Vec<u8>, errand_files::Error> {
    let mut read: Vec<&str> = Vec::new();
    for reading in rows.iter().flat_map(|row| &row.readings) {
        if !read.contains(&reading.name.as_str()) {
            read.push(&reading.name);
        }
    }
    let header = columns.iter().map(String::as_str).chain(["State"]).chain(read.clone()).chain(["Files", "Note"]);
    let cells = |row: &BatchRow| {
        let value = |name: &&str| {
            let readings = row.readings.iter().filter(|reading| reading.name == *name);
            Vec::from_iter(readings.map(|reading| reading.text.as_str())).join("\n")
        };
        let inputs = row.values.iter().cloned().chain([in_words(row.state).to_owned()]);
        let cells = inputs.chain(read.iter().map(value)).chain([row.files.join("\n"), row.note.clone()]);
        cells.map(|cell| format!("{cell:.LONGEST_CELL$}")).collect()
    };
    let table: Vec<Vec<String>> =
        [header.map(str::to_owned).collect()].into_iter().chain(rows.iter().map(cells)).collect();
    to_xlsx("Results", &table, |column| (1..=read.len()).contains(&column.saturating_sub(columns.len())))
}

fn in_words(state: RowState) -> &'static str {
    match state {
        RowState::Waiting => "Not run yet",
        RowState::Running => "Running",
        RowState::NeedsPerson => "Needs you",
        RowState::Done => "Done",
        RowState::Failed => "Failed",
        RowState::Skipped => "Skipped",
        RowState::Unknown => "Unknown",
    }
}
