//! Colours, as a file gives them: by value or from the theme, then lightened, darkened or made transparent.

use std::fmt;

use super::scene::Scene;
use crate::xml::{Element, Node};

const NAMED: [(&str, &str); 9] = [
    ("white", "FFFFFF"),
    ("black", "000000"),
    ("red", "FF0000"),
    ("green", "008000"),
    ("blue", "0000FF"),
    ("yellow", "FFFF00"),
    ("orange", "FFA500"),
    ("gray", "808080"),
    ("ltGray", "D3D3D3"),
];
const GAMMA: f64 = 2.2;

/// Each part is from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Colour {
    rgb: [f64; 3],
    alpha: f64,
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let byte = |part: f64| (part * 255.0).round() as u8;
        let [red, green, blue] = self.rgb.map(byte);
        write!(out, "#{red:02x}{green:02x}{blue:02x}")?;
        if self.alpha < 1.0 { write!(out, "{:02x}", byte(self.alpha)) } else { Ok(()) }
    }
}

impl Colour {
    fn from_hex(hex: &str) -> Option<Self> {
        let [_, rgb @ ..] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
        Some(Self { rgb: rgb.map(|byte| f64::from(byte) / 255.0), alpha: 1.0 })
    }

    pub(super) fn is_pale(self) -> bool {
        self.hsl().2 > 0.85
    }

    fn modified(self, modifier: Node) -> Self {
        let Some(by) = modifier.fraction("val") else { return self };
        let (hue, saturation, light) = self.hsl();
        // Tints and shades mix light, not its encoded values.
        let mixed = |mix: &dyn Fn(f64) -> f64| self.rgb.map(|part| mix(part.powf(GAMMA)).max(0.0).powf(1.0 / GAMMA));
        let rgb = match modifier.name() {
            "alpha" => return Self { alpha: by, ..self },
            "lumMod" => from_hsl(hue, saturation, light * by),
            "lumOff" => from_hsl(hue, saturation, light + by),
            "satMod" => from_hsl(hue, saturation * by, light),
            "satOff" => from_hsl(hue, saturation + by, light),
            "hueOff" => from_hsl(hue + by / 0.6, saturation, light),
            "shade" => mixed(&|part| part * by),
            "tint" => mixed(&|part| part * by + 1.0 - by),
            _ => self.rgb,
        };
        Self { rgb, ..self }
    }

    fn hsl(self) -> (f64, f64, f64) {
        let [red, green, blue] = self.rgb;
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let (light, range) = (f64::midpoint(most, least), most - least);
        let sixths = match most {
            _ if range < 1e-6 => return (0.0, 0.0, light),
            _ if most == red => (green - blue) / range,
            _ if most == green => (blue - red) / range + 2.0,
            _ => (red - green) / range + 4.0,
        };
        (sixths * 60.0, range / (1.0 - (2.0 * light - 1.0).abs()), light)
    }
}

fn from_hsl(hue: f64, saturation: f64, light: f64) -> [f64; 3] {
    let light = light.clamp(0.0, 1.0);
    let reach = saturation.clamp(0.0, 1.0) * light.min(1.0 - light);
    [0.0, 8.0, 4.0].map(|offset: f64| {
        let at = (offset + hue / 30.0).rem_euclid(12.0);
        light - reach * (at - 3.0).min(9.0 - at).clamp(-1.0, 1.0)
    })
}

impl Scene<'_> {
    /// The colour that `holder` contains. A theme's style leaves a blank for one, which `given` fills.
    pub(super) fn colour(&self, holder: Node, given: Option<Colour>) -> Option<Colour> {
        let colour = holder.children().find(|child| child.name().ends_with("Clr"))?;
        let base = match (colour.name(), colour.attribute("val")) {
            ("schemeClr", Some("phClr")) => given?,
            ("schemeClr", Some(name)) => self.theme_colour(name)?,
            _ => literal(colour)?,
        };
        Some(colour.children().fold(base, Colour::modified))
    }

    pub(super) fn theme_colour(&self, name: &str) -> Option<Colour> {
        let overrides = [Some(self.slide), self.layout].map(|sheet| sheet?.at("clrMapOvr/overrideClrMapping"));
        let mut maps = overrides.into_iter().chain([self.master.at("clrMap")]).flatten();
        let name = maps.find_map(|map| map.attribute(name)).unwrap_or(name);
        literal(self.theme.at("clrScheme").at(name)?.first_element_child()?)
    }
}

fn literal(colour: Node) -> Option<Colour> {
    let part = |name| colour.fraction(name).unwrap_or_default();
    let rgb = match colour.name() {
        "srgbClr" => return Colour::from_hex(colour.attribute("val")?),
        "sysClr" => {
            let usual = if colour.attribute("val") == Some("window") { "FFFFFF" } else { "000000" };
            return Colour::from_hex(colour.attribute("lastClr").unwrap_or(usual));
        }
        "prstClr" => {
            let named = NAMED.iter().find(|(name, _)| colour.attribute("val") == Some(name));
            return Colour::from_hex(named.map_or("808080", |(_, hex)| hex));
        }
        "scrgbClr" => ["r", "g", "b"].map(|name| part(name).max(0.0).powf(1.0 / GAMMA)),
        "hslClr" => from_hsl(part("hue") / 0.6, part("sat"), part("lum")),
        _ => return None,
    };
    Some(Colour { rgb, alpha: 1.0 })
}
