//! Which tools a thread's caller gets, and what each family works on.

use std::path::PathBuf;
use std::sync::Arc;

use errand_agent::{AnyTool, Sight};
use errand_files::Workspace;
use errand_protocol::{Event, Settings, ThreadId};
use errand_tools::browser::Accounts;
use errand_tools::{browser, files, shell};

use crate::Engine;
use crate::desk::Desk;

pub(crate) enum Caller {
    /// The run's own model, with a person to turn to.
    Model(Sight),
    /// An MCP client, which may also upload the files under these folders.
    Client { upload_roots: Vec<PathBuf> },
}

impl Engine {
    /// The tools that act: on pages, on files and in the shell.
    pub(crate) fn toolkit(
        &self,
        thread: &ThreadId,
        desk: &Arc<Desk>,
        settings: &Settings,
        caller: Caller,
    ) -> Vec<AnyTool> {
        let folder = self.0.store.folder(thread);
        let (attended, vision, visual_mode, upload_roots) = match caller {
            Caller::Model(sight) => (true, sight != Sight::Text, sight == Sight::Images, Vec::new()),
            Caller::Client { upload_roots } => (false, true, settings.browser.visual_mode, upload_roots),
        };
        let workspace = Workspace::new(folder.clone()).with_upload_roots(upload_roots);
        let (feed, thread) = (self.0.feed.clone(), thread.clone());
        let browsing = browser::Setup {
            context: desk.context.clone(),
            accounts: desk.clone(),
            attended,
            workspace: workspace.clone(),
            vision,
            visual_mode,
        };
        let filing = files::Files {
            workspace,
            browser: self.0.browsers.shared(),
            vision,
            output_folder: settings.output_folder.as_ref().map(PathBuf::from),
        };
        let commanding = shell::Setup {
            folder,
            home: self.0.store.home().to_owned(),
            readable: Vec::new(),
            redactor: desk.redactor().clone(),
            on_output: Arc::new(move |text| feed.send(&Event::Output { thread: thread.clone(), text })),
        };
        [browser::tools(browsing), files::tools(filing), shell::tools(commanding)].concat()
    }
}
