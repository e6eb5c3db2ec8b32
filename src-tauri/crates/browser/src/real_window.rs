//! A second Chromium with a window, for what a headless one cannot do: a passkey, or a site that refuses it.

use url::Url;

use crate::{Browser, Context, Cookie, Driver, Error, Input, Options, Result};

/// It starts with a context's cookies, and the storage of the page that was open.
pub struct RealWindow {
    home: Context,
    browser: Browser,
    window: Context,
    cookies: Vec<Cookie>,
}

impl Context {
    /// `None` if one is open already. Setting another driver is the signal to close it.
    pub async fn open_real_window(&self) -> Result<Option<RealWindow>> {
        if let Some(remote) = self.remote() {
            let refusal = format!("No window can be opened for {}. Take over in the live view.", remote.name());
            return Err(Error::Invalid(refusal));
        }
        if self.0.update(|state| std::mem::replace(&mut state.live.driver, Driver::RealWindow)) == Driver::RealWindow {
            return Ok(None);
        }
        let browser =
            Browser::new(Options { visible: true, for_person: true, profile: None, ..self.0.browser.options() });
        let window = browser.context(self.0.folder.clone());
        self.0.limits().into_iter().for_each(|limits| window.set_limits(limits));
        window.set_driver(Driver::Person);
        let opening = async {
            self.ensure_open().await?;
            window.ensure_open().await?;
            window.change_cookies(&[], &self.cookies().await?).await;
            let page = self.url().and_then(|url| Url::parse(&url).ok()).filter(Url::has_host);
            if let Some(page) = &page {
                // Most sites keep nothing there that a sign-in needs.
                let _ = copy_storage(self, &window, &page.origin().ascii_serialization()).await;
            }
            window.input(page.map_or(Input::Reload, Input::Navigate)).await?;
            window.cookies().await
        };
        match opening.await {
            Ok(cookies) => Ok(Some(RealWindow { home: self.clone(), browser, window, cookies })),
            Err(error) => {
                browser.shutdown().await;
                self.set_driver(Driver::Person);
                Err(error)
            }
        }
    }
}

impl RealWindow {
    /// Resolves with the last page shown, once the person has closed the window or handed back.
    async fn until_left(&self) -> Option<Url> {
        let (mut status, mut page) = (self.window.status(), None);
        let closed = async {
            while let Some(url) = {
                status.mark_unchanged();
                self.window.url()
            } {
                page = Url::parse(&url).ok().filter(Url::has_host).or(page.take());
                let _ = status.changed().await;
            }
        };
        let handed_back = self.home.0.until(|state| (state.live.driver != Driver::RealWindow).then_some(()));
        tokio::select! {
            biased;
            () = closed => {}
            () = handed_back => {}
        }
        page
    }

    /// Waits until the person is done, closes the window, and carries its sign-in back to the page it ended on.
    /// `abandoned` closes it with nothing carried back.
    pub async fn bring_back(self, abandoned: impl Future<Output = ()>) -> Result<()> {
        let page = tokio::select! {
            page = self.until_left() => page,
            () = abandoned => {
                self.browser.shutdown().await;
                return Ok(());
            }
        };
        let Self { home, browser, window, cookies } = self;
        let copied = async {
            let now = window.cookies().await?;
            home.change_cookies(&cookies, &now).await;
            for origin in window.visited_origins() {
                let _ = copy_storage(&window, &home, &origin).await;
            }
            Ok::<_, crate::Error>(now != cookies)
        };
        let copied = copied.await;
        browser.shutdown().await;
        let changed = copied?;
        let Some(page) = page.filter(|_| home.life().is_some()) else { return Ok(()) };
        if changed {
            home.0.update(|state| state.live.signed_in_by_hand = Some(page.origin().ascii_serialization()));
        }
        home.navigate(&page).await.map(drop)
    }
}

async fn copy_storage(from: &Context, to: &Context, origin: &str) -> Result<()> {
    to.write_storage(origin, &from.read_storage(origin).await?).await
}
