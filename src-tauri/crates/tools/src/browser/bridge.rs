//! Converts between the browser's types and the protocol's, which know nothing of each other.

use std::time::Duration;

use errand_browser::{Options, Status, Viewport};
use errand_protocol::{BrowserSettings, BrowserState, Error, ErrorCode, Highlight, Tab};

pub fn options(settings: &BrowserSettings) -> Options {
    Options {
        executable: settings.executable.clone().map(Into::into),
        visible: settings.visible,
        viewport: Viewport {
            width: settings.viewport_width,
            height: settings.viewport_height,
            scale: settings.device_scale,
        },
        action_timeout: Duration::from_secs(settings.action_timeout_seconds.into()),
        navigation_timeout: Duration::from_secs(settings.navigation_timeout_seconds.into()),
    }
}

pub fn state_of(status: &Status) -> BrowserState {
    let tabs = status.tabs.iter().map(|tab| Tab {
        title: tab.title.clone(),
        url: tab.url.clone(),
        active: tab.current,
        loading: tab.loading,
    });
    let highlight = status.highlight.map(|errand_browser::Highlight { action, bounds }| Highlight {
        action,
        x: bounds.left,
        y: bounds.top,
        width: bounds.width(),
        height: bounds.height(),
    });
    BrowserState { tabs: tabs.collect(), highlight }
}

/// The error as a person is told it.
pub fn to_protocol(error: &errand_browser::Error) -> Error {
    use errand_browser::Error::{NoBrowser, NotABrowser};
    let (code, next_step) = match error {
        NoBrowser => (ErrorCode::NoBrowser, "Install one of them, or give its path in Settings or in ERRAND_CHROMIUM."),
        NotABrowser(_) => {
            (ErrorCode::NoBrowser, "Install Chromium, or correct the path in Settings or in ERRAND_CHROMIUM.")
        }
        _ => (
            ErrorCode::BrowserFailed,
            "Check that it starts by itself, or choose another in Settings or ERRAND_CHROMIUM.",
        ),
    };
    Error::new(code, error.to_string(), next_step)
}
