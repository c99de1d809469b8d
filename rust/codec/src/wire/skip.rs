//! Steps over a value that nobody reads, without allocating.

use super::collection::{read_map, read_packed};
use super::record::{Record, RecordReader};
use super::{BareNull, Reader, string};
use crate::error::{ErrorKind, Result};
use crate::path::default_name;
use crate::schema::{Field, Schema};

pub(crate) fn skip(schema: &Schema, reader: &mut Reader<'_>) -> Result<()> {
    if BareNull::of(schema).take(reader) {
        return Ok(());
    }
    match schema {
        Schema::Primitive(primitive) => reader.take(primitive.width()).map(drop),
        Schema::String => string::skip(reader),
        Schema::PrimitiveArray(element) => read_packed(reader, element.width()).map(drop),
        Schema::Pickled => read_packed(reader, 1).map(drop),
        Schema::Map(key, value) => read_map(
            reader,
            |reader| skip(key, reader),
            |reader, is_null| skip_unless(is_null, value, reader),
        )
        .map(drop),
        Schema::Tuple(fields) => {
            RecordReader::begin(Record::Tuple, fields.len(), reader)?;
            fields.iter().enumerate().try_for_each(|(index, field)| {
                skip(field, reader).map_err(|error| error.in_field(&default_name(index)))
            })
        }
        Schema::Row(fields) => skip_fields(Record::Row, fields, reader),
        Schema::Pojo { fields, .. } => skip_fields(Record::Pojo, fields, reader),
        _ => match schema.as_sequence() {
            Some((sequence, element)) => sequence
                .read(reader, |reader, is_null| skip_unless(is_null, element, reader))
                .map(drop),
            None => Err(reader.error(ErrorKind::Unsupported(schema.to_string()))),
        },
    }
}

fn skip_unless(is_null: bool, schema: &Schema, reader: &mut Reader<'_>) -> Result<()> {
    if is_null { Ok(()) } else { skip(schema, reader) }
}

fn skip_fields(record: Record, fields: &[Field], reader: &mut Reader<'_>) -> Result<()> {
    let frame = RecordReader::begin(record, fields.len(), reader)?;
    fields.iter().enumerate().try_for_each(|(index, field)| {
        frame
            .is_null(index, reader)
            .and_then(|is_null| skip_unless(is_null, &field.schema, reader))
            .map_err(|error| error.in_field(&field.name))
    })
}
