//! Matches a call's arguments to its parameters, and reads the ones that are not types.

use super::not_spelt_out;
use super::syntax::{Expression, Member, Value};
use crate::schema::parse::error::{Mistake, Parsed, abridged, refuse};
use crate::schema::parse::sql_words::Number;

/// The arguments of one call. Take them in the order of the parameters, and then [`Self::end`].
pub(super) struct Arguments<'e, 'a> {
    call: &'e Member<'a>,
    positional: &'e [Expression<'a>],
    by_keyword: Vec<&'e Expression<'a>>,
}

impl<'e, 'a> Arguments<'e, 'a> {
    pub fn of(call: &'e Member<'a>) -> Self {
        let all = call.arguments.as_deref().unwrap_or_default();
        let count = all.iter().take_while(|argument| argument.keyword.is_empty()).count();
        Self { call, positional: &all[..count], by_keyword: all[count..].iter().collect() }
    }

    /// The next argument, or else the one with one of these names, which are PyFlink's.
    pub fn optional(&mut self, names: &[&str]) -> Option<&'e Expression<'a>> {
        self.positional.split_off_first().or_else(|| {
            let is_named = |argument: &&Expression| names.contains(&argument.keyword);
            self.by_keyword.iter().position(is_named).map(|index| self.by_keyword.remove(index))
        })
    }

    pub fn required(&mut self, names: &[&str]) -> Parsed<&'e Expression<'a>> {
        self.optional(names).ok_or_else(|| {
            let problem = format!("`{}` lacks its argument `{}`", self.call.name, names[0]);
            Mistake::new(self.call.at, problem)
        })
    }

    /// One argument that is a list, or else all that are left, as Java's varargs.
    pub fn many(&mut self, name: &str) -> Parsed<&'e [Expression<'a>]> {
        if self.positional.first().is_some_and(|first| first.elements().is_none()) {
            return Ok(std::mem::take(&mut self.positional));
        }
        self.optional(&[name]).map_or(Ok(&[]), Expression::list)
    }

    /// Refuses any argument that was not taken.
    pub fn end(self) -> Parsed<()> {
        match self.positional.iter().chain(self.by_keyword).next() {
            Some(extra) => refuse(extra.at, format!("`{}` takes no such argument", self.call.name)),
            None => Ok(()),
        }
    }
}

impl<'a> Expression<'a> {
    pub fn list(&self) -> Parsed<&[Self]> {
        self.elements().ok_or_else(|| self.is_not("a list"))
    }

    pub fn text(&self) -> Parsed<String> {
        match &self.value {
            Value::Text(text) => Ok(text.clone()),
            _ => Err(self.is_not("a name in quotes")),
        }
    }

    pub fn number(&self) -> Number<'a> {
        Number { at: self.at, digits: self.word().unwrap_or_default() }
    }

    pub fn boolean(&self) -> Parsed<bool> {
        let parsed = self.word().and_then(|word| word.to_ascii_lowercase().parse().ok());
        parsed.ok_or_else(|| Mistake::new(self.at, "expected `True` or `False`"))
    }

    /// The `pkg.Name` of `pkg.Name.class`.
    pub fn class(&self) -> Parsed<String> {
        match &self.value {
            Value::Path(members) => match members.as_slice() {
                [name @ .., last] if last.name == "class" && !name.is_empty() => {
                    Ok(name.iter().map(|member| member.name).collect::<Vec<_>>().join("."))
                }
                _ => Err(self.is_not("a class")),
            },
            _ => Err(self.is_not("a class")),
        }
    }

    fn word(&self) -> Option<&'a str> {
        match &self.value {
            Value::Path(members) if members.len() == 1 => Some(members[0].name),
            _ => None,
        }
    }

    /// The mistake of standing where `expected` should, which a variable or a call may well be.
    pub fn is_not(&self, expected: &str) -> Mistake {
        match self.call() {
            Some(call) if call.owner != "Types" && call.owner != "DataTypes" => {
                let dot = if call.owner.is_empty() { "" } else { "." };
                let name = abridged(&format!("{}{dot}{}", call.owner, call.member.name));
                not_spelt_out(self.at, &format!("`{name}`"))
            }
            _ => Mistake::new(self.at, format!("expected {expected}")),
        }
    }
}
