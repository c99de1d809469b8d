//! Dynamic values to the Table layout.

use super::Value;
use super::encode::wrong_value;
use crate::error::{Error, Result};
use crate::schema::{Field, Form, Primitive, Schema};
use crate::table::{BlockWriter, Column, SqlValue, Written, write_array, write_map};

pub(super) fn write(value: &Value, schema: &Schema, out: &mut Vec<u8>) -> Result<Written> {
    let column = Column::of(schema);
    match (schema.form(), value) {
        (_, Value::Null) => Ok(Written::Null),
        (Form::Primitive(Primitive::Boolean), Value::Boolean(x)) => x.to_cell(column, out),
        (Form::Primitive(Primitive::Byte), Value::Byte(x)) => x.to_cell(column, out),
        (Form::Primitive(Primitive::Short), Value::Short(x)) => x.to_cell(column, out),
        (Form::Primitive(Primitive::Integer), Value::Integer(x)) => x.to_cell(column, out),
        (Form::Primitive(Primitive::Long), Value::Long(x)) => x.to_cell(column, out),
        (Form::Primitive(Primitive::Float), Value::Float(x)) => x.to_cell(column, out),
        (Form::Primitive(Primitive::Double), Value::Double(x)) => x.to_cell(column, out),
        (Form::String, Value::String(x)) => x.as_str().to_cell(column, out),
        (Form::String, Value::Utf16(units)) => match String::from_utf16(units) {
            Ok(text) => text.as_str().to_cell(column, out),
            Err(_) => {
                let target = "a Table's text, which is UTF-8";
                Err(Error::does_not_fit(target, "mend its lone surrogate", out.len()))
            }
        },
        (Form::Bytes, Value::Bytes(x)) => x.as_slice().to_cell(column, out),
        (Form::BigDecimal, Value::BigDecimal(x)) => x.to_cell(column, out),
        (Form::Instant, Value::Instant(x)) => x.to_cell(column, out),
        (Form::LocalDate, Value::LocalDate(x)) => x.to_cell(column, out),
        (Form::LocalTime, Value::LocalTime(x)) => x.to_cell(column, out),
        (Form::LocalDateTime, Value::LocalDateTime(x)) => x.to_cell(column, out),
        (Form::List(element), Value::List(values)) => {
            write_array(values.iter(), Column::of(element), out, |x, out| write(x, element, out))
        }
        (Form::Map(key, value), Value::Map(entries)) => write_map(
            entries.iter().map(|(key, value)| (key, value)),
            [key, value].map(Column::of),
            out,
            |x, out| write(x, key, out),
            |x, out| write(x, value, out),
        ),
        (Form::Row(fields), Value::Row(kind, values)) if fields.len() == values.len() => {
            let block = BlockWriter::row(*kind, fields.len(), out);
            for (index, (value, Field { name, schema })) in values.iter().zip(fields).enumerate() {
                block
                    .put(index, Column::of(schema), out, |out| write(value, schema, out))
                    .map_err(|error| error.in_field(name))?;
            }
            Ok(Written::Appended)
        }
        _ => Err(wrong_value(value, schema, out)),
    }
}
