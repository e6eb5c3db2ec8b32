//! Actions on the page as a whole: looking, scrolling, waiting, resizing, and answering its dialogs and choosers.

use std::path::PathBuf;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::dom::{BackendNodeId, SetFileInputFilesParams};
use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::Click;
use crate::browser::Host;
use crate::turn::{FieldKind, Need, Turn};
use crate::{Context, Error, Notice, Outcome, Point, Result, Sight};

const POLL: Duration = Duration::from_millis(100);
const SIZES: std::ops::RangeInclusive<u32> = 200..=4096;

pub enum WaitFor {
    Time(Duration),
    /// With a limit, or else the navigation timeout.
    Text(String, Option<Duration>),
    TextGone(String, Option<Duration>),
}

impl Context {
    /// The whole view or, with a target, all of that element whether on screen or not.
    pub async fn snapshot(&self, target: Option<&str>) -> Result<Outcome> {
        let Some(target) = target else { return self.turn(Need::Tab).await?.show().await };
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        let view = turn.view(Some(&element)).await?;
        Ok(Outcome { target: element.label, sight: Sight::View(view.to_string()), ..Outcome::default() })
    }

    /// Scrolls the page, or the area that is or holds the target, by a number of its own screens. With a target and
    /// no distance, brings the target to the top.
    pub async fn scroll(&self, target: Option<&str>, screens: Point) -> Result<Outcome> {
        #[derive(Deserialize)]
        struct Scrolled {
            moved: bool,
        }
        let mut turn = self.turn(Need::Page).await?;
        let mut step;
        let mut scrolled: Scrolled;
        if let Some(target) = target {
            let element = turn.element(target).await?;
            step = turn.begin_on(&element).await?;
            scrolled = turn.call_on(&element, "scrollArea", &[json!(screens)]).await?;
        } else {
            step = turn.begin(None).await?;
            scrolled = turn.call(&turn.tab, "scrollArea", json!([null, screens])).await?;
            // A page that stays still may be only a border around a frame.
            let largest = turn.memory.shown.as_ref().and_then(|view| view.frames.get(1));
            if let Some(frame) = largest.filter(|_| !scrolled.moved && turn.is_one_screen()) {
                scrolled = turn.call(frame, "scrollArea", json!([null, screens])).await?;
            }
        }
        if !scrolled.moved {
            turn.memory.notices.push(Notice::AtEnd);
        }
        step.draws = true;
        step.whole = scrolled.moved && target.is_none();
        turn.finish(step).await
    }

    pub async fn wait_for(&self, condition: &WaitFor) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let mut step = turn.step();
        let (text, wanted, limit) = match condition {
            WaitFor::Time(time) => {
                tokio::time::sleep(*time).await;
                return turn.finish(step).await;
            }
            WaitFor::Text(text, limit) => (text, true, limit),
            WaitFor::TextGone(text, limit) => (text, false, limit),
        };
        let limit = limit.unwrap_or(turn.options.navigation_timeout);
        let deadline = Instant::now() + limit;
        loop {
            match turn.shows(text).await {
                Ok(shown) if shown == wanted => break,
                Err(Error::DialogOpen(_)) => break,
                Ok(_) | Err(Error::PageChanged) => {}
                Err(error) => return Err(error),
            }
            if Instant::now() > deadline {
                let state = if wanted { "has not appeared" } else { "is still there" };
                step.failure = Some(format!("{text:?} {state} after {} s.", limit.as_secs_f64()));
                break;
            }
            tokio::time::sleep(POLL).await;
            turn.follow_current_tab()?;
        }
        turn.finish(step).await
    }

    /// Applies to every tab of the context until it closes.
    pub async fn resize(&self, width: u32, height: u32) -> Result<Outcome> {
        if !SIZES.contains(&width) || !SIZES.contains(&height) {
            return Err(Error::Invalid(format!("Width and height must be from {} to {}.", SIZES.start(), SIZES.end())));
        }
        let mut turn = self.turn(Need::Page).await?;
        let mut step = turn.begin(None).await?;
        let viewport = crate::Viewport { width, height, ..turn.viewport() };
        turn.inner.update(|state| {
            state.link.iter_mut().for_each(|link| link.viewport = viewport);
            state.tabs.iter().for_each(|tab| tab.resize(viewport));
        });
        turn.call::<()>(&turn.tab, "awaitSize", json!([width, height])).await?;
        (step.draws, step.whole) = (true, true);
        turn.finish(step).await
    }

    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<Outcome> {
        let mut turn = self.turn(Need::Tab).await?;
        let dialog = turn.change_tab(|tab| {
            let dialog = tab.dialog.take();
            match &dialog {
                Some(dialog) if dialog.kind != "beforeunload" => {}
                Some(_) if accept && !tab.main().is_some_and(|main| main.is_navigating()) => {
                    tab.expect_navigation(turn.patience)
                }
                Some(_) if !accept => tab.set_navigation(&turn.tab, crate::state::Navigation::Idle),
                _ => {}
            }
            dialog
        });
        let dialog = dialog?.ok_or_else(|| Error::Invalid("No dialog is open.".to_owned()))?;
        let mut step = turn.step();
        let prompt_text = text.map(str::to_owned).or_else(|| dialog.default_text.clone());
        step.target = dialog.to_string();
        turn.session()?.send(HandleJavaScriptDialogParams { accept, prompt_text }).await?;
        turn.finish(step).await
    }

    /// Gives files to the open chooser, or to the one that `target` is or opens. No files cancels the chooser.
    pub async fn upload(&self, target: Option<&str>, files: &[PathBuf]) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let mut step = turn.begin(None).await?;
        let mut input = None;
        if let Some(target) = target {
            let element = turn.element(target).await?;
            step.target.clone_from(&element.label);
            if element.kind == FieldKind::File {
                let world = turn.world(&element.frame).await?;
                let node = turn.guard(&element.frame, turn.patience, world.node_of(element.local)).await?;
                input = Some((world.session, element.frame, node, true));
            } else {
                turn.change_tab(|tab| tab.chooser = None)?;
                turn.press_on(&element, Click::default()).await?;
                turn.settle(&mut step).await?;
            }
        }
        let chooser = turn.with_tab(|tab| {
            tab.chooser.as_ref().map(|chooser| {
                (chooser.session.clone(), chooser.frame.clone(), BackendNodeId::new(chooser.node), chooser.multiple)
            })
        });
        let no_chooser = || Error::Invalid("No file chooser is open. Name the control that opens one.".to_owned());
        let (session, frame, node, multiple) = input.or(chooser?).ok_or_else(no_chooser)?;
        if files.len() > 1 && !multiple {
            return Err(Error::Invalid("This chooser takes one file only.".to_owned()));
        }
        turn.change_tab(|tab| tab.chooser = None)?;
        if !files.is_empty() && self.remote().is_some() {
            turn.carry_to(&frame, node, files).await?;
        } else if !files.is_empty() {
            let files = turn
                .within_reach(files)
                .map_err(|error| Error::Invalid(format!("A file could not be read: {error}.")))?;
            let request =
                SetFileInputFilesParams { backend_node_id: Some(node), ..SetFileInputFilesParams::new(files) };
            turn.deliver(&session, session.send(request)).await?;
        }
        // Pages read the file in the background before they show it.
        (step.settled, step.draws) = (false, true);
        turn.finish(step).await
    }
}

impl Turn<'_> {
    fn is_one_screen(&self) -> bool {
        self.memory.shown.as_ref().is_some_and(|view| view.above.is_none() && view.below.is_none())
    }

    async fn shows(&self, text: &str) -> Result<bool> {
        self.check_searchable().await?;
        let own: bool = self.call(&self.tab, "shows", json!([text])).await?;
        let frames = if own { Vec::new() } else { self.child_frames()? };
        let others = join_all(frames.iter().map(|frame| self.call::<bool>(frame, "shows", json!([text])))).await;
        Ok(own || others.contains(&Ok(true)))
    }

    /// A browser confined as a snap gets copies, since it cannot read hidden folders.
    fn within_reach(&self, files: &[PathBuf]) -> std::io::Result<Vec<String>> {
        let staging = self.inner.read(|state| match &state.link.as_ref()?.running.host {
            Host::Own(process) if process.confined => Some(process.staging()),
            _ => None,
        });
        let reachable = |file: &PathBuf| {
            let (Some(staging), Some(name)) = (&staging, file.file_name()) else { return Ok(file.clone()) };
            std::fs::create_dir_all(staging)?;
            let copy = tempfile::tempdir_in(staging)?.keep().join(name);
            std::fs::copy(file, &copy).map(|_| copy)
        };
        files.iter().map(|file| Ok(reachable(file)?.to_string_lossy().into_owned())).collect()
    }
}
