//! Dragging, whether the page uses the browser's drag and drop or follows the pointer itself.

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType, MouseButton, SetInterceptDragsParams,
};
use serde_json::{Value, json};

use super::Gesture;
use super::aim::Purpose;
use super::pointer::moved;
use super::settle::delivered;
use crate::cdp::Untyped;
use crate::turn::{Need, Turn};
use crate::{Context, Error, Notice, Outcome, Point, Result, Sight};

const MOVES_A_LEG: f64 = 10.0;
/// Pages ignore the first few pixels, to tell a drag from a shaky click.
const FIRST_MOVE: f64 = 12.0;
/// Sortable lists look at where the pointer is only every few frames.
const FRAMES_AT_REST: usize = 7;
const MOST_POINTS: usize = 200;

/// The left button is down.
struct Held {
    at: Point,
    /// The browser's own drag has begun, and its events replace the mouse's.
    entered: bool,
}

impl Context {
    pub async fn drag(&self, from: &str, to: &str) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let (source, goal) = (turn.element(from).await?, turn.element(to).await?);
        let step = turn.begin_on(&source).await?;
        turn.aim(&goal, Purpose::Reach).await?;
        turn.vet(Some(&source), Gesture::Press).await?;
        turn.vet(Some(&goal), Gesture::Press).await?;
        let grip = turn.aim(&source, Purpose::Use).await?;
        let start = grip.point;
        turn.await_paint().await?;
        let mut held = turn.hold(start).await?;
        let direction = turn.locate(&goal).await?.centre();
        let nudge = start.towards(direction, (FIRST_MOVE / start.distance(direction).max(1.0)).min(1.0));
        turn.carry(&mut held, nudge, 2.0).await?;
        // The page may have made room for what is dragged, and the goal may need scrolling to.
        let mut end = turn.locate(&goal).await?.centre();
        if turn.check_on_screen(end).is_err() {
            end = match turn.aim(&goal, Purpose::Reach).await {
                Ok(aim) => aim.point,
                Err(error) => return turn.release(held).await.and(Err(error)),
            };
        }
        // Just past the middle, a sortable list gives the place up.
        let beyond = start.towards(end, 1.0 + 2.0 / start.distance(end).max(2.0));
        turn.carry(&mut held, beyond, MOVES_A_LEG).await?;
        turn.release(held).await?;
        let mut outcome = turn.finish(step).await?;
        // Something that has only moved leaves every line as it was.
        if let (Sight::Unchanged { .. }, Ok(now)) = (&outcome.sight, turn.locate(&source).await) {
            let Point { x, y } = now.centre();
            let moved = now.centre().distance(grip.bounds.centre()) > 2.0;
            let news =
                if moved { format!("Its centre is now at {x:.0},{y:.0}.") } else { "It did not move.".to_owned() };
            outcome.notices.push(Notice::Message(news));
        }
        Ok(outcome)
    }

    /// Presses at the first point, moves through the others and lets go.
    pub async fn drag_through(&self, path: &[Point]) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let (start, rest) = match path {
            [start, rest @ ..] if path.len() <= MOST_POINTS => (start, rest),
            _ => return Err(Error::Invalid(format!("A drag takes at most {MOST_POINTS} points."))),
        };
        rest.iter().try_for_each(|point| turn.check_on_screen(*point))?;
        let step = turn.begin_at(*start).await?;
        turn.vet_at(*start).await?;
        turn.vet_at(*rest.last().unwrap_or(start)).await?;
        let mut held = turn.hold(*start).await?;
        for point in rest {
            turn.carry(&mut held, *point, (MOVES_A_LEG * 2.0 / rest.len() as f64).clamp(1.0, MOVES_A_LEG)).await?;
        }
        turn.release(held).await?;
        turn.finish(step).await
    }
}

impl Turn<'_> {
    /// Input sent to the tab is routed by what was last drawn, which lags behind a scroll.
    async fn await_paint(&self) -> Result<()> {
        for _ in 0..2 {
            delivered(self.call::<()>(&self.tab, "nextFrame", json!([])).await)?;
        }
        Ok(())
    }

    async fn hold(&mut self, at: Point) -> Result<Held> {
        let session = self.session()?;
        self.change_tab(|tab| tab.drag = None)?;
        session.post(SetInterceptDragsParams::new(true));
        self.send_mouse(&session, [moved(at), left_button(DispatchMouseEventType::MousePressed, at)]).await?;
        self.await_paint().await?;
        Ok(Held { at, entered: false })
    }

    async fn carry(&self, held: &mut Held, to: Point, moves: f64) -> Result<()> {
        let (from, moves) = (held.at, moves.round());
        for index in 1..=moves as u32 {
            held.at = from.towards(to, f64::from(index) / moves);
            self.report_position(held).await?;
        }
        Ok(())
    }

    async fn report_position(&self, held: &mut Held) -> Result<()> {
        let session = self.session()?;
        let Some(data) = self.with_tab(|tab| tab.drag.clone())? else {
            return self.send_mouse(&session, [left_button(DispatchMouseEventType::MouseMoved, held.at)]).await;
        };
        let entered = std::mem::replace(&mut held.entered, true);
        let kind = if entered { "dragOver" } else { "dragEnter" };
        self.deliver(&session, session.send(drag_event(kind, held.at, &data))).await?;
        delivered(self.call::<()>(&self.tab, "nextFrame", json!([])).await)
    }

    async fn release(&mut self, mut held: Held) -> Result<()> {
        let session = self.session()?;
        for _ in 0..FRAMES_AT_REST {
            if held.entered {
                self.report_position(&mut held).await?;
            } else {
                delivered(self.call::<()>(&self.tab, "nextFrame", json!([])).await)?;
            }
        }
        self.memory.pointer = held.at;
        if let Some(data) = self.change_tab(|tab| tab.drag.take())? {
            self.deliver(&session, session.send(drag_event("drop", held.at, &data))).await?;
        }
        let released = self.send_mouse(&session, [left_button(DispatchMouseEventType::MouseReleased, held.at)]).await;
        session.post(SetInterceptDragsParams::new(false));
        released
    }
}

/// The typed command leaves out an empty list of items, without which Chromium refuses it.
pub(crate) fn drag_event(kind: &str, at: Point, data: &Value) -> Untyped {
    Untyped {
        method: "Input.dispatchDragEvent",
        parameters: json!({ "type": kind, "x": at.x, "y": at.y, "data": data }),
    }
}

fn left_button(kind: DispatchMouseEventType, at: Point) -> DispatchMouseEventParams {
    let down = kind != DispatchMouseEventType::MouseReleased;
    DispatchMouseEventParams {
        button: Some(MouseButton::Left),
        buttons: Some(down.into()),
        force: Some(if down { 0.5 } else { 0.0 }),
        click_count: Some((kind != DispatchMouseEventType::MouseMoved).into()),
        ..DispatchMouseEventParams::new(kind, at.x, at.y)
    }
}
