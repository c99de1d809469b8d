//! SQL types, as people write them and as the Table API prints them.

use super::Reference;
use super::cursor::Cursor;
use super::error::{Parsed, refuse};
use super::fields::Names;
use super::java_words::find;
use super::sql_words::{self, INTERVAL_UNITS, Leaf, Meaning, Number};
use crate::schema::sql::ZONED_HAS_NO_BYTES;
use crate::schema::{Field, Schema, SqlKind, SqlType};

/// The serializers that put a length before a RAW value.
const LENGTH_PREFIXING: [&str; 2] = ["ExternalSerializer", "RawValueDataSerializer"];

/// Whether a SQL type might begin here.
pub(super) fn is_next(cursor: &mut Cursor) -> bool {
    cursor.sees("*") || sql_words::meaning(cursor.peek_word()).is_some()
}

/// Whether `ROW<` is next in capitals, which no Java type is taken for.
pub(super) fn is_row_next(mut cursor: Cursor) -> bool {
    cursor.word() == "ROW" && cursor.sees("<")
}

/// A type that is not part of another SQL type.
pub(super) fn outermost(cursor: &mut Cursor) -> Parsed<Schema> {
    schema(cursor, false)
}

/// A type that may be followed by its class and serializer.
pub(super) fn with_optional_suffix(cursor: &mut Cursor) -> Parsed<Schema> {
    let schema = outermost(cursor)?;
    if cursor.sees("(") { suffix(cursor, schema) } else { Ok(schema) }
}

/// A type, or none if its class and serializer do not follow it.
pub(super) fn with_suffix(cursor: &mut Cursor) -> Parsed<Option<Schema>> {
    let schema = outermost(cursor)?;
    cursor.sees("(").then(|| suffix(cursor, schema)).transpose()
}

/// Reads the `(class, serializer)` that Flink prints after a stream's SQL type.
fn suffix(cursor: &mut Cursor, schema: Schema) -> Parsed<Schema> {
    cursor.expect("(")?;
    let class = cursor.class_name()?;
    cursor.expect(",")?;
    let serializer = cursor.class_name()?;
    cursor.expect(")")?;
    let is_raw = matches!(schema, Schema::Table(SqlType { kind: SqlKind::Raw(_), .. }));
    Ok(match serializer.rsplit('.').next().unwrap_or_default() {
        name if !is_raw || LENGTH_PREFIXING.contains(&name) => schema,
        "KryoSerializer" => Schema::Kryo(class.to_owned()),
        _ => Schema::Unsupported(format!("RAW('{class}', '...')({class}, {serializer})")),
    })
}

/// A type inside another SQL type.
pub(super) fn part(cursor: &mut Cursor) -> Parsed<Schema> {
    if Reference::is_next(cursor) {
        let reference = Reference::read(cursor)?;
        let is_not_null = cursor.eat_all(&["NOT", "NULL"]);
        return Ok(Reference { is_not_null, ..reference }.placeholder());
    }
    let at = cursor.offset();
    let schema = cursor.nested(|cursor| schema(cursor, true))?;
    if cursor.sees("(") {
        // The Java parser tries again from where this points.
        return refuse(at, "this type takes nothing more in parentheses");
    }
    Ok(schema)
}

fn schema(cursor: &mut Cursor, is_part: bool) -> Parsed<Schema> {
    let mut schema = kind(cursor, is_part)?.into_schema(is_nullable(cursor)?);
    let _ = cursor.eat_all(&["*", "ROWTIME", "*"]) || cursor.eat_all(&["*", "PROCTIME", "*"]);
    while let Some(Meaning::Collection(wrap)) = sql_words::meaning(cursor.peek_word()) {
        let at = cursor.offset();
        cursor.word();
        cursor.enclose(at)?;
        schema = wrap(schema.into()).into_schema(is_nullable(cursor)?);
    }
    Ok(schema)
}

fn is_nullable(cursor: &mut Cursor) -> Parsed<bool> {
    if cursor.eat("NOT") {
        return cursor.expect("NULL").map(|()| false);
    }
    cursor.eat("NULL");
    Ok(true)
}

fn kind(cursor: &mut Cursor, is_part: bool) -> Parsed<SqlKind> {
    if cursor.eat("*") {
        return starred_structured(cursor);
    }
    let (at, word) = (cursor.offset(), cursor.word());
    match sql_words::meaning(word).ok_or_else(|| sql_words::unknown(at, word))? {
        Meaning::Leaf(leaf) => leaf_kind(cursor, at, leaf),
        Meaning::Collection(wrap) => collection(cursor, *wrap),
        Meaning::Map => map(cursor),
        Meaning::Row if cursor.eat("(") => row(cursor, ")"),
        Meaning::Row => cursor.expect("<").and_then(|()| row(cursor, ">")),
        Meaning::Structured => structured(cursor),
        Meaning::Interval => interval(cursor),
        Meaning::Raw => raw(cursor),
        Meaning::Opaque(class) => sql_words::opaque(at, class, is_part),
        Meaning::Refused(reason) => refuse(at, *reason),
    }
}

fn leaf_kind(cursor: &mut Cursor, at: usize, leaf: &Leaf) -> Parsed<SqlKind> {
    let kind = leaf.kind(numbers(cursor, leaf.parameters().len())?)?;
    match kind {
        SqlKind::Double if cursor.eat("PRECISION") => {}
        SqlKind::Time(_) | SqlKind::Timestamp(_) if cursor.eat("WITHOUT") => {
            cursor.expect_all(&["TIME", "ZONE"])?;
        }
        SqlKind::Timestamp(_) if cursor.eat_all(&["WITH", "TIME", "ZONE"]) => {
            return refuse(at, ZONED_HAS_NO_BYTES);
        }
        SqlKind::Timestamp(precision) if cursor.eat("WITH") => {
            cursor.expect_all(&["LOCAL", "TIME", "ZONE"])?;
            return Ok(SqlKind::TimestampLtz(precision));
        }
        _ => {}
    }
    Ok(kind)
}

/// Reads up to `most` numbers in parentheses, if there are any.
fn numbers<'a>(cursor: &mut Cursor<'a>, most: usize) -> Parsed<[Option<Number<'a>>; 2]> {
    let mut ahead = *cursor;
    let is_suffix = ahead.eat("(") && ahead.class_name().is_ok_and(|name| name.contains('.'));
    let mut numbers = [None; 2];
    if most > 0 && !is_suffix && cursor.eat("(") {
        for (index, number) in numbers.iter_mut().take(most).enumerate() {
            if index == 0 || cursor.eat(",") {
                *number = Some(Number { at: cursor.offset(), digits: cursor.word() });
            }
        }
        cursor.expect(")")?;
    }
    Ok(numbers)
}

fn interval(cursor: &mut Cursor) -> Parsed<SqlKind> {
    let kind = interval_unit(cursor)?;
    if cursor.eat("TO") {
        let at = cursor.offset();
        if interval_unit(cursor)? != kind {
            return refuse(at, "an interval counts either years and months, or days to seconds");
        }
    }
    Ok(kind)
}

fn interval_unit(cursor: &mut Cursor) -> Parsed<SqlKind> {
    let Some(kind) = find(&INTERVAL_UNITS, cursor.peek_word()) else {
        return cursor.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
    };
    cursor.word();
    // An interval's bytes do not depend on its precision.
    numbers(cursor, 1)?;
    Ok(kind.clone())
}

fn collection(cursor: &mut Cursor, wrap: fn(Box<Schema>) -> SqlKind) -> Parsed<SqlKind> {
    cursor.expect("<")?;
    let element = part(cursor)?;
    cursor.expect(">")?;
    Ok(wrap(element.into()))
}

fn map(cursor: &mut Cursor) -> Parsed<SqlKind> {
    cursor.expect("<")?;
    let key = part(cursor)?;
    cursor.expect(",")?;
    let value = part(cursor)?;
    cursor.expect(">")?;
    Ok(SqlKind::Map(key.into(), value.into()))
}

fn row(cursor: &mut Cursor, close: &str) -> Parsed<SqlKind> {
    let (mut fields, mut names) = (Vec::new(), Names::default());
    cursor.list(close, |cursor| {
        fields.push(Field::new(names.identifier(cursor)?, part(cursor)?));
        skip_description(cursor)
    })?;
    Ok(SqlKind::Row(fields))
}

pub(super) fn skip_description(cursor: &mut Cursor) -> Parsed<()> {
    if cursor.eat("COMMENT") || cursor.sees("'") {
        cursor.quoted('\'')?;
    }
    Ok(())
}

/// The rest of Flink 1's `*pkg.Class<fields>*`.
fn starred_structured(cursor: &mut Cursor) -> Parsed<SqlKind> {
    cursor.class_name()?;
    cursor.expect("<")?;
    let row = row(cursor, ">")?;
    cursor.expect("*")?;
    Ok(row)
}

/// The rest of Flink 2's `STRUCTURED<'pkg.Class', fields>`.
fn structured(cursor: &mut Cursor) -> Parsed<SqlKind> {
    cursor.expect("<")?;
    cursor.quoted('\'')?;
    if !cursor.sees(">") {
        cursor.expect(",")?;
    }
    row(cursor, ">")
}

fn raw(cursor: &mut Cursor) -> Parsed<SqlKind> {
    cursor.expect("(")?;
    let class = cursor.quoted('\'')?;
    cursor.expect(",")?;
    if !cursor.eat("?") {
        cursor.quoted('\'')?;
    }
    cursor.expect(")")?;
    Ok(SqlKind::Raw(class))
}
