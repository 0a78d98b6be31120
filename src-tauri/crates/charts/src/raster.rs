//! A sheet as a PNG. It is drawn and packed a band of one chart at a time, and never held whole.

use crate::fonts::Fonts;
use crate::picture::{MARGIN, Sheet};
use plotters::style::RGBColor;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg;
use std::io::Write;

/// A larger picture is drawn less finely, so that viewers can open it.
const MOST_PIXELS: f32 = 40e6;
/// Each band goes through all of its chart's shapes, so they are few.
const BAND_PIXELS: u32 = 2_000_000;
/// Charts are mostly bare paper, on which the higher levels only spend time.
const PACKING_LEVEL: u8 = 2;

type Drawn<T> = Result<T, Box<dyn std::error::Error>>;

pub(crate) fn png(sheet: &Sheet) -> Drawn<Vec<u8>> {
    let zoom = (MOST_PIXELS / (sheet.width as f32 * sheet.height as f32)).sqrt().min(2.0);
    let pixels = |length: u32| (length as f32 * zoom) as u32;
    let (RGBColor(red, green, blue), mut file) = (sheet.paper, Vec::new());
    let mut encoder = png::Encoder::new(&mut file, pixels(sheet.width), pixels(sheet.height));
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(PACKING_LEVEL));
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(1 << 16)?;

    // No name in a chart may bring a file into the picture.
    let image_href = usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
    let fonts = Fonts::of_system();
    let resolvers = usvg::Resolvers { font: &fonts, image_href };
    let bare = vec![[red, green, blue]; pixels(sheet.width) as usize];
    let (mut row, mut written) = (bare.clone(), 0);
    let width = pixels(sheet.width - 2 * MARGIN).max(1);
    for (top, chart) in &sheet.charts {
        let tree = usvg::Tree::from_data(chart.svg.as_bytes(), &usvg::Options::default(), &resolvers)?;
        let bottom = pixels(top + chart.height);
        (written..pixels(*top)).try_for_each(|_| rows.write_all(bare.as_flattened()))?;
        written = pixels(*top);
        while written < bottom {
            let mut band = Pixmap::new(width, (bottom - written).min(BAND_PIXELS / width)).ok_or("it is too large")?;
            band.fill(Color::from_rgba8(red, green, blue, 255));
            let (left, down) = ((MARGIN as f32 * zoom).fract(), *top as f32 * zoom - written as f32);
            let place = Transform::from_scale(zoom, zoom).post_translate(left, down);
            resvg::render(&tree, place, &mut band.as_mut());
            for drawn in band.data().as_chunks::<4>().0.chunks(width as usize) {
                for (pixel, &[red, green, blue, _]) in row[pixels(MARGIN) as usize..].iter_mut().zip(drawn) {
                    *pixel = [red, green, blue];
                }
                rows.write_all(row.as_flattened())?;
            }
            written += band.height();
        }
    }
    (written..pixels(sheet.height)).try_for_each(|_| rows.write_all(bare.as_flattened()))?;
    rows.finish()?;
    writer.finish()?;
    Ok(file)
}
