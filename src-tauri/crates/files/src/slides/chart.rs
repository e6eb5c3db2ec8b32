//! Bar and line charts, from the values that the file has cached.

use super::scene::Scene;
use super::xml::{Element, Node};
use crate::write::chart::{Chart, Kind, Series, svg};

const MOST_POINTS: usize = 5000;
const MOST_SERIES: usize = 50;

impl Scene<'_> {
    /// Nothing for a kind of chart that would be drawn as another.
    pub(super) fn chart(&self, space: Node, (width, height): (f64, f64)) -> Option<String> {
        let plots: Vec<_> =
            space.at("chart/plotArea")?.children().filter(|plot| plot.name().ends_with("Chart")).collect();
        let [plot] = plots[..] else { return None };
        let kind = match (plot.name(), plot.at("barDir").get("val")) {
            ("barChart" | "bar3DChart", Some("bar")) => Kind::HorizontalBar,
            ("barChart" | "bar3DChart", _) => Kind::Bar,
            ("lineChart" | "line3DChart", _) => Kind::Line,
            _ => return None,
        };
        let all: Vec<_> = plot.all("ser").collect();
        if all.len() > MOST_SERIES
            || matches!(plot.at("grouping").get("val"), Some("stacked" | "percentStacked")) && all.len() > 1
        {
            return None;
        }
        let is_percent = format_of(all.first()?.at("val")).is_some_and(|format| format.ends_with('%'));
        let scale = if is_percent { 100.0 } else { 1.0 };
        let series = all.iter().map(|series| {
            let values = cached(series.at("val"))?.into_iter().map(|value| Some(value?.parse::<f64>().ok()? * scale));
            Some(Series { name: words(series.at("tx")), values: values.collect() })
        });
        let series: Vec<_> = series.collect::<Option<_>>()?;
        let (names, format) = (cached(all[0].at("cat"))?, format_of(all[0].at("cat")));
        let category = |index: usize| match names.get(index) {
            Some(name) => formatted(name.unwrap_or_default(), format),
            None => (index + 1).to_string(),
        };
        let chart = Chart {
            kind,
            title: words(space.at("chart/title")),
            categories: (0..series.iter().map(|series| series.values.len()).max()?).map(category).collect(),
            series,
            unit: (String::new(), if is_percent { "%" } else { "" }.to_owned()),
        };
        // Its labels are dark, whatever the slide is.
        Some(format!(r#"<div style="height:100%;background:#fff">{}</div>"#, svg(&chart, width, height)))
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
