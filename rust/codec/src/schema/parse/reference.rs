//! `@Name`, with which a type in a contract file uses another.

use super::cursor::Cursor;
use super::error::{Parsed, refuse};
use crate::schema::Schema;

const NOT_NULL: &str = " NOT NULL";

/// The use of a named type. In a schema it is an unsupported type with this text, until the
/// contract puts the real type in its place.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    /// The name, without its `@`.
    pub name: &'a str,
    /// Whether `NOT NULL` follows it, as it may inside a SQL type.
    pub is_not_null: bool,
}

impl<'a> Reference<'a> {
    /// The reference that `schema` stands for, if it stands for one.
    pub fn of(schema: &'a Schema) -> Option<Self> {
        let Schema::Unsupported(text) = schema else { return None };
        let name = text.strip_prefix('@')?;
        let shorter = name.strip_suffix(NOT_NULL);
        Some(Self { name: shorter.unwrap_or(name), is_not_null: shorter.is_some() })
    }

    pub(super) fn is_next(cursor: &mut Cursor) -> bool {
        cursor.takes_references && cursor.sees("@")
    }

    pub(super) fn read(cursor: &mut Cursor<'a>) -> Parsed<Self> {
        let at = cursor.offset();
        cursor.take(1);
        if cursor.offset() > at + 1 || cursor.peek_word().is_empty() {
            return refuse(at, "expected the name of a type straight after `@`");
        }
        Ok(Self { name: cursor.word(), is_not_null: false })
    }

    pub(super) fn placeholder(self) -> Schema {
        let not_null = if self.is_not_null { NOT_NULL } else { "" };
        Schema::Unsupported(format!("@{}{not_null}", self.name))
    }
}
