//! Screenshots and PDFs. A screenshot has one pixel for each CSS pixel, so a point in it can be clicked as it is.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromiumoxide::Binary;
use chromiumoxide::cdp::browser_protocol::page::{
    CaptureScreenshotFormat, CaptureScreenshotParams, GetLayoutMetricsParams, PrintToPdfParams, Viewport,
};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageError, imageops};

use super::marks;
use crate::cdp::Session;
use crate::turn::Need;
use crate::{Context, Error, Point, Rect, Result};

const QUALITY: u8 = 82;
const TALLEST_PAGE: f64 = 8000.0;

pub enum Shot<'a> {
    Screen(Overlay),
    Element(&'a str, Overlay),
    /// From the top, as far as the limit on a picture's height.
    FullPage,
}

/// What is drawn on the picture. The page is never touched.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    None,
    /// Each control's ref, beside a box around it.
    Marks,
    Rulers,
}

pub struct Picture {
    pub jpeg: Vec<u8>,
    /// The page's title, address and position.
    pub header: String,
    /// The part of the screen, or of the page, that it shows.
    pub region: Rect,
    pub controls_above: u64,
    pub controls_below: u64,
    /// The page goes on below a full-page picture.
    pub cut: bool,
}

impl Context {
    pub async fn screenshot(&self, shot: Shot<'_>) -> Result<Picture> {
        let mut turn = self.turn(Need::Page).await?;
        let (session, screen) = (turn.session()?, turn.screen());
        let (mut region, mut page, mut cut) = (screen, None, false);
        match shot {
            Shot::Screen(_) => {}
            Shot::Element(target, _) => {
                let element = turn.element(target).await?;
                let shown = turn.locate(&element).await?;
                if shown.overlap(screen) != Some(shown) {
                    let origin = [serde_json::json!(Point::default())];
                    turn.call_on::<serde::de::IgnoredAny>(&element, "scrollArea", &origin).await?;
                }
                let hidden = || Error::from(crate::Obstacle::Hidden).about(&element.label);
                region = turn.locate(&element).await?.overlap(screen).ok_or_else(hidden)?;
            }
            Shot::FullPage => {
                let size = turn
                    .guard(&turn.tab, turn.patience, session.send(GetLayoutMetricsParams {}))
                    .await?
                    .css_content_size;
                cut = size.height > TALLEST_PAGE;
                region = Rect::sized(screen.width(), size.height.min(TALLEST_PAGE));
                page = Some(region);
            }
        }
        let view = turn.view(None).await?;
        let captured = turn.guard(&turn.tab, turn.patience * 2, capture(&session, 92, page)).await?;
        let overlay =
            if let Shot::Screen(overlay) | Shot::Element(_, overlay) = shot { overlay } else { Overlay::None };
        let controls: Vec<_> =
            view.controls(screen).map(|(number, bounds, _)| (format!("e{number}"), bounds)).collect();
        let drawn =
            tokio::task::spawn_blocking(move || draw(&captured, page.unwrap_or(screen), region, overlay, &controls))
                .await;
        let unreadable = |error: &dyn std::error::Error| Error::Protocol(format!("unreadable screenshot: {error}"));
        Ok(Picture {
            jpeg: drawn.map_err(|error| unreadable(&error))?.map_err(|error| unreadable(&error))?,
            header: view.header(),
            region,
            controls_above: view.above.map_or(0, |side| side.controls),
            controls_below: view.below.map_or(0, |side| side.controls),
            cut,
        })
    }

    /// The page as it would print.
    pub async fn pdf(&self) -> Result<Vec<u8>> {
        let turn = self.turn(Need::Page).await?;
        let request = PrintToPdfParams { print_background: Some(true), ..PrintToPdfParams::default() };
        decode(&turn.guard(&turn.tab, turn.options.navigation_timeout, turn.session()?.send(request)).await?.data)
    }
}

/// A JPEG in device pixels, of the screen or of a region of the page.
pub(crate) fn capture(
    session: &Session,
    quality: i64,
    page: Option<Rect>,
) -> impl Future<Output = Result<Vec<u8>>> + use<> {
    let captured = session.send(CaptureScreenshotParams {
        format: Some(CaptureScreenshotFormat::Jpeg),
        quality: Some(quality),
        clip: page.map(|page| Viewport {
            x: page.left,
            y: page.top,
            width: page.width(),
            height: page.height(),
            scale: 1.0,
        }),
        capture_beyond_viewport: Some(page.is_some()),
        ..CaptureScreenshotParams::default()
    });
    async move { decode(&captured.await?.data) }
}

fn decode(data: &Binary) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(AsRef::<[u8]>::as_ref(data)).map_err(|error| Error::Protocol(error.to_string()))
}

fn draw(
    jpeg: &[u8],
    size: Rect,
    region: Rect,
    overlay: Overlay,
    controls: &[(String, Rect)],
) -> Result<Vec<u8>, ImageError> {
    let mut picture = image::load_from_memory(jpeg)?;
    let (width, height) = (size.width() as u32, size.height() as u32);
    if picture.width() != width {
        picture = picture.resize_exact(width, height, imageops::FilterType::Triangle);
    }
    let mut picture = picture.into_rgb8();
    match overlay {
        Overlay::None => {}
        Overlay::Marks => marks::draw_marks(&mut picture, controls),
        Overlay::Rulers => marks::draw_rulers(&mut picture),
    }
    let (left, top, width, height) = (region.left, region.top, region.width().ceil(), region.height().ceil());
    let picture = imageops::crop_imm(&picture, left as u32, top as u32, width as u32, height as u32).to_image();
    let mut drawn = Vec::new();
    JpegEncoder::new_with_quality(&mut drawn, QUALITY).encode_image(&picture)?;
    Ok(drawn)
}
