//! The outlines of the common named shapes, and the room that each leaves for text.

use std::f64::consts::PI;

use crate::xml::{Element, Node};

/// As SVG path data, or nothing for a shape that is not known.
pub(super) fn outline(preset: Node, w: f64, h: f64) -> Option<String> {
    let short = w.min(h);
    let (cx, cy) = (w / 2.0, h / 2.0);
    let handle = |index, usual| handle(preset, index, usual);
    let inset = |usual| (handle(0, usual) * short).clamp(0.0, w);
    // An arrow that points right, `along` long and `across` wide.
    let arrow = |along: f64, across: f64, both_ways: bool| {
        let (middle, head) = (across / 2.0, (handle(1, 0.5) * short).min(along));
        let (neck, top, bottom) = (along - head, middle * (1.0 - handle(0, 0.5)), middle * (1.0 + handle(0, 0.5)));
        let mut points = vec![(neck, top), (neck, 0.0), (along, middle), (neck, across), (neck, bottom)];
        match both_ways {
            true => points.extend([(head, bottom), (head, across), (0.0, middle), (head, 0.0), (head, top)]),
            false => points.extend([(0.0, bottom), (0.0, top)]),
        }
        points.into_iter()
    };
    let (bend, corner) = (w * handle(0, 0.5), inset(0.16667).min(short / 2.0));
    Some(match preset.attribute("prst")? {
        "rect" | "flowChartProcess" => rounded(w, h, 0.0, 0.0),
        "roundRect" | "flowChartAlternateProcess" => rounded(w, h, corner, corner),
        "round2SameRect" => rounded(w, h, corner, handle(1, 0.0) * short),
        "flowChartTerminator" => rounded(w, h, short / 2.0, short / 2.0),
        "ellipse" | "flowChartConnector" => ellipse(cx, cy, cx, cy),
        "donut" => ellipse(cx, cy, cx, cy) + &ellipse(cx, cy, cx - inset(0.25), cy - inset(0.25)),
        "line" | "straightConnector1" => format!("M0 0L{w} {h}"),
        "bentConnector2" => format!("M0 0H{w}V{h}"),
        "bentConnector3" => format!("M0 0H{bend}V{h}H{w}"),
        "bentConnector4" => format!("M0 0H{bend}V{}H{w}V{h}", h * handle(1, 0.5)),
        "bentConnector5" => format!("M0 0H{bend}V{}H{}V{h}H{w}", h * handle(1, 0.5), w * handle(2, 0.5)),
        "curvedConnector2" => format!("M0 0Q{w} 0 {w} {h}"),
        "curvedConnector3" => format!("M0 0C{bend} 0 {bend} {h} {w} {h}"),
        "leftBrace" => format!("M{w} 0Q{cx} 0 {cx} 8V{}q0 8 -{cx} 8q{cx} 0 {cx} 8V{}q0 8 {cx} 8", cy - 8.0, h - 8.0),
        "rightBrace" => format!("M0 0Q{cx} 0 {cx} 8V{}q0 8 {cx} 8q-{cx} 0 -{cx} 8V{}q0 8 -{cx} 8", cy - 8.0, h - 8.0),
        "leftBracket" => format!("M{w} 0H0V{h}H{w}"),
        "rightBracket" => format!("M0 0H{w}V{h}H0"),
        "can" | "flowChartMagneticDisk" => {
            let lid = inset(0.25) / 2.0;
            let arc = format!("A{cx} {lid} 0 0 0 {w}");
            // The rim is drawn there and back, so that it encloses nothing.
            let rim = format!("M0 {lid}{arc} {lid}A{cx} {lid} 0 0 1 0 {lid}Z");
            format!("M0 {lid}V{0}{arc} {0}V{lid}A{cx} {lid} 0 0 0 0 {lid}Z{rim}", h - lid)
        }
        "flowChartDocument" => format!("M0 0H{w}V{0}C{cx} {0} {cx} {1} 0 {2}Z", h * 0.8, h * 1.1, h * 0.93),
        "triangle" | "flowChartExtract" => polygon([(0.0, h), (bend, 0.0), (w, h)]),
        "rtTriangle" => polygon([(0.0, 0.0), (w, h), (0.0, h)]),
        "diamond" | "flowChartDecision" => polygon([(cx, 0.0), (w, cy), (cx, h), (0.0, cy)]),
        "parallelogram" | "flowChartInputOutput" => {
            polygon([(inset(0.25), 0.0), (w, 0.0), (w - inset(0.25), h), (0.0, h)])
        }
        "trapezoid" => polygon([(inset(0.25), 0.0), (w - inset(0.25), 0.0), (w, h), (0.0, h)]),
        "pentagon" => polygon([(cx, 0.0), (w, h * 0.38), (w * 0.81, h), (w * 0.19, h), (0.0, h * 0.38)]),
        "hexagon" | "flowChartPreparation" => {
            let d = inset(0.25);
            polygon([(d, 0.0), (w - d, 0.0), (w, cy), (w - d, h), (d, h), (0.0, cy)])
        }
        "octagon" => {
            let d = inset(0.29289);
            polygon([(d, 0.0), (w - d, 0.0), (w, d), (w, h - d), (w - d, h), (d, h), (0.0, h - d), (0.0, d)])
        }
        "snip1Rect" => polygon([(0.0, 0.0), (w - corner, 0.0), (w, corner), (w, h), (0.0, h)]),
        "plus" => {
            format!("M0 {0}H{0}V0H{1}V{0}H{w}V{2}H{1}V{h}H{0}V{2}H0Z", inset(0.25), w - inset(0.25), h - inset(0.25))
        }
        "homePlate" => format!("M0 0H{0}L{w} {cy}L{0} {h}H0Z", w - inset(0.5)),
        "chevron" => format!("M0 0H{0}L{w} {cy}L{0} {h}H0L{1} {cy}Z", w - inset(0.5), inset(0.5)),
        "rightArrow" => polygon(arrow(w, h, false)),
        "leftArrow" => polygon(arrow(w, h, false).map(|(x, y)| (w - x, y))),
        "leftRightArrow" => polygon(arrow(w, h, true)),
        "downArrow" => polygon(arrow(h, w, false).map(|(y, x)| (x, y))),
        "upArrow" => polygon(arrow(h, w, false).map(|(y, x)| (x, h - y))),
        "upDownArrow" => polygon(arrow(h, w, true).map(|(y, x)| (x, y))),
        "wedgeRectCallout" | "wedgeRoundRectCallout" => callout(w, h, handle(0, -0.20833), handle(1, 0.625)),
        name => {
            let points: u8 = name.strip_prefix("star")?.parse().ok()?;
            let (usual, stretch) = match points {
                4 => (0.125, (1.0, 1.0)),
                5 => (0.19098, (1.05146, 1.10557)),
                _ => (0.35, (1.0, 1.0)),
            };
            polygon((0..2 * u16::from(points)).map(|step| {
                let (sin, cos) = (f64::from(step) * PI / f64::from(points)).sin_cos();
                let reach = if step % 2 == 0 { 1.0 } else { 2.0 * handle(0, usual) };
                (cx + cx * stretch.0 * reach * sin, cy * stretch.1 * (1.0 - reach * cos))
            }))
        }
    })
}

/// How far the text keeps from the left, top, right and bottom.
pub(super) fn text_margins(preset: Node, w: f64, h: f64) -> [f64; 4] {
    let inset = |usual| handle(preset, 0, usual) * w.min(h);
    let around = |share: f64| [w * share, h * share, w * share, h * share];
    let head = handle(preset, 1, 0.5) * handle(preset, 0, 0.5) * w.min(h);
    match preset.attribute("prst").unwrap_or_default() {
        "ellipse" | "flowChartConnector" | "donut" => around(0.146),
        "diamond" | "flowChartDecision" => around(0.25),
        "roundRect" => [inset(0.16667) * 0.293; 4],
        "triangle" => [w / 4.0, h / 2.0, w / 4.0, 0.0],
        "chevron" if 2.0 * inset(0.5) < w => [inset(0.5), 0.0, inset(0.5), 0.0],
        "homePlate" => [0.0, 0.0, inset(0.5) / 2.0, 0.0],
        "rightArrow" => [0.0, h / 4.0, head, h / 4.0],
        "leftArrow" => [head, h / 4.0, 0.0, h / 4.0],
        "leftRightArrow" => [head, h / 4.0, head, h / 4.0],
        "upArrow" | "downArrow" | "upDownArrow" => [w / 4.0, 0.0, w / 4.0, 0.0],
        "hexagon" | "octagon" | "parallelogram" | "trapezoid" | "pentagon" => around(0.12),
        name if name.starts_with("star") => around(0.25),
        "can" => [0.0, inset(0.25), 0.0, inset(0.25) / 2.0],
        _ => [0.0; 4],
    }
}

/// Where the author has dragged one of the shape's handles, as a fraction.
fn handle(preset: Node, index: usize, usual: f64) -> f64 {
    let named = |guide: &Node| match guide.attribute("name").and_then(|name| name.strip_prefix("adj")) {
        Some("") => index == 0,
        number => number.and_then(|number| number.parse().ok()) == Some(index + 1),
    };
    let formula = preset.at("avLst").all("gd").find(named).and_then(|guide| guide.attribute("fmla"));
    let value = formula.and_then(|formula| formula.strip_prefix("val ")?.parse::<i32>().ok());
    value.map_or(usual, |value| f64::from(value) / 1e5)
}

pub(super) fn rounded(w: f64, h: f64, top: f64, bottom: f64) -> String {
    let arc = |radius: f64, x: f64, y: f64| format!("A{radius} {radius} 0 0 1 {x} {y}");
    let (first, second) = (arc(top, top, 0.0), arc(top, w, top));
    let (third, fourth) = (arc(bottom, w - bottom, h), arc(bottom, 0.0, h - bottom));
    format!("M0 {top}{first}H{}{second}V{}{third}H{bottom}{fourth}Z", w - top, h - bottom)
}

fn ellipse(cx: f64, cy: f64, rx: f64, ry: f64) -> String {
    format!("M{0} {cy}A{rx} {ry} 0 0 1 {1} {cy}A{rx} {ry} 0 0 1 {0} {cy}Z", cx - rx, cx + rx)
}

fn polygon(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    format!("M{}Z", points.into_iter().map(|(x, y)| format!("{x:.2} {y:.2} ")).collect::<String>())
}

/// A box with a tail, whose tip is given from its middle, in widths and heights.
fn callout(w: f64, h: f64, dx: f64, dy: f64) -> String {
    let root = |toward: f64| if toward > 0.0 { (7.0 / 12.0, 10.0 / 12.0) } else { (2.0 / 12.0, 5.0 / 12.0) };
    let (tip, (x1, x2), (y1, y2)) = ((0.5 + dx, 0.5 + dy), root(dx), root(dy));
    let (after, tail) = match dy.abs() > dx.abs() {
        true if dy < 0.0 => (1, [(x1, 0.0), tip, (x2, 0.0)]),
        true => (3, [(x2, 1.0), tip, (x1, 1.0)]),
        false if dx > 0.0 => (2, [(1.0, y1), tip, (1.0, y2)]),
        false => (4, [(0.0, y2), tip, (0.0, y1)]),
    };
    let mut points = vec![(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    points.splice(after..after, tail);
    polygon(points.into_iter().map(|(x, y)| (x * w, y * h)))
}
