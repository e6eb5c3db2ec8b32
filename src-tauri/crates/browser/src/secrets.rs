//! Knows which documents hold a secret, and where on the screen one shows.

use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::turn::{Need, Turn};
use crate::{Context, Error, Point, Rect, Result};

/// Italics and shadows reach a little beyond their text's box.
const MARGIN: f64 = 3.0;

/// A secret, and the origins that have it already. Only their documents are told it, so that they can mask it.
pub(crate) struct Hidden {
    secret: SecretString,
    origins: Vec<String>,
}

#[derive(Deserialize)]
struct Survey {
    boxes: Vec<Rect>,
    words: String,
    width: f64,
}

impl Context {
    /// Has the pages of these origins mask a secret in their text, their fields and their pictures.
    pub fn hide_secret(&self, secret: &SecretString, origins: &[String]) {
        let mut hidden = self.0.secrets.lock();
        if !hidden
            .iter()
            .any(|known| known.secret.expose_secret() == secret.expose_secret() && known.origins == origins)
        {
            hidden.push(Hidden { secret: secret.clone(), origins: origins.to_vec() });
        }
    }

    /// Whether a script in the current tab could read a secret. Tabs can reach into each other, so all count.
    pub async fn exposes_secret(&self) -> Result<bool> {
        let turn = self.turn(Need::Page).await?;
        let limits = turn.inner.limits();
        let exposed = turn.inner.read(|state| {
            let mut frames = state.tabs.iter().flat_map(|tab| tab.frames.values());
            frames.any(|frame| {
                frame.was_filled || limits.as_ref().is_some_and(|limits| limits.reveals_secret(&frame.url))
            })
        });
        Ok(exposed || !turn.secret_boxes().await?.is_empty())
    }
}

impl Turn<'_> {
    /// The secrets after the first `told` that a document may know, and how many there are in all.
    pub(crate) fn secrets_for(&self, address: &str, told: usize) -> (Vec<String>, usize) {
        let hidden = self.inner.secrets.lock();
        let origin = || Url::parse(address).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        let own = hidden.iter().skip(told).filter(|known| known.origins.contains(&origin()));
        (own.map(|known| known.secret.expose_secret().to_owned()).collect(), hidden.len())
    }

    /// A search would confirm guesses at a secret that its frame cannot mask.
    pub(crate) async fn check_searchable(&self) -> Result<()> {
        let Some(limits) = self.inner.limits().filter(|limits| limits.has_secrets()) else { return Ok(()) };
        for id in [self.tab.clone()].into_iter().chain(self.child_frames()?) {
            if self
                .call::<Survey>(&id, "surveySecrets", json!([]))
                .await
                .is_ok_and(|survey| limits.reveals_secret(&survey.words))
            {
                return Err(shows_secret("It cannot be searched while it does. Read it instead."));
            }
        }
        Ok(())
    }

    /// What a picture must black out, in the tab's coordinates. A frame that cannot be checked, or that shows a
    /// secret in a spelling that it cannot place, is blacked out whole. For the main frame that is an error.
    pub(crate) async fn secret_boxes(&self) -> Result<Vec<Rect>> {
        let Some(limits) = self.inner.limits().filter(|limits| limits.has_secrets()) else { return Ok(Vec::new()) };
        let mut boxes = Vec::new();
        for id in self.with_tab(|tab| tab.frames.keys().cloned().collect::<Vec<_>>())? {
            match self.call::<Survey>(&id, "surveySecrets", json!([])).await {
                Err(error) if id == self.tab => return Err(error),
                Ok(survey) if !limits.reveals_secret(&survey.words) => {
                    for bounds in survey.boxes {
                        boxes.push(self.place_in_tab(&id, bounds, survey.width).await?);
                    }
                }
                _ if id == self.tab => return Err(shows_secret("It cannot be pictured or scripted while it does.")),
                // A document that is still on its way shows nothing yet.
                Err(Error::PageChanged) if self.frame(&id).ok().is_none_or(|frame| frame.url.is_empty()) => {}
                _ => boxes.extend(self.frame_bounds(&id).await),
            }
        }
        Ok(boxes.into_iter().filter(|bounds| bounds.width() > 0.0).map(|bounds| bounds.widened(MARGIN)).collect())
    }

    async fn frame_bounds(&self, id: &str) -> Option<Rect> {
        let parent = self.frame(id).ok()?.parent?;
        let (bounds, width): (Rect, f64) = self.call(&parent, "frameBounds", json!([id])).await.ok()?;
        self.place_in_tab(&parent, bounds, width).await.ok()
    }

    async fn place_in_tab(&self, frame: &str, bounds: Rect, width: f64) -> Result<Rect> {
        self.carry_out(frame, crate::act::Spot { point: Point::default(), bounds, width }).await
    }
}

pub(crate) fn shows_secret(advice: &str) -> Error {
    Error::Invalid(format!("This page shows a password or another secret. {advice}"))
}
