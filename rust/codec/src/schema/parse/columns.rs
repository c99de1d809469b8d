//! A table's columns: a resolved schema, a `CREATE TABLE`, or the old tree under `root`.

use super::cursor::{Cursor, is_blank};
use super::error::{PASTE_SCHEMA, Parsed, refuse};
use super::fields::Names;
use super::sql;
use crate::schema::{Field, Schema, SqlKind};

const BRANCH: &str = "|--";

pub(super) fn is_next(mut cursor: Cursor) -> bool {
    ["(", "CREATE", "root"].iter().any(|token| cursor.sees(token))
}

/// The type of the table's rows.
pub(super) fn table(cursor: &mut Cursor) -> Parsed<Schema> {
    let columns = if cursor.eat("root") {
        tree(cursor)?
    } else if cursor.eat("CREATE") {
        create_table(cursor)?
    } else {
        column_list(cursor)?
    };
    Ok(SqlKind::Row(columns).into_schema(false))
}

fn create_table(cursor: &mut Cursor) -> Parsed<Vec<Field>> {
    cursor.eat_all(&["OR", "REPLACE"]);
    cursor.eat("TEMPORARY");
    cursor.expect("TABLE")?;
    skip_clause(cursor, &["(", "WITH", "LIKE", "AS"])?;
    if !cursor.sees("(") {
        return hidden_columns(cursor);
    }
    let columns = column_list(cursor)?;
    skip_clause(cursor, &[";", "LIKE", "AS"])?;
    if cursor.sees("LIKE") || cursor.sees("AS") { hidden_columns(cursor) } else { Ok(columns) }
}

fn hidden_columns<T>(cursor: &mut Cursor) -> Parsed<T> {
    refuse(cursor.offset(), format!("this does not show all of the columns; {PASTE_SCHEMA}"))
}

fn column_list(cursor: &mut Cursor) -> Parsed<Vec<Field>> {
    let (mut columns, mut names) = (Vec::new(), Names::default());
    cursor.expect("(")?;
    cursor.list(")", |cursor| {
        if is_about_the_table(*cursor) {
            return skip_clause(cursor, &[","]);
        }
        let name = names.identifier(cursor)?;
        if cursor.sees("AS") {
            let problem = "a computed column does not show its type here";
            return refuse(cursor.offset(), format!("{problem}; {PASTE_SCHEMA}"));
        }
        columns.push(Field::new(name, sql::part(cursor)?));
        skip_column_options(cursor, ",")
    })?;
    Ok(columns)
}

/// Whether a watermark, a constraint or an index is next, and not a column.
fn is_about_the_table(cursor: Cursor) -> bool {
    let begins = |tokens: &[&str]| { cursor }.eat_all(tokens);
    let mut ahead = cursor;
    let is_named_clause = (ahead.eat("CONSTRAINT") || ahead.eat("INDEX"))
        && !sql::is_next(&mut ahead)
        && Names::default().identifier(&mut ahead).is_ok()
        && ["PRIMARY", "UNIQUE", "COLUMNS", "("].iter().any(|token| ahead.sees(token));
    is_named_clause
        || begins(&["WATERMARK", "FOR"])
        || begins(&["PRIMARY", "KEY"])
        || begins(&["UNIQUE", "("])
}

/// Skips what may follow a column's type. None of it changes the bytes.
fn skip_column_options(cursor: &mut Cursor, separator: &str) -> Parsed<()> {
    if cursor.eat("AS") {
        return skip_clause(cursor, &[separator]);
    }
    if cursor.eat("METADATA") {
        if cursor.eat("FROM") {
            cursor.quoted('\'')?;
        }
        cursor.eat("VIRTUAL");
    }
    if cursor.eat("CONSTRAINT") {
        Names::default().identifier(cursor)?;
    }
    if cursor.eat_all(&["PRIMARY", "KEY"]) {
        cursor.eat_all(&["NOT", "ENFORCED"]);
    }
    sql::skip_description(cursor)
}

/// Skips to one of `ends` outside brackets and quotes, to an unmatched bracket, or to the end.
fn skip_clause(cursor: &mut Cursor, ends: &[&str]) -> Parsed<()> {
    let mut open_brackets = 0;
    while let Some(next) = cursor.rest().chars().next() {
        if open_brackets == 0 && (next == ')' || ends.iter().any(|end| cursor.sees(end))) {
            break;
        }
        match next {
            '\'' | '`' => {
                cursor.quoted(next)?;
                continue;
            }
            '(' | '[' => open_brackets += 1,
            ')' | ']' if open_brackets > 0 => open_brackets -= 1,
            _ => {}
        }
        if cursor.word().is_empty() {
            cursor.take(next.len_utf8());
        }
    }
    if open_brackets > 0 { cursor.expected("a closing bracket") } else { Ok(()) }
}

/// The lines of `TableSchema.toString()`, which does not quote names.
fn tree(cursor: &mut Cursor) -> Parsed<Vec<Field>> {
    let (mut columns, mut names) = (Vec::new(), Names::default());
    while cursor.eat(BRANCH) {
        let at = cursor.offset_verbatim();
        let entry = cursor.verbatim().split(BRANCH).next().unwrap_or_default();
        let indent = entry.len() - entry.trim_start_matches(is_blank).len();
        let line = entry[indent..].split(['\n', '\r']).next().unwrap_or_default();
        let is_key = line.starts_with("CONSTRAINT ") && line.contains(" PRIMARY KEY (");
        if is_key || line.starts_with("WATERMARK FOR ") {
            cursor.take(entry.len());
            continue;
        }
        cursor.take(indent);
        let Some(colon) = line.find(": ").or_else(|| line.find(':')) else {
            return cursor.expected("a column, as in `name: STRING`");
        };
        let name = cursor.take(colon).trim_end_matches(is_blank);
        let name = names.claim(at + indent, name.to_owned())?;
        cursor.expect(":")?;
        columns.push(Field::new(name, sql::part(cursor)?));
        skip_column_options(cursor, BRANCH)?;
    }
    Ok(columns)
}
