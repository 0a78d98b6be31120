use proptest::prelude::*;
use tokenpace_quality::{Answer, Case, Row};

fn case(check: &str, expected: &str) -> Case {
    let prompt = "A box holds 6 pens. How many do 7 boxes hold?".into();
    Row { prompt, expected: expected.into(), check: check.into(), system: String::new() }.to_case().unwrap()
}

#[track_caller]
pub fn assert_marks(case: &Case, right: &[&str], wrong: &[&str]) {
    let judge = |answer: &str| case.check.as_ref().unwrap().judge(&case.prompt, &Answer::from(answer));
    for answer in right {
        assert_eq!(judge(answer), Ok(()), "{answer:?} should pass {}", case.prompt);
    }
    for answer in wrong.iter().chain(&["", " \n"]) {
        assert!(judge(answer).is_err(), "{answer:?} should fail {}", case.prompt);
    }
}

#[test]
fn contains_forgives_presentation() {
    let right = ["It is New York.", "NEW YORK", "**New** York", "new\n york", "Ｎｅｗ\u{a0}Ｙｏｒｋ", "`New York`"];
    assert_marks(&case("", "New York"), &right, &["York", "Newark"]);
    assert_marks(&case("contains", "café"), &["Cafe\u{301}!"], &["cafe"]);
    assert_marks(&case("contains", "don't"), &["I don’t."], &["I do"]);
    assert_marks(&case("contains", "北京"), &["首都是**北京**。"], &["南京"]);
    assert_marks(&case("contains", "a**b"), &["Use a**b and c**d."], &["ab"]);
}

#[test]
fn contains_does_not_find_a_number_or_a_letter_inside_another() {
    assert_marks(
        &case("", "4"),
        &["4", "It is 4.", "(4)", "4kg", "4.0", "是4个"],
        &["42", "14", "4.5", "0.4", "4,000", "-4"],
    );
    assert_marks(&case("", "1200"), &["1,200 people"], &["12000", "1,200,000"]);
    assert_marks(&case("", "1,200"), &["1200", "1,200"], &["11,200"]);
    assert_marks(&case("", "1"), &["1"], &["I am 100% sure of 2."]);
    assert_marks(&case("", "yes"), &["Yes!"], &["No, not since yesterday."]);
    assert_marks(&case("", "valid"), &["It validates.", "Not invalid: valid."], &["It is invalid."]);
    assert_marks(&case("", "正确"), &["完全正确"], &["不正确"]);
    assert_marks(&case("", "007"), &["Agent 007"], &["7"]);
    assert_marks(&case("", "No"), &["No, never.", "**no**"], &["I know it is.", "Yes, nothing else."]);
}

#[test]
fn equals_wants_nothing_else() {
    let right = ["Paris", " paris.\n", "**Paris**", "\"Paris\"", "```\nParis\n```", "“Paris.”", "*Paris*"];
    assert_marks(&case("equals", "Paris"), &right, &["It is Paris", "Paris?", "Parisian"]);
    assert_marks(&case("equals", "5"), &["5."], &[".5", "-5", "5.5"]);
    assert_marks(&case("equals", "*"), &["*"], &["!", "\"\""]);
}

#[test]
fn number_reads_the_conclusion() {
    let right = [
        "42",
        "6 × 7 = 42",
        "42 pens fit in 7 boxes.",
        "**Answer:** 42 (not 41)",
        "Answer:\n\n42",
        "The answer is 6 * 7 = 42.",
        "$\\boxed{42}$, in 2 steps",
        "答案：４２支",
        "42.00",
        "42 m² of CO2",
        "At first I got 41, but it is 42.",
        "**Answer**: 42 pens (36 + 6 = 42)",
        "Answer: 42\n\nTo check the answer: 42 / 7 = 6",
        "Answer: 7 boxes hold 42 pens.",
        "42 pens (3.5 dozen).",
        "They hold **42 pens**.\n\nThat is 3.5 dozen.",
        "**Step 1**\nOne box less is 36, and all of them \\(42\\).",
        "42\n\n1. Count a box\n2. Multiply",
        "Answer: one less would hold 36, so it is 42.",
        "### Final answer\n42\n\nThat took 2 steps.",
    ];
    let wrong = [
        "41",
        "420",
        "4.2",
        "-42",
        "42.4",
        "42 or maybe 43",
        "Not 42.\nAnswer: 40",
        "many",
        "7 boxes",
        "**36** (42 is too many)",
    ];
    assert_marks(&case("number", "42"), &right, &wrong);
    assert_marks(&case("number", "-1234.5"), &["−1,234.50", "a loss: -$1234.5"], &["1234.5", "3-1234.5"]);
    assert_marks(&case("number", "42"), &["Answer: 42 or 42.0"], &["Answer: 42 or 43", "答案：42或43", "Answer: 7"]);
    for check in ["number", "contains"] {
        let typeset = ["1\u{202f}058\u{202f}502", r"\(1\,058\,502\)", r"\boxed{1{,}058{,}502}"];
        assert_marks(&case(check, "1058502"), &typeset, &["1, 058, 502"]);
        assert_marks(&case(check, "0.15"), &["It is 15%.", "15 %", "0.15"], &["15", "115%"]);
    }
    assert_marks(&case("number", "3.14"), &["3.14159"], &["3.1", "3.15"]);
    assert_marks(&case("number", "0.5"), &["about .5", "5e-1"], &["5", "0.54"]);
    assert_marks(&case("number", "8"), &["It is eight."], &["twenty-eight", "eighteen"]);
    assert_marks(&case("number", "7"), &["42 / 6 = 7"], &["7 boxes hold 42"]);
}

#[test]
fn an_expected_number_reads_in_either_convention() {
    for cell in ["1234.5", "1,234.5", "1234,5", "1.234,5", "1 234,5", "$1,234.50", "1.2345E+3", "１２３４．５"] {
        assert_marks(&case("number", cell), &["1234.5"], &["12345", "1.2345"]);
    }
    assert_marks(&case("number", "1,234,567"), &["1234567"], &["1234"]);
    assert_marks(&case("number", "0,125"), &["0.125"], &["125"]);
}

#[test]
fn regex_is_taken_as_written() {
    assert_marks(&case("regex", r"^\d{3}-\d{2}$"), &["123-45", " 123-45\n"], &["123-456", "Call 123-45"]);
    assert_marks(&case("regex", "(?im)^yes$"), &["Well,\r\nYES\r\nindeed"], &["yes!"]);
}

#[test]
fn json_is_found_in_a_fence_or_prose_but_not_in_wreckage() {
    let case = case("JSON Schema", r#"{"type":"object","required":["n"],"properties":{"n":{"type":"integer"}}}"#);
    let right = [
        r#"{"n":1}"#,
        "```json\n{\"n\": 1}\n```\nUse {n}.",
        r#"Here: {"n": 1.0, "s": "}"} Done."#,
        r#"See [1]: {"n":1}"#,
        r#"From [3, 1] I get {"n":1}, which fits {n}."#,
    ];
    let wrong =
        [r#"{"n":"1"}"#, "{'n': 1}", r#"{"n":1,}"#, r#"[{"n":1}]"#, r#"{"a": {"n":1}"#, r#"[{"n":1},"#, "{}", "n is 1"];
    assert_marks(&case, &right, &wrong);
}

#[test]
fn a_row_that_cannot_be_checked_says_why() {
    for (check, expected, cause) in [
        ("number", "1,234", "Write 1234 or 1.234"),
        ("number", "many", "not a number"),
        ("number", "-", "not a number"),
        ("regex", "(a", "unclosed group"),
        ("equals", "", "needs an expected value"),
        ("similar", "a", "not a check"),
        ("schema", "{", "not JSON"),
        ("schema", r#"{"name":"Ann"}"#, "not a schema"),
        ("schema", r#"{"type":"text"}"#, "not valid"),
        ("schema", r#"{"$ref":"other.json"}"#, "not valid"),
    ] {
        let row = Row { prompt: "?".into(), expected: expected.into(), check: check.into(), ..Row::default() };
        let problem = row.problem().unwrap().en;
        assert!(problem.contains(cause), "{check} {expected}: {problem}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn an_answer_passes_as_its_own_expectation(answer in r#"[a-cİß北0-9 .,*`"\n-]{0,12}[a-z0-9]"#) {
        for check in ["contains", "equals"] {
            assert_marks(&case(check, &answer), &[&answer], &[]);
        }
    }

    #[test]
    fn only_the_right_number_passes(number in -1_000_000..1_000_000i32, off in 1..1000i32) {
        let say = |number: i32| format!("After some work.\n**Answer: {number}**");
        assert_marks(&case("number", &number.to_string()), &[&say(number)], &[&say(number + off)]);
    }
}
