//! Charts for the window, the reports and image export. They take plain data and know nothing of runs.

mod canvas;
mod checks;
mod color;
mod dots;
mod fonts;
mod gaps;
mod heat_map;
mod label;
mod lines;
mod picture;
mod plot;
mod raster;
mod rows;
mod scale;
mod scatter;
mod steps;
mod timeline;

pub use checks::{Bar, Checks};
pub use color::Palette;
pub use dots::{Dot, DotRow, Dots};
pub use heat_map::{HeatCell, HeatMap};
pub use label::Label;
pub use lines::{Lines, Marker, Point, Series};
pub use picture::Sheet;
pub use scale::Axis;
pub use scatter::{Scatter, ScatterPoint};
pub use steps::{StepRow, StepTime, Steps};
pub use timeline::{Arrival, Timeline, TimelineRow};

use serde::{Deserialize, Serialize};
use tokenpace_base::{Language, Text};
use ts_rs::TS;

/// How the viewer wants a chart drawn. The height follows from the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Look {
    pub width: u32,
    pub dark: bool,
    pub language: Language,
}

impl Default for Look {
    fn default() -> Self {
        Self { width: 860, dark: false, language: Language::En }
    }
}

/// A drawn chart, on a transparent background.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Chart {
    pub svg: String,
    pub width: u32,
    pub height: u32,
    /// What the chart shows, for a screen reader.
    pub description: Text,
    /// Where two overlap, the later one is on top.
    pub hotspots: Vec<Hotspot>,
}

/// An area that explains itself on hover, in pixels from the chart's top left corner.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Hotspot {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub label: Text,
    /// What a click opens: the `target` that came with the data.
    pub target: Option<String>,
}

/// Data that can be drawn in any look.
pub trait Draw {
    fn draw(&self, look: &Look) -> Chart;

    /// One drawing of it can be stretched to any width, on either background.
    fn suits_any_look(&self) -> bool {
        false
    }
}
