use crate::examples::{every_kind, usual};
use proptest::prelude::*;
use resvg::{tiny_skia::Pixmap, usvg};
use tokenpace_base::Unit;
use tokenpace_base::{Language, Text};
use tokenpace_charts::*;

fn well_formed(chart: &Chart) -> bool {
    let inside = |spot: &Hotspot| spot.x >= -1.0 && spot.y >= 0.0 && spot.y + spot.height <= f64::from(chart.height);
    usvg::Tree::from_data(chart.svg.as_bytes(), &usvg::Options::default(), &usvg::Resolvers::default()).is_ok()
        && chart.hotspots.iter().all(inside)
}

/// Leaves the pictures in `target/tmp` to be looked at.
#[test]
fn every_kind_becomes_a_png_on_its_background() {
    for (name, look) in [
        ("light", Look { width: 600, ..Look::default() }),
        ("dark", Look { width: 360, dark: true, language: Language::Zh }),
    ] {
        let charts: Vec<Chart> = usual().iter().map(|kind| kind.draw(&look)).collect();
        let bytes = Sheet::new(&Text::verbatim("Tokenpace"), &Text::verbatim(name), &[], charts, &look).png().unwrap();
        std::fs::write(format!("{}/charts-{name}.png", env!("CARGO_TARGET_TMPDIR")), &bytes).unwrap();
        let picture = Pixmap::decode_png(&bytes).unwrap();
        assert_eq!(picture.width(), (look.width + 48) * 2);
        assert_eq!(picture.pixel(1, 1).unwrap().red() < 64, look.dark);
    }
}

#[test]
fn a_png_drawn_in_bands_is_its_svg_drawn_whole() {
    let row = |number: u32| DotRow {
        label: Palette::default().label(Text::verbatim(format!("model-{number}")), "m"),
        dots: vec![Dot { value: f64::from(100 + 7 * number), target: None }],
        median: Some(120.0),
        failures: 0,
    };
    let look = Look { width: 1200, dark: true, ..Look::default() };
    let tall = Dots { axis: Axis::new(Text::verbatim("Wait"), Unit::Milliseconds), rows: (0..18).map(row).collect() };
    let tall = tall.draw(&look);
    assert!(4 * tall.width * tall.height > 2_000_000, "it takes more than one band");
    let sheet = Sheet::new(&Text::verbatim("Tokenpace"), &Text::verbatim("A verdict"), &[], vec![tall], &look);
    let in_bands = Pixmap::decode_png(&sheet.png().unwrap()).unwrap();

    let fonts = usvg::FontdbResolver::system();
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_data(sheet.svg().as_bytes(), &usvg::Options::default(), &resolvers).unwrap();
    let mut whole = Pixmap::new(2 * tree.size().width() as u32, 2 * tree.size().height() as u32).unwrap();
    resvg::render(&tree, resvg::tiny_skia::Transform::from_scale(2.0, 2.0), &mut whole.as_mut());
    assert_eq!((in_bands.width(), in_bands.height()), (whole.width(), whole.height()));
    // Colours are rounded once here, and twice there.
    let furthest = in_bands.data().iter().zip(whole.data()).map(|(one, other)| one.abs_diff(*other)).max();
    assert!(furthest < Some(8), "{furthest:?}");
}

#[test]
fn chinese_labels_get_their_own_glyphs() {
    let draw =
        |words| Sheet::new(&Text::verbatim(words), &Text::default(), &[], Vec::new(), &Look::default()).png().unwrap();
    assert_ne!(draw("首字延迟"), draw("模型速度"), "missing glyphs would be the same four boxes");
}

#[test]
fn a_dot_lies_at_its_value_and_opens_its_sample() {
    let dots = [100.0, 200.0, 400.0].map(|value| Dot { value, target: Some(value.to_string()) }).to_vec();
    let rows = vec![DotRow {
        label: Palette::default().label(Text::verbatim("m"), "m"),
        dots,
        median: Some(200.0),
        failures: 1,
    }];
    let chart = Dots { axis: Axis::new(Text::verbatim("Wait"), Unit::Milliseconds), rows }.draw(&Look::default());
    let spot = |target: &str| chart.hotspots.iter().find(|spot| spot.target.as_deref() == Some(target)).unwrap();
    let [near, middle, far] = ["100", "200", "400"].map(spot);
    assert!(((far.x - middle.x) / (middle.x - near.x) - 2.0).abs() < 0.01);
    assert_eq!(far.label.en, "m · 400 ms");
    assert_eq!(chart.description.en, "Wait: m · 1 failed · 200 ms.");
    assert!(chart.svg.contains("Wait (ms)") && chart.svg.contains(&Palette::default().css("m")));
}

#[test]
fn no_data_says_so() {
    for kind in every_kind(&[], 0, |_, _| 0.0) {
        assert!(kind.draw(&Look::default()).svg.contains("Nothing measured"));
    }
}

#[test]
fn names_stay_text() {
    for kind in every_kind(&["<script>&\u{1b}\u{0}".into()], 3, |_, _| 5.0) {
        let chart = kind.draw(&Look::default());
        assert!(well_formed(&chart) && !chart.svg.contains("<script"));
    }
}

#[test]
fn two_hundred_models_stay_small_enough_to_show() {
    let names: Vec<String> = (0..200).map(|index| format!("provider/model-{index}")).collect();
    for kind in every_kind(&names, 60, |model, index| (model * 31 + index * 7) as f64) {
        let chart = kind.draw(&Look::default());
        assert!(chart.svg.len() < 2_000_000 && chart.hotspots.len() < 6000, "{}", chart.description);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, failure_persistence: None, rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn any_names_and_values_give_a_sound_chart(
        names in prop::collection::vec(any::<String>(), 0..4),
        values in prop::collection::vec(prop_oneof![0.0..1e-3, -10.0..1e12, Just(0.0), Just(f64::NAN), Just(f64::INFINITY)], 1..6),
        width in 0..2000_u32,
    ) {
        for kind in every_kind(&names, values.len() - 1, |model, index| values[(model + index) % values.len()]) {
            let chart = kind.draw(&Look { width, ..Look::default() });
            prop_assert!(well_formed(&chart), "{}", chart.description);
        }
    }
}

#[test]
fn a_trend_breaks_where_checks_are_missing_and_nowhere_else() {
    let strokes = |x: Axis, hours: &[u32]| {
        let points = hours.iter().map(|hour| Point::new(f64::from(*hour) * 3.6e6, Some(100.0))).collect();
        let label = Palette::default().label(Text::verbatim("m"), "m");
        let svg = Lines { x, series: vec![Series { label, points }], ..Lines::default() }.draw(&Look::default()).svg;
        let color = format!("stroke=\"{}\"", Palette::default().css("m"));
        svg.lines().filter(|line| line.starts_with("<polyline") && line.contains(&color)).count()
    };
    let interrupted = [0, 1, 2, 3, 30, 31, 32, 33];
    assert_eq!(strokes(Axis::time(), &interrupted), 2);
    assert_eq!(strokes(Axis::default(), &interrupted), 1);
    assert_eq!(strokes(Axis::time(), &[0, 1, 50]), 1);
    // From hourly to daily.
    assert_eq!(strokes(Axis::time(), &[0, 1, 2, 3, 4, 5, 6, 30, 54, 78, 102, 126, 150, 174]), 1);
}
