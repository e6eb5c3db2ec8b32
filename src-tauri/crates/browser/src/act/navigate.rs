//! Going to an address, back, forward and round again, and between tabs.

use chromiumoxide::cdp::browser_protocol::page::{
    GetNavigationHistoryParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams,
};
use url::Url;

use super::Step;
use crate::state::{Link, explain};
use crate::turn::{Need, Turn};
use crate::{Context, Error, Notice, Outcome, Result};

const MOST_TABS: usize = 30;

impl Context {
    pub async fn navigate(&self, url: &Url) -> Result<Outcome> {
        self.turn(Need::Departure).await?.go_to(url).await
    }

    pub async fn back(&self) -> Result<Outcome> {
        self.turn(Need::Departure).await?.traverse(-1).await
    }

    pub async fn forward(&self) -> Result<Outcome> {
        self.turn(Need::Departure).await?.traverse(1).await
    }

    pub async fn reload(&self) -> Result<Outcome> {
        let address = self.url().and_then(|url| Url::parse(&url).ok());
        let mut turn = self.turn(Need::Departure).await?;
        let step = turn.depart().await?;
        if let Some(address) =
            address.filter(|_| matches!(turn.memory.notices.last(), Some(Notice::TabReplaced { .. })))
        {
            return turn.go_to(&address).await;
        }
        turn.change_tab(|tab| tab.expect_navigation(turn.patience))?;
        turn.session()?.post(ReloadParams::default());
        turn.finish(step).await
    }

    pub async fn open_tab(&self, url: Option<&Url>) -> Result<Outcome> {
        let any_open = self.url().is_some();
        let mut turn = self.turn(Need::Tab).await?;
        if any_open {
            turn.add_tab().await?;
        }
        match url {
            Some(url) => turn.go_to(url).await,
            None => turn.show().await,
        }
    }

    pub async fn select_tab(&self, index: usize) -> Result<Outcome> {
        let mut turn = self.turn(Need::Tab).await?;
        let id = turn.tab_at(index)?;
        turn.inner.update(|state| state.select(&id));
        turn.show().await
    }

    /// Closes a tab, by default the current one.
    pub async fn close_tab(&self, index: Option<usize>) -> Result<Outcome> {
        let mut turn = self.turn(Need::Tab).await?;
        let id = index.map_or_else(|| Ok(turn.tab.clone()), |index| turn.tab_at(index))?;
        if turn.inner.read(|state| state.link.as_ref().and_then(Link::guest).is_some_and(|guest| guest.borrows(&id))) {
            let remark = "That tab is the person's own, so it was left open and is no longer listed.";
            turn.memory.notices.push(Notice::Message(remark.to_owned()));
        }
        turn.inner.close_tab(&id);
        turn.show().await
    }
}

impl Turn<'_> {
    /// Starts a step that leaves the page. A page that cannot answer cannot be left either, so its tab is replaced.
    async fn depart(&mut self) -> Result<Step> {
        let untouched = self.frame(&self.tab)?.world.is_none();
        let mut step = match if untouched { Ok(self.step()) } else { self.begin(None).await } {
            Err(Error::Unresponsive | Error::ScriptStopped) => {
                self.replace_tab().await?;
                self.step()
            }
            Err(Error::Crashed(_) | Error::Hung(_) | Error::PageChanged) => {
                self.follow_current_tab()?;
                self.step()
            }
            step => step?,
        };
        step.whole = true;
        Ok(step)
    }

    async fn go_to(&mut self, url: &Url) -> Result<Outcome> {
        let mut step = self.depart().await?;
        let document = self.frame(&self.tab)?.document;
        let navigation = self.session()?.send(NavigateParams::new(url.as_str()));
        let dialog = self.inner.until(|state| state.tab(&self.tab)?.dialog.as_ref().map(drop));
        let answer = tokio::select! {
            answer = navigation => Some(answer?),
            () = dialog => None,
            () = tokio::time::sleep(self.options.navigation_timeout) => return Err(self.give_up_loading(url.to_string()).await),
        };
        step.draws = answer.as_ref().is_some_and(|answer| answer.loader_id.is_none());
        self.settle(&mut step).await?;
        // An address that answers with an error status still has a page to show. One that cannot be reached has not.
        let error = answer.and_then(|answer| answer.error_text).filter(|error| !error.contains("HTTP_RESPONSE_CODE"));
        match error {
            Some(error) if error == "net::ERR_ABORTED" => {
                step.whole = self.frame(&self.tab).is_ok_and(|frame| frame.document != document);
                self.finish(step).await
            }
            Some(error) => Err(Error::Navigation { url: url.to_string(), reason: explain(&error) }),
            None => self.finish(step).await,
        }
    }

    async fn traverse(&mut self, offset: isize) -> Result<Outcome> {
        let mut step = self.depart().await?;
        let entry = self.history_entry(offset).await?;
        self.change_tab(|tab| tab.expect_navigation(self.patience))?;
        self.session()?.post(NavigateToHistoryEntryParams::new(entry));
        step.draws = true;
        self.finish(step).await
    }

    pub(crate) async fn history_entry(&self, offset: isize) -> Result<i64> {
        let history = self.guard(&self.tab, self.patience, self.session()?.send(GetNavigationHistoryParams {})).await?;
        let index = usize::try_from(history.current_index).ok().and_then(|index| index.checked_add_signed(offset));
        let Some(entry) = index.and_then(|index| history.entries.get(index)).filter(|entry| entry.url != "about:blank")
        else {
            return Err(Error::Invalid(format!(
                "This tab has no {} page.",
                if offset < 0 { "earlier" } else { "later" }
            )));
        };
        Ok(entry.id)
    }

    pub(crate) async fn add_tab(&mut self) -> Result<()> {
        if self.inner.read(|state| state.tabs.len()) >= MOST_TABS {
            return Err(Error::Invalid(format!("{MOST_TABS} tabs are open, which is the limit. Close one first.")));
        }
        self.inner.open_tab().await?;
        self.follow_current_tab()
    }

    pub(crate) fn tab_at(&self, index: usize) -> Result<String> {
        self.inner.read(|state| {
            let last = state.tabs.len().saturating_sub(1);
            let missing =
                || Error::Invalid(format!("There is no tab {index}. Tabs count from 0, and the last is {last}."));
            state.tabs.get(index).map(|tab| tab.id.clone()).ok_or_else(missing)
        })
    }

    /// The whole view of the current tab, as it is now.
    pub(crate) async fn show(&mut self) -> Result<Outcome> {
        let mut step = self.step();
        step.whole = true;
        // A document that has not been looked at may have only just arrived.
        step.settled = self.follow_current_tab().is_ok() && self.frame(&self.tab)?.world.is_some();
        self.finish(step).await
    }
}
