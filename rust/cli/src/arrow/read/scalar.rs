//! Arrow's scalars to Flink's, wherever nothing is lost.

use arrow_array::Array;
use arrow_schema::DataType;
use ferrow_codec::internal::Form;
use ferrow_codec::types::{BigDecimal, Instant, LocalDate, LocalDateTime, LocalTime};
use ferrow_codec::{Primitive, Schema, Value};
use ferrow_text::json;

use super::datum::{Datum, NANOS_IN_DAY, datum};
use crate::arrow::misfit::{Fit, Misfit, refuse};
use crate::arrow::types::{scalar_type, whole};

/// The value of `schema` in a row that is not null.
pub(super) fn read(schema: &Schema, array: &dyn Array, row: usize) -> Fit<Value> {
    use Primitive::{Boolean, Byte, Character, Double, Float, Integer, Long, Short};
    let Some(datum) = datum(array, row) else { return other_type(schema, array) };
    let value = match (schema.form(), datum) {
        (Form::Primitive(Boolean), Datum::Boolean(x)) => Some(Value::Boolean(x)),
        (Form::String, Datum::Text(text)) => Some(Value::String(text.into())),
        (Form::Bytes, Datum::Bytes(bytes)) => Some(Value::Bytes(bytes.into())),
        (
            Form::Primitive(Character) | Form::BigInteger | Form::BigDecimal | Form::Enum(_),
            Datum::Text(text),
        ) => {
            let string = serde_json::Value::from(text).to_string();
            return json::read(schema, &string).map_err(Misfit::new);
        }
        (Form::Primitive(Float), Datum::Float(x)) => Some(Value::Float(x)),
        (Form::Primitive(Float), Datum::Double(x)) => narrowed(x).map(Value::Float),
        (Form::Primitive(Float), Datum::Integer(x)) => {
            (x as f32 as i128 == x).then_some(Value::Float(x as f32))
        }
        (Form::Primitive(Double), Datum::Float(x)) => Some(Value::Double(x.into())),
        (Form::Primitive(Double), Datum::Double(x)) => Some(Value::Double(x)),
        (Form::Primitive(Double), Datum::Integer(x)) => {
            (x as f64 as i128 == x).then_some(Value::Double(x as f64))
        }
        (Form::Primitive(Long), Datum::Duration(nanos)) => match scalar_type(schema) {
            DataType::Duration(unit) => whole(unit, nanos).and_then(|x| integer(schema, x)),
            _ => return other_type(schema, array),
        },
        (Form::Primitive(Byte | Short | Integer | Long) | Form::BigInteger, Datum::Integer(x)) => {
            integer(schema, x)
        }
        (Form::Primitive(Byte | Short | Integer | Long) | Form::BigInteger, number) => {
            let number = decimal(number).unwrap_or_else(|| other_type(schema, array))?;
            match (schema.form(), number.scale()) {
                (Form::BigInteger, 0) => Some(Value::BigInteger(number.unscaled().clone())),
                _ => number.unscaled_at(0).and_then(|x| integer(schema, x)),
            }
        }
        (Form::BigDecimal, number) => {
            Some(Value::BigDecimal(decimal(number).unwrap_or_else(|| other_type(schema, array))?))
        }
        (Form::Instant, Datum::Instant(nanos)) => {
            Instant::from_epoch_nanos(nanos).map(Value::Instant)
        }
        (Form::Instant, Datum::Local(_)) => {
            return refuse(format_args!(
                "{schema} is an instant, but the column has no time zone; use tz_localize('UTC')"
            ));
        }
        (Form::LocalDateTime | Form::LocalDate, Datum::Instant(_)) => {
            return refuse(format_args!(
                "{schema} has no time zone, but the column has one; use tz_localize(None)"
            ));
        }
        (Form::LocalDateTime, Datum::Local(nanos)) => Instant::from_epoch_nanos(nanos)
            .and_then(LocalDateTime::from_utc)
            .map(Value::LocalDateTime),
        (Form::LocalDate, Datum::Local(nanos)) => (nanos % NANOS_IN_DAY == 0)
            .then_some((nanos / NANOS_IN_DAY) as i64)
            .and_then(LocalDate::from_epoch_day)
            .map(Value::LocalDate),
        (Form::LocalTime, Datum::TimeOfDay(nanos)) => Instant::from_epoch_nanos(nanos)
            .and_then(LocalTime::from_epoch_day_instant)
            .map(Value::LocalTime),
        _ => return other_type(schema, array),
    };
    value.ok_or_else(|| {
        Misfit::new(format_args!("{schema} cannot hold this {} exactly", array.data_type()))
    })
}

pub(super) fn other_type<T>(schema: &Schema, array: &dyn Array) -> Fit<T> {
    refuse(format_args!("the type has {schema}, but the column has {}", array.data_type()))
}

fn integer(schema: &Schema, number: i128) -> Option<Value> {
    match schema.form() {
        Form::Primitive(Primitive::Byte) => number.try_into().ok().map(Value::Byte),
        Form::Primitive(Primitive::Short) => number.try_into().ok().map(Value::Short),
        Form::Primitive(Primitive::Integer) => number.try_into().ok().map(Value::Integer),
        Form::Primitive(Primitive::Long) => number.try_into().ok().map(Value::Long),
        _ => Some(Value::BigInteger(number.into())),
    }
}

/// A number of any type as a decimal. A float stands for the digits that it prints as.
fn decimal(datum: Datum<'_>) -> Option<Fit<BigDecimal>> {
    let (digits, magnitude, mantissa_bits) = match datum {
        Datum::Decimal(x) => return Some(Ok(x)),
        Datum::Integer(x) => return Some(Ok(BigDecimal::new(x, 0))),
        Datum::Float(x) => (x.to_string(), x.abs().into(), f32::MANTISSA_DIGITS),
        Datum::Double(x) => (x.to_string(), x.abs(), f64::MANTISSA_DIGITS),
        _ => return None,
    };
    // pandas turns integers into floats when a column has a null, and rounds the large ones.
    Some(match magnitude >= (1_u64 << mantissa_bits) as f64 {
        true => refuse(
            "the float is so large that it may have been rounded; \
             keep the column as integers, with the dtype Int64",
        ),
        false => digits.parse().map_err(Misfit::new),
    })
}

/// The Float that equals `wide`, or that prints as it does: 0.1 stays 0.1.
fn narrowed(wide: f64) -> Option<f32> {
    let narrow = wide as f32;
    let is_same = f64::from(narrow) == wide || wide.is_nan();
    (is_same || narrow.to_string().parse() == Ok(wide)).then_some(narrow)
}
