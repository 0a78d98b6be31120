use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::fs;
use tokenpace_measure::{Protocol, TokenSource};

#[test]
fn every_recording_gives_its_listed_result_however_it_is_split() {
    let Some(folder) = tokenpace_testkit::shared("recordings") else { return };
    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = index.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() >= 30);
    for row in rows {
        let body = fs::read(folder.join(row[0])).unwrap();
        let protocol: Protocol = row[1].parse().unwrap();
        let check = |sizes: &[usize]| {
            let (mut reads, mut rest) = (Vec::new(), &body[..]);
            for size in sizes.iter().cycle() {
                let (read, after) = rest.split_at(rest.len().min(*size));
                reads.push((reads.len() as f64, read));
                rest = after;
                if rest.is_empty() {
                    break;
                }
            }
            let exchange = replay(protocol, &reads);
            let sample = sample(&exchange);
            let count = |count: Option<u32>| count.map(|count| count.to_string()).unwrap_or_default();
            let found = [
                sample.status.to_string(),
                sample.answer_chars.unwrap_or(0).to_string(),
                exchange.reply.reasoning.chars().count().to_string(),
                count(sample.output_tokens.filter(|_| sample.token_source == Some(TokenSource::Provider))),
                count(sample.reasoning_tokens),
            ];
            assert_eq!(found, row[2..7], "{} in reads of {sizes:?}", row[0]);
        };
        check(&[usize::MAX]);
        check(&[1]);
        let sizes = prop::collection::vec(prop_oneof![1..8usize, 1..600usize], 1..12);
        let outcome = TestRunner::new(seeded(8)).run(&sizes, |sizes| {
            check(&sizes);
            Ok(())
        });
        outcome.unwrap();
    }
}
