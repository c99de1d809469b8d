//! The snapshots of the Table API's serializers, which hold SQL types as Java objects.
//!
//! Only a part has `NOT NULL`. A type as a whole is taken as nullable, as a restore takes it.

use ferrow_codec::internal::{MAX_DECIMAL_DIGITS, SqlKind, numbered};
use ferrow_codec::{Field, Schema};

use super::Parser;
use super::java::{self, Object};
use crate::error::Result;

pub(super) const PACKAGE: &str = "table.runtime.typeutils.";
const TYPES_PACKAGE: &str = "org.apache.flink.table.types.logical.";

impl Parser<'_> {
    pub(super) fn table(&mut self, class: &str, version: i32) -> Result<Option<Schema>> {
        let kind = match (class, version) {
            ("RowDataSerializer$RowDataSerializerSnapshot", 3) => self.row_data()?,
            ("ArrayDataSerializer$ArrayDataSerializerSnapshot", 3) => {
                self.types_then_serializers()?.map(|[element]| SqlKind::Array(element))
            }
            ("MapDataSerializer$MapDataSerializerSnapshot", 3) => {
                self.types_then_serializers()?.map(|[key, value]| SqlKind::Map(key, value))
            }
            ("DecimalDataSerializer$DecimalSerializerSnapshot", 3) => {
                decimal(self.input.int()?, self.input.int()?)
            }
            ("TimestampDataSerializer$TimestampDataSerializerSnapshot", 1) => {
                fraction(self.input.int()?).map(SqlKind::Timestamp)
            }
            ("ExternalSerializer$ExternalSerializerSnapshot", _) => return self.external(version),
            _ => None,
        };
        Ok(kind.map(|kind| kind.into_schema(true)))
    }

    fn row_data(&mut self) -> Result<Option<SqlKind>> {
        let mut types = Vec::new();
        for _ in 0..self.input.count()? {
            let Some(column) = self.serialized_type(None)? else {
                return Ok(None);
            };
            types.push(column);
        }
        self.parts()?;
        Ok(Some(SqlKind::Row(numbered(types))))
    }

    fn types_then_serializers<const N: usize>(&mut self) -> Result<Option<[Box<Schema>; N]>> {
        let mut types = Vec::new();
        for _ in 0..N {
            let Some(part) = self.serialized_type(None)? else { return Ok(None) };
            types.push(Box::new(part));
        }
        self.is_lost |= (0..N).any(|_| java::read(&mut self.input).is_err());
        Ok(types.try_into().ok())
    }

    fn external(&mut self, version: i32) -> Result<Option<Schema>> {
        let Some(1) = self.own_version(version)? else { return Ok(None) };
        let mut schema = self.serialized_type(Some("logicalType"))?;
        if let Some(Schema::Table(sql)) = &mut schema {
            sql.is_nullable = true;
            let (_takes_internal_values, _serializer) = (self.input.flag()?, self.parts()?);
        }
        Ok(schema)
    }

    /// Reads an object that is a type, or that has one as its `field`.
    fn serialized_type(&mut self, field: Option<&str>) -> Result<Option<Schema>> {
        // A RAW type holds a user's serializer, which may write what only its own class can read.
        let Ok(stream) = java::read(&mut self.input) else { return Ok(None) };
        let root = stream.root();
        self.sql_type(field.map_or(root, |field| root?.object(field)))
    }

    fn sql_type(&mut self, object: Option<Object>) -> Result<Option<Schema>> {
        let Some(object) = object else { return Ok(None) };
        let Some(class) = object.class().strip_prefix(TYPES_PACKAGE) else { return Ok(None) };
        self.spend(size_of::<Field>())?;
        let kind = self.nested(|parser| {
            let mut part = |name| Ok(parser.sql_type(object.object(name))?.map(Box::new));
            Ok(match class {
                "ArrayType" => part("elementType")?.map(SqlKind::Array),
                "MultisetType" => part("elementType")?.map(SqlKind::Multiset),
                "MapType" => {
                    part("keyType")?.zip(part("valueType")?).map(|(key, of)| SqlKind::Map(key, of))
                }
                "RowType" => parser.columns(object.list("fields"))?,
                "StructuredType" if object.object("superType").is_none() => {
                    parser.columns(object.list("attributes"))?
                }
                "RawType" => {
                    let class = object.text("clazz");
                    parser.spend(class.map_or(0, str::len))?;
                    class.map(|class| SqlKind::Raw(class.to_owned()))
                }
                _ => scalar(class, object),
            })
        })?;
        let is_nullable = object.flag("isNullable").unwrap_or(true);
        Ok(kind.map(|kind| kind.into_schema(is_nullable)))
    }

    fn columns(&mut self, columns: Option<Vec<Object>>) -> Result<Option<SqlKind>> {
        let Some(columns) = columns else { return Ok(None) };
        let mut fields = Vec::new();
        for column in columns {
            let schema = self.sql_type(column.object("type"))?;
            let Some((name, schema)) = column.text("name").zip(schema) else { return Ok(None) };
            self.spend(name.len())?;
            fields.push(Field::new(name, schema));
        }
        Ok(Some(SqlKind::Row(fields)))
    }
}

fn scalar(class: &str, object: Object) -> Option<SqlKind> {
    let length = || object.int("length")?.try_into().ok();
    let digits = || fraction(object.int("precision")?);
    Some(match class {
        "BooleanType" => SqlKind::Boolean,
        "TinyIntType" => SqlKind::TinyInt,
        "SmallIntType" => SqlKind::SmallInt,
        "IntType" => SqlKind::Int,
        "BigIntType" => SqlKind::BigInt,
        "FloatType" => SqlKind::Float,
        "DoubleType" => SqlKind::Double,
        "CharType" => SqlKind::Char(length()?),
        "VarCharType" => SqlKind::VarChar(length()?),
        "BinaryType" => SqlKind::Binary(length()?),
        "VarBinaryType" => SqlKind::VarBinary(length()?),
        "DecimalType" => decimal(object.int("precision")?, object.int("scale")?)?,
        "DateType" => SqlKind::Date,
        "TimeType" => SqlKind::Time(digits()?),
        "TimestampType" => SqlKind::Timestamp(digits()?),
        "LocalZonedTimestampType" => SqlKind::TimestampLtz(digits()?),
        "YearMonthIntervalType" => SqlKind::IntervalYearMonth,
        "DayTimeIntervalType" => SqlKind::IntervalDayTime,
        _ => return None,
    })
}

fn decimal(precision: i32, scale: i32) -> Option<SqlKind> {
    let is_valid =
        (1..=MAX_DECIMAL_DIGITS.into()).contains(&precision) && (0..=precision).contains(&scale);
    is_valid.then_some(SqlKind::Decimal { precision: precision as u8, scale: scale as u8 })
}

/// The digits of a fraction of a second.
fn fraction(digits: i32) -> Option<u8> {
    digits.try_into().ok().filter(|digits| *digits <= 9)
}
