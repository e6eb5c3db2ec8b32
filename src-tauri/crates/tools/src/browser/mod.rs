//! The browser's tools. Where Playwright MCP has a tool, ours takes its name and arguments.
//!
//! The doc comment of an argument struct is what the model reads about the tool, so each is kept short.

mod act;
mod bridge;
mod data;
mod look;
mod navigate;
mod pointer;
mod read;
mod report;
mod script;
mod visual;

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{AnyTool, Intent, Tool, ToolError, ToolOutput};
use errand_browser::Context;
use errand_files::Workspace;
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use url::Url;

pub use self::bridge::{options, state_of, to_protocol};
use self::report::Failure;

const POINTER: &str = "pointer";
const DATA: &str = "data";
const PAGE: &str = "page";

pub struct Setup {
    pub context: Context,
    /// The thread's folder: new files go below it, and relative upload paths start there.
    pub folder: PathBuf,
    /// Further folders whose files may be uploaded.
    pub upload_roots: Vec<PathBuf>,
    /// The model may be sent images.
    pub vision: bool,
    /// The model sees only screenshots and acts by coordinates. It needs `vision`.
    pub visual_mode: bool,
}

pub fn tools(setup: Setup) -> Vec<AnyTool> {
    let visual = setup.visual_mode && setup.vision;
    let workspace = Workspace::new(setup.folder, setup.upload_roots);
    let page = Arc::new(Page { context: setup.context, workspace, visual });
    macro_rules! offer {
        ($($call:ty),* $(,)?) => { vec![$(AnyTool::new(Adapter::<$call>(page.clone(), PhantomData))),*] };
    }

    let mut tools = offer![navigate::Navigate, navigate::Back, navigate::Tabs, navigate::Close, navigate::WaitFor];
    tools.extend(offer![act::PressKey, act::HandleDialog, navigate::Forward, navigate::Reload, navigate::Resize]);
    tools.extend(offer![data::SavePdf]);
    if visual {
        tools.extend(offer![visual::Screenshot, visual::Type, visual::Upload]);
        tools.extend(offer![visual::Everyday<pointer::ClickAt>, visual::Everyday<pointer::MoveTo>]);
        tools.extend(offer![visual::Everyday<pointer::DragAlong>, visual::Everyday<pointer::Wheel>]);
        return tools;
    }
    tools.extend(offer![look::Snapshot, look::Find, read::Read, look::Scroll, look::Inspect]);
    tools.extend(offer![act::Click, act::Type, act::FillForm, act::SelectOption]);
    tools.extend(offer![
        pointer::Hover,
        pointer::Drag,
        pointer::ClickAt,
        pointer::MoveTo,
        pointer::DragAlong,
        pointer::Wheel
    ]);
    tools.extend(offer![
        data::Upload,
        data::Extract,
        data::ReadCells,
        data::WriteCells,
        script::Evaluate,
        script::Console
    ]);
    if setup.vision {
        tools.extend(offer![look::Screenshot]);
    }
    tools
}

/// What every browser tool works on.
struct Page {
    context: Context,
    workspace: Workspace,
    visual: bool,
}

/// A browser tool, as its arguments.
#[async_trait]
trait Call: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    const GROUP: &'static str = errand_agent::EVERYDAY;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure>;
    async fn run(self, page: &Page) -> Result<ToolOutput, Failure>;
}

struct Adapter<C>(Arc<Page>, PhantomData<C>);

#[async_trait]
impl<C: Call> Tool for Adapter<C> {
    type Arguments = C;
    const NAME: &'static str = C::NAME;
    const GROUP: &'static str = C::GROUP;

    async fn describe(&self, call: &C) -> Result<Intent, ToolError> {
        call.describe(&self.0).await.map_err(|failure| failure.explain(&self.0))
    }

    async fn run(&self, call: C) -> Result<ToolOutput, ToolError> {
        call.run(&self.0).await.map_err(|failure| failure.explain(&self.0))
    }
}

impl Page {
    fn url(&self) -> Option<Url> {
        self.context.url().and_then(|url| Url::parse(&url).ok())
    }

    fn interact(&self, summary: impl Into<String>) -> Result<Intent, Failure> {
        Ok(Intent { effect: Effect::Interact { page: self.url() }, summary: summary.into() })
    }

    /// What a person would call a target.
    async fn name(&self, target: &str) -> Result<String, Failure> {
        Ok(report::spoken(&self.context.label(target).await?))
    }
}

fn look(summary: impl Into<String>) -> Result<Intent, Failure> {
    Ok(Intent { effect: Effect::Look, summary: summary.into() })
}
