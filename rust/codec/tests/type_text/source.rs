//! Types as Java and Python source code declares them.

use crate::{assert_means, assert_refused};

#[test]
fn types_in_java() {
    let row = "Row(id: Long, tags: BasicArrayTypeInfo<String>)";
    assert_means(&[
        (
            r#"static final TypeInformation<Row> ORDER = Types.ROW_NAMED( // an order
                new String[] {"id", "tags",}, Types.LONG, /* none */ Types.OBJECT_ARRAY(Types.STRING));"#,
            row,
        ),
        (
            r#"new RowTypeInfo(new TypeInformation<?>[] {BasicTypeInfo.LONG_TYPE_INFO,
                BasicArrayTypeInfo.STRING_ARRAY_TYPE_INFO}, new String[] {"id", "tags"})"#,
            row,
        ),
        ("org.apache.flink.api.common.typeinfo.Types.ROW(Types.INT)", "Row(f0: Integer)"),
        (
            "new TupleTypeInfo<>(SqlTimeTypeInfo.TIME, Types.LOCAL_DATE)",
            "Java Tuple2<Time, LocalDate>",
        ),
        (
            "Types.<A, B<C>>EITHER(Types.GENERIC(a.B.class), Types.VOID)",
            "Either <GenericType<a.B>, Void>",
        ),
        ("ObjectArrayTypeInfo.getInfoFor(Types.STRING)", "ObjectArrayTypeInfo<String>"),
        ("PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO", "byte[]"),
        (r#"ROW_NAMED(new String[] {"\"\u540d\ud83d\ude00"}, INT)"#, "Row(`\"名😀`: Integer)"),
    ]);
}

#[test]
fn types_in_python() {
    let row = "Row(id: Long, `it's`: byte[])";
    assert_means(&[
        (
            "output_type=Types.ROW_NAMED(  # an order\n ['id', 'it\\'s'], \\\n
                [Types.LONG(), Types.PRIMITIVE_ARRAY(Types.BYTE()),],)",
            row,
        ),
        (
            r#"Types.ROW_NAMED(field_types=[Types.LONG(), Types.PRIMITIVE_ARRAY(element_type=Types.BYTE())],
                field_names=("id", "it's"))"#,
            row,
        ),
        ("RowTypeInfo([Types.INT()], ['a'])", "Row(a: Integer)"),
        ("types.tuple([types.pickled_byte_array()])", "Java Tuple1<PickledByteArrayTypeInfo>"),
    ]);
}

#[test]
fn data_types_in_both_languages() {
    let row = "ROW<`a` DECIMAL(5, 2) NOT NULL, `b` ARRAY<TIMESTAMP_LTZ(3)>> NOT NULL";
    assert_means(&[
        (
            r#"DataTypes.ROW([DataTypes.FIELD("a", DataTypes.DECIMAL(5, scale=2, nullable=False)),
                DataTypes.FIELD(name='b', data_type=DataTypes.ARRAY(DataTypes.TIMESTAMP_LTZ(3)))]).not_null()"#,
            row,
        ),
        (
            r#"ROW(FIELD("a", DECIMAL(5, 2).notNull(), "why"),
                FIELD("b", ARRAY(TIMESTAMP_WITH_LOCAL_TIME_ZONE(3)).bridgedTo(Instant[].class))).notNull()"#,
            row,
        ),
        (
            "DataTypes.ROW(DataTypes.INT(False), DataTypes.TIME())",
            "ROW<`f0` INT NOT NULL, `f1` TIME(0)>",
        ),
        ("DataTypes.INTERVAL(DataTypes.DAY(2), DataTypes.SECOND(3))", "INTERVAL DAY TO SECOND"),
        (
            r#"DataTypes.STRUCTURED(A.class, DataTypes.FIELD("r", DataTypes.RAW(B.class, s)))"#,
            "ROW<`r` RAW('B', '...')>",
        ),
        ("ExternalTypeInfo.of(DataTypes.BYTES())", "BYTES"),
    ]);
}

#[test]
fn what_the_source_does_not_show_is_asked_for() {
    assert_refused(&[
        ("^Types.POJO(Order.class)", "getType()"),
        ("Types.LIST(^Types.ENUM(Color.class))", "getType()"),
        ("^TypeInformation.of(new TypeHint<Tuple2<A, B>>() {})", "getType()"),
        ("Types.TUPLE(^MyTuple.class)", "getType()"),
        ("Types.ROW_NAMED(^names, Types.INT)", "`names`"),
        ("Types.LIST(^ORDER_TYPE)", "`ORDER_TYPE`"),
        ("DataTypes.ARRAY(^item)", "print_schema()"),
        ("DataTypes.^of(Order.class)", "print_schema()"),
    ]);
}

#[test]
fn mistakes_are_told_with_their_place() {
    assert_refused(&[
        ("Types.^STRNG()", "did you mean `STRING`?"),
        ("Types.ROW_NAMED(^['a', 'b'], [Types.INT()])", "2 and 1"),
        ("Types.ROW_NAMED(['a' ^'b'], [Types.INT()])", "expected `,` or `]`"),
        ("Types.ROW_NAMED(['a', ^'a'], [Types.INT(), Types.INT()])", "used twice"),
        ("Types.ROW_NAMED([^'a], [Types.INT()])", "never closed"),
        ("Types.^MAP(Types.INT)", "lacks its argument"),
        ("Types.LIST(Types.INT, ^Types.INT)", "no such argument"),
        ("Types.LIST(^DataTypes.INT())", "not of `DataTypes`"),
        ("DataTypes.INT().^notNul()", "expected `notNull`"),
        ("DataTypes.^NULL()", "no binary form"),
    ]);
}
