//! The labels of a document's lists and numbered headings. Word does not store them, but counts as it draws.

use std::collections::HashMap;

use roxmltree::Node;

use super::{at, attribute, children, value};

const LEVELS: usize = 9;

#[derive(Clone, Default)]
struct Level {
    format: String,
    /// Such as `%1.%2.`, where each `%` stands for the count at a level.
    pattern: String,
    start: u16,
}

#[derive(Default)]
struct Scheme {
    levels: [Level; LEVELS],
    counts: [Option<u16>; LEVELS],
}

/// Lists that share a scheme go on counting from each other, unless they restart.
struct List {
    scheme: String,
    restarts: [Option<u16>; LEVELS],
}

#[derive(Default)]
pub(super) struct Numbering {
    schemes: HashMap<String, Scheme>,
    lists: HashMap<String, List>,
}

impl Numbering {
    pub(super) fn new(root: Node) -> Self {
        let by_level = |parent, tag| {
            let depth = |node| attribute(node, "ilvl")?.parse::<usize>().ok().filter(|depth| *depth < LEVELS);
            children(parent, tag).filter_map(move |node| Some((depth(node)?, node)))
        };
        let schemes = children(root, "abstractNum").filter_map(|node| {
            let mut scheme = Scheme::default();
            for (depth, level) in by_level(node, "lvl") {
                let setting = |path| format!("{:.100}", value(level, path).unwrap_or_default());
                let start = setting("start").parse().unwrap_or(1);
                scheme.levels[depth] = Level { format: setting("numFmt"), pattern: setting("lvlText"), start };
            }
            Some((attribute(node, "abstractNumId")?.to_owned(), scheme))
        });
        let lists = children(root, "num").filter_map(|node| {
            let mut list =
                List { scheme: attribute(at(node, "abstractNumId")?, "val")?.to_owned(), restarts: [None; LEVELS] };
            for (depth, level) in by_level(node, "lvlOverride") {
                list.restarts[depth] = value(level, "startOverride").and_then(|start| start.parse().ok());
            }
            Some((attribute(node, "numId")?.to_owned(), list))
        });
        Self { schemes: schemes.collect(), lists: lists.collect() }
    }

    /// Counts one more item, and gives its label.
    pub(super) fn next(&mut self, list: &str, depth: usize) -> Option<String> {
        let list = self.lists.get_mut(list)?;
        let Scheme { levels, counts } = self.schemes.get_mut(&list.scheme)?;
        let level = levels.get(depth)?;
        let counted = counts[depth].map_or(level.start, |count| count.saturating_add(1));
        counts[depth] = Some(list.restarts[depth].take().unwrap_or(counted));
        counts[depth + 1..].fill(None);
        let label = (0..=depth).fold(level.pattern.clone(), |label, above| {
            let count = counts[above].unwrap_or(levels[above].start);
            label.replace(&format!("%{}", above + 1), &spell(count, &levels[above].format))
        });
        match level.format.as_str() {
            "bullet" | "" => Some("-".to_owned()),
            "none" => None,
            _ => Some(label).filter(|label| !label.is_empty()),
        }
    }
}

fn spell(count: u16, format: &str) -> String {
    let lower = match (format, usize::from(count)) {
        ("lowerLetter" | "upperLetter", count @ 1..=260) => {
            char::from(b'a' + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26))
        }
        ("lowerRoman" | "upperRoman", count @ 1..100) => {
            let tens = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"];
            let units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
            [tens[count / 10], units[count % 10]].concat()
        }
        ("decimalZero", count) => format!("{count:02}"),
        (_, count) => count.to_string(),
    };
    if format.starts_with("upper") { lower.to_uppercase() } else { lower }
}
