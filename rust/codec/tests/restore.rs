//! What is said of a restore. `RestoreVerdictTest` checks the verdicts against Flink's own.

use ferrow_codec::internal::Compatibility::{self, *};
use ferrow_codec::internal::{Change, Topic};

fn change(writer: &str, reader: &str) -> Change {
    Change::new(&writer.parse().unwrap(), &reader.parse().unwrap())
}

/// Each note but the exceptions, as `topic path`.
#[track_caller]
fn says(writer: &str, reader: &str, verdict: Compatibility, expected: &[&str]) {
    let restore = change(writer, reader).restore;
    let notes = restore.notes.iter().filter(|note| note.topic != Topic::Exception);
    let notes = Vec::from_iter(notes.map(|note| format!("{} {}", note.topic, note.path)));
    assert_eq!(restore.compatibility, verdict, "{restore}");
    assert_eq!(Vec::from_iter(notes.iter().map(|note| note.trim_end())), expected, "{restore}");
}

fn pojo(fields: &str) -> String {
    format!("PojoType<P, fields = [{fields}]>")
}

fn color(constants: &str) -> String {
    format!("EnumTypeInfo<Color, constants = [{constants}]>")
}

#[test]
fn a_refusal_names_each_field_at_fault_and_nothing_else() {
    says(
        "ROW<a VARCHAR(3), b INT, c MAP<INT, ROW<d INT NOT NULL>>>",
        "ROW<a VARCHAR(4), renamed INT, c MAP<INT, ROW<d INT>>>",
        Incompatible,
        &["refused a", "refused c[].value.d"],
    );
    says("Row(a: NullableList<Long>)", "Row(a: List<Long>)", Incompatible, &["refused a"]);
}

#[test]
fn swapped_names_are_misread_even_inside_what_migrates() {
    let [writer, reader] =
        ["r: Row(x: Long, y: Long)", "n: Long, r: Row(y: Long, x: Long)"].map(pojo);
    says(&writer, &reader, AfterMigration, &["misread r.x", "misread r.y", "changed n"]);
    assert!(!change(&writer, &reader).restore.is_fine());
    says("ROW<a INT, b INT>", "ROW<b INT, c INT>", AsIs, &["misread a", "misread b", "assumed"]);
    says("Row(a: Long, A: Long)", "Row(A: Long, a: Long)", AsIs, &["misread a", "misread A"]);
    says("Row(userId: Long)", "Row(user_id: Long)", AsIs, &["changed userId"]);
}

#[test]
fn types_that_share_a_serializer_may_still_be_misread() {
    says("INT", "DATE", AsIs, &["misread", "assumed"]);
    says("PickledByteArrayTypeInfo", "byte[]", AsIs, &["misread"]);
    says("VARCHAR(3)", "STRING", AsIs, &["assumed"]);
}

#[test]
fn a_renamed_pojo_field_loses_its_values() {
    says(&pojo("a: Long"), &pojo("b: Long"), AfterMigration, &["changed a", "changed b"]);
    let [before, after] = [format!("a: {}", color("R, G")), format!("b: {}", color("R"))];
    says(&pojo(&before), &pojo(&after), Incompatible, &["refused a"]);
    let notes = ["changed a", "changed b", "assumed a"];
    says(&pojo(&before), &pojo("b: Long"), AfterMigration, &notes);
}

#[test]
fn what_the_types_do_not_tell_is_not_claimed() {
    for hidden in ["EnumTypeInfo<Color>", "GenericType<a.B>", "CustomType<a.B>", "Date"] {
        let row = format!("Row(a: {hidden})");
        says(&row, &row, AsIs, &["assumed a"]);
        assert!(change(&row, &row).to_string().contains("as-is, as far as the types tell"));
    }
    says(&color("R, G"), "EnumTypeInfo<Color>", AsIs, &["assumed"]);
    says("Row(f0: Long, f1: Long)", "Row(a: Long, b: Long)", AsIs, &["assumed"]);
    says("Row(a: CustomType<a.B>)", "Row(a: Long)", Unknown, &["unknown a"]);
    says(
        "Row(a: CustomType<a.B>, b: Long)",
        "Row(a: Long, b: String)",
        Incompatible,
        &["refused b"],
    );
}

#[test]
fn a_change_is_fine_only_if_both_verdicts_are() {
    assert!(change(&color("R"), &color("R, G")).is_fine());
    assert!(!change(&color("R"), &color("G, R")).is_fine());
    assert!(!change("List<Integer>", "int[]").is_fine());
}

#[test]
fn one_note_about_many_fields_takes_one_line() {
    let fields = Vec::from_iter((0..20_000).map(|index| format!("c{index}: Date")));
    let row = format!("Row({})", fields.join(", "));
    let verdict = change(&row, &row).restore.to_string();
    assert_eq!(verdict.lines().count(), 2);
    assert!(verdict.contains("assumed: c0, c1, c2, c3, c4 and 19995 more: "), "{verdict}");
}
