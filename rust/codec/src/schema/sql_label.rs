//! Reads the one spelling of a SQL type that messages and savepoints hold.
//!
//! `print.rs` and Java's `TableTypes.sqlOf` write it. Every function has to read it, so it is apart
//! from `parse`, which takes all that people paste.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::sql::{
    LEGACY_HAS_NO_BYTES, MAX_DECIMAL_DIGITS, MAX_TIME_DIGITS, UNBOUNDED, ZONED_HAS_NO_BYTES,
};
use super::{Field, MAX_DEPTH, MAX_TEXT_BYTES, Schema, SqlKind, SqlType};
use crate::report::path::{Name, abridged};
use crate::report::terminal::Printable;

type Read<T> = Result<T, String>;

impl SqlType {
    /// The error says what is wrong, and in front of which text.
    #[doc(hidden)]
    pub fn from_label(text: &str) -> Result<Schema, String> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(format!("the type text has {} bytes; the limit is 1 MiB", text.len()));
        }
        let mut label = Label { rest: text };
        label.schema(0).and_then(|schema| label.end().map(|()| schema)).map_err(|problem| {
            format!("{problem}, before \"{}\"", Printable(&abridged(label.rest, 48)))
        })
    }
}

struct Label<'a> {
    rest: &'a str,
}

impl<'a> Label<'a> {
    fn schema(&mut self, depth: usize) -> Read<Schema> {
        if depth > MAX_DEPTH {
            return Err(format!("types nest more than {MAX_DEPTH} deep"));
        }
        let kind = self.kind(depth)?;
        let _ = self.eat(" *ROWTIME*") || self.eat(" *PROCTIME*");
        Ok(kind.into_schema(!self.eat(" NOT NULL")))
    }

    fn kind(&mut self, depth: usize) -> Read<SqlKind> {
        use SqlKind::*;
        let part = |label: &mut Self| label.schema(depth + 1).map(Box::new);
        let length = |label: &mut Self| label.number("length", 0..=UNBOUNDED);
        let digits = |label: &mut Self| label.number("precision", 0..=MAX_TIME_DIGITS);
        Ok(match self.word().to_ascii_uppercase().as_str() {
            "BOOLEAN" => Boolean,
            "TINYINT" => TinyInt,
            "SMALLINT" => SmallInt,
            "INT" => Int,
            "BIGINT" => BigInt,
            "FLOAT" => Float,
            "DOUBLE" => Double,
            "STRING" => SqlKind::STRING,
            "BYTES" => SqlKind::BYTES,
            "DATE" => Date,
            "CHAR" => Char(self.between("(", ")", length)?),
            "VARCHAR" => VarChar(self.between("(", ")", length)?),
            "BINARY" => Binary(self.between("(", ")", length)?),
            "VARBINARY" => VarBinary(self.between("(", ")", length)?),
            "TIME" => Time(self.between("(", ")", digits)?),
            "TIMESTAMP_LTZ" => TimestampLtz(self.between("(", ")", digits)?),
            "TIMESTAMP" => match self.between("(", ")", digits)? {
                _ if self.rest.starts_with(" WITH TIME ZONE") => Err(ZONED_HAS_NO_BYTES)?,
                precision => Timestamp(precision),
            },
            "DECIMAL" => self.between("(", ")", Self::decimal)?,
            "INTERVAL" => self.interval()?,
            "ARRAY" => Array(self.between("<", ">", part)?),
            "MULTISET" => Multiset(self.between("<", ">", part)?),
            "MAP" => Map(self.between("<", ", ", part)?, self.between("", ">", part)?),
            "ROW" => Row(self.between("<", ">", |label| label.fields(depth + 1))?),
            "RAW" => Raw(self.between("(", ", '...')", |label| label.quoted("'"))?),
            "LEGACY" => Err(LEGACY_HAS_NO_BYTES)?,
            other => Err(format!("unknown type `{}`", abridged(other, 48)))?,
        })
    }

    fn decimal(&mut self) -> Read<SqlKind> {
        let precision = self.number("precision", 1..=MAX_DECIMAL_DIGITS)?;
        self.expect(", ")?;
        Ok(SqlKind::Decimal { precision, scale: self.number("scale", 0..=precision)? })
    }

    fn interval(&mut self) -> Read<SqlKind> {
        let kind = self.interval_unit()?;
        if self.eat(" TO") && self.interval_unit()? != kind {
            return Err("an interval counts either years and months, or days to seconds".into());
        }
        Ok(kind)
    }

    fn interval_unit(&mut self) -> Read<SqlKind> {
        self.expect(" ")?;
        let kind = match self.word() {
            "YEAR" | "MONTH" => SqlKind::IntervalYearMonth,
            "DAY" | "HOUR" | "MINUTE" | "SECOND" => SqlKind::IntervalDayTime,
            _ => return Err("expected the unit of an interval".into()),
        };
        // An interval's bytes do not depend on its precision.
        if self.eat("(") {
            self.word();
            self.expect(")")?;
        }
        Ok(kind)
    }

    fn fields(&mut self, depth: usize) -> Read<Vec<Field>> {
        let (mut fields, mut names) = (Vec::new(), HashSet::new());
        while !self.rest.starts_with('>') {
            if !fields.is_empty() {
                self.expect(", ")?;
            }
            let name = self.quoted("`")?;
            if !names.insert(name.clone()) {
                return Err(format!("the name {} is used twice", Name(&abridged(&name, 48))));
            }
            self.expect(" ")?;
            fields.push(Field::new(name, self.schema(depth)?));
        }
        Ok(fields)
    }

    /// Text in which `quote` is doubled, and whose escapes are those of [`Printable`].
    fn quoted(&mut self, quote: &str) -> Read<String> {
        self.expect(quote)?;
        let mut text = String::new();
        loop {
            if self.eat(quote) {
                if !self.eat(quote) {
                    return Ok(text);
                }
                text += quote;
            } else if self.eat(r"\\") {
                text.push('\\');
            } else if self.eat(r"\u{") {
                let code = u32::from_str_radix(self.word(), 16).ok();
                text.push(code.and_then(char::from_u32).ok_or("expected a code point")?);
                self.expect("}")?;
            } else {
                let mut chars = self.rest.chars();
                text.push(chars.next().ok_or_else(|| format!("a {quote} is never closed"))?);
                self.rest = chars.as_str();
            }
        }
    }

    fn number<T>(&mut self, what: &str, range: RangeInclusive<T>) -> Read<T>
    where
        T: FromStr + PartialOrd + std::fmt::Display,
    {
        let number = self.word().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a {what} from {} to {}", range.start(), range.end()))
    }

    fn between<T>(
        &mut self,
        open: &str,
        close: &str,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        self.expect(open)?;
        let content = read(self)?;
        self.expect(close).map(|()| content)
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Read<()> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}`")) }
    }

    fn end(&self) -> Read<()> {
        if self.rest.is_empty() { Ok(()) } else { Err("expected the end of the text".into()) }
    }
}
