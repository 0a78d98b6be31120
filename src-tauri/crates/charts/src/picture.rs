//! Charts as image files.

use crate::canvas::{self, BODY};
use crate::{Chart, Look, color, label, raster};
use plotters::style::{FontStyle, RGBColor, text_anchor::HPos};
use std::fmt::Write;
use tokenpace_base::{Error, Result, Text, text};

pub(crate) const MARGIN: u32 = 24;
const LINE_HEIGHT: f64 = 18.0;

/// One picture with a background: a heading, a verdict and its notes, and the charts below each other.
pub struct Sheet {
    /// Each with its distance from the top.
    pub(crate) charts: Vec<(u32, Chart)>,
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) paper: RGBColor,
}

impl Sheet {
    pub fn new(heading: &Text, verdict: &Text, notes: &[Text], charts: Vec<Chart>, look: &Look) -> Self {
        let head = head(heading, verdict, notes, look);
        let (width, paper) = (head.width + 2 * MARGIN, color::Theme::new(look.dark).paper);
        let mut sheet = Self { charts: Vec::new(), width, height: MARGIN, paper };
        for chart in [head].into_iter().chain(charts) {
            let top = sheet.height;
            sheet.height += chart.height + MARGIN;
            sheet.charts.push((top, chart));
        }
        sheet
    }

    pub fn svg(&self) -> String {
        let (width, height, paper) = (self.width, self.height, color::css(self.paper));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\
             <rect width=\"100%\" height=\"100%\" fill=\"{paper}\"/>"
        );
        for (top, chart) in &self.charts {
            let _ = write!(svg, "<g transform=\"translate({MARGIN} {top})\">{}</g>", chart.svg);
        }
        svg + "</svg>\n"
    }

    /// At twice its size, with this computer's fonts.
    pub fn png(&self) -> Result<Vec<u8>> {
        raster::png(self)
            .map_err(|cause| Error::failed(text!("The picture could not be drawn: {cause}", "无法绘制图片：{cause}")))
    }
}

fn head(heading: &Text, verdict: &Text, notes: &[Text], look: &Look) -> Chart {
    canvas::chart(look, Text::default(), |canvas| {
        let heading = label::fit(canvas.say(heading), 16.0, canvas.width);
        canvas.write_in(FontStyle::Bold, &heading, (0.0, 10.0), HPos::Left, 15.0, canvas.theme.ink);
        let notes = notes.iter().map(|note| (note, canvas.theme.muted));
        let paragraphs: Vec<_> = [(verdict, canvas.theme.ink)].into_iter().chain(notes).collect();
        let mut y = 14.0;
        for (text, color) in paragraphs {
            for line in label::wrap(canvas.say(text), BODY, canvas.width) {
                y += LINE_HEIGHT;
                canvas.write(&line, (0.0, y), HPos::Left, BODY, color);
            }
        }
        y + LINE_HEIGHT / 2.0
    })
}
