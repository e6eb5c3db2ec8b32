//! Tools that hover, drag and work by coordinates.

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::{Aimed, Click, Gesture, Point};
use schemars::JsonSchema;
use serde::Deserialize;

use super::report::{Failure, spoken};
use super::{Call, POINTER, Page, look};
use crate::words::clip;

const LONGEST_HOLD_MS: u64 = 10_000;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

impl From<Button> for errand_browser::Button {
    fn from(button: Button) -> Self {
        match button {
            Button::Left => Self::Left,
            Button::Right => Self::Right,
            Button::Middle => Self::Middle,
        }
    }
}

/// Hover over an element, to open its menu or tooltip.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Hover {
    #[serde(alias = "ref")]
    target: String,
}

#[async_trait]
impl Call for Hover {
    const NAME: &'static str = "browser_hover";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.context.single_out(&self.target).await?;
        page.interact(format!("Pointing at {}", page.name(&self.target).await?))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        page.acted("Pointed at {}", page.context.hover(&self.target).await?).await
    }
}

/// Drag one element onto another.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Drag {
    #[serde(alias = "startRef")]
    start_target: String,
    #[serde(alias = "endRef")]
    end_target: String,
}

#[async_trait]
impl Call for Drag {
    const NAME: &'static str = "browser_drag";
    const GROUP: &'static str = POINTER;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let mut work = page.work();
        let from = work.add(Aimed::Target(&self.start_target), Gesture::Press).await?;
        let to = work.add(Aimed::Target(&self.end_target), Gesture::Press).await?;
        work.intent(format!("Dragging {from} to {to}"))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let goal = page.context.label(&self.end_target).await?;
        let outcome = page.context.drag(&self.start_target, &self.end_target).await?;
        let summary = format!("Dragged {} to {}", spoken(&outcome.target), spoken(&goal));
        page.report(Some(format!("Dragged {} to {goal}.", outcome.target)), summary, outcome).await
    }
}

/// Click at a point on the screen, in the pixels of a screenshot. `delay` holds the button down, in ms.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ClickAt {
    x: f64,
    y: f64,
    #[serde(default)]
    button: Button,
    click_count: Option<u8>,
    #[serde(default)]
    delay: u64,
}

#[async_trait]
impl Call for ClickAt {
    const NAME: &'static str = "browser_mouse_click_xy";
    const GROUP: &'static str = POINTER;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let (mut work, x, y) = (page.work(), self.x, self.y);
        let name = work.add(Aimed::Point(Point { x, y }), Gesture::Press).await?;
        work.intent(format!("Clicking {} at {x},{y}", clip(&name, 60)))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let Self { x, y, button, click_count, delay } = self;
        let count = click_count.unwrap_or(1);
        if !(1..=3).contains(&count) || delay > LONGEST_HOLD_MS {
            return Err(Failure::Told(format!("`clickCount` is from 1 to 3, and `delay` at most {LONGEST_HOLD_MS}.")));
        }
        let click = Click { button: button.into(), count, hold: Duration::from_millis(delay), ..Click::default() };
        page.acted(&format!("Clicked {{}} at {x},{y}"), page.context.click_at(Point { x, y }, click).await?).await
    }
}

/// Move the pointer to a point.
#[derive(Deserialize, JsonSchema)]
pub(super) struct MoveTo {
    x: f64,
    y: f64,
}

#[async_trait]
impl Call for MoveTo {
    const NAME: &'static str = "browser_mouse_move_xy";
    const GROUP: &'static str = POINTER;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.interact(format!("Pointing at {},{}", self.x, self.y))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let Self { x, y } = self;
        page.acted(&format!("Pointed at {{}} at {x},{y}"), page.context.move_to(Point { x, y }).await?).await
    }
}

/// Drag from one point to another. To draw, list the [x, y] points to pass through in `via`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct DragAlong {
    start_x: f64,
    start_y: f64,
    end_x: f64,
    end_y: f64,
    #[serde(default)]
    via: Vec<[f64; 2]>,
}

impl DragAlong {
    fn words(&self) -> String {
        format!("from {},{} to {},{}", self.start_x, self.start_y, self.end_x, self.end_y)
    }
}

#[async_trait]
impl Call for DragAlong {
    const NAME: &'static str = "browser_mouse_drag_xy";
    const GROUP: &'static str = POINTER;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let mut work = page.work();
        for (x, y) in [(self.start_x, self.start_y), (self.end_x, self.end_y)] {
            work.add(Aimed::Point(Point { x, y }), Gesture::Press).await?;
        }
        work.intent(format!("Dragging {}", self.words()))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let path = [&[[self.start_x, self.start_y]], &self.via[..], &[[self.end_x, self.end_y]]].concat();
        let path: Vec<_> = path.into_iter().map(|[x, y]| Point { x, y }).collect();
        page.acted(&format!("Dragged {}", self.words()), page.context.drag_through(&path).await?).await
    }
}

/// Turn the wheel by some pixels, at x,y or where the pointer is. Positive is down and right.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Wheel {
    #[serde(default)]
    delta_x: f64,
    #[serde(default)]
    delta_y: f64,
    x: Option<f64>,
    y: Option<f64>,
}

#[async_trait]
impl Call for Wheel {
    const NAME: &'static str = "browser_mouse_wheel";
    const GROUP: &'static str = POINTER;

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Scrolling")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let at = self.x.zip(self.y).map(|(x, y)| Point { x, y });
        page.acted("Scrolled", page.context.wheel(at, Point { x: self.delta_x, y: self.delta_y }).await?).await
    }
}
