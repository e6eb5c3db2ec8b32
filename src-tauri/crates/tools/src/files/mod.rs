//! The tools that work on the thread's files.

mod change;
mod create;
mod present;
mod read;
mod text;

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{AnyTool, Intent, Tool, ToolError, ToolOutput};
use errand_browser::Browser;
use errand_files::{Error, Listed, Workspace};
use errand_protocol::FileInfo;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use self::present::present;

const FILES: &str = "files";

/// What every file tool works on.
pub struct Files {
    pub workspace: Workspace,
    /// It typesets PDFs, apart from any thread's pages.
    pub browser: Browser,
    /// The model may be sent images.
    pub vision: bool,
    /// In characters, of one part of a text.
    pub page_size: usize,
    pub output_folder: Option<PathBuf>,
}

pub fn tools(files: Files) -> Vec<AnyTool> {
    let files = Arc::new(files);
    [read::tools, create::tools, present::tools, text::tools, change::tools].iter().flat_map(|of| of(&files)).collect()
}

pub fn info_of(Listed { path, size, modified_at }: Listed) -> FileInfo {
    FileInfo { path, size, modified_at }
}

/// A file tool, as its arguments. Their doc comment is what the model reads about it.
trait Call: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    const GROUP: &'static str = FILES;

    fn describe(&self) -> Intent;

    /// It runs on a thread that may block, where a library's panic on a damaged file fails only this call.
    fn run(self, files: &Files) -> Result<ToolOutput, Error>;
}

fn offer<C: Call>(files: &Arc<Files>) -> AnyTool {
    AnyTool::new(Adapter::<C>(files.clone(), PhantomData))
}

struct Adapter<C>(Arc<Files>, PhantomData<C>);

#[async_trait]
impl<C: Call> Tool for Adapter<C> {
    type Arguments = C;
    const NAME: &'static str = C::NAME;
    const GROUP: &'static str = C::GROUP;

    async fn describe(&self, call: &C) -> Result<Intent, ToolError> {
        Ok(call.describe())
    }

    async fn run(&self, call: C) -> Result<ToolOutput, ToolError> {
        let files = self.0.clone();
        let ran = tokio::task::spawn_blocking(move || call.run(&files).map_err(|error| error.to_string())).await;
        ran.unwrap_or_else(|_| Err("The file is damaged, or of a kind that cannot be handled.".to_owned()))
            .map_err(ToolError::Recoverable)
    }
}

/// The last part of a path, for a sentence that the person reads.
fn name_of(path: &str) -> String {
    crate::words::clip(path.trim().rsplit('/').next().unwrap_or_default(), 80)
}
