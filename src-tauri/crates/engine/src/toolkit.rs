//! Which tools a thread's caller gets, and what each family works on.

use std::path::PathBuf;
use std::sync::Arc;

use errand_agent::{AnyTool, Room, Sight, finding_tool, plan_tool, question_tools, task_tool};
use errand_files::Workspace;
use errand_protocol::{Error, Event, Settings, ThreadId, ToolInfo};
use errand_tools::browser::Accounts;
use errand_tools::{browser, files, search, shell};

use crate::Engine;
use crate::desk::Desk;

pub(crate) enum Caller {
    /// The run's own model, with a person to turn to.
    Model(Sight),
    /// A routine's own steps.
    Routine,
    /// An MCP client, which may also upload the files under these folders.
    Client { upload_roots: Vec<PathBuf> },
}

impl Engine {
    /// The tools that Settings can turn off.
    pub(crate) fn tool_list(&self) -> Result<Vec<ToolInfo>, Error> {
        let (nobody, desk) = (ThreadId(String::new()), self.0.browsers.idle_desk());
        Ok(self.agent_tools(&nobody, &desk, &self.0.configuration.settings()?).iter().map(AnyTool::info).collect())
    }

    /// Errand's own tools for the main agent or, if `agent` names one, a subagent.
    pub(crate) fn agent_tools(&self, agent: &ThreadId, desk: &Arc<Desk>, settings: &Settings) -> Vec<AnyTool> {
        let (mut tools, thread) =
            (self.toolkit(agent, desk, settings, Caller::Model(sight_of(settings))), agent.root());
        tools.extend(question_tools().into_iter().chain(self.skill_tools(&thread)));
        if *agent == thread {
            tools.extend([plan_tool(), task_tool()].into_iter().chain(self.memory_tools(&thread)));
        }
        tools
    }

    /// The tools that act: on pages, on files and in the shell.
    pub(crate) fn toolkit(
        &self,
        thread: &ThreadId,
        desk: &Arc<Desk>,
        settings: &Settings,
        caller: Caller,
    ) -> Vec<AnyTool> {
        let folder = self.0.store.folder(&thread.root());
        let room = if matches!(caller, Caller::Model(_)) { room_of(settings) } else { Room::default() };
        let page_size = room.page();
        let takes_bearings = !matches!(caller, Caller::Routine);
        let (attended, vision, visual_mode, upload_roots) = match caller {
            Caller::Model(sight) => (true, sight != Sight::Text, sight == Sight::Images, Vec::new()),
            Caller::Routine => (true, true, false, Vec::new()),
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
            page_size,
            takes_bearings,
        };
        let filing = files::Files {
            workspace,
            browser: self.0.browsers.shared(),
            vision,
            page_size,
            output_folder: settings.output_folder.as_ref().map(PathBuf::from),
        };
        let commanding = shell::Setup {
            folder,
            home: self.0.store.home().to_owned(),
            readable: self.skill_folders(),
            redactor: desk.redactor().clone(),
            on_output: Arc::new(move |text| feed.send(&Event::Output { thread: thread.clone(), text })),
        };
        let researching = vec![search::tool(Arc::new(self.0.configuration.clone()), page_size), finding_tool()];
        [browser::tools(browsing), researching, files::tools(filing), shell::tools(commanding)].concat()
    }
}

/// Visual mode is no use to a model that cannot see.
pub(crate) fn sight_of(settings: &Settings) -> Sight {
    match (settings.model.vision, settings.browser.visual_mode) {
        (false, _) => Sight::Text,
        (true, false) => Sight::TextAndImages,
        (true, true) => Sight::Images,
    }
}

pub(crate) fn room_of(settings: &Settings) -> Room {
    Room::new(settings.model.context_tokens, settings.model.compact)
}
