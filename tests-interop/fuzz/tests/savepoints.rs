//! The savepoint target's properties, on a fixed set of damaged savepoints.

use ferrow_fuzz::{SAVEPOINT_SEEDS, check_savepoint};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Lengths and counts go wrong at the extremes.
fn damage() -> impl Strategy<Value = Vec<u8>> {
    let extreme = select(&[0, 1, -1, i32::MAX, i32::MIN]).prop_map(|int| int.to_be_bytes().into());
    prop_oneof![extreme, any::<u8>().prop_map(|byte| vec![byte])]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn hold_with_bytes_overwritten(seed: Index, at: Index, damage in damage()) {
        let mut metadata = seed.get(&SAVEPOINT_SEEDS).to_vec();
        let at = at.index(metadata.len() - damage.len());
        metadata[at..][..damage.len()].copy_from_slice(&damage);
        check_savepoint(&metadata);
    }

    #[test]
    fn one_that_is_cut_short_is_refused(seed: Index, end: Index) {
        let metadata = seed.get(&SAVEPOINT_SEEDS);
        prop_assert!(!check_savepoint(&metadata[..end.index(metadata.len())]));
    }
}

#[test]
fn the_seeds_are_sound() {
    assert!(SAVEPOINT_SEEDS.into_iter().all(check_savepoint));
}
