//! Bar, line and pie charts, from the values that the file has cached.

use std::f64::consts::TAU;

use quick_xml::escape::escape;

use super::paint::fill_in;
use super::scene::Scene;
use crate::write::chart::{Chart, Kind, Look, Series, svg_like};
use crate::xml::{Element, Node};

const MOST_POINTS: usize = 5000;
const MOST_SERIES: usize = 50;
const MOST_SLICES: usize = 30;

impl Scene<'_> {
    /// Nothing for a kind of chart that would have to be drawn as another.
    pub(super) fn chart(&self, space: Node, (width, height): (f64, f64)) -> Option<String> {
        let plots: Vec<_> =
            space.at("chart/plotArea")?.children().filter(|plot| plot.name().ends_with("Chart")).collect();
        let [plot] = plots[..] else { return None };
        let mut chart = Chart { title: words(space.at("chart/title")), ..data(plot)? };
        let em = (width / 34.0).min(height / 20.0).clamp(6.0, 18.0);
        let grouping = plot.at("grouping").get("val").unwrap_or_default();
        let stacked = matches!(grouping, "stacked" | "percentStacked");
        if grouping == "percentStacked" {
            into_shares(&mut chart);
        }
        let colours = plot.all("ser").enumerate().map(|(index, series)| self.colour_of(Some(series), index));
        let look = Look { colours: colours.collect(), stacked, em };
        let bars = if plot.at("barDir").get("val") == Some("bar") { Kind::HorizontalBar } else { Kind::Bar };
        let drawn = match plot.name() {
            "barChart" | "bar3DChart" => svg_like(&Chart { kind: bars, ..chart }, &look, width, height),
            "lineChart" | "line3DChart" => svg_like(&Chart { kind: Kind::Line, ..chart }, &look, width, height),
            "pieChart" | "pie3DChart" | "doughnutChart" => {
                self.pie(&chart, plot, em, (width * 0.55).min(height - 3.0 * em))?
            }
            _ => return None,
        };
        // Its labels are dark, whatever the slide is.
        let is_plain = self.background().is_none_or(|fill| self.flat(fill).is_some_and(|colour| colour.is_pale()));
        Some(format!(r#"<div style="height:100%;background:{}">{drawn}</div>"#, if is_plain { "none" } else { "#fff" }))
    }

    /// Of a series or a slice: its own, or else the theme's accent for its place. It is in hex, with no `#`.
    fn colour_of(&self, owner: Option<Node>, index: usize) -> String {
        let own = ["spPr", "spPr/ln"].iter().find_map(|path| self.flat(fill_in(owner.at(path)?)?.into()));
        let colour = own.or_else(|| self.theme_colour(&format!("accent{}", index % 6 + 1)));
        colour.map_or("808080".to_owned(), |colour| colour.to_string().replace('#', ""))
    }

    fn pie(&self, chart: &Chart, plot: Node, em: f64, size: f64) -> Option<String> {
        let [Series { values, .. }] = &chart.series[..] else { return None };
        let sizes: Vec<_> = values.iter().map(|value| value.unwrap_or_default().abs()).collect();
        let total = Some(sizes.iter().sum::<f64>()).filter(|total| total.is_normal() && sizes.len() <= MOST_SLICES)?;
        // Each slice is one dash in the stroke of a circle.
        let radius = if plot.name() == "doughnutChart" { 75.0 } else { 50.0 };
        let (mut slices, mut legend, mut start, around) = (String::new(), String::new(), 0.0, TAU * radius);
        for (index, (size, name)) in sizes.iter().zip(&chart.categories).enumerate() {
            let own = plot.at("ser").all("dPt").find(|point| point.at("idx").number("val") == Some(index as f64));
            let (colour, share) = (self.colour_of(own, index), size / total);
            let dash = format!("0 {:.2} {:.2} {around:.2}", start * around, share * around);
            let stroke =
                format!(r##"stroke="#{colour}" stroke-width="{}" stroke-dasharray="{dash}""##, 200.0 - 2.0 * radius);
            slices += &format!(r#"<circle r="{radius}" fill="none" {stroke}/>"#);
            legend +=
                &format!(r#"<div><span style="color:#{colour}">■</span> {} {:.0}%</div>"#, escape(name), share * 100.0);
            start += share;
        }
        Some(format!(
            r#"<div style="height:100%;overflow:hidden;display:flex;flex-direction:column;color:#333;font:{em:.1}px/1.5 Arial,sans-serif"><b style="font-size:1.2em">{}</b><div style="flex:1;display:flex;gap:1.5em;align-items:center;justify-content:center"><svg style="flex:none" width="{size:.0}" height="{size:.0}" viewBox="-100 -100 200 200"><g transform="rotate(-90)">{slices}</g></svg><div>{legend}</div></div></div>"#,
            escape(&chart.title)
        ))
    }
}

fn data(plot: Node) -> Option<Chart> {
    let first = plot.at("ser").filter(|_| plot.all("ser").count() <= MOST_SERIES)?;
    let is_percent = format_of(first.at("val")).is_some_and(|format| format.ends_with('%'));
    let (scale, sign) = if is_percent { (100.0, "%") } else { (1.0, "") };
    let series = plot.all("ser").map(|series| {
        let values = cached(series.at("val"))?.into_iter().map(|value| Some(value?.parse::<f64>().ok()? * scale));
        Some(Series { name: words(series.at("tx")), values: values.collect() })
    });
    let series: Vec<_> = series.collect::<Option<_>>()?;
    let (names, format) = (cached(first.at("cat"))?, format_of(first.at("cat")));
    let category = |index: usize| match names.get(index) {
        Some(name) => formatted(name.unwrap_or_default(), format),
        None => (index + 1).to_string(),
    };
    let categories = (0..series.iter().map(|series| series.values.len()).max()?).map(category).collect();
    Some(Chart { categories, series, unit: (String::new(), sign.to_owned()), ..Chart::default() })
}

/// Each value as a percentage of its category's.
fn into_shares(chart: &mut Chart) {
    chart.unit.1 = "%".to_owned();
    for index in 0..chart.categories.len() {
        let values: Vec<_> =
            chart.series.iter_mut().filter_map(|series| series.values.get_mut(index)?.as_mut()).collect();
        let total: f64 = values.iter().map(|value| value.abs()).sum();
        // Rounded down, or the sum could pass 100 and stretch the axis.
        values.into_iter().for_each(|value| *value = (*value / total * 1e5).trunc() / 1e3);
    }
}

/// The points of a series' values or categories, with gaps where it has them. Nothing if they are too many.
fn cached(source: Option<Node<'_>>) -> Option<Vec<Option<&str>>> {
    let first = source.iter().flat_map(Node::descendants).find(|node| node.name() == "pt");
    let mut points = Vec::new();
    for point in first.and_then(|first| first.parent()).all("pt") {
        let index = Some(point.number("idx")? as usize).filter(|index| *index < MOST_POINTS)?;
        points.resize(points.len().max(index + 1), None);
        points[index] = point.at("v").and_then(|value| value.text());
    }
    Some(points)
}

fn format_of(source: Option<Node<'_>>) -> Option<&str> {
    source?.descendants().find(|node| node.name() == "formatCode")?.text()
}

/// A category may be a date, which is kept as a number.
fn formatted(name: &str, format: Option<&str>) -> String {
    let number = name.parse::<f64>().ok().filter(|number| (0.0..3e6).contains(number));
    let shown = number.zip(format).and_then(|(number, format)| ssfmt::format_default(number, format).ok());
    shown.unwrap_or_else(|| name.to_owned())
}

fn words(holder: Option<Node>) -> String {
    let texts = holder.iter().flat_map(Node::descendants).filter(|node| matches!(node.name(), "t" | "v"));
    texts.filter_map(|node| node.text()).collect()
}
