use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tokenpace_base::{DASH, Error, Language, Text, Unit, read_size, text};

#[test]
fn figures_read_as_in_the_fixture() {
    for (unit, value, expected) in serde_json::from_str::<Vec<(Unit, f64, String)>>(include_str!("units.json")).unwrap()
    {
        assert_eq!(unit.format(value).en, expected, "{value} as {unit:?}");
    }
    assert_eq!(Unit::Dollars.format(f64::INFINITY).en, DASH);
}

#[test]
fn sizes_take_thousands_and_millions() {
    for (written, size) in [("8000", 8e3), ("8k", 8e3), ("1000K", 1e6), ("1m", 1e6), ("0.5M", 5e5)] {
        assert_eq!(read_size(written), Some(size), "{written}");
    }
    for written in ["", "m", "1km", "1mb", "inf", "NaN"] {
        assert_eq!(read_size(written), None, "{written}");
    }
}

#[test]
fn a_sentence_inside_another_is_in_the_language_of_each_half() {
    let (speed, error) = (Unit::CharsPerSecond.format(5.0), Error::failed(text!("No.", "不行。")));
    let nested = text!("{} {error}", "{}{error}", text!("At {speed}?", "{speed}？"));
    assert_eq!((nested.en.as_str(), nested.zh.as_str()), ("At 5.00 chars/s? No.", "5.00 字符/s？不行。"));
    {
        let _reader = Language::Zh.display();
        assert_eq!((text!("{error}", "{error}").en, error.to_string()), ("No.".into(), "不行。".into()));
    }
    assert_eq!(error.to_string(), "No.");
}

#[test]
fn a_label_in_a_sentence_keeps_the_capitals_of_a_name() {
    for (label, inside) in [("First token", "first token"), ("JSON schema", "JSON schema"), ("É", "É"), ("", "")] {
        assert_eq!(Text::verbatim(label).in_sentence(), Text { en: inside.into(), zh: label.into() });
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn one_in_many_is_neither_none_nor_all(many in 2..1_000_000_000u32) {
        for share in [1.0 / f64::from(many), 1.0 - 1.0 / f64::from(many)] {
            let shown: f64 = Unit::Share.format(share).en.trim_end_matches('%').parse().unwrap();
            prop_assert!(shown > 0.0 && shown < 100.0 && (shown - share * 100.0).abs() < 0.051);
        }
    }
}
