//! Parsing a schema from text.

use ferrow::Schema;

use crate::schema;

fn refusal(text: &str) -> String {
    text.parse::<Schema>().unwrap_err().to_string()
}

#[test]
fn spacing_is_free() {
    assert_eq!(
        schema(" Row (\r\n a : Map < String,int [ ] > ,\tb:Row ) \n"),
        schema("Row(a: Map<String, int[]>, b: Row)")
    );
}

#[test]
fn a_mistake_is_told_with_its_place() {
    assert_eq!(
        refusal("Row(a: Lung)"),
        "type text, byte 7: expected a supported type, as TypeInformation.toString() spells it"
    );
    assert_eq!(refusal("Row(a: Long b: Long)"), "type text, byte 12: expected `,` or `)`");
    assert_eq!(refusal("Row(a: Long, a: Long)"), "type text, byte 14: two fields are named a");
    assert_eq!(refusal("Java Tuple2<Long>"), "type text, byte 16: expected `,`");
    assert_eq!(refusal("Java Tuple26"), "type text, byte 12: expected Tuple0 to Tuple25");
    assert_eq!(refusal("Long Long"), "type text, byte 5: expected the end of the text");
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| format!("{}Long{}", "List<".repeat(depth), ">".repeat(depth));
    assert!(nested(100).parse::<Schema>().is_ok());
    assert!(refusal(&nested(100_000)).contains("nest more than 100 deep"));
}
