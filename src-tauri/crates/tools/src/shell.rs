//! The tool that runs a command in the sandbox.

use std::path::PathBuf;
use std::sync::Arc;

use errand_agent::AnyTool;
use errand_vault::Redactor;

pub struct Setup {
    pub folder: PathBuf,
    /// Errand's own data, which a command must not see.
    pub home: PathBuf,
    /// Further folders that a command may read and run from, such as those of skills.
    pub readable: Vec<PathBuf>,
    /// For the live output. The gate sees to the result.
    pub redactor: Redactor,
    /// Hears what the command prints, as it does. It must not block.
    pub on_output: Arc<dyn Fn(String) + Send + Sync>,
}

pub fn tools(_: Setup) -> Vec<AnyTool> {
    Vec::new()
}
