//! `errand export`.

use std::io::Write;
use std::path::PathBuf;

use errand_engine::{Engine, Environment};
use errand_protocol::{Command, Error, ErrorCode, ExportFormat, Response, ThreadId};

use crate::{Exit, internal, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Its id, as `errand threads` lists it.
    thread: String,
    /// The default is `html` for an output that ends in .html, and otherwise `jsonl`.
    #[arg(long)]
    format: Option<Format>,
    /// The same as `--format html`.
    #[arg(long, conflicts_with = "format")]
    html: bool,
    /// Write to this file, in place of standard output.
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Jsonl,
    Html,
}

pub(crate) async fn export(Arguments { thread, format, html, output }: Arguments) -> Result<Exit, Error> {
    let extension = output.as_ref().and_then(|path| path.extension()).unwrap_or_default().to_ascii_lowercase();
    let format = match format {
        Some(Format::Html) => ExportFormat::Html,
        None if html || extension == "html" || extension == "htm" => ExportFormat::Html,
        Some(Format::Jsonl) | None => ExportFormat::JsonLines,
    };
    let engine = Engine::open(Environment::from_process())?;
    let Response::ExportThread(text) =
        engine.execute(Command::ExportThread { thread: ThreadId(thread), format }).await?
    else {
        return Err(internal(&"the engine gave no export"));
    };
    let Some(path) = output else {
        // A reader that has seen enough may close the pipe.
        let _ = std::io::stdout().write_all(text.as_bytes());
        return Ok(Exit::Done);
    };
    std::fs::write(&path, text).map_err(|error| {
        Error::new(
            ErrorCode::Storage,
            format!("{} cannot be written: {error}.", path.display()),
            "Choose another place.",
        )
    })?;
    output::progress(&format!("Wrote {}", path.display()));
    Ok(Exit::Done)
}
