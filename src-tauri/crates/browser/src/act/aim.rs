//! Waits until an element can be hit, and finds the point, through every frame around it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::Instant;

use crate::cdp::Session;
use crate::turn::{Element, Turn};
use crate::{Error, Obstacle, Point, Rect, Result};

const RETRY_DELAYS: [u64; 5] = [0, 10, 20, 40, 80];
/// The share of the timeout given to an element that is covered, hidden or disabled. Most stay so, and the last
/// action has already waited for whatever it set off.
const OBSTACLE_SHARE: f64 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It must be enabled.
    Use,
    /// It only has to be within reach.
    Reach,
}

pub(crate) struct Aim {
    /// Input goes straight to the process that holds the element, so it needs no up-to-date picture of the tab.
    pub(crate) session: Session,
    pub(crate) session_point: Point,
    /// In the tab's coordinates.
    pub(crate) point: Point,
    pub(crate) bounds: Rect,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Spot {
    pub(crate) point: Point,
    pub(crate) bounds: Rect,
    pub(crate) width: f64,
}

impl Turn<'_> {
    pub(crate) async fn aim(&self, element: &Element, purpose: Purpose) -> Result<Aim> {
        let began = Instant::now();
        let mut attempt = 0;
        loop {
            let error = match self.aim_once(element, purpose, attempt).await {
                Ok(aim) => {
                    self.inner.update(|state| state.highlight(aim.bounds));
                    return Ok(aim);
                }
                Err(error) => error.about(&element.label),
            };
            let patience = match &error {
                Error::Obstructed { obstacle: Obstacle::Moving, .. } => self.options.action_timeout,
                Error::Obstructed { .. } => self.options.action_timeout.mul_f64(OBSTACLE_SHARE),
                _ => return Err(error),
            };
            // Each alignment gets its try, however slow the page is.
            if began.elapsed() > patience && attempt >= 3 {
                return Err(error);
            }
            tokio::time::sleep(Duration::from_millis(RETRY_DELAYS[attempt.min(RETRY_DELAYS.len() - 1)])).await;
            attempt += 1;
        }
    }

    async fn aim_once(&self, element: &Element, purpose: Purpose, attempt: usize) -> Result<Aim> {
        let needs = json!({ "enabled": purpose == Purpose::Use, "attempt": attempt });
        let mut spot: Spot = self.call_on(element, "aim", &[needs]).await?;
        let session = self.frame(&element.frame)?.session;
        let mut session_point = spot.point;
        let mut child = element.frame.clone();
        while let Some(parent) = self.frame(&child)?.parent {
            spot = self.call(&parent, "aimThrough", json!([child, spot])).await?;
            if self.frame(&parent)?.session.id == session.id {
                session_point = spot.point;
            }
            child = parent;
        }
        Ok(Aim { session, session_point, point: spot.point, bounds: spot.bounds })
    }

    /// Where an element is in the tab now, with no scrolling and no hit test.
    pub(crate) async fn locate(&self, element: &Element) -> Result<Rect> {
        self.carry_out(&element.frame, self.call_on(element, "locate", &[]).await?).await
    }

    /// The bounds of a spot in a frame, in the tab's coordinates.
    pub(crate) async fn carry_out(&self, frame: &str, mut spot: Spot) -> Result<Rect> {
        let mut child = frame.to_owned();
        while let Some(parent) = self.frame(&child)?.parent {
            spot = self.call(&parent, "carryOut", json!([child, spot])).await?;
            child = parent;
        }
        Ok(spot.bounds)
    }
}
