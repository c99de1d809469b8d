//! SQL types and the ways in which a table's columns are shown.

use crate::{assert_means, assert_refused};

#[test]
fn synonyms_and_defaults_are_flinks() {
    assert_means(&[
        (
            "row(a integer null 'why', b dec, c numeric(5))",
            "ROW<`a` INT, `b` DECIMAL(10, 0), `c` DECIMAL(5, 0)>",
        ),
        ("MAP<VARCHAR, DOUBLE PRECISION>", "MAP<VARCHAR(1), DOUBLE>"),
        ("TIME WITHOUT TIME ZONE", "TIME(0)"),
        ("TIMESTAMP", "TIMESTAMP(6)"),
        ("TIMESTAMP(3) WITH LOCAL TIME ZONE NOT NULL", "TIMESTAMP_LTZ(3) NOT NULL"),
        ("INT NOT NULL ARRAY MULTISET", "MULTISET<ARRAY<INT NOT NULL>>"),
        ("INTERVAL DAY(2) TO SECOND(3)", "INTERVAL DAY TO SECOND"),
        ("INTERVAL MONTH", "INTERVAL YEAR TO MONTH"),
        ("*a.B$C<`x` INT, `y` *a.D<>*>* NOT NULL", "ROW<`x` INT, `y` ROW<>> NOT NULL"),
        ("STRUCTURED<'a.B', `x` INT '...'>", "ROW<`x` INT>"),
        ("ROW<v VARIANT>", "ROW<`v` RAW('org.apache.flink.types.variant.Variant', '...')>"),
    ]);
}

#[test]
fn mistakes_are_told_with_their_place() {
    assert_refused(&[
        ("ROW<a INT ^b INT>", "expected `,` or `>`"),
        ("ROW<a ^STRNG>", "did you mean `STRING`?"),
        ("ROW<a ^Long>", "write `BIGINT`"),
        ("ROW<a INT, ^a INT>", "used twice"),
        ("DECIMAL(^39, 2)", "precision from 1 to 38"),
        ("DECIMAL(5, ^6)", "scale from 0 to 5"),
        ("TIMESTAMP(^10)", "precision from 0 to 9"),
        ("INTERVAL YEAR TO ^DAY", "either years and months"),
        ("^TIMESTAMP(3) WITH TIME ZONE", "no binary form"),
        ("ROW<a ^NULL>", "no binary form"),
        ("^VARIANT", "only as a column"),
        ("^id INT, name STRING", "in parentheses"),
    ]);
}

#[test]
fn a_raw_value_is_readable_only_with_its_length() {
    assert_means(&[
        ("RAW('a.B', '...')(a.B, x.ExternalSerializer)", "RAW('a.B', '...')"),
        ("RAW('a.B', '...')(a.B, x.KryoSerializer)", "GenericType<a.B>"),
        ("RAW('a.B', 'AAAA')(a.B, x.Own)", "RAW('a.B', '...')(a.B, x.Own)"),
        ("ARRAY<STRING>([Ljava.lang.String;, x.ExternalSerializer)", "ARRAY<STRING>"),
    ]);
}

#[test]
fn a_tables_columns_are_a_row() {
    let row = "ROW<`index` INT NOT NULL, `ts` TIMESTAMP(3), `c` STRING> NOT NULL";
    let resolved = "(
      `index` INT NOT NULL COMMENT 'it''s, (the) key',
      `ts` TIMESTAMP(3) *ROWTIME* METADATA FROM 'timestamp' VIRTUAL,
      `c` STRING AS CONCAT(`a)`, ',') || ARRAY['x', 'y'][1] COMMENT 'c',
      WATERMARK FOR `ts`: TIMESTAMP(3) AS `ts` - INTERVAL '5' SECOND,
      CONSTRAINT `PK_index` PRIMARY KEY (`index`) NOT ENFORCED
    )";
    let statement = "create temporary table if not exists db.`t(1)` (
      index int not null primary key not enforced, -- the key, (really)
      ts timestamp(3) metadata, c string, /* gone: d int, */
      watermark for ts as ts
    ) partitioned by (c) with ('connector' = 'like');";
    let tree = "root\r
     |-- index: INT NOT NULL\r
     |-- ts: TIMESTAMP(3) *ROWTIME*\r
     |-- c: STRING AS CONCAT('a', 'b')\r
     |-- WATERMARK FOR ts: TIMESTAMP(3) AS `ts`\r
     |-- CONSTRAINT PK_1 PRIMARY KEY (index)\r\n";
    assert_means(&[(resolved, row), (statement, row), (tree, row)]);
    assert_refused(&[
        ("(a INT, b ^AS a + 1)", "print_schema()"),
        ("(a INT METADATA ^b INT)", "expected `,` or `)`"),
        ("(index ^INTT, b INT)", "did you mean `INT`?"),
        ("CREATE TABLE t (a INT) WITH ('a' = 'b') ^LIKE u", "print_schema()"),
        ("root |-- ^a INT |-- b: INT", "expected a column"),
    ]);
}

#[test]
fn pyflinks_repr_is_taken_where_it_can_be_trusted() {
    assert_means(&[
        (
            "RowType(RowField(#, DayTimeIntervalType(true), a (b), c))",
            "ROW<`#` INTERVAL DAY TO SECOND>",
        ),
        (
            "MapType(DecimalType(5, 2, false), TimestampType(9, true), true)",
            "MAP<DECIMAL(5, 2) NOT NULL, TIMESTAMP(9)>",
        ),
    ]);
    assert_refused(&[
        ("^TimestampType(3, true)", "print_schema()"),
        ("ArrayType(^LocalZonedTimestampType(6, true), true)", "print_schema()"),
        ("^ZonedTimestampType(6, true)", "no binary form"),
        ("RowType(RowField(^a IntType(true), ...),RowField(b, IntType(true), ...))", "a comma"),
    ]);
}
