//! Parses a schema from the ways in which Flink prints types and people write them.
//!
//! Each spelling has its own recursive-descent parser. None reads a stretch of text more than a
//! fixed number of times, so time is linear.

mod columns;
mod cursor;
mod dialect;
mod error;
mod external;
mod fields;
mod java;
mod java_names;
mod java_words;
mod pyflink_table;
mod reference;
mod scala;
mod sink_error;
mod source;
mod sql;
mod sql_words;

use std::str::FromStr;

use cursor::{Comments, Cursor};
pub use error::ParseSchemaError;
use error::{Parsed, refuse};
pub use reference::Reference;

use super::{MAX_TEXT_BYTES, Schema};

impl FromStr for Schema {
    type Err = ParseSchemaError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A type's names and comments may hold the words of the error.
        parse(text, any_spelling).or_else(|error| match sink_error::is_in(text) {
            true => parse(text, sink_error::one),
            false => Err(error),
        })
    }
}

impl Schema {
    /// Parses the query's columns and the sink's, from Flink's error that they do not match.
    #[doc(hidden)]
    pub fn parse_query_and_sink(text: &str) -> Result<[Self; 2], ParseSchemaError> {
        parse(text, sink_error::both)
    }

    /// Parses a type of a contract file, which may hold [`Reference`]s.
    #[doc(hidden)]
    pub fn parse_with_references(text: &str) -> Result<Self, ParseSchemaError> {
        parse(text, |mut cursor| {
            cursor.takes_references = true;
            any_spelling(cursor)
        })
    }
}

fn parse<T>(text: &str, spelling: fn(Cursor) -> Parsed<T>) -> Result<T, ParseSchemaError> {
    let parsed = match text.len() {
        ..=MAX_TEXT_BYTES => spelling(Cursor::new(text)),
        length => refuse(0, format!("the type text has {length} bytes; the limit is 1 MiB")),
    };
    parsed.map_err(|mistake| ParseSchemaError::new(text, mistake))
}

fn any_spelling(mut cursor: Cursor) -> Parsed<Schema> {
    cursor.skip_blanks();
    if scala::is_next(cursor) {
        cursor.whole(Comments::Java, java::outermost)
    } else if columns::is_next(cursor) {
        cursor.whole(Comments::Sql, columns::table)
    } else if pyflink_table::is_next(cursor) {
        cursor.whole(Comments::Java, pyflink_table::schema)
    } else if let Some(expression) = source::find(cursor) {
        expression.whole(Comments::Source, source::schema)
    } else {
        dialect::java_or_sql(cursor)
    }
}
