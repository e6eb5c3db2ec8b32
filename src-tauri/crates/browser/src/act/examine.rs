//! Reads what an input would work before it is sent, and holds the input to that reading where it matters.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Chord;
use crate::turn::{Element, Need, Turn};
use crate::{Context, Error, Point, Result};

const DEEPEST_FRAME: usize = 8;

/// Where an input is to go.
#[derive(Clone, Copy)]
pub enum Aimed<'a> {
    Target(&'a str),
    Point(Point),
    Focus,
}

#[derive(Clone, Copy)]
pub enum Gesture<'a> {
    Press,
    /// A press, and then this text in place of what the field holds.
    Type(&'a str),
    Key(&'a Chord),
    /// Enter, once this text has been typed.
    Submit(&'a str),
}

/// A control as the page has it, with all that using it would submit. Passwords and card numbers are masked.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Control {
    /// The address of the document that holds it.
    pub page: String,
    pub role: String,
    pub name: String,
    pub link: Option<String>,
    pub heading: String,
    pub dialog: String,
    pub form: Option<Form>,
    pub fields: Vec<Field>,
    pub amounts: Vec<String>,
    pub record: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Form {
    pub action: String,
    pub posts: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Field {
    pub label: String,
    pub value: String,
    /// `line`, `text`, `search`, `password`, `new_password`, `card`, `file` or `hidden`.
    pub kind: String,
}

pub struct Examination {
    /// Such as `button "Save"`. Empty where nothing has the focus.
    pub label: String,
    pub controls: Vec<Control>,
}

/// What has been examined for the next action.
#[derive(Default)]
pub(crate) struct Examined {
    controls: Vec<Control>,
    pub(crate) element: Option<Element>,
    /// Each by the target that named it. One that was aimed at by a point has an empty name.
    pub(crate) targets: Vec<(String, Element)>,
}

impl Context {
    /// Voids every earlier examination, so that each serves one action.
    pub async fn forget_examined(&self) {
        self.0.memory.lock().await.examined = Examined::default();
    }

    /// The address of the document that holds a target or, with none, the open file chooser.
    pub async fn page_of(&self, target: Option<&str>) -> Result<Option<String>> {
        let mut turn = self.turn(Need::Page).await?;
        let frame = match target {
            Some(target) => {
                let element = turn.element(target).await?;
                turn.memory.examined.targets.push((target.to_owned(), element.clone()));
                Some(turn.memory.examined.element.insert(element).frame.clone())
            }
            None => turn.with_tab(|tab| tab.chooser.as_ref().map(|chooser| chooser.frame.clone()))?,
        };
        Ok(frame.and_then(|frame| turn.frame(&frame).ok()).map(|frame| frame.url).filter(|url| url.starts_with("http")))
    }

    /// Whether the current page is the answer to a form, which reloading would send again.
    pub fn came_from_form(&self) -> bool {
        self.0.read(|state| state.current().is_some_and(|tab| tab.posted))
    }

    pub async fn examine(&self, aimed: Aimed<'_>, gesture: Gesture<'_>) -> Result<Examination> {
        let mut turn = self.turn(Need::Page).await?;
        let element = match aimed {
            Aimed::Target(target) => Some(turn.element(target).await?),
            Aimed::Point(point) => turn.element_at(point).await?,
            Aimed::Focus => turn.focused().await?,
        };
        let controls = turn.controls(element.as_ref(), gesture).await?;
        let label = element.as_ref().map(|element| element.label.clone()).unwrap_or_default();
        turn.memory.examined.controls.extend(controls.iter().cloned());
        let target = match aimed {
            Aimed::Target(target) => Some(target.to_owned()),
            Aimed::Point(_) => Some(String::new()),
            Aimed::Focus => None,
        };
        turn.memory.examined.targets.extend(target.zip(element.clone()));
        turn.memory.examined.element = element;
        Ok(Examination { label, controls })
    }
}

impl Turn<'_> {
    /// The element under a point of the screen, in whichever frame.
    pub(crate) async fn element_at(&self, mut point: Point) -> Result<Option<Element>> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Hit {
            Frame { frame: String, share: Point },
            Element { local: Option<u64> },
        }
        self.check_on_screen(point)?;
        let mut holder = self.tab.clone();
        for depth in 0..DEEPEST_FRAME {
            match self.call(&holder, "refAt", json!([point, depth > 0])).await? {
                Hit::Frame { frame, share } => (holder, point) = (frame, share),
                Hit::Element { local: Some(local) } => return self.element_in(holder, local).await.map(Some),
                Hit::Element { local: None } => return Ok(None),
            }
        }
        Err(Error::Invalid("That point is too many frames deep.".to_owned()))
    }

    async fn controls(&self, element: Option<&Element>, gesture: Gesture<'_>) -> Result<Vec<Control>> {
        let input = match gesture {
            Gesture::Press => json!({ "key": null, "alt": false, "text": null }),
            Gesture::Type(text) => json!({ "key": null, "alt": false, "text": text }),
            Gesture::Key(chord) => json!({ "key": chord.key(), "alt": chord.holds_alt(), "text": null }),
            Gesture::Submit(text) => json!({ "key": "Enter", "alt": false, "text": text }),
        };
        match (element, gesture) {
            (Some(element), _) => self.call_on(element, "examine", &[input]).await,
            (None, Gesture::Key(_)) => self.call(&self.tab, "examine", json!([Value::Null, input])).await,
            (None, _) => Ok(Vec::new()),
        }
    }

    /// Fails if the input would work a weighty control that was not examined just as it is now.
    pub(crate) async fn vet(&self, element: Option<&Element>, gesture: Gesture<'_>) -> Result<()> {
        self.check_examined(&self.controls(element, gesture).await?).map(drop)
    }

    pub(crate) async fn vet_at(&self, point: Point) -> Result<()> {
        self.vet(self.element_at(point).await?.as_ref(), Gesture::Press).await
    }

    /// Returns whether any is weighty.
    pub(crate) fn check_examined(&self, controls: &[Control]) -> Result<bool> {
        let Some(limits) = self.inner.limits() else { return Ok(false) };
        let weighty: Vec<_> = controls.iter().filter(|control| limits.is_weighty(control)).collect();
        match weighty.iter().find(|control| !self.memory.examined.controls.contains(control)) {
            Some(Control { role, name, .. }) => Err(Error::Unapproved(format!("{role} {name:?}"))),
            None => Ok(!weighty.is_empty()),
        }
    }
}
