//! An image, in a form that every format can hold.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

use super::refused;
use crate::Error;

const MOST_PIXELS: u64 = 50_000_000;

pub(super) struct Picture {
    pub(super) bytes: Vec<u8>,
    /// `png` or `jpeg`.
    pub(super) format: &'static str,
    pub(super) pixels: (u32, u32),
    pub(super) alt: String,
}

impl Picture {
    pub(super) fn new(path: &str, bytes: Vec<u8>, alt: String) -> Result<Self, Error> {
        let alt = if alt.trim().is_empty() { path.rsplit('/').next().unwrap_or(path).to_owned() } else { alt };
        match Self::upright(bytes, alt) {
            Ok(Some(picture)) => Ok(picture),
            Ok(None) => {
                refused(format!("{path} has more than {} megapixels. Use a smaller one.", MOST_PIXELS / 1_000_000))
            }
            Err(_) => refused(format!(
                "{path} cannot be included: it is damaged, or not a PNG, JPEG, GIF, WebP, BMP, CSV or XLSX file."
            )),
        }
    }

    /// Office ignores the note by which a camera turns a photo, so the pixels are turned.
    fn upright(bytes: Vec<u8>, alt: String) -> ImageResult<Option<Self>> {
        let found = image::guess_format(&bytes)?;
        let mut decoder = ImageReader::with_format(Cursor::new(&bytes), found).into_decoder()?;
        let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Ok(None);
        }
        let mut image = DynamicImage::from_decoder(decoder)?;
        let (kept, format) = if found == ImageFormat::Jpeg { (found, "jpeg") } else { (ImageFormat::Png, "png") };
        let bytes = if kept == found && orientation == Orientation::NoTransforms {
            bytes
        } else {
            image.apply_orientation(orientation);
            let mut converted = Cursor::new(Vec::new());
            image.write_to(&mut converted, kept)?;
            converted.into_inner()
        };
        Ok(Some(Self { bytes, format, pixels: (image.width(), image.height()), alt }))
    }

    /// Its size in points within a box, where one pixel may cover up to `coarsest` points.
    pub(super) fn fitted(&self, (width, height): (f64, f64), coarsest: f64) -> (f64, f64) {
        let (across, down) = (f64::from(self.pixels.0.max(1)), f64::from(self.pixels.1.max(1)));
        let scale = (width / across).min(height / down).min(coarsest);
        (across * scale, down * scale)
    }
}
