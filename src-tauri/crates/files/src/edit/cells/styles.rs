//! The number formats of cells. A date needs one, or it shows as a count of days.

use std::collections::HashMap;

use ssfmt::NumberFormat;

use crate::edit::splice::{Splices, source};
use crate::xml::{Element, Node};

/// Built-in formats. Those of dates follow the reader's language.
pub(super) const DATE: u32 = 14;
pub(super) const DATE_AND_TIME: u32 = 22;
const TEXT: u32 = 49;

pub(super) struct Styles<'a> {
    root: Option<Node<'a>>,
    old: Vec<Node<'a>>,
    /// As XML, to follow the old.
    new: Vec<String>,
    derived: HashMap<(usize, u32), usize>,
}

impl<'a> Styles<'a> {
    pub(super) fn of(root: Option<Node<'a>>) -> Self {
        Self { root, old: root.at("cellXfs").all("xf").collect(), new: Vec::new(), derived: HashMap::new() }
    }

    pub(super) fn is_text(&self, style: usize) -> bool {
        self.format(style) == TEXT || self.custom_code(style) == Some("@")
    }

    /// A style that shows dates and is otherwise like `style`. Nothing if the workbook has no styles.
    pub(super) fn for_date(&mut self, style: usize, format: u32) -> Option<usize> {
        let is_date = match self.custom_code(style) {
            Some(code) => NumberFormat::parse(code).is_ok_and(|format| format.is_date_format()),
            None => matches!(self.format(style), 14..=22 | 27..=36 | 50..=58),
        };
        if is_date {
            return Some(style);
        } else if let Some(derived) = self.derived.get(&(style, format)) {
            return Some(*derived);
        }
        let (old, mut splices) = (*self.old.get(style)?, Splices::default());
        splices.set(old, "numFmtId", &format.to_string());
        splices.set(old, "applyNumberFormat", "1");
        let new = splices.applied_to(old)?;
        let index = self.old.iter().position(|old| source(*old) == new).unwrap_or_else(|| {
            self.new.push(new);
            self.old.len() + self.new.len() - 1
        });
        self.derived.insert((style, format), index);
        Some(index)
    }

    pub(super) fn additions(&self) -> Splices {
        let mut splices = Splices::default();
        if let Some(list) = self.root.at("cellXfs").filter(|_| !self.new.is_empty()) {
            splices.set(list, "count", &(self.old.len() + self.new.len()).to_string());
            splices.append(list, &self.new.concat());
        }
        splices
    }

    fn format(&self, style: usize) -> u32 {
        self.old.get(style).copied().number("numFmtId").unwrap_or_default() as u32
    }

    fn custom_code(&self, style: usize) -> Option<&'a str> {
        let id = f64::from(self.format(style));
        self.root.at("numFmts").all("numFmt").find(|format| format.number("numFmtId") == Some(id)).get("formatCode")
    }
}
