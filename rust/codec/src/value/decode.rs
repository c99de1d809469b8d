//! Bytes to dynamic values.

use super::Value;
use crate::error::{ErrorKind, Result};
use crate::path::default_name;
use crate::schema::{Field, Primitive, Schema};
use crate::wire::collection::{read_map, read_packed};
use crate::wire::primitive::Fixed;
use crate::wire::record::{Record, RecordReader};
use crate::wire::{BareNull, Reader, RowKind, string};

pub(super) fn read(schema: &Schema, reader: &mut Reader<'_>) -> Result<Value> {
    if BareNull::of(schema).take(reader) {
        return Ok(Value::Null);
    }
    Ok(match schema {
        Schema::Primitive(primitive) => read_primitive(*primitive, reader)?,
        Schema::String => read_text(reader)?,
        Schema::PrimitiveArray(Primitive::Byte) | Schema::Pickled => {
            Value::Bytes(read_packed(reader, 1)?.to_vec())
        }
        Schema::Map(key, value) => Value::Map(read_map(
            reader,
            |reader| read(key, reader),
            |reader, is_null| read_unless(is_null, value, reader),
        )?),
        Schema::Tuple(fields) => {
            RecordReader::begin(Record::Tuple, fields.len(), reader)?;
            let values = fields.iter().enumerate().map(|(index, field)| {
                read(field, reader).map_err(|error| error.in_field(&default_name(index)))
            });
            Value::Tuple(values.collect::<Result<_>>()?)
        }
        Schema::Row(fields) => {
            let (kind, values) = read_fields(Record::Row, fields, reader)?;
            Value::Row(kind, values)
        }
        Schema::Pojo { fields, .. } => Value::Pojo(read_fields(Record::Pojo, fields, reader)?.1),
        _ => match schema.as_sequence() {
            Some((sequence, element)) => Value::List(
                sequence.read(reader, |reader, is_null| read_unless(is_null, element, reader))?,
            ),
            None => return Err(reader.error(ErrorKind::Unsupported(schema.to_string()))),
        },
    })
}

fn read_unless(is_null: bool, schema: &Schema, reader: &mut Reader<'_>) -> Result<Value> {
    if is_null { Ok(Value::Null) } else { read(schema, reader) }
}

fn read_primitive(primitive: Primitive, reader: &mut Reader<'_>) -> Result<Value> {
    match primitive {
        Primitive::Boolean => Fixed::read(reader).map(Value::Boolean),
        Primitive::Byte => Fixed::read(reader).map(Value::Byte),
        Primitive::Short => Fixed::read(reader).map(Value::Short),
        Primitive::Integer => Fixed::read(reader).map(Value::Integer),
        Primitive::Long => Fixed::read(reader).map(Value::Long),
        Primitive::Float => Fixed::read(reader).map(Value::Float),
        Primitive::Double => Fixed::read(reader).map(Value::Double),
        Primitive::Character => Fixed::read(reader).map(Value::Character),
    }
}

fn read_text(reader: &mut Reader<'_>) -> Result<Value> {
    let start = reader.clone();
    match string::read_cow(reader) {
        Err(error) if *error.kind() == ErrorKind::LoneSurrogate => {
            *reader = start;
            string::read_units(reader).map(Value::Utf16)
        }
        text => Ok(Value::String(text?.into_owned())),
    }
}

fn read_fields(
    record: Record,
    fields: &[Field],
    reader: &mut Reader<'_>,
) -> Result<(RowKind, Vec<Value>)> {
    let frame = RecordReader::begin(record, fields.len(), reader)?;
    let mut values = Vec::with_capacity(fields.len());
    for (index, field) in fields.iter().enumerate() {
        let value = frame
            .is_null(index, reader)
            .and_then(|is_null| read_unless(is_null, &field.schema, reader));
        values.push(value.map_err(|error| error.in_field(&field.name))?);
    }
    Ok((frame.kind(), values))
}
