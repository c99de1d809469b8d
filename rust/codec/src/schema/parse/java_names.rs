//! Field names as `toString()` prints them: without quotes, whatever is in them.
//!
//! A name runs up to its colon. So that a forgotten colon cannot turn two fields into one, text
//! that looks like more than a name is refused; backticks make it a name.

use super::cursor::{Cursor, first_word, is_blank};
use super::error::{Parsed, refuse};
use super::java_words;
use crate::report::path::is_plain;

/// Reads a field's name and its colon.
pub(super) fn name_and_colon(cursor: &mut Cursor) -> Parsed<String> {
    if cursor.sees("`") {
        let name = cursor.quoted('`')?;
        cursor.expect(":")?;
        return Ok(name);
    }
    if let Some((name, after)) = cursor.rest().split_once(':') {
        let trimmed = name.trim_end_matches(is_blank);
        if is_one_name(trimmed, after) {
            cursor.take(name.len() + 1);
            return Ok(trimmed.to_owned());
        }
    }
    if cursor.word().is_empty() {
        return cursor.expected("a field, as in `name: String`; put an odd name in backticks");
    }
    // The caret stays on the name's line.
    let spaces = cursor.verbatim().bytes().take_while(|&byte| byte == b' ').count();
    refuse(
        cursor.offset_verbatim() + spaces,
        "expected `:` after the field's name; put an odd name in backticks",
    )
}

fn is_one_name(name: &str, after_colon: &str) -> bool {
    !name.contains(['\n', '\r']) && !hides_a_field(name, after_colon) && !hides_a_type(name)
}

/// Whether a comma in `name` looks like the end of a field, as in `a Long, b` but not `x,y`.
fn hides_a_field(name: &str, after_colon: &str) -> bool {
    let Some((before, after)) = name.rsplit_once(',') else { return false };
    before.is_empty()
        || before.contains(is_blank)
        || before.ends_with([')', '>', ']'])
        || before.rsplit(|c| !is_plain(c)).next().is_some_and(java_words::is_exact)
        || after.starts_with(is_blank)
        // Flink prints a space here. Who leaves it out also writes `a,b` for two fields.
        || !after_colon.starts_with(is_blank)
}

/// Whether a type follows the first word, as in `a Row(b`. One may end it, as in `Order Date`.
fn hides_a_type(name: &str) -> bool {
    let Some((_, others)) = name.split_once(is_blank) else { return false };
    let mut pieces = others.split(is_blank).peekable();
    while let Some(piece) = pieces.next() {
        let word = first_word(piece);
        if java_words::is_exact(word) && (word != piece || pieces.peek().is_some()) {
            return true;
        }
    }
    false
}
