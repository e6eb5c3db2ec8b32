//! Shapes that spell out their own outline, as logos, decorations and most of LibreOffice's do.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use super::EMU_PER_PIXEL;
use super::paint::Path;
use crate::xml::{Element, Node};

const RADIANS_PER_UNIT: f64 = PI / 180.0 / 60_000.0;

/// The named lengths and angles that points may be given by.
struct Guides<'a>(HashMap<&'a str, f64>);

pub(super) fn paths(geometry: Node, width: f64, height: f64) -> Vec<Path> {
    let (w, h) = (width * EMU_PER_PIXEL, height * EMU_PER_PIXEL);
    let guides = Guides::of(geometry, w, h);
    let path = |path: Node| {
        let scale = |name, pixels: f64| match path.number(name) {
            Some(own) if own > 0.0 => pixels / own,
            _ => 1.0 / EMU_PER_PIXEL,
        };
        let data = guides.trace(path, (scale("w", width), scale("h", height)));
        Path { data, filled: path.attribute("fill") != Some("none"), stroked: path.flag("stroke") != Some(false) }
    };
    geometry.at("pathLst").all("path").map(path).collect()
}

impl<'a> Guides<'a> {
    fn of(geometry: Node<'a>, w: f64, h: f64) -> Self {
        let sides = [("w", w), ("r", w), ("hc", w / 2.0), ("h", h), ("b", h), ("vc", h / 2.0)];
        let others = [("ss", w.min(h)), ("ls", w.max(h)), ("c", 21_600_000.0), ("3c", 64_800_000.0)];
        let mut guides = Self(sides.into_iter().chain(others).collect());
        for guide in geometry.at("avLst").all("gd").chain(geometry.at("gdLst").all("gd")) {
            let value = guides.evaluate(guide.attribute("fmla").unwrap_or_default());
            guides.0.insert(guide.attribute("name").unwrap_or_default(), if value.is_finite() { value } else { 0.0 });
        }
        guides
    }

    fn value(&self, word: Option<&str>) -> f64 {
        let word = word.unwrap_or_default();
        // `wd4` is the width divided by 4.
        let divided = || {
            let (whole, parts) = word.split_once('d')?;
            Some(self.0.get(whole)? / f64::from(parts.parse::<u8>().ok()?.max(1)))
        };
        let literal = || word.parse::<i64>().ok().map(|number| number as f64);
        self.0.get(word).copied().or_else(literal).or_else(divided).unwrap_or_default()
    }

    fn evaluate(&self, formula: &str) -> f64 {
        let mut words = formula.split_whitespace();
        let operator = words.next().unwrap_or_default();
        let [x, y, z] = [(); 3].map(|()| self.value(words.next()));
        match operator {
            "*/" => x * y / z,
            "+-" => x + y - z,
            "+/" => (x + y) / z,
            "?:" if x > 0.0 => y,
            "?:" => z,
            "abs" => x.abs(),
            "at2" => y.atan2(x) / RADIANS_PER_UNIT,
            "cat2" => x * z.atan2(y).cos(),
            "sat2" => x * z.atan2(y).sin(),
            "cos" => x * (y * RADIANS_PER_UNIT).cos(),
            "sin" => x * (y * RADIANS_PER_UNIT).sin(),
            "tan" => x * (y * RADIANS_PER_UNIT).tan(),
            "max" => x.max(y),
            "min" => x.min(y),
            "mod" => x.hypot(y).hypot(z),
            "pin" => y.max(x).min(z),
            "sqrt" => x.sqrt(),
            _ => x,
        }
    }

    fn trace(&self, path: Node, (across, down): (f64, f64)) -> String {
        let (mut data, mut pen) = (String::new(), (0.0, 0.0));
        for step in path.children() {
            data += match step.name() {
                "moveTo" => "M",
                "lnTo" => "L",
                "quadBezTo" => "Q",
                "cubicBezTo" => "C",
                "close" => "Z",
                _ => "",
            };
            for point in step.all("pt") {
                pen = (self.value(point.attribute("x")) * across, self.value(point.attribute("y")) * down);
                data += &format!("{:.2} {:.2} ", pen.0, pen.1);
            }
            if step.name() == "arcTo" {
                let [rx, ry, start, sweep] =
                    ["wR", "hR", "stAng", "swAng"].map(|name| self.value(step.attribute(name)));
                let (start, sweep) = (start * RADIANS_PER_UNIT, (sweep * RADIANS_PER_UNIT).clamp(-TAU, TAU));
                let from_centre = |angle: f64| {
                    let (sin, cos) = (rx * angle.sin()).atan2(ry * angle.cos()).sin_cos();
                    (rx * cos * across, ry * sin * down)
                };
                let centre = (pen.0 - from_centre(start).0, pen.1 - from_centre(start).1);
                // In halves, since one SVG arc cannot make a whole turn.
                for (x, y) in [start + sweep / 2.0, start + sweep].map(from_centre) {
                    pen = (centre.0 + x, centre.1 + y);
                    let (rx, ry, clockwise) = (rx * across, ry * down, u8::from(sweep > 0.0));
                    data += &format!("A{rx:.2} {ry:.2} 0 0 {clockwise} {:.2} {:.2}", pen.0, pen.1);
                }
            }
        }
        data
    }
}
