//! Converts between the browser's types and the protocol's, which know nothing of each other.

use std::time::Duration;

use errand_browser::{Chord, Dialog, Input, Modifiers, Options, Point, Status, Viewport};
use errand_policy::site_of;
use errand_protocol::{
    BrowserInput, BrowserSettings, BrowserState, Driver, Dropdown, DropdownOption, Error, ErrorCode, Highlight,
    MouseAction, PageDialog, Tab,
};

use super::navigate::address;

/// In bytes.
const LONGEST_PASTE: usize = 1_000_000;

/// Without the proxy, whose password only the engine can reach.
pub fn options(settings: &BrowserSettings) -> Options {
    Options {
        executable: settings.executable.clone().map(Into::into),
        visible: settings.visible,
        for_person: false,
        profile: None,
        ordinary: settings.ordinary,
        proxy: None,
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
    let driver = match status.driver {
        errand_browser::Driver::Agent => Driver::Agent,
        errand_browser::Driver::Person => Driver::Person,
        errand_browser::Driver::RealWindow => Driver::RealWindow,
    };
    let dialog = status.dialog.clone().map(|Dialog { kind, message, default_text }| PageDialog {
        kind,
        message,
        default_text: default_text.unwrap_or_default(),
    });
    let signed_in_at = status.signed_in_by_hand.as_ref().and_then(|origin| origin.parse().ok());
    BrowserState {
        tabs: tabs.collect(),
        highlight,
        driver,
        dialog,
        sign_in_offer: signed_in_at.as_ref().and_then(site_of),
        remote: status.remote.clone(),
    }
}

/// `None` for a key that has no counterpart, such as a media key.
pub fn input_of(input: BrowserInput) -> Result<Option<Input>, Error> {
    let invalid = |cause| Error::new(ErrorCode::InvalidInput, cause, "Check it and try again.");
    Ok(Some(match input {
        BrowserInput::Mouse { action, x, y, button, buttons, clicks, modifiers } => Input::Mouse {
            at: Point { x, y },
            pressed: (action != MouseAction::Move).then_some(action == MouseAction::Down),
            modifiers: Modifiers::parse(modifiers.iter().map(String::as_str)).unwrap_or_default(),
            button,
            buttons,
            clicks,
        },
        BrowserInput::Wheel { x, y, delta_x, delta_y } => {
            Input::Wheel { at: Point { x, y }, by: Point { x: delta_x, y: delta_y } }
        }
        BrowserInput::Key { key, modifiers } => match Chord::as_pressed(&key, &modifiers) {
            Some(chord) => Input::Key(chord),
            None => return Ok(None),
        },
        BrowserInput::Text { text } if text.len() > LONGEST_PASTE => {
            return Err(invalid("That text is over 1 MB.".to_owned()));
        }
        BrowserInput::Text { text } => Input::Text(text),
        BrowserInput::Choose { index } => Input::Choose(index),
        BrowserInput::AnswerDialog { accept, text } => Input::AnswerDialog { accept, text },
        BrowserInput::Navigate { address: typed } => match address(&typed, None) {
            Ok(url) => Input::Navigate(url),
            Err(_) => return Err(invalid("That is not a web address.".to_owned())),
        },
        BrowserInput::Back => Input::Traverse(-1),
        BrowserInput::Forward => Input::Traverse(1),
        BrowserInput::Reload => Input::Reload,
        BrowserInput::NewTab => Input::NewTab,
        BrowserInput::SelectTab { index } => Input::SelectTab(index as usize),
        BrowserInput::CloseTab { index } => Input::CloseTab(index as usize),
    }))
}

pub fn dropdown_of(errand_browser::Dropdown { options, bounds }: errand_browser::Dropdown) -> Dropdown {
    let option =
        |errand_browser::DropdownOption { label, selected, disabled }| DropdownOption { label, selected, disabled };
    Dropdown {
        options: options.into_iter().map(option).collect(),
        x: bounds.left,
        y: bounds.bottom,
        width: bounds.width(),
    }
}

/// The error as a person is told it.
pub fn to_protocol(error: &errand_browser::Error) -> Error {
    use errand_browser::Error::{Invalid, Launch, NoBrowser, NotABrowser, ProfileInUse, Unreachable};
    let (code, next_step) = match error {
        NoBrowser => (ErrorCode::NoBrowser, "Install one of them, or give its path in Settings or in ERRAND_CHROMIUM."),
        NotABrowser(_) => {
            (ErrorCode::NoBrowser, "Install Chromium, or correct the path in Settings or in ERRAND_CHROMIUM.")
        }
        ProfileInUse => (ErrorCode::BrowserFailed, "Close that thread's browser, or wait for it to finish."),
        Unreachable(_) => (ErrorCode::BrowserFailed, "Check the browser in Settings, or what --cdp names."),
        Invalid(_) => (ErrorCode::InvalidInput, ""),
        Launch(_) => (
            ErrorCode::BrowserFailed,
            "Check that it starts by itself, or choose another in Settings or ERRAND_CHROMIUM.",
        ),
        _ => (ErrorCode::BrowserFailed, "Try again."),
    };
    Error::new(code, error.to_string(), next_step)
}
