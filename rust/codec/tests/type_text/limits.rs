//! Deep, long and damaged text.

use std::time::{Duration, Instant};

use ferrow_codec::Schema;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::round_trip::seeded;
use crate::{data, refusal, schema};

const MIB: usize = 1 << 20;

/// What goes before, in the middle of and after a type, for each way to nest one.
const NESTINGS: &[(&str, &str, &str)] = &[
    ("List<", "Long", ">"),
    ("Row(a: ", "Long", ")"),
    ("Map<String, ", "String", ">"),
    ("PojoType<C, fields = [a: ", "Long", "]>"),
    ("RowTypeInfo(", "Long", ")"),
    ("ROW<a ", "INT", ">"),
    ("*C<a ", "INT", ">*"),
    ("", "INT", " ARRAY"),
    ("RowType(RowField(a, ", "IntType(true)", ", ...))"),
    ("Types.ROW_NAMED(['a'], [", "Types.INT()", "])"),
    ("DataTypes.ROW([DataTypes.FIELD('a', ", "DataTypes.TIME(3)", ")])"),
    ("DataTypes.ROW(", "DataTypes.INT()", ")"),
];

#[test]
fn nesting_has_a_limit_that_fits_a_small_stack() {
    let check = || {
        for (open, leaf, close) in NESTINGS {
            let nested = |depth| format!("{}{leaf}{}", open.repeat(depth), close.repeat(depth));
            schema(&nested(100));
            for depth in [101, 20_000] {
                let refusal = refusal(&nested(depth));
                assert!(refusal.contains("nest more than 100 deep"), "{refusal}");
            }
        }
        let mixed = format!("{}INT{}", "ARRAY<".repeat(51), "> ARRAY".repeat(51));
        assert!(refusal(&mixed).contains("nest more than 100 deep"));
    };
    std::thread::Builder::new().stack_size(MIB).spawn(check).unwrap().join().unwrap();
}

#[test]
fn length_has_a_limit() {
    let padded = |length: usize| format!("Long{}", " ".repeat(length - 4));
    schema(&padded(MIB));
    assert!(refusal(&padded(MIB + 1)).contains("the limit is 1 MiB"));
}

#[test]
fn long_text_takes_little_time() {
    let repeated = |open: &str, item: &str| {
        let items = (0..MIB / (item.len() + 6)).map(|i| item.replace('@', &i.to_string()));
        format!("{open}{}", items.take_while(within(MIB - 2000)).collect::<String>())
    };
    let maps = (0..15).fold("Date".to_owned(), |map, _| format!("Map<{map},{map}>"));
    for text in [
        repeated("Row(", "a@: String,"),
        repeated("Row(", "a@: Row(b: Date),"),
        repeated("Row(", "a b "),
        repeated("Row(", "/* "),
        repeated("(", "a@ INT AS (1),"),
        repeated("root", "|-- a@: INT "),
        repeated("RowType(RowField(", ", a "),
        repeated("RowType(", "RowField(a@, IntType(true), ...),"),
        repeated("Types.ROW(", "k@=Types.INT,"),
        repeated("Types.ROW(", "new a<b<"),
        format!("List<{}{maps}", "Map<".repeat(80)),
    ] {
        let start = Instant::now();
        let _ = text.parse::<Schema>().map_err(|error| error.to_string());
        // Far more than linear time needs, even unoptimised, and far less than quadratic time.
        assert!(start.elapsed() < Duration::from_secs(20), "{}", &text[..40]);
    }
}

fn within(mut room: usize) -> impl FnMut(&String) -> bool {
    move |item| room.checked_sub(item.len()).map(|left| room = left).is_some()
}

fn samples() -> Vec<String> {
    let nested = NESTINGS.iter().map(|(open, leaf, close)| format!("{open}{leaf}{close}"));
    let printed = data("spellings.jsonl").into_iter();
    printed.map(|line| line["text"].as_str().unwrap().to_owned()).chain(nested).collect()
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn damaged_text_is_refused_or_means_one_thing(
        mut text in select(samples()),
        edits in prop::collection::vec(
            (any::<Index>(), 0..4usize, "[ -/:-@\\[-`{-~\n\r\t\u{1b}\u{301}\u{a0}\u{feff}名0a]{0,2}"),
            1..4,
        ),
    ) {
        for (place, removed, inserted) in edits {
            let mut characters: Vec<char> = text.chars().collect();
            let start = place.index(characters.len() + 1);
            characters.splice(start..(start + removed).min(characters.len()), inserted.chars());
            text = characters.into_iter().collect();
        }
        match text.parse::<Schema>() {
            Ok(_) => drop(schema(&text)),
            Err(error) => prop_assert!(error.to_string().ends_with('^'), "{}", error),
        }
    }
}
