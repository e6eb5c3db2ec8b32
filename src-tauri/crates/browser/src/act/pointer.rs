//! Clicking, hovering and the wheel, on an element or at a point.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType, MouseButton};
use futures::future::try_join_all;
use serde::de::IgnoredAny;
use serde_json::json;

use super::aim::Purpose;
use super::settle::delivered;
use super::{Control, Modifiers, Step};
use crate::cdp::Session;
use crate::turn::{Element, FieldKind, Need, Turn};
use crate::{Context, Error, Inspection, Notice, Obstacle, Outcome, Point, Rect, Result, Sight};

/// How often a press may be swallowed because something moved in between aiming and pressing.
const PRESS_ATTEMPTS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    pub button: Button,
    pub count: u8,
    pub modifiers: Modifiers,
    /// How long the button stays down.
    pub hold: Duration,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Modifiers::default(), hold: Duration::ZERO }
    }
}

impl Context {
    pub async fn click(&self, target: &str, click: Click) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        let mut step = turn.begin_on(&element).await?;
        let point = turn.press_on(&element, click).await?;
        match element.kind {
            FieldKind::Line | FieldKind::Text | FieldKind::Boxes => {}
            FieldKind::Select => {
                turn.memory
                    .notices
                    .push(Notice::Message("Its list is not part of the page: select an option instead.".to_owned()));
            }
            _ => step.point = Some(point),
        }
        let mut outcome = turn.finish(step).await?;
        if element.kind == FieldKind::Toggle
            && matches!(outcome.sight, Sight::Unchanged { .. })
            && let Ok(Inspection { checked: Some(checked), .. }) = turn.call_on(&element, "inspect", &[]).await
        {
            outcome
                .notices
                .push(Notice::Message(format!("It is still {}.", if checked { "checked" } else { "unchecked" })));
        }
        Ok(outcome)
    }

    pub async fn hover(&self, target: &str) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        let step = turn.begin_on(&element).await?;
        let aim = turn.aim(&element, Purpose::Reach).await?;
        turn.memory.pointer = aim.point;
        turn.send_mouse(&aim.session, [moved(aim.session_point)]).await?;
        turn.finish(step).await
    }

    pub async fn click_at(&self, point: Point, click: Click) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let mut step = turn.begin_at(point).await?;
        step.point = Some(point);
        turn.vet_at(point).await?;
        turn.press(&turn.session()?, point, click).await?;
        turn.finish(step).await
    }

    pub async fn move_to(&self, point: Point) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let step = turn.begin_at(point).await?;
        turn.send_mouse(&turn.session()?, [moved(point)]).await?;
        turn.finish(step).await
    }

    /// Turns the wheel at a point, or where the pointer last was.
    pub async fn wheel(&self, at: Option<Point>, by: Point) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let last =
            Some(turn.memory.pointer).filter(|last| *last != Point::default() && turn.check_on_screen(*last).is_ok());
        let point = at.or(last).unwrap_or_else(|| turn.screen().centre());
        let mut step = turn.begin_at(point).await?;
        step.draws = true;
        turn.send_mouse(&turn.session()?, [moved(point), wheel_turned(point, by)]).await?;
        // The compositor scrolls first, and the page learns of it a frame later.
        delivered(turn.call::<()>(&turn.tab, "nextFrame", json!([])).await)?;
        turn.finish(step).await
    }
}

impl Turn<'_> {
    pub(crate) async fn begin_on(&self, element: &Element) -> Result<Step> {
        let mut step = self.begin(Some(&element.frame)).await?;
        step.target.clone_from(&element.label);
        Ok(step)
    }

    pub(super) async fn begin_at(&mut self, point: Point) -> Result<Step> {
        self.check_on_screen(point)?;
        let mut step = self.begin(None).await?;
        step.target = self.call(&self.tab, "describeAt", json!([point])).await?;
        self.memory.pointer = point;
        self.inner.update(|state| state.highlight(Rect::around(point, 10.0)));
        Ok(step)
    }

    pub(super) fn check_on_screen(&self, Point { x, y }: Point) -> Result<()> {
        let Rect { right, bottom, .. } = self.screen();
        if (0.0..right).contains(&x) && (0.0..bottom).contains(&y) {
            return Ok(());
        }
        Err(Error::Invalid(format!("{x},{y} is outside the screen, which is {right} by {bottom}. Scroll first.")))
    }

    /// Clicks an element, and nothing else: the page's scripts check the real event before the page hears it.
    pub(crate) async fn press_on(&mut self, element: &Element, click: Click) -> Result<Point> {
        let mut obstacle = Obstacle::Moving;
        for _ in 0..PRESS_ATTEMPTS {
            let aim = self.aim(element, Purpose::Use).await?;
            let world = self.world(&element.frame).await?;
            if let Err(error) = self.begin_guard(element).await {
                drop(world.call::<IgnoredAny>("endGuard", json!([])));
                return Err(error);
            }
            self.memory.pointer = aim.point;
            self.press(&aim.session, aim.session_point, click).await?;
            match self.guard(&element.frame, self.patience, world.call("endGuard", json!([]))).await {
                Ok(Some(swallowed)) => obstacle = swallowed,
                passed => return delivered(passed).map(|()| aim.point),
            }
        }
        Err(Error::from(obstacle).about(&element.label))
    }

    /// A weighty control is read once more on the real event, so that not even the pointer's arrival can change it.
    async fn begin_guard(&self, element: &Element) -> Result<()> {
        if self.check_examined(&self.call_on::<Vec<Control>>(element, "beginGuard", &[]).await?)? {
            self.check_examined(&self.call_on::<Vec<Control>>(element, "pinGuard", &[]).await?)?;
        }
        Ok(())
    }

    pub(super) async fn press(&self, session: &Session, point: Point, click: Click) -> Result<()> {
        let (button, mask) = match click.button {
            Button::Left => (MouseButton::Left, 1),
            Button::Right => (MouseButton::Right, 2),
            Button::Middle => (MouseButton::Middle, 4),
        };
        let event = |kind, buttons, count: u8| DispatchMouseEventParams {
            button: Some(button.clone()),
            buttons: Some(buttons),
            force: Some(if buttons == 0 { 0.0 } else { 0.5 }),
            click_count: Some(count.into()),
            modifiers: Some(click.modifiers.bits()),
            ..DispatchMouseEventParams::new(kind, point.x, point.y)
        };
        let mut events = vec![moved(point)];
        for count in 1..=click.count {
            events.push(event(DispatchMouseEventType::MousePressed, mask, count));
            if !click.hold.is_zero() {
                self.send_mouse(session, std::mem::take(&mut events)).await?;
                tokio::time::sleep(click.hold).await;
            }
            events.push(event(DispatchMouseEventType::MouseReleased, 0, count));
        }
        self.send_mouse(session, events).await
    }

    /// Sent together, a move does not wait for the next frame.
    pub(super) async fn send_mouse(
        &self,
        session: &Session,
        events: impl IntoIterator<Item = DispatchMouseEventParams>,
    ) -> Result<()> {
        let sent = try_join_all(events.into_iter().map(|event| session.send(event)));
        self.deliver(session, sent).await
    }

    /// Awaits input that has been sent to a session.
    pub(crate) async fn deliver<T>(&self, session: &Session, sent: impl Future<Output = Result<T>>) -> Result<()> {
        let frame = self.with_tab(|tab| {
            let mut frames = tab.frames.iter().filter(|_| session.id != tab.session.id);
            frames.find(|(_, frame)| frame.session.id == session.id).map_or(&tab.id, |(id, _)| id).clone()
        });
        match frame {
            Ok(frame) => delivered(self.guard(&frame, self.patience, sent).await),
            closed => delivered(closed),
        }
    }
}

pub(super) fn moved(point: Point) -> DispatchMouseEventParams {
    DispatchMouseEventParams::new(DispatchMouseEventType::MouseMoved, point.x, point.y)
}

pub(crate) fn wheel_turned(at: Point, by: Point) -> DispatchMouseEventParams {
    DispatchMouseEventParams {
        delta_x: Some(by.x),
        delta_y: Some(by.y),
        ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, at.x, at.y)
    }
}
