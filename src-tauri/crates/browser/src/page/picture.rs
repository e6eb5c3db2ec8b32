//! Screenshots and PDFs. A screenshot has one pixel for each CSS pixel, so a point in it can be clicked as it is.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromiumoxide::Binary;
use chromiumoxide::cdp::browser_protocol::page::{
    CaptureScreenshotFormat, CaptureScreenshotParams, GetLayoutMetricsParams, PrintToPdfParams, Viewport,
};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageError, RgbImage, imageops};

use super::marks;
use crate::act::Purpose;
use crate::cdp::Session;
use crate::secrets::shows_secret;
use crate::state::State;
use crate::turn::{Need, Turn};
use crate::{Context, Error, Point, Rect, Result};

const QUALITY: u8 = 82;
const THUMBNAIL_QUALITY: i64 = 55;
const THUMBNAIL_PATIENCE: Duration = Duration::from_secs(5);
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
                let metrics = turn.guard(&turn.tab, turn.patience, session.send(GetLayoutMetricsParams {})).await?;
                let (size, shown) = (metrics.css_content_size, metrics.css_visual_viewport);
                // The capture may move what is fixed to the screen, so a mask's place could not be trusted.
                if !turn.secret_boxes().await?.is_empty() && shown.client_height < size.height {
                    return Err(shows_secret("Take a screenshot of the screen instead."));
                }
                cut = size.height > TALLEST_PAGE;
                region = Rect::sized(screen.width(), size.height.min(TALLEST_PAGE));
                page = Some(region);
            }
        }
        let view = turn.view(None).await?;
        let overlay =
            if let Shot::Screen(overlay) | Shot::Element(_, overlay) = shot { overlay } else { Overlay::None };
        let controls: Vec<_> =
            view.controls(screen).map(|(number, bounds, _)| (format!("e{number}"), bounds)).collect();
        let jpeg = turn.picture(page, region, move |picture| match overlay {
            Overlay::None => {}
            Overlay::Marks => marks::draw_marks(picture, &controls),
            Overlay::Rulers => marks::draw_rulers(picture),
        });
        Ok(Picture {
            jpeg: jpeg.await?,
            header: view.header(),
            region,
            controls_above: view.above.map_or(0, |side| side.controls),
            controls_below: view.below.map_or(0, |side| side.controls),
            cut,
        })
    }

    /// A JPEG of the current tab, for a history of steps. It opens nothing, and is never taken while the person
    /// drives. Unless secrets have to be masked, it holds up no action.
    pub async fn thumbnail(&self) -> Result<Vec<u8>> {
        let session = || {
            let shown = |state: &State| {
                let tab = state.current().filter(|tab| tab.dialog.is_none() && !state.live.was_taken);
                tab.map(|tab| tab.session.clone())
            };
            self.0.read(shown).ok_or(Error::PageChanged)
        };
        let has_secrets = || self.0.limits().is_some_and(|limits| limits.has_secrets());
        let tab = session()?;
        if !has_secrets() {
            let jpeg = tokio::time::timeout(THUMBNAIL_PATIENCE, capture(&tab, THUMBNAIL_QUALITY, None)).await;
            if !has_secrets() {
                return session().and(jpeg.map_err(|_| Error::Unresponsive)?);
            }
        }
        let turn = self.turn(Need::Tab).await?;
        let (jpeg, secrets) = turn.capture_with_secrets(THUMBNAIL_QUALITY, None).await?;
        let (screen, _) = (turn.screen(), session()?);
        drop(turn);
        if secrets.is_empty() { Ok(jpeg) } else { masked(jpeg, secrets, screen, screen, |_| ()).await }
    }

    /// The screen with a frame around the element that was examined last, for the person who is to approve it.
    pub async fn picture_of_examined(&self) -> Result<Vec<u8>> {
        self.url().filter(|url| url.starts_with("http")).ok_or(Error::PageChanged)?;
        let turn = self.turn(Need::Page).await?;
        let (screen, mut target) = (turn.screen(), None);
        if let Some(element) = &turn.memory.examined.element {
            // Scrolling would move what a point was aimed at, but that is on the screen already.
            if turn.locate(element).await?.overlap(screen).is_none() {
                let _ = turn.aim(element, Purpose::Reach).await;
            }
            target = turn.locate(element).await?.overlap(screen);
        }
        turn.picture(None, screen, move |picture| target.into_iter().for_each(|at| marks::draw_target(picture, at)))
            .await
    }

    /// The page as it would print.
    pub async fn pdf(&self) -> Result<Vec<u8>> {
        let turn = self.turn(Need::Page).await?;
        if !turn.secret_boxes().await?.is_empty() {
            return Err(shows_secret("It cannot be printed while it does."));
        }
        let request = PrintToPdfParams { print_background: Some(true), ..PrintToPdfParams::default() };
        decode(&turn.guard(&turn.tab, turn.options.navigation_timeout, turn.session()?.send(request)).await?.data)
    }
}

impl Turn<'_> {
    /// A `region` of the screen, or of a part of the `page`, with every secret blacked out before `mark` draws on it.
    async fn picture(
        &self,
        page: Option<Rect>,
        region: Rect,
        mark: impl FnOnce(&mut RgbImage) + Send + 'static,
    ) -> Result<Vec<u8>> {
        let (captured, secrets) = self.capture_with_secrets(92, page).await?;
        masked(captured, secrets, page.unwrap_or(self.screen()), region, mark).await
    }

    /// They are found on both sides of the capture, since the page may move in between.
    async fn capture_with_secrets(&self, quality: i64, page: Option<Rect>) -> Result<(Vec<u8>, Vec<Rect>)> {
        let mut secrets = self.secret_boxes().await?;
        let captured = self.guard(&self.tab, self.patience * 2, capture(&self.session()?, quality, page)).await?;
        secrets.extend(self.secret_boxes().await?);
        Ok((captured, secrets))
    }
}

async fn masked(
    jpeg: Vec<u8>,
    secrets: Vec<Rect>,
    size: Rect,
    region: Rect,
    mark: impl FnOnce(&mut RgbImage) + Send + 'static,
) -> Result<Vec<u8>> {
    let drawn = tokio::task::spawn_blocking(move || {
        draw(&jpeg, size, region, |picture| {
            marks::black_out(picture, &secrets);
            mark(picture);
        })
    });
    let unreadable = |error: &dyn std::error::Error| Error::Protocol(format!("unreadable screenshot: {error}"));
    drawn.await.map_err(|error| unreadable(&error))?.map_err(|error| unreadable(&error))
}

/// A JPEG in device pixels, of the screen or of a region of the page.
fn capture(session: &Session, quality: i64, page: Option<Rect>) -> impl Future<Output = Result<Vec<u8>>> + use<> {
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

fn draw(jpeg: &[u8], size: Rect, region: Rect, mark: impl FnOnce(&mut RgbImage)) -> Result<Vec<u8>, ImageError> {
    let mut picture = image::load_from_memory(jpeg)?;
    let (width, height) = (size.width() as u32, size.height() as u32);
    if picture.width() != width {
        picture = picture.resize_exact(width, height, imageops::FilterType::Triangle);
    }
    let mut picture = picture.into_rgb8();
    mark(&mut picture);
    let (left, top, width, height) = (region.left, region.top, region.width().ceil(), region.height().ceil());
    let picture = imageops::crop_imm(&picture, left as u32, top as u32, width as u32, height as u32).to_image();
    let mut drawn = Vec::new();
    JpegEncoder::new_with_quality(&mut drawn, QUALITY).encode_image(&picture)?;
    Ok(drawn)
}
