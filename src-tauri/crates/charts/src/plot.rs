//! The grid and axes around a chart's data.

use crate::canvas::{At, Canvas, HEAD, SMALL, with_unit};
use crate::{Axis, label, scale::Scale};
use plotters::style::text_anchor::HPos;

/// A horizontal axis, placed.
pub(crate) struct Across {
    pub scale: Scale,
    pub left: f64,
    pub right: f64,
}

impl Across {
    pub fn new(axis: &Axis, values: impl IntoIterator<Item = f64>, left: f64, right: f64) -> Self {
        Self { scale: Scale::new(axis, values, (right - left) / 80.0), left, right }
    }

    pub fn x(&self, value: f64) -> f64 {
        self.left + self.scale.share(value) * (self.right - self.left)
    }

    pub fn grid(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        for (tick, _) in &self.scale.ticks {
            canvas.rule((self.x(*tick), top), (self.x(*tick), bottom), canvas.theme.grid);
        }
    }

    pub fn figures(&self, canvas: &mut Canvas, y: f64) {
        let mut free_from = 0.0;
        for (tick, figure) in &self.scale.ticks {
            let figure = canvas.say(figure);
            let half = label::width(figure, SMALL) / 2.0;
            let x = self.x(*tick).min(canvas.width - half);
            if x - half >= free_from {
                canvas.write(figure, (x, y), HPos::Center, SMALL, canvas.theme.muted);
                free_from = x + half + 6.0;
            }
        }
    }
}

/// Two axes, drawn with their titles.
pub(crate) struct Plot {
    pub across: Across,
    up: Scale,
    pub top: f64,
    pub bottom: f64,
}

impl Plot {
    pub fn draw(canvas: &mut Canvas, (x, xs): (&Axis, Vec<f64>), (y, ys): (&Axis, Vec<f64>)) -> Self {
        let top = HEAD + 6.0;
        let bottom = top + (canvas.width * 0.3).clamp(170.0, 340.0).round();
        let up = Scale::new(y, ys, (bottom - top) / 46.0);
        let widest = up.ticks.iter().map(|(_, figure)| label::width(&figure.en, SMALL)).fold(22.0, f64::max);
        let across = Across::new(x, xs, widest.min(90.0) + 10.0, canvas.width - 12.0);
        let plot = Self { across, up, top, bottom };
        let (left, right, theme) = (plot.across.left, plot.across.right, canvas.theme);

        canvas.title(&y.title, plot.up.symbol.as_ref());
        plot.across.grid(canvas, top, bottom);
        for (tick, figure) in &plot.up.ticks {
            canvas.rule((left, plot.y(*tick)), (right, plot.y(*tick)), theme.grid);
            canvas.write(&figure.en, (left - 8.0, plot.y(*tick)), HPos::Right, SMALL, theme.muted);
        }
        canvas.rule((left, bottom), (right, bottom), theme.rule);
        plot.across.figures(canvas, bottom + 14.0);
        let title = plot.across.scale.symbol.as_ref().map_or(x.title.clone(), |unit| with_unit(&x.title, unit));
        let title = label::fit(canvas.say(&title), SMALL, right - left);
        canvas.write(&title, ((left + right) / 2.0, bottom + 31.0), HPos::Center, SMALL, theme.muted);
        plot
    }

    pub fn y(&self, value: f64) -> f64 {
        self.bottom - self.up.share(value) * (self.bottom - self.top)
    }

    pub fn at(&self, x: f64, y: f64) -> At {
        (self.across.x(x), self.y(y))
    }

    pub fn legend_top(&self) -> f64 {
        self.bottom + 42.0
    }
}
