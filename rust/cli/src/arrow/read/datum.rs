//! What an Arrow scalar means, whatever its width, unit or layout.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_schema::{DataType, TimeUnit};
use ferrow_codec::types::{BigDecimal, BigInteger};

use crate::arrow::types::nanos_in;

pub(super) const NANOS_IN_DAY: i128 = 86_400 * 1_000_000_000;

/// Times count nanoseconds.
pub(super) enum Datum<'a> {
    Boolean(bool),
    Integer(i128),
    Float(f32),
    Double(f64),
    Decimal(BigDecimal),
    Text(&'a str),
    Bytes(&'a [u8]),
    Instant(i128),
    /// A date, or a timestamp with no time zone.
    Local(i128),
    TimeOfDay(i128),
    Duration(i128),
}

/// The value in a row that is not null, unless Flink has nothing like the array's type.
pub(super) fn datum(array: &dyn Array, row: usize) -> Option<Datum<'_>> {
    use DataType as Arrow;
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    macro_rules! get {
        ($type:ty) => {
            array.as_primitive::<$type>().value(row)
        };
    }
    let nanos = |unit: &TimeUnit, ticks: i64| i128::from(ticks) * nanos_in(*unit);
    let decimal = |unscaled: BigInteger, scale: &i8| {
        Datum::Decimal(BigDecimal::new(unscaled, (*scale).into()))
    };
    Some(match array.data_type() {
        Arrow::Boolean => Datum::Boolean(array.as_boolean().value(row)),
        Arrow::Int8 => Datum::Integer(get!(Int8Type).into()),
        Arrow::Int16 => Datum::Integer(get!(Int16Type).into()),
        Arrow::Int32 => Datum::Integer(get!(Int32Type).into()),
        Arrow::Int64 => Datum::Integer(get!(Int64Type).into()),
        Arrow::UInt8 => Datum::Integer(get!(UInt8Type).into()),
        Arrow::UInt16 => Datum::Integer(get!(UInt16Type).into()),
        Arrow::UInt32 => Datum::Integer(get!(UInt32Type).into()),
        Arrow::UInt64 => Datum::Integer(get!(UInt64Type).into()),
        Arrow::Float32 => Datum::Float(get!(Float32Type)),
        Arrow::Float64 => Datum::Double(get!(Float64Type)),
        Arrow::Decimal32(_, scale) => decimal(get!(Decimal32Type).into(), scale),
        Arrow::Decimal64(_, scale) => decimal(get!(Decimal64Type).into(), scale),
        Arrow::Decimal128(_, scale) => decimal(get!(Decimal128Type).into(), scale),
        Arrow::Decimal256(_, scale) => {
            decimal(BigInteger::from_be_bytes(&get!(Decimal256Type).to_be_bytes()), scale)
        }
        Arrow::Utf8 => Datum::Text(array.as_string::<i32>().value(row)),
        Arrow::LargeUtf8 => Datum::Text(array.as_string::<i64>().value(row)),
        Arrow::Utf8View => Datum::Text(array.as_string_view().value(row)),
        Arrow::Binary => Datum::Bytes(array.as_binary::<i32>().value(row)),
        Arrow::LargeBinary => Datum::Bytes(array.as_binary::<i64>().value(row)),
        Arrow::BinaryView => Datum::Bytes(array.as_binary_view().value(row)),
        Arrow::FixedSizeBinary(_) => Datum::Bytes(array.as_fixed_size_binary().value(row)),
        Arrow::Date32 => Datum::Local(i128::from(get!(Date32Type)) * NANOS_IN_DAY),
        Arrow::Date64 => Datum::Local(nanos(&Millisecond, get!(Date64Type))),
        Arrow::Timestamp(unit, zone) => {
            let ticks = match unit {
                Second => get!(TimestampSecondType),
                Millisecond => get!(TimestampMillisecondType),
                Microsecond => get!(TimestampMicrosecondType),
                Nanosecond => get!(TimestampNanosecondType),
            };
            match zone {
                Some(_) => Datum::Instant(nanos(unit, ticks)),
                None => Datum::Local(nanos(unit, ticks)),
            }
        }
        Arrow::Time32(unit) | Arrow::Time64(unit) => {
            let ticks = match unit {
                Second => get!(Time32SecondType).into(),
                Millisecond => get!(Time32MillisecondType).into(),
                Microsecond => get!(Time64MicrosecondType),
                Nanosecond => get!(Time64NanosecondType),
            };
            Datum::TimeOfDay(nanos(unit, ticks))
        }
        Arrow::Duration(unit) => {
            let ticks = match unit {
                Second => get!(DurationSecondType),
                Millisecond => get!(DurationMillisecondType),
                Microsecond => get!(DurationMicrosecondType),
                Nanosecond => get!(DurationNanosecondType),
            };
            Datum::Duration(nanos(unit, ticks))
        }
        _ => return None,
    })
}
