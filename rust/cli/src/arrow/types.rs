//! What reading and writing agree on: the Arrow type of a scalar, and the names of parts.

use arrow_schema::{DataType, TimeUnit};
use ferrow_codec::internal::{Form, SqlKind, default_name};
use ferrow_codec::{Primitive, Scalar, Schema};

/// The only column, for a type that has no named fields.
pub(super) const VALUE: &str = "value";
/// The column that marks a null POJO.
pub(super) const NULL: &str = "$null";

/// The names and types of the children of a type that becomes a struct.
pub(super) fn members(schema: &Schema) -> Vec<(String, &Schema)> {
    match schema.form() {
        Form::Row(fields) | Form::Pojo(fields) => {
            fields.iter().map(|field| (field.name.clone(), &field.schema)).collect()
        }
        Form::Tuple(fields) => (0..).map(default_name).zip(fields).collect(),
        Form::Either(left, right) => vec![("left".into(), left), ("right".into(), right)],
        _ => Vec::new(),
    }
}

/// Whether each field is a column of the file.
pub(super) fn is_spread(schema: &Schema) -> bool {
    matches!(schema.form(), Form::Row(_) | Form::Pojo(_))
}

/// The Arrow type of a type with no parts.
pub(super) fn scalar_type(schema: &Schema) -> DataType {
    let in_utc = |unit| DataType::Timestamp(unit, Some("UTC".into()));
    if let Schema::Table(sql) = schema {
        match sql.kind {
            SqlKind::Decimal { precision, scale } => {
                return DataType::Decimal128(precision, scale.cast_signed());
            }
            // Flink keeps milliseconds in a TIME, whatever its precision.
            SqlKind::Time(_) => return DataType::Time32(TimeUnit::Millisecond),
            SqlKind::Timestamp(precision) => return DataType::Timestamp(unit(precision), None),
            SqlKind::TimestampLtz(precision) => return in_utc(unit(precision)),
            SqlKind::IntervalDayTime => return DataType::Duration(TimeUnit::Millisecond),
            _ => {}
        }
    }
    match schema.form() {
        Form::Primitive(Primitive::Boolean) => DataType::Boolean,
        Form::Primitive(Primitive::Byte) => DataType::Int8,
        Form::Primitive(Primitive::Short) => DataType::Int16,
        Form::Primitive(Primitive::Integer) => DataType::Int32,
        Form::Primitive(Primitive::Long) => DataType::Int64,
        Form::Primitive(Primitive::Float) => DataType::Float32,
        Form::Primitive(Primitive::Double) => DataType::Float64,
        Form::Primitive(Primitive::Character) | Form::String => DataType::Utf8,
        // Arrow's decimals have a bounded size, and one scale for the whole column.
        Form::BigInteger | Form::BigDecimal => DataType::Utf8,
        Form::Bytes => DataType::Binary,
        Form::Instant if matches!(schema, Schema::Scalar(Scalar::Date | Scalar::Time)) => {
            in_utc(TimeUnit::Millisecond)
        }
        Form::Instant => in_utc(TimeUnit::Nanosecond),
        Form::LocalDate => DataType::Date32,
        Form::LocalTime => DataType::Time64(TimeUnit::Nanosecond),
        Form::LocalDateTime => DataType::Timestamp(TimeUnit::Nanosecond, None),
        Form::Enum(_) => DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into()),
        _ => DataType::Null,
    }
}

fn unit(precision: u8) -> TimeUnit {
    match precision {
        0 => TimeUnit::Second,
        1..=3 => TimeUnit::Millisecond,
        4..=6 => TimeUnit::Microsecond,
        _ => TimeUnit::Nanosecond,
    }
}

pub(super) fn nanos_in(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

/// `nanos` as a count of `unit`, if it is a whole one.
pub(super) fn whole(unit: TimeUnit, nanos: i128) -> Option<i128> {
    (nanos % nanos_in(unit) == 0).then(|| nanos / nanos_in(unit))
}
