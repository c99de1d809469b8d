//! The rules for the fields of a Row or Tuple, however they are spelt.

use std::collections::HashSet;

use super::cursor::Cursor;
use super::error::{Parsed, abridged, refuse};
use crate::report::path::Name;
use crate::schema::{MAX_TUPLE_ARITY, Schema};

/// The names that one type has used so far.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    /// Gives `name` back, unless it is taken.
    pub fn claim(&mut self, at: usize, name: String) -> Parsed<String> {
        if self.0.insert(name.clone()) {
            return Ok(name);
        }
        refuse(at, format!("the name {} is used twice", Name(&abridged(&name))))
    }

    /// Reads and claims a name that is one word, or any text in backticks.
    pub fn identifier(&mut self, cursor: &mut Cursor) -> Parsed<String> {
        let at = cursor.offset();
        let name = match cursor.word() {
            "" if cursor.sees("`") => cursor.quoted('`')?,
            "" => return cursor.expected("a name: one word, or any text in backticks"),
            word => word.to_owned(),
        };
        self.claim(at, name)
    }
}

pub(super) fn tuple(at: usize, fields: Vec<Schema>) -> Parsed<Schema> {
    if fields.len() > MAX_TUPLE_ARITY {
        return refuse(at, format!("a Tuple has at most {MAX_TUPLE_ARITY} fields"));
    }
    Ok(Schema::Tuple(fields))
}
