//! The table that names each type with no parts, in every language.

use super::sql::{MAX_DECIMAL_DIGITS, MAX_TIME_DIGITS};
use super::{Form, Primitive, Scalar, Schema, SqlKind};

/// `String`, a [`Primitive`] or a [`Scalar`], with its names.
#[derive(Debug)]
pub struct SimpleType {
    /// The type itself.
    pub schema: Schema,
    /// The Java class of its values, with the package.
    pub class: &'static str,
    /// That class without the package, which is also the type's text.
    pub name: &'static str,
    /// Its constant in Flink's `Types`.
    pub constant: &'static str,
    /// Its serializer's class, without the ending `Serializer`.
    pub serializer: &'static str,
    /// The Rust type of its values.
    pub rust: &'static str,
    /// The type that a Table has for it, with the greatest precision.
    pub sql: Option<SqlKind>,
    /// How many bytes its serializer writes, if that is the same for every value.
    pub width: Option<usize>,
}

/// In the order of the variants, which index it.
#[rustfmt::skip]
const TABLE: &[SimpleType; FIRST_SCALAR + Scalar::ALL.len()] = {
    use {Schema::{Primitive, Scalar, String}, SqlKind as Sql, self::Primitive::*, self::Scalar::*};
    &[
        //  type                   Java class                 Types.*            serializer       Rust type        SQL type             width
        row(String,                "java.lang.String",        "STRING",          "String",        "String",        Some(Sql::STRING),   None),
        row(Primitive(Boolean),    "java.lang.Boolean",       "BOOLEAN",         "Boolean",       "bool",          Some(Sql::Boolean),  Some(1)),
        row(Primitive(Byte),       "java.lang.Byte",          "BYTE",            "Byte",          "i8",            Some(Sql::TinyInt),  Some(1)),
        row(Primitive(Short),      "java.lang.Short",         "SHORT",           "Short",         "i16",           Some(Sql::SmallInt), Some(2)),
        row(Primitive(Integer),    "java.lang.Integer",       "INT",             "Int",           "i32",           Some(Sql::Int),      Some(4)),
        row(Primitive(Long),       "java.lang.Long",          "LONG",            "Long",          "i64",           Some(Sql::BigInt),   Some(8)),
        row(Primitive(Float),      "java.lang.Float",         "FLOAT",           "Float",         "f32",           Some(Sql::Float),    Some(4)),
        row(Primitive(Double),     "java.lang.Double",        "DOUBLE",          "Double",        "f64",           Some(Sql::Double),   Some(8)),
        row(Primitive(Character),  "java.lang.Character",     "CHAR",            "Char",          "char",          None,                Some(2)),
        row(Scalar(Void),          "java.lang.Void",          "VOID",            "Void",          "Void",          None,                Some(1)),
        row(Scalar(BigInteger),    "java.math.BigInteger",    "BIG_INT",         "BigInt",        "BigInteger",    None,                None),
        row(Scalar(BigDecimal),    "java.math.BigDecimal",    "BIG_DEC",         "BigDec",        "BigDecimal",    Some(DECIMAL),       None),
        row(Scalar(Date),          "java.sql.Date",           "SQL_DATE",        "SqlDate",       "Instant",       Some(Sql::Date),     Some(8)),
        row(Scalar(Time),          "java.sql.Time",           "SQL_TIME",        "SqlTime",       "Instant",       Some(TIME),          Some(8)),
        row(Scalar(Timestamp),     "java.sql.Timestamp",      "SQL_TIMESTAMP",   "SqlTimestamp",  "Instant",       Some(TIMESTAMP),     Some(12)),
        row(Scalar(Instant),       "java.time.Instant",       "INSTANT",         "Instant",       "Instant",       Some(TIMESTAMP_LTZ), Some(12)),
        row(Scalar(LocalDate),     "java.time.LocalDate",     "LOCAL_DATE",      "LocalDate",     "LocalDate",     Some(Sql::Date),     Some(6)),
        row(Scalar(LocalTime),     "java.time.LocalTime",     "LOCAL_TIME",      "LocalTime",     "LocalTime",     Some(TIME),          Some(7)),
        row(Scalar(LocalDateTime), "java.time.LocalDateTime", "LOCAL_DATE_TIME", "LocalDateTime", "LocalDateTime", Some(TIMESTAMP),     Some(13)),
    ]
};

const FIRST_PRIMITIVE: usize = 1;
const FIRST_SCALAR: usize = FIRST_PRIMITIVE + Primitive::ALL.len();

const DECIMAL: SqlKind = SqlKind::Decimal { precision: MAX_DECIMAL_DIGITS, scale: 18 };
/// The planner knows no other precision, and the bytes hold milliseconds all the same.
const TIME: SqlKind = SqlKind::Time(0);
const TIMESTAMP: SqlKind = SqlKind::Timestamp(MAX_TIME_DIGITS);
const TIMESTAMP_LTZ: SqlKind = SqlKind::TimestampLtz(MAX_TIME_DIGITS);

const fn row(
    schema: Schema,
    class: &'static str,
    constant: &'static str,
    serializer: &'static str,
    rust: &'static str,
    sql: Option<SqlKind>,
    width: Option<usize>,
) -> SimpleType {
    let mut name_start = class.len();
    while class.as_bytes()[name_start - 1] != b'.' {
        name_start -= 1;
    }
    let name = class.split_at(name_start).1;
    SimpleType { schema, class, name, constant, serializer, rust, sql, width }
}

impl SimpleType {
    /// Every row of the table.
    pub fn all() -> std::slice::Iter<'static, Self> {
        TABLE.iter()
    }

    /// The package of its Java class.
    pub fn package(&self) -> &'static str {
        &self.class[..self.class.len() - self.name.len() - 1]
    }

    /// Whether Flink's class for this type is `LocalTimeTypeInfo`.
    pub(super) fn is_local_time(&self) -> bool {
        self.constant.starts_with("LOCAL_")
    }
}

impl Primitive {
    #[inline]
    pub(crate) const fn simple_type(self) -> &'static SimpleType {
        &TABLE[FIRST_PRIMITIVE + self as usize]
    }

    /// The number of bytes that one value takes.
    #[doc(hidden)]
    #[inline]
    pub const fn width(self) -> usize {
        self.simple_type().width.expect("a primitive has a fixed width")
    }

    #[inline]
    pub(crate) const fn schema(self) -> &'static Schema {
        &self.simple_type().schema
    }

    /// Java's keyword, such as `int`.
    pub(super) fn keyword(self) -> String {
        self.simple_type().constant.to_ascii_lowercase()
    }
}

impl Scalar {
    pub(crate) const fn simple_type(self) -> &'static SimpleType {
        &TABLE[FIRST_SCALAR + self as usize]
    }
}

impl Schema {
    /// Its row of the table. A SQL type has none, but its [`Form`] may.
    #[doc(hidden)]
    pub fn simple_type(&self) -> Option<&'static SimpleType> {
        TABLE.iter().find(|simple| simple.schema == *self)
    }
}

impl Form<'_> {
    /// The usual DataStream type of this form. Of those that share a form, that is the last.
    pub fn simple_type(self) -> Option<&'static SimpleType> {
        TABLE.iter().rfind(|simple| simple.schema.form() == self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;

    #[test]
    fn each_variant_indexes_its_own_row() {
        for primitive in Primitive::ALL {
            assert_eq!(primitive.simple_type().schema, Schema::Primitive(primitive));
        }
        for scalar in Scalar::ALL {
            assert_eq!(scalar.simple_type().schema, Schema::Scalar(scalar));
        }
    }

    #[test]
    fn a_width_is_what_the_codec_reads() {
        // Every type of a fixed width has a value that starts so.
        let bytes = [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1];
        for SimpleType { schema, width, .. } in TABLE {
            let Some(width) = *width else { continue };
            assert!(Value::decode(schema, &bytes[..width]).is_ok(), "{schema}");
        }
    }
}
