//! A view: what a person would see of a tab, and a map of the rest, as lines of text within a budget.

mod collect;
mod diff;
mod find;
mod render;

use std::collections::HashSet;

pub(crate) use self::collect::{ChildFrame, Side};
pub use self::find::{Found, Query};
pub(crate) use self::render::shorten;
use crate::{Nearby, Point, Rect};

/// A whole answer, notices included, stays within 12,000 characters.
pub(crate) const VIEW_BUDGET: usize = 11_000;
const MORE_HEADINGS: &str = "(more headings: reading the page gives its outline)";
const NEAREST_CONTROLS: usize = 5;

pub(crate) struct View {
    pub(crate) document: u64,
    pub(crate) url: String,
    pub(crate) title: String,
    /// Such as "screen 1 of 3". Empty for a page that fits.
    position: String,
    pub(crate) lines: Vec<Line>,
    modal: bool,
    /// Lines of the view before that are still on the page, but no longer on screen.
    displaced: HashSet<LineKey>,
    pub(crate) frames: Vec<String>,
    pub(crate) above: Option<Side>,
    pub(crate) below: Option<Side>,
}

/// A document, and a node in it.
type LineKey = (u64, u64);

#[derive(Clone, Default)]
pub(crate) struct Line {
    /// `None` for a line of Errand's own, such as a heading of the map.
    key: Option<LineKey>,
    depth: usize,
    role: String,
    name: String,
    detail: String,
    pub(crate) reference: Option<u64>,
    /// In the tab's coordinates.
    pub(crate) bounds: Rect,
    /// It changes by itself, like a clock.
    ticking: bool,
    /// It is used by coordinates, so its line gives them.
    placed: bool,
    part: Part,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Screen,
    Blocked,
    Map,
}

impl View {
    /// Whether the person would say that they are still looking at the same thing.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        self.document == earlier.document && self.modal == earlier.modal
    }

    /// The controls that can be used without scrolling.
    pub(crate) fn controls(&self, screen: Rect) -> impl Iterator<Item = (u64, Rect, &Line)> {
        let usable = self.lines.iter().filter(|line| line.part == Part::Screen);
        usable.filter_map(move |line| Some((line.reference?, line.bounds.overlap(screen)?, line)))
    }

    pub(crate) fn nearest(&self, point: Point, screen: Rect) -> Vec<Nearby> {
        let mut controls: Vec<_> =
            self.controls(screen).filter(|(_, bounds, _)| bounds.distance(point) > 0.0).collect();
        controls.sort_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
        let nearby = |(number, bounds, line): (u64, Rect, &Line)| Nearby {
            label: line.label(),
            reference: format!("e{number}"),
            centre: bounds.centre(),
        };
        controls.into_iter().take(NEAREST_CONTROLS).map(nearby).collect()
    }
}
