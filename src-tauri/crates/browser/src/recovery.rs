//! Keeps an action from hanging on a tab that is loading, looping or crashed, and gets the next one a tab that works.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{HandleJavaScriptDialogParams, StopLoadingParams};
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, TerminateExecutionParams};
use tokio::time::{Instant, timeout};

use crate::cdp::Session;
use crate::state::{Frame, Health, Navigation, State, Tab};
use crate::turn::{Need, Turn, lost};
use crate::{Error, Notice, Result};

/// How long a page that has already kept us waiting gets to show that it is alive.
const PULSE_PATIENCE: Duration = Duration::from_secs(2);
const EVENT_PATIENCE: Duration = Duration::from_secs(1);

impl Turn<'_> {
    pub(crate) async fn prepare(&mut self, need: Need) -> Result<()> {
        let (health, dialog, session) = self.with_tab(|tab| (tab.health, tab.dialog.clone(), tab.session.clone()))?;
        let broken = match health {
            Health::Crashed | Health::Hung => true,
            _ if health == Health::Sound || dialog.is_some() => false,
            Health::Busy { since } if need != Need::Departure => {
                let answered = has_pulse(&session, self.patience).await;
                if !answered && since.elapsed() < self.options.navigation_timeout {
                    return Err(Error::Unresponsive);
                }
                self.change_tab(|tab| tab.health = Health::Sound)?;
                !answered
            }
            _ => !has_pulse(&session, PULSE_PATIENCE).await,
        };
        if broken && need == Need::Page {
            return Err(self.discard_tab().await);
        }
        if broken {
            return self.replace_tab().await;
        }
        match (need, dialog) {
            (Need::Page, Some(dialog)) => Err(Error::DialogOpen(dialog)),
            (Need::Page, None) => {
                self.await_navigation().await?;
                // The browser's own error page can have a way past a bad certificate.
                match self.with_tab(|tab| {
                    (tab.main().is_some_and(|main| main.is_error_page), tab.url.clone(), tab.failure.clone())
                }) {
                    Ok((true, url, reason)) => Err(Error::Navigation { url, reason: reason.unwrap_or_default() }),
                    _ => Ok(()),
                }
            }
            (Need::Tab, _) => Ok(()),
            (Need::Departure, dialog) => {
                if dialog.is_some() {
                    session.send(HandleJavaScriptDialogParams::new(false)).await?;
                    let closed = |state: &State| state.tab(&self.tab).is_none_or(|tab| tab.dialog.is_none());
                    self.inner.wait(Instant::now() + self.patience, closed).await;
                }
                if self.frame(&self.tab)?.is_navigating() {
                    self.stop_loading().await?;
                }
                Ok(())
            }
        }
    }

    /// Carries on in an empty tab, and says so.
    pub(crate) async fn replace_tab(&mut self) -> Result<()> {
        match self.discard_tab().await {
            Error::Crashed(url) | Error::Hung(url) => self.memory.notices.push(Notice::TabReplaced { url }),
            error => return Err(error),
        }
        self.follow_current_tab()
    }

    /// Puts an empty tab in place of the current one, and returns the error that says why.
    async fn discard_tab(&self) -> Error {
        let Ok((url, health)) = self.with_tab(|tab| (tab.url.clone(), tab.health)) else { return Error::PageChanged };
        if let Err(error) = self.inner.open_tab().await {
            return error;
        }
        self.inner.close_tab(&self.tab);
        if health == Health::Crashed { Error::Crashed(url) } else { Error::Hung(url) }
    }

    /// Waits until the main frame has its next document, or will get none, or a dialog opens.
    pub(crate) async fn await_navigation(&self) -> Result<()> {
        let give_up = Instant::now() + self.options.navigation_timeout;
        loop {
            let Ok(Frame { navigation, .. }) = self.frame(&self.tab) else { return Ok(()) };
            let deadline = match &navigation {
                _ if self.with_tab(|tab| tab.dialog.is_some() || tab.health == Health::Crashed)? => return Ok(()),
                Navigation::Idle => return Ok(()),
                Navigation::Expected { until } => *until,
                Navigation::Started { .. } => give_up,
            };
            let moved_on = |tab: &Tab| {
                tab.dialog.is_some()
                    || tab.health == Health::Crashed
                    || tab.main().is_none_or(|main| main.navigation != navigation)
            };
            if self.inner.wait(deadline, |state| state.tab(&self.tab).is_none_or(moved_on)).await {
                continue;
            }
            let Navigation::Started { url, .. } = navigation else {
                return self.change_tab(|tab| tab.set_navigation(&self.tab, Navigation::Idle));
            };
            return Err(self.give_up_loading(url).await);
        }
    }

    pub(crate) async fn give_up_loading(&self, url: String) -> Error {
        let _ = self.stop_loading().await;
        let _ = self.change_tab(|tab| tab.health = Health::Busy { since: Instant::now() });
        let seconds = self.options.navigation_timeout.as_secs();
        Error::Navigation { url, reason: format!("it gave no answer in {seconds} s") }
    }

    async fn stop_loading(&self) -> Result<()> {
        let _ = timeout(self.patience, self.session()?.send(StopLoadingParams {})).await;
        self.change_tab(|tab| tab.set_navigation(&self.tab, Navigation::Idle))
    }

    /// Awaits work in a frame, unless a dialog, a navigation or a crash gets in its way, or it takes too long.
    pub(crate) async fn guard<T>(
        &self,
        frame: &str,
        limit: Duration,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let document = self.frame(frame).ok().map(|frame| frame.document);
        let interruption = self.inner.until(|state| {
            let Some(tab) = state.tab(&self.tab) else { return Some(lost(state)) };
            let leaving = [&self.tab, frame].iter().any(|id| tab.frames.get(*id).is_none_or(Frame::is_navigating));
            let gone = (leaving || tab.health == Health::Crashed).then_some(Error::PageChanged);
            tab.dialog.clone().map(Error::DialogOpen).or(gone)
        });
        let result = tokio::select! {
            biased;
            result = work => result,
            error = interruption => Err(error),
            () = tokio::time::sleep(limit) => return Err(self.unstick(frame).await),
        };
        if let Err(Error::PageChanged) = result {
            // The event that says how it changed, or that it crashed, may be just behind the refusal.
            let explained = |tab: &Tab| {
                tab.health == Health::Crashed
                    || tab.frames.get(frame).is_none_or(|now| now.is_navigating() || Some(now.document) != document)
                    || tab.is_navigating(&tab.id)
            };
            self.inner.wait(Instant::now() + EVENT_PATIENCE, |state| state.tab(&self.tab).is_none_or(explained)).await;
        }
        match result {
            Err(_) if self.with_tab(|tab| tab.health) == Ok(Health::Crashed) => Err(self.discard_tab().await),
            Err(ending @ (Error::BrowserEnded | Error::LinkLost(_))) => {
                self.context.close().await;
                Err(ending)
            }
            result => result,
        }
    }

    /// Stops whatever script keeps a frame from answering.
    async fn unstick(&self, id: &str) -> Error {
        let Ok(Frame { session, .. }) = self.frame(id) else { return Error::PageChanged };
        session.post(TerminateExecutionParams {});
        let alive = has_pulse(&session, PULSE_PATIENCE).await;
        let hung = self.change_tab(|tab| {
            if session.id != tab.session.id {
                tab.frames.get_mut(id).into_iter().for_each(|frame| frame.strikes += if alive { 1 } else { 2 });
            } else if id == tab.id {
                tab.health = match tab.health {
                    Health::Interrupted => Health::Hung,
                    _ if alive => Health::Interrupted,
                    _ => Health::Busy { since: Instant::now() },
                };
            }
            tab.health == Health::Hung
        });
        match hung {
            Ok(true) => self.discard_tab().await,
            _ if alive => Error::ScriptStopped,
            _ => Error::Unresponsive,
        }
    }
}

async fn has_pulse(session: &Session, patience: Duration) -> bool {
    // With no script running, an order to terminate falls on the next one, so the first question may fail.
    session.post(EvaluateParams::new("0"));
    matches!(timeout(patience, session.send(EvaluateParams::new("0"))).await, Ok(Ok(_)))
}
