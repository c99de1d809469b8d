//! Scala's types, the lines of a sink error, and SQL rows inside Java types.

use ferrow_codec::{Primitive, Schema};

use crate::{assert_means, assert_refused, refusal, schema};

const QUERY: &str = "Query schema: [id: BIGINT, city: STRING]";
const SINK: &str = "Sink schema:  [city: STRING, id: BIGINT]";

#[test]
fn scala_types_print_as_they_are_pasted() {
    for text in [
        "scala.Tuple2(_1: String, _2: Integer)",
        "shop.Job$Order(qty: Integer, id: Long, note: Option[String], raw: Option[byte[]])",
        "Option[Option[root.Event(at: Instant)]]",
        "root.Event(tile: map.Tile(x: Long), day: date.Day(n: Row(a: Long)))",
        "class scala.collection.immutable.List[GenericType<shop.Item>]",
        "Row(m: interface scala.collection.Map[scala.Tuple2(_1: String, _2: Long)])",
    ] {
        assert_eq!(schema(text).to_string(), text);
    }
    assert_means(&[(
        "shop.Order(\r\n id : Long,\r\n n: Option [ Long ]\r\n)",
        "shop.Order(id: Long, n: Option[Long])",
    )]);
}

#[test]
fn what_is_no_scala_type_of_ferrows() {
    assert_refused(&[
        ("^Rwo(id: Long)", "did you mean `Row`?"),
        ("List<^org.apache.flink.types.Row(id: Long)>", "the name that Flink prints"),
        ("shop.Order(a: ^Either[Long, String])", "`Either <L, R>`"),
        ("^Try[Long]", "Kryo"),
        ("Option[Long^", "expected `]`"),
        ("shop.Order(a: Long, ^a: Long)", "used twice"),
    ]);
    assert!(refusal(&"Option[".repeat(5000)).contains("100 deep"));
}

#[test]
fn one_line_of_a_sink_error() {
    let query = "ROW<`id` BIGINT, `city` STRING> NOT NULL";
    assert_means(&[
        (QUERY, query),
        (SINK, "ROW<`city` STRING, `id` BIGINT> NOT NULL"),
        (
            &format!("Cause: it's wrong.\r\n\r\n{QUERY}\r\n\tat org.Foo(Foo.java:1)\r\n{QUERY}"),
            query,
        ),
        ("Query schema: [id:BIGINT,\n  city: STRING]", query),
        (
            "Query schema: [EXPR$0: DECIMAL(10, 2) NOT NULL, a b: ROW<`x` INT>, t: TIMESTAMP(3) *ROWTIME*]",
            "ROW<`EXPR$0` DECIMAL(10, 2) NOT NULL, `a b` ROW<`x` INT>, `t` TIMESTAMP(3)> NOT NULL",
        ),
        ("ROW<`Sink schema: [` INT>", "ROW<`Sink schema: [` INT>"),
    ]);
    assert_refused(&[
        ("Query schema: [id: ^BIGNT]", "did you mean `BIGINT`?"),
        ("Query schema: [id: BIGINT^", "expected `,` or `]`"),
        ("Query schema: [a: INT] ^Query schema: [b: INT]", "keep one error"),
    ]);
}

#[test]
fn a_whole_sink_error() {
    let error =
        format!("ValidationException: Column types ... do not match.\n\n{QUERY}\n{SINK}\n\tat x");
    assert_eq!(Schema::parse_query_and_sink(&error).unwrap(), [QUERY, SINK].map(schema));
    assert!(refusal(&error).contains("keep one line"));
    assert!(Schema::parse_query_and_sink(QUERY).is_err());
}

#[test]
fn a_sql_row_inside_a_java_type() {
    let row = || Box::new(schema("ROW<id BIGINT, city STRING>"));
    let count = Box::new(Schema::Primitive(Primitive::Integer));
    let map = Schema::Map(row(), count);
    assert_eq!(schema("Map<ROW<id BIGINT, city STRING>, Integer>"), map);
    assert_eq!(schema("List<Map<ROW<id BIGINT, city STRING>, Integer>>"), Schema::List(map.into()));
    assert_eq!(
        schema("Map<String, ROW<id BIGINT, city STRING>>"),
        Schema::Map(Schema::String.into(), row())
    );
    assert_eq!(
        schema("Map<ROW<id BIGINT, city STRING>, Java Tuple2<Integer, Integer>>"),
        Schema::Map(row(), schema("Tuple2<Integer, Integer>").into())
    );
    for sql in
        ["MAP<ROW<id BIGINT>, INTEGER>", "Map<ROW<id BIGINT>, INT>", "map<ROW<id bigint>, integer>"]
    {
        assert_eq!(schema(sql).to_string(), "MAP<ROW<`id` BIGINT>, INT>");
    }
}
