//! LibreOffice and Poppler, as writers and readers of documents that share no code with Errand.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::Command;
use tokio::sync::Mutex;

use crate::cli::Finished;

/// Has LibreOffice convert files, into the folder of the first. `format` is an extension, with or without a
/// `:filter`. Starting it takes seconds, so give it all the files for one format at once.
pub async fn convert(files: &[impl AsRef<Path>], format: &str) -> Vec<PathBuf> {
    // A profile takes longer to create than a conversion, and serves one process at a time.
    static PROFILE: Mutex<()> = Mutex::const_new(());
    let _turn = PROFILE.lock().await;
    let profile = std::env::current_exe().unwrap().with_file_name("office-profile");
    let folder = files[0].as_ref().parent().unwrap();
    let mut command = Command::new("soffice");
    command.arg(format!("-env:UserInstallation=file://{}", profile.display()));
    command.args(["--headless", "--norestore", "--convert-to", format, "--outdir"]).arg(folder);
    let report = output(command.args(files.iter().map(AsRef::as_ref))).await;
    let extension = format.split(':').next().unwrap();
    let converted = files.iter().map(|file| folder.join(file.as_ref().file_name().unwrap()).with_extension(extension));
    converted.inspect(|file| assert!(file.is_file(), "LibreOffice did not write {file:?}: {report}")).collect()
}

/// A workbook's first sheet as CSV, with each cell as LibreOffice shows it.
pub async fn sheet_as_shown(workbook: impl AsRef<Path>) -> String {
    let filter = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true";
    std::fs::read_to_string(&convert(&[workbook], filter).await[0]).unwrap()
}

/// The text of each page, as Poppler reads it.
pub async fn pdf_pages(pdf: &Path) -> Vec<String> {
    let text = output(Command::new("pdftotext").arg("-layout").arg(pdf).arg("-")).await;
    text.split_terminator('\u{c}').map(str::to_owned).collect()
}

/// What a program prints, where the test fails if the program does.
pub async fn output(command: &mut Command) -> String {
    command.env("LC_ALL", "C.UTF-8").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Finished::of(command.kill_on_drop(true).spawn().unwrap()).await.expect_code(0).stdout
}
