//! Java's `toString()` and PyFlink's `get_type()`.

use crate::{assert_means, assert_refused};

#[test]
fn spacing_and_letter_case_are_free() {
    assert_means(&[
        (
            " Row (\r\n a : Map < String,int [ ] > ,\tb:Row ) \n",
            "Row(a: Map<String, int[]>, b: Row)",
        ),
        ("\u{feff}Row(a:\u{a0}Long,);", "Row(a: Long)"),
        (
            "ROW(a: STRING, b: date, c: INT, d: BYTE[])",
            "Row(a: String, b: Date, c: Integer, d: byte[])",
        ),
        ("list<map<string, bigint>>", "List<Map<String, Long>>"),
        ("tuple2<long,long>", "Java Tuple2<Long, Long>"),
        ("Row(// the key\n a: Long /* , b: Long */)", "Row(a: Long)"),
    ]);
}

#[test]
fn names_need_no_quotes() {
    assert_means(&[
        (
            "Row(a b: Integer, c): Integer, : Integer)",
            "Row(`a b`: Integer, `c)`: Integer, ``: Integer)",
        ),
        (
            "Row(#n: Long, Order Date: Date, --: Long\n)",
            "Row(`#n`: Long, `Order Date`: Date, `--`: Long)",
        ),
        ("RowTypeInfo(time(ms): Long, a.b: Long)", "Row(`time(ms)`: Long, `a.b`: Long)"),
        ("Row(`a, b: c`: Long)", "Row(`a, b: c`: Long)"),
    ]);
}

#[test]
fn a_typo_is_not_taken_for_a_name() {
    assert_refused(&[
        ("Row(a: Long ^b: Long)", "expected `,` or `)`"),
        ("Row(a ^Long, b: Long)", "expected `:`"),
        ("Row(a ^Lung,b: Long)", "expected `:`"),
        ("Row(a^=Long,b: Long)", "expected `:`"),
        ("Row(a^, b: Long)", "expected `:`"),
        ("Row(a^,b:Long)", "expected `:`"),
        ("Row(a ^Row(b: Long))", "expected `:`"),
        ("Row(a ^Long b: Long)", "expected `:`"),
        ("Row(r: Row(a ^Long), b: Long)", "expected `:`"),
        ("Row(id ^Integer, name String)", "expected `:`"),
        ("Row(a: Long,^, b: Long)", "expected a field"),
        ("Row(a: ^Lung, b: Long)", "did you mean `Long`?"),
        ("Row(a: ^java.lang.Long)", "the name that Flink prints"),
        ("Row(a: ^scala.Option[Long])", "`CustomType<pkg.Class>`"),
        ("Row(a: Long, ^a: Long)", "the name a is used twice"),
        ("Row(^`a: Long)", "never closed"),
    ]);
}

#[test]
fn other_mistakes_are_told_with_their_place() {
    assert_refused(&[
        ("^", "expected a type"),
        ("Java Tuple2<Long^>", "expected `,`"),
        ("Java ^Tuple26", "expected Tuple0 to Tuple25"),
        ("Long ^Long", "expected the end of the text"),
        ("List<Long^", "expected `>`"),
        ("^Long[]", "`BasicArrayTypeInfo<Long>` or `long[]`"),
        ("Row(a: ^VARCHAR(10))", "write `String`"),
        ("Row(a: Timestamp^(3))", "SQL inside a Java type"),
        ("Row(a: Row^<b INT>)", "a Java Row is written"),
        ("PrimitiveArrayTypeInfo<^String>", "not a primitive"),
        ("EnumTypeInfo<C, constants = [A, ^A]>", "used twice"),
    ]);
}

#[test]
fn a_pojo_has_flinks_order_of_fields() {
    assert_means(&[(
        "PojoType<C, fields = [a: Long, ｚ: Long, 𐐀: Long, B: Long]>",
        "PojoType<C, fields = [B: Long, a: Long, 𐐀: Long, ｚ: Long]>",
    )]);
}

#[test]
fn pyflink_has_its_own_words() {
    assert_means(&[
        ("Char", "Character"),
        ("RowTypeInfo(Char, DateTypeInfo)", "Row(f0: Character, f1: Date)"),
        ("RowTypeInfo()", "Row"),
        ("PrimitiveArrayTypeInfo<Byte>", "byte[]"),
        ("LocalTimeTypeInfo<LOCAL_DATE_TIME>", "LocalDateTime"),
        ("ListTypeInfo<ObjectArrayTypeInfo<String>>", "List<BasicArrayTypeInfo<String>>"),
        ("List<ObjectArrayTypeInfo<String>>", "List<ObjectArrayTypeInfo<String>>"),
        (
            "ExternalTypeInfo<RowTypeInfo(a: ObjectArrayTypeInfo<String>, b: DateTypeInfo)>",
            "ROW<`a` ARRAY<STRING>, `b` DATE> NOT NULL",
        ),
    ]);
    assert_refused(&[
        ("ExternalTypeInfo<^RowTypeInfo(a: BigDecimal)>", "print_schema()"),
        ("ExternalTypeInfo<^LocalTimeTypeInfo<LOCAL_DATE_TIME>>", "print_schema()"),
    ]);
}

#[test]
fn letter_case_decides_between_the_dialects() {
    assert_means(&[
        ("String", "String"),
        ("STRING", "STRING"),
        ("Map<String, Date>", "Map<String, Date>"),
        ("MAP<STRING, DATE> -- a comment", "MAP<STRING, DATE>"),
        ("map<string, bigint>", "MAP<STRING, BIGINT>"),
        ("integer", "Integer"),
        ("string not null", "STRING NOT NULL"),
    ]);
    assert_refused(&[
        ("^string", "write `String` for Java or `STRING` for SQL"),
        ("^Map<String, Int>", "their bytes differ"),
        ("^char", "their bytes differ"),
    ]);
}
