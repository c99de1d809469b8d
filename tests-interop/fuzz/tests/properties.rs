//! The fuzz targets' properties, on a fixed set of inputs.

use ferrow::Value;
use ferrow_fuzz::{Case, Layout, check_input, check_type_text, record_seeds, type_text_seeds};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

const LAYOUTS: [Layout; 2] = [Layout::DataStream, Layout::Table];

fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn cases(layout: Layout) -> impl Strategy<Value = Case> {
    vec(any::<u8>(), 0..600).prop_map(move |choices| Case::from_choices(layout, &choices))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn hold_in_the_datastream_layout(case in cases(Layout::DataStream)) {
        case.check();
    }

    #[test]
    fn hold_in_the_table_layout(case in cases(Layout::Table)) {
        case.check();
    }
}

/// Most properties say nothing about bytes that do not decode.
#[test]
fn the_cases_are_both_sound_and_damaged() {
    for layout in LAYOUTS {
        let mut runner = TestRunner::new(seeded());
        let cases = (0..300).map(|_| cases(layout).new_tree(&mut runner).unwrap().current());
        let sound = cases.filter(|case| Value::decode(&case.schema, &case.bytes).is_ok()).count();
        assert!((75..225).contains(&sound), "{sound} of 300 in {layout:?}");
    }
}

#[test]
fn hold_for_the_seeds() {
    for layout in LAYOUTS {
        let seeds = record_seeds(layout);
        assert!(!seeds.is_empty());
        seeds.iter().for_each(|seed| check_input(layout, seed));
    }
    type_text_seeds().iter().for_each(|text| check_type_text(text));
}
