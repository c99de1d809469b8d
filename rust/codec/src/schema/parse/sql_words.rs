//! The names of SQL's types, with the numbers that each takes. `DataTypes` uses the same names.

use std::ops::RangeInclusive;

use super::error::{Mistake, PASTE_SCHEMA, Parsed, refuse};
use super::java_words::{self, find};
use crate::schema::sql::{
    LEGACY_HAS_NO_BYTES, MAX_DECIMAL_DIGITS, MAX_TIME_DIGITS, UNBOUNDED, ZONED_HAS_NO_BYTES,
};
use crate::schema::{Schema, SqlKind};

/// What a word stands for, which also says what follows it.
pub(super) enum Meaning {
    Leaf(Leaf),
    Collection(fn(Box<Schema>) -> SqlKind),
    Map,
    Row,
    Structured,
    Interval,
    Raw,
    /// A type that is plain bytes inside a row; holds its class.
    Opaque(&'static str),
    /// A type that cannot be read; holds the reason.
    Refused(&'static str),
}

/// A type with no parts.
pub(super) enum Leaf {
    Plain(SqlKind),
    Length(fn(u32) -> SqlKind),
    /// Holds the default number of fractional digits.
    Precision(fn(u8) -> SqlKind, u8),
    Decimal,
}

const fn plain(kind: SqlKind) -> Meaning {
    Meaning::Leaf(Leaf::Plain(kind))
}

static WORDS: &[(&str, Meaning)] = &[
    ("STRING", plain(SqlKind::VarChar(UNBOUNDED))),
    ("INT", plain(SqlKind::Int)),
    ("INTEGER", plain(SqlKind::Int)),
    ("BIGINT", plain(SqlKind::BigInt)),
    ("SMALLINT", plain(SqlKind::SmallInt)),
    ("TINYINT", plain(SqlKind::TinyInt)),
    ("DOUBLE", plain(SqlKind::Double)),
    ("FLOAT", plain(SqlKind::Float)),
    ("BOOLEAN", plain(SqlKind::Boolean)),
    ("BYTES", plain(SqlKind::VarBinary(UNBOUNDED))),
    ("DATE", plain(SqlKind::Date)),
    ("CHAR", Meaning::Leaf(Leaf::Length(SqlKind::Char))),
    ("VARCHAR", Meaning::Leaf(Leaf::Length(SqlKind::VarChar))),
    ("BINARY", Meaning::Leaf(Leaf::Length(SqlKind::Binary))),
    ("VARBINARY", Meaning::Leaf(Leaf::Length(SqlKind::VarBinary))),
    ("DECIMAL", Meaning::Leaf(Leaf::Decimal)),
    ("DEC", Meaning::Leaf(Leaf::Decimal)),
    ("NUMERIC", Meaning::Leaf(Leaf::Decimal)),
    ("TIME", Meaning::Leaf(Leaf::Precision(SqlKind::Time, 0))),
    ("TIMESTAMP", Meaning::Leaf(Leaf::Precision(SqlKind::Timestamp, 6))),
    ("TIMESTAMP_LTZ", Meaning::Leaf(Leaf::Precision(SqlKind::TimestampLtz, 6))),
    ("TIMESTAMP_WITH_LOCAL_TIME_ZONE", Meaning::Leaf(Leaf::Precision(SqlKind::TimestampLtz, 6))),
    ("INTERVAL", Meaning::Interval),
    ("ARRAY", Meaning::Collection(SqlKind::Array)),
    ("MULTISET", Meaning::Collection(SqlKind::Multiset)),
    ("MAP", Meaning::Map),
    ("ROW", Meaning::Row),
    ("STRUCTURED", Meaning::Structured),
    ("RAW", Meaning::Raw),
    ("VARIANT", Meaning::Opaque("org.apache.flink.types.variant.Variant")),
    ("BITMAP", Meaning::Opaque("org.apache.flink.types.bitmap.Bitmap")),
    ("TIMESTAMP_WITH_TIME_ZONE", Meaning::Refused(ZONED_HAS_NO_BYTES)),
    ("NULL", Meaning::Refused("NULL has no binary form in Flink; cast it to another type")),
    ("SYMBOL", Meaning::Refused("SYMBOL has no binary form in Flink")),
    ("DESCRIPTOR", Meaning::Refused("DESCRIPTOR has no binary form in Flink")),
    ("LEGACY", Meaning::Refused(LEGACY_HAS_NO_BYTES)),
];

/// The units of an interval, largest first.
pub(super) static INTERVAL_UNITS: [(&str, SqlKind); 6] = [
    ("YEAR", SqlKind::IntervalYearMonth),
    ("MONTH", SqlKind::IntervalYearMonth),
    ("DAY", SqlKind::IntervalDayTime),
    ("HOUR", SqlKind::IntervalDayTime),
    ("MINUTE", SqlKind::IntervalDayTime),
    ("SECOND", SqlKind::IntervalDayTime),
];

/// What SQL calls the type that Java calls `word`.
fn counterpart(word: &str) -> Option<String> {
    if let Some(sql) = find(&[("Character", "CHAR"), ("List", "ARRAY")], word) {
        return Some((*sql).to_owned());
    }
    Some(match java_words::simple_type(word)?.sql.as_ref()? {
        SqlKind::Decimal { .. } => "DECIMAL(precision, scale)".to_owned(),
        SqlKind::Time(_) => "TIME".to_owned(),
        SqlKind::Timestamp(_) => "TIMESTAMP(precision)".to_owned(),
        SqlKind::TimestampLtz(_) => "TIMESTAMP_LTZ(precision)".to_owned(),
        plain => plain.to_string(),
    })
}

pub(super) fn meaning(word: &str) -> Option<&'static Meaning> {
    find(WORDS, word)
}

pub(super) fn unknown(at: usize, word: &str) -> Mistake {
    match counterpart(word) {
        Some(sql) => Mistake::new(at, format!("`{word}` is not a SQL type; write `{sql}`")),
        None => Mistake::unknown_type(at, word, WORDS.iter().map(|(name, _)| *name)),
    }
}

/// The kind of a VARIANT or BITMAP, which has the bytes of a RAW only inside another SQL type.
pub(super) fn opaque(at: usize, class: &str, is_part: bool) -> Parsed<SqlKind> {
    if is_part {
        return Ok(SqlKind::Raw(class.to_owned()));
    }
    refuse(at, format!("Ferrow reads this type only as a column of a row; {PASTE_SCHEMA}"))
}

/// A length, precision or scale, as it is written.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub at: usize,
    pub digits: &'a str,
}

impl Number<'_> {
    fn within<T>(self, what: &str, range: RangeInclusive<T>) -> Parsed<T>
    where
        T: std::str::FromStr + PartialOrd + std::fmt::Display,
    {
        self.digits.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            Mistake::new(self.at, format!("expected a {what} from {least} to {most}"))
        })
    }
}

impl Leaf {
    /// What PyFlink calls the numbers that this type takes.
    pub fn parameters(&self) -> &'static [&'static str] {
        match self {
            Self::Plain(_) => &[],
            Self::Length(_) => &["length"],
            Self::Precision(..) => &["precision"],
            Self::Decimal => &["precision", "scale"],
        }
    }

    /// The type with these parameters, and Flink's defaults for those that are left out.
    pub fn kind(&self, [first, second]: [Option<Number>; 2]) -> Parsed<SqlKind> {
        Ok(match self {
            Self::Plain(kind) => kind.clone(),
            // Nobody can declare a length of 0, but it is that of the literal ''.
            Self::Length(make) => make(first.map_or(Ok(1), |n| n.within("length", 0..=UNBOUNDED))?),
            Self::Precision(make, default) => {
                make(first.map_or(Ok(*default), |n| n.within("precision", 0..=MAX_TIME_DIGITS))?)
            }
            Self::Decimal => {
                let precision =
                    first.map_or(Ok(10), |n| n.within("precision", 1..=MAX_DECIMAL_DIGITS))?;
                let scale = second.map_or(Ok(0), |n| n.within("scale", 0..=precision))?;
                SqlKind::Decimal { precision, scale }
            }
        })
    }
}
