//! Types as Java and Python source code declares them, such as `Types.ROW_NAMED(...)`.
//!
//! The text is first read as an expression, in a syntax that covers both languages, and the
//! expression is then evaluated.

mod arguments;
mod data_types;
mod strings;
mod syntax;
mod types;

use super::cursor::{Cursor, too_deep};
use super::error::{Mistake, PASTE_SCHEMA, PASTE_TYPE, Parsed};
use crate::schema::{MAX_DEPTH, Schema};
use syntax::Expression;

/// Where the expression begins, if the text is source code. An assignment may come before it.
pub(super) fn find(cursor: Cursor) -> Option<Cursor> {
    let value = after_assignment(cursor).unwrap_or(cursor);
    is_expression(value).then_some(value)
}

/// The place after `TypeInformation<Row> type =`, `output_type=` or `return`.
fn after_assignment(mut cursor: Cursor) -> Option<Cursor> {
    while !cursor.eat("=") && !cursor.eat("return") {
        let symbols = ["<", ">", "?", ",", ".", ":", "[", "]"];
        if cursor.word().is_empty() && !symbols.iter().any(|symbol| cursor.eat(symbol)) {
            return None;
        }
    }
    Some(cursor)
}

fn is_expression(mut cursor: Cursor) -> bool {
    let begins = |tokens: &[&str]| { cursor }.eat_all(tokens);
    let is_unqualified = begins(&["new"])
        || begins(&["ROW", "(", "FIELD", "("])
        || begins(&["ROW", "(", "[", "FIELD", "("])
        || begins(&["ROW_NAMED", "("]);
    let is_word = !cursor.word().is_empty();
    let is_python_constructor = [&["(", "Types", "."][..], &["(", "[", "Types", "."]]
        .iter()
        .any(|tokens| { cursor }.eat_all(tokens));
    is_unqualified || is_word && (cursor.sees(".") || is_python_constructor)
}

pub(super) fn schema(cursor: &mut Cursor) -> Parsed<Schema> {
    let expression = syntax::expression(cursor, 0)?;
    if data_types::is_data_type(&expression) {
        data_types::outermost(&expression, Depth(0))
    } else {
        types::schema(&expression, Depth(0))
    }
}

/// How many types enclose the one being evaluated.
#[derive(Clone, Copy)]
struct Depth(usize);

impl Depth {
    fn of_part(self, part: &Expression) -> Parsed<Self> {
        if self.0 < MAX_DEPTH { Ok(Self(self.0 + 1)) } else { Err(too_deep(part.at)) }
    }
}

/// The expression stands for a type that only the running program knows.
fn not_spelt_out(at: usize, what: &str) -> Mistake {
    let advice = format!("{PASTE_TYPE}, or for a table {PASTE_SCHEMA}");
    Mistake::new(at, format!("{what} does not show all that the bytes depend on; {advice}"))
}
