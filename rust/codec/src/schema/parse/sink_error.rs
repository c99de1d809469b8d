//! The two lines of columns in Flink's "Column types of query result and sink do not match".
//!
//! Whatever is round them, such as the rest of the message and its stack trace, is skipped.

use super::cursor::{Cursor, is_blank};
use super::error::{Parsed, refuse};
use super::fields::Names;
use super::sql;
use crate::schema::{Field, Schema, SqlKind};

const LABELS: [&str; 2] = ["Query schema:", "Sink schema:"];

/// A line's offset and its columns.
type Line = (usize, Schema);

pub(super) fn is_in(text: &str) -> bool {
    LABELS.iter().any(|label| text.contains(label))
}

/// The columns of the only line that the text has.
pub(super) fn one(cursor: Cursor) -> Parsed<Schema> {
    match lines(cursor)? {
        [Some((_, schema)), None] | [None, Some((_, schema))] => Ok(schema),
        [_, sink] => refuse(
            sink.map_or(0, |(at, _)| at),
            "this has both the query's columns and the sink's; keep one line, or give all of it to `ferrow diff` as its only argument",
        ),
    }
}

/// The query's columns and the sink's.
pub(super) fn both(cursor: Cursor) -> Parsed<[Schema; 2]> {
    match lines(cursor)? {
        [Some((_, query)), Some((_, sink))] => Ok([query, sink]),
        _ => refuse(
            0,
            "expected Flink's error with its `Query schema:` and `Sink schema:` lines; or else give two types",
        ),
    }
}

fn lines(mut cursor: Cursor) -> Parsed<[Option<Line>; 2]> {
    let mut found: [Option<Line>; 2] = [None, None];
    while let Some(next) = cursor.verbatim().chars().next() {
        let Some(side) = LABELS.iter().position(|label| cursor.verbatim().starts_with(label))
        else {
            cursor.take(next.len_utf8());
            continue;
        };
        let at = cursor.offset_verbatim();
        cursor.take(LABELS[side].len());
        let schema = row(&mut cursor)?;
        // A stack trace repeats the message for each cause.
        if found[side].get_or_insert_with(|| (at, schema.clone())).1 != schema {
            return refuse(at, "an earlier line has other columns; keep one error");
        }
    }
    Ok(found)
}

fn row(cursor: &mut Cursor) -> Parsed<Schema> {
    let (mut fields, mut names) = (Vec::new(), Names::default());
    cursor.expect("[")?;
    cursor.list("]", |cursor| {
        let name = names.claim(cursor.offset(), name_and_colon(cursor)?)?;
        sql::part(cursor).map(|schema| fields.push(Field::new(name, schema)))
    })?;
    Ok(SqlKind::Row(fields).into_schema(false))
}

/// Flink does not quote a name, which ends at its colon.
fn name_and_colon(cursor: &mut Cursor) -> Parsed<String> {
    let rest = cursor.rest();
    let end = rest.find([':', '\n', '\r']).filter(|end| rest[*end..].starts_with(':'));
    let Some(colon) = end else { return cursor.expected("a column, as in `name: STRING`") };
    cursor.take(colon + 1);
    Ok(rest[..colon].trim_end_matches(is_blank).to_owned())
}
