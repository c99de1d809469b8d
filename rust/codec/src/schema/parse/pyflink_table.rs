//! PyFlink's `repr()` of a `DataType`, such as `RowType(RowField(id, IntType(false), ...))`.

use super::cursor::{Cursor, first_word, is_blank};
use super::error::{Mistake, PASTE_SCHEMA, Parsed, abridged, refuse};
use super::fields::Names;
use super::java_words::find;
use super::sql_words::{self, Leaf, Meaning, Number};
use crate::schema::{Field, Schema, SqlKind};

/// The classes that are not named after their SQL type.
const SQL_NAMES: [(&str, &str); 2] =
    [("LocalZonedTimestamp", "TIMESTAMP_LTZ"), ("ZonedTimestamp", "TIMESTAMP_WITH_TIME_ZONE")];

static INTERVALS: [(&str, SqlKind); 2] = [
    ("YearMonthInterval", SqlKind::IntervalYearMonth),
    ("DayTimeInterval", SqlKind::IntervalDayTime),
];

/// What PyFlink makes of a timestamp that comes from Java, whatever its precision was.
static ASSUMED_PRECISIONS: [SqlKind; 2] = [SqlKind::Timestamp(3), SqlKind::TimestampLtz(6)];

pub(super) fn is_next(mut cursor: Cursor) -> bool {
    stem(cursor.word()).is_some() && cursor.sees("(")
}

/// The `Int` of `IntType`.
fn stem(class: &str) -> Option<&str> {
    let (stem, ending) = class.split_at_checked(class.len().checked_sub("Type".len())?)?;
    ending.eq_ignore_ascii_case("Type").then_some(stem)
}

pub(super) fn schema(cursor: &mut Cursor) -> Parsed<Schema> {
    let (at, class) = (cursor.offset(), cursor.word());
    let Some(stem) = stem(class) else {
        return refuse(at, "expected a type such as `IntType(true)`");
    };
    cursor.expect("(")?;
    let kind = match sql_words::meaning(find(&SQL_NAMES, stem).unwrap_or(&stem)) {
        // A row does not show whether it is nullable.
        Some(Meaning::Row) => return Ok(row(cursor)?.into_schema(true)),
        Some(Meaning::Leaf(leaf)) => leaf_kind(cursor, at, leaf)?,
        Some(Meaning::Collection(wrap)) => wrap(part(cursor)?),
        Some(Meaning::Map) => SqlKind::Map(part(cursor)?, part(cursor)?),
        Some(Meaning::Refused(reason)) => return refuse(at, *reason),
        _ => find(&INTERVALS, stem).ok_or_else(|| unknown(at, class))?.clone(),
    };
    let is_nullable = cursor.eat("true");
    if !is_nullable && !cursor.eat("false") {
        return cursor.expected("`true` or `false`");
    }
    cursor.expect(")")?;
    Ok(kind.into_schema(is_nullable))
}

fn unknown(at: usize, class: &str) -> Mistake {
    Mistake::new(
        at,
        format!("Ferrow cannot tell the bytes of `{}`; {PASTE_SCHEMA}", abridged(class)),
    )
}

fn leaf_kind(cursor: &mut Cursor, at: usize, leaf: &Leaf) -> Parsed<SqlKind> {
    let mut numbers = [None; 2];
    for number in &mut numbers[..leaf.parameters().len()] {
        *number = Some(Number { at: cursor.offset(), digits: cursor.word() });
        cursor.expect(",")?;
    }
    let kind = leaf.kind(numbers)?;
    if ASSUMED_PRECISIONS.contains(&kind) {
        let problem = "PyFlink shows this precision whatever the table's is, and the bytes \
                       depend on it";
        return refuse(at, format!("{problem}; {PASTE_SCHEMA}"));
    }
    Ok(kind)
}

/// A type inside another, and the comma after it.
fn part(cursor: &mut Cursor) -> Parsed<Box<Schema>> {
    let part = cursor.nested(schema)?;
    cursor.expect(",")?;
    Ok(part.into())
}

fn row(cursor: &mut Cursor) -> Parsed<SqlKind> {
    let (mut fields, mut names) = (Vec::new(), Names::default());
    cursor.list(")", |cursor| {
        cursor.expect_all(&["RowField", "("])?;
        let name = names.claim(cursor.offset_verbatim(), name_and_comma(cursor)?)?;
        fields.push(Field::new(name, *part(cursor)?));
        skip_description(cursor)
    })?;
    Ok(SqlKind::Row(fields))
}

/// A name has no quotes. It ends at the first comma that a call, such as `IntType(`, follows.
fn name_and_comma(cursor: &mut Cursor) -> Parsed<String> {
    let rest = cursor.verbatim();
    let is_call = |text: &str| {
        let text = text.trim_start_matches(is_blank);
        let class = first_word(text);
        !class.is_empty() && text[class.len()..].trim_start_matches(is_blank).starts_with('(')
    };
    let mut commas = rest.match_indices(',').map(|(comma, _)| comma);
    match commas.find(|comma| is_call(&rest[comma + 1..])) {
        Some(comma) if !rest[..comma].contains("Type(") => {
            Ok(cursor.take(comma + 1)[..comma].trim_matches(is_blank).to_owned())
        }
        _ => cursor.expected("a name, a comma and a type"),
    }
}

/// A description has no quotes either. It ends with the field's closing parenthesis.
fn skip_description(cursor: &mut Cursor) -> Parsed<()> {
    let rest = cursor.verbatim();
    let mut open = 1;
    let close = rest.find(|c| {
        open += i32::from(c == '(') - i32::from(c == ')');
        open == 0
    });
    // Where a parenthesis is missing, the next field must not pass for a description.
    match close.filter(|&close| !rest[..close].contains("RowField(")) {
        Some(close) => {
            cursor.take(close + 1);
            Ok(())
        }
        None => cursor.expected("the field's description and `)`"),
    }
}
