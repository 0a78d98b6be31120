use crate::support::seeded;
use proptest::prelude::*;
use tiktoken_rs::o200k_base_singleton;
use tokenpace_measure::count_tokens;

fn reference(text: &str) -> u32 {
    o200k_base_singleton().count_ordinary(text) as u32
}

#[test]
fn long_prose_and_code_count_as_in_the_reference() {
    for text in [
        include_str!("../../../../../README.md"),
        include_str!("../../../../../README.zh-CN.md"),
        include_str!("tokens.rs"),
    ] {
        let (ours, theirs) = (count_tokens(text), reference(text));
        // A cut between pieces may fall inside a token.
        assert!(ours.abs_diff(theirs) as usize <= text.len() / 2000, "{ours} for {theirs}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_counts_as_in_the_reference(
        text in r"([a-z]{1,9}|[A-Z]{1,3}|[0-9]{1,4}|[ \t\r\n]{1,3}|'(s|LL|ſ)|[一-龥]{1,6}|[[:punct:]]{1,3}|a{2,20}|<\|endoftext\|>|.){0,30}"
    ) {
        prop_assert_eq!(count_tokens(&text), reference(&text));
    }
}
