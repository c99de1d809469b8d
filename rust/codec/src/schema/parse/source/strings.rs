//! The string literals of Java and Python.

use winnow::combinator::{alt, delimited, dispatch, empty, fail, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, take_while};

use crate::schema::parse::cursor::Cursor;
use crate::schema::parse::error::{Parsed, refuse};

type Lexed<T> = Result<T, EmptyError>;

/// Reads the literal that begins with `quote`.
pub(super) fn literal(cursor: &mut Cursor, quote: char) -> Parsed<String> {
    let at = cursor.offset();
    let character = alt((preceded('\\', escape), none_of([quote, '\\', '\n', '\r'])));
    let mut literal = delimited(quote, repeat(0.., character), quote).with_taken();
    match literal.parse_next(&mut cursor.rest()) {
        Ok((text, taken)) => {
            cursor.take(taken.len());
            Ok(text)
        }
        Err(EmptyError) => refuse(at, "this string is never closed, or has an unknown escape"),
    }
}

fn escape(input: &mut &str) -> Lexed<char> {
    let octal = take_while(1..=3, '0'..='7').verify_map(|n| u32::from_str_radix(n, 8).ok());
    let lettered = dispatch! { any;
        c @ ('\\' | '\'' | '"') => empty.value(c),
        'n' => empty.value('\n'),
        'r' => empty.value('\r'),
        't' => empty.value('\t'),
        'b' => empty.value('\u{8}'),
        'f' => empty.value('\u{c}'),
        'x' => hex(2).verify_map(char::from_u32),
        'U' => hex(8).verify_map(char::from_u32),
        'u' => alt((hex(4).verify_map(char::from_u32), surrogate_pair)),
        _ => fail,
    };
    alt((octal.verify_map(char::from_u32), lettered)).parse_next(input)
}

fn surrogate_pair(input: &mut &str) -> Lexed<char> {
    (hex(4), preceded(r"\u", hex(4)))
        .verify_map(|(high, low)| char::decode_utf16([high as u16, low as u16]).next()?.ok())
        .parse_next(input)
}

fn hex<'a>(digits: usize) -> impl Parser<&'a str, u32, EmptyError> {
    take_while(digits, |c: char| c.is_ascii_hexdigit())
        .verify_map(|digits| u32::from_str_radix(digits, 16).ok())
}
