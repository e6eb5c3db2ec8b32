//! Bar and line charts, and their drawing as SVG.

use super::text::{ems, escape, shorten};

/// One for each series, told apart also by people who confuse red and green.
pub(super) const COLOURS: [&str; 8] = ["2F5D8C", "E08A3C", "4E9C8D", "B5504F", "8571B0", "C9A93A", "6FA8D6", "7A828C"];
const INK: &str = "#1F2933";
const MUTED: &str = "#52606D";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub kind: Kind,
    /// It may be empty.
    pub title: String,
    pub categories: Vec<String>,
    pub series: Vec<Series>,
    /// What stands before and after each value, such as `$` or `%`.
    pub unit: (String, String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Bar,
    HorizontalBar,
    Line,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    pub name: String,
    /// One for each category. `None` leaves a gap.
    pub values: Vec<Option<f64>>,
}

impl Chart {
    /// Whether there is room to write each value at its bar.
    pub(super) fn shows_values(&self) -> bool {
        let bars = self.categories.len() * self.series.len();
        bars <= [(Kind::Bar, 12), (Kind::HorizontalBar, 24)].iter().find(|of| of.0 == self.kind).map_or(0, |of| of.1)
    }

    /// For those who cannot see it.
    pub(super) fn description(&self) -> String {
        let kind = if self.kind == Kind::Line { "Line chart" } else { "Bar chart" };
        let names: Vec<_> = self.series.iter().map(|series| series.name.as_str()).collect();
        let ends = self.categories.first().zip(self.categories.last());
        let range = ends.map(|(first, last)| format!(", from {first} to {last}")).unwrap_or_default();
        format!("{}. {kind} of {}{range}.", self.title, names.join(", ")).trim_start_matches(". ").to_owned()
    }

    /// Each value with those of its sign before it added, so that bars drawn over one another look stacked.
    fn running_totals(&self) -> Self {
        let (mut chart, mut totals) = (self.clone(), vec![[0.0; 2]; self.categories.len()]);
        for series in &mut chart.series {
            for (value, totals) in series.values.iter_mut().zip(&mut totals) {
                let Some(value) = value else { continue };
                let total = &mut totals[usize::from(*value < 0.0 && self.kind != Kind::Line)];
                *total += *value;
                *value = *total;
            }
        }
        chart
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| &series.values).flatten().copied().filter(|value| value.is_finite())
    }

    /// All the values that are written out have the same number of decimals: the fewest that show `among`.
    fn labeller(&self, among: &[f64], most_decimals: usize) -> impl Fn(f64) -> String {
        let largest = among.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let (scale, letter) = [(1e9, "B"), (1e6, "M")].into_iter().find(|big| largest >= big.0).unwrap_or((1.0, ""));
        let exact = |decimals: &usize| {
            let mut shifted = among.iter().map(|value| value / scale * 10f64.powi(*decimals as i32));
            shifted.all(|value| (value - value.round()).abs() < 1e-6)
        };
        let decimals = (0..most_decimals).find(exact).unwrap_or(most_decimals);
        move |value| {
            let digits = format!("{:.decimals$}", value.abs() / scale);
            let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
            let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            let (sign, letter) = (if value < 0.0 { "−" } else { "" }, if value == 0.0 { "" } else { letter });
            format!("{sign}{}{}{fraction}{letter}{}", self.unit.0, groups.join(","), self.unit.1)
        }
    }

    /// Round values that span the data. Bars start from zero, and so do lines unless that would flatten them.
    fn ticks(&self) -> Vec<f64> {
        let (low, high) = self.values().fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
        let far_from_zero = self.kind == Kind::Line && low < high && low > high * 0.6;
        let (low, high) = if far_from_zero { (low, high) } else { (low.min(0.0), high.max(0.0)) };
        let rough = (high - low) / 6.0;
        if !rough.is_normal() {
            return vec![0.0, 1.0];
        }
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
        let first = (low / step).floor();
        let count = ((high / step).ceil() - first).clamp(1.0, 12.0) as usize;
        (0..=count).map(|tick| (first + tick as f64) * step).collect()
    }
}

/// What a presentation decides about a chart of its own.
pub(crate) struct Look {
    /// One for each series, in hex.
    pub colours: Vec<String>,
    pub stacked: bool,
    /// The size of the text, in pixels.
    pub em: f64,
}

/// A whole SVG element of that size in pixels, with text in proportion to it.
pub fn svg(chart: &Chart, width: f64, height: f64) -> String {
    let em = (width / 52.0).min(height / 16.0).clamp(6.0, 18.0);
    svg_like(chart, &Look { colours: COLOURS.map(str::to_owned).into(), stacked: false, em }, width, height)
}

pub(crate) fn svg_like(chart: &Chart, look: &Look, width: f64, height: f64) -> String {
    let (chart, em) = (if look.stacked { &chart.running_totals() } else { chart }, look.em);
    let mut canvas =
        Canvas { chart, look, em, shapes: String::new(), left: 0.0, top: 0.0, right: width, bottom: height };
    canvas.heading();
    canvas.plot();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.0} {height:.0}\" width=\"{width:.0}\" \
         height=\"{height:.0}\" role=\"img\" aria-label=\"{}\" direction=\"ltr\" font-size=\"{em:.1}\" \
         font-family=\"Arial, Helvetica, sans-serif\" fill=\"{MUTED}\">{}</svg>",
        escape(&chart.description()),
        canvas.shapes
    )
}

/// The edges close in as the title, the legend and the labels take their room.
struct Canvas<'a> {
    chart: &'a Chart,
    look: &'a Look,
    em: f64,
    shapes: String,
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Canvas<'_> {
    /// `y` is the middle of the line.
    fn text(&mut self, (x, y): (f64, f64), anchor: &str, attributes: &str, text: &str) {
        self.shapes += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" text-anchor=\"{anchor}\" {attributes}>{}</text>",
            escape(text)
        );
    }

    fn rectangle(&mut self, from: (f64, f64), to: (f64, f64), colour: &str) {
        let (x, y, width, height) = (from.0.min(to.0), from.1.min(to.1), (from.0 - to.0).abs(), (from.1 - to.1).abs());
        self.shapes += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"#{colour}\"/>"
        );
    }

    /// The title, then a legend unless the title can stand for it.
    fn heading(&mut self) {
        let (Chart { title, series, .. }, em) = (self.chart, self.em);
        if !title.is_empty() {
            let style = format!("font-size=\"{:.1}\" font-weight=\"bold\" fill=\"{INK}\"", em * 1.2);
            self.text((0.0, em), "start", &style, &shorten(title, self.right / em / 1.28));
            self.top += em * 2.2;
        }
        if series.len() > 1 || title.is_empty() {
            let mut x = 0.0;
            for (series, colour) in
                series.iter().zip(self.look.colours.iter().cycle()).filter(|of| !of.0.name.is_empty())
            {
                let name = shorten(&series.name, 20.0);
                let width = (ems(&name) + 2.4) * em;
                if x > 0.0 && x + width > self.right {
                    (x, self.top) = (0.0, self.top + em * 1.5);
                }
                self.rectangle((x, self.top + em * 0.3), (x + em * 0.8, self.top + em * 1.1), colour);
                self.text((x + em * 1.2, self.top + em * 0.7), "start", "", &name);
                x += width;
            }
            self.top += em * 1.7;
        }
        self.top += em * 0.8;
    }

    fn plot(&mut self) {
        let (chart, em) = (self.chart, self.em);
        let (ticks, values) = (chart.ticks(), Vec::from_iter(chart.values()));
        let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
        let (tick_label, value_label) = (chart.labeller(&ticks, 8), chart.labeller(&values, 2));
        let widest_tick = ticks.iter().map(|tick| ems(&tick_label(*tick))).fold(0.0, f64::max) * em;
        let widest_value = values.iter().map(|value| ems(&value_label(*value))).fold(0.0, f64::max) * em;
        let sideways = chart.kind == Kind::HorizontalBar;
        // Room for the label of a bar that reaches the end of the axis.
        let overhang = if !chart.shows_values() {
            0.0
        } else if sideways {
            widest_value + em * 0.5
        } else {
            em
        };
        let underhang = if low < 0.0 { overhang } else { 0.0 };
        let (start, end, from, to) = if sideways {
            self.bottom -= em * 1.8;
            self.categories_beside();
            (self.top, self.bottom, self.left + underhang, self.right - overhang.max(widest_tick / 2.0))
        } else {
            self.left += widest_tick + em * 0.6;
            self.categories_below();
            (self.left, self.right, self.bottom - underhang, self.top + overhang / 2.0)
        };
        let place = |along: f64, across: f64| if sideways { (across, along) } else { (along, across) };
        let level = |value: f64| from + (to - from) * (value - low) / (high - low);
        let every = if sideways { ((widest_tick + em) / (level(ticks[1]) - from)).ceil().max(1.0) as usize } else { 1 };
        for (index, tick) in ticks.iter().enumerate() {
            let (at, colour) = (level(*tick), if *tick == 0.0 { "9AA5B1" } else { "E4E7EB" });
            self.rectangle(place(start, at - 0.5), place(end, at + 0.5), colour);
            if !sideways {
                self.text((start - em * 0.5, at), "end", "", &tick_label(*tick));
            } else if index % every == 0 {
                self.text((at, end + em), "middle", "", &tick_label(*tick));
            }
        }
        let band = (end - start) / chart.categories.len().max(1) as f64;
        let abreast = if self.look.stacked { 1 } else { chart.series.len().max(1) };
        let bar = (band * 0.72 / abreast as f64).min(em * 5.0);
        let labelled = !self.look.stacked
            && chart.shows_values()
            && (sideways || widest_value * 0.9 < band / chart.series.len() as f64);
        let mut layers = Vec::from_iter(chart.series.iter().zip(self.look.colours.iter().cycle()).enumerate());
        if self.look.stacked {
            layers.reverse();
        }
        for (number, (series, colour)) in layers {
            let points = series.values.iter().take(chart.categories.len()).enumerate().map(|(index, value)| {
                value.filter(|value| value.is_finite()).map(|value| (start + band * (index as f64 + 0.5), value))
            });
            if chart.kind == Kind::Line {
                let points: Vec<_> = points.map(|point| point.map(|(x, value)| (x, level(value)))).collect();
                self.line(&points, band > em * 1.5, colour);
                continue;
            }
            for (middle, value) in points.flatten() {
                let edge = middle + bar * ((number % abreast) as f64 - abreast as f64 / 2.0);
                self.rectangle(place(edge + bar * 0.04, level(0.0)), place(edge + bar * 0.96, level(value)), colour);
                if labelled {
                    let (anchor, gap) = match (sideways, value < 0.0) {
                        (true, false) => ("start", 0.4),
                        (true, true) => ("end", -0.4),
                        (false, false) => ("middle", -0.7),
                        (false, true) => ("middle", 0.8),
                    };
                    let style = format!("font-size=\"{:.1}\" fill=\"{INK}\"", em * 0.9);
                    self.text(place(edge + bar / 2.0, level(value) + gap * em), anchor, &style, &value_label(value));
                }
            }
        }
    }

    fn line(&mut self, points: &[Option<(f64, f64)>], dotted: bool, colour: &str) {
        for stretch in points.split(Option::is_none).filter(|stretch| !stretch.is_empty()) {
            let path: Vec<_> = stretch.iter().flatten().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            self.shapes += &format!(
                "<polyline points=\"{}\" fill=\"none\" stroke=\"#{colour}\" stroke-width=\"{:.1}\" \
                 stroke-linejoin=\"round\"/>",
                path.join(" "),
                self.em / 6.0
            );
            for (x, y) in stretch.iter().flatten().filter(|_| dotted || stretch.len() == 1) {
                let radius = self.em / 4.0;
                self.shapes += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"#{colour}\"/>");
            }
        }
    }

    fn widest_category(&self) -> f64 {
        self.chart.categories.iter().map(|category| ems(category)).fold(0.0, f64::max)
    }

    fn categories_beside(&mut self) {
        let (categories, em) = (&self.chart.categories, self.em);
        let room = self.widest_category().min(self.right * 0.38 / em);
        let band = (self.bottom - self.top) / categories.len().max(1) as f64;
        self.left += (room + 0.6) * em;
        for (index, category) in categories.iter().enumerate().step_by((em * 1.1 / band).ceil().max(1.0) as usize) {
            self.text((room * em, self.top + band * (index as f64 + 0.5)), "end", "", &shorten(category, room));
        }
    }

    /// Level where they fit. Otherwise a line's are thinned out, and those of bars, which each need one, are slanted.
    fn categories_below(&mut self) {
        let (categories, em, widest) = (&self.chart.categories, self.em, self.widest_category());
        let count = categories.len().max(1) as f64;
        let fits = (widest + 0.4) * em * count <= self.right - self.left;
        let level = fits || (widest < 8.0 && (self.chart.kind == Kind::Line || count > 40.0));
        let room = widest.min((self.bottom - self.top) * 0.45 / em);
        self.bottom -= if level { 1.9 } else { room * 0.71 + 1.6 } * em;
        if !level {
            self.left = self.left.max(room * em * 0.71 - (self.right - self.left) / count / 2.0);
        }
        let band = (self.right - self.left) / count;
        let needed = if level && !fits {
            (widest + 1.5) * em
        } else if level {
            band
        } else {
            em * 1.5
        };
        for (index, category) in categories.iter().enumerate().step_by((needed / band).ceil().max(1.0) as usize) {
            let (x, y) = (self.left + band * (index as f64 + 0.5), self.bottom + em);
            if !level {
                self.text((x, y), "end", &format!("transform=\"rotate(-45 {x:.1} {y:.1})\""), &shorten(category, room));
            } else if x + ems(category) * em / 2.0 <= self.right {
                self.text((x, y), "middle", "", category);
            }
        }
    }
}
