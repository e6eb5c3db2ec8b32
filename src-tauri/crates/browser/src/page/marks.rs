//! Draws refs, rulers and masks on a screenshot.

use image::{Rgb, RgbImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::Rect;

/// Dark enough for white text, and far enough apart to tell which label belongs to which box.
const COLOURS: [Rgb<u8>; 6] = [
    Rgb([200, 30, 30]),
    Rgb([20, 90, 200]),
    Rgb([10, 120, 60]),
    Rgb([140, 40, 170]),
    Rgb([180, 90, 0]),
    Rgb([0, 110, 130]),
];
const RULER: Rgb<u8> = Rgb([200, 0, 90]);
const GLYPH_WIDTH: f64 = get_raster_width(FontWeight::Bold, RasterHeight::Size16) as f64;
const LABEL_HEIGHT: f64 = 13.0;
/// The blank rows above a glyph's tallest stroke.
const GLYPH_HEADROOM: f64 = 1.0;

pub(super) fn draw_marks(picture: &mut RgbImage, controls: &[(String, Rect)]) {
    let screen = Rect::sized(picture.width().into(), picture.height().into());
    let coloured = || controls.iter().zip(COLOURS.iter().cycle());
    for ((_, bounds), colour) in coloured() {
        outline(picture, *bounds, *colour, 1.0);
    }
    let mut labels: Vec<Rect> = Vec::new();
    for ((name, bounds), colour) in coloured() {
        let width = label_width(name);
        let corners = [
            (bounds.left, bounds.top - LABEL_HEIGHT),
            (bounds.right, bounds.top),
            (bounds.left - width, bounds.top),
            (bounds.left, bounds.bottom),
            (bounds.right - width, bounds.top),
        ];
        let places = corners.map(|(left, top)| Rect { left, top, right: left + width, bottom: top + LABEL_HEIGHT });
        // The place that hides least: other labels matter most, then other controls.
        let cost = |place: &Rect| {
            let hidden = |other: &Rect| place.overlap(*other).map_or(0.0, |shared| shared.width() * shared.height());
            let outside = width * LABEL_HEIGHT - hidden(&screen);
            let small = controls.iter().map(|(_, other)| other).filter(|other| other.height() < 80.0);
            (outside * 10.0 + labels.iter().map(hidden).sum::<f64>() * 4.0 + small.map(hidden).sum::<f64>()) as u64
        };
        let place = places.into_iter().min_by_key(cost).unwrap_or(*bounds);
        label(picture, name, place.left, place.top, *colour);
        labels.push(place);
    }
}

pub(super) fn draw_rulers(picture: &mut RgbImage) {
    let (width, height) = (f64::from(picture.width()), f64::from(picture.height()));
    for at in (10..picture.width().max(picture.height())).step_by(10) {
        let (hundred, position) = (at % 100 == 0, f64::from(at));
        let length = if at % 50 == 0 { 9.0 } else { 4.0 };
        fill(picture, Rect { left: position, right: position + 1.0, top: 0.0, bottom: length }, RULER, 1.0);
        fill(picture, Rect { top: position, bottom: position + 1.0, left: 0.0, right: length }, RULER, 1.0);
        if hundred {
            fill(picture, Rect { left: position, right: position + 1.0, top: 0.0, bottom: height }, RULER, 0.18);
            fill(picture, Rect { top: position, bottom: position + 1.0, left: 0.0, right: width }, RULER, 0.18);
            label(picture, &at.to_string(), position, 0.0, RULER);
            label(picture, &at.to_string(), 0.0, position, RULER);
        }
    }
}

pub(super) fn draw_target(picture: &mut RgbImage, target: Rect) {
    outline(picture, target.widened(9.0), Rgb([255; 3]), 9.0);
    outline(picture, target.widened(7.0), COLOURS[0], 5.0);
}

pub(super) fn black_out(picture: &mut RgbImage, areas: &[Rect]) {
    areas.iter().for_each(|area| fill(picture, *area, Rgb([0; 3]), 1.0));
}

fn outline(picture: &mut RgbImage, bounds: Rect, colour: Rgb<u8>, thickness: f64) {
    let Rect { left, top, right, bottom } = bounds;
    for edge in [
        Rect { bottom: top + thickness, ..bounds },
        Rect { top: bottom - thickness, ..bounds },
        Rect { right: left + thickness, ..bounds },
        Rect { left: right - thickness, ..bounds },
    ] {
        fill(picture, edge, colour, 1.0);
    }
}

fn label_width(text: &str) -> f64 {
    GLYPH_WIDTH * text.len() as f64 + 2.0
}

fn label(picture: &mut RgbImage, text: &str, left: f64, top: f64, colour: Rgb<u8>) {
    let (left, top) = (left.round(), top.round());
    fill(picture, Rect { left, top, right: left + label_width(text), bottom: top + LABEL_HEIGHT }, colour, 1.0);
    let glyphs = text.chars().filter_map(|character| get_raster(character, FontWeight::Bold, RasterHeight::Size16));
    for (index, glyph) in glyphs.enumerate() {
        for (y, row) in glyph.rows().enumerate() {
            for (x, ink) in row.iter().enumerate() {
                let (x, y) = (left + 1.0 + GLYPH_WIDTH * index as f64 + x as f64, top + y as f64 - GLYPH_HEADROOM);
                fill(
                    picture,
                    Rect { left: x, top: y, right: x + 1.0, bottom: y + 1.0 },
                    Rgb([255; 3]),
                    f64::from(*ink) / 255.0,
                );
            }
        }
    }
}

fn fill(picture: &mut RgbImage, area: Rect, colour: Rgb<u8>, opacity: f64) {
    // A cast saturates, so what lies off the left or top edge becomes an empty range.
    for y in area.top as u32..(area.bottom as u32).min(picture.height()) {
        for x in area.left as u32..(area.right as u32).min(picture.width()) {
            for (channel, ink) in picture.get_pixel_mut(x, y).0.iter_mut().zip(colour.0) {
                *channel = (f64::from(*channel) * (1.0 - opacity) + f64::from(ink) * opacity) as u8;
            }
        }
    }
}
