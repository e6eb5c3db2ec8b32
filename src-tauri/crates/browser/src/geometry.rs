//! Points and rectangles in CSS pixels.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Point {
    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share }
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

impl Rect {
    pub(crate) fn as_share_of(self, whole: Self) -> Self {
        let (width, height) = (whole.width(), whole.height());
        Self {
            left: self.left / width,
            top: self.top / height,
            right: self.right / width,
            bottom: self.bottom / height,
        }
    }

    pub(crate) fn widened(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub(crate) fn sized(width: f64, height: f64) -> Self {
        Self { left: 0.0, top: 0.0, right: width, bottom: height }
    }

    pub(crate) fn around(point: Point, radius: f64) -> Self {
        Self { left: point.x - radius, top: point.y - radius, right: point.x + radius, bottom: point.y + radius }
    }

    pub fn width(self) -> f64 {
        (self.right - self.left).max(0.0)
    }

    pub fn height(self) -> f64 {
        (self.bottom - self.top).max(0.0)
    }

    pub fn centre(self) -> Point {
        Point { x: (self.left + self.right) / 2.0, y: (self.top + self.bottom) / 2.0 }
    }

    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.width() > 0.0 && shared.height() > 0.0).then_some(shared)
    }

    pub(crate) fn distance(self, point: Point) -> f64 {
        point.distance(Point { x: point.x.min(self.right).max(self.left), y: point.y.min(self.bottom).max(self.top) })
    }

    /// Moves a rectangle out of a frame `frame_width` wide, which is drawn at `content` in its parent.
    pub(crate) fn out_of_frame(self, content: Self, frame_width: f64) -> Self {
        let scale = content.width() / frame_width.max(1.0);
        Self {
            left: content.left + self.left * scale,
            top: content.top + self.top * scale,
            right: content.left + self.right * scale,
            bottom: content.top + self.bottom * scale,
        }
    }
}

impl std::fmt::Display for Rect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "at {:.0},{:.0} size {:.0}x{:.0}", self.left, self.top, self.width(), self.height())
    }
}
