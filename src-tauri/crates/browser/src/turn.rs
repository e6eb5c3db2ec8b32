//! One action's hold on a context: its current tab, that tab's frames, and the elements in them.

use std::time::Duration;

use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::MutexGuard;

use crate::act::Examined;
use crate::cdp::Session;
use crate::context::Inner;
use crate::person::Hands;
use crate::refs::{self, Known, Place, Refs};
use crate::state::{Frame, State, Tab};
use crate::view::View;
use crate::world::World;
use crate::{Context, Error, Notice, Options, Point, Result, Viewport};

/// What a context remembers from one action to the next.
#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) refs: Refs,
    /// The view that the caller has, which the next changes are measured from.
    pub(crate) shown: Option<View>,
    pub(crate) pointer: Point,
    /// Kept here until they are reported, so that an action that fails loses none.
    pub(crate) notices: Vec<Notice>,
    /// The tabs that the caller has been told of.
    pub(crate) known_tabs: Vec<String>,
    pub(crate) examined: Examined,
    pub(crate) hands: Hands,
}

/// What an action needs of the current tab.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// Its page, with no dialog in the way.
    Page,
    /// Only the tab, as it is.
    Tab,
    /// Any working tab, since the page is about to be left.
    Departure,
}

pub(crate) struct Turn<'a> {
    pub(crate) context: &'a Context,
    pub(crate) inner: &'a Inner,
    pub(crate) memory: MutexGuard<'a, Memory>,
    pub(crate) options: Options,
    /// The id of the current tab, and of its main frame.
    pub(crate) tab: String,
    /// How long the page may take to answer.
    pub(crate) patience: Duration,
}

/// An element that an action is about.
#[derive(Clone)]
pub(crate) struct Element {
    pub(crate) frame: String,
    pub(crate) local: u64,
    /// Such as `button "Save"`.
    pub(crate) label: String,
    pub(crate) kind: FieldKind,
}

/// How a field takes its value.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FieldKind {
    Line,
    /// One character, after which the focus moves to the next box.
    Boxes,
    /// Several lines, or an editor.
    Text,
    /// A date, time, colour or range.
    Whole,
    Slider,
    Select,
    Toggle,
    File,
    ReadOnly,
    None,
    /// It may turn into a field when it is clicked.
    Unknown,
}

impl Context {
    /// Opens the context if need be, with no tab.
    pub async fn ensure_open(&self) -> Result<()> {
        self.open_for(Need::Departure, &mut *self.0.memory.lock().await).await
    }

    async fn open_for(&self, need: Need, memory: &mut Memory) -> Result<()> {
        let inner = &*self.0;
        *inner.last_turn.lock() = tokio::time::Instant::now();
        if let Some(ending) = inner.read(State::ending) {
            self.close().await;
            memory.notices.push(match ending {
                _ if need != Need::Departure => return Err(ending),
                Error::LinkLost(name) => {
                    Notice::Message(format!("The connection to {name} had been lost, and was made afresh."))
                }
                _ => Notice::BrowserRestarted,
            });
        }
        if inner.read(|state| state.link.is_none()) {
            memory.shown = None;
            self.0.open().await?;
        }
        Ok(())
    }

    pub(crate) async fn turn(&self, need: Need) -> Result<Turn<'_>> {
        let inner = &*self.0;
        let mut memory = inner.memory.lock().await;
        self.open_for(need, &mut memory).await?;
        if inner.read(|state| state.current().is_none()) {
            inner.open_tab().await?;
        }
        let options = inner.browser.options();
        let patience = options.action_timeout;
        let mut turn = Turn { context: self, inner, memory, options, tab: String::new(), patience };
        turn.follow_current_tab()?;
        turn.prepare(need).await?;
        Ok(turn)
    }

    /// A few words for a target, such as `button "Save"`, and a check that it is still there.
    pub async fn label(&self, target: &str) -> Result<String> {
        Ok(self.turn(Need::Page).await?.element(target).await?.label)
    }
}

impl Turn<'_> {
    pub(crate) fn follow_current_tab(&mut self) -> Result<()> {
        let current = self.inner.read(|state| state.current().map(|tab| tab.id.clone()));
        self.tab = current.ok_or_else(|| self.inner.read(lost))?;
        Ok(())
    }

    pub(crate) fn with_tab<T>(&self, read: impl FnOnce(&Tab) -> T) -> Result<T> {
        self.inner.read(|state| state.tab(&self.tab).map(read).ok_or_else(|| lost(state)))
    }

    pub(crate) fn change_tab<T>(&self, change: impl FnOnce(&mut Tab) -> T) -> Result<T> {
        self.inner.update(|state| state.tab_mut(&self.tab).map(change).ok_or_else(|| lost(state)))
    }

    pub(crate) fn session(&self) -> Result<Session> {
        self.with_tab(|tab| tab.session.clone())
    }

    pub(crate) fn frame(&self, id: &str) -> Result<Frame> {
        self.with_tab(|tab| tab.frames.get(id).cloned())?.ok_or(Error::PageChanged)
    }

    pub(crate) fn viewport(&self) -> Viewport {
        self.inner.read(|state| state.link.as_ref().map_or(self.options.viewport, |link| link.viewport))
    }

    /// The frame's world, with every child frame tied to its element.
    pub(crate) async fn world(&self, id: &str) -> Result<World> {
        let frame = self.frame(id)?;
        if frame.is_silent() {
            return Err(Error::Unresponsive);
        }
        let world = match frame.world {
            Some(world) => world,
            None => self.guard(id, self.patience, World::create(frame.session, id)).await?,
        };
        let (secrets, secrets_told) = self.secrets_for(&frame.url, frame.secrets_told);
        if !secrets.is_empty() {
            self.guard(id, self.patience, world.call::<()>("keepSecrets", json!([secrets]))).await?;
        }
        let unadopted = self.change_tab(|tab| {
            let current = tab.frames.get_mut(id).filter(|current| current.document == frame.document)?;
            (current.world, current.secrets_told) = (Some(world.clone()), secrets_told);
            let children = tab.frames.iter().filter(|(_, child)| child.parent.as_deref() == Some(id) && !child.adopted);
            Some(children.map(|(child, _)| child.clone()).collect::<Vec<_>>())
        });
        let unadopted = unadopted?.ok_or(Error::PageChanged)?;
        if !unadopted.is_empty() {
            let adoptions = join_all(unadopted.iter().map(|child| world.adopt_frame(child)));
            self.guard(id, self.patience, async { Ok(adoptions.await) }).await?;
            self.change_tab(|tab| {
                tab.frames.iter_mut().for_each(|(child, frame)| frame.adopted |= unadopted.contains(child));
            })?;
        }
        Ok(world)
    }

    /// Calls a function of `api.js` in a frame.
    pub(crate) async fn call<T: DeserializeOwned>(&self, frame: &str, name: &str, arguments: Value) -> Result<T> {
        let world = self.world(frame).await?;
        self.guard(frame, self.patience, world.call(name, arguments)).await
    }

    /// Calls a function whose first argument is the element.
    pub(crate) async fn call_on<T: DeserializeOwned>(
        &self,
        element: &Element,
        name: &str,
        rest: &[Value],
    ) -> Result<T> {
        let arguments = [&[json!(element.local)], rest].concat();
        self.call(&element.frame, name, arguments.into()).await.map_err(|error| error.about(&element.label))
    }

    pub(crate) async fn element_if(&self, target: Option<&str>) -> Result<Option<Element>> {
        match target {
            Some(target) => self.element(target).await.map(Some),
            None => Ok(None),
        }
    }

    /// Resolves a ref, or a CSS selector that matches one element in the tab.
    pub(crate) async fn element(&self, target: &str) -> Result<Element> {
        let stale = |reason: &str| Error::Stale { target: target.to_owned(), reason: reason.to_owned() };
        let (frame, local) = match refs::parse(target).map(|number| self.memory.refs.look_up(number)) {
            None => self.select(target).await?,
            Some(Known::Never) => return Err(Error::NoSuchTarget(format!("No view has shown the ref {target}."))),
            Some(Known::Once) => return Err(stale("its page has been left")),
            Some(Known::At(Place { frame, document, local })) => {
                let holds = |tab: &Tab| tab.frames.get(&frame).is_some_and(|frame| frame.document == document);
                match self.inner.read(|state| state.tabs.iter().position(holds)) {
                    None => return Err(stale("its page has been left")),
                    Some(_) if self.with_tab(holds)? => (frame, local),
                    Some(index) => {
                        return Err(Error::Invalid(format!("{target} is in tab {index}. Select that tab first.")));
                    }
                }
            }
        };
        self.element_in(frame, local).await.map_err(|error| error.about(target))
    }

    pub(crate) async fn element_in(&self, frame: String, local: u64) -> Result<Element> {
        #[derive(Deserialize)]
        struct Summary {
            label: String,
            kind: FieldKind,
        }
        let Summary { label, kind } = self.call(&frame, "summarise", json!([local])).await?;
        Ok(Element { frame, local, label, kind })
    }

    async fn select(&self, selector: &str) -> Result<(String, u64)> {
        let own: Option<Vec<u64>> = self.call(&self.tab, "refsMatching", json!([selector])).await?;
        let own =
            own.ok_or_else(|| Error::NoSuchTarget(format!("{selector:?} is neither a ref nor a CSS selector.")))?;
        let mut found: Vec<_> = own.into_iter().map(|local| (self.tab.clone(), local)).collect();
        for frame in if found.is_empty() { self.child_frames()? } else { Vec::new() } {
            let locals: Vec<u64> = self.call(&frame, "refsMatching", json!([selector])).await.unwrap_or_default();
            found.extend(locals.into_iter().map(|local| (frame.clone(), local)));
        }
        match <[_; 1]>::try_from(found) {
            Ok([only]) => Ok(only),
            Err(found) => {
                Err(Error::NoSuchTarget(format!("{} elements match the selector {selector:?}.", found.len())))
            }
        }
    }

    /// Every frame below the main one that can answer now.
    pub(crate) fn child_frames(&self) -> Result<Vec<String>> {
        self.with_tab(|tab| {
            let ready =
                tab.frames.iter().filter(|(id, frame)| **id != tab.id && !frame.is_silent() && !frame.is_navigating());
            ready.map(|(id, _)| id.clone()).collect()
        })
    }
}

pub(crate) fn lost(state: &State) -> Error {
    state.ending().unwrap_or(Error::PageChanged)
}
