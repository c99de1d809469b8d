//! As much of Java's and Python's expressions as declaring a type takes.

use super::strings;
use crate::schema::MAX_DEPTH;
use crate::schema::parse::cursor::{Cursor, too_deep};
use crate::schema::parse::error::Parsed;

/// One level of a type takes up to three brackets, as in `ROW([FIELD(`.
const MAX_BRACKETS: usize = 3 * (MAX_DEPTH + 1);

/// Java's ways to write a list as a call.
const LIST_MAKERS: [(&str, &str); 3] =
    [("Arrays", "asList"), ("List", "of"), ("Collections", "singletonList")];

pub(super) struct Expression<'a> {
    pub at: usize,
    /// The name of a keyword argument, or nothing.
    pub keyword: &'a str,
    pub value: Value<'a>,
}

pub(super) enum Value<'a> {
    Text(String),
    List(Vec<Expression<'a>>),
    /// Words with dots between them, such as `DataTypes.INT().notNull()`. A number is one word.
    Path(Vec<Member<'a>>),
}

pub(super) struct Member<'a> {
    pub at: usize,
    pub name: &'a str,
    /// None if the member is not called.
    pub arguments: Option<Vec<Expression<'a>>>,
}

/// A path, split at its first call, or else at its last word.
pub(super) struct Call<'e, 'a> {
    /// The word before the call, which is usually a class, or nothing.
    pub owner: &'a str,
    pub member: &'e Member<'a>,
    pub chained: &'e [Member<'a>],
}

impl<'a> Expression<'a> {
    pub fn call(&self) -> Option<Call<'_, 'a>> {
        let Value::Path(members) = &self.value else { return None };
        let first_call = members.iter().position(|member| member.arguments.is_some());
        let (before, rest) = members.split_at(first_call.unwrap_or(members.len() - 1));
        let owner = before.last().map_or("", |member| member.name);
        Some(Call { owner, member: &rest[0], chained: &rest[1..] })
    }

    /// The elements, if this is a list, a tuple or an array.
    pub fn elements(&self) -> Option<&[Self]> {
        if let Value::List(elements) = &self.value {
            return Some(elements);
        }
        let Call { owner, member, chained } = self.call()?;
        let makes_list = chained.is_empty() && LIST_MAKERS.contains(&(owner, member.name));
        member.arguments.as_deref().filter(|_| makes_list)
    }
}

/// Reads an expression that stands inside so many `brackets`.
pub(super) fn expression<'a>(cursor: &mut Cursor<'a>, brackets: usize) -> Parsed<Expression<'a>> {
    let keyword = keyword(cursor);
    let at = cursor.offset();
    if brackets > MAX_BRACKETS {
        return Err(too_deep(at));
    }
    let value = if let Some(close) = list_opening(cursor) {
        Value::List(expressions(cursor, close, brackets)?)
    } else if let Some(quote) = ['"', '\''].into_iter().find(|c| cursor.rest().starts_with(*c)) {
        Value::Text(strings::literal(cursor, quote)?)
    } else {
        Value::Path(path(cursor, brackets)?)
    };
    Ok(Expression { at, keyword, value })
}

fn keyword<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let mut ahead = *cursor;
    let word = ahead.word();
    if word.is_empty() || !ahead.eat("=") {
        return "";
    }
    *cursor = ahead;
    word
}

/// Takes `[`, `(`, `{` or `new String[] {`, and gives the bracket that closes it.
fn list_opening(cursor: &mut Cursor) -> Option<&'static str> {
    let mut ahead = *cursor;
    if ahead.eat("new") {
        while !ahead.word().is_empty() && ahead.eat(".") {}
        skip_generics(&mut ahead);
        if ahead.eat_all(&["[", "]"]) {
            *cursor = ahead;
        }
    }
    let pairs = [("[", "]"), ("(", ")"), ("{", "}")];
    pairs.into_iter().find(|(open, _)| cursor.eat(open)).map(|(_, close)| close)
}

fn expressions<'a>(
    cursor: &mut Cursor<'a>,
    close: &str,
    brackets: usize,
) -> Parsed<Vec<Expression<'a>>> {
    let mut all = Vec::new();
    cursor.list(close, |cursor| expression(cursor, brackets + 1).map(|one| all.push(one)))?;
    Ok(all)
}

fn path<'a>(cursor: &mut Cursor<'a>, brackets: usize) -> Parsed<Vec<Member<'a>>> {
    cursor.eat("new");
    let mut members = Vec::with_capacity(2);
    while members.is_empty() || cursor.eat(".") {
        let (at, name) = member_name(cursor)?;
        let mut arguments = None;
        if cursor.eat("(") {
            arguments = Some(expressions(cursor, ")", brackets)?);
            // The body of `new TypeHint<T>() {}`.
            cursor.eat_all(&["{", "}"]);
        }
        members.push(Member { at, name, arguments });
    }
    Ok(members)
}

fn member_name<'a>(cursor: &mut Cursor<'a>) -> Parsed<(usize, &'a str)> {
    skip_generics(cursor);
    let (at, name) = (cursor.offset(), cursor.word());
    if name.is_empty() {
        return cursor.expected("a name, a string or a list");
    }
    skip_generics(cursor);
    // The brackets of `byte[].class`.
    while cursor.eat_all(&["[", "]"]) {}
    Ok((at, name))
}

fn skip_generics(cursor: &mut Cursor) {
    let mut open = usize::from(cursor.eat("<"));
    while open > 0 {
        if cursor.eat("<") {
            open += 1;
        } else if cursor.eat(">") {
            open -= 1;
        } else if cursor.word().is_empty()
            && ![",", ".", "?", "[", "]"].iter().any(|s| cursor.eat(s))
        {
            return;
        }
    }
}
