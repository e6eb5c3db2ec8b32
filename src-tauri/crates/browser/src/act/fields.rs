//! Gives fields their values in the way that each kind takes them, and reads the values back.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::aim::Purpose;
use super::{Chord, Click, Gesture, Step, delivered};
use crate::turn::{Element, FieldKind, Need, Turn};
use crate::{Context, Error, Inspection, Notice, Obstacle, Outcome, Point, Result};

const LONGEST_TEXT: usize = 100_000;
/// Longer text is entered at once instead of key by key.
const LONGEST_KEYED: usize = 200;
const MOST_SLIDER_STEPS: usize = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Typing {
    /// Presses Enter afterwards, if the text took.
    pub submit: bool,
    /// Lets the page react to each key before the next.
    pub slowly: bool,
}

/// One field of a form. For a checkbox or radio button, the value is `true` or `false`.
pub struct Entry {
    pub target: String,
    pub value: String,
}

#[derive(Deserialize)]
struct Claim {
    kind: FieldKind,
    empty: bool,
}

#[derive(Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
enum ReadBack {
    Same,
    Reformatted { shown: Option<String> },
    Different { shown: Option<String> },
}

impl Context {
    /// Replaces what a field holds.
    pub async fn type_into(&self, target: &str, text: &str, typing: Typing) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        let mut step = turn.begin_on(&element).await?;
        turn.enter(&element, text, typing, &mut step).await?;
        turn.submit_if(text, typing, step).await
    }

    /// Replaces what the field at a point holds, or the one that has the focus.
    pub async fn type_at(&self, point: Option<Point>, text: &str, typing: Typing) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let mut step = match point {
            Some(point) => turn.begin_at(point).await?,
            None => turn.begin(None).await?,
        };
        if let Some(point) = point {
            turn.vet_at(point).await?;
            turn.press(&turn.session()?, point, Click::default()).await?;
            turn.settle(&mut step).await?;
        }
        let element = turn
            .focused()
            .await?
            .ok_or_else(|| Error::Invalid("No field has the focus. Click one first.".to_owned()))?;
        step.target.clone_from(&element.label);
        match element.kind {
            FieldKind::Line | FieldKind::Text | FieldKind::Boxes => {
                turn.key_in(&element, text, typing, &mut step).await?
            }
            _ => turn.enter(&element, text, typing, &mut step).await?,
        }
        turn.submit_if(text, typing, step).await
    }

    /// Fills fields in order, and stops at the first that fails.
    pub async fn fill(&self, entries: &[Entry]) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let mut step = turn.begin(None).await?;
        for (done, Entry { target, value }) in entries.iter().enumerate() {
            let entered = match turn.element(target).await {
                Ok(element) => turn.enter(&element, value, Typing::default(), &mut step).await,
                Err(error) => Err(error),
            };
            let failure = match entered {
                Err(error) if done == 0 => return Err(error),
                Err(error) => Some(error.to_string()),
                Ok(()) => step.failure.take(),
            };
            if let Some(failure) = failure {
                step.failure = Some(format!("Filled {done} of {} fields, then stopped. {failure}", entries.len()));
                break;
            }
        }
        turn.finish(step).await
    }
}

impl Turn<'_> {
    /// The element that has the keys, in whichever frame.
    pub(crate) async fn focused(&self) -> Result<Option<Element>> {
        let mut frame = self.tab.clone();
        while let Some(child) = self.call(&frame, "focusedFrame", json!([])).await? {
            frame = child;
        }
        match self.call(&frame, "focusedRef", json!([])).await? {
            Some(local) => self.element_in(frame, local).await.map(Some),
            None => Ok(None),
        }
    }

    async fn submit_if(&mut self, text: &str, typing: Typing, mut step: Step) -> Result<Outcome> {
        if typing.submit && step.failure.is_none() && self.with_tab(|tab| tab.dialog.is_none())? {
            match async { self.vet(self.focused().await?.as_ref(), Gesture::Submit(text)).await }.await {
                Ok(()) => self.send_keys(&self.session()?, &[Chord::plain("Enter")]).await?,
                Err(error @ Error::Unapproved(_)) => {
                    step.failure =
                        Some(format!("Typed, but did not press Enter. {error} Press Enter by itself to ask."));
                }
                Err(error) => delivered::<()>(Err(error))?,
            }
            step.settled = false;
        }
        self.finish(step).await
    }

    async fn enter(&mut self, element: &Element, text: &str, typing: Typing, step: &mut Step) -> Result<()> {
        let refuse = |obstacle: Obstacle| Err(Error::from(obstacle).about(&element.label));
        match element.kind {
            FieldKind::None | FieldKind::File => refuse(Obstacle::NotEditable),
            FieldKind::ReadOnly => refuse(Obstacle::ReadOnly),
            FieldKind::Select => self.choose(element, &[text.to_owned()], step).await,
            FieldKind::Toggle => self.toggle(element, text, step).await,
            FieldKind::Slider => self.slide(element, text, step).await,
            FieldKind::Whole => {
                self.aim(element, Purpose::Use).await?;
                self.call_on::<IgnoredAny>(element, "setWhole", &[json!(text)]).await?;
                let verdict = self.read_back(element, text, step).await?;
                self.report(element, verdict, step);
                Ok(())
            }
            FieldKind::Unknown => {
                self.press_on(element, Click::default()).await?;
                self.settle(step).await?;
                self.key_in(element, text, typing, step).await
            }
            FieldKind::Line | FieldKind::Text | FieldKind::Boxes => {
                self.press_on(element, Click::default()).await?;
                self.key_in(element, text, typing, step).await
            }
        }
    }

    async fn key_in(&mut self, element: &Element, text: &str, typing: Typing, step: &mut Step) -> Result<()> {
        if text.chars().count() > LONGEST_TEXT {
            return Err(Error::Invalid(format!("The text is over the limit of {LONGEST_TEXT} characters.")));
        }
        let kind = self.replace_text(element, text, typing.slowly).await?;
        let mut verdict = self.read_back(element, text, step).await?;
        // A mask that moves the caret a moment after each key needs that moment.
        if matches!(verdict, ReadBack::Different { .. }) && kind == FieldKind::Line && !typing.slowly {
            self.replace_text(element, text, true).await?;
            verdict = self.read_back(element, text, step).await?;
        }
        self.report(element, verdict, step);
        Ok(())
    }

    async fn replace_text(&self, element: &Element, text: &str, slowly: bool) -> Result<FieldKind> {
        let Claim { kind, empty } = self.call_on(element, "claimKeys", &[]).await?;
        let session = self.frame(&element.frame)?.session;
        let slowly = slowly || kind == FieldKind::Boxes;
        if !empty {
            self.send_keys(&session, &[Chord::shortcut("a")]).await?;
            // An editor keeps its formatting when the new text simply replaces the selection.
            if kind != FieldKind::Text || text.is_empty() {
                self.send_keys(&session, &[Chord::plain("Backspace")]).await?;
            }
            self.call::<()>(&element.frame, "nextFrame", json!([])).await?;
        }
        let keyed = text.chars().count() <= LONGEST_KEYED
            && !text.contains(char::is_control)
            && (slowly || kind != FieldKind::Text);
        if !keyed {
            return self.insert_text(&session, text).await.map(|()| kind);
        }
        let keys: Vec<_> = text.chars().map(Chord::typed).collect();
        for batch in keys.chunks(if slowly { 1 } else { LONGEST_KEYED }) {
            self.send_keys(&session, batch).await?;
            if slowly && self.call::<()>(&element.frame, "afterKey", json!([])).await.is_err() {
                break;
            }
        }
        Ok(kind)
    }

    async fn read_back(&mut self, element: &Element, text: &str, step: &mut Step) -> Result<ReadBack> {
        let document = self.frame(&element.frame).map(|frame| frame.document);
        self.settle(step).await?;
        if self.frame(&element.frame).map(|frame| frame.document) != document {
            return Ok(ReadBack::Same);
        }
        match self.call(&element.frame, "readBack", json!([text])).await {
            Err(Error::PageChanged | Error::DialogOpen(_)) => Ok(ReadBack::Same),
            verdict => verdict,
        }
    }

    fn report(&mut self, element: &Element, verdict: ReadBack, step: &mut Step) {
        let holds = |shown: Option<String>| shown.map_or("something else".to_owned(), |shown| format!("{shown:?}"));
        match verdict {
            ReadBack::Same => {}
            ReadBack::Reformatted { shown } => {
                self.memory.notices.push(Notice::Message(format!("The page rewrote the text as {}.", holds(shown))));
            }
            ReadBack::Different { shown } => {
                step.failure = Some(format!("The text did not take: {} holds {}.", element.label, holds(shown)));
            }
        }
    }

    async fn toggle(&mut self, element: &Element, value: &str, step: &mut Step) -> Result<()> {
        let wanted = match value.trim().to_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" | "1" => true,
            "false" | "off" | "no" | "unchecked" | "0" => false,
            _ => return Err(Error::from(Obstacle::Format("true or false".to_owned())).about(&element.label)),
        };
        if self.call_on::<Inspection>(element, "inspect", &[]).await?.checked == Some(wanted) {
            return Ok(());
        }
        self.press_on(element, Click::default()).await?;
        self.settle(step).await?;
        if self.call_on::<Inspection>(element, "inspect", &[]).await.is_ok_and(|now| now.checked != Some(wanted)) {
            step.failure =
                Some(format!("{} is still {}.", element.label, if wanted { "unchecked" } else { "checked" }));
        }
        Ok(())
    }

    /// Moves a slider that the page draws itself, by its arrow keys.
    async fn slide(&mut self, element: &Element, value: &str, step: &mut Step) -> Result<()> {
        let not_a_number = |_| Error::from(Obstacle::Format("a number".to_owned())).about(&element.label);
        let wanted: f64 = value.trim().parse().map_err(not_a_number)?;
        let session = self.aim(element, Purpose::Use).await?.session;
        self.call_on::<IgnoredAny>(element, "focus", &[]).await?;
        let mut now = self.call_on::<Inspection>(element, "inspect", &[]).await?.number;
        for _ in 0..MOST_SLIDER_STEPS {
            let Some(before) = now.filter(|now| *now != wanted) else { break };
            self.send_keys(&session, &[Chord::plain(if before < wanted { "ArrowRight" } else { "ArrowLeft" })]).await?;
            self.call::<()>(&element.frame, "nextTask", json!([])).await?;
            now = self.call_on::<Inspection>(element, "inspect", &[]).await?.number;
            if now.is_none_or(|now| now == before || (now < wanted) != (before < wanted)) {
                break;
            }
        }
        step.settled = false;
        if now != Some(wanted) {
            let reached = now.map_or("an unknown value".to_owned(), |now| now.to_string());
            step.failure = Some(format!("The arrow keys took {} to {reached}, not {wanted}.", element.label));
        }
        Ok(())
    }
}
