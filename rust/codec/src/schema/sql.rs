//! The Table API's types.

use super::{Field, Schema};

/// The greatest precision of a `DECIMAL`.
pub const MAX_DECIMAL_DIGITS: u8 = 38;

/// The most digits that a time has after its seconds.
pub(super) const MAX_TIME_DIGITS: u8 = 9;

/// The length of `STRING` and `BYTES`.
pub(crate) const UNBOUNDED: u32 = i32::MAX as u32;

pub(super) const ZONED_HAS_NO_BYTES: &str =
    "TIMESTAMP WITH TIME ZONE has no binary form in Flink; TIMESTAMP_LTZ has one";
pub(super) const LEGACY_HAS_NO_BYTES: &str =
    "a LEGACY type has no fixed binary form; declare a SQL type";

/// A SQL type, such as ``ROW<`id` INT NOT NULL>``. Get one by parsing a [`Schema`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SqlType {
    #[doc(hidden)]
    pub kind: SqlKind,
    #[doc(hidden)]
    pub is_nullable: bool,
}

/// A SQL type without its nullability. Each part is a [`Schema::Table`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its SQL type")]
pub enum SqlKind {
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Float,
    Double,
    Char(u32),
    VarChar(u32),
    Binary(u32),
    VarBinary(u32),
    /// The precision is 1 to 38, and the scale is no greater.
    Decimal {
        precision: u8,
        scale: u8,
    },
    Date,
    Time(u8),
    Timestamp(u8),
    TimestampLtz(u8),
    /// Any interval that counts months.
    IntervalYearMonth,
    /// Any interval that counts milliseconds.
    IntervalDayTime,
    Array(Box<Schema>),
    Multiset(Box<Schema>),
    Map(Box<Schema>, Box<Schema>),
    /// Also a structured type, which has the same bytes.
    Row(Vec<Field>),
    /// Bytes that another serializer wrote; holds the class name.
    Raw(String),
}

impl SqlKind {
    /// `STRING`
    pub const STRING: Self = Self::VarChar(UNBOUNDED);
    /// `BYTES`
    pub const BYTES: Self = Self::VarBinary(UNBOUNDED);

    /// The schema of this type, with or without `NOT NULL`.
    pub const fn into_schema(self, is_nullable: bool) -> Schema {
        Schema::Table(SqlType { kind: self, is_nullable })
    }
}
