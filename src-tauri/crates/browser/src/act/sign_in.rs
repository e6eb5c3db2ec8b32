//! Finds the form or the HTTP prompt that asks for a sign-in, fills it at its own origin only, and submits it.

use chromiumoxide::cdp::browser_protocol::page::ReloadParams;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

use super::aim::Purpose;
use super::settle::delivered;
use super::{Chord, Click, Gesture};
use crate::intercept::Escort;
use crate::turn::{Element, Need, Turn};
use crate::{Context, Error, Notice, Outcome, Result};

/// One screen of a sign-in. Its origins come from the browser, so the page cannot forge them.
#[derive(Clone, Debug, PartialEq)]
pub struct SignInForm {
    /// Of the frame that holds the fields.
    pub origin: String,
    /// Where their form would be sent.
    pub action: String,
    /// Of the frames around that one.
    pub ancestors: Vec<String>,
    pub asks: Asks,
    /// `None` for an HTTP prompt.
    place: Option<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asks {
    pub username: bool,
    pub password: bool,
    pub code: bool,
    /// That code was sent to the person, so no seed makes it.
    pub sent_code: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Place {
    frame: String,
    document: u64,
    field: u64,
}

pub struct Filling<'a> {
    pub username: &'a str,
    pub password: Option<&'a SecretString>,
    pub code: Option<&'a SecretString>,
    /// The origins, besides the form's own two, that may be sent the password.
    pub origins: &'a [String],
}

#[derive(Deserialize)]
struct Found {
    origin: String,
    action: String,
    asks: Asks,
    field: u64,
}

impl Context {
    /// The current tab's sign-in form. One that asks for a password comes before any other.
    pub async fn sign_in_form(&self) -> Result<Option<SignInForm>> {
        if let Some(origin) = self.0.read(|state| state.current()?.challenger.clone()) {
            let asks = Asks { username: true, password: true, ..Asks::default() };
            return Ok(Some(SignInForm { action: origin.clone(), origin, ancestors: Vec::new(), asks, place: None }));
        }
        let mut turn = self.turn(Need::Page).await?;
        let mut forms = Vec::new();
        for frame in [turn.tab.clone()].into_iter().chain(turn.child_frames()?) {
            let Ok(document) = turn.frame(&frame).map(|frame| frame.document) else { continue };
            if let Ok(Some(Found { origin, action, asks, field })) =
                turn.call(&frame, "describeSignIn", json!([])).await
            {
                let ancestors = turn.ancestors_of(&frame)?;
                forms.push(SignInForm {
                    origin,
                    action,
                    ancestors,
                    asks,
                    place: Some(Place { frame, document, field }),
                });
            }
        }
        // The frames come in no order, and the same form must be chosen each time.
        let rank =
            |form: &SignInForm| (!form.asks.password, form.ancestors.len(), form.place.as_ref().map(|at| at.document));
        let Some(form) = forms.into_iter().min_by_key(rank) else { return Ok(None) };
        if form.origin == "null" {
            return Err(Error::Invalid("The form is in a sandboxed frame, which is never given a login.".to_owned()));
        }
        if let Some(Place { frame, field, .. }) = &form.place {
            turn.memory.examined.element = turn.element_in(frame.clone(), *field).await.ok();
        }
        Ok(Some(form))
    }

    /// Fills what the form asks for and submits it, if it is still the document that `sign_in_form` described.
    pub async fn sign_in(&self, form: &SignInForm, filling: Filling<'_>) -> Result<Outcome> {
        let mut turn = self.turn(Need::Tab).await?;
        let password = filling.password.filter(|_| form.asks.password);
        let code = filling.code.filter(|_| form.asks.code);
        let origins = [filling.origins, &[form.origin.clone(), form.action.clone()]].concat();
        password.iter().chain(&code).for_each(|secret| self.hide_secret(secret, &origins));
        let http = form.place.is_none().then(|| (form.origin.clone(), filling.username.to_owned()));
        let escort = password.map(|secret| Escort { secret: secret.clone(), origins, http });
        turn.inner.update(|state| state.traffic.escort = escort.or(state.traffic.escort.take()));

        let Some(Place { frame, document, field }) = &form.place else {
            let mut step = turn.step();
            step.whole = true;
            turn.change_tab(|tab| tab.expect_navigation(turn.patience))?;
            turn.session()?.post(ReloadParams::default());
            let outcome = turn.finish(step).await;
            turn.inner.update(|state| state.traffic.escort = None);
            return outcome;
        };
        let element = turn.element_in(frame.clone(), *field).await?;
        let mut step = turn.begin_on(&element).await?;
        step.whole = true;
        // A form that a person could not reach, as in an invisible frame, gets nothing.
        turn.aim(&element, Purpose::Use).await?;
        let world = turn.world(frame).await?;
        let same = turn.change_tab(|tab| {
            let holder = tab.frames.get_mut(frame).filter(|holder| holder.document == *document);
            holder.map(|holder| holder.was_filled |= password.or(code).is_some())
        });
        same?.ok_or(Error::PageChanged)?;
        let values = json!({
            "origin": form.origin, "action": form.action, "username": filling.username,
            "password": password.map(ExposeSecret::expose_secret), "code": code.map(ExposeSecret::expose_secret),
        });
        let filled = turn.guard(frame, turn.patience, world.call::<IgnoredAny>("fillSignIn", json!([values]))).await;
        delivered(filled).map_err(|error| error.about("The sign-in form"))?;
        turn.settle(&mut step).await?;
        if turn.frame(frame).is_ok_and(|now| now.document == *document) && (code.is_some() || !form.asks.code) {
            match turn.submit_sign_in(&element).await {
                Err(error @ Error::Unapproved(_)) => {
                    turn.memory.notices.push(Notice::Message(format!("The form was not submitted. {error}")));
                }
                submitted => delivered(submitted)?,
            }
            step.settled = false;
        }
        turn.finish(step).await
    }
}

impl Turn<'_> {
    async fn submit_sign_in(&mut self, field: &Element) -> Result<()> {
        #[derive(Deserialize)]
        struct Submitter {
            button: Option<u64>,
        }
        let Some(Submitter { button }) = self.call_on(field, "signInSubmitter", &[]).await? else { return Ok(()) };
        if let Some(button) = button {
            match self.press_on(&self.element_in(field.frame.clone(), button).await?, Click::default()).await {
                Err(Error::Obstructed { .. }) => {}
                pressed => return pressed.map(drop),
            }
        }
        let enter = Chord::plain("Enter");
        self.vet(self.focused().await?.as_ref(), Gesture::Key(&enter)).await?;
        self.send_keys(&self.frame(&field.frame)?.session, &[enter]).await
    }

    /// A frame with no address of its own has its parent's origin, which is listed anyway.
    fn ancestors_of(&self, frame: &str) -> Result<Vec<String>> {
        let (mut origins, mut parent) = (Vec::new(), self.frame(frame)?.parent);
        while let Some(id) = parent {
            let ancestor = self.frame(&id)?;
            let origin = Url::parse(&ancestor.url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
            origins.extend(origin.map(|origin| origin.ascii_serialization()));
            parent = ancestor.parent;
        }
        Ok(origins)
    }
}
