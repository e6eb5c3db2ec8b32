//! The two ends of every action: noting how things stand, then waiting for what it set off and reporting it.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::state::{Navigation, State, Tab};
use crate::turn::Turn;
use crate::view::View;
use crate::{Error, Notice, Outcome, Point, Result, Sight};

/// How long frames, scripts and styles are waited for. An advert may never arrive.
const RESOURCE_PATIENCE: Duration = Duration::from_millis(2000);
const DOWNLOAD_START_PATIENCE: Duration = Duration::from_millis(1500);
/// The longest that `settle.js` waits once the document is parsed.
const SCRIPT_SETTLING: Duration = Duration::from_secs(3);
const MOST_FRAMES: usize = 10;

/// An action under way.
pub(crate) struct Step {
    began: Instant,
    /// When the input was last sent, from which the waits are counted.
    acted: Instant,
    downloads: u64,
    frames: Vec<String>,
    /// The page must draw once before it knows of this action, as with scrolling.
    pub(crate) draws: bool,
    /// Where a click landed, to name what is near if nothing comes of it.
    pub(crate) point: Option<Point>,
    /// The whole view is wanted, not its changes.
    pub(crate) whole: bool,
    pub(crate) target: String,
    pub(crate) failure: Option<String>,
    restyled: bool,
    loading: bool,
    /// Nothing has been sent since the page last settled.
    pub(crate) settled: bool,
}

#[derive(Deserialize)]
struct Settled {
    waited: bool,
    loading: bool,
    changed: bool,
    download: bool,
}

impl Turn<'_> {
    /// Starts a step without a word to the page, which may be unable to answer.
    pub(crate) fn step(&self) -> Step {
        let shown = self.memory.shown.iter().flat_map(|view| &view.frames).filter(|frame| **frame != self.tab);
        Step {
            began: Instant::now(),
            acted: Instant::now(),
            downloads: self.inner.read(|state| state.downloads.begun),
            frames: shown.take(MOST_FRAMES).cloned().collect(),
            draws: false,
            point: None,
            whole: false,
            target: String::new(),
            failure: None,
            restyled: false,
            loading: false,
            settled: false,
        }
    }

    /// Starts a step, and has the frames in view, and `also`, count what happens from now on as its doing.
    pub(crate) async fn begin(&self, also: Option<&str>) -> Result<Step> {
        let mut step = self.step();
        step.frames.extend(
            also.filter(|frame| *frame != self.tab && !step.frames.iter().any(|other| other == frame))
                .map(str::to_owned),
        );
        let frames = [&self.tab].into_iter().chain(&step.frames);
        let begun = join_all(frames.map(|frame| self.call::<()>(frame, "beginAction", json!([])))).await;
        begun.into_iter().next().transpose()?;
        Ok(step)
    }

    /// Waits for all that the step has set off so far.
    pub(crate) async fn settle(&mut self, step: &mut Step) -> Result<()> {
        step.acted = Instant::now();
        let give_up = step.acted + self.options.navigation_timeout;
        let mut relayed = false;
        let mut download_expected = false;
        while Instant::now() < give_up {
            if !self.follow_tabs(step).await {
                break;
            }
            self.await_navigation().await?;
            let passes = match self.settle_frames(step).await {
                Ok(passes) => passes,
                Err(Error::DialogOpen(_)) => break,
                Err(Error::PageChanged) => {
                    tokio::task::yield_now().await;
                    continue;
                }
                Err(error) => return Err(error),
            };
            step.restyled |= passes.iter().any(|pass| pass.changed);
            step.loading = passes.iter().any(|pass| pass.loading);
            download_expected |= passes.iter().any(|pass| pass.download);
            // One frame's work can set off another's, through a message.
            let relay = passes.len() > 1 && (!relayed || passes.iter().any(|pass| pass.waited));
            relayed = true;
            if !self.await_resources(step).await && !relay && self.is_at_rest(step) {
                break;
            }
        }
        self.await_downloads(step, download_expected).await;
        step.settled = true;
        Ok(())
    }

    /// Moves to a tab that the step opened, or away from one that it closed. Returns whether any tab is left.
    async fn follow_tabs(&mut self, step: &Step) -> bool {
        if let Some(until) = self.inner.read(|state| state.awaited_popup.as_ref().map(|popup| popup.until))
            && !self.inner.wait(until, |state| state.awaited_popup.is_none()).await
        {
            self.inner.update(|state| state.awaited_popup = None);
        }
        self.inner.update(|state| {
            if let Some(opened) = newest_tab(state, step).map(|tab| tab.id.clone()).filter(|id| *id != self.tab) {
                state.select(&opened);
            }
        });
        self.follow_current_tab().is_ok()
    }

    fn is_at_rest(&self, step: &Step) -> bool {
        self.inner.read(|state| {
            let idle = state.tab(&self.tab).and_then(Tab::main).is_some_and(|main| main.navigation == Navigation::Idle);
            idle && state.awaited_popup.is_none() && newest_tab(state, step).is_none_or(|tab| tab.id == self.tab)
        })
    }

    /// The main frame's answer, then those of the other frames that gave one.
    async fn settle_frames(&mut self, step: &Step) -> Result<Vec<Settled>> {
        let main = self.frame(&self.tab)?;
        if main.committed_at > step.began {
            // A large document keeps its thread busy with parsing and layout.
            self.patience = self.options.action_timeout * 2;
        }
        let involved = |id: &String| {
            step.frames.contains(id)
                || self.frame(id).is_ok_and(|frame| frame.committed_at > step.began && !frame.url.is_empty())
        };
        let children: Vec<_> = self.child_frames()?.into_iter().filter(involved).take(MOST_FRAMES).collect();
        let spent = step.acted.max(main.committed_at).elapsed();
        let pass = async |frame: &String, limit: Duration| {
            let world = self.world(frame).await?;
            let request = json!({ "spent": spent.as_millis(), "limit": limit.as_millis(), "draw": step.draws });
            self.guard(frame, self.patience + SCRIPT_SETTLING, world.call::<Settled>("settle", json!([request]))).await
        };
        let mut others = Vec::new();
        for child in &children {
            others.push(pass(child, RESOURCE_PATIENCE));
        }
        let (own, others) = tokio::join!(pass(&self.tab, self.patience), join_all(others));
        let own = own?;
        if self.frame(&self.tab)?.document != main.document {
            return Err(Error::PageChanged);
        }
        Ok([own].into_iter().chain(others.into_iter().flatten()).collect())
    }

    /// Waits for the frames, scripts and styles that began to load in this step. Returns whether any has arrived.
    async fn await_resources(&self, step: &Step) -> bool {
        let pending = |state: &State| {
            let Some(tab) = state.tab(&self.tab).filter(|tab| tab.dialog.is_none()) else { return 0 };
            let frames = tab.frames.values().filter(|frame| match frame.navigation {
                Navigation::Started { at, .. } => at > step.began && frame.parent.is_some(),
                Navigation::Expected { until } => until > Instant::now() && frame.parent.is_some(),
                Navigation::Idle => false,
            });
            frames.count() + tab.resources.values().filter(|at| **at > step.began).count()
        };
        let Ok(main) = self.frame(&self.tab) else { return false };
        let deadline = step.acted.max(main.committed_at) + RESOURCE_PATIENCE;
        Instant::now() < deadline
            && self.inner.read(pending) > 0
            && self.inner.wait(deadline, |state| pending(state) == 0).await
    }

    async fn await_downloads(&self, step: &Step, requested: bool) {
        let aborted = self.with_tab(|tab| {
            tab.aborted_at.is_some_and(|at| at > tab.main().map_or(at, |main| main.committed_at.max(step.began)))
        });
        let begun = |state: &State| state.downloads.begun > step.downloads;
        let refused = self.inner.read(|state| state.traffic.refused_page.is_some());
        if !refused && (requested || aborted == Ok(true)) {
            self.inner.wait(Instant::now() + DOWNLOAD_START_PATIENCE, begun).await;
        }
        if self.inner.read(begun) {
            self.inner
                .wait(Instant::now() + self.options.action_timeout * 2, |state| state.downloads.all_ended())
                .await;
        }
    }

    /// Settles, looks, and says what is different.
    pub(crate) async fn finish(&mut self, mut step: Step) -> Result<Outcome> {
        let give_up = Instant::now() + self.options.navigation_timeout;
        let view = loop {
            if !step.settled {
                self.settle(&mut step).await?;
            }
            if self.inner.read(|state| state.is_connected() && state.current().is_none()) {
                break Err(Sight::Closed);
            }
            if let Ok(Some(dialog)) = self.with_tab(|tab| tab.dialog.clone()) {
                break Err(Sight::Dialog(dialog));
            }
            match self.view(None).await {
                Err(Error::PageChanged | Error::DialogOpen(_)) if Instant::now() < give_up => step.settled = false,
                view => break Ok(view?),
            }
        };
        self.note_surroundings(&mut step).await;
        let sight = view.map_or_else(|sight| sight, |view| self.compare(view, &step));
        let notices = std::mem::take(&mut self.memory.notices);
        Ok(Outcome { target: step.target, failure: step.failure, notices, sight })
    }

    fn compare(&mut self, view: View, step: &Step) -> Sight {
        let sight = match self.memory.shown.as_ref().filter(|shown| view.continues(shown)) {
            None => {
                let open: HashSet<u64> = self.inner.read(|state| {
                    state.tabs.iter().flat_map(|tab| tab.frames.values()).map(|frame| frame.document).collect()
                });
                self.memory.refs.keep_documents(|document| open.contains(&document));
                Sight::NewPage(view.to_string())
            }
            Some(_) if step.whole => Sight::View(view.to_string()),
            Some(shown) => view.since(shown).unwrap_or_else(|| Sight::Unchanged {
                restyled: step.restyled,
                nearest: step.point.map(|point| view.nearest(point, self.screen())).unwrap_or_default(),
            }),
        };
        self.memory.shown = Some(view);
        sight
    }

    /// Notes what happened outside the page: tabs, downloads, a file chooser, a navigation that failed.
    async fn note_surroundings(&mut self, step: &mut Step) {
        let memory = &mut *self.memory;
        self.inner.read(|state| {
            let known = &memory.known_tabs;
            for (index, tab) in state.tabs.iter().enumerate() {
                if tab.opener.is_some() && !known.contains(&tab.id) {
                    memory.notices.push(Notice::TabOpened { index, current: tab.id == self.tab });
                }
            }
            let left = memory.shown.as_ref().and_then(|view| view.frames.first());
            if let (Some(left), Some(index)) = (left, state.index_of(&self.tab))
                && state.tab(left).is_none()
                && known.contains(&self.tab)
            {
                memory.notices.push(Notice::TabClosed { index });
            }
            memory.known_tabs = state.tabs.iter().map(|tab| tab.id.clone()).collect();

            let Some(tab) = state.tab(&self.tab) else { return };
            let chooser = tab.chooser.as_ref().filter(|chooser| chooser.opened_at > step.began);
            memory.notices.extend(chooser.map(|chooser| Notice::FileChooser { multiple: chooser.multiple }));
            memory.notices.extend(tab.challenger.as_ref().map(|_| Notice::HttpSignIn));
            if let Some(reason) = tab.failure.clone()
                && tab.main().is_some_and(|main| main.committed_at > step.began)
            {
                step.failure = Some(Error::Navigation { url: tab.url.clone(), reason }.to_string());
            }
        });
        self.inner.update(|state| {
            memory.notices.extend(state.traffic.take_refused());
            step.failure = state.traffic.refused_page.take().or(step.failure.take());
        });
        memory.notices.extend(step.loading.then_some(Notice::StillLoading));
        let (ended, under_way) = self.inner.update(|state| (state.downloads.take_ended(), state.downloads.under_way()));
        for download in ended {
            memory.notices.push(download.deliver(self.context).await);
        }
        memory.notices.extend(under_way);
    }
}

/// The last tab that a page opened during the step.
fn newest_tab<'a>(state: &'a State, step: &Step) -> Option<&'a Tab> {
    state.tabs.iter().rfind(|tab| tab.opened_at > step.began)
}

/// Input that opens a dialog or leaves the page is never acknowledged, but it did arrive.
pub(crate) fn delivered<T>(result: Result<T>) -> Result<()> {
    match result {
        Ok(_) | Err(Error::DialogOpen(_) | Error::PageChanged) => Ok(()),
        Err(error) => Err(error),
    }
}
