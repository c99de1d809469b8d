//! Takes a key or an event time out of a job's record, and reads none of its other fields.

use super::primitive::Fixed;
use super::record::{Record, RecordReader, RecordWriter};
use super::{BareNull, Reader, RowKind, Scratch, Unread, string, time};
use crate::error::{Error, ErrorKind, Result};
use crate::schema::{Primitive, Scalar, Schema};

/// One field of a Row, a Tuple or a POJO in Flink's DataStream layout.
#[derive(Debug)]
struct Picker {
    record: Record,
    arity: usize,
    before: Vec<Unread>,
    name: String,
    own: Unread,
    null: BareNull,
}

impl Picker {
    fn new(schema: &Schema, position: usize) -> Option<Self> {
        let fields = schema.fields().filter(|_| !schema.is_table())?;
        let field = fields.get(position)?;
        Some(Self {
            record: Record::of(schema),
            arity: fields.len(),
            before: fields[..position].iter().map(|it| Unread::of(&it.schema, true)).collect(),
            name: field.name.clone(),
            own: Unread::of(&field.schema, true),
            null: BareNull::of(&field.schema),
        })
    }

    /// Moves to the field, and says whether it has a value.
    #[inline(always)]
    fn seek(&self, reader: &mut Reader<'_>) -> Result<bool> {
        let frame = RecordReader::begin(self.record, self.arity, reader)?;
        for (index, unread) in self.before.iter().enumerate() {
            if !frame.is_null(index, reader)? {
                unread.skip(reader)?;
            }
        }
        Ok(!frame.is_null(self.before.len(), reader)? && !self.null.comes_next(reader))
    }

    #[cold]
    fn null_error(&self, reader: &Reader<'_>) -> Error {
        reader.error(ErrorKind::UnexpectedNull).in_field(&self.name)
    }

    /// The field's bytes and Java's `hashCode` of its value, unless it is null.
    #[inline(always)]
    fn hashed<'a>(&self, reader: &mut Reader<'a>) -> Result<Option<(&'a [u8], i32)>> {
        if !self.seek(reader)? {
            return Ok(None);
        }
        let rest = reader.rest();
        let hash = match self.own.schema {
            Schema::Primitive(Primitive::Long | Primitive::Double) => {
                i64::read(reader).map(|bits| (bits ^ (bits >> 32)) as i32)
            }
            Schema::Primitive(Primitive::Integer | Primitive::Float) => i32::read(reader),
            Schema::Primitive(Primitive::Short) => i16::read(reader).map(i32::from),
            Schema::Primitive(Primitive::Byte) => i8::read(reader).map(i32::from),
            Schema::Primitive(Primitive::Character) => {
                i16::read(reader).map(|unit| unit.cast_unsigned().into())
            }
            Schema::Primitive(Primitive::Boolean) => {
                bool::read(reader).map(|it| if it { 1231 } else { 1237 })
            }
            _ => string::java_hash(reader),
        }?;
        Ok(Some((&rest[..rest.len() - reader.rest().len()], hash)))
    }
}

/// The key that `keyBy` makes of some fields: the value of one, a Row of several, or for none
/// the Byte 0, as Flink's `windowAll` has.
#[derive(Debug)]
pub struct KeyPicker {
    fields: Vec<Picker>,
    row: Vec<u8>,
    scratch: Scratch,
}

impl KeyPicker {
    /// Gives `None` unless each of these fields is a primitive or a String.
    pub fn new(record: &Schema, positions: impl IntoIterator<Item = usize>) -> Option<Self> {
        let is_hashed =
            |it: &Picker| matches!(it.own.schema, Schema::Primitive(_) | Schema::String);
        let fields = positions.into_iter().map(|it| Picker::new(record, it).filter(is_hashed));
        Some(Self {
            fields: fields.collect::<Option<_>>()?,
            row: Vec::new(),
            scratch: Scratch::new(),
        })
    }

    /// The key's bytes and its `hashCode` in Java. Only a Row's fields may be null.
    #[inline(always)]
    pub fn pick<'a>(&'a mut self, record: &'a [u8]) -> Result<(&'a [u8], i32)> {
        match &self.fields[..] {
            [] => Ok((&[0], 0)),
            [field] => {
                let mut reader = Reader::new(record, &self.scratch);
                field.hashed(&mut reader)?.ok_or_else(|| field.null_error(&reader))
            }
            fields => {
                self.row.clear();
                let frame =
                    RecordWriter::begin(Record::Row, fields.len(), RowKind::Insert, &mut self.row);
                let mut hash = 1_i32;
                for (index, field) in fields.iter().enumerate() {
                    let found = field.hashed(&mut Reader::new(record, &self.scratch))?;
                    frame.announce(index, found.is_none(), &mut self.row);
                    // A Row hashes each value as an array of that alone.
                    let (bytes, own_hash) =
                        found.map(|(it, hash)| (it, hash.wrapping_add(31))).unwrap_or_default();
                    self.row.extend_from_slice(bytes);
                    hash = hash.wrapping_mul(31).wrapping_add(own_hash);
                }
                Ok((&self.row, hash))
            }
        }
    }
}

/// A field that holds an event time.
#[derive(Debug)]
pub struct TimePicker {
    field: Picker,
    scratch: Scratch,
}

impl TimePicker {
    /// Gives `None` unless the field is a Long, an Instant or a Timestamp.
    pub fn new(record: &Schema, position: usize) -> Option<Self> {
        let field = Picker::new(record, position)?;
        let is_time = matches!(
            field.own.schema,
            Schema::Primitive(Primitive::Long)
                | Schema::Scalar(Scalar::Instant | Scalar::Timestamp)
        );
        is_time.then(|| Self { field, scratch: Scratch::new() })
    }

    /// The milliseconds since 1970.
    #[inline(always)]
    pub fn pick(&self, record: &[u8]) -> Result<i64> {
        let reader = &mut Reader::new(record, &self.scratch);
        if !self.field.seek(reader)? {
            return Err(self.field.null_error(reader));
        }
        let Schema::Scalar(scalar) = self.field.own.schema else { return i64::read(reader) };
        let millis = time::read_instant(scalar, reader)?.epoch_millis();
        millis.ok_or_else(|| reader.error(ErrorKind::Invalid("a time in milliseconds")))
    }
}
