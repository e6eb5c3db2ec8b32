//! The browser's tools. Where Playwright MCP has a tool, ours takes its name and arguments.
//!
//! The doc comment of an argument struct is what the model reads about the tool, so each is kept short.

mod accounts;
mod act;
mod bridge;
mod data;
mod intent;
mod limits;
mod login;
mod look;
mod navigate;
mod pointer;
mod read;
mod report;
mod screens;
mod script;
mod trace;
mod visual;

use std::marker::PhantomData;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{AnyTool, Intent, Tool, ToolError, ToolOutput};
use errand_browser::{Context, SignInForm};
use errand_files::Workspace;
use errand_policy::Effect;
use errand_protocol::Trace;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use url::Url;

pub use self::accounts::Accounts;
pub use self::bridge::{dropdown_of, input_of, options, state_of, to_protocol};
pub use self::limits::PolicyLimits;
pub use self::read::whole_text;
use self::report::Failure;

const POINTER: &str = "pointer";
const DATA: &str = "data";
const PAGE: &str = "page";

pub struct Setup {
    pub context: Context,
    pub accounts: Arc<dyn Accounts>,
    /// There is a window or a terminal at which the person could type a login.
    pub attended: bool,
    pub workspace: Workspace,
    /// The model may be sent images.
    pub vision: bool,
    /// The model sees only screenshots and acts by coordinates. It needs `vision`.
    pub visual_mode: bool,
    /// In characters, of a view or of one part of a text.
    pub page_size: usize,
    /// The elements that are worked are described in the log, for a routine to be made from.
    pub takes_bearings: bool,
}

pub fn tools(setup: Setup) -> Vec<AnyTool> {
    let visual = setup.visual_mode && setup.vision;
    setup.context.limit_views(setup.page_size);
    let page = Arc::new(Page {
        context: setup.context,
        accounts: setup.accounts,
        attended: setup.attended,
        workspace: setup.workspace,
        visual,
        page_size: setup.page_size,
        takes_bearings: setup.takes_bearings,
        trace: Mutex::default(),
        judged: Mutex::default(),
        described_form: Mutex::default(),
    });
    macro_rules! offer {
        ($($call:ty),* $(,)?) => { vec![$(AnyTool::new(Adapter::<$call>(page.clone(), PhantomData))),*] };
    }

    let mut tools = offer![navigate::Navigate, navigate::Back, navigate::Tabs, navigate::Close, navigate::WaitFor];
    tools.extend(offer![act::PressKey, act::HandleDialog, navigate::Forward, navigate::Reload, navigate::Resize]);
    tools.extend(offer![data::SavePdf, login::SignInWithSaved]);
    if setup.attended {
        tools.extend(offer![login::RequestCredentials]);
    }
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
    accounts: Arc<dyn Accounts>,
    attended: bool,
    workspace: Workspace,
    visual: bool,
    page_size: usize,
    takes_bearings: bool,
    /// Of the call under way.
    trace: Mutex<Option<Trace>>,
    /// The effect that was last described. The gate runs a call only once it has judged that.
    judged: Mutex<Option<Effect>>,
    described_form: Mutex<Option<SignInForm>>,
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
        let page = &*self.0;
        let intent = page.unless_taken_over(async {
            page.context.forget_examined().await;
            call.describe(page).await
        });
        intent.await.inspect(|intent| *page.judged.lock() = Some(intent.effect.clone()))
    }

    async fn run(&self, call: C) -> Result<ToolOutput, ToolError> {
        self.0.traced(self.0.unless_taken_over(call.run(&self.0))).await
    }

    fn take_trace(&self) -> Option<Trace> {
        self.0.trace.lock().take()
    }
}

impl Page {
    fn url(&self) -> Option<Url> {
        self.context.url().and_then(|url| Url::parse(&url).ok())
    }

    fn take_judged(&self) -> Option<Effect> {
        self.judged.lock().take()
    }

    async fn unless_taken_over<T>(&self, work: impl Future<Output = Result<T, Failure>>) -> Result<T, ToolError> {
        tokio::select! {
            biased;
            () = self.context.until_taken() => {
                Err(ToolError::Recoverable("The person took over the browser, so this may be unfinished.".to_owned()))
            }
            result = work => result.map_err(|failure| failure.explain(self)),
        }
    }

    /// What a person would call a target.
    async fn name(&self, target: &str) -> Result<String, Failure> {
        Ok(report::spoken(&self.context.label(target).await?))
    }
}

fn look(summary: impl Into<String>) -> Result<Intent, Failure> {
    Ok(Intent::new(Effect::Look, summary))
}
