//! What `diff` finds. `tests-interop` checks its outcomes against Flink's own readers.

use ferrow_codec::Schema;
use ferrow_codec::internal::{diff, misread_state};

/// Each finding as `path: kind, effect`, in the report's order.
#[track_caller]
fn finds(writer: &str, reader: &str, expected: &[&str]) {
    let report = diff(&writer.parse().unwrap(), &reader.parse().unwrap());
    let found = report.findings().map(|(path, finding)| {
        format!("{path}: {}, {:?}", finding.kind, finding.outcome.as_ref().unwrap().0)
    });
    assert_eq!(found.collect::<Vec<_>>(), expected, "\n{report}");
    assert_eq!(report.matters(), expected.iter().any(|line| !line.ends_with("Harmless")));
}

#[test]
fn one_type_in_two_spellings_has_no_difference() {
    finds("Row(a: List<Long>)", "Types.ROW_NAMED(['a'], [Types.LIST(Types.LONG())])", &[]);
    finds("ROW<a INT> NOT NULL", "ROW<`a` INTEGER>", &[]);
}

#[test]
fn moved_fields_are_silent_where_their_widths_agree() {
    let silent = ["a: moved, Silent", "b: moved, Silent"];
    finds("Row(a: String, b: String)", "Row(b: String, a: String)", &silent);
    finds("Row(a: Long, b: Double)", "Row(b: Double, a: Long)", &silent);
    finds("Row(a: Long, b: Integer)", "Row(b: Integer, a: Long)", &silent);
    finds("ROW<a BIGINT, b INT>", "ROW<b INT, a BIGINT>", &silent);
    let lost = ["a: moved, Unpredictable", "b: moved, Unpredictable"];
    finds("Row(a: Long, b: String)", "Row(b: String, a: Long)", &lost);
    finds("ROW<a BIGINT, b STRING>", "ROW<b STRING, a BIGINT>", &lost);
}

#[test]
fn retyped_numbers_are_silent_where_their_widths_add_up() {
    let silent = ["a: retyped, Silent", "b: retyped, Silent"];
    finds("Row(a: Long, b: Integer)", "Row(a: Integer, b: Long)", &silent);
    finds(
        "Row(a: Long, b: Integer)",
        "Row(a: Integer, b: Integer)",
        &["a: retyped, Unpredictable"],
    );
}

#[test]
fn a_move_among_unnamed_fields_is_told_by_place_and_type() {
    let [writer, reader] =
        ["Java Tuple2<Long, Double>", "Java Tuple2<Double, Long>"].map(|it| it.parse().unwrap());
    let report = diff(&writer, &reader).to_string();
    assert!(
        report.contains("the writer's 1st field, of type Long, for its own Double"),
        "{report}"
    );
}

#[test]
fn an_array_of_bytes_is_a_list_like_any_other() {
    finds("List<Byte>", "byte[]", &[": retyped, Harmless"]);
    finds("byte[]", "List<Byte>", &[": retyped, Harmless"]);
    finds("byte[]", "int[]", &["[]: retyped, Unpredictable"]);
    finds("boolean[]", "byte[]", &["[]: retyped, Silent"]);
    finds("PickledByteArrayTypeInfo", "byte[]", &[": retyped, Silent"]);
}

#[test]
fn names_that_differ() {
    finds("Row(id: Long, b: String)", "Row(key: Long, b: String)", &["id: renamed, Error"]);
    finds("Row(userId: Long)", "Row(user_id: Long)", &["userId: letter case, Error"]);
    finds("Row(a: Long, b: Long)", "Row(f0: Long, f1: Long)", &[": names lost, Error"]);
}

#[test]
fn a_field_on_one_side_does_not_move_the_rest() {
    let (short, long) = ("Row(a: Long, c: Long)", "Row(a: Long, b: String, c: Long)");
    finds(short, long, &["b: added, Unpredictable"]);
    finds(long, short, &["b: dropped, Unpredictable"]);
    let tuples = ["Java Tuple3<Long, String, Double>", "Java Tuple2<Long, Double>"];
    finds(tuples[0], tuples[1], &["f1: dropped, Unpredictable"]);
}

#[test]
fn another_sort_of_record() {
    let row = "Row(a: Long, b: String)";
    finds(row, "Java Tuple2<Long, String>", &[": Row against Tuple, Unpredictable"]);
    finds(row, "LegacyRow(a: Long, b: String)", &[": legacy mask, Unpredictable"]);
    finds(row, "ROW<a BIGINT, b STRING>", &[": layout, Unpredictable"]);
    finds(
        "PojoType<x.Hop, fields = [dst: String, src: String]>",
        "Row(src: String, dst: String)",
        &[": Row against POJO, Unpredictable", ": sorted order, Unpredictable"],
    );
}

#[test]
fn every_level_is_compared_and_silent_corruption_comes_first() {
    finds(
        "Row(m: Map<Long, List<Row(x: Byte, y: Byte)>>, id: Long, e: Either <Long, String>)",
        "Row(m: Map<Long, List<Row(y: Byte, x: Byte)>>, ID: Long, e: Either <Long, Integer>)",
        &[
            "m[].value[].x: moved, Silent",
            "m[].value[].y: moved, Silent",
            "e.right: retyped, Unpredictable",
            "id: letter case, Error",
        ],
    );
}

#[test]
fn the_same_bytes_and_values_do_not_matter() {
    let (listed, bare) = ("EnumTypeInfo<a.B, constants = [X, Y]>", "EnumTypeInfo<a.B>");
    finds(listed, bare, &[": constants, Harmless"]);
    finds("List<Integer>", "int[]", &[": retyped, Harmless"]);
    finds("ROW<a VARCHAR(3)>", "ROW<a STRING>", &["a: retyped, Harmless"]);
}

/// With no finding, `diff` would call two different types the same.
#[test]
fn any_two_different_types_of_the_vectors_have_a_finding() {
    let vectors = include_str!("../../../tests-interop/data/vectors.jsonl");
    let texts =
        vectors.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let types: std::collections::HashSet<Schema> =
        texts.filter_map(|line| line["type"].as_str()?.parse().ok()).collect();
    assert!(types.len() > 100);
    for writer in &types {
        for reader in &types {
            assert_eq!(diff(writer, reader).is_empty(), writer == reader, "{writer}\n{reader}");
        }
    }
}

#[test]
fn rows_of_20_000_fields_are_compared_in_linear_space() {
    let row = |names: &mut dyn Iterator<Item = u32>| -> Schema {
        let fields: Vec<_> = names.map(|name| format!("c{name}: Long")).collect();
        format!("Row({})", fields.join(", ")).parse().unwrap()
    };
    let report = diff(&row(&mut (0..20_000)), &row(&mut (0..20_000).rev()));
    assert_eq!(report.findings().count(), 20_000);
    assert!(report.to_string().len() < 20_000 * 400);
}

#[test]
fn a_restore_is_refused_only_for_what_flink_cannot_see_or_migrate() {
    let is_refused = |saved: &str, declared: &str| {
        misread_state(&saved.parse().unwrap(), &declared.parse().unwrap()).is_some()
    };
    let (row, swapped) = ("Row(a: Long, b: Long)", "Row(b: Long, a: Long)");
    for holder in ["_", "List<_>", "Map<_, Long>", "PojoType<P, fields = [inner: _]>"] {
        let of = |inner| holder.replace('_', inner);
        assert!(is_refused(&of(row), &of(swapped)), "{holder}");
        assert!(is_refused(&of(row), &of("Row(a: Long, c: Long)")), "{holder}");
        assert!(is_refused(&of(row), &of("Row(a: Long)")), "{holder}");
        assert!(!is_refused(&of(row), &of("Row(f0: Long, f1: Long)")), "{holder}");
    }
    let pojo = |fields: &str| format!("PojoType<P, fields = [{fields}]>");
    assert!(!is_refused(&pojo("a: Long, c: Long"), &pojo("b: String, c: Long")));
    assert!(is_refused(&pojo(&format!("c: {row}")), &pojo(&format!("a: Long, c: {swapped}"))));
}

#[test]
fn scalas_types_are_compared_by_their_bytes() {
    let pair = "scala.Tuple2(_1: String, _2: Option[Long])";
    finds(pair, pair, &[]);
    finds(pair, "Java Tuple2<String, Option[Long]>", &[": class, Harmless"]);
    finds(pair, "scala.Tuple2(_1: String, _2: Long)", &["_2: retyped, Unpredictable"]);
    finds("Option[Long]", "Option[Double]", &["get: retyped, Silent"]);
    let silent = ["a: moved, Silent", "b: moved, Silent"];
    finds("p.A(a: Long, b: Long)", "p.A(b: Long, a: Long)", &silent);
    finds("p.A(a: Long)", "Row(a: Long)", &[": Row against Tuple, Unpredictable"]);
    let seq = "interface scala.collection.Seq[Long]";
    finds(seq, "ObjectArrayTypeInfo<Long>", &[": retyped, Harmless"]);
    finds(seq, "interface scala.collection.Set[Long]", &[": retyped, Silent"]);
    finds(seq, "List<Long>", &[": retyped, Unpredictable"]);
}
