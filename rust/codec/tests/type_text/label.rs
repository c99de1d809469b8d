//! The reader of the SQL types in messages agrees with the parser of type text.

use ferrow_codec::SqlType;
use ferrow_codec::internal::{MAX_DEPTH, MAX_TEXT_BYTES};
use proptest::prelude::*;

use crate::round_trip::{seeded, sql};
use crate::schema;

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_sql_type_is_read_from_what_it_prints(original in sql()) {
        prop_assert_eq!(SqlType::from_label(&original.to_string()), Ok(original));
    }

    #[test]
    fn a_label_that_is_cut_short_is_refused_or_means_what_its_text_does(
        original in sql(),
        cut in any::<prop::sample::Index>(),
    ) {
        let chars: Vec<_> = original.to_string().chars().collect();
        let start = String::from_iter(&chars[..cut.index(chars.len())]);
        if let Ok(read) = SqlType::from_label(&start) {
            prop_assert_eq!(read, schema(&start));
        }
    }
}

#[test]
fn java_spells_some_types_otherwise() {
    for label in [
        "ROW<`a` TIMESTAMP(3) *ROWTIME*, `b` TIMESTAMP_LTZ(3) *PROCTIME*>",
        "MAP<INTERVAL YEAR(2) TO MONTH, INTERVAL MONTH NOT NULL> NOT NULL",
        "ROW<`a` INTERVAL DAY(2) TO SECOND(6) NOT NULL, `b` INTERVAL SECOND(3)>",
        "ROW<`a` INTERVAL HOUR TO MINUTE, `b` INTERVAL DAY(6)>",
        "ROW<`line\nend` RAW('[La.B$C;', '...') NOT NULL, `\\\\u{41}``` CHAR(0)>",
    ] {
        assert_eq!(SqlType::from_label(label), Ok(schema(label)));
    }
    let time_attribute = SqlType::from_label("TIMESTAMP(3) *ROWTIME* NOT NULL");
    assert_eq!(time_attribute, Ok(schema("TIMESTAMP(3) NOT NULL")));
}

#[test]
fn a_refusal_says_why() {
    let nested = |depth| format!("{}INT{}", "ARRAY<".repeat(depth), ">".repeat(depth));
    assert!(SqlType::from_label(&nested(MAX_DEPTH)).is_ok());
    for (label, words) in [
        ("ROW<`a` TIMESTAMP(3) WITH TIME ZONE>", "TIMESTAMP_LTZ has one"),
        ("LEGACY('DECIMAL', 'DECIMAL')", "declare a SQL type"),
        ("DECIMAL(5, 6)", "a scale from 0 to 5"),
        ("ROW<`a` INT, `a` INT>", "the name a is used twice"),
        ("ROW<, `a` INT>", "expected ```"),
        ("ROW<`a", "never closed"),
        ("Long", "unknown type"),
        ("INT\u{1b}", r#"expected the end of the text, before "\u{1b}""#),
        (&nested(MAX_DEPTH + 1), "more than 100 deep"),
        (&" ".repeat(MAX_TEXT_BYTES + 1), "the limit is 1 MiB"),
    ] {
        let refusal = SqlType::from_label(label).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}
