//! The SQL type that stands for a Rust type in a SQL function's signature.

use super::shape::Shape;
use crate::report::path::default_name;
use crate::schema::{Field, Scalar, Schema, SqlKind};

impl Shape {
    /// It is `NOT NULL` unless it is an `Option`. A decimal with no precision of its own gets
    /// `precision`. The error is the part that has no SQL type.
    pub fn sql_type(&self, precision: Option<(u8, u8)>) -> Result<Schema, &Self> {
        self.sql_within(false, precision)
    }

    /// Flink takes a `NOT NULL` field of a null row for a number or a text, so those are nullable.
    fn sql_within(&self, may_be_null: bool, precision: Option<(u8, u8)>) -> Result<Schema, &Self> {
        let is_nullable = may_be_null || matches!(self, Self::Option(_));
        let kind = match self.required() {
            Self::Primitive(primitive) => {
                primitive.simple_type().sql.clone().ok_or(self.required())?
            }
            Self::String | Self::Enum(_) => SqlKind::STRING,
            Self::Bytes => SqlKind::BYTES,
            &Self::Decimal(precision, scale) => SqlKind::Decimal { precision, scale },
            decimal @ Self::Scalar(Scalar::BigDecimal) => {
                let (precision, scale) = precision.ok_or(decimal)?;
                SqlKind::Decimal { precision, scale }
            }
            Self::Scalar(scalar) => scalar.simple_type().sql.clone().ok_or(self.required())?,
            Self::Vec(element) => SqlKind::Array(element.sql_type(precision)?.into()),
            Self::Map(key, value) => {
                SqlKind::Map(key.sql_type(precision)?.into(), value.sql_type(precision)?.into())
            }
            Self::Tuple(fields) => {
                let fields = fields.iter().enumerate().map(|(at, shape)| (default_name(at), shape));
                row(fields, is_nullable, precision)?
            }
            Self::Struct(shape) => {
                let fields = shape.fields.iter().map(|(name, shape)| (name.clone(), shape));
                row(fields, is_nullable, precision)?
            }
            other => return Err(other),
        };
        Ok(kind.into_schema(is_nullable))
    }
}

fn row<'a>(
    fields: impl Iterator<Item = (String, &'a Shape)>,
    is_nullable: bool,
    precision: Option<(u8, u8)>,
) -> Result<SqlKind, &'a Shape> {
    let field = |(name, shape): (String, &'a Shape)| {
        Ok(Field::new(name, shape.sql_within(is_nullable, precision)?))
    };
    fields.map(field).collect::<Result<_, _>>().map(SqlKind::Row)
}
