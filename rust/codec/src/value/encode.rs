//! Dynamic values to bytes.

use super::Value;
use crate::error::{Error, ErrorKind, Result};
use crate::path::default_name;
use crate::schema::{Field, Primitive, Schema};
use crate::wire::collection::{write_bytes, write_map};
use crate::wire::primitive::Fixed;
use crate::wire::record::{Record, RecordWriter};
use crate::wire::{BareNull, RowKind, string};

pub(super) fn write(value: &Value, schema: &Schema, out: &mut Vec<u8>) -> Result<()> {
    match (schema, value) {
        (Schema::Kryo(_) | Schema::Unsupported(_), _) => {
            Err(Error::new(ErrorKind::Unsupported(schema.to_string()), out.len()))
        }
        (_, Value::Null) => BareNull::of(schema).write(out),
        (Schema::Primitive(primitive), _) => write_primitive(value, *primitive, out),
        (Schema::String, Value::String(text)) => string::write_str(text, out),
        (Schema::String, Value::Utf16(units)) => string::write_units(units.iter().copied(), out),
        (Schema::PrimitiveArray(Primitive::Byte) | Schema::Pickled, Value::Bytes(bytes)) => {
            write_bytes(bytes, out)
        }
        (Schema::Map(key_schema, value_schema), Value::Map(entries)) => write_map(
            entries.iter().map(|(key, value)| (key, (!is_null(value)).then_some(value))),
            out,
            |key, out| write(key, key_schema, out),
            |value, out| write(value, value_schema, out),
        ),
        (Schema::Tuple(fields), Value::Tuple(values)) if fields.len() == values.len() => {
            RecordWriter::begin(Record::Tuple, fields.len(), RowKind::Insert, out);
            values.iter().zip(fields).enumerate().try_for_each(|(index, (value, field))| {
                write(value, field, out).map_err(|error| error.in_field(&default_name(index)))
            })
        }
        (Schema::Row(fields), Value::Row(kind, values)) if fields.len() == values.len() => {
            write_fields(Record::Row, *kind, values, fields, out)
        }
        (Schema::Pojo { fields, .. }, Value::Pojo(values)) if fields.len() == values.len() => {
            write_fields(Record::Pojo, RowKind::Insert, values, fields, out)
        }
        _ => match (schema.as_sequence(), value) {
            (Some((sequence, element)), Value::List(values)) => {
                sequence.write(values, out, is_null, |value, out| write(value, element, out))
            }
            _ => Err(wrong_value(value, schema, out)),
        },
    }
}

fn is_null(value: &Value) -> bool {
    matches!(value, Value::Null)
}

fn write_primitive(value: &Value, primitive: Primitive, out: &mut Vec<u8>) -> Result<()> {
    match (primitive, value) {
        (Primitive::Boolean, Value::Boolean(x)) => x.write(out),
        (Primitive::Byte, Value::Byte(x)) => x.write(out),
        (Primitive::Short, Value::Short(x)) => x.write(out),
        (Primitive::Integer, Value::Integer(x)) => x.write(out),
        (Primitive::Long, Value::Long(x)) => x.write(out),
        (Primitive::Float, Value::Float(x)) => x.write(out),
        (Primitive::Double, Value::Double(x)) => x.write(out),
        (Primitive::Character, Value::Character(x)) => x.write(out),
        _ => return Err(wrong_value(value, &Schema::Primitive(primitive), out)),
    }
    Ok(())
}

fn write_fields(
    record: Record,
    kind: RowKind,
    values: &[Value],
    fields: &[Field],
    out: &mut Vec<u8>,
) -> Result<()> {
    let frame = RecordWriter::begin(record, fields.len(), kind, out);
    for (index, (value, field)) in values.iter().zip(fields).enumerate() {
        if frame.announce(index, is_null(value), out) {
            write(value, &field.schema, out).map_err(|error| error.in_field(&field.name))?;
        }
    }
    Ok(())
}

fn wrong_value(value: &Value, schema: &Schema, out: &[u8]) -> Error {
    let found = match value {
        Value::Null => "null".into(),
        Value::Boolean(_) => "a Boolean".into(),
        Value::Byte(_) => "a Byte".into(),
        Value::Short(_) => "a Short".into(),
        Value::Integer(_) => "an Integer".into(),
        Value::Long(_) => "a Long".into(),
        Value::Float(_) => "a Float".into(),
        Value::Double(_) => "a Double".into(),
        Value::Character(_) => "a Character".into(),
        Value::String(_) | Value::Utf16(_) => "a String".into(),
        Value::Bytes(_) => "a byte[]".into(),
        Value::List(_) => "a List".into(),
        Value::Map(_) => "a Map".into(),
        Value::Tuple(fields) => format!("a Tuple of {} fields", fields.len()),
        Value::Row(_, fields) => format!("a Row of {} fields", fields.len()),
        Value::Pojo(fields) => format!("a POJO of {} fields", fields.len()),
    };
    let expected = schema.to_string();
    Error::new(ErrorKind::WrongValue { expected, found }, out.len())
}
