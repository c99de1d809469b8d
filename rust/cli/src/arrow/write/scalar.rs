//! Scalars in Arrow's memory layout.

use arrow_buffer::ToByteSlice;
use arrow_schema::{DataType, TimeUnit};
use ferrow_codec::internal::Form;
use ferrow_codec::{Schema, Value};
use ferrow_text::json;

use crate::arrow::misfit::{Fit, Misfit, refuse};
use crate::arrow::types::whole;

pub(super) const USE_JSON: &str = "--output json can hold it";

/// Appends `value`, or zeros for a null. A boolean takes a byte until its batch is done.
pub(super) fn put(value: &Value, schema: &Schema, arrow: &DataType, out: &mut Vec<u8>) -> Fit<()> {
    let out_of_range =
        || Misfit::new(format_args!("the value is out of range for Arrow's {arrow}; {USE_JSON}"));
    let ticks = |unit: &TimeUnit, nanos| -> Fit<i64> {
        let Some(ticks) = whole(*unit, nanos) else {
            return refuse(format_args!("the value is finer than Arrow's {arrow}; {USE_JSON}"));
        };
        ticks.try_into().map_err(|_| out_of_range())
    };
    let mut put = |bytes: &[u8]| out.extend_from_slice(bytes);
    match (value, arrow) {
        (Value::Null, _) => out.resize(out.len() + width(arrow), 0),
        (Value::Boolean(x), _) => put(&[u8::from(*x)]),
        (Value::Byte(x), _) => put(x.to_byte_slice()),
        (Value::Short(x), _) => put(x.to_byte_slice()),
        (Value::Integer(x), _) => put(x.to_byte_slice()),
        (Value::Long(x), _) => put(x.to_byte_slice()),
        (Value::Float(x), _) => put(x.to_byte_slice()),
        (Value::Double(x), _) => put(x.to_byte_slice()),
        (Value::String(text), _) => put(text.as_bytes()),
        (Value::Character(unit), _) => put(utf8(&[*unit])?.as_bytes()),
        (Value::Utf16(units), _) => put(utf8(units)?.as_bytes()),
        (Value::Bytes(bytes), _) => put(bytes),
        (Value::BigDecimal(x), DataType::Decimal128(_, scale)) => {
            put(x.unscaled_at((*scale).into()).ok_or_else(out_of_range)?.to_byte_slice());
        }
        (Value::BigInteger(_) | Value::BigDecimal(_), _) => put(&json_text(value, schema)?),
        (Value::Instant(x), DataType::Timestamp(unit, _)) => {
            put(ticks(unit, x.epoch_nanos())?.to_byte_slice());
        }
        (Value::LocalDateTime(x), DataType::Timestamp(unit, _)) => {
            put(ticks(unit, x.to_utc().epoch_nanos())?.to_byte_slice());
        }
        (Value::LocalDate(x), _) => {
            put(i32::try_from(x.epoch_day()).map_err(|_| out_of_range())?.to_byte_slice());
        }
        (Value::LocalTime(x), DataType::Time32(unit)) => {
            put((ticks(unit, x.on_epoch_day().epoch_nanos())? as i32).to_byte_slice());
        }
        (Value::LocalTime(x), DataType::Time64(unit)) => {
            put(ticks(unit, x.on_epoch_day().epoch_nanos())?.to_byte_slice());
        }
        (Value::Enum(ordinal), _) => {
            if schema.form() == Form::Enum(&[]) {
                // This fails, with advice on how to list the constants.
                json_text(value, schema)?;
            }
            put(ordinal.to_byte_slice());
        }
        _ => return refuse(format_args!("Arrow has no type for {schema}; {USE_JSON}")),
    }
    Ok(())
}

/// The bytes that each value takes, or 0 if that varies.
fn width(arrow: &DataType) -> usize {
    match arrow {
        DataType::Boolean => 1,
        DataType::Dictionary(key, _) => width(key),
        _ => arrow.primitive_width().unwrap_or(0),
    }
}

fn utf8(units: &[u16]) -> Fit<String> {
    String::from_utf16(units).or_else(|_| {
        refuse(format_args!("the text has a lone surrogate, which Arrow's cannot; {USE_JSON}"))
    })
}

/// The string that JSON has for `value`, without its quotes.
fn json_text(value: &Value, schema: &Schema) -> Fit<Vec<u8>> {
    let mut text = Vec::new();
    json::write(schema, value, &mut text).map_err(Misfit::new)?;
    text.retain(|byte| *byte != b'"');
    Ok(text)
}
