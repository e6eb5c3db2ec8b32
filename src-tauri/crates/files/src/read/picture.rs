//! An image, made fit to send to a model.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage};

use crate::Error;

/// Services shrink anything larger, and charge for the upload.
const LONGEST_SIDE: u32 = 1568;
const MOST_MEGAPIXELS: u64 = 110;
const MOST_DECODED_BYTES: u64 = 450_000_000;
const QUALITY: u8 = 85;

pub fn is_picture(bytes: &[u8]) -> bool {
    match image::guess_format(bytes) {
        // Text can start with the two letters that mark a bitmap, but has no zero byte.
        Ok(ImageFormat::Bmp) => bytes.iter().take(18).any(|byte| *byte == 0),
        Ok(format) => format.reading_enabled(),
        Err(_) => false,
    }
}

/// A JPEG that is upright, opaque and of a modest size.
pub fn picture(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 || decoder.total_bytes() > MOST_DECODED_BYTES
    {
        return Err(too_large());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    if width.max(height) > LONGEST_SIDE {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    image.apply_orientation(orientation);
    let opaque = if image.color().has_alpha() { on_white(image) } else { image.into_rgb8() };
    let mut jpeg = Vec::new();
    DynamicImage::from(opaque)
        .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, QUALITY))
        .map_err(explain)?;
    Ok(jpeg)
}

fn on_white(image: DynamicImage) -> RgbImage {
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}

fn too_large() -> Error {
    Error::Refused(format!("The image is too large: the limit is {MOST_MEGAPIXELS} megapixels. Use a smaller copy."))
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::Limits(_) => too_large(),
        ImageError::Unsupported(_) => Error::Refused("The file is not a PNG, JPEG, GIF, WebP or BMP image.".to_owned()),
        _ => Error::Refused("The image is damaged or cut short. Get a new copy of it.".to_owned()),
    }
}
