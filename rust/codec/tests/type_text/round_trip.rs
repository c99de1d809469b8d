//! What a schema prints as parses back to it.

use ferrow_codec::internal::SqlKind;
use ferrow_codec::{Field, Primitive, Scalar, Schema};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{data, schema};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn name() -> impl Strategy<Value = String> + Clone {
    let pieces =
        "a|B|_|$|0|名|😀| |`|'|\\|\\u{41}|\n|\u{1b}|,|:|(|)|<|>|]|*|--|//|/*|#|Row|INT|String";
    vec(select(pieces.split('|').collect::<Vec<_>>()), 0..4).prop_map(|pieces| pieces.concat())
}

fn class() -> impl Strategy<Value = String> {
    select(&["C", "a.b.C$D", "[B", "[Ljava.lang.String;", "a.B[]", "包.类"]).prop_map(str::to_owned)
}

fn fields(part: BoxedStrategy<Schema>) -> impl Strategy<Value = Vec<Field>> {
    (btree_set(name(), 0..4), vec(part, 4)).prop_map(|(names, types)| {
        names.into_iter().zip(types).map(|(name, schema)| Field::new(name, schema)).collect()
    })
}

pub fn sql() -> BoxedStrategy<Schema> {
    use SqlKind::*;
    fn nullable_or_not(kind: impl Strategy<Value = SqlKind>) -> impl Strategy<Value = Schema> {
        (kind, any::<bool>()).prop_map(|(kind, is_nullable)| kind.into_schema(is_nullable))
    }
    let lengths = select(&[0, 1, 20, i32::MAX as u32]);
    let leaf = prop_oneof![
        select(&[Boolean, TinyInt, SmallInt, Int, BigInt, Float, Double, Date]),
        select(&[IntervalYearMonth, IntervalDayTime]),
        lengths.prop_flat_map(|n| select(vec![Char(n), VarChar(n), Binary(n), VarBinary(n)])),
        (0..=9u8).prop_flat_map(|p| select(vec![Time(p), Timestamp(p), TimestampLtz(p)])),
        (1..=38u8, 0..=38u8).prop_map(|(p, s)| Decimal { precision: p, scale: s.min(p) }),
        name().prop_map(Raw),
    ];
    let tree = nullable_or_not(leaf).prop_recursive(3, 12, 3, |part| {
        let boxed = part.clone().prop_map(Box::new);
        nullable_or_not(prop_oneof![
            boxed.clone().prop_map(Array),
            boxed.clone().prop_map(Multiset),
            (boxed.clone(), boxed).prop_map(|(key, value)| Map(key, value)),
            fields(part).prop_map(Row),
        ])
    });
    tree.boxed()
}

fn any_schema() -> impl Strategy<Value = Schema> {
    use Schema::*;
    let leaf = prop_oneof![
        select(&[String, Pickled]),
        select(&self::Primitive::ALL).prop_map(Primitive),
        select(&self::Primitive::ALL).prop_map(PrimitiveArray),
        select(&self::Scalar::ALL).prop_map(Scalar),
        class().prop_map(Kryo),
        (class(), btree_set(name(), 0..3))
            .prop_map(|(class, names)| Enum { class, constants: Vec::from_iter(names) }),
        sql(),
    ];
    leaf.prop_recursive(4, 24, 3, |part| {
        let boxed = part.clone().prop_map(Box::new);
        let wraps = vec![BasicArray, ObjectArray, List, Set, Multiset, NullableList, NullableSet];
        let pairs = vec![Map, NullableMap, Either];
        prop_oneof![
            (select(wraps), boxed.clone()).prop_map(|(wrap, element)| wrap(element)),
            (select(pairs), boxed.clone(), boxed).prop_map(|(pair, a, b)| pair(a, b)),
            vec(part.clone(), 0..4).prop_map(Tuple),
            fields(part.clone()).prop_map(Row),
            fields(part.clone()).prop_map(LegacyRow),
            (class(), fields(part)).prop_map(|(class, fields)| Pojo { class, fields }),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_schema_parses_from_its_text(original in any_schema()) {
        prop_assert_eq!(schema(&original.to_string()), original);
    }
}

#[test]
fn the_types_of_the_shared_vectors_print_as_flink_printed_them() {
    for vector in data("vectors.jsonl") {
        let text = vector["type"].as_str().unwrap();
        assert_eq!(schema(text).to_string().replace('`', ""), text.replace('`', ""));
    }
}
