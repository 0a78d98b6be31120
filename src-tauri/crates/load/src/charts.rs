//! A sweep's charts.

use crate::{Distribution, Level, Live, ModelSweep, Moment, Sweep, Sweeps, server_figures::ServerFigure};
use tokenpace_base::{Text, Unit, text};
use tokenpace_charts::{Axis, Label, Lines, Marker, Palette, Point, Series};

/// Levels that span more than this ratio get a logarithmic axis.
const WIDE_RANGE: f64 = 8.0;

impl Sweeps {
    pub fn charts(&self) -> Vec<Lines> {
        let target = self.plan.target;
        let ttft = self.spread(
            text!("First token", "首 token"),
            |level| Some(&level.ttft_ms),
            target.and_then(|target| target.ttft_ms),
        );
        let slowest = target.and_then(|target| target.tokens_per_s).map(|speed| 1000.0 / speed);
        let per_token =
            self.spread(text!("Time per token", "每 token 用时"), |level| Some(&level.time_per_token_ms), slowest);
        let throughput = Axis::new(text!("Throughput", "吞吐量"), Unit::TokensPerSecond);
        let throughput = self.against_level(throughput, |level| level.output_tokens_per_s);
        let mut charts = if self.plan.sweep == Sweep::Agents {
            self.of_agents().into_iter().chain([throughput, per_token]).collect()
        } else if self.plan.sweep.is_of_load() {
            vec![ttft, self.latency_by_throughput(), throughput, per_token]
        } else {
            let prefill = Axis::new(text!("Prefill speed", "预填充速度"), Unit::TokensPerSecond);
            vec![ttft, self.against_level(prefill, |level| level.prefill_tokens_per_s), per_token]
        };
        if let Some(target) = target {
            let mut good = self
                .against_level(Axis::new(text!("Requests on target", "达标请求"), Unit::Share), |level| {
                    level.good_share
                });
            good.markers.push(target_line(target.percent / 100.0));
            charts.push(good);
        }
        let levels = || self.models.iter().flat_map(|model| &model.levels);
        for figure in ServerFigure::given(levels()).filter(|figure| levels().any(|level| figure.at(level) > Some(0.0)))
        {
            let y = figure.long_title.clone().map(|title| Axis::new(title, figure.unit));
            charts.extend(y.map(|y| self.against_level(y, |level| figure.at(level))));
        }
        charts
    }

    fn of_agents(&self) -> Vec<Lines> {
        let limit = self.plan.target.and_then(|target| target.ttft_ms);
        let mut charts = vec![
            self.spread(text!("Time of a task", "任务用时"), |level| Some(&level.agents.as_ref()?.task_ms), None),
            self.spread(
                text!("First token of a warm step", "热步骤的首 token"),
                |level| Some(&level.agents.as_ref()?.warm_ttft_ms),
                limit,
            ),
        ];
        let cached = |level: &Level| level.agents.as_ref()?.cached_share;
        if self.models.iter().flat_map(|model| &model.levels).any(|level| cached(level).is_some()) {
            charts.push(
                self.against_level(Axis::new(text!("Input from the cache", "输入的缓存命中率"), Unit::Share), cached),
            );
        }
        charts
    }

    fn label(&self, model: &ModelSweep) -> Label {
        let palette = Palette::new(self.models.iter().map(|model| model.model.full_name()));
        palette.label(Text::verbatim(&model.name), &model.model.full_name())
    }

    fn series(&self, point: impl Fn(&Level) -> Option<Point>) -> Vec<Series> {
        // A prompt that was cut does not have its level's length.
        let has_its_level = |level: &&Level| self.plan.sweep.is_of_load() || level.prompt_cut.is_none();
        let series = |model: &ModelSweep| Series {
            label: self.label(model),
            points: model.levels.iter().filter(has_its_level).filter_map(&point).collect(),
        };
        self.models.iter().filter(|model| !model.levels.is_empty()).map(series).collect()
    }

    fn against_level(&self, y: Axis, value: impl Fn(&Level) -> Option<f64>) -> Lines {
        self.lines(y, |level| Point::new(level.level, value(level)))
    }

    fn spread(&self, title: Text, of: impl Fn(&Level) -> Option<&Distribution>, limit: Option<f64>) -> Lines {
        let point = |level: &Level| {
            let (p50, p90) = of(level).map_or((None, None), |times| (times.p50, times.p90));
            Point { band: p50.zip(p90), ..Point::new(level.level, p50) }
        };
        let mut lines = self.lines(Axis::new(title, Unit::Milliseconds), point);
        lines.markers.extend(limit.map(target_line));
        Lines { band: Some(text!("median to p90", "中位数至 p90")), ..lines }
    }

    fn lines(&self, y: Axis, point: impl Fn(&Level) -> Point) -> Lines {
        let sweep = self.plan.sweep;
        let levels = || self.models.iter().flat_map(|model| &model.levels).map(|level| level.level);
        let is_wide = levels().fold(0.0, f64::max) >= WIDE_RANGE * levels().fold(f64::INFINITY, f64::min);
        let axis = if is_wide && sweep.is_of_load() { Axis::log } else { Axis::new };
        let knee = self
            .models
            .first()
            .filter(|_| self.models.len() == 1)
            .and_then(|model| model.knee.filter(|_| !model.knee_at_or_below));
        Lines {
            x: axis(sweep.title(), if sweep.is_paced() { Unit::Number } else { Unit::Count }),
            y,
            series: self.series(|level| Some(Point { failures: level.errors, ..point(level) })),
            markers: knee.map(|knee| Marker::X(knee, text!("knee", "拐点"))).into_iter().collect(),
            band: None,
        }
    }

    fn latency_by_throughput(&self) -> Lines {
        Lines {
            x: Axis::new(text!("Throughput", "吞吐量"), Unit::TokensPerSecond),
            y: Axis::new(text!("Median latency against throughput", "延迟中位数与吞吐量"), Unit::Milliseconds),
            series: self.series(|level| {
                let note = Some(self.plan.sweep.describe(level.level));
                Some(Point { note, ..Point::new(level.output_tokens_per_s?, level.latency_ms.p50) })
            }),
            ..Lines::default()
        }
    }
}

impl Live {
    /// The last minute as it happened, then the sweep so far.
    pub fn charts(self) -> Vec<Lines> {
        let over_time = |y: Axis, value: fn(&Moment) -> Option<f64>| {
            let points =
                self.moments.iter().filter_map(|moment| Some(Point::new(moment.at_s, Some(value(moment)?)))).collect();
            let label = self.sweeps.models.get(self.lane).map(|model| self.sweeps.label(model)).unwrap_or_default();
            let series = vec![Series { label, points }];
            Lines { x: Axis::new(text!("Seconds", "秒"), Unit::Number), y, series, ..Lines::default() }
        };
        let mut charts = vec![
            over_time(Axis::new(text!("Open requests", "进行中的请求"), Unit::Count), |moment| {
                Some(moment.in_flight.into())
            }),
            over_time(
                Axis::new(text!("First token, as it happens", "首 token（实时）"), Unit::Milliseconds),
                |moment| moment.ttft_ms,
            ),
        ];
        charts.extend(self.so_far().charts().into_iter().take(2));
        charts
    }
}

fn target_line(value: f64) -> Marker {
    Marker::Y(value, text!("target", "目标"))
}
