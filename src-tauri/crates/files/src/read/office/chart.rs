//! A chart's title and the data that it keeps a copy of, as a table.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::{at, attribute, name, within, words};
use crate::read::Package;
use crate::read::markdown::table;

/// The limit of Office itself.
const MOST_SERIES: usize = 255;
const MOST_POINTS: usize = 32_000;

/// A line for each chart of a workbook, whose data is in the sheets already.
pub(in crate::read) fn listed(package: &Package) -> String {
    let parts = package.names().filter(|name| name.contains("charts/chart") && name.ends_with(".xml"));
    let line = |name| {
        let chart = package.xml(name).ok()?;
        let kind = chart.descendants().find_map(|node| node.tag_name().name().strip_suffix("Chart"))?.to_owned();
        let title = at(chart.root_element(), "chart/title").map(words).unwrap_or_default();
        Some(format!("\n\nA {kind} chart of {} series: {title}", within(chart.root_element(), "ser").count()))
    };
    parts.filter_map(line).collect()
}

pub(super) fn text(root: Node) -> String {
    let (mut header, mut rows) = (vec![String::new()], BTreeMap::<usize, Vec<String>>::new());
    for (column, series) in (1..).zip(within(root, "ser").take(MOST_SERIES)) {
        let label = at(series, "tx").and_then(|label| within(label, "v").next()?.text());
        header.push(label.map_or_else(|| format!("Series {column}"), str::to_owned));
        for data in series.children() {
            let column = match name(data) {
                "cat" | "xVal" => 0,
                "val" | "yVal" => column,
                _ => continue,
            };
            for point in within(data, "pt") {
                let index = attribute(point, "idx").and_then(|index| index.parse().ok());
                let Some(index) = index.filter(|index| *index < MOST_POINTS) else { continue };
                let row = rows.entry(index).or_default();
                row.resize(row.len().max(column + 1), String::new());
                if row[column].is_empty() {
                    row[column].push_str(at(point, "v").and_then(|value| value.text()).unwrap_or_default());
                }
            }
        }
    }
    let title = at(root, "chart/title").map(words).unwrap_or_default();
    format!("Chart: {title}\n\n{}", table(&Vec::from_iter([header].into_iter().chain(rows.into_values()))))
}
