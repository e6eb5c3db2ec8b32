//! The person's own hands on a context. Their input goes straight to the tab, and nothing of it is kept.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType, InsertTextParams, MouseButton, SetInterceptDragsParams,
};
use chromiumoxide::cdp::browser_protocol::page::{
    HandleJavaScriptDialogParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams,
};
use secrecy::SecretString;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

use crate::act::{delivered, drag_event, wheel_turned};
use crate::turn::{Element, Need, Turn};
use crate::{Chord, Context, Error, Modifiers, Outcome, Point, Rect, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Driver {
    #[default]
    Agent,
    Person,
    RealWindow,
}

/// Points are fractions of the viewport.
pub enum Input {
    /// `button` and `buttons` are as in a DOM event. `pressed` is `None` for a move.
    Mouse {
        at: Point,
        pressed: Option<bool>,
        button: u8,
        buttons: u8,
        clicks: u8,
        modifiers: Modifiers,
    },
    Wheel {
        at: Point,
        by: Point,
    },
    Key(Chord),
    Text(String),
    Choose(u32),
    AnswerDialog {
        accept: bool,
        text: Option<String>,
    },
    Navigate(Url),
    /// Back or forward by this many pages.
    Traverse(isize),
    Reload,
    NewTab,
    SelectTab(usize),
    CloseTab(usize),
}

pub struct Dropdown {
    pub options: Vec<DropdownOption>,
    /// In fractions of the viewport.
    pub bounds: Rect,
}

#[derive(Deserialize)]
pub struct DropdownOption {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
}

/// What is remembered between a person's inputs.
#[derive(Default)]
pub(crate) struct Hands {
    dropdown: Option<Element>,
    dragging: bool,
    typed: bool,
}

impl Context {
    pub fn driver(&self) -> Driver {
        self.0.read(|state| state.live.driver)
    }

    pub fn set_driver(&self, driver: Driver) {
        self.0.update(|state| {
            state.live.was_taken |= driver != Driver::Agent;
            (state.live.driver, state.live.highlight) = (driver, None);
        });
    }

    /// Whether the person has had the browser since `after_hand_back` was last called.
    pub fn was_taken(&self) -> bool {
        self.0.read(|state| state.live.was_taken)
    }

    pub async fn until_taken(&self) {
        self.0.until(|state| state.live.was_taken.then_some(())).await;
    }

    /// Waits for the agent's turn, and gives the whole view of where the person left off.
    pub async fn after_hand_back(&self) -> Result<Outcome> {
        self.0.until(|state| (state.live.driver == Driver::Agent).then_some(())).await;
        let open = self.0.update(|state| {
            (state.live.was_taken, state.traffic.refused_page) = (false, None);
            state.current().is_some()
        });
        if open { self.snapshot(None).await } else { Ok(Outcome::default()) }
    }

    /// Takes away the mark that a sign-in by hand left in the status.
    pub fn forget_sign_in_by_hand(&self) {
        self.0.update(|state| state.live.signed_in_by_hand = None);
    }

    /// Opens an empty tab if there is none.
    pub async fn ensure_tab(&self) -> Result<()> {
        self.ensure_open().await?;
        self.turn(Need::Tab).await.map(drop)
    }

    /// The passwords, codes and card numbers that the person has typed since the last call. Ask before each input
    /// that could submit them or move the focus.
    pub async fn typed_secrets(&self) -> Vec<SecretString> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Typed {
            origin: String,
            secrets: Vec<String>,
            signs_in: bool,
        }
        if !std::mem::take(&mut self.0.memory.lock().await.hands.typed) {
            return Vec::new();
        }
        let read = async {
            let turn = self.turn(Need::Tab).await?;
            let frame = turn.focused().await?.map_or_else(|| turn.tab.clone(), |field| field.frame);
            let typed: Typed = turn.call(&frame, "typedSecrets", json!([])).await?;
            turn.change_tab(|tab| {
                tab.frames.get_mut(&frame).map(|frame| frame.was_filled |= !typed.secrets.is_empty())
            })?;
            Ok::<_, Error>(typed)
        };
        let Ok(Typed { origin, secrets, signs_in }) = read.await else { return Vec::new() };
        let secrets: Vec<SecretString> = secrets.into_iter().map(Into::into).collect();
        secrets.iter().for_each(|secret| self.hide_secret(secret, std::slice::from_ref(&origin)));
        if signs_in {
            self.0.update(|state| state.live.signed_in_by_hand = Some(origin));
        }
        secrets
    }

    /// A press on a native dropdown is not sent. Its list is returned, for the caller to draw.
    pub async fn input(&self, input: Input) -> Result<Option<Dropdown>> {
        let mut turn = self.turn(Need::Tab).await?;
        let (session, screen) = (turn.session()?, turn.screen());
        let on_screen = |at: Point| Point { x: at.x * screen.width(), y: at.y * screen.height() };
        match input {
            Input::Mouse { at, pressed, button, buttons, clicks, modifiers } => {
                let at = on_screen(at);
                if (pressed, button) == (Some(true), 0)
                    && let Ok(Some(dropdown)) = turn.dropdown_at(at).await
                {
                    return Ok(Some(dropdown));
                }
                let kind = match pressed {
                    Some(true) => DispatchMouseEventType::MousePressed,
                    Some(false) => DispatchMouseEventType::MouseReleased,
                    None => DispatchMouseEventType::MouseMoved,
                };
                let button = match (pressed, button, buttons & 1) {
                    (None, _, 0) => MouseButton::None,
                    (None, ..) | (_, 0, _) => MouseButton::Left,
                    (_, 1, _) => MouseButton::Middle,
                    _ => MouseButton::Right,
                };
                if !turn.follow_drag(at, pressed).await? {
                    let event = DispatchMouseEventParams {
                        button: Some(button),
                        buttons: Some(buttons.into()),
                        click_count: pressed.map(|_| clicks.max(1).into()),
                        modifiers: Some(modifiers.bits()),
                        ..DispatchMouseEventParams::new(kind, at.x, at.y)
                    };
                    // Awaited, so that a drag which it starts is known of by the next move.
                    turn.deliver(&session, session.send(event)).await?;
                }
            }
            Input::Wheel { at, by } => session.post(wheel_turned(on_screen(at), by)),
            // Keys are awaited, so that what they typed is in the page when `typed_secrets` asks.
            Input::Key(chord) => {
                turn.memory.hands.typed = true;
                turn.send_keys(&session, &[chord]).await?;
            }
            Input::Text(text) => {
                turn.memory.hands.typed = true;
                turn.deliver(&session, session.send(InsertTextParams::new(text))).await?;
            }
            Input::Choose(index) => {
                if let Some(dropdown) = turn.memory.hands.dropdown.take() {
                    delivered(turn.call_on::<IgnoredAny>(&dropdown, "chooseAt", &[json!(index)]).await)?;
                }
            }
            Input::AnswerDialog { accept, text } => {
                session.post(HandleJavaScriptDialogParams { accept, prompt_text: text })
            }
            Input::Navigate(url) => match turn.inner.limits().and_then(|limits| limits.refusal(&url, None)) {
                Some(refusal) => return Err(Error::Invalid(refusal)),
                None => session.post(NavigateParams::new(url.as_str())),
            },
            Input::Traverse(offset) => {
                session.post(NavigateToHistoryEntryParams::new(turn.history_entry(offset).await?))
            }
            Input::Reload => session.post(ReloadParams::default()),
            Input::NewTab => turn.add_tab().await?,
            Input::SelectTab(index) => {
                let id = turn.tab_at(index)?;
                turn.inner.update(|state| state.select(&id));
            }
            Input::CloseTab(index) => {
                let id = turn.tab_at(index)?;
                // With no tab the live view would close under the person's hands.
                if turn.inner.read(|state| state.tabs.len() == 1) {
                    turn.add_tab().await?;
                }
                turn.inner.close_tab(&id);
            }
        }
        Ok(None)
    }
}

impl Turn<'_> {
    async fn dropdown_at(&mut self, point: Point) -> Result<Option<Dropdown>> {
        #[derive(Deserialize)]
        struct Listed {
            options: Option<Vec<DropdownOption>>,
        }
        let Some(element) = self.element_at(point).await? else { return Ok(None) };
        let Listed { options: Some(options) } = self.call_on(&element, "dropdownOf", &[]).await? else {
            return Ok(None);
        };
        let bounds = self.locate(&element).await?.as_share_of(self.screen());
        self.memory.hands.dropdown = Some(element);
        Ok(Some(Dropdown { options, bounds }))
    }

    /// Carries on a drag of the browser's own. Returns whether that takes the place of the mouse's event.
    async fn follow_drag(&mut self, at: Point, pressed: Option<bool>) -> Result<bool> {
        let session = self.session()?;
        let data = self.change_tab(|tab| if pressed.is_some() { tab.drag.take() } else { tab.drag.clone() })?;
        let Some(data) = data.filter(|_| pressed != Some(true)) else {
            pressed.into_iter().for_each(|down| session.post(SetInterceptDragsParams::new(down)));
            self.memory.hands.dragging = false;
            return Ok(false);
        };
        let entered = std::mem::replace(&mut self.memory.hands.dragging, pressed.is_none());
        let stages = [("dragEnter", !entered), ("dragOver", true), ("drop", pressed.is_some())];
        for (kind, _) in stages.into_iter().filter(|(_, due)| *due) {
            self.deliver(&session, session.send(drag_event(kind, at, &data))).await?;
        }
        Ok(pressed.is_none())
    }
}
