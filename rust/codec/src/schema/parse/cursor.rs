//! A place in the text, and the words and symbols that all spellings share.

use winnow::ascii::hex_uint;
use winnow::combinator::{alt, delimited, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::none_of;

use super::error::{Mistake, Parsed, refuse};
use crate::report::path::is_plain;
use crate::schema::MAX_DEPTH;

/// Which marks begin a line comment. They differ, since an unquoted name may begin with `#`.
#[derive(Clone, Copy)]
pub(super) enum Comments {
    Any,
    Java,
    Sql,
    Source,
}

impl Comments {
    fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Any => &["//", "--", "#"],
            Self::Java => &["//"],
            Self::Sql => &["//", "--"],
            Self::Source => &["//", "#"],
        }
    }
}

/// Copy it to look ahead. Unless they say otherwise, methods first skip blanks and comments.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text_length: usize,
    rest: &'a str,
    comments: Comments,
    /// How many types enclose this place.
    depth: usize,
    /// The greatest depth inside the type being read.
    deepest: usize,
    /// Whether `@Name` may stand for a type.
    pub takes_references: bool,
}

/// White space, and the invisible characters that come with pasted text.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// The letters and digits that `text` begins with.
pub(super) fn first_word(text: &str) -> &str {
    &text[..text.find(|c| !is_plain(c)).unwrap_or(text.len())]
}

pub(super) fn too_deep(at: usize) -> Mistake {
    Mistake::new(at, format!("types nest more than {MAX_DEPTH} deep"))
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text_length: text.len(),
            rest: text,
            comments: Comments::Any,
            depth: 0,
            deepest: 0,
            takes_references: false,
        }
    }

    /// Reads all that is left with `parser`.
    pub fn whole<T>(
        mut self,
        comments: Comments,
        parser: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.skip_blanks();
        self.comments = comments;
        let parsed = parser(&mut self)?;
        self.comments = Comments::Any;
        let _ = self.eat(";") || self.eat(",");
        if self.is_at_end() { Ok(parsed) } else { self.expected("the end of the text") }
    }

    pub fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            let starts_with = |mark: &&str| self.rest.starts_with(mark);
            self.rest = if let Some(comment) = self.rest.strip_prefix("/*") {
                comment.split_once("*/").map_or("", |(_, after)| after)
            } else if self.comments.marks().iter().any(starts_with) {
                self.rest.split_once(['\n', '\r']).map_or("", |(_, after)| after)
            } else if ["\\\n", "\\\r"].iter().any(starts_with) {
                // Python's way to continue a line.
                &self.rest[1..]
            } else {
                return;
            };
        }
    }

    /// The text that is left, with nothing skipped.
    pub fn verbatim(&self) -> &'a str {
        self.rest
    }

    /// The byte offset, with nothing skipped.
    pub fn offset_verbatim(&self) -> usize {
        self.text_length - self.rest.len()
    }

    /// Takes `length` bytes, with nothing skipped.
    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    pub fn rest(&mut self) -> &'a str {
        self.skip_blanks();
        self.rest
    }

    pub fn offset(&mut self) -> usize {
        self.skip_blanks();
        self.offset_verbatim()
    }

    pub fn is_at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    pub fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        refuse(self.offset(), format!("expected {what}"))
    }

    pub fn sees(&mut self, token: &str) -> bool {
        let rest = self.rest();
        if token.starts_with(is_plain) {
            let head = rest.split_at_checked(token.len());
            return head.is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(token) && !after.starts_with(is_plain)
            });
        }
        rest.starts_with(token)
    }

    /// Takes `token` if it is next: a symbol, or a whole word in any letter case.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if is_next {
            self.take(token.len());
        }
        is_next
    }

    /// Takes all of `tokens`, or none.
    pub fn eat_all(&mut self, tokens: &[&str]) -> bool {
        self.skip_blanks();
        let mut ahead = *self;
        let are_next = tokens.iter().all(|token| ahead.eat(token));
        if are_next {
            *self = ahead;
        }
        are_next
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub fn expect_all(&mut self, tokens: &[&str]) -> Parsed<()> {
        tokens.iter().try_for_each(|token| self.expect(token))
    }

    /// Takes the next word, which is empty if something else is next.
    pub fn word(&mut self) -> &'a str {
        let length = self.peek_word().len();
        self.take(length)
    }

    pub fn peek_word(&mut self) -> &'a str {
        first_word(self.rest())
    }

    /// A name such as `pkg.Outer$Inner`, `[Ljava.lang.String;` or `java.lang.Object[]`.
    pub fn class_name(&mut self) -> Parsed<&'a str> {
        let rest = self.rest();
        let ends = |c: char| is_blank(c) || c.is_control() || "<>(),'\"`\\/*#:=-".contains(c);
        match rest.find(ends).unwrap_or(rest.len()) {
            0 => self.expected("a Java class name"),
            length => Ok(self.take(length)),
        }
    }

    /// Text between two `quote`s, in which a quote is doubled and the escapes are those that a
    /// schema prints with.
    pub fn quoted(&mut self, quote: char) -> Parsed<String> {
        let at = self.offset();
        if !self.rest.starts_with(quote) {
            return self.expected(&format!("text in {quote}quotes{quote}"));
        }
        let code_point = delimited(r"\u{", hex_uint::<_, u32, _>.verify_map(char::from_u32), '}');
        let character =
            alt(((quote, quote).value(quote), r"\\".value('\\'), code_point, none_of(quote)));
        let text: Result<String, EmptyError> =
            delimited(quote, repeat(0.., character), quote).parse_next(&mut self.rest);
        text.or_else(|_| refuse(at, format!("this {quote} is never closed")))
    }

    /// Reads items with commas between them, and perhaps one after them, and then `close`.
    pub fn list(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(",") && !self.sees(close) {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok(())
    }

    /// Reads a type that is part of another.
    pub fn nested<T>(&mut self, parser: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep(self.offset()));
        }
        let deepest_sibling = self.deepest;
        self.depth += 1;
        self.deepest = self.depth;
        let parsed = parser(self);
        self.depth -= 1;
        self.deepest = self.deepest.max(deepest_sibling);
        parsed
    }

    /// Notes that the type just read has become part of another, as `INT` does in `INT ARRAY`.
    pub fn enclose(&mut self, at: usize) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest > MAX_DEPTH { Err(too_deep(at)) } else { Ok(()) }
    }
}
