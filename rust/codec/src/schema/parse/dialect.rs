//! Tells Java's spelling from SQL's. They share words, such as `String`, but not bytes.

use super::cursor::{Comments, Cursor};
use super::error::{Mistake, Parsed, abridged, refuse};
use super::fields::Names;
use super::{java, java_words, sql};
use crate::schema::{Primitive, Schema};

pub(super) fn java_or_sql(cursor: Cursor) -> Parsed<Schema> {
    let as_java = cursor.whole(Comments::Java, java::outermost);
    let as_sql = cursor.whole(Comments::Sql, sql::with_optional_suffix);
    match (as_java, as_sql) {
        (Ok(java), Ok(sql)) => by_letter_case(cursor, java, sql),
        (Err(in_java), Ok(_)) if is_java_row_without_colons(cursor) => Err(in_java),
        (Ok(schema), Err(_)) | (Err(_), Ok(schema)) => Ok(schema),
        (Err(in_java), Err(in_sql)) => Err(likelier(cursor, in_java, in_sql)),
    }
}

fn by_letter_case(mut cursor: Cursor, java: Schema, sql: Schema) -> Parsed<Schema> {
    let has_same_bytes = matches!(java, Schema::Primitive(p) if p != Primitive::Character);
    let is_lowercase_sql =
        || words(cursor).all(is_lowercase) && words(cursor).any(java_words::is_borrowed);
    if words_outside_rows(cursor).all(java_words::is_exact) {
        Ok(java)
    } else if words(cursor).all(is_uppercase) || holds_sql(&java) {
        Ok(sql)
    } else if has_same_bytes {
        Ok(java)
    } else if is_lowercase_sql() {
        Ok(sql)
    } else {
        let [java, sql] = [java, sql].map(|schema| abridged(&schema.to_string()));
        let problem = "this is both a Java type and a SQL type, and their bytes differ";
        refuse(cursor.offset(), format!("{problem}; write `{java}` for Java or `{sql}` for SQL"))
    }
}

fn holds_sql(schema: &Schema) -> bool {
    schema.is_table() || schema.parts().into_iter().any(holds_sql)
}

/// `Row(name String)` is valid SQL, but far likelier a slip for `Row(name: String)`.
fn is_java_row_without_colons(mut cursor: Cursor) -> bool {
    cursor.word() == "Row"
        && cursor.eat("(")
        && words(cursor).nth(1).is_some_and(java_words::is_exact)
}

/// Whether a name and a SQL type are next.
fn is_column(mut cursor: Cursor) -> bool {
    Names::default().identifier(&mut cursor).is_ok() && sql::is_next(&mut cursor)
}

/// Of the two dialects' complaints, the one about the dialect that was probably meant.
fn likelier(mut cursor: Cursor, in_java: Mistake, in_sql: Mistake) -> Mistake {
    let (start, word) = (cursor.offset(), cursor.peek_word());
    let is_java_word = java_words::meaning(word).is_some();
    let is_sql_word = sql::is_next(&mut cursor);
    let is_refused_whole = in_sql.at == start;
    match (is_java_word, is_sql_word) {
        _ if is_java_row_without_colons(cursor) => in_java,
        (false, false) if is_column(cursor) => {
            Mistake::new(start, "put a list of columns in parentheses: `(id INT, ...)`")
        }
        (true, false) => in_java,
        (false, true) => in_sql,
        (true, true) if is_refused_whole => in_sql,
        _ if is_uppercase(word) => in_sql.or_further(in_java),
        _ => in_java.or_further(in_sql),
    }
}

/// The words outside comments, but for the names of a contract's types.
fn words(mut cursor: Cursor<'_>) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || skip_to_word(&mut cursor).map(|()| cursor.word()))
}

/// The same, but for those of each `ROW<...>`, which is SQL in either dialect.
fn words_outside_rows(mut cursor: Cursor<'_>) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        skip_to_word(&mut cursor)?;
        while sql::is_row_next(cursor) {
            sql::outermost(&mut cursor).ok()?;
            skip_to_word(&mut cursor)?;
        }
        Some(cursor.word())
    })
}

fn skip_to_word(cursor: &mut Cursor) -> Option<()> {
    while cursor.peek_word().is_empty() {
        let symbol = cursor.rest().chars().next()?;
        cursor.take(symbol.len_utf8());
        if symbol == '@' {
            cursor.word();
        }
    }
    Some(())
}

fn is_uppercase(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}

fn is_lowercase(word: &str) -> bool {
    !word.contains(char::is_uppercase)
}
